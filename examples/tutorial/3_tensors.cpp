// Tutorial, step 3: tensors and their tiles, on the host.
#include <iostream>
#include <numeric>
#include <vector>

#include <fractile/tiles.hpp>

#include "tensor_api/tensor.h"

using namespace AscendC::Te;

int main()
{
    // [tensor]
    std::vector<int> numbers(40 * 24);
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto matrix = MakeTensor(MakeMemPtr(numbers.data()), MakeFrameLayout<NDLayoutPtn>(40, 24));

    const auto slice = matrix.Slice(MakeCoord(32, 16), MakeShape(16, 16));
    const auto local = LocalTile(matrix, MakeShape(16, 16), MakeCoord(2, 1));
    std::cout << "Slice:     " << slice.Shape() << " from " << slice[0] << "\n";
    std::cout << "LocalTile: " << local.Shape() << " from " << local[0] << "\n";
    // [/tensor]

    // [tiles]
    for (const auto& [tile, coord] : Tiles(matrix, MakeShape(32, 16))) {
        std::cout << "tile " << coord << ": " << tile.Shape() << " from " << tile[0] << "\n";
    }
    // [/tiles]

    // [relayout]
    const auto frame = MakeFrameLayout<NZLayoutPtn, int>(40, 24);
    std::vector<int> fractals(Cosize(frame));
    Relayout(MakeTensor(MakeMemPtr(fractals.data()), frame), matrix);
    std::cout << "in NZ, element 7 is " << fractals[7] << " and element 8 is " << fractals[8] << "\n";
    // [/relayout]
}
