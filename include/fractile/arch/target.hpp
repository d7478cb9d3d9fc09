// The architecture that this translation unit is compiled for.
#pragma once

#include <fractile/arch/table.hpp>

#define FRACTILE_JOIN_TOKENS(a, b) a##b
#define FRACTILE_JOIN(a, b) FRACTILE_JOIN_TOKENS(a, b)
#define FRACTILE_PRAGMA(...) _Pragma(#__VA_ARGS__)

// Whatever depends on the target goes into `inline namespace FRACTILE_ARCH_NAMESPACE`. Otherwise a program with files
// for two architectures would silently keep one body of each function.
#ifdef __NPU_ARCH__
#define FRACTILE_ARCH_NAMESPACE FRACTILE_JOIN(arch, __NPU_ARCH__)
#define FRACTILE_TARGET_ARCH __NPU_ARCH__
#else
#define FRACTILE_ARCH_NAMESPACE archDefault
#define FRACTILE_TARGET_ARCH ::fractile::kDefaultArchitecture
#endif

namespace fractile {
inline namespace FRACTILE_ARCH_NAMESPACE {

static_assert(IsArchitecture(FRACTILE_TARGET_ARCH), "__NPU_ARCH__ names no architecture; kernels run on 2201 and 3510");
inline constexpr const Architecture& kTarget = ArchitectureOf(FRACTILE_TARGET_ARCH);

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile
