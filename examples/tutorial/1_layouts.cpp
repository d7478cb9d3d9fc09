// Tutorial, step 1: a layout maps coordinates to offsets.
// [first]
#include <iostream>

#include <fractile/layout.hpp>

using namespace AscendC::Te;

int main()
{
    const auto rowMajor = MakeLayout(MakeShape(4, 6));
    const auto columnMajor = MakeLayout(MakeShape(4, 6), MakeStride(1, 4));
    std::cout << rowMajor << " puts (2,3) at " << rowMajor(MakeCoord(2, 3)) << "\n";
    std::cout << columnMajor << " puts (2,3) at " << columnMajor(MakeCoord(2, 3)) << "\n";

    // _4 is a type, so the compiler knows this layout.
    const auto fixed = MakeLayout(MakeShape(_4{}, _6{}));
    static_assert(Size(fixed) == 24 && IsCompact(fixed));

    const auto nz = MakeFrameLayout<NZLayoutPtn, half>(33, 40);
    std::cout << nz << " puts (2,19) at " << nz(MakeCoord(2, 19)) << "\n";
}
// [/first]
