// Static operands for which the algebra has no answer, and arguments of the wrong kind.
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

void Idioms(float* floats)
{
    const auto layout = MakeLayout(MakeShape(_8{}, _6{}));
    const auto matrix = MakeTensor(floats, layout);
    const auto swizzled = Composition(Swizzle<2, 1, 2>{}, layout);

    // error: Take, Group, Replace, Insert, Remove: the modes must lie within the rank
    Take<1, 3>(layout);

    // error: a range must not be empty
    Group<1, 1>(layout.Shape());

    // error: a mode must be left
    Remove<0>(MakeLayout(_4{}));

    // error: a mode of a layout must be a layout
    Append(layout, 4);

    // error: the rank must not be above Rank already
    Append<1>(layout);

    // error: Slice, Dice: coord must have an integer or the mark _ for each mode
    matrix(_, 1, 2);

    // error: choose one mode or more
    Dice(MakeCoord(_, _), layout);

    // error: less than the count of tiles, workers or positions
    matrix(_, _7{});

    // error: Zip: the modes, or the arguments, must have equal ranks
    Zip(layout, MakeLayout(_4{}));

    // error: Unflatten: the profile must have one leaf for each mode
    Unflatten(layout, MakeShape(1, 1, 1));

    // error: must be a multiple of the part of it that lies in one wide element
    Upcast<4>(kLayout<Shape<_6>, Stride<_1>>);

    // error: must fill a wide element
    Upcast<2>(kLayout<Shape<_4>, Stride<_2>>);

    // error: a leaf must have the stride 1
    Downcast<2>(kLayout<Shape<_4>, Stride<_2>>);

    // error: N must be a power of two of at most 2^M
    Upcast<4>(swizzled);

    // error: the block must not have more modes than the shape
    TileToShape(layout, _64{});

    // error: MakeOrderedLayout, TileToShape: order must be
    MakeOrderedLayout(MakeShape(2, 3), MakeCoord(0, 1, 2));

    // error: this operation needs a plain layout
    LogicalProduct(matrix, _2{});

    // error: this operation needs a plain layout
    Complement(swizzled);

    // error: ShapeDiv: of an extent and the divisor that it meets, one must divide the other
    ShapeDiv(MakeShape(_6{}), _4{});

    // error: ElemLess: the first tuple must be nested like the second
    ElemLess(MakeCoord(1, 2, 3), MakeShape(4, 4));

    // error: WithLogicalShape: no extent may be above the tensor's
    WithLogicalShape(matrix, MakeShape(_9{}, _6{}));

    // error: Relayout: both layouts must be plain
    Relayout(MakeTensor(floats, swizzled), matrix);
}
