// Broadcast, Pad, UnPad, Transpose and TransData, against the place of each element.
#include "lower/highlevel/shaping.hpp"

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;
using namespace fractile::test::shaping;

namespace {

// Calls visit(index) for each index of these extents, and counts how often it gives false.
template <class Visit>
int FaultsOver(const std::vector<size_t>& extents, Visit visit)
{
    int faults = 0;
    std::vector<size_t> index(extents.size());
    for (size_t axis = extents.size(); axis != 0;) {
        faults += visit(index) ? 0 : 1;
        for (axis = extents.size(); axis != 0 && ++index[axis - 1] == extents[axis - 1]; --axis) {
            index[axis - 1] = 0;
        }
    }
    return faults;
}

template <class Element, int32_t axis>
void CheckBroadcast(uint32_t architecture, uint32_t rows, uint32_t columns)
{
    const uint32_t to[] = {rows, columns};
    const uint32_t from[] = {axis == 0 ? 1 : rows, axis == 0 ? columns : 1};
    Sizes sizes;
    GetBroadCastMaxMinTmpSize(PlatformOf(architecture), ShapeOf({from[0], from[1]}), ShapeOf({rows, columns}),
                              sizeof(Element), false, sizes.most, sizes.least);
    const auto src = PlantRamp<Element>(from[0] * from[1]);
    Broadcast<Element, 2, axis>(In<Element>(kDst), In<Element>(kSrc), to, from, sizes.Least());
    const auto dst = Contents<Element>(Space::UB, rows * columns, kDst);
    CHECK(FaultsOver({rows, columns}, [&](auto& i) { return dst[i[0] * columns + i[1]] == src[i[1 - axis]]; }) == 0);
}

template <class Element>
void CheckPadding(uint32_t rows, uint32_t width, uint32_t used, PadParams params)
{
    const size_t padded = Up(width, 32 / sizeof(Element));
    Sizes sizes;
    optiling::PadTiling tiling;
    GetPadMaxMinTmpSize(ShapeOf({rows, width}), sizeof(Element), sizes.most, sizes.least);
    PadTilingFunc(ShapeOf({rows, width}), ShapeOf({rows, used}), sizes.least, sizeof(Element), tiling);
    PlantRamp<Element>(rows * width);
    Pad(In<Element>(kDst), In<Element>(kSrc), params, sizes.Least(), tiling);
    const auto dst = NumbersIn<Element>(kDst, rows * padded);
    CHECK(FaultsOver({rows, params.leftPad + used + params.rightPad}, [&](auto& i) {
              const size_t column = i[1] - params.leftPad;
              return dst[i[0] * padded + i[1]] == (column < used ? double(1 + i[0] * width + column) : params.padValue);
          }) == 0);
}

// The elements of the result, whose source holds 1, 2, 3 and so on.
template <class Element>
std::vector<Element> Transposed(uint32_t scene, const std::vector<int64_t>& extents, size_t count)
{
    Sizes sizes;
    ConfusionTransposeTiling tiling;
    GetConfusionTransposeMaxMinTmpSize(ShapeOf(extents), sizeof(Element), scene, sizes.most, sizes.least);
    GetConfusionTransposeTilingInfo(ShapeOf(extents), sizes.least, sizeof(Element), scene, tiling);
    PlantRamp<Element>(count);
    ConfusionTranspose(In<Element>(kDst), In<Element>(kSrc), sizes.Least(), static_cast<TransposeType>(scene), tiling);
    return Contents<Element>(Space::UB, count, kDst);
}

template <class Element>
void CheckHeadScenes(size_t batches, size_t heads, size_t length, size_t depth)
{
    const size_t hidden = heads * depth;
    for (uint32_t scene = 1; scene <= 6; ++scene) {
        const auto dst = Transposed<Element>(scene, {int64_t(batches), int64_t(heads), int64_t(length), int64_t(depth)},
                                             batches * heads * Up(length, 16) * Up(depth, 16));
        INFO("scene ", scene);
        CHECK(FaultsOver({batches, heads, length, depth}, [&](auto& i) {
                  const size_t b = i[0], n = i[1], s = i[2], d = i[3];
                  const size_t apart = (b * heads + n) * Up(length, 16) * Up(depth, 16) + Nz(s, d, length, 16);
                  const size_t joined = b * Up(length, 16) * Up(hidden, 16) + Nz(s, n * depth + d, length, 16);
                  const size_t to[] = {((b * length + s) * heads + n) * Up(depth, 16) + d,
                                       (b * length + s) * heads * Up(depth, 16) + (d / 16 * heads + n) * 16 + d % 16,
                                       apart,
                                       ((b * heads + n) * length + s) * Up(depth, 16) + d,
                                       (b * length + s) * Up(hidden, 16) + n * depth + d,
                                       joined};
                  return dst[to[scene - 1]] == Element(1 + (scene == 3 || scene == 4 ? joined : apart));
              }) == 0);
    }
}

constexpr TransDataConfig kToFractals = {DataFormat::NCDHW, DataFormat::FRACTAL_Z_3D};
constexpr TransDataConfig kFromFractals = {DataFormat::FRACTAL_Z_3D, DataFormat::NCDHW};
constexpr TransDataConfig kToGroups = {DataFormat::NCDHW, DataFormat::NDC1HWC0};
constexpr TransDataConfig kFromGroups = {DataFormat::NDC1HWC0, DataFormat::NCDHW};

template <class... Extents>
auto LayoutOf(Extents... extents)
{
    return MakeLayout(MakeShape(extents...), MakeStride());
}

template <const TransDataConfig& config, class From, class To>
void Convert(uint32_t dst, uint32_t src, const From& from, const To& to, const LocalTensor<uint8_t>& scratch)
{
    TransData<config>(In<uint16_t>(dst), In<uint16_t>(src), scratch, TransDataParams<From, To>{from, to});
}

} // namespace

TEST_CASE("Broadcast repeats a row, a column or one element")
{
    OnBothChips([](uint32_t architecture) {
        CheckBroadcast<float, 0>(architecture, 5, 24);
        CheckBroadcast<float, 1>(architecture, 13, 37);
        CheckBroadcast<int8_t, 0>(architecture, 3, 64);
        CheckBroadcast<int16_t, 1>(architecture, 1, 3);
        const uint32_t one[] = {1};
        const uint32_t three[] = {3};
        Plant(Space::UB, std::vector<half>{half(7)});
        BroadCast<half, 1, 0>(In<half>(kDst), In<half>(kSrc), three, one);
        CHECK(NumbersIn<half>(kDst, 3) == std::vector<double>{7, 7, 7});
    });
}

TEST_CASE("Broadcast with a tiling repeats any of nine axes")
{
    Dice dice(1);
    for (uint32_t rank = 1; rank <= 9; ++rank) {
        OnChip(3510, [&] {
            std::vector<uint32_t> to;
            std::vector<uint32_t> from;
            for (uint32_t axis = 0; axis < rank; ++axis) {
                to.push_back(dice(2, rank < 5 ? 7 : 2));
                from.push_back(dice(0, 1) == 0 ? 1 : to.back());
            }
            BroadcastTiling tiling;
            GetBroadcastTilingInfo<int64_t>(rank, to.data(), from.data(), false, tiling);
            PlantRamp<int64_t>(tiling.srcSize);
            Broadcast(In<int64_t>(kDst), In<int64_t>(kSrc), to.data(), from.data(), &tiling);
            const auto dst = Contents<int64_t>(Space::UB, tiling.dstSize, kDst);
            CHECK(FaultsOver({to.begin(), to.end()}, [&, next = dst.begin()](auto& i) mutable {
                      size_t source = 0;
                      for (uint32_t axis = 0; axis < rank; ++axis) {
                          source = source * from[axis] + i[axis] % from[axis];
                      }
                      return *next++ == int64_t(1 + source);
                  }) == 0);
        });
    }
}

TEST_CASE("Broadcast holds a kernel to its shapes, its tiling and its scratch space")
{
    const uint32_t matrix[] = {8, 4};
    const uint32_t row[] = {1, 4};
    const uint32_t column[] = {8, 1};
    Refused(2201, "rows of 16 bytes", [&] { Broadcast<float, 2, 0>(In(kDst), In(kSrc), matrix, row); });
    Refused(3510, "srcShape[0] is 1, but must be dstShape[0], which is 8",
            [&] { Broadcast<float, 2, 1>(In(kDst), In(kSrc), matrix, row); });
    Refused(3510, "overlaps src", [&] { Broadcast<float, 2, 1>(In(kSrc), In(kSrc), matrix, column); });
    Refused(2201, "needs 256", [&] {
        Broadcast<float, 2, 1>(In(kDst), In(kSrc), matrix, column, Sizes{32, 32}.Least());
    });
    CHECK(Spoils(2201, kTmp, [&] {
        Broadcast<float, 2, 1>(In(kDst), In(kSrc), matrix, column, Sizes{256, 256}.Least());
    }));
    BroadcastTiling tiling;
    Refused(3510, "the tiling is empty", [&] { Broadcast(In(kDst), In(kSrc), matrix, row, &tiling); });
    Refused(3510, "constRank is 3", [&] { GetBroadcastTilingInfo<float, 3>(2, matrix, row, false, tiling); });
    Refused(3510, "made for other shapes", [&] {
        GetBroadcastTilingInfo<float, 2>(2, matrix, column, false, tiling);
        Broadcast<float, 2>(In(kDst), In(kSrc), matrix, row, &tiling);
    });
}

TEST_CASE("Pad fills the ends of rows, and UnPad drops them")
{
    OnBothChips([](uint32_t architecture) {
        CheckPadding<half>(16, 15, 15, {0, 1, 321});
        CheckPadding<float>(8, 19, 19, {2, 3, -4});
        CheckPadding<int16_t>(3, 32, 27, {0, 5, -1});

        Sizes sizes;
        UnPadTiling tiling;
        GetUnPadMaxMinTmpSize(PlatformOf(architecture), ShapeOf({2, 8}), 4, sizes.most, sizes.least);
        UnPadTilingFunc(ShapeOf({2, 8}), sizes.least, 4, tiling);
        PlantRamp<int32_t>(16);
        UnPad(In<int32_t>(kDst), In<int32_t>(kSrc), {1, 5}, sizes.Least(), tiling);
        CHECK(NumbersIn<int32_t>(kDst, 6) == std::vector<double>{1, 2, 3, 9, 10, 11});
    });
    const auto pad = [](PadTiling tiling, PadParams params) {
        return [=] { Pad(In(kDst), In(kSrc), params, tiling); };
    };
    Refused(3510, "fill it with PadTilingFunc", pad({}, {}));
    Refused(3510, "leftPad + rightPad is 2", pad({8, 7, 7}, {1, 1, 0}));
    Refused(3510, "whole blocks already", pad({8, 8, 8}, {0, 1, 0}));
    Refused(3510, "leftPad is 1", pad({8, 8, 6}, {1, 1, 0}));
    Refused(3510, "size in bytes is 84", pad({3, 7, 7}, {0, 1, 0}));
    Refused(2201, "width is 7", [] { UnPad(In(kDst), In(kSrc), {0, 1}, {8, 7}); });
    Refused(2201, "rightPad is 8", [] { UnPad(In(kDst), In(kSrc), {0, 8}, {8, 16}); });
}

TEST_CASE("Transpose moves each element of every scene")
{
    OnBothChips([](uint32_t) {
        CheckHeadScenes<uint16_t>(2, 2, 32, 32);
        CheckHeadScenes<float>(2, 3, 16, 20);
        CheckHeadScenes<int16_t>(1, 5, 19, 7);
        const auto dst = Transposed<int32_t>(7, {32, 48}, 32 * 48);
        CHECK(FaultsOver({32, 48}, [&](auto& i) { return dst[i[1] * 32 + i[0]] == int(1 + i[0] * 48 + i[1]); }) == 0);
    });
    OnChip(3510, [] {
        const auto lastTwo = Transposed<uint8_t>(13, {3, 5, 7}, 105);
        const auto firstTwo = Transposed<float>(14, {3, 5, 7}, 105);
        const auto ends = Transposed<int16_t>(15, {3, 5, 7}, 105);
        CHECK(FaultsOver({3, 5, 7}, [&, value = 0](auto& i) mutable {
                  ++value;
                  return lastTwo[i[0] * 35 + i[2] * 5 + i[1]] == value && ends[i[2] * 15 + i[1] * 3 + i[0]] == value &&
                         firstTwo[i[1] * 21 + i[0] * 7 + i[2]] == float(value);
              }) == 0);
        CHECK(Transposed<int8_t>(13, {2, 3}, 6) == std::vector<int8_t>{1, 4, 2, 5, 3, 6});
        const auto pairs = Transposed<uint8_t>(16, {32, 6}, 192);
        CHECK(FaultsOver({32, 6}, [&](auto& i) { return pairs[Nz(i[0], i[1], 32, 2)] == 1 + i[0] * 6 + i[1]; }) == 0);
    });
}

TEST_CASE("Transpose refuses what a scene or a chip lacks")
{
    ConfusionTransposeTiling tiling;
    GetConfusionTransposeOnlyTilingInfo(ShapeOf({32, 16}), 0, 4, tiling);
    const auto transpose = [&](TransposeType type, uint32_t dst = kDst) {
        return [=] { Transpose(In(dst), In(kSrc), type, tiling); };
    };
    Refused(2201, "only 3510 has", transpose(TransposeType::TRANSPOSE_ND2ND_021));
    Refused(3510, "must be 1 to 7", transpose(TransposeType::TRANSPOSE_NCHW2NHWC));
    Refused(3510, "does not take float", transpose(TransposeType::TRANSPOSE_ND2NZ_WITH_INTLV));
    Refused(3510, "not made for", transpose(TransposeType::TRANSPOSE_NZ2ND_0213));
    Refused(3510, "overlaps src", transpose(TransposeType::TRANSPOSE_ND2ND_ONLY, kSrc));
    Refused(3510, "the width is 20", [&] { GetTransposeTilingInfo(ShapeOf({16, 20}), 0, 2, 7, tiling); });
    Refused(3510, "must have 4 axes", [&] { GetTransposeTilingInfo(ShapeOf({16, 16}), 512, 2, 1, tiling); });
    Refused(3510, "at least 512 bytes", [&] { GetTransposeTilingInfo(ShapeOf({1, 1, 16, 16}), 0, 2, 1, tiling); });
}

TEST_CASE("TransData pads channels and volumes with zeros, and converts back")
{
    constexpr size_t n = 3, c = 19, d = 2, h = 3, w = 3, plane = 16, groups = 2;
    OnBothChips([](uint32_t architecture) {
        Sizes sizes;
        const TensorShape shape = ShapeOf({n, c, d, h, w});
        const auto sizesFor = [&](const TensorShape& blocked) {
            return GetTransDataMaxMinTmpSize(PlatformOf(architecture), shape, blocked, ge::DT_UINT16, kToGroups,
                                             sizes.most, sizes.least);
        };
        CHECK(!sizesFor(ShapeOf({n, d, 1, h, w, 16})));
        CHECK(sizesFor(ShapeOf({n, d, groups, h, w, 16})));
        const auto plain = LayoutOf(n, c, d, h, w);
        const auto grouped = LayoutOf(n, d, groups, h, w, 16);
        const auto fractals = LayoutOf(d, groups, h, w, 1, 16, 16);
        PlantRamp<uint16_t>(n * c * d * plane);
        Convert<kToGroups>(kSecond, kSrc, plain, grouped, sizes.Least());
        AscendC::PipeBarrier<PIPE_V>();
        Convert<kToFractals>(kDst, kSrc, plain, fractals, sizes.Least());
        const auto inGroups = Contents<uint16_t>(Space::UB, n * d * groups * h * w * 16, kSecond);
        const auto inFractals = Contents<uint16_t>(Space::UB, d * groups * h * w * 256, kDst);
        const auto placeOf = [](auto& i) { return ((i[0] * c + i[1]) * d + i[2]) * plane + i[3]; };
        CHECK(FaultsOver({16, 32, d, h * w}, [&](auto& i) {
                  const size_t value = i[0] < n && i[1] < c ? 1 + placeOf(i) : 0;
                  const size_t pixel = (i[2] * groups + i[1] / 16) * h * w + i[3];
                  return inFractals[(pixel * 16 + i[0]) * 16 + i[1] % 16] == value &&
                         (i[0] >= n || inGroups[(i[0] * d * groups * h * w + pixel) * 16 + i[1] % 16] == value);
              }) == 0);
        Convert<kFromGroups>(kSrc, kSecond, grouped, plain, sizes.Least());
        AscendC::PipeBarrier<PIPE_V>();
        Convert<kFromFractals>(kIndices, kDst, fractals, plain, sizes.Least());
        for (const Slot slot : {kSrc, kIndices}) {
            const auto back = Contents<uint16_t>(Space::UB, n * c * d * plane, slot);
            CHECK(FaultsOver({n, c, d, h * w}, [&](auto& i) { return back[placeOf(i)] == 1 + placeOf(i); }) == 0);
        }
    });
    const auto small = LayoutOf(1, 16, 1, 3, 3);
    const auto grouped = LayoutOf(1, 1, 1, 3, 3, 16);
    CHECK(Spoils(2201, kDst, [&] { Convert<kFromGroups>(kDst, kSrc, grouped, small, Sizes{512, 512}.Least()); }));
    Refused(3510, "NCDHW [1, 17, 1, 3, 3] makes [1, 1, 2, 3, 3, 16]", [&] {
        TransData<kToGroups>(In<half>(kDst), In<half>(kSrc),
                             TransDataParams<decltype(small), decltype(grouped)>{LayoutOf(1, 17, 1, 3, 3), grouped});
    });
}
