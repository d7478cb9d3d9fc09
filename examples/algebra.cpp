// The parts of the layout algebra that the tutorial leaves out. The reference quotes them.
#include <iostream>
#include <numeric>
#include <vector>

#include <fractile/tiles.hpp>

using namespace AscendC::Te;

int main()
{
    // [forms]
    const auto fixed = LogicalDivide(MakeLayout(MakeShape(_24{})), _4{});
    const auto mixed = LogicalDivide(MakeLayout(MakeShape(22)), _4{});
    const fractile::DynamicLayout parsed = LogicalDivide(fractile::ParseLayout("_24 : _1"), 4);
    static_assert(fixed == MakeLayout(MakeShape(4, 6), MakeStride(1, 4)));
    static_assert(IsIntegralConstantV<decltype(Size<0>(mixed))> && !IsIntegralConstantV<decltype(Size<1>(mixed))>);
    std::cout << fixed << " " << mixed << " " << parsed << "\n";
    // [/forms]

    // [partition]
    std::vector<int> numbers(24);
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto matrix = MakeTensor(numbers.data(), MakeShape(4, 6));
    const auto share = LocalPartition(matrix, MakeLayout(MakeShape(_2{}, _2{})), 3);
    for (const auto& coord : Coords(share.Shape())) {
        std::cout << coord << "=" << share[coord] << " ";
    }
    std::cout << "\n";
    // [/partition]

    // [order]
    for (const auto& coord : Coords(MakeShape(4, 2), fractile::SwizzledOrder{3})) {
        std::cout << coord << " ";
    }
    std::cout << "\n";
    // [/order]

    // [mapping]
    const auto mapping = fractile::MakeMapping(MakeFrameLayout<NZLayoutPtn>(32, 32));
    std::cout << mapping(1, 17) << " of " << mapping.required_span_size() << "\n";
    // [/mapping]

    // [ragged]
    const auto shape = MakeShape(4, 6);
    const auto tiler = MakeShape(_3{}, _4{});
    const auto tile = LocalTile(matrix, tiler, MakeCoord(1, 1));
    const auto places = LocalTile(MakeIdentityTensor(shape), tiler, MakeCoord(1, 1));
    for (size_t i = 0; i < Size(tile); ++i) {
        if (ElemLess(places[i], shape)) {
            std::cout << places[i] << "=" << tile[i] << " ";
        }
    }
    std::cout << "\n";
    // [/ragged]

    // [swizzled]
    const auto atom = Composition(Swizzle<2, 0, 2>{}, MakeLayout(MakeShape(_4{}, _4{})));
    const auto whole = TileToShape(atom, MakeShape(_8{}, _4{}));
    std::cout << whole(5, _) << " starts at " << whole(5, 0) << " of " << Cosize(whole) << "\n";
    // [/swizzled]
}
