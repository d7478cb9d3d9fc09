// NumericLimits: the special values of a type, as scalars or spread over a tensor.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <fractile/arch/target.hpp>
#include <fractile/classic/tensors.hpp>
#include <fractile/numeric/limits.hpp>

namespace fractile::classic {

// Infinity with the two highest bits of its mantissa set to `top`.
template <class Real>
constexpr Real SpecialValue(uint32_t top, bool negative = false)
{
    static_assert(std::numeric_limits<Real>::has_infinity,
                  "NumericLimits: only half, bfloat16_t and float have infinities and NaNs");
    using Bits = std::conditional_t<sizeof(Real) == 2, uint16_t, uint32_t>;
    constexpr int kMantissaBits = std::numeric_limits<Real>::digits - 1;
    constexpr uint32_t kSign = 1U << (8 * sizeof(Real) - 1);
    constexpr uint32_t kInfinity = kSign - (1U << kMantissaBits);
    return BitCast<Real>(static_cast<Bits>((negative ? kSign : 0) | kInfinity | top << (kMantissaBits - 2)));
}

} // namespace fractile::classic

#define FRACTILE_LIMIT(Name, value)                                                                                    \
    static constexpr Element Name() { return value; }                                                                  \
    static void Name(const LocalTensor<Element>& dst, uint32_t count)                                                  \
    {                                                                                                                  \
        Duplicate(dst, Name(), static_cast<int32_t>(count));                                                           \
    }

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

template <class Element>
struct NumericLimits {
    static_assert(fractile::kTarget.Has(fractile::Quirk::VectorRegisters) &&
                      std::numeric_limits<Element>::is_specialized,
                  "NumericLimits exists on 3510 only, for the integers, half, bfloat16_t and float");

    FRACTILE_LIMIT(Max, std::numeric_limits<Element>::max())
    FRACTILE_LIMIT(Lowest, std::numeric_limits<Element>::lowest())
    FRACTILE_LIMIT(Min, std::numeric_limits<Element>::min())
    FRACTILE_LIMIT(DeNormMin, std::numeric_limits<Element>::denorm_min())
    FRACTILE_LIMIT(Infinity, fractile::classic::SpecialValue<Element>(0))
    FRACTILE_LIMIT(NegativeInfinity, fractile::classic::SpecialValue<Element>(0, true))
    FRACTILE_LIMIT(SignalingNaN, fractile::classic::SpecialValue<Element>(1))
    FRACTILE_LIMIT(QuietNaN, fractile::classic::SpecialValue<Element>(2))
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC

#undef FRACTILE_LIMIT
