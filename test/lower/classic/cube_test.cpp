// The classic Mmad and Fixpipe, against plain loops.
#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using enum TPosition;

constexpr KernelKind kCube = KernelKind::Cube;
constexpr size_t kCells = 8192;
constexpr uint64_t kSignedUnitScale = uint64_t{1} << 46 | 0x3F800000;

enum class From { Zero, OldSum, Accumulator, TableStart, BiasTensor, MatrixTensor };

template <class Element, class Sum>
void CheckProduct(Dice& dice, uint32_t architecture, From from, MmadParams params)
{
    constexpr size_t c0 = 32 / sizeof(Element);
    const size_t m = params.m;
    const size_t n = params.n = dice(1, 40);
    const size_t k = params.k = dice(1, 70);
    params.cmatrixInitVal = from == From::Zero || from == From::Accumulator;
    params.isBias = from == From::Accumulator;
    params.cmatrixSource = from == From::TableStart;
    const auto leftIndex = [&](size_t i, size_t p) {
        if (m == 1 && (architecture == 2201 || !params.disableGemv)) {
            return p;
        }
        return architecture == 2201 ? Zz(i, p, params.kDirectionAlign ? Up(k, 16) : k, c0) : Nz(i, p, m, c0);
    };
    RunCleanOn(architecture, kCube, [&] {
        const auto a = Plant(Space::L0A, dice.Numbers<Element>(kCells, -5, 5), 512);
        const auto b = Plant(Space::L0B, dice.Numbers<Element>(kCells, -5, 5), 1024);
        const auto old = Plant(Space::L0C, dice.Numbers<Sum>(kCells, -99, 99));
        const auto table = Plant(Space::Bias, dice.Numbers<Sum>(128, -99, 99));
        const auto sum = At<Sum>(CO1);
        if (from == From::BiasTensor || from == From::MatrixTensor) {
            const auto bias = from == From::BiasTensor ? At<Sum>(C2)[64] : sum[kCells / 2];
            Mmad(sum, At<Element>(A2, 512), At<Element>(B2, 1024), bias, params);
        } else {
            Mmad(sum, At<Element>(A2, 512), At<Element>(B2, 1024), params);
        }
        const auto c = Contents<Sum>(Space::L0C, kCells);
        size_t wrong = 0;
        for (size_t cell = 0; cell < m * n; ++cell) {
            const size_t i = cell / n;
            const size_t j = cell % n;
            const size_t place = Nz(i, j, m, 16);
            const Sum starts[] = {0, old[place], old[place], table[j], table[64 + j], old[kCells / 2 + place]};
            Sum expected = starts[static_cast<size_t>(from)];
            for (size_t p = 0; p < k; ++p) {
                expected += static_cast<Sum>(a[leftIndex(i, p)]) * static_cast<Sum>(b[Nz(j, p, n, c0)]);
            }
            wrong += c[place] == expected ? 0 : 1;
        }
        CHECK(wrong == 0);
    });
}

TEST_CASE("Mmad starts from zero, L0C or a bias, and reads A in its architecture's format")
{
    Dice dice(1);
    for (const uint32_t architecture : kBothArchitectures) {
        for (int round = 0; round < 18; ++round) {
            const auto from = static_cast<From>(round % 6);
            MmadParams params;
            params.m = round < 6 ? 1 : dice(2, 40);
            params.disableGemv = dice(0, 1) == 1;
            CheckProduct<int8_t, int32_t>(dice, architecture, from, params);
            CheckProduct<half, float>(dice, architecture, from, params);
            params.kDirectionAlign = round >= 12;
            CheckProduct<float, float>(dice, architecture, from, params);
        }
    }
}

TEST_CASE("MmadMx, and Mmad on the mx_ types, apply the scales behind their operands")
{
    RunCleanOn(3510, kCube, [] {
        Plant(Space::L0A, std::vector<fp8_e4m3fn_t>(1024, fp8_e4m3fn_t(1.5F)), 1024);
        Plant(Space::L0B, std::vector<fp8_e5m2_t>(1024, fp8_e5m2_t(2.0F)));
        Plant(Space::ScaleA, Bytes(32, 129), 64);
        Plant(Space::ScaleB, Bytes(32, 126));
        Plant(Space::Bias, std::vector<float>(16, 1));
        const auto sum = At<float>(CO1);
        const MmadParams params(16, 16, 64, 0, false, false);
        MmadMx(sum, At<fp8_e4m3fn_t>(A2, 1024), At<fp8_e5m2_t>(B2), At<float>(C2), params);
        PipeBarrier<PIPE_M>();
        MmadMx(sum, At<fp8_e4m3fn_t>(A2, 1024), At<fp8_e5m2_t>(B2), params);
        PipeBarrier<PIPE_M>();
        Mmad(sum, At<mx_fp8_e4m3_t>(A2, 1024), At<mx_fp8_e5m2_t>(B2), params);
        CHECK(Contents<float>(Space::L0C, 256) == std::vector<float>(256, 1 + 3 * 64 * (4 * 1.5F) * (0.5F * 2)));
    });
}

// Runs `copy` from an L0C of whole numbers to GM, then lets `model` make the same changes to a vector.
template <class Dst, class Sum = float, class Copy, class Model>
void CheckCopyOut(uint32_t architecture, Copy copy, Model model)
{
    Dice dice(2);
    const auto sums = dice.Numbers<Sum>(kCells, -60, 60);
    auto expected = dice.Numbers<Dst>(kCells, 70, 99);
    const Gm<Dst> result(expected);
    RunCleanOn(architecture, kCube, [&] {
        Plant(Space::L0C, sums);
        copy(Bound<Dst>(result), At<Sum>(CO1));
    });
    model(expected, sums);
    CHECK(result.Values() == expected);
}

template <class Visit>
void ForCells(size_t rows, size_t columns, Visit visit)
{
    for (size_t cell = 0; cell < rows * columns; ++cell) {
        visit(cell / columns, cell % columns);
    }
}

TEST_CASE("Fixpipe writes batches of row-major matrices, in the units of either parameter struct")
{
    const auto model = [](auto& dst, const auto& sums) {
        ForCells(2 * 19, 21, [&](size_t row, size_t j) {
            const size_t b = row / 19;
            const size_t i = row % 19;
            dst[b * 700 + i * 30 + j] = std::max(sums[b * 1280 + Nz(i, j, 32, 16)], 0.0F);
        });
    };
    for (const uint32_t architecture : kBothArchitectures) {
        CheckCopyOut<half>(
            architecture,
            [=](auto dst, auto src) {
                const uint16_t matrixStride = architecture == 2201 ? 5 : 80;
                Fixpipe(dst, src, {21, 19, 32, 30, true, F322F16, 0, 2, matrixStride, 700, 0});
            },
            model);
        CheckCopyOut<half>(
            architecture,
            [=](auto dst, auto src) {
                SetFixpipeNz2ndFlag(2, architecture == 2201 ? 5 : 80, 700);
                DataCopy(dst, src, DataCopyCO12DstParams(21, 19, 30, 32, F322F16, 1, false, true));
            },
            model);
    }
    CheckCopyOut<half>(
        3510,
        [](auto dst, auto src) {
            FixpipeParamsC310<> params(21, 19, 32, 30);
            params.quantPre = F322F16;
            params.reluEn = true;
            params.params = {2, 80, 700};
            Fixpipe(dst, src, params);
        },
        model);
}

TEST_CASE("Fixpipe writes NZ in strips of 16, of 8 with channel split, and of 32 for bytes")
{
    const auto strips = [](size_t width) {
        return [width](auto& dst, const auto& sums) {
            ForCells(19, 64, [&](size_t i, size_t j) {
                dst[j / width * 800 + i * width + j % width] = sums[Nz(i, j, 32, 16)];
            });
        };
    };
    for (const uint32_t architecture : kBothArchitectures) {
        CheckCopyOut<float>(
            architecture,
            [](auto dst, auto src) {
                Fixpipe<float, float, CFG_NZ>(dst, src, {64, 19, 32, 100, false});
            },
            strips(16));
        CheckCopyOut<float>(
            architecture,
            [](auto dst, auto src) {
                Fixpipe<float, float, CFG_NZ>(dst, src, {64, 19, 32, 100, false, NoQuant, 0, 1, 0, 0, 0, true});
            },
            strips(8));
        CheckCopyOut<int8_t, int32_t>(
            architecture,
            [](auto dst, auto src) {
                Fixpipe<int8_t, int32_t, CFG_NZ>(dst, src, {64, 19, 32, 25, false, REQ8, kSignedUnitScale, 1, 0, 0, 0});
            },
            strips(32));
        CheckCopyOut<int8_t, int32_t>(
            architecture,
            [](auto dst, auto src) {
                SetFixpipePreQuantFlag(kSignedUnitScale);
                DataCopy(dst, src, DataCopyCO12DstParams(64, 19, 25, 32, REQ8, 0, false, false));
            },
            strips(32));
    }
    CheckCopyOut<float>(
        3510,
        [](auto dst, auto src) {
            Fixpipe<float, float, CFG_NZ>(dst, src, {64, 19, 32, 800});
        },
        strips(16));
}

TEST_CASE("Fixpipe writes column-major matrices on 3510")
{
    CheckCopyOut<float>(
        3510,
        [](auto dst, auto src) {
            FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> params(21, 13, 32, 15);
            params.params = {2, 70, 400, 2};
            Fixpipe<float, float, CFG_COLUMN_MAJOR>(dst, src, params);
        },
        [](auto& dst, const auto& sums) {
            ForCells(2 * 13, 21, [&](size_t row, size_t j) {
                dst[row / 13 * 400 + j * 15 + row % 13] = sums[row / 13 * 70 * 16 + Nz(row % 13 * 2, j, 32, 16)];
            });
        });
}

TEST_CASE("a vector mode takes its scales from L1, in parts that fit, or from the fixpipe buffer")
{
    std::vector<uint64_t> scales(304);
    for (size_t j = 0; j < scales.size(); ++j) {
        scales[j] = BitCast<uint32_t>(static_cast<float>(j % 7));
    }
    const auto model = [](size_t columns) {
        return [columns](auto& dst, const auto& sums) {
            ForCells(5, columns,
                     [&](size_t i, size_t j) { dst[i * 300 + j] = sums[Nz(i, j, 16, 16)] * static_cast<int>(j % 7); });
        };
    };
    for (const uint32_t architecture : kBothArchitectures) {
        CheckCopyOut<half, int32_t>(
            architecture,
            [&](auto dst, auto src) {
                Plant(Space::L1, scales, 64);
                Fixpipe(dst, src, At<uint64_t>(C1, 64), {300, 5, 16, 300, false, VDEQF16, 0, 1, 0, 0, 0});
            },
            model(300));
        CheckCopyOut<half, int32_t>(
            architecture,
            [&](auto dst, auto src) {
                Plant(Space::L1, scales);
                DataCopy(At<uint64_t>(C2PIPE2GM, 256), At<uint64_t>(C1), 32);
                SetFixPipeConfig(At<uint64_t>(C2PIPE2GM, 256));
                Fixpipe(dst, src, {32, 5, 16, 300, false, VDEQF16, 0, 1, 0, 0, 0});
            },
            model(32));
    }
}

TEST_CASE("Fixpipe writes L1, adds to GM, and is ordered by the unit flag")
{
    for (const uint32_t architecture : kBothArchitectures) {
        const Gm<float> result(std::vector<float>(256, 1));
        RunCleanOn(architecture, kCube, [&] {
            Plant(Space::L0A, std::vector<half>(256, half(2)));
            Plant(Space::L0B, std::vector<half>(256, half(3)));
            Mmad(At<float>(CO1), At<half>(A2), At<half>(B2), {16, 16, 16, 3, false, true});
            Fixpipe<half, float, CFG_NZ>(At<half>(A1), At<float>(CO1), {16, 16, 16, 16, false, F322F16, 0, 1, 0, 0, 2});
            SetAtomicAdd<float>();
            Fixpipe(Bound<float>(result), At<float>(CO1), {16, 16, 16, 16, false, NoQuant, 0, 1, 0, 0, 3});
            SetFixPipeConfig(At<float>(CO1), true);
            CHECK(Contents<half>(Space::L1, 256) == std::vector<half>(256, half(96)));
        });
        CHECK(result.Values() == std::vector<float>(256, 97));
    }
}

constexpr FixpipeConfig kToUb = {CO2Layout::ROW_MAJOR, true};

TEST_CASE("Fixpipe gives a matrix to one vector core, or half of it to each")
{
    const auto sums = Dice(3).Numbers<float>(512, 1, 999);
    for (const uint8_t split : {0, 1, 2}) {
        std::vector<float> received[2];
        RunCleanOn(3510, KernelKind::MixTwoVectors, [&] {
            const bool onCube = CurrentCore().kind == CoreKind::Cube;
            Plant(onCube ? Space::L0C : Space::UB, onCube ? sums : std::vector<float>(512));
            SyncAll<false>();
            FixpipeParamsArch3510<> params(32, 10, 16, 32);
            params.dualDstCtl = split;
            params.subBlockId = split == 0;
            Fixpipe<float, float, kToUb>(At<float>(VECIN), At<float>(CO1), params);
            SyncAll<false>();
            if (!onCube) {
                received[GetSubBlockIdx()] = Contents<float>(Space::UB, 512);
            }
        });
        std::vector<float> expected[2] = {std::vector<float>(512), std::vector<float>(512)};
        ForCells(10, 32, [&](size_t i, size_t j) {
            const size_t core = split == 0 ? 1 : split == 1 ? i / 5 : j / 16;
            expected[core][(split == 1 ? i % 5 : i) * 32 + (split == 2 ? j % 16 : j)] = sums[Nz(i, j, 16, 16)];
        });
        CHECK(received[0] == expected[0]);
        CHECK(received[1] == expected[1]);
    }
}

TEST_CASE("an empty product or copy does nothing, and so does either on a vector core of a mixed kernel")
{
    const Gm<float> result(std::vector<float>(256, 5));
    RunCleanOn(3510, kCube, [&] {
        const auto before = Plant(Space::L0C, std::vector<float>(256, 7));
        Mmad(At<float>(CO1), At<half>(A2), At<half>(B2), {16, 16, 0, 0, false, true});
        Fixpipe(Bound<float>(result), At<float>(CO1), {0, 16, 16, 16, false});
        Fixpipe(Bound<float>(result), At<float>(CO1), {16, 16, 16, 16, false, NoQuant, 0, 0, 0, 0, 0});
        CHECK(Contents<float>(Space::L0C, 256) == before);
    });
    RunCleanInMix(2201, CoreKind::Vector, [&] {
        Mmad(LocalTensor<float>(), LocalTensor<half>(), LocalTensor<half>(), {16, 16, 16, 0, false, true});
        Fixpipe(Bound<float>(result), LocalTensor<float>(), {16, 16, 16, 16, false});
    });
    CHECK(result.Values() == std::vector<float>(256, 5));
}

TEST_CASE("each limit of Mmad and Fixpipe is a finding")
{
    const Gm<float> memory(4096);
    const auto gm = Bound<float>(memory);
    const auto sum = At<float>(CO1);
    const auto product = [&](const char* text, const MmadParams& params) {
        RequireRefusal(3510, kCube, text, [&] { Mmad(sum, At<half>(A2), At<half>(B2), params); });
    };
    product("m is 4096; it must be in 0..4095", {4096, 16, 16, 0, false, true});
    product("n is 4096; it must be in 0..4095", {16, 4096, 16, 0, false, true});
    product("k is 4096; it must be in 0..4095", {16, 16, 4096, 0, false, true});
    product("unitFlag is 1; it must be 0, 2 or 3", {16, 16, 16, 1, false, true});

    const auto refused = [](const char* text, const Body& body) { RequireRefusal(3510, kCube, text, body); };
    const MmadParams small(16, 16, 32, 0, false, true);
    refused("fm is in L0B", [&] { Mmad(sum, At<half>(B2), At<half>(A2), small); });
    refused("multiple of 64", [&] { MmadMx(sum, At<fp8_e5m2_t>(A2), At<fp8_e5m2_t>(B2), small); });

    refused("nSize is 4096; it must be in 0..4095", [&] { Fixpipe(gm, sum, {4096, 1, 16, 4096, false}); });
    RequireRefusal(2201, kCube, "srcNdStride is 513; it must be in 0..512", [&] {
        Fixpipe(gm, sum, {16, 1, 16, 16, false, NoQuant, 0, 2, 513, 16, 0});
    });
    refused("srcNzC0Stride is 0", [&] { Fixpipe<float, float, CFG_COLUMN_MAJOR>(gm, sum, {16, 16, 16, 16}); });
    refused("quantPre is NoQuant, but from float to half on 3510 it must be F322F16 or QF322F16_PRE or VQF322F16_PRE",
            [&] {
                Fixpipe(Bound<half>(memory), sum, {16, 16, 16, 16, false});
            });
    RequireRefusal(2201, kCube, "quantPre is QF322F32_PRE, but from float to float on 2201 it must be NoQuant", [&] {
        Fixpipe(gm, sum, {16, 1, 16, 16, false, QF322F32_PRE, 0, 1, 0, 0, 0});
    });
    RequireRefusal(2201, kCube, "dst is in UB", [&] { Fixpipe(At<float>(VECIN), sum, {16, 16, 16, 16, false}); });
    RequireRefusal(2201, kCube, "on 2201 sums reach L1 only as half", [&] {
        Fixpipe<float, float, CFG_NZ>(At<float>(A1), sum, {16, 16, 16, 32, false});
    });
    refused("must be a multiple of 16", [&] { Fixpipe<float, float, CFG_NZ>(gm, sum, {24, 16, 16, 256}); });
    refused("isChannelSplit is true for float in L1", [&] {
        Fixpipe<float, float, CFG_NZ>(At<float>(A1), sum, {16, 16, 16, 16, false, NoQuant, 0, 1, 0, 0, 0, true});
    });
    refused("dstStride, in bytes of UB, is 68", [&] {
        Fixpipe<float, float, kToUb>(At<float>(VECIN), sum, {16, 2, 16, 17});
    });
    FixpipeParamsArch3510<> params(32, 16, 16, 32);
    params.dualDstCtl = 1;
    refused("needs a destination in UB", [&] { Fixpipe(gm, sum, params); });
    params.dualDstCtl = 3;
    refused("dualDstCtl is 3; it must be in 0..2", [&] { Fixpipe(gm, sum, params); });
    params.dualDstCtl = 0;
    params.preReluMode = ReluMode::SCALAR_RELU;
    refused("preReluMode", [&] { Fixpipe(gm, sum, params); });
}

} // namespace
} // namespace fractile::test
