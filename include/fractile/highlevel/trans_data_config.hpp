// The formats between which TransData converts, for kernels and the host.
#pragma once

#include <fractile/classic/tensor_notes.hpp>

namespace AscendC {

struct TransDataConfig {
    DataFormat srcFormat;
    DataFormat dstFormat;
};

} // namespace AscendC

namespace fractile::highlevel::shaping {

// The format on the other side from NCDHW, or ND if TransData lacks this conversion.
constexpr AscendC::DataFormat BlockedFormatOf(const AscendC::TransDataConfig& config)
{
    using AscendC::DataFormat;
    const DataFormat other = config.srcFormat == DataFormat::NCDHW   ? config.dstFormat
                             : config.dstFormat == DataFormat::NCDHW ? config.srcFormat
                                                                     : DataFormat::ND;
    return other == DataFormat::NDC1HWC0 || other == DataFormat::FRACTAL_Z_3D ? other : DataFormat::ND;
}

} // namespace fractile::highlevel::shaping
