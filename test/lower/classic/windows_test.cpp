// The registers of the 3D load, and the packed forms of the loads' parameters.
#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using enum TPosition;
using Window = LoadData3DParamsV2<half>;

constexpr KernelKind kCube = KernelKind::Cube;
constexpr size_t kCells = 4096;
constexpr uint8_t kNoPads[PAD_SIZE] = {};
constexpr IsResetLoad3dConfig kByRegisters = {false, false};

// Of a plain NZ matrix of 64 x 64.
Window PlainWindow(uint16_t m, uint16_t k)
{
    return {kNoPads, 1, 64, 64, k, m, 0, 0, 1, 1, 1, 1, 1, 1, false, false, 0};
}

// What `load` leaves in L0A. L1 holds the same numbers each time.
std::vector<half> Loaded(uint32_t architecture, const Body& load)
{
    std::vector<half> loaded;
    RunCleanOn(architecture, kCube, [&] {
        Plant(Space::L1, Dice(1).Numbers<half>(2 * kCells, 1, 2000));
        Plant(Space::L0A, std::vector<half>(kCells));
        load();
        loaded = Contents<half>(Space::L0A, kCells);
    });
    return loaded;
}

// An L0A whose m x k matrix takes cell (i, p) from element source(i, p) of L1.
template <class Source>
std::vector<half> Gathered(uint32_t architecture, size_t m, size_t k, Source source)
{
    const auto l1 = Dice(1).Numbers<half>(2 * kCells, 1, 2000);
    std::vector<half> left(kCells);
    for (size_t cell = 0; cell < m * k; ++cell) {
        const size_t i = cell / k;
        const size_t p = cell % k;
        left[architecture == 2201 ? Zz(i, p, k, 16) : Nz(i, p, m, 16)] = l1[source(i, p)];
    }
    return left;
}

TEST_CASE("the repeats of a 3D load step along m or k, and are stored side by side")
{
    for (const uint32_t architecture : kBothArchitectures) {
        const auto repeated = [&](const LoadDataRepeatParam& repeats, const Window& window) {
            return Loaded(architecture, [&] {
                SetLoadDataRepeat(repeats);
                LoadData(At<half>(A2), At<half>(A1), window);
            });
        };
        for (const uint16_t stride : {1, 3}) {
            const auto skipping = [=](size_t at) { return at / 16 * stride * 16 + at % 16; };
            CHECK(repeated({stride, 2, 0}, PlainWindow(16, 48)) ==
                  Gathered(architecture, 32, 48, [&](size_t i, size_t p) { return Nz(skipping(i), p, 64, 16); }));
            CHECK(repeated({stride, 2, 1}, PlainWindow(48, 16)) ==
                  Gathered(architecture, 48, 32, [&](size_t i, size_t p) { return Nz(i, skipping(p), 64, 16); }));
        }
        CHECK(repeated({1, 0, 0}, PlainWindow(16, 16)) == std::vector<half>(kCells));
    }
}

TEST_CASE("on 2201 an image that reaches the boundary goes on at the start of L1")
{
    CHECK(Loaded(2201, [] {
              SetLoadDataBoundary(8192);
              LoadData(At<half>(A2), At<half>(A1, 3072), PlainWindow(64, 64));
          }) == Gathered(2201, 64, 64, [](size_t i, size_t p) { return (1536 + Nz(i, p, 64, 16)) % 4096; }));
    RequireRefusal(2201, kCube, "it must be in 1024..", [] { SetLoadDataBoundary(512); });
    RequireRefusal(3510, kCube, "3510 has none", [] { SetLoadDataBoundary(8192); });
}

TEST_CASE("every form of the 3D load's parameters gives the same patches")
{
    static constexpr uint8_t pads[] = {1, 0, 2, 1};
    const Window window(pads, 9, 12, 32, 48, 32, 16, 16, 1, 2, 3, 2, 2, 1, false, false, 7);
    const auto dst = At<half>(A2);
    const auto src = At<half>(A1);
    for (const uint32_t architecture : kBothArchitectures) {
        const auto plain = Loaded(architecture, [&] { LoadData(dst, src, window); });
        CHECK(plain == Loaded(architecture, [&] {
                  Load3DSetFMatrixCal(9, 12, pads);
                  SetLoadDataPaddingValue(half(7));
                  LoadData(dst, src,
                           LoadData3DParamsV2Pro(32, false, false, false, false, false, 0x0010'0010'0020'0030,
                                                 0x01'02'02'03'02'01));
              }));
        CHECK(plain == Loaded(architecture, [&] {
                  SetFmatrix(9, 12, pads, FmatrixMode::FMATRIX_RIGHT);
                  SetFmatrix(5, 5, kNoPads, FmatrixMode::FMATRIX_LEFT);
                  SetLoadDataPaddingValue(half(7));
                  Window ofRight = window;
                  ofRight.fMatrixCtrl = true;
                  LoadData<half, kByRegisters>(dst, src, ofRight);
              }));
    }
    CHECK(Loaded(3510, [&] { LoadData(dst, src, window); }) == Loaded(3510, [&] {
              SetFmatrix(SetFMatrixBitModeParams(window), FmatrixMode::FMATRIX_LEFT);
              SetLoadDataPaddingValue(half(7));
              LoadData<A2, A1, half>(dst, src, Load3DBitModeParam(window));
          }));
    RequireRefusal(2201, kCube, "call SetFmatrix with FMATRIX_LEFT first",
                   [&] { LoadData<half, kByRegisters>(dst, src, window); });
}

TEST_CASE("a negative srcStride starts where its magnitude says, and steps backwards")
{
    const LoadData2DParamsV2 params(0, 1, 1, 2, -3, 1, false, 0);
    const auto wanted = Gathered(3510, 16, 32, [](size_t i, size_t p) { return (p < 16 ? 768 : 0) + i * 16 + p % 16; });
    CHECK(Loaded(3510, [&] { LoadData(At<half>(A2), At<half>(A1), params); }) == wanted);
    CHECK(Loaded(3510, [&] { LoadData<A2, A1, half>(At<half>(A2), At<half>(A1), Load2DBitModeParam(params)); }) ==
          wanted);
    RequireRefusal(3510, kCube, "SetStrideW: the value is 64", [] { Load3DBitModeParam().SetStrideW(64); });
}

TEST_CASE("enableSmallC0 packs rows of up to 4 columns, and changes nothing else")
{
    const auto values = Dice(2).Numbers<half>(256, 1, 999);
    const Gm<half> source(values);
    const auto copied = [&]<bool smallC0>(const auto& params) {
        std::vector<half> l1;
        RunCleanOn(3510, kCube, [&] {
            Plant(Space::L1, std::vector<half>(256, -1));
            DataCopy<half, smallC0>(At<half>(A1), Bound<half>(source), params);
            l1 = Contents<half>(Space::L1, 256);
        });
        return l1;
    };
    const auto wanted = [&](size_t columns, size_t c0, size_t rowStep, size_t columnStep) {
        std::vector<half> l1(256, -1);
        for (size_t cell = 0; cell < 8 * c0; ++cell) {
            l1[cell] = cell % c0 < columns ? values[cell / c0 * rowStep + cell % c0 * columnStep] : half(0);
        }
        return l1;
    };
    CHECK(copied.operator()<true>(Nd2NzParams(1, 8, 3, 0, 10, 8, 1, 0)) == wanted(3, 4, 10, 1));
    CHECK(copied.operator()<true>(Dn2NzParams(1, 8, 3, 0, 10, 8, 1, 0)) == wanted(3, 4, 1, 10));
    CHECK(copied.operator()<true>(Nd2NzParams(1, 8, 5, 0, 10, 8, 1, 0)) == wanted(5, 16, 10, 1));
    CHECK(copied.operator()<false>(Nd2NzParams(1, 8, 3, 0, 10, 8, 1, 0)) == wanted(3, 16, 10, 1));
}

TEST_CASE("a load needs a flag from a fill of L1, and a barrier on MTE1 in its place is a warning")
{
    const auto around = [](const Body& order) {
        return [=] {
            Fill(At<half>(A1), {1, 16, 0, 1});
            order();
            LoadData(At<half>(A2), At<half>(A1), {0, 1, 1, 0, 0, false, 0});
        };
    };
    RunCleanOn(3510, kCube, around([] { SetFlag<HardEvent::MTE2_MTE1>(0), WaitFlag<HardEvent::MTE2_MTE1>(0); }));
    RequireFinding(3510, kCube, FindingKind::Race, "runs on MTE2", around(PipeBarrier<PIPE_MTE1>), Severity::Warning);
    RequireFinding(3510, kCube, FindingKind::Race, "Fill may still", around([] {}));
    RequireFinding(3510, kCube, FindingKind::Race, "Fill may still",
                   [&] { PipeBarrier<PIPE_MTE1>(), around([] {})(); });
}

} // namespace
} // namespace fractile::test
