// Compiles a file once for each instruction set, and picks among the results at run time.
//
//     #include "device/units/simd/dispatch.hpp"                  // before any header of Highway
//     #undef HWY_TARGET_INCLUDE
//     #define HWY_TARGET_INCLUDE "device/units/scale.cpp"        // this file
//     #include <hwy/foreach_target.h>
//     #include <hwy/highway.h>
//
//     #if FRACTILE_SIMD_TARGET
//     HWY_BEFORE_NAMESPACE();
//     namespace fractile::units::HWY_NAMESPACE { void Scale(float* row) { ... } }
//     HWY_AFTER_NAMESPACE();
//     #endif
//
//     #if HWY_ONCE
//     ... FRACTILE_SIMD_PICK(context.instructionSet, PlainScale, Scale)(row);
//     #endif
#pragma once

#include <cstddef>

#include <fractile/runtime/options.hpp>

// SSSE3 and SSE4 have no fused multiply-add and turn a half's inf into 65536. SVE's vectors have no fixed size.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_DISABLE_PCLMUL_AES

// Its assertions would need its library, and only its headers are used.
#define HWY_IS_DEBUG_BUILD 0

// Arm's header has a global bfloat16_t too.
#ifdef __aarch64__
#define bfloat16_t ArmBFloat16
#include <arm_neon.h>
#undef bfloat16_t
#endif

// The guards of the -inl headers flip with each pass, so the one pass that skips them must come last or not at all.
#ifdef __aarch64__
#define HWY_COMPILE_ONLY_STATIC
#else
#define HWY_BASELINE_TARGETS HWY_BASELINE_SCALAR
#define HWY_COMPILE_ALL_ATTAINABLE
#endif

// False in Highway's pass for its one-lane fallback, whose place our plain loops take.
#define FRACTILE_SIMD_TARGET (HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON)

// The build of `tuned` for `set`, or `plain` for InstructionSet::Reference.
#define FRACTILE_SIMD_PICK(set, plain, tuned)                                                                          \
    ::fractile::units::Pick<decltype(&(plain)), &(plain), HWY_CHOOSE_AVX2(tuned), HWY_CHOOSE_AVX3(tuned),              \
                            HWY_CHOOSE_NEON(tuned)>(set)

namespace fractile::units {

// `set` must be available.
template <class Function, Function... kBuilds>
Function Pick(InstructionSet set)
{
    static constexpr Function builds[] = {kBuilds...}; // in the order of InstructionSet
    return builds[static_cast<int>(set)];
}

} // namespace fractile::units
