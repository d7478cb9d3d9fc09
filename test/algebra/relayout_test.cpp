// Relayout against a copy of one element at a time.
#include <cstring>
#include <ostream>
#include <span>

#include <fractile/numeric.hpp>
#include <fractile/tensor/relayout.hpp>

#include "algebra/laws.hpp"
#include "algebra/refused.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Te;
using Bytes = std::vector<uint8_t>;

Bytes Noise(size_t elements, uint32_t bits, uint64_t seed)
{
    Dice dice(seed);
    Bytes bytes((elements * bits + 7) / 8);
    for (uint8_t& byte : bytes) {
        byte = static_cast<uint8_t>(dice.Below(256));
    }
    return bytes;
}

void CopyElement(Bytes& dst, size_t to, const Bytes& src, size_t from, uint32_t bits)
{
    if (bits == 4) {
        const int nibble = from % 2 == 0 ? src[from / 2] % 16 : src[from / 2] / 16;
        dst[to / 2] = to % 2 == 0 ? (dst[to / 2] & 0xF0) + nibble : (dst[to / 2] & 0x0F) + 16 * nibble;
    } else {
        std::memcpy(&dst[to * bits / 8], &src[from * bits / 8], bits / 8);
    }
}

template <class T, class Layout>
auto View(Bytes& bytes, const Layout& layout)
{
    return MakeTensor(MakeMemPtr<Location::GM>(reinterpret_cast<T*>(bytes.data())), layout);
}

// `shape` is the logical one. Whatever lies outside it in dst must stay.
template <class T, class To, class From, class Shape>
void CheckRelayout(const To& to, const From& from, const Shape& shape)
{
    constexpr uint32_t bits = detail::BitsPerElement<T>();
    Bytes src = Noise(Cosize(from), bits, 1);
    Bytes dst = Noise(Cosize(to), bits, 2);
    Bytes expected = dst;
    for (size_t index = 0; index < detail::ProductOf(shape); ++index) {
        const auto coord = Idx2Crd(index, shape);
        CopyElement(expected, to(coord), src, from(coord), bits);
    }
    Relayout(View<T>(dst, to), View<const T>(src, from));
    CHECK(dst == expected);
}

TEST_CASE_TEMPLATE("Relayout moves a matrix between patterns", T, fp4x2_e2m1_t, int8_t, half, float)
{
    for (const auto& [rows, columns] : {std::pair(1, 1), {33, 40}, {16, 128}, {70, 67}, {3, 1100}}) {
        const auto shape = MakeShape(rows, columns);
        const auto nd = MakeFrameLayout<NDLayoutPtn>(rows, columns);
        const auto nz = MakeFrameLayout<NZLayoutPtn, T>(rows, columns);
        const auto zn = MakeFrameLayout<ZNLayoutPtn, T>(rows, columns);
        CheckRelayout<T>(nz, nd, shape);
        CheckRelayout<T>(nd, nz, shape);
        CheckRelayout<T>(zn, nd, shape);
        CheckRelayout<T>(MakeFrameLayout<DNExtLayoutPtn>(rows, columns), zn, shape);
    }
}

TEST_CASE("Relayout takes batches, images, broadcasts and modes that are split differently")
{
    CheckRelayout<half>(MakeFrameLayout<NZLayoutPtn>(3, 20, 17), MakeFrameLayout<NDLayoutPtn>(3, 20, 17),
                        MakeShape(3, MakeShape(20, 17)));
    CheckRelayout<int64_t>(MakeLayout(MakeShape(2, 3, 4, 5), MakeStride(60, 1, 15, 3)),
                           MakeFrameLayout<NCHWLayoutPtn>(2, 3, 4, 5), MakeShape(2, 3, 4, 5));
    CheckRelayout<half>(MakeLayout(MakeShape(5, 6)), MakeLayout(MakeShape(5, 6), MakeStride(0, 1)), MakeShape(5, 6));
    CheckRelayout<half>(MakeLayout(MakeShape(MakeShape(2, 3)), MakeStride(MakeStride(3, 1))),
                        MakeLayout(MakeShape(MakeShape(3, 2)), MakeStride(MakeStride(4, 1))), MakeShape(6));
}

TEST_CASE("Relayout copies between random layouts")
{
    Dice dice(7);
    int copied = 0;
    for (int round = 0; round < 1500; ++round) {
        const uint32_t bits = 4U << dice.Below(4);
        Tree trees[2] = {};
        dice.AddLayout(trees[0], 2 + dice.Below(4));
        trees[1] = trees[0];
        for (algebra::Node& node : std::span(trees[1].nodes, trees[1].count)) {
            node.stride = node.kind == algebra::Kind::Leaf ? dice.Stride() : 0;
        }
        const DynamicLayout to(trees[0]);
        const DynamicLayout from(trees[1]);
        if (!IsInjective(to)) {
            continue;
        }
        std::vector<detail::RelayoutAxis> dstAxes;
        std::vector<detail::RelayoutAxis> srcAxes;
        for (int mode = 0; mode < to.Rank(); ++mode) {
            dstAxes.push_back({to.Mode(mode), 1});
            srcAxes.push_back({from.Mode(mode), 1});
        }
        const Bytes src = Noise(from.Cosize(), bits, round);
        Bytes dst = Noise(to.Cosize(), bits, 0);
        Bytes expected = dst;
        for (int64_t index = 0; index < to.Size(); ++index) {
            CopyElement(expected, to(index), src, from(index), bits);
        }
        detail::RelayoutBytes(dst.data(), dstAxes.data(), src.data(), srcAxes.data(), to.Rank(), bits);
        CHECK_MESSAGE(dst == expected, to, " from ", from);
        ++copied;
    }
    CHECK(copied > 750);
}

TEST_CASE("Relayout works in place, and refuses what it cannot copy whole")
{
    Bytes bytes = {1, 2, 3, 4, 5, 6};
    const auto view = [&](int rows, int columns, int down, int across) {
        return View<uint8_t>(bytes, MakeLayout(MakeShape(rows, columns), MakeStride(down, across)));
    };
    Relayout(view(2, 3, 1, 2), view(2, 3, 3, 1));
    CHECK(bytes == Bytes{1, 4, 2, 5, 3, 6});
    Relayout(view(0, 3, 3, 1), view(0, 3, 1, 0));
    CHECK_REFUSED(Relayout(view(2, 2, 2, 1), view(2, 3, 3, 1)), "dimension 1 has 2 elements in dst and 3 in src");
    CHECK_REFUSED(Relayout(view(2, 3, 1, 1), view(2, 3, 3, 1)), "it must be injective");
    CHECK_REFUSED(Relayout(View<uint8_t>(bytes, MakeFrameLayout<NZLayoutPtn>(32, 3)), view(2, 3, 3, 1)),
                  "32 elements in dst");
    CHECK(bytes == Bytes{1, 4, 2, 5, 3, 6});
}

} // namespace
} // namespace fractile::test
