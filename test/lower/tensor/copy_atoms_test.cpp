// Atoms, built in and user-defined, and small kernels that once went wrong in public projects.
#include <numeric>

#include "copy_trial.hpp"
#include "support/instructions.hpp"

namespace {

struct Scaling {
    int factor = 1;
};
struct Doubling {
    using TraitType = Scaling;
    static constexpr const TraitType value = {2};
};
constexpr Scaling kTripling = {3};

// Adds the sum of its arguments, times the factor of its trait, to the first of them.
struct Accumulate {
    template <class Trait, const Trait& trait, class Total, class... Terms>
    static void Copy(const Total& total, const Terms&... terms)
    {
        *total += trait.factor * (terms + ...);
    }
};
struct AccumulateWith {};

} // namespace

template <>
struct AscendC::Te::CopyTraits<AccumulateWith, Doubling> {
    using TraitType = Scaling;
    static constexpr const TraitType defaultTrait = Doubling::value;

    template <const TraitType& trait = defaultTrait, class... Args>
    void CopyUnpack(const Args&... args) const
    {
        Accumulate::Copy<TraitType, trait>(args..., first, second);
    }

    int first;
    int second;
};

template <>
struct AscendC::Te::CopyTraits<Accumulate> : CopyTraits<Accumulate, Doubling, AccumulateWith, Doubling> {
};

namespace fractile::test {
namespace {

using AscendC::HardEvent;
using std::is_same_v;
using namespace Location;

template <class Op, class Holder, class Trait>
constexpr bool IsBuiltIn(const Trait& /*constant*/)
{
    using Atom = decltype(MakeCopy(Op{}));
    using Bound = decltype(MakeCopy(Op{}).with());
    return is_same_v<Atom, CopyAtom<CopyTraits<Op>>> && is_same_v<typename Atom::TraitType, Trait> &&
           is_same_v<decltype(MakeCopy(Op{}, Holder{})), CopyAtom<CopyTraits<Op, Holder>>> &&
           is_same_v<Bound, CopyAtom<CopyTraits<Op, Holder>>> && is_same_v<typename Holder::TraitType, Trait> &&
           is_same_v<typename Atom::CopyTraitType, CopyTraits<Op>> && std::is_base_of_v<CopyTraits<Op>, CopyAtom<Op>> &&
           std::is_empty_v<Atom>;
}
static_assert(IsBuiltIn<CopyGM2L1, CopyGM2L1TraitDefault, CopyGM2L1Trait>(DEFAULT_COPY_GM_TO_L1_TRAIT));
static_assert(IsBuiltIn<CopyL12L0A, CopyL12L0ATraitDefault, CopyL12L0ATrait>(DEFAULT_COPY_L1_TO_L0A_TRAIT));
static_assert(IsBuiltIn<CopyL12L0B, CopyL12L0BTraitDefault, CopyL12L0BTrait>(DEFAULT_COPY_L1_TO_L0B_TRAIT));
static_assert(
    IsBuiltIn<CopyL12L0ScaleA, CopyL12L0ScaleATraitDefault, CopyL12L0ScaleATrait>(DEFAULT_COPY_L1_TO_L0SCALEA_TRAIT));
static_assert(
    IsBuiltIn<CopyL12L0ScaleB, CopyL12L0ScaleBTraitDefault, CopyL12L0ScaleBTrait>(DEFAULT_COPY_L1_TO_L0SCALEB_TRAIT));
static_assert(IsBuiltIn<CopyL12BT, CopyL12BTTraitDefault, CopyL12BTTrait>(DEFAULT_COPY_L1_BT_TRAIT));
static_assert(IsBuiltIn<CopyL12FB, CopyL12FBTraitDefault, CopyL12FBTrait>(DEFAULT_COPY_L1_FB_TRAIT));
static_assert(IsBuiltIn<CopyL12UB, CopyL12UBTraitDefault, CopyL12UBTrait>(DEFAULT_COPY_L1_TO_UB_TRAIT));
static_assert(IsBuiltIn<CopyGM2UB, CopyGM2UBTraitDefault, CopyGM2UBTrait>(DEFAULT_COPY_GM_TO_UB_TRAIT));
static_assert(IsBuiltIn<CopyUB2GM, CopyUB2GMTraitDefault, CopyUB2GMTrait>(DEFAULT_COPY_UB_TO_GM_TRAIT));
static_assert(IsBuiltIn<CopyUB2L1, CopyUB2L1TraitDefault, CopyUB2L1Trait>(DEFAULT_COPY_UB_TO_L1_TRAIT));
static_assert(IsBuiltIn<CopyUB2UB, CopyUB2UBTraitDefault, CopyUB2UBTrait>(DEFAULT_COPY_UB_TO_UB_TRAIT));
static_assert(std::is_empty_v<DataCopyTrait> && std::is_aggregate_v<Img2ColParams<half>>);

constexpr auto kWindowed = MakeCopy(CopyL12L0A{}).with(Img2ColParams<float>{32, 8});
static_assert(is_same_v<decltype(kWindowed)::CopyTraitType, CopyTraits<CopyL12L0AWith, CopyL12L0ATraitDefault, float>>);
static_assert(kWindowed.params.mExtension == 32 && kWindowed.params.strideW == 1);

TEST_CASE("a user-defined operation gets its arguments, its trait and what with() bound")
{
    int total = 0;
    const auto after = [&] { return std::exchange(total, 0); };
    Copy(MakeCopy(Accumulate{}), &total, 1, 2, 3);
    CHECK(after() == 12);
    Copy<Scaling, kTripling>(CopyAtom<Accumulate>{}, &total, 5);
    CHECK(after() == 15);
    CopyAtom<CopyTraits<Accumulate>>{CopyTraits<Accumulate>{}}.Call<kTripling>(&total, 7);
    CHECK(after() == 21);
    Copy(MakeCopy(Accumulate{}).with(10, 20), &total, 1);
    CHECK(after() == 62);
}

template <class Where, class Tag, class Element = half>
auto OnChip(uint64_t offset, int rows, int columns)
{
    return MakeTensor(MakeMemPtr<Where, Element>(offset), MakeFrameLayout<Tag>(rows, columns));
}

template <class Element>
auto RowMajor(const Gm<Element>& memory, int rows, int columns)
{
    return MakeTensor(MakeMemPtr(memory.Data()), MakeFrameLayout<NDExtLayoutPtn>(rows, columns));
}

std::vector<int16_t> Counting(size_t count, int16_t first)
{
    std::vector<int16_t> values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

// Older kernels ask for a transpose through the trait, although the patterns decide.
constexpr LoadDataTrait kPlainLoad;
struct Transposing {
    using TraitType = LoadDataTrait;
    static constexpr const TraitType value = TransTrait<kPlainLoad, true>;
};

TEST_CASE("a K of 200 in one L1 tile is loaded as 128 + 72")
{
    constexpr int m = 64;
    constexpr int n = 128;
    constexpr int k = 200;
    const Gm<half> a(std::vector<half>(size_t{m} * k, half(1)));
    const Gm<half> b(std::vector<half>(size_t{k} * n, half(1)));
    const Gm<float> c(size_t{m} * n);
    RunClean(KernelKind::Cube, 1, [&] {
        const auto stagedA = OnChip<L1, NZLayoutPtn>(0, m, k);
        const auto stagedB = OnChip<L1, NZLayoutPtn>(65536, k, n);
        const auto sum = OnChip<L0C, NZLayoutPtn, float>(0, m, n);
        Copy(MakeCopy(CopyGM2L1{}), stagedA, RowMajor(a, m, k));
        Copy(MakeCopy(CopyGM2L1{}), stagedB, RowMajor(b, k, n));
        Order<HardEvent::MTE2_MTE1>();
        for (const int done : {0, 128}) {
            const auto depth = static_cast<uint16_t>(std::min(128, k - done));
            const auto left = OnChip<L0A, NZLayoutPtn>(0, m, depth);
            const auto right = OnChip<L0B, ZNLayoutPtn>(0, depth, n);
            Copy(MakeCopy(CopyL12L0A{}, Transposing{}), left, stagedA.Slice(MakeCoord(0, done), MakeShape(m, depth)));
            Copy<LoadDataTrait, TransTrait<kPlainLoad, false>>(MakeCopy(CopyL12L0B{}), right,
                                                               stagedB.Slice(MakeCoord(done, 0), MakeShape(depth, n)));
            Order<HardEvent::MTE1_M>();
            Mmad(MakeMmad(MmadOperation{}).with(MmadParams(m, n, depth, 0, done == 0)), sum, left, right);
            Order<HardEvent::M_MTE1>();
        }
        Order<HardEvent::M_FIX>();
        Copy(MakeCopy(CopyL0C2GM{}), RowMajor(c, m, n), sum);
    });
    CHECK(c.Values() == std::vector<float>(size_t{m} * n, k));
}

TEST_CASE("two blocks copied into the two halves of one NZ tile are both intact")
{
    const Gm<int16_t> upper(Counting(size_t{64} * 128, 0));
    const Gm<int16_t> lower(Counting(size_t{64} * 128, 64 * 128));
    std::vector<int16_t> stored;
    RunClean(KernelKind::Cube, 1, [&] {
        const auto tile = OnChip<L1, NZLayoutPtn, int16_t>(0, 128, 128);
        Copy(MakeCopy(CopyGM2L1{}), tile.Slice(MakeCoord(0, 0), MakeShape(64, 128)), RowMajor(upper, 64, 128));
        Copy(MakeCopy(CopyGM2L1{}), tile.Slice(MakeCoord(64, 0), MakeShape(64, 128)), RowMajor(lower, 64, 128));
        AscendC::PipeBarrier<PIPE_ALL>();
        for (int index = 0; index < 128 * 128; ++index) {
            stored.push_back(tile[MakeCoord(index / 128, index % 128)]);
        }
    });
    CHECK(stored == Counting(size_t{128} * 128, 0));
}

TEST_CASE("a single row and a single column both arrive whole")
{
    const Gm<int16_t> values(Counting(64, 1));
    for (const int srcRows : {1, 64}) {
        for (const int dstRows : {1, 64}) {
            std::vector<int16_t> stored;
            RunClean(KernelKind::Cube, 1, [&] {
                const auto tile = OnChip<L1, NDExtLayoutPtn, int16_t>(0, dstRows, 64 / dstRows);
                Copy(MakeCopy(CopyGM2L1{}), tile, RowMajor(values, srcRows, 64 / srcRows));
                AscendC::PipeBarrier<PIPE_ALL>();
                for (int index = 0; index < 64; ++index) {
                    stored.push_back(tile[index]);
                }
            });
            CHECK(stored == values.Values());
        }
    }
}

TEST_CASE("the matrices of a source batch may interleave")
{
    const Gm<int16_t> values(Counting(size_t{16} * 32, 0));
    RunClean(KernelKind::Cube, 1, [&] {
        const auto heads = MakeLayout(MakeShape(2, MakeShape(16, 16)), MakeStride(16, MakeStride(32, _1{})));
        const auto tiles = MakeTensor(MakeMemPtr<L1, int16_t>(0), MakeFrameLayout<NZLayoutPtn>(2, 16, 16));
        Copy(MakeCopy(CopyGM2L1{}), tiles, MakeTensor(MakeMemPtr(values.Data()), heads));
        AscendC::PipeBarrier<PIPE_ALL>();
        for (int index = 0; index < 512; ++index) {
            REQUIRE(tiles[MakeCoord(index / 16 % 2, MakeCoord(index / 32, index % 16))] == index);
        }
    });
}

TEST_CASE("data goes round through UB and L1, and back to the first vector core")
{
    using AscendC::CrossCoreSetFlag, AscendC::CrossCoreWaitFlag;
    const Gm<int16_t> input(Counting(size_t{8} * 48, 1));
    const Gm<int16_t> output(size_t{8} * 48);
    RunClean(KernelKind::MixTwoVectors, 1, [&] {
        const auto arrived = OnChip<UB, NDExtLayoutPtn, int16_t>(0, 8, 48);
        const auto shared = OnChip<L1, NDExtLayoutPtn, int16_t>(0, 8, 48);
        const auto returned = OnChip<UB, NDExtLayoutPtn, int16_t>(1024, 8, 48);
        if (CurrentCore().kind == CoreKind::Cube) {
            CrossCoreWaitFlag<4, PIPE_MTE1>(16);
            Copy(MakeCopy(CopyL12UB{}), returned, shared);
            CrossCoreSetFlag<4, PIPE_MTE1>(1);
        } else if (AscendC::GetSubBlockIdx() == 1) {
            Copy(MakeCopy(CopyGM2UB{}), arrived, RowMajor(input, 8, 48));
            Order<HardEvent::MTE2_MTE3>();
            Copy(MakeCopy(CopyUB2L1{}), shared, arrived);
            CrossCoreSetFlag<4, PIPE_MTE3>(0);
        } else {
            CrossCoreWaitFlag<4, PIPE_MTE3>(1);
            Copy(MakeCopy(CopyUB2GM{}), RowMajor(output, 8, 48), returned);
        }
    });
    CHECK(output.Values() == input.Values());
}

} // namespace
} // namespace fractile::test
