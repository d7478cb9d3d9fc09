// The Tensor API's Mmad on 3510, through kernels.
#include "lower/tensor/mmad_support.hpp"

// Kernels define these two names themselves, and register their holder in this way.
namespace AscendC::Te {

constexpr MmadTrait MX_MMAD_TRAIT = MmadTrait{0, false, false, true, MmadType::MX};

struct MmadTraitMX {
    using TraitType = MmadTrait;
    static constexpr const TraitType value = MX_MMAD_TRAIT;
};

template <>
struct MmadTraits<MmadOperation, MmadTraitMX> : MmadTraits<MmadOperation, MmadTraitDefault, MmadOpWith, MmadTraitMX> {
};

} // namespace AscendC::Te

namespace fractile::test {
namespace {

using namespace AscendC::Te;

constexpr auto kPlain = MakeMmad(MmadOperation{});
constexpr auto kBound = kPlain.with(MmadParams(1, 2, 3, 2, true));
static_assert(std::is_same_v<decltype(kPlain), const MmadAtom<MmadTraits<MmadOperation>>>);
static_assert(std::is_same_v<decltype(kBound), const MmadAtom<MmadTraits<MmadOpWith, MmadTraitDefault>>>);
static_assert(std::is_base_of_v<MmadAtom<MmadTraits<MmadOperation>>, MmadAtom<MmadOperation>>);
static_assert(std::is_base_of_v<MmadOperation, MmadOpWith> && std::is_empty_v<MmadOpWith>);
static_assert(kBound.params.m == 1 && kBound.params.n == 2 && kBound.params.k == 3 && kBound.params.unitFlag == 2);
static_assert(!MmadParams().cmatrixInitVal && MmadAtom<MmadOperation>::defaultTrait.disableGemv);

using Registered = MmadAtom<MmadTraits<MmadOperation, MmadTraitMX>>;
static_assert(Registered::defaultTrait.mmadType == MmadType::NORMAL);
static_assert(decltype(Registered{}.with({}))::defaultTrait.mmadType == MmadType::MX);

template <class Element = half>
auto Left(uint64_t at = kLeftAt)
{
    return TensorAt<Location::L0A, Element, NZLayoutPtn>(at, 16, 16);
}

template <class Element = half>
auto Right()
{
    return TensorAt<Location::L0B, Element, ZNLayoutPtn>(kRightAt, 16, 16);
}

auto Sum(uint64_t at = kSumAt) { return AccumulatorAt<float>(at, 16, 16); }

CubeBody Multiplying(const MmadParams& params)
{
    return [params](uint64_t) { Mmad(kPlain.with(params), Sum(), Left(), Right()); };
}

TEST_CASE("Mmad multiplies every pair of types, from every start")
{
    CheckProducts<int8_t>();
    CheckProducts<half>();
    CheckProducts<bfloat16_t>();
    CheckProducts<float>();
    CheckProducts<hifloat8_t>();
    CheckProducts<fp8_e4m3fn_t>();
    CheckProducts<fp8_e4m3fn_t, fp8_e5m2_t>();
    CheckProducts<fp8_e5m2_t, fp8_e4m3fn_t>();
    CheckProducts<fp8_e5m2_t>();
}

TEST_CASE("An MX product finds its scales at a sixteenth of each operand's address")
{
    CheckProducts<fp8_e4m3fn_t, fp8_e4m3fn_t, kMx>();
    CheckProducts<fp8_e4m3fn_t, fp8_e5m2_t, kMx>();
    CheckProducts<fp8_e5m2_t, fp8_e4m3fn_t, kMx>();
    CheckProducts<mx_fp8_e5m2_t, mx_fp8_e5m2_t, kMx>();
    CheckProducts<fp4x2_e2m1_t, fp4x2_e2m1_t, kMx>();
    CheckProducts<fp4x2_e2m1_t, fp4x2_e1m2_t, kMx>();
    CheckProducts<fp4x2_e1m2_t, fp4x2_e2m1_t, kMx>();
    CheckProducts<fp4x2_e1m2_t, fp4x2_e1m2_t, kMx>();
}

TEST_CASE("One row of A is a plain vector only if the trait allows it")
{
    CheckProduct<half, half, kGemv>({1, 37, 70, Init::BiasRow, true});
    CheckProduct<half, half, kGemv>({2, 37, 70});
    CheckProduct<half>({1, 37, 70});
}

TEST_CASE("cmatrixSource starts from the bias table, unless cmatrixInitVal or a bias is given")
{
    for (const Init init : {Init::BiasTable, Init::Zero, Init::BiasRow}) {
        CheckProduct<half, half, kFromBiasTable>({19, 21, 23, init});
    }
}

TEST_CASE("Every spelling of a call gives the same product")
{
    const Product product = {20, 35, 128, Init::BiasRow};
    const MmadParams params(product.m, product.n, product.k, 0, false);
    const auto expect = [&](bool mx, const auto& call) {
        ExpectProduct(product, DataType::Fp8E5M2, DataType::Fp8E5M2, mx, [&](uint64_t) {
            call(AccumulatorAt<float>(kSumAt, 3, 20, 35),
                 TensorAt<Location::L0A, fp8_e5m2_t, NZLayoutPtn>(kLeftAt, 20, 128),
                 TensorAt<Location::L0B, fp8_e5m2_t, ZNLayoutPtn>(kRightAt, 128, 35),
                 TensorAt<Location::BIAS, float, NDExtLayoutPtn>(kBiasRowAt, 1, 1));
        });
    };
    expect(false, [&](auto... tensors) { MmadAtom<MmadOperation>{}.Call(tensors..., params); });
    expect(false, [&](auto... tensors) { Registered{}.Call(tensors..., params); });
    expect(true, [&](auto... tensors) { Mmad(Registered{}.with(params), tensors...); });
    expect(true, [&](auto... tensors) { kPlain.with(params).Call<kMx>(tensors...); });
    expect(true, [&](auto... tensors) { Mmad<MmadTrait, kMx>(kBound.with(params), tensors...); });
}

TEST_CASE("An extent of 0 does nothing, and does not clear C")
{
    Memories memories;
    memories[Space::L0C] = Noise(4096, 1);
    for (const MmadParams& params : {MmadParams(0, 16, 16, 3, true), {16, 0, 16, 0, true}, {16, 16, 0, 0, false}}) {
        ExpectChange(memories, memories, Multiplying(params));
    }
    Memories after = memories;
    CHECK(RunOn(after, Multiplying({16, 16, 0, 0, true})).Has(FindingKind::Uninitialised, "k is 0"));
    CHECK(after[Space::L0C] == memories[Space::L0C]);
}

TEST_CASE("HF32 keeps 10 bits of each input's mantissa")
{
    using AscendC::HF32Mode, AscendC::HF32TransMode, AscendC::SetHF32Mode;
    constexpr float kTie = 1 + 0x1p-11F;
    CHECK(ProductOf(kTie, 2, [] {}) == 2 * kTie);
    CHECK(ProductOf(kTie, 2, [] { SetHF32Mode(HF32Mode::DISABLE); }) == 2 * kTie);
    CHECK(ProductOf(kTie, 2, [] { SetHF32Mode(HF32Mode::ENABLE); }) == 2);
    CHECK(ProductOf(2, kTie, [] {
              SetHF32Mode(true);
              AscendC::SetHF32TransMode(HF32TransMode::NEAREST_ZERO);
          }) == 2 + 0x1p-9F);
}

TEST_CASE("Each limit of Mmad is a finding with the field, its value and its range")
{
    CHECK(ParameterError(Multiplying({4096, 16, 16, 0, true})) == "Mmad: m is 4096; it must be in 0..4095");
    CHECK(ParameterError(Multiplying({16, 5000, 16, 0, true})) == "Mmad: n is 5000; it must be in 0..4095");
    CHECK(ParameterError(Multiplying({16, 16, 65535, 0, true})) == "Mmad: k is 65535; it must be in 0..4095");
    CHECK(ParameterError(Multiplying({16, 16, 16, 1, true})) == "Mmad: unitFlag is 1; it must be 0, 2 or 3");
    CHECK(ParameterError([](uint64_t gm) {
              Multiplying({16, 16, 65536 + 16, 0, true})(gm);
          }) == "MmadParams: k is 65552; it must be in 0..4095");
    CHECK(ParameterError([](uint64_t) {
              Mmad(Registered{}.with({16, 16, 96, 0, true}), Sum(), Left<fp8_e5m2_t>(), Right<fp8_e5m2_t>());
          }) == "Mmad: k of an MX product is 96; it must be a multiple of 64");
}

TEST_CASE("Misplaced operands of Mmad are findings at the caller's line")
{
    const auto atom = kPlain.with({16, 16, 16, 0, true});
    const Finding misaligned = FindingOf([&](uint64_t) { Mmad(atom, Sum(), Left(256), Right()); });
    CHECK(misaligned.where.line == __LINE__ - 1);
    CHECK(misaligned.text == "Mmad has its A at L0A byte 256; it must start at a multiple of 512 bytes");
    CHECK(FindingOf([&](uint64_t) { Mmad(atom, Sum(32), Left(), Right()); }).kind == FindingKind::Alignment);
    CHECK(FindingOf([&](uint64_t) {
              Mmad(atom, Sum(), Left(), Right(), TensorAt<Location::BIAS, float, NDLayoutPtn>(32, 1, 16));
          }).text == "Mmad has its bias at BIAS byte 32; it must start at a multiple of 64 bytes");
    CHECK(FindingOf([&](uint64_t) {
              Mmad(Registered{}.with({16, 16, 64, 0, true}), Sum(), Left<fp8_e5m2_t>(512), Right<fp8_e5m2_t>());
          }).text == "Mmad has its A at L0A byte 512; it must start at a multiple of 1024 bytes");
    CHECK(FindingOf([](uint64_t) {
              Mmad(kPlain.with({256, 16, 256, 0, true}), Sum(),
                   TensorAt<Location::L0A, half, NZLayoutPtn>(kLeftAt, 256, 256), Right());
          }).kind == FindingKind::Capacity);
}

} // namespace
} // namespace fractile::test
