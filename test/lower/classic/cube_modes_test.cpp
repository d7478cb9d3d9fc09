// What surrounds a classic product: its order with the next, saturation, unit flags, scales and the way back on chip.
#include <cfloat>
#include <cmath>

#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using enum TPosition;

constexpr KernelKind kCube = KernelKind::Cube;

void Multiply(const MmadParams& params) { Mmad(At<float>(CO1), At<half>(A2), At<half>(B2), params); }

TEST_CASE("a product of fewer than 10 fractals needs a barrier before the next one adds to it")
{
    const auto twice = [](uint16_t n, bool barrier) {
        return [=] {
            Multiply({16, n, 16, 0, false, true});
            barrier ? PipeBarrier<PIPE_M>() : void();
            Multiply({16, n, 16, 0, false, false});
        };
    };
    for (const uint32_t architecture : kBothArchitectures) {
        RequireFinding(architecture, kCube, FindingKind::Race, "PipeBarrier<PIPE_M>", twice(144, false),
                       Severity::Warning);
        RunCleanOn(architecture, kCube, twice(144, true));
        RunCleanOn(architecture, kCube, twice(160, false));
    }
}

TEST_CASE("sums overflow to infinity, in the product and on their way out, until bit 48 is cleared")
{
    for (const bool saturates : {false, true}) {
        const Gm<half> result(256);
        RunCleanOn(2201, kCube, [&] {
            saturates ? SetCtrlSpr<48, 48>(0) : void();
            Plant(Space::L0C, std::vector<float>(256, 0x1p20F));
            Fixpipe(Bound<half>(result), At<float>(CO1), {16, 16, 16, 16, false, F322F16, 0, 1, 0, 0, 0});
            Plant(Space::L0A, std::vector<float>(128, 1e30F));
            Plant(Space::L0B, std::vector<float>(128, -1e30F));
            Mmad(At<float>(CO1), At<float>(A2), At<float>(B2), {16, 16, 8, 0, false, true});
            CHECK(Contents<float>(Space::L0C, 256) == std::vector<float>(256, saturates ? -FLT_MAX : -INFINITY));
        });
        CHECK(result.Values() == std::vector<half>(256, saturates ? 65504 : INFINITY));
    }
}

TEST_CASE("the bit mode and the fields that have no effect give the plain product")
{
    RunCleanOn(3510, kCube, [] {
        Plant(Space::L0A, std::vector<half>(512, 2));
        Plant(Space::L0B, std::vector<half>(512, 3));
        Multiply({16, 16, 32, false, 0, true, true, true});
        PipeBarrier<PIPE_M>();
        Mmad(At<float>(CO1), At<half>(A2), At<half>(B2), MmadBitModeParams({16, 16, 16, 0, false, false}));
        CHECK(Contents<float>(Space::L0C, 256) == std::vector<float>(256, 48 * 6));
    });
}

TEST_CASE("isUnitFlag frees the unit flags that no copy has drained")
{
    const auto twice = [](bool clears) {
        return [=] {
            Multiply({16, 16, 16, 3, false, true});
            PipeBarrier<PIPE_ALL>();
            SetFixPipeConfig(At<float>(CO1), clears);
            PipeBarrier<PIPE_ALL>();
            Multiply({16, 16, 16, 2, false, true});
        };
    };
    RunCleanOn(2201, kCube, twice(true));
    CHECK(RunOn(2201, kCube, twice(false)).Has(FindingKind::Deadlock, "", Severity::Error));
}

TEST_CASE("Fixpipe keeps its format on the way to L1 on 3510, and writes NZ on 2201")
{
    const auto sums = Dice(1).Numbers<float>(512, -99, 99);
    const auto check = [&](uint32_t architecture, const Body& copy, size_t (*place)(size_t, size_t)) {
        std::vector<half> wanted(512);
        for (size_t cell = 0; cell < 512; ++cell) {
            wanted[place(cell / 32, cell % 32)] = sums[Nz(cell / 32, cell % 32, 16, 16)];
        }
        RunCleanOn(architecture, kCube, [&] {
            Plant(Space::L0C, sums);
            copy();
            CHECK(Contents<half>(Space::L1, 512) == wanted);
        });
    };
    const auto byRows = [](uint32_t dstStride) {
        return [=] { Fixpipe(At<half>(A1), At<float>(CO1), {32, 16, 16, dstStride, false, F322F16, 0, 1, 0, 0, 0}); };
    };
    const auto byColumns = [] {
        FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR> params(32, 16, 16, 16);
        params.quantPre = F322F16;
        params.params = {1, 0, 0, 1};
        Fixpipe<half, float, CFG_COLUMN_MAJOR>(At<half>(A1), At<float>(CO1), params);
    };
    check(3510, byRows(32), [](size_t i, size_t j) { return i * 32 + j; });
    check(3510, byColumns, [](size_t i, size_t j) { return j * 16 + i; });
    check(2201, byRows(16), [](size_t i, size_t j) { return Nz(i, j, 16, 16); });
}

constexpr FixpipeConfig kToUb = {CO2Layout::ROW_MAJOR, true};

TEST_CASE("with isToUB, a tensor that has no memory stands for the start of UB")
{
    const auto sums = Dice(2).Numbers<float>(256, 1, 999);
    std::vector<float> received;
    const Outcome outcome = RunOn(3510, KernelKind::MixOneVector, [&] {
        if (ActsAs(CoreKind::Cube)) {
            Plant(Space::L0C, sums);
            Fixpipe<float, float, kToUb>(LocalTensor<float>(), At<float>(CO1), FixpipeParamsArch3510<>(16, 16, 16, 16));
        }
        SyncAll<false>();
        if (ActsAs(CoreKind::Vector)) {
            received = Contents<float>(Space::UB, 256);
        }
    });
    CHECK((outcome.findings.size() == 1 && outcome.Has(FindingKind::Parameter, "byte 0 of UB", Severity::Warning)));
    CHECK(received == sums);
}

TEST_CASE("a scale must be the bits of a normal float, and scales start at a multiple of 128 bytes")
{
    const Gm<half> result(256);
    RequireRefusal(2201, kCube, "the scale's bits are 0x2", [&] {
        Plant(Space::L0C, std::vector<int32_t>(256, 1));
        Fixpipe(Bound<half>(result), At<int32_t>(CO1), {16, 16, 16, 16, false, DEQF16, 2, 1, 0, 0, 0});
    });
    const auto scales = At<uint64_t>(C2PIPE2GM, 64);
    RequireFinding(3510, kCube, FindingKind::Alignment, "of 128", [&] { DataCopy(scales, At<uint64_t>(C1), 16); });
    RequireFinding(3510, kCube, FindingKind::Alignment, "of 128", [&] { SetFixPipeConfig(scales); });
}

TEST_CASE("a TPipe hands out more of the fixpipe buffer than holds scales")
{
    const auto reserve = [](uint32_t bytes) {
        return [=] {
            TPipe pipe;
            TBuf<C2PIPE2GM> buffer;
            pipe.InitBuffer(buffer, bytes);
        };
    };
    for (const auto& [architecture, bytes] : {std::pair(2201, 7 * 1024), std::pair(3510, 16 * 1024)}) {
        RunCleanOn(architecture, kCube, reserve(bytes));
        RequireFinding(architecture, kCube, FindingKind::Capacity, "needs", reserve(bytes + 128));
    }
}

} // namespace
} // namespace fractile::test
