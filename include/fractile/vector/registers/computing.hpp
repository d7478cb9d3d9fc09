// The library's side of the computing calls on registers, which the C++ API, the C API and Transform share.
//
// An operand of two registers is given by its first. Any destination may be a source too, unless it says otherwise.
#pragma once

#include <cstdint>

#include <fractile/isa/arrangement.hpp>
#include <fractile/isa/register_operation.hpp>
#include <fractile/runtime/issue.hpp>

namespace fractile::registers {

using isa::MaskRegister;
using isa::Register;
using isa::RegisterOperation;

inline constexpr MaskRegister kEveryLane = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}, {}, 0};

// clang-format off

// Lane by lane. An operation of one source ignores `b`, and a scalar is one element of the sources' type.
FRACTILE_KEEP_CALL_SITE void Compute(const char* call, const RegisterOperation& operation, Register& dst,
                                     const Register& a, const Register& b, const MaskRegister& mask);
FRACTILE_KEEP_CALL_SITE void ComputeWithScalar(const char* call, const RegisterOperation& operation, Register& dst,
                                               const Register& a, const void* scalar, const MaskRegister& mask);
FRACTILE_KEEP_CALL_SITE void ShiftByScalar(const char* call, const RegisterOperation& operation, Register& dst,
                                           const Register& a, int64_t bits, const MaskRegister& mask);
FRACTILE_KEEP_CALL_SITE void MultiplyWide(const char* call, const RegisterOperation& operation, Register& low,
                                          Register& high, const Register& a, const Register& b,
                                          const MaskRegister& mask);

// Without `carryIn`, a sum has no carry and a difference no borrow.
FRACTILE_KEEP_CALL_SITE void ComputeWithCarry(const char* call, const RegisterOperation& operation,
                                              MaskRegister& carry, Register& dst, const Register& a, const Register& b,
                                              const MaskRegister* carryIn, const MaskRegister& mask);

FRACTILE_KEEP_CALL_SITE void CompareLanes(const char* call, const RegisterOperation& operation, MaskRegister& dst,
                                          const Register& a, const Register& b, const MaskRegister& mask);
FRACTILE_KEEP_CALL_SITE void CompareWithScalar(const char* call, const RegisterOperation& operation, MaskRegister& dst,
                                               const Register& a, const void* scalar, const MaskRegister& mask);

// The selected lanes come from `a` and the others from `b`; from a scalar; or from the first lane of `src`.
FRACTILE_KEEP_CALL_SITE void SelectLanes(const char* call, const RegisterOperation& operation, Register& dst,
                                         const Register& a, const Register& b, const MaskRegister& mask);
FRACTILE_KEEP_CALL_SITE void FillLanes(const char* call, const RegisterOperation& operation, Register& dst,
                                       const void* scalar, const MaskRegister& mask);
FRACTILE_KEEP_CALL_SITE void RepeatFirstLane(const char* call, const RegisterOperation& operation, Register& dst,
                                             const Register& src, const MaskRegister& mask);

// Across lanes.
FRACTILE_KEEP_CALL_SITE void ReduceLanes(const char* call, const RegisterOperation& operation, Register& dst,
                                         const Register& src, const MaskRegister& mask, isa::Fold fold);
FRACTILE_KEEP_CALL_SITE void CountValues(const char* call, const RegisterOperation& operation, Register& counts,
                                         const Register& src, const MaskRegister& mask, bool upperHalf,
                                         bool cumulative);
FRACTILE_KEEP_CALL_SITE void NumberLanes(const char* call, const RegisterOperation& operation, Register& dst,
                                         const void* least, bool descending);
FRACTILE_KEEP_CALL_SITE void CountEarlierLanes(const char* call, const RegisterOperation& operation, Register& dst,
                                               const MaskRegister& mask);
FRACTILE_KEEP_CALL_SITE void SqueezeLanes(const char* call, const RegisterOperation& operation, Register& dst,
                                          const Register& src, const MaskRegister& mask, bool tellsStore);
FRACTILE_KEEP_CALL_SITE void GatherLanes(const char* call, const RegisterOperation& operation, Register& dst,
                                         const Register& src, const Register& indices);
FRACTILE_KEEP_CALL_SITE void PackLanes(const char* call, const RegisterOperation& operation, Register& dst,
                                       const Register& src, bool upperHalf);
FRACTILE_KEEP_CALL_SITE void UnpackLanes(const char* call, const RegisterOperation& operation, Register& dst,
                                         const Register& src, bool upperHalf);
FRACTILE_KEEP_CALL_SITE void InterleaveLanes(const char* call, const RegisterOperation& operation, Register& first,
                                             Register& second, const Register& a, const Register& b);
FRACTILE_KEEP_CALL_SITE void DeinterleaveLanes(const char* call, const RegisterOperation& operation, Register& even,
                                               Register& odd, const Register& a, const Register& b);

// clang-format on

} // namespace fractile::registers
