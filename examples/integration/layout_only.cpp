// The layout algebra needs no library.
#include <cstdio>

#include <fractile/layout.hpp>

int main()
{
    using namespace AscendC::Te;
    constexpr auto rowMajor = MakeLayout(MakeShape(4, 8), MakeStride(8, 1));
    std::puts(rowMajor(MakeCoord(2, 3)) == 2 * 8 + 3 ? "PASS" : "FAIL");
}
