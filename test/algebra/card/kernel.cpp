// The typed algebra beside another library's Layout, tuple and tensors, as C++17 without exceptions. The exit status is
// 0, or else the output gives the first line that fails.
#include <cstdio>

#include "tensor_api/tensor.h"

#include <fractile/algebra.hpp>

#if !FRACTILE_ON_CARD
#error "the algebra must have found the stand-in"
#endif

#define EXPECT(...) line = line == 0 && !(__VA_ARGS__) ? __LINE__ : line

namespace {

using namespace AscendC::Te;
using _2 = Int<2>;
using _4 = Int<4>;
using _8 = Int<8>;

// `rows` is 4, and `columns` 8.
template <class Rows, class Columns>
__aicore__ int CheckLayouts(Rows rows, Columns columns)
{
    int line = 0;
    const auto a = MakeLayout(MakeShape(rows, columns), MakeStride(columns, _1{}));
    const auto pair = MakeLayout(MakeShape(_2{}), MakeStride(Int<32>{}));
    const auto tile = MakeShape(_2{}, _4{});
    EXPECT(MakeLayout(Get<0>(a), Get<1>(a)) == a && MakeLayout(a, pair, pair)(MakeCoord(1, 1, 1)) == 72);
    EXPECT(Take<0, 2>(Append(a, pair)) == a && Remove<0>(Prepend(a, pair)) == a && Reverse(Reverse(a)) == a);
    EXPECT(Replace<0>(a, pair)(1) == 32 && Group<0, 2>(a)(5) == 9 && Zip(a, a)(MakeCoord(5, 0)) == 16);
    EXPECT(Slice(MakeCoord(_, 0), a)(3) == 24 && Dice(MakeCoord(_, 0), a)(3) == 3);
    EXPECT(Coalesce(a, tile) == a && Filter(a)(1) == 8 && Nullspace(a).Size() == 1);
    EXPECT(ZippedDivide(a, tile)(MakeCoord(3, 3)) == 29 && FlatProduct(a, _2{})(32) == 32);
    EXPECT(RightInverse(a)(1) == 4 && LeftInverse(a)(9) == 5 && Complement(a, 64)(1) == 32);
    EXPECT(TileToShape(a, MakeShape(8, 8))(MakeCoord(4, 1)) == 33 && MakeLayoutLike(a) == a);
    EXPECT(MakeOrderedLayout(a.Shape(), fractile::RowOrder{}) == a && DomainDistribute(a.Shape(), 8).Size() == 8);
    EXPECT(Downcast<2>(Upcast<2>(a)) == a && MaxCommonVector(a, a) == 32 && MaxAlignment(a) == 32);
    EXPECT(Idx2Crd(5, a.Shape()) == MakeCoord(1, 1) && CeilDivide(a.Shape(), MakeShape(3, 3)) == MakeShape(2, 3));
    EXPECT(ShapeDiv(a.Shape(), 8) == MakeShape(1, 4) && EvenlyDivides(a, tile) && IsCompatible(32, a));
    EXPECT(LexLess(tile, a.Shape()) && Size(a.Shape()) == 32 && InnerProduct(tile, tile) == 20);

    const auto swizzled = Composition(Swizzle<2, 1, 2>{}, a);
    EXPECT(swizzled(1, 0) == 10 && swizzled(1, _)(2) == 8 && Cosize(swizzled) == 32);
    EXPECT(LogicalDivide(swizzled, _2{})(1) == 10 && Upcast<2>(swizzled)(1) == 5 && RightInverse(swizzled)(10) == 1);
    EXPECT(MaxCommonVector(swizzled, a) == 2);
    return line;
}

// Element i of `numbers` is i.
template <class Rows, class Columns>
__aicore__ int CheckTensors(int* numbers, Rows rows, Columns columns)
{
    int line = 0;
    const auto pointer = MakeMemPtr<Location::GM, int>(reinterpret_cast<uint64_t>(numbers));
    const auto tile = MakeShape(_2{}, _4{});
    auto matrix = MakeTensor(pointer, MakeLayout(MakeShape(rows, columns)));
    matrix.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    EXPECT(Slice(MakeCoord(_, 3), matrix)[2] == 19 && Size<1>(matrix) == 8 && Flatten(matrix)[1] == 8);
    EXPECT(LocalTile(matrix, tile, MakeCoord(1, 1))[3] == 29 && LocalTile(matrix, tile, MakeCoord(1, _))[8] == 20);
    EXPECT(LocalPartition(matrix, MakeLayout(tile), 5)[1] == 25 && DomainOffset(MakeCoord(1, 1), matrix)[0] == 9);
    EXPECT(Recast<int64_t>(matrix).Shape() == MakeShape(4, 4));
    EXPECT(Recast<int64_t>(LocalTile(matrix, tile, 0)).Engine().GetCacheMode() == 4);

    const auto swizzled = MakeTensor(pointer, Composition(Swizzle<2, 1, 2>{}, matrix.Layout()));
    EXPECT(swizzled[1] == 10 && LocalTile(swizzled, tile, 1)[0] == 20);
    EXPECT(swizzled.Slice(MakeCoord(1, 2), tile)[0] == 8);

    const auto corner = LocalTile(MakeIdentityTensor(MakeShape(rows, 7)), tile, MakeCoord(1, 1));
    EXPECT(corner[7] == MakeCoord(3, 7) && !ElemLess(corner[7], MakeShape(4, 7)));

    const auto sized = WithLogicalShape(MakeFrameTensor<NDLayoutPtn>(pointer, rows, columns), MakeShape(3, 7));
    EXPECT(LogicalShape(sized.Slice(MakeCoord(2, 4), tile)) == MakeShape(1, 3));
    EXPECT(LogicalShape(LocalTile(sized, tile, MakeCoord(1, 0))) == MakeShape(1, 4));
    return line;
}

int traps = 0;

} // namespace

__aicore__ int Kernel(int* numbers, int rows, int columns)
{
    const int lines[] = {CheckLayouts(_4{}, _8{}), CheckLayouts(rows, columns), CheckTensors(numbers, _4{}, _8{}),
                         CheckTensors(numbers, rows, columns)};
    return lines[0] != 0 ? lines[0] : lines[1] != 0 ? lines[1] : lines[2] != 0 ? lines[2] : lines[3];
}

void AscendC::Trap() { ++traps; }

int main()
{
    alignas(8) int numbers[32];
    for (int i = 0; i < 32; ++i) {
        numbers[i] = i;
    }
    int line = Kernel(numbers, 4, 8);
    EXPECT(traps == 0);
    Upcast<2>(MakeLayout(MakeShape(3), MakeStride(1)));
    EXPECT(traps == 1);
    return line == 0 ? 0 : std::printf("line %d fails\n", line);
}
