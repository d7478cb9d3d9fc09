// Where the Tensor API's copies out of L0C put their results on 3510, and their limits.
#include "lower/tensor/copy_out_support.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Te;
using Location::GM, Location::L1, Location::UB;

constexpr CopyL0C2GMTrait kRelu = {RoundMode::DEFAULT, true, false};
constexpr CopyL0C2GMTrait kChannelSplit = {RoundMode::DEFAULT, false, true};
constexpr CopyL0C2L1Trait kChannelSplitToL1 = {RoundMode::DEFAULT, true, true};
constexpr CopyL0C2UBTrait kChannelSplitToUb = {RoundMode::DEFAULT, false, true, DUAL_DST_DISABLE};
constexpr CopyL0C2UBTrait kSplitM = {RoundMode::DEFAULT, false, false, DUAL_DST_SPLIT_M};
constexpr CopyL0C2UBTrait kSplitN = {RoundMode::DEFAULT, false, false, DUAL_DST_SPLIT_N};

constexpr auto kToGm = MakeCopy(CopyL0C2GM{});
static_assert(std::is_same_v<decltype(kToGm.with(FixpipeParams(3))),
                             CopyAtom<CopyTraits<CopyL0C2GMWith, CopyL0C2GMTraitDefault>>>);
static_assert(kToGm.with(FixpipeParams(3, true)).params.subBlockId && DEFAULT_FIXPIPE_PARAMS.unitFlag == 0);
static_assert(FixpipeTrait(RoundMode::HYBRID, true, false, DUAL_DST_SPLIT_N).dualDstCtl == DUAL_DST_SPLIT_N);

template <class PatternTag = NDLayoutPtn, class C0 = _16, class... Extents>
auto FloatsInGm(uint64_t gm, Extents... extents)
{
    return TensorAt<GM, float, PatternTag, C0>(gm, extents...);
}

template <class... Extents>
auto Sums(Extents... extents)
{
    return AccumulatorAt<float>(0, extents...);
}

TEST_CASE("A copy to GM stores each pattern, and nothing outside its extent")
{
    CheckCopyOut<GM, NDLayoutPtn, float, float>(Ragged(1));
    CheckCopyOut<GM, NDExtLayoutPtn, half, float, Quant::None, false, kRelu>(Ragged(2));
    CheckCopyOut<GM, NDExtLayoutPtn, int8_t, int32_t, Quant::Vector>(Ragged(3));
    CheckCopyOut<GM, DNLayoutPtn, bfloat16_t, int32_t, Quant::Scalar>(Ragged(4));
    CheckCopyOut<GM, DNExtLayoutPtn, int32_t, int32_t>(Ragged(5));
    CheckCopyOut<GM, DNExtLayoutPtn, fp8_e4m3fn_t, float, Quant::Vector>(Ragged(6));
    CheckCopyOut<GM, NZLayoutPtn, float, float, Quant::Scalar>(Ragged(7));
    CheckCopyOut<GM, NZLayoutPtn, half, int32_t, Quant::Vector>(Ragged(8));
}

TEST_CASE("NZ strips are 8 wide with channel split, and 32 wide for bytes, but for a last 16")
{
    CheckCopyOut<GM, NZLayoutPtn, float, float, Quant::None, false, kChannelSplit>({{20, 8}, {33, 21}, {5, 48}});
    CheckCopyOut<UB, NZLayoutPtn, float, float, Quant::None, false, kChannelSplitToUb>(Ragged(9));
    CheckCopyOut<L1, NZLayoutPtn, float, float, Quant::Vector, false, kChannelSplitToL1>(Ragged(10));
    CheckCopyOut<GM, NZLayoutPtn, hifloat8_t, float, Quant::Scalar>({{20, 16}, {33, 48}, {5, 64}});
    CheckCopyOut<L1, NZLayoutPtn, int8_t, int32_t, Quant::Vector>({{20, 16}, {33, 40}, {5, 64}});
}

TEST_CASE("A copy to UB goes to one vector core, or half to each")
{
    CheckCopyOut<UB, NDExtLayoutPtn, half, float>({{17, 40, 1, 0}, {17, 40, 1, 1}});
    CheckCopyOut<UB, DNLayoutPtn, int8_t, float, Quant::Scalar>(Ragged(11));
    CheckCopyOut<UB, NDLayoutPtn, float, float, Quant::None, false, kSplitM>(Ragged(12, 1, 2));
    CheckCopyOut<UB, NZLayoutPtn, int32_t, int32_t, Quant::None, false, kSplitM>(Ragged(13));
    CheckCopyOut<UB, NDExtLayoutPtn, float, float, Quant::None, true, kSplitN>(Ragged(14, 2, 1, 32));
    CheckCopyOut<UB, NZLayoutPtn, float, float, Quant::None, false, kSplitN>(Ragged(15, 1, 1, 32));
}

TEST_CASE("A batch shares its parameters, or has a row of them for each matrix")
{
    CheckCopyOut<GM, NDLayoutPtn, half, float, Quant::Scalar, true>(Ragged(16, 3));
    CheckCopyOut<GM, DNExtLayoutPtn, half, int32_t, Quant::Vector, true>(Ragged(17, 3));
    CheckCopyOut<GM, NDExtLayoutPtn, int8_t, float, Quant::VectorPerMatrix, true>(Ragged(18, 3));
    CheckCopyOut<GM, NZLayoutPtn, bfloat16_t, float, Quant::VectorPerMatrix, true>(Ragged(19, 3));
    CheckCopyOut<L1, NZLayoutPtn, half, float, Quant::None, true>(Ragged(20, 2));
}

TEST_CASE("More parameters than the fixpipe buffer holds go through it in turns")
{
    CheckCopyOut<GM, NDExtLayoutPtn, int8_t, int32_t, Quant::Vector>({{3, 1100}});
    CheckCopyOut<GM, DNExtLayoutPtn, fp8_e4m3fn_t, float, Quant::Vector>({{3, 513}});
    CheckCopyOut<GM, NZLayoutPtn, half, int32_t, Quant::Vector>({{3, 600}});
}

TEST_CASE("From NZ to NZ a batch is one wide matrix")
{
    Memories before;
    before[Space::L0C] = Noise(6144, 1);
    before[Space::GM] = Image(8192);
    Memories expected = before;
    std::ranges::copy(before[Space::L0C], expected[Space::GM].begin());
    ExpectChange(before, expected,
                 [](uint64_t gm) { Copy(kToGm, FloatsInGm<NZLayoutPtn>(gm, 2, 16, 64), Sums(3, 16, 32)); });
}

TEST_CASE("An image takes a row for each pixel, and its own extent alone counts")
{
    constexpr int64_t kPixels = 3 * 7;
    constexpr int64_t kChannels = 32;
    Memories before;
    before[Space::L0C] = Noise(32 * kChannels * 4, 1);
    before[Space::GM] = Noise(4096, 2);
    const auto expect = [&](const auto& offsetOf, const CubeBody& body) {
        Memories expected = before;
        for (int64_t pixel = 0; pixel < kPixels; ++pixel) {
            for (int64_t channel = 0; channel < kChannels; ++channel) {
                Store(expected[Space::GM], offsetOf(pixel, channel),
                      Load<uint32_t>(before[Space::L0C], channel / 16 * 32 * 16 + pixel * 16 + channel % 16));
            }
        }
        ExpectChange(before, expected, body);
    };
    const auto sums = [] { return Sums(kPixels, kChannels).Slice(MakeCoord(0, 0), MakeShape(16, 16)); };
    expect([](int64_t pixel, int64_t channel) { return pixel * kChannels + channel; },
           [&](uint64_t gm) { Copy(kToGm, FloatsInGm<NHWCLayoutPtn>(gm, 1, 3, 7, kChannels), sums()); });
    expect([](int64_t pixel, int64_t channel) { return channel * kPixels + pixel; },
           [&](uint64_t gm) { Copy(kToGm, FloatsInGm<NCHWLayoutPtn>(gm, 1, kChannels, 3, 7), sums()); });
    expect([](int64_t pixel, int64_t channel) { return (channel / 16 * kPixels + pixel) * 16 + channel % 16; },
           [&](uint64_t gm) { Copy(kToGm, FloatsInGm<NC1HWC0LayoutPtn>(gm, 1, 2, 3, 7, 16), sums()); });
}

template <class Dst, class Src, class... Quant>
void CheckAtomicAdd(Quant... quant)
{
    constexpr int kCount = 13;
    Memories before;
    before[Space::L0C] = Image(1024);
    before[Space::GM] = Image(128);
    for (int j = 0; j < kCount; ++j) {
        Store(before[Space::L0C], j, static_cast<Src>(j - 4));
        Store(before[Space::GM], j, static_cast<Dst>(7));
    }
    Memories expected = before;
    for (int j = 0; j < kCount; ++j) {
        Store(expected[Space::GM], j, static_cast<Dst>(j == 0 ? -4 : 7 + 2 * (j - 4)));
    }
    ExpectChange(before, expected, [&](uint64_t gm) {
        const auto copy = [&](int columns) {
            Copy(kToGm, TensorAt<GM, Dst, NDLayoutPtn>(gm, 1, columns), AccumulatorAt<Src>(0, 1, kCount), quant...);
        };
        AscendC::SetAtomicAdd<Dst>();
        copy(kCount);
        copy(kCount);
        AscendC::SetAtomicNone();
        copy(1);
    });
}

TEST_CASE("Atomic add applies to the converted value, until it is turned off")
{
    CheckAtomicAdd<float, float>();
    CheckAtomicAdd<int32_t, int32_t>();
    CheckAtomicAdd<half, float>();
    CheckAtomicAdd<bfloat16_t, float>();
    CheckAtomicAdd<int8_t, int32_t>(kSignedResult | BitCast<uint32_t>(1.0F));
}

TEST_CASE("Blocks that add into one matrix give the same bits on any number of threads")
{
    constexpr int64_t kBlocks = 12;
    const ScopedOptions options;
    for (const uint32_t threads : {1, 4}) {
        options->threads = threads;
        const Gm<int32_t> c(std::vector<int32_t>(37 * 45, 5));
        RunClean(KernelKind::Cube, kBlocks, [&] {
            Issue("Fill",
                  isa::Fill{{Space::L0C, 0}, 48 * 48 * 4, {}, 4, static_cast<uint64_t>(AscendC::GetBlockIdx())});
            AscendC::PipeBarrier<PIPE_ALL>();
            AscendC::SetAtomicAdd<int32_t>();
            Copy(kToGm, TensorAt<GM, int32_t, NDLayoutPtn>(InGm(c.Data()).offset, 37, 45),
                 AccumulatorAt<int32_t>(0, 37, 45));
        });
        CHECK(c.Values() == std::vector<int32_t>(c.Size(), 5 + kBlocks * (kBlocks - 1) / 2));
    }
}

TEST_CASE("The unit flag alone orders a product before its copy, and the copy before the next product")
{
    const Gm<float> c(std::vector<float>(2 * 20 * 24, 1));
    const auto run = [&](uint8_t copyFlag) {
        return Run(KernelKind::Cube, 1, [&] {
            PrepareOperands();
            for (int tile = 0; tile < 2; ++tile) {
                Multiply(0, 20, 24, 16, isa::UnitFlag::HandOver);
                kToGm.Call(FloatsInGm(InGm(&c[tile * 20 * 24]).offset, 20, 24), Sums(20, 24), FixpipeParams(copyFlag));
            }
        });
    };
    CHECK(run(3).text == "");
    CHECK(c.Values() == std::vector<float>(c.Size(), 0));
    CHECK(run(2).Has(FindingKind::Deadlock));
}

TEST_CASE("The padding of each NZ matrix in a batch may be unwritten")
{
    const Gm<float> c(2 * 16 * 32);
    RunClean(KernelKind::Cube, 1, [&] {
        Clear({Space::L0A, 0}, 512);
        Clear({Space::L0B, 0}, 20 * kLineBytes);
        Order<AscendC::HardEvent::MTE1_M>();
        Multiply(0, 16, 20, 16);
        Multiply(2048, 16, 20, 16);
        Order<AscendC::HardEvent::M_FIX>();
        Copy(kToGm, FloatsInGm<NZLayoutPtn>(InGm(c.Data()).offset, 2, 16, 20), Sums(2, 16, 20));
    });
}

TEST_CASE("Each limit of a copy out of L0C is a finding with the field, its value and its range")
{
    const auto plain = [](int64_t m, int64_t n, uint8_t flag = 0) {
        return ParameterError(
            [=](uint64_t gm) { Copy(kToGm.with(FixpipeParams(flag)), FloatsInGm(gm, m, n), Sums(m, n)); });
    };
    CHECK(plain(65536, 1) == "Copy: M, the number of rows copied, is 65536; it must be in 0..65535");
    CHECK(plain(1, 4096) == "Copy: N, the number of columns copied, is 4096; it must be in 0..4095");
    CHECK(plain(1, 0x100000010) == "Copy: N, the number of columns copied, is 4294967312; it must be in 0..4095");
    CHECK(plain(1, 1, 4) == "Copy: unitFlag is 4; it must be 0, 2 or 3");
    CHECK(ParameterError([](uint64_t gm) { Copy(kToGm, FloatsInGm<NZLayoutPtn>(gm, 2, 1, 2048), Sums(2, 1, 2048)); }) ==
          "Copy: N, the number of columns copied, is 4096; it must be in 0..4095");
    CHECK(ParameterError([](uint64_t gm) { Copy(kToGm, FloatsInGm<NZLayoutPtn, float>(gm, 16, 8), Sums(16, 8)); }) ==
          "Copy: N, the number of columns copied into NZ, is 8; it must be a multiple of 16");
    CHECK(ParameterError([](uint64_t gm) {
              kToGm.with(FixpipeParams(3)).Call<kChannelSplit>(FloatsInGm<NZLayoutPtn, float>(gm, 16, 8), Sums(16, 8));
          }) == "Copy: unitFlag is 3; with channel split it must be 0");
    CHECK(ParameterError([](uint64_t gm) { Copy(kToGm, FloatsInGm<NHWCLayoutPtn>(gm, 2, 4, 4, 16), Sums(16, 16)); }) ==
          "Copy: the destination's image count is 2; it must be in 1..1");
    CHECK(ParameterError([](uint64_t gm) { Copy(kToGm, FloatsInGm(gm, 16, 16), Sums(2, 16, 16)); }) ==
          "Copy: the source's batch count, for one destination, is 2; it must be in 0..1");

    const auto inUb = [] { return TensorAt<UB, float, NDLayoutPtn>(0, 15, 48); };
    CHECK(ParameterError([&](uint64_t) { MakeCopy(CopyL0C2UB{}).Call<kSplitM>(inUb(), Sums(15, 48)); }) ==
          "Copy: M, the rows that two vector cores share, is 15; it must be a multiple of 2");
    CHECK(ParameterError([&](uint64_t) { MakeCopy(CopyL0C2UB{}).Call<kSplitN>(inUb(), Sums(15, 48)); }) ==
          "Copy: N, the columns that two vector cores share, is 48; it must be a multiple of 32");
}

TEST_CASE("Each operand of a copy out of L0C has its alignment")
{
    const auto misaligned = [](const CubeBody& body) { return FindingOf(body).kind == FindingKind::Alignment; };
    CHECK(misaligned([](uint64_t gm) { Copy(kToGm, FloatsInGm(gm, 16, 16), AccumulatorAt<float>(32, 16, 16)); }));
    CHECK(misaligned([](uint64_t gm) { Copy(kToGm, FloatsInGm<NZLayoutPtn>(gm + 16, 16, 16), Sums(16, 16)); }));
    CHECK(misaligned([](uint64_t gm) {
        Copy(kToGm, FloatsInGm(gm, 16, 16), Sums(16, 16), TensorAt<L1, uint64_t, NDLayoutPtn>(8, 1, 16));
    }));
}

TEST_CASE("An atomic mode of another type than the destination's is refused")
{
    const Finding finding = FindingOf([](uint64_t gm) {
        AscendC::SetAtomicAdd<half>();
        Copy(kToGm, FloatsInGm(gm, 16, 16), Sums(16, 16));
        AscendC::SetAtomicNone();
    });
    CHECK(finding.severity == Severity::Error);
    CHECK(finding.text.find("holds float, but the atomic mode combines its bytes as half") != std::string::npos);
}

} // namespace
} // namespace fractile::test
