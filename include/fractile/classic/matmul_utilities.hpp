// Helpers that only the Matmul header may declare: programs without it define their own under these names.
#pragma once

#include <cstdint>

#include <fractile/arch/target.hpp>
#include <fractile/classic/utilities.hpp>
#include <fractile/runtime/core.hpp>

namespace AscendC {

template <class Integer>
constexpr Integer CeilDiv(Integer value, Integer divisor)
{
    // Not DivideUp: a negative value must round as the vendor's (value + divisor - 1) / divisor does.
    return divisor == 0 ? 0 : value > 0 ? (value - 1) / divisor + 1 : (value + divisor - 1) / divisor;
}

template <class Integer>
constexpr Integer CeilAlign(Integer value, Integer multiple)
{
    return CeilDiv<Integer>(value, multiple) * multiple;
}

template <class Integer>
constexpr Integer Ceil(Integer value, Integer divisor)
{
    return CeilDiv<Integer>(value, divisor);
}

// Calls that mix two types end here. Programs rely on these being plain functions of exactly these types.
constexpr uint16_t CeilDiv(uint16_t value, uint16_t divisor) { return CeilDiv<uint16_t>(value, divisor); }
constexpr uint16_t CeilAlign(uint16_t value, uint16_t multiple) { return CeilAlign<uint16_t>(value, multiple); }

inline int64_t GetSubBlockIdxImpl() { return fractile::CurrentCore().subBlock; }

namespace Impl {

inline constexpr int32_t QUEUE_DEPTH = 1;

inline namespace FRACTILE_ARCH_NAMESPACE {

inline constexpr int32_t L1_SIZE = fractile::kTarget.BytesOf(fractile::Space::L1);

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace Impl
} // namespace AscendC
