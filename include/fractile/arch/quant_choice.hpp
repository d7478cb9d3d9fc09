// The quant mode that takes a sum out of L0C as another type on a chip, or the reason why there is none.
#pragma once

#include <fractile/arch/cube_types.hpp>
#include <fractile/arch/target.hpp>
#include <fractile/numeric/forward.hpp>

namespace fractile {

enum class QuantObstacle : uint8_t { None, NotASum, TypePair, NeedsQuant, TakesNoQuant, Hybrid, NotOnChip };

struct QuantChoice {
    QuantMode_t mode; // kNoSuchMode if there is an obstacle
    QuantObstacle obstacle;

    constexpr explicit operator bool() const { return obstacle == QuantObstacle::None; }

    // Empty if there is a mode.
    constexpr const char* WhyNot() const
    {
        switch (obstacle) {
        case QuantObstacle::NotASum: return "L0C holds only float and int32_t";
        case QuantObstacle::TypePair: return "no chip converts between these two types";
        case QuantObstacle::NeedsQuant: return "these types need a scalar or a vector of quantisation parameters";
        case QuantObstacle::TakesNoQuant: return "int32_t to int32_t takes no quantisation parameter";
        case QuantObstacle::Hybrid: return "hybrid rounding is for float to hifloat8_t only";
        case QuantObstacle::NotOnChip: return "the mode for these types exists, but not on this chip";
        default: return "";
        }
    }
};

constexpr QuantChoice ChooseQuantMode(const Architecture& architecture, DataType from, DataType to, QuantKind quant,
                                      bool hybrid = false)
{
    const QuantMode_t mode = QuantModeFor(from, to, quant, hybrid);
    if (mode != kNoSuchMode) {
        return HasQuantMode(architecture, mode) ? QuantChoice{mode, QuantObstacle::None}
                                                : QuantChoice{kNoSuchMode, QuantObstacle::NotOnChip};
    }
    if (from != DataType::Float && from != DataType::Int32) {
        return {mode, QuantObstacle::NotASum};
    }
    if (hybrid && !(from == DataType::Float && to == DataType::HiFloat8)) {
        return {mode, QuantObstacle::Hybrid};
    }
    if (QuantModeFor(from, to, QuantKind::Scalar) != kNoSuchMode) {
        return {mode, QuantObstacle::NeedsQuant};
    }
    return {mode, from == to ? QuantObstacle::TakesNoQuant : QuantObstacle::TypePair};
}

inline namespace FRACTILE_ARCH_NAMESPACE {

template <class From, class To, QuantKind Quant = QuantKind::None, uint32_t Version = FRACTILE_TARGET_ARCH,
          bool Hybrid = false>
inline constexpr QuantChoice QuantModeOf = ChooseQuantMode(ArchitectureOf(Version), kDataTypeOf<From>, kDataTypeOf<To>,
                                                           Quant, Hybrid);

template <class From, class To, QuantKind Quant = QuantKind::None, uint32_t Version = FRACTILE_TARGET_ARCH>
inline constexpr bool HasQuantMode_v = static_cast<bool>(QuantModeOf<From, To, Quant, Version>);

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile
