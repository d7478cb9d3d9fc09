// The checks that every classic call makes of its core and its tensors.
#pragma once

#include <fractile/arch/table.hpp>
#include <fractile/classic/copy_params.hpp>
#include <fractile/classic/view.hpp>
#include <fractile/runtime/report.hpp>

#include "device/cores/mistakes.hpp"
#include "device/report/spelling.hpp"

namespace fractile::classic {

using report::Spelt;

inline const Architecture& CurrentArchitecture() { return *CurrentCore().architecture; }
inline bool ChipHas(Quirk quirk) { return CurrentArchitecture().Has(quirk); }

// Bytes of the source that the length of a copy in blocks counts.
inline int64_t CopyUnitOf(Space dst)
{
    const int64_t halves = ChipHas(Quirk::WideTableUnits) ? 2 : 1;
    return dst == Space::Bias ? halves * kLineBytes : dst == Space::FixBuffer ? 2 * halves * kLineBytes : kLineBytes;
}

[[gnu::cold]] void RejectOperand(const char* call, const char* name, const View& tensor, EnumSet<Space> spaces);

// Each of these gives a finding, and false, unless what its name says is so.
bool IsBound(const char* call, const char* name, const View& tensor);
[[gnu::always_inline]] inline bool IsOperand(const char* call, const char* name, const View& tensor,
                                             EnumSet<Space> spaces)
{
    const bool fits = tensor.position != AscendC::TPosition::MAX && spaces.Has(tensor.Where()) && !tensor.oddNibble;
    if (!fits) {
        RejectOperand(call, name, tensor, spaces);
    }
    return fits;
}

// For a Field8 or a Field16: a finding, and false, if a device would wrap the value.
[[gnu::cold]] bool RejectWrapped(const char* call, const char* field, int64_t value, int bits);
inline bool FitsBits(const char* call, const char* field, int64_t value, int bits = 16)
{
    return static_cast<uint64_t>(value) >> bits == 0 || RejectWrapped(call, field, value, bits);
}

// A stride that nothing steps by may be anything.
inline bool StepFits(const char* call, const char* field, int64_t value, int64_t count, int bits = 16)
{
    return count <= 1 || FitsBits(call, field, value, bits);
}

inline bool BlocksFit(const char* call, const AscendC::DataCopyParams& blocks)
{
    return blocks.blockCount == 0 || blocks.blockLen == 0 ||
           (FitsBits(call, "blockLen", blocks.blockLen) && StepFits(call, "srcGap", blocks.srcGap, blocks.blockCount) &&
            StepFits(call, "dstGap", blocks.dstGap, blocks.blockCount));
}

// The register that points into the fixpipe buffer counts 128 bytes. A tensor elsewhere passes.
bool CanHoldScales(const char* call, const char* name, const View& tensor);

// A finding, and false, if one of the core's on-chip arrays lies in these bytes.
bool AvoidsArrays(const char* call, Space space, uint64_t offset, uint64_t bytes);

// Whether `bytes` fit from `offset` on. A memory that this core lacks is never touched, so anything fits there.
bool Fits(const char* call, AscendC::TPosition position, uint64_t offset, uint64_t bytes);

} // namespace fractile::classic
