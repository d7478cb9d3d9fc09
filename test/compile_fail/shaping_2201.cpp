// Mistakes with the high-level reductions, sorts, rearrangements and filters, and what 2201 lacks of them.
// flags: -D__NPU_ARCH__=2201
#include <fractile/highlevel.hpp>

#include "classic_tensors.hpp"

using namespace AscendC;

constexpr TopKConfig kRadix = {TopKAlgo::RADIX_SELECT};
constexpr TransDataConfig kToNz = {DataFormat::NCDHW, DataFormat::NZ};

void Mistakes(const uint32_t* shape, BroadcastTiling& tiling)
{
    const auto volumes = MakeLayout(MakeShape(1, 16, 1, 4, 4), MakeStride());

    // error: Broadcast: dim must be 1 or 2
    Broadcast<float, 3, 0>(Local<float>(), Local<float>(), shape, shape);
    // error: Broadcast: the elements must have 8 to 32 bits
    Broadcast<int64_t, 1, 0>(Local<int64_t>(), Local<int64_t>(), shape, shape);
    // error: Broadcast: only 3510 takes a BroadcastTiling
    Broadcast(Local<float>(), Local<float>(), shape, shape, &tiling);
    // error: Pad: the elements must be half, float, or integers of 16 or 32 bits
    Pad(Local<int8_t>(), Local<int8_t>(), {}, {});
    // error: TransData: one format must be NCDHW
    TransData<kToNz>(Local<half>(), Local<half>(), TransDataParams<decltype(volumes), decltype(volumes)>{});
    // error: Mean: the elements must be half or float, and accType their own type or float
    Mean<float, half>(Local<float>(), Local<float>(), {});
    // error: ReduceSum with a pattern: the elements must be float, or on 3510
    ReduceSum<int32_t, Pattern::Reduce::AR>(Local<int32_t>(), Local<int32_t>(), shape, true);
    // error: pattern must be Pattern::Reduce::AR or RA
    ReduceMax<float, Pattern::Reduce::ARA>(Local<float>(), Local<float>(), shape, true);
    // error: Sort: only 3510 sorts plain values
    Sort(Local<float>(), Local<float>(), 32);
    // error: TopK: only 3510 takes a TopKConfig
    TopK<float, false, false, false, TopKMode::TOPK_NORMAL, kRadix>(Local<float>(), {}, {}, {}, {}, 1, {}, {});
    // error: DropOut: the elements must be half or float, or on 3510 bfloat16_t
    DropOut(Local<bfloat16_t>(), Local<bfloat16_t>(), Local<uint8_t>(), 0.5F, {});
}
