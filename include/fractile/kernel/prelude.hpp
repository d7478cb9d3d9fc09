// What every header of the layer needs. On a card the two quoted headers are the vendor's own.
#pragma once

#include "kernel_basic_intf.h"
#include "tensor_api/tensor.h"

#include <fractile/algebra.hpp>

namespace fractile::kernel {

using AscendC::Te::_;
using AscendC::Te::MakeShape;
using AscendC::Te::Location::BIAS;
using AscendC::Te::Location::GM;
using AscendC::Te::Location::L0A;
using AscendC::Te::Location::L0B;
using AscendC::Te::Location::L0C;
using AscendC::Te::Location::L1;
using AscendC::Te::Location::UB;

inline namespace FRACTILE_ARCH_NAMESPACE {
namespace detail {

using fractile::detail::CallName;
using fractile::detail::kNever;
using fractile::detail::Printable;
using fractile::detail::Refuse;

FRACTILE_AICORE constexpr int64_t Smaller(int64_t a, int64_t b) { return b < a ? b : a; }

// DivideUp, which has no mark for a card. It cannot overflow, so a step may be INT64_MAX for "all".
FRACTILE_AICORE constexpr int64_t StepCount(int64_t extent, int64_t step)
{
    return extent == 0 ? 0 : (extent - 1) / step + 1;
}

// What every range of the layer ends with: its iterator knows when it is done.
struct End {};

} // namespace detail
} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel
