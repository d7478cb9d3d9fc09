// TransData: converts volumes between NCDHW and the formats that keep 16 channels together.
#pragma once

#include <fractile/highlevel/element_types.hpp>
#include <fractile/highlevel/scratch.hpp>
#include <fractile/highlevel/trans_data_config.hpp>
#include <fractile/layout/layout.hpp>

namespace fractile::highlevel::shaping {

struct VolumeShape {
    size_t rank;
    int64_t extents[7];
};

template <class Shape, size_t... Axes>
VolumeShape VolumeShapeOf(const Shape& shape, std::index_sequence<Axes...>)
{
    return {sizeof...(Axes), {static_cast<int64_t>(AscendC::Te::Get<Axes>(shape))...}};
}

FRACTILE_VECTOR_WORK void ConvertVolumes(const View& dst, const View& src, AscendC::TransDataConfig config,
                                         const VolumeShape& dstShape, const VolumeShape& srcShape, Scratch scratch);

} // namespace fractile::highlevel::shaping

namespace AscendC {

// TransData reads only the shapes of its layouts, so kernels give them an empty stride. Here it stands for row-major.
constexpr Stride<> MakeStride() { return {}; }

template <class... Extents>
constexpr auto MakeLayout(const Shape<Extents...>& shape, const Stride<>& /*none*/)
{
    return Te::MakeLayout(shape);
}

template <class T, class U>
struct TransDataParams {
    T srcLayout;
    U dstLayout;
};

template <const TransDataConfig& config, class T, class U, class S>
void TransData(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,
               fractile::highlevel::Scratch sharedTmpBuffer, const TransDataParams<U, S>& params)
{
    namespace shaping = fractile::highlevel::shaping;
    constexpr auto rankOf = [](DataFormat format) -> size_t {
        return format == DataFormat::NCDHW ? 5 : format == DataFormat::NDC1HWC0 ? 6 : 7;
    };
    constexpr bool converts = shaping::BlockedFormatOf(config) != DataFormat::ND;
    constexpr bool hasRanks = U::rank == rankOf(config.srcFormat) && S::rank == rankOf(config.dstFormat);
    static_assert(fractile::highlevel::kIsAmong<T, int16_t, uint16_t, half, bfloat16_t>,
                  "TransData: the elements must be int16_t, uint16_t, half or bfloat16_t");
    static_assert(converts, "TransData: one format must be NCDHW, and the other NDC1HWC0 or FRACTAL_Z_3D");
    static_assert(!converts || hasRanks, "TransData: a layout has 5 axes for NCDHW, 6 for NDC1HWC0 and 7 for "
                                         "FRACTAL_Z_3D, and the source's comes first");
    if constexpr (hasRanks) {
        shaping::ConvertVolumes(dstTensor.Untyped(), srcTensor.Untyped(), config,
                                shaping::VolumeShapeOf(params.dstLayout.Shape(), std::make_index_sequence<S::rank>()),
                                shaping::VolumeShapeOf(params.srcLayout.Shape(), std::make_index_sequence<U::rank>()),
                                sharedTmpBuffer);
    }
}

template <const TransDataConfig& config, class T, class U, class S>
void TransData(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, const TransDataParams<U, S>& params)
{
    AscendC::TransData<config>(dstTensor, srcTensor, {}, params);
}

} // namespace AscendC
