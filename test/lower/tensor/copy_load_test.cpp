// Loads from L1 to the buffers of the cube unit, against plain loops.
#include <bit>
#include <cmath>

#include "copy_trial.hpp"

namespace fractile::test {
namespace {

using LeftLoads = Copies<CopyL12L0A, Location::L1, Location::L0A>;
using RightLoads = Copies<CopyL12L0B, Location::L1, Location::L0B>;

// A transpose moves squares, and takes one extent from each side.
void TestLoad(Trial& trial)
{
    const int depthAxis = trial.dst.space == Space::L0A ? 1 : 0;
    const int widthAxis = 1 - depthAxis;
    const bool transposes = (trial.src.pattern == Pattern::ZN) != (trial.dst.pattern == Pattern::ZN);
    const int64_t side = std::max<int64_t>(16, trial.src.C0());
    const int64_t rows = trial.Pick(1, 2 * side + 9);
    const int64_t columns = trial.Pick(1, 2 * side + 9);
    if (trial.batches > 1) {
        trial.PutDense(trial.dst, rows, columns);
        trial.PutDense(trial.src, rows, columns);
        trial.src.place.frame[transposes ? depthAxis : widthAxis] += 16;
    } else {
        trial.Put(trial.dst, rows, columns);
        trial.Put(trial.src, rows, columns);
    }
    int64_t extent[2] = {trial.dst.Padded(0), trial.dst.Padded(1)};
    if (transposes) {
        const int fromSource = trial.src.Bits() <= 8 ? widthAxis : depthAxis;
        extent[fromSource] = trial.src.Padded(fromSource);
    }
    trial.ExpectCopied(extent[0], extent[1], trial.dst.pattern == Pattern::ZZ ? 0 : depthAxis);
    trial.Verify();
}

TEST_CASE("operands are loaded as they are or transposed, and a transpose spills")
{
    ForEachTrial(LeftLoads()
                     .Add<NZLayoutPtn, NZLayoutPtn>(Standard{}, FourBit{})
                     .Add<ZNLayoutPtn, NZLayoutPtn>(Standard{}, FourBit{})
                     .Add<NZLayoutPtn, NZLayoutPtn, true>(EachWidth{})
                     .Add<ZNLayoutPtn, NZLayoutPtn, true>(EachWidth{})
                     .List(),
                 TestLoad);
    ForEachTrial(RightLoads()
                     .Add<ZNLayoutPtn, ZNLayoutPtn>(Standard{}, FourBit{})
                     .Add<NZLayoutPtn, ZNLayoutPtn>(Standard{}, FourBit{})
                     .Add<ZNLayoutPtn, ZNLayoutPtn, true>(EachWidth{})
                     .Add<NZLayoutPtn, ZNLayoutPtn, true>(EachWidth{})
                     .List(),
                 TestLoad);
    ForEachTrial(LoadsOn2201(), TestLoad);
}

TEST_CASE("scales are loaded densely, at the extent of the destination")
{
    const auto test = [](Trial& trial) {
        const bool left = trial.dst.space == Space::ScaleA;
        const int64_t width = trial.Pick(1, 60);
        const int64_t depth = trial.Pick(1, 12, 2);
        trial.PutDense(trial.dst, left ? width : depth, left ? depth : width);
        trial.Put(trial.src, (left ? width : depth) + 16, (left ? depth : width) + 16);
        trial.ExpectCopied(trial.dst.Padded(0), trial.dst.Padded(1));
        trial.dst.place.frame[left ? 1 : 0] += trial.batches == 1 ? 4 : 0;
        trial.Verify();
    };
    ForEachTrial(Copies<CopyL12L0ScaleA, Location::L1, Location::L0ScaleA>()
                     .Add<ZZLayoutPtn, ZZLayoutPtn>(Scale{})
                     .Add<ZZLayoutPtn, ZZLayoutPtn, true>(Scale{})
                     .List(),
                 test);
    ForEachTrial(Copies<CopyL12L0ScaleB, Location::L1, Location::L0ScaleB>()
                     .Add<NNLayoutPtn, NNLayoutPtn>(Scale{})
                     .Add<NNLayoutPtn, NNLayoutPtn, true>(Scale{})
                     .List(),
                 test);
}

// Loads a dense rows x columns tile from (row, column) of a 128 x 128 one. The expected extent and start are given.
struct OriginCase {
    int64_t tile[2];
    int64_t origin[2];
    int64_t start[2];
    int64_t extent[2];
};

template <class Op, class To, class DstTag, class SrcTag, class Element>
void TestOrigin(const OriginCase& given)
{
    const auto [rows, columns] = given.tile;
    const Side dst{kSpaceOf<To>, kPatternOf<DstTag>, kDataTypeOf<Element>, {{rows, columns}, {}, {rows, columns}}};
    const Side src{Space::L1, kPatternOf<SrcTag>, kDataTypeOf<Element>, {{128, 128}, {}, {128, 128}}};
    Buffers buffers(dst.space, src.space, src.Bits());
    for (int64_t row = 0; row < given.extent[0]; ++row) {
        for (int64_t column = 0; column < given.extent[1]; ++column) {
            buffers.Expect(dst.At(0, row, column),
                           buffers.Source(src.At(0, given.start[0] + row, given.start[1] + column)));
        }
    }
    const auto load = [&](void* to, void* from) {
        MakeCopy(Op{}).Call(TensorAt<To, DstTag, Element, false>(to, dst.place),
                            TensorAt<Location::L1, SrcTag, Element, false>(from, src.place),
                            MakeCoord(given.origin[0], given.origin[1]));
    };
    buffers.Verify(3510, load);
}

TEST_CASE("a load may start at an origin in the source")
{
    using Location::L0A, Location::L0B, Location::L0ScaleA, Location::L0ScaleB;
    using NZ = NZLayoutPtn;
    using ZN = ZNLayoutPtn;
    TestOrigin<CopyL12L0A, L0A, NZ, NZ, half>({{32, 48}, {16, 64}, {16, 64}, {32, 48}});
    TestOrigin<CopyL12L0A, L0A, NZ, NZ, half>({{32, 48}, {16, 70}, {16, 64}, {32, 48}});
    TestOrigin<CopyL12L0A, L0A, NZ, NZ, fp4x2_e2m1_t>({{32, 64}, {16, 64}, {16, 64}, {32, 64}});
    TestOrigin<CopyL12L0B, L0B, ZN, ZN, fp4x2_e2m1_t>({{64, 32}, {64, 16}, {64, 16}, {64, 32}});
    TestOrigin<CopyL12L0A, L0A, NZ, ZN, float>({{32, 16}, {8, 80}, {8, 80}, {32, 48}});
    TestOrigin<CopyL12L0B, L0B, ZN, NZ, half>({{16, 32}, {96, 48}, {96, 48}, {32, 32}});
    TestOrigin<CopyL12L0B, L0B, ZN, NZ, int8_t>({{64, 32}, {0, 96}, {0, 96}, {64, 32}});
    TestOrigin<CopyL12L0B, L0B, ZN, NZ, int8_t>({{64, 32}, {32, 96}, {32, 96}, {64, 32}});
    TestOrigin<CopyL12L0ScaleA, L0ScaleA, ZZLayoutPtn, ZZLayoutPtn, fp8_e8m0_t>({{32, 4}, {16, 6}, {16, 6}, {32, 4}});
    TestOrigin<CopyL12L0ScaleB, L0ScaleB, NNLayoutPtn, NNLayoutPtn, fp8_e8m0_t>({{4, 32}, {6, 17}, {6, 32}, {4, 32}});
}

template <class Element>
void TestPatches(int64_t c1, int64_t height, int64_t width, Img2ColParams<Element> window)
{
    constexpr int64_t c0 = C0_ELEMENT<Element>;
    const auto [left, right, top, bottom] = window.padList;
    const int64_t across =
        (width + left + right - window.dilationFilterW * (window.filterW - 1) - 1) / window.strideW + 1;
    const int64_t down =
        (height + top + bottom - window.dilationFilterH * (window.filterH - 1) - 1) / window.strideH + 1;
    const int64_t taps = window.filterH * window.filterW;
    const int64_t rows = across * down / 16 * 16;
    const int64_t columns = window.transpose ? rows : c1 * taps * c0;
    REQUIRE(rows >= 16);
    window.mExtension = rows;
    window.kExtension = columns;
    window.padValue = Element(7);

    Buffers buffers(Space::L0A, Space::L1, 8 * sizeof(Element));
    const Side dst{Space::L0A, Pattern::NZ, kDataTypeOf<Element>, {{rows, columns}}};
    uint64_t padBits = 0;
    std::memcpy(&padBits, &window.padValue, sizeof(Element));
    for (int64_t m = 0; m < rows; ++m) {
        for (int64_t k = 0; k < columns; ++k) {
            const int64_t tap = k / c0 % taps;
            const int64_t h = m / across * window.strideH + tap / window.filterW * window.dilationFilterH - top;
            const int64_t w = m % across * window.strideW + tap % window.filterW * window.dilationFilterW - left;
            const bool inside = h >= 0 && h < height && w >= 0 && w < width;
            buffers.Expect(window.transpose ? dst.At(0, k, m) : dst.At(0, m, k),
                           inside ? buffers.Source(((k / c0 / taps * height + h) * width + w) * c0 + k % c0) : padBits);
        }
    }
    buffers.Verify(3510, [&](void* to, void* from) {
        Copy(MakeCopy(CopyL12L0A{}).with(window),
             TensorAt<Location::L0A, NZLayoutPtn, Element, false>(to, {{rows + 32, columns}, {}, {rows, columns}}),
             MakeTensor(MakeMemPtr<Location::L1>(static_cast<Element*>(from)),
                        MakeFrameLayout<NC1HWC0LayoutPtn>(1, c1, height, width, c0)));
    });
}

TEST_CASE_TEMPLATE("an image is loaded as its matrix of patches", Element, int8_t, half, float)
{
    TestPatches<Element>(2, 7, 9, {.padList = {1, 1, 1, 1}, .filterW = 3, .filterH = 3});
    TestPatches<Element>(1, 13, 11, {0, 0, {2, 0, 1, 3}, 2, 1, 3, 2, 1, 3});
    TestPatches<Element>(3, 5, 8, {});
    TestPatches<Element>(2, 4, 8, {.padList = {1, 1, 1, 1}, .filterW = 3, .filterH = 3, .transpose = true});
}

// Every NaN is widened to the same one.
uint64_t WidenedBits(DataType type, uint64_t bits)
{
    if (BitsOf(type) != 16) {
        return bits;
    }
    float value = std::bit_cast<float>(static_cast<uint32_t>(bits << 16));
    if (type == DataType::Half) {
        const int exponent = static_cast<int>(bits >> 10 & 31);
        const auto fraction = static_cast<float>(bits & 1023);
        const float finite = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
        value = std::copysign(exponent < 31 ? finite : fraction == 0 ? INFINITY : NAN, value);
    }
    return std::isnan(value) ? kFloatNaN : std::bit_cast<uint32_t>(value);
}

// Several rows need lengths and pitches that are multiples of 16.
void TestTable(Trial& trial)
{
    const int64_t rows = trial.batches > 1 ? 1 : trial.Pick(1, 3);
    const int64_t columns = trial.Pick(1, 90, rows * trial.batches > 1 ? 16 : 1);
    trial.PutDense(trial.dst, rows, columns);
    trial.PutDense(trial.src, rows, columns);
    trial.dst.place.frame[1] += 16 * trial.Pick(0, 2);
    trial.src.place.frame[1] += 16 * trial.Pick(0, 2);
    for (int64_t batch = 0; batch < trial.batches; ++batch) {
        for (int64_t row = 0; row < rows; ++row) {
            for (int64_t column = 0; column < RoundUp(columns, 16); ++column) {
                const uint64_t element = trial.Source(trial.src.At(batch, row, column));
                trial.Expect(trial.dst.At(batch, row, column), WidenedBits(trial.src.type, element), trial.dst.Bits());
            }
        }
    }
    trial.Verify();
}

TEST_CASE("the bias table and the fixpipe buffer get 16 elements at a time")
{
    using ND = NDLayoutPtn;
    using NDExt = NDExtLayoutPtn;
    ForEachTrial(Copies<CopyL12BT, Location::L1, Location::BIAS>()
                     .Add<ND, ND>(Types<float, int32_t>{})
                     .Add<NDExt, NDExt>(Types<float, int32_t>{})
                     .Add<ND, NDExt>(Types<float>{})
                     .Add<NDExt, ND>(Types<float>{})
                     .AddOne<ND, ND, false, half, float>()
                     .AddOne<NDExt, NDExt, false, bfloat16_t, float>()
                     .AddOne<ND, ND, true, half, float>()
                     .AddOne<NDExt, NDExt, true, int32_t, int32_t>()
                     .List(),
                 TestTable);
    ForEachTrial(Copies<CopyL12FB, Location::L1, Location::FIXBUF>()
                     .Add<ND, ND>(Types<uint64_t>{})
                     .Add<NDExt, NDExt>(Types<uint64_t>{})
                     .List(),
                 TestTable);
}

TEST_CASE("ragged rows of bias step by whole blocks, past their layout")
{
    Buffers buffers(Space::Bias, Space::L1, 32);
    for (int64_t index = 0; index < 32; ++index) {
        buffers.Expect(index, buffers.Source(index));
        buffers.Expect(32 + 16 + index, buffers.Source(32 + 8 + index));
    }
    const auto load = [](void* to, void* from) {
        const Place place = {{2, 32}, {}, {2, 20}};
        Copy(MakeCopy(CopyL12BT{}), TensorAt<Location::BIAS, NDLayoutPtn, float, false>(to, place),
             TensorAt<Location::L1, NDLayoutPtn, float, false>(from, place));
    };
    buffers.Verify(3510, load);
}

} // namespace
} // namespace fractile::test
