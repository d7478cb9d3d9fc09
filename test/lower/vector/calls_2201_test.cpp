// The vector calls whose headers act differently on 2201.
#define __NPU_ARCH__ 2201

#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using Integers = std::vector<int32_t>;

TEST_CASE("on 2201 And and Or count 32-bit integers in halves, and their operators cover all of dst")
{
    RunCleanOn(2201, KernelKind::Vector, [] {
        const LocalTensor<int32_t> a(TPosition::VECCALC, 0, 4), b(TPosition::VECCALC, 32, 4),
            dst(TPosition::VECCALC, 64, 4);
        Plant(Space::UB, Integers(4, 0x000C000C));
        Plant(Space::UB, Integers(4, 0x000A000A), 32);
        dst = a | b;
        And(dst, a, b, 4);
        CHECK(Contents<int32_t>(Space::UB, 4, 64) == Integers{0x00080008, 0x00080008, 0x000E000E, 0x000E000E});
        Or(dst, a, a, 2);
        CHECK(Contents<int32_t>(Space::UB, 2, 64) == Integers{0x000C000C, 0x00080008});
    });
}

} // namespace
} // namespace fractile::test
