// SIMT code does not run. An operator's kernel often has it in only some of its branches, so in a build for the CPU
// debug library the rewriter empties such functions, and a test fails only if it reaches one.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/runtime/issue.hpp>

namespace fractile::classic {

// Ends the core with an error. The rewriter inserts calls of it only if it sees this declaration.
[[noreturn]] FRACTILE_KEEP_CALL_SITE void RefuseSimt();

struct SimtExtents {
    constexpr SimtExtents(uint32_t first = 1, uint32_t second = 1, uint32_t third = 1) : x(first), y(second), z(third)
    {
    }

    uint32_t x, y, z;
};

} // namespace fractile::classic

using dim3 = fractile::classic::SimtExtents;

namespace cce {
using ::dim3;
} // namespace cce

#ifndef LAUNCH_BOUND
#define LAUNCH_BOUND(...)
#endif

template <auto function, class... Arguments>
void asc_vf_call(dim3 /*threads*/, Arguments&&... /*arguments*/)
{
    fractile::classic::RefuseSimt();
}

namespace AscendC {

// Scalar code prepares these for threads. With them n / divisor is (n + the upper half of n * magic) >> shift.
template <class Unsigned>
void GetUintDivMagicAndShift(Unsigned& magic, Unsigned& shift, Unsigned divisor)
{
    static_assert(std::is_unsigned_v<Unsigned>, "GetUintDivMagicAndShift: the type must be uint32_t or uint64_t");
    constexpr __uint128_t kOne = 1;
    shift = 0;
    while (kOne << shift < divisor) {
        ++shift;
    }
    magic = divisor == 0 ? 0 : static_cast<Unsigned>((((kOne << shift) - divisor) << 8 * sizeof divisor) / divisor + 1);
}

namespace Simt {

using Dim3 = dim3;

template <auto function, class... Arguments>
void VF_CALL(Dim3 /*threads*/, Arguments&&... /*arguments*/)
{
    fractile::classic::RefuseSimt();
}

} // namespace Simt
} // namespace AscendC
