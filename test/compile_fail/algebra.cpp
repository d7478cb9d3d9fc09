// Static operands for which the algebra has no answer, and arguments of the wrong kind.
#include <fractile/tensor/local_tile.hpp>
#include <fractile/tensor/relayout.hpp>
#include <fractile/tiles.hpp>

using namespace AscendC::Te;

template <class ShapeType, class StrideType>
constexpr Layout<ShapeType, StrideType> kLayout = {};

void Mistakes(float* floats, int* integers)
{
    const auto matrix = MakeTensor(MakeMemPtr(floats), MakeLayout(MakeShape(_8{}, _6{})));

    // error: the shape condition fails
    LogicalDivide(kLayout<Shape<Int<12>, Shape<_4, _8>>, Stride<_7, Stride<_1, Int<30>>>>, _128{});

    // error: the stride condition fails
    Composition(kLayout<Shape<_4, _6, _8>, Stride<_2, _3, _5>>, kLayout<Shape<_6>, Stride<_3>>);

    // error: the carry condition fails
    Composition(kLayout<Shape<_4, _3>, Stride<_1, _10>>, kLayout<Shape<_3, _3>, Stride<_1, _1>>);

    // error: there is no complement
    Complement(kLayout<Shape<_2, _2>, Stride<_1, _5>>, 20);

    // error: not injective
    LeftInverse(kLayout<Shape<_2, _2>, Stride<_1, _0>>);

    // error: overflow
    LogicalProduct(kLayout<Shape<Int<1ULL << 40>>, Stride<_1>>, Int<1ULL << 40>{});

    // error: more entries than the layout has modes
    LocalTile(matrix, MakeShape(2, 2, 2), MakeCoord(0, 0, 0));

    // error: must be a layout, an integer, or a tuple
    Composition(matrix.Layout(), 1.5);

    // error: abs(S) >= B
    Swizzle<3, 0, 2>{}(1);

    // error: less than the count of tiles
    LocalTile(matrix, MakeShape(_4{}, _2{}), MakeCoord(_2{}, _0{}));

    // error: one entry for each mode of the grid of tiles
    LocalTile(matrix, MakeShape(4, 2), MakeCoord(0, 0, 0));

    // error: one-to-one
    LocalPartition(matrix, kLayout<Shape<_2, _2>, Stride<_1, _4>>, 0);

    // error: Tiles: tileShape must be
    Tiles(matrix, MakeShape(2, 2, 2));

    // error: for a grid of two dimensions
    Coords(MakeShape(2, 2, 2), fractile::SwizzledOrder{});

    // error: the element type of src
    Relayout(MakeTensor(MakeMemPtr(integers), matrix.Layout()), matrix);
}
