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

// No loop uses these, so the CPU need not have them.
#define HWY_DISABLE_PCLMUL_AES

// Its assertions would need its library, and only its headers are used.
#define HWY_IS_DEBUG_BUILD 0

// Arm's header has a global bfloat16_t too.
#ifdef __aarch64__
#define bfloat16_t ArmBFloat16
#include <arm_neon.h>
#undef bfloat16_t
#endif

// FRACTILE_SIMD_TARGET is false in Highway's pass for its one-lane fallback, whose place our plain loops take. The
// guards of the -inl headers flip with each pass, so that one must come last or not at all.
#ifdef __aarch64__
// SVE's vectors have no fixed size. That leaves one pass, for NEON, which each release of Highway divides differently.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_COMPILE_ONLY_STATIC
#define FRACTILE_SIMD_TARGET 1
#define FRACTILE_SIMD_BUILDS(tuned) nullptr, nullptr, &HWY_STATIC_DISPATCH(tuned)
#else
// The SSE targets have no fused multiply-add and turn a half's inf into 65536.
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_AVX3 | HWY_EMU128 | HWY_SCALAR))
#define HWY_BASELINE_TARGETS HWY_BASELINE_SCALAR
#define HWY_COMPILE_ALL_ATTAINABLE
#define FRACTILE_SIMD_TARGET (HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3)
#ifdef __x86_64__
// Named outright, so that a target which Highway leaves out is a compile error and never a null pointer.
#define FRACTILE_SIMD_BUILDS(tuned) &N_AVX2::tuned, &N_AVX3::tuned, nullptr
#else
#define FRACTILE_SIMD_BUILDS(tuned) nullptr, nullptr, nullptr
#endif
#endif

// The build of `tuned` for `set`, or `plain` for InstructionSet::Reference.
#define FRACTILE_SIMD_PICK(set, plain, tuned)                                                                          \
    ::fractile::units::Pick<decltype(&(plain)), &(plain), FRACTILE_SIMD_BUILDS(tuned)>(set)

namespace fractile::units {

// `set` must be available.
template <class Function, Function... kBuilds>
Function Pick(InstructionSet set)
{
    static constexpr Function builds[] = {kBuilds...}; // in the order of InstructionSet
    return builds[static_cast<int>(set)];
}

} // namespace fractile::units
