// What the target architecture can do, as the vendor's compile-time predicates.
#pragma once

#include <type_traits>

#include <fractile/arch/target.hpp>

// As in layout/portable.hpp, which this folder may not include.
#ifndef FRACTILE_ONLY
#define FRACTILE_ONLY
#endif

namespace fractile::detail {

// Version 0 is the vendor's CURRENT_ARCH_VERSION where there is no __NPU_ARCH__.
template <uint32_t Version>
constexpr QuantModes QuantModesOf()
{
    static_assert(Version == 0 || IsArchitecture(Version),
                  "IsScalarQuantMode, IsVectorQuantMode, IsDirectQuantMode: the second argument names no architecture; "
                  "give one such as 2201 or 3510");
    return IsArchitecture(Version) ? ArchitectureOf(Version).quantModes : kOtherModes;
}

} // namespace fractile::detail

namespace AscendC::Te {

struct ArchVersion {
    static constexpr uint32_t V2201 = 2201;
    static constexpr uint32_t V3510 = 3510;
};

inline namespace FRACTILE_ARCH_NAMESPACE {

// With no __NPU_ARCH__, kernels run on the default architecture, but these predicates follow the vendor's and know
// none.
#ifdef __NPU_ARCH__
inline constexpr uint32_t CURRENT_ARCH_VERSION = __NPU_ARCH__;
#else
inline constexpr uint32_t CURRENT_ARCH_VERSION = 0;
#endif

// The last argument is our addition, for asking about an architecture other than the target.
template <QuantMode_t Mode, uint32_t Version = CURRENT_ARCH_VERSION>
struct IsScalarQuantMode : std::bool_constant<fractile::detail::QuantModesOf<Version>().scalar.Has(Mode)> {
};

template <QuantMode_t Mode, uint32_t Version = CURRENT_ARCH_VERSION>
struct IsVectorQuantMode : std::bool_constant<fractile::detail::QuantModesOf<Version>().vector.Has(Mode)> {
};

template <QuantMode_t Mode, uint32_t Version = CURRENT_ARCH_VERSION>
struct IsDirectQuantMode : std::bool_constant<fractile::detail::QuantModesOf<Version>().direct.Has(Mode)> {
};

template <QuantMode_t Mode, uint32_t Version = CURRENT_ARCH_VERSION>
FRACTILE_ONLY inline constexpr bool IsScalarQuantMode_v = IsScalarQuantMode<Mode, Version>::value;
template <QuantMode_t Mode, uint32_t Version = CURRENT_ARCH_VERSION>
FRACTILE_ONLY inline constexpr bool IsVectorQuantMode_v = IsVectorQuantMode<Mode, Version>::value;
template <QuantMode_t Mode, uint32_t Version = CURRENT_ARCH_VERSION>
FRACTILE_ONLY inline constexpr bool IsDirectQuantMode_v = IsDirectQuantMode<Mode, Version>::value;

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC::Te
