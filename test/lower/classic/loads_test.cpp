// LoadData, LoadDataWithTranspose and Fill, against plain loops over whole memories.
#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using enum TPosition;

constexpr size_t kRoom = 32768;
constexpr KernelKind kCube = KernelKind::Cube;

// A load's source and what its destination should become.
class Load {
public:
    Load(Dice& dice, TPosition dst, uint32_t bits)
        : space_(SpaceOf(dst)), bits_(bits), src_(Plant(Space::L1, dice.Noise(kRoom))),
          expected_(Plant(space_, dice.Noise(kRoom)))
    {
    }

    size_t C0() const { return 256 / bits_; }
    size_t Fractal() const { return 16 * C0(); }
    uint64_t Source(size_t index) const { return Peek(src_, index, bits_); }
    void Expect(size_t index, uint64_t value) { Poke(expected_, index, bits_, value); }
    bool Happened() const { return Contents(space_, kRoom) == expected_; }

private:
    Space space_;
    uint32_t bits_;
    Bytes src_;
    Bytes expected_;
};

TEST_CASE("the 2D load moves and transposes single fractals")
{
    Dice dice(1);
    for (int round = 0; round < 24; ++round) {
        const uint32_t architecture = kBothArchitectures[round % 2];
        const TPosition dst = dice(0, 1) == 0 ? A2 : B2;
        LoadData2dParams params(dice(0, 5), dice(0, 6), dice(0, 3), 0, dice(0, 2), dice(0, 1) == 1, 0);
        if (architecture == 3510 && dst == B2 && params.ifTranspose) {
            params.startIndex = 0;
        }
        RunCleanOn(architecture, kCube, [&] {
            Load load(dice, dst, 16);
            LoadData(At<half>(dst), At<half>(A1), params);
            for (int r = 0; r < params.repeatTimes; ++r) {
                for (size_t i = 0; i < 256; ++i) {
                    const size_t from = params.ifTranspose ? i % 16 * 16 + i / 16 : i;
                    load.Expect(r * (1 + params.dstGap) * 256 + i,
                                load.Source((params.startIndex + r * params.srcStride) * 256 + from));
                }
            }
            CHECK(load.Happened());
        });
    }
}

TEST_CASE("the 2D load reads GM, upwards or downwards")
{
    const Bytes src = Dice(2).Noise(size_t{8} * 512);
    const Gm<uint8_t> source(src);
    const auto fractals = [&](std::initializer_list<ptrdiff_t> indices) {
        Bytes bytes;
        for (const ptrdiff_t index : indices) {
            bytes.insert(bytes.end(), src.begin() + index * 512, src.begin() + (index + 1) * 512);
        }
        return bytes;
    };
    for (const uint32_t architecture : kBothArchitectures) {
        RunCleanOn(architecture, kCube, [&] {
            LoadData(At<int8_t>(A1), Bound<int8_t>(source), {7, 3, 2, 0, 0, false, 1});
            CHECK(Contents(Space::L1, 1536) == fractals({7, 5, 3}));
            if (architecture == 2201) {
                LoadData(At<float>(B2), Bound<float>(source), {1, 2, 3, 0, 0, false, 0});
                CHECK(Contents(Space::L0B, 1024) == fractals({1, 4}));
            } else {
                LoadData(At<half>(A1), Bound<half>(source), {1, 1, 2, 1, 4, 2, false, 0});
                CHECK(Contents(Space::L1, 1024) == fractals({5, 6}));
            }
        });
    }
}

template <class Element>
void CheckMatrixLoad(Dice& dice, bool transpose)
{
    constexpr uint32_t bits = classic::kElementBits<Element>;
    const TPosition dst = dice(0, 1) == 0 ? A2 : B2;
    const uint16_t m = dice(1, 2) * (transpose && bits < 16 ? 16 / bits : 1);
    const uint16_t k = dice(1, 2) * (transpose && bits == 32 ? 2 : 1);
    const uint16_t dstStride = (transpose ? k * 16 / bits : m) + dice(0, 1);
    const LoadData2DParamsV2 params(dice(0, 2), dice(0, 2), m, k, m + dice(0, 2), dstStride, transpose, 0);
    RunCleanOn(3510, kCube, [&] {
        Load load(dice, dst, bits);
        const size_t c0 = load.C0();
        LoadData(At<Element>(dst), At<Element>(B1), params);
        for (size_t row = 0; row < size_t{16} * m; ++row) {
            for (size_t column = 0; column < c0 * k; ++column) {
                const size_t fractal = (params.kStartPosition + column / c0) * params.srcStride + params.mStartPosition;
                const size_t i = transpose ? column : row;
                const size_t j = transpose ? row : column;
                load.Expect(Nz(i, j, size_t{16} * dstStride, c0),
                            load.Source(fractal * load.Fractal() + row * c0 + column % c0));
            }
        }
        CHECK(load.Happened());
    });
}

TEST_CASE("the 2D load of 3510 moves a matrix or its transpose")
{
    Dice dice(3);
    for (int round = 0; round < 10; ++round) {
        CheckMatrixLoad<fp4x2_e2m1_t>(dice, round % 2 == 1);
        CheckMatrixLoad<int8_t>(dice, round % 2 == 1);
        CheckMatrixLoad<half>(dice, round % 2 == 1);
        CheckMatrixLoad<float>(dice, round % 2 == 1);
    }
}

TEST_CASE("MX scales land at a sixteenth of their tile's address")
{
    RunCleanOn(3510, kCube, [] {
        Dice dice(4);
        const Bytes src = Plant(Space::L1, dice.Noise(4096));
        const auto expect = [&](Space space, size_t start) {
            Bytes expected = Plant(space, dice.Noise(1024));
            for (size_t unit = 0; unit < 6; ++unit) {
                const size_t i = unit / 2;
                const size_t j = unit % 2;
                std::copy_n(&src[2048 + 32 * ((1 + i) * 5 + 2 + j)], 32, &expected[start + 32 * (i * 4 + j)]);
            }
            return expected;
        };
        const auto scales = At<fp8_e8m0_t>(A1, 2048);
        Bytes expected = expect(Space::ScaleA, 1024 / 16);
        LoadData(At<mx_fp8_e4m3_t>(A2, 1024), At<fp8_e4m3fn_t>(A1), scales, {0, 0, 1, 1, 1, 1, false, 0},
                 {1, 2, 3, 2, 5, 4});
        CHECK(Contents(Space::ScaleA, 1024) == expected);
        CHECK(Contents(Space::L0A, 512, 1024) == Bytes(src.begin(), src.begin() + 512));

        auto* pointer = static_cast<fp8_e8m0_t*>(PointerTo({Space::L1, 2048}));
        expected = expect(Space::ScaleA, 0);
        asc_copy_l12l0a_mx(0, pointer, 1, 2, 3, 2, 5, 4);
        CHECK(Contents(Space::ScaleA, 1024) == expected);
        expected = expect(Space::ScaleB, 4096 / 16);
        asc_copy_l12l0b_mx(reinterpret_cast<uintptr_t>(PointerTo({Space::L0B, 4096})) >> 4, pointer, 1, 2, 3, 2, 5, 4);
        CHECK(Contents(Space::ScaleB, 1024) == expected);
    });
}

template <class Element>
void CheckSquares(Dice& dice, uint32_t architecture, bool countsFractals)
{
    constexpr uint32_t bits = classic::kElementBits<Element>;
    constexpr size_t side = bits == 32 ? 16 : 256 / bits;
    constexpr size_t fractals = bits == 32 ? 2 : side / 16;
    const TPosition dst = architecture == 3510 || bits == 4 || dice(0, 1) == 0 ? B2 : A2;
    const uint16_t start = dice(0, 2);
    const uint8_t repeats = dice(1, 3);
    const uint16_t stride = dice(0, 2);
    const uint8_t down = dice(0, 1);
    const uint16_t first = start + down * stride * repeats;
    const bool interleaved = dice(0, 1) == 1;
    const uint16_t gap = interleaved ? 0 : fractals;
    const uint16_t fractalGap = interleaved ? repeats - 1 : 0;
    const uint16_t srcGap = countsFractals ? dice(0, 2) : 0;
    RunCleanOn(architecture, kCube, [&] {
        Load load(dice, dst, bits);
        if (countsFractals) {
            LoadDataWithTranspose(At<Element>(dst), At<Element>(B1),
                                  LoadData2dTransposeParamsV2(first, repeats, stride, gap, fractalGap, srcGap, down));
        } else {
            LoadDataWithTranspose(At<Element>(dst), At<Element>(B1), {first, repeats, stride, gap, fractalGap, down});
        }
        const auto place = [&](size_t square, size_t step, size_t row, size_t column) {
            const size_t fractal = bits == 32 ? column / 8 : row / 16;
            return (square + fractal * step) * load.Fractal() + row % 16 * load.C0() + column % load.C0();
        };
        for (size_t r = 0; r < repeats; ++r) {
            const size_t from = (down == 1 ? first - r * stride : first + r * stride) * (countsFractals ? 1 : fractals);
            for (size_t i = 0; i < side * side; ++i) {
                load.Expect(place(r * (1 + gap), 1 + fractalGap, i / side, i % side),
                            load.Source(place(from, 1 + srcGap, i % side, i / side)));
            }
        }
        CHECK(load.Happened());
    });
}

TEST_CASE("LoadDataWithTranspose transposes squares of one, two or four fractals")
{
    Dice dice(5);
    for (int round = 0; round < 12; ++round) {
        const uint32_t architecture = round % 3 == 0 ? 2201 : 3510;
        CheckSquares<int4b_t>(dice, architecture, round % 3 == 2);
        CheckSquares<int8_t>(dice, architecture, round % 3 == 2);
        CheckSquares<half>(dice, architecture, round % 3 == 2);
        CheckSquares<float>(dice, architecture, false);
    }
}

template <class Params>
size_t OutputWidth(const Params& p)
{
    return (p.l1W + p.padList[0] + p.padList[1] - p.dilationFilterW * (p.filterW - 1) - 1) / p.strideW + 1;
}

// Element (m, k) of the patch matrix.
template <class Params>
uint64_t Patch(const Load& load, const Params& p, size_t channels, size_t m, size_t k)
{
    const size_t taps = p.filterH * p.filterW;
    const size_t group = k / (taps * load.C0());
    const size_t width = std::min(load.C0(), channels - group * load.C0());
    const size_t tap = k % (taps * load.C0()) / width;
    const size_t y = m / OutputWidth(p) * p.strideH + tap / p.filterW * p.dilationFilterH - p.padList[2];
    const size_t x = m % OutputWidth(p) * p.strideW + tap % p.filterW * p.dilationFilterW - p.padList[0];
    if (y >= static_cast<size_t>(p.l1H) || x >= static_cast<size_t>(p.l1W)) {
        return detail::ScalarBits(p.padValue);
    }
    return load.Source(group * p.l1H * p.l1W * load.C0() + (y * p.l1W + x) * width + k % (taps * load.C0()) % width);
}

template <class Params>
Params SomeImage(Dice& dice)
{
    Params params;
    for (uint8_t& pad : params.padList) {
        pad = dice(0, 2);
    }
    params.l1H = dice(16, 18);
    params.l1W = dice(16, 18);
    params.filterH = 2;
    params.filterW = dice(2, 3);
    params.strideH = dice(1, 2);
    params.strideW = dice(1, 2);
    params.dilationFilterH = dice(1, 2);
    params.dilationFilterW = dice(1, 2);
    params.padValue = static_cast<decltype(params.padValue)>(dice(1, 99));
    return params;
}

template <class Element>
void CheckWindow(Dice& dice, uint32_t architecture, TPosition dst, bool transpose)
{
    constexpr size_t c0 = 32 / sizeof(Element);
    auto params = SomeImage<LoadData3DParamsV2<Element>>(dice);
    params.channelSize = 2 * c0 + dice(0, 1) * c0 / 2;
    params.mStartPt = 16 * dice(0, 1);
    params.mExtension = 32;
    params.kStartPt = c0 * dice(1, 2) * 2;
    params.kExtension = (params.channelSize * params.filterH * params.filterW - params.kStartPt) / 32 * 32;
    params.enTranspose = transpose;
    RunCleanOn(architecture, kCube, [&] {
        Load load(dice, dst, 8 * sizeof(Element));
        LoadData(At<Element>(dst), At<Element>(A1), params);
        const size_t m = params.mExtension;
        const size_t k = params.kExtension;
        for (size_t i = 0; i < m; ++i) {
            for (size_t j = 0; j < k; ++j) {
                const size_t inL0A = transpose ? Zz(j, i, m, c0) : Zz(i, j, k, c0);
                const size_t inNz = transpose || dst == B2 ? Nz(j, i, k, c0) : Nz(i, j, m, c0);
                load.Expect(architecture == 2201 && dst == A2 ? inL0A : inNz,
                            Patch(load, params, params.channelSize, params.mStartPt + i, params.kStartPt + j));
            }
        }
        CHECK(load.Happened());
    });
}

TEST_CASE("the 3D load stores a window of the patch matrix in its destination's format")
{
    Dice dice(6);
    for (int round = 0; round < 6; ++round) {
        const uint32_t architecture = kBothArchitectures[round % 2];
        for (const bool transpose : {false, true}) {
            CheckWindow<half>(dice, architecture, A2, transpose);
            CheckWindow<float>(dice, architecture, A2, transpose);
            CheckWindow<half>(dice, architecture, B2, transpose || architecture == 3510);
            CheckWindow<float>(dice, architecture, B2, transpose || architecture == 3510);
            CheckWindow<int8_t>(dice, architecture, transpose && architecture == 3510 ? B2 : A2,
                                transpose && architecture == 3510);
        }
    }
}

TEST_CASE("on 3510 enTranspose chooses the stride of a 3D load to L0B")
{
    RunCleanOn(3510, kCube, [] {
        Dice dice(7);
        Load load(dice, B2, 16);
        const uint8_t pads[4] = {};
        LoadData(At<half>(B2), At<half>(B1),
                 LoadData3DParamsV2<half>(pads, 1, 48, 16, 16, 48, 0, 0, 1, 1, 1, 1, 1, 1, false, false, 0));
        for (size_t i = 0; i < size_t{48} * 16; ++i) {
            load.Expect(Nz(i % 16, i / 16, 48, 16), load.Source(i));
        }
        CHECK(load.Happened());
    });
}

constexpr IsResetLoad3dConfig kKeepBoth = {false, false};

TEST_CASE("LoadDataWithStride lays its strips as far apart as it was told")
{
    LoadData3DParamsV2<half> params;
    params.l1H = 1;
    params.l1W = params.mExtension = 16;
    params.channelSize = params.kExtension = 32;
    const auto load = [&] { LoadDataWithStride(At<half>(TPosition::A2), At<half>(TPosition::A1), params); };
    RunCleanOn(3510, kCube, [&] {
        const Bytes image = Plant(Space::L1, Dice(1).Noise(1024));
        SetLoadDataRepeatWithStride({0, 1, 0, 3});
        load();
        CHECK(Contents(Space::L0A, 512) == Bytes(image.begin(), image.begin() + 512));
        CHECK(Contents(Space::L0A, 512, 1536) == Bytes(image.begin() + 512, image.end()));
    });
    RequireRefusal(3510, kCube, "has no dstStride", load);
}

TEST_CASE("a config can keep the image and the pad value that were set before")
{
    RunCleanOn(2201, kCube, [] {
        Dice dice(8);
        Load load(dice, A2, 16);
        auto params = SomeImage<LoadData3DParamsV2<half>>(dice);
        params.padList[0] = params.padList[2] = 1;
        params.channelSize = params.mExtension = params.kExtension = 16;
        SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
        SetLoadDataPaddingValue(params.padValue);
        auto blank = params;
        blank.l1H = blank.l1W = blank.padList[0] = 0;
        blank.padValue = 0;
        LoadData<half, kKeepBoth>(At<half>(A2), At<half>(A1), blank);
        for (size_t i = 0; i < 256; ++i) {
            load.Expect(i, Patch(load, params, 16, i / 16, i % 16));
        }
        CHECK(load.Happened());
    });
}

TEST_CASE("Fill counts lines in L1 and fractals in L0")
{
    Dice dice(10);
    for (const auto& [architecture, dst] : {std::pair{2201U, A1}, {2201, A2}, {2201, B2}, {3510, B1}}) {
        const TPosition position = dst;
        RunCleanOn(architecture, kCube, [&] {
            std::vector<int16_t> expected = Plant(SpaceOf(position), dice.Numbers<int16_t>(4096, 0, 9));
            const ptrdiff_t block = SpaceOf(position) == Space::L1 ? 16 : 256;
            Fill(At<int16_t>(position), {3, 2, 1, -5});
            InitConstValue(At<int32_t>(position)[5 * block], {1, 1, 0, 0x70007});
            Fill(At<int16_t>(position), {3, -6}); // no blocks
            for (ptrdiff_t repeat = 0; repeat < 3; ++repeat) {
                std::fill_n(expected.begin() + 3 * repeat * block, 2 * block, -5);
            }
            std::fill_n(expected.begin() + 10 * block, block, 7);
            CHECK(Contents<int16_t>(SpaceOf(position), 4096) == expected);
        });
    }
}

TEST_CASE("create_cbuf_matrix fills L1 with a half or a 32-bit pattern")
{
    RunCleanOn(3510, kCube, [] {
        std::vector<uint32_t> expected = Plant(Space::L1, std::vector<uint32_t>(64, 1));
        auto* l1 = static_cast<half*>(PointerTo({Space::L1, 0}));
        create_cbuf_matrix(l1, 2 | 1 << 16 | int64_t{2} << 32, half(1));
        create_cbuf_matrix(l1 + 16, 1 | 1 << 16, 0x12345678U);
        create_cbuf_matrix(l1 + 80, 1 | 2 << 16, 0);
        std::fill_n(expected.begin(), 8, 0x3C003C00);
        std::fill_n(&expected[24], 8, 0x3C003C00);
        std::fill_n(&expected[8], 8, 0x12345678);
        std::fill_n(&expected[40], 16, 0);
        CHECK(Contents<uint32_t>(Space::L1, 64) == expected);
    });
}

} // namespace
} // namespace fractile::test
