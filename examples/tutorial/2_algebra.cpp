// Tutorial, step 2: new layouts from old ones.
#include <iostream>

#include <fractile/layout.hpp>

using namespace AscendC::Te;

int main()
{
    // [divide]
    const auto matrix = MakeLayout(MakeShape(4, 6));
    const auto tiled = ZippedDivide(matrix, MakeShape(_2{}, _3{}));
    std::cout << "one tile:  " << Get<0>(tiled) << "\n";
    std::cout << "the tiles: " << Get<1>(tiled) << "\n";
    std::cout << "element (0,2) of tile (1,1) is at " << tiled(MakeCoord(MakeCoord(0, 2), MakeCoord(1, 1))) << "\n";

    // The matrix's size is a run-time value, and the tile's is still static.
    static_assert(decltype(Size<0>(tiled))::value == 6);
    // [/divide]

    // [refusal]
    try {
        Composition(matrix, MakeLayout(MakeShape(6)));
    } catch (const fractile::LayoutError& refusal) {
        std::cout << refusal.what() << "\n";
    }
    // [/refusal]
}
