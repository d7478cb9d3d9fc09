// Each signature of the computing calls on registers, under its C++ name and its C name, on numbers worked out by hand.
#include <cmath>
#include <cstring>

#include <fractile/c_api/registers.hpp>
#include <fractile/numeric.hpp>
#include <fractile/ops/modes.hpp>
#include <fractile/registers.hpp>

#include "support/device.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Reg;
using AscendC::CMPMODE;
using AscendC::RoundMode;
using Numbers = std::vector<double>;

// The other elements are zero.
template <class Element>
RegTensor<Element> Holding(std::initializer_list<Element> elements)
{
    RegTensor<Element> tensor;
    std::memset(tensor.reg[0].bytes, 0, isa::kRegisterBytes);
    std::memcpy(tensor.reg[0].bytes, elements.begin(), elements.size() * sizeof(Element));
    tensor.reg[0].content = isa::Content::Written;
    return tensor;
}

template <class Element>
Numbers FirstOf(const RegTensor<Element>& tensor, size_t count)
{
    const auto* elements = reinterpret_cast<const Element*>(tensor.reg[0].bytes);
    Numbers numbers;
    for (size_t index = 0; index < count; ++index) {
        numbers.push_back(static_cast<double>(elements[index]));
    }
    return numbers;
}

// After `call`, the register must start with these numbers.
#define GIVES(call, tensor, ...)                                                                                       \
    call;                                                                                                              \
    CHECK_MESSAGE(FirstOf(tensor, Numbers{__VA_ARGS__}.size()) == (Numbers{__VA_ARGS__}), #call)

void InFunction(void (*body)(), bool castsChoose = false)
{
    RunClean(KernelKind::Vector, 1, [&] {
        AscendC::SetCtrlSpr<60, 60>(castsChoose ? 0 : 1);
        registers::CallFunction("test", body);
    });
}

TEST_CASE("arithmetic takes its operands in the vendor's order, and zeroes or merges")
{
    InFunction([] {
        const auto a = Holding<float>({-4, 9, 5});
        const auto b = Holding<float>({2, 3, 7});
        const MaskReg two = CreateMask<float, MaskPattern::VL2>();
        auto x = Holding<float>({1, 1, 8});
        GIVES((Max<float, MaskMergeMode::MERGING>(x, a, b, two)), x, 2, 9, 8);
        GIVES(Move(x, a, two), x, -4, 9, 8);
        GIVES(Sub(x, a, b, two), x, -6, 6, 0);
        GIVES(MulAddDst(x, a, b, two), x, -14, 33);
        GIVES(MulDstAdd(x, b, a, two), x, -32, 108);
        GIVES(Axpy(x, b, 10, two), x, -12, 138);
        GIVES(Abs(x, a, two), x, 4, 9, 0);
        GIVES(Sqrt(x, x, two), x, 2, 3);
        GIVES(Div(x, a, b, two), x, -2, 3);
        GIVES(LeakyRelu(x, a, 0.5, two), x, -2, 9);
        GIVES(Select(x, a, b, two), x, -4, 9, 7);
        GIVES(Duplicate(x, 6), x, 6, 6, 6);
        GIVES((Duplicate<float, MaskMergeMode::MERGING>(x, 1, two)), x, 1, 1, 6);
        GIVES(Duplicate(x, a, two), x, -4, -4, 0);
        GIVES(asc_sub(x, a, b, two), x, -6, 6, 0);
        GIVES(asc_madd(x, b, a, two), x, -16, 27);
        GIVES(asc_neg(x, a, two), x, 4, -9);
        GIVES(asc_mul_scalar(x, a, 2, two), x, -8, 18);
        GIVES(asc_and(x, a, a, two), x, -4, 9, 0);
        GIVES(asc_duplicate_scalar(x, 3), x, 3, 3, 3);
        GIVES(asc_copy(x, b, two), x, 2, 3, 3);
        GIVES(asc_duplicate(x, b, two), x, 2, 2, 0);

        MaskReg chosen;
        Compare<float, CMPMODE::LT>(chosen, a, b, two);
        GIVES(asc_select(x, a, b, chosen), x, -4, 3, 7);
        Compares<float, CMPMODE::GE>(chosen, a, 9, two);
        CHECK(chosen.bits[0] == 0x10);
        asc_ne(chosen, a, b, two);
        CHECK(chosen.bits[0] == 0x11);
        asc_le_scalar(chosen, a, -4, two);
        CHECK(chosen.bits[0] == 0x01);
    });
}

TEST_CASE("subnormals are kept only on request")
{
    InFunction([] {
        static constexpr DivSpecificMode kKeeps = {MaskMergeMode::ZEROING, true,
                                                   AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE};
        const auto tiny = Holding<float>({0x1p-130F});
        const auto two = Holding<float>({2});
        RegTensor<float> x;
        GIVES(Div(x, tiny, two, CreateMask<float>()), x, 0);
        GIVES((Div<float, &kKeeps>(x, tiny, two, CreateMask<float>())), x, 0x1p-131);
    });
}

TEST_CASE("carries chain two 32-bit sums into one of 64 bits")
{
    InFunction([] {
        const auto a = Holding<uint32_t>({UINT32_MAX, 1});
        const auto b = Holding<uint32_t>({8, 8});
        const MaskReg two = CreateMask<uint32_t, MaskPattern::VL2>();
        RegTensor<uint32_t> x, high;
        MaskReg carry;
        GIVES(Add(carry, x, a, b, two), x, 7, 9);
        GIVES(AddC(carry, x, b, b, carry, two), x, 17, 16);
        GIVES(asc_sub(carry, x, a, b, two), x, UINT32_MAX - 8, UINT32_MAX - 6);
        GIVES(asc_subc(carry, x, b, b, carry, two), x, 0, UINT32_MAX);
        GIVES(Mull(x, high, a, b, two), high, 7, 0);
        GIVES(ShiftRights(x, a, int16_t{300}, two), x, 0, 0);
        GIVES(asc_shiftleft_scalar(x, b, 2, two), x, 32, 32);
        GIVES(ShiftRight(x, b, Holding<int32_t>({1, 3}), two), x, 4, 1);
    });
}

TEST_CASE("a layout picks the narrow elements, and the mask goes by the source")
{
    static constexpr CastTrait kOdd = {RegLayout::ONE, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::CAST_FLOOR};
    InFunction([] {
        const auto halves = Holding<half>({half(1), half(2), half(3), half(4)});
        const auto floats = Holding<float>({2.5F, -2.5F});
        const MaskReg all = CreateMask<half>();
        RegTensor<float> x;
        RegTensor<half> y;
        RegTensor<int16_t> whole;
        GIVES((Cast<float, half, kOdd>(x, halves, all)), x, 2, 4);
        GIVES((Cast<float, half, kOdd>(x, halves, CreateMask<float>())), x, 0, 0);
        GIVES((Cast<int16_t, float, kOdd>(whole, floats, all)), whole, 0, 2, 0, -3);
        GIVES((ExpSub<float, half, RegLayout::ONE>(x, halves, halves, all)), x, 1, 1);
        GIVES((MulsCast<half, float, float, RegLayout::ONE>(y, floats, 2, all)), y, 0, 5, 0, -5);
        GIVES((Truncate<float, RoundMode::CAST_CEIL>(x, floats, all)), x, 3, -2);
        GIVES(asc_half2float(x, halves, all), x, 1, 3);
        GIVES(asc_float2int16_rna_sat_v2(whole, floats, all), whole, 0, 3, 0, -3);
        GIVES(asc_muls_v2(y, floats, 2, all), y, 0, 5, 0, -5);
        GIVES(asc_rint(x, floats, all), x, 2, -2);
        GIVES(Abs(x, Holding<complex64>({{3.0F, 4.0F}, {5.0F, 12.0F}}), all), x, 5, 13);

        RegTensor<int64_t, RegTraitNumTwo> wide;
        Cast<int64_t, float, kOdd>(wide, floats, all);
        Muls(wide, wide, int64_t{1} << 33, all);
        CHECK(FirstOf(reinterpret_cast<RegTensor<int32_t>&>(wide.reg[1]), 2) == Numbers{4, -6});
    });
}

TEST_CASE("a conversion's own saturation counts only while control bit 60 is clear")
{
    static constexpr CastTrait kWraps = {RegLayout::THREE, SatMode::NO_SAT, MaskMergeMode::ZEROING};
    InFunction([] {
        RegTensor<uint8_t> x;
        GIVES((Cast<uint8_t, int32_t, kWraps>(x, Holding({257}), CreateMask<int32_t>())), x, 0, 0, 0, 255);
    });
    InFunction(
        [] {
            RegTensor<uint8_t> x;
            GIVES((Cast<uint8_t, int32_t, kWraps>(x, Holding({257}), CreateMask<int32_t>())), x, 0, 0, 0, 1);
            GIVES(asc_int322uint8_v3(x, Holding({257}), CreateMask<int32_t>()), x, 0, 0, 1, 0);
            GIVES(asc_int322uint8_sat(x, Holding({257}), CreateMask<int32_t>()), x, 255, 0, 0, 0);
        },
        true);
}

TEST_CASE("the calls across lanes reach their operations")
{
    InFunction([] {
        const auto a = Holding<int16_t>({5, -7, 9, 9});
        const MaskReg four = CreateMask<int16_t, MaskPattern::VL4>();
        const MaskReg thirds = CreateMask<int16_t, MaskPattern::M3>();
        RegTensor<int16_t> x, y;
        RegTensor<int32_t> wide;
        RegTensor<uint16_t> counts = Holding<uint16_t>({100});
        RegTensor<uint8_t> bytes;
        RegTensor<float> sums;
        GIVES(Reduce(wide, a, four), wide, 16, 0);
        GIVES(Reduce<ReduceType::MAX>(x, a, four), x, 9, 2, 0);
        GIVES(ReduceMin(x, a, four), x, -7, 1, 0);
        GIVES(ReduceDataBlock<ReduceType::MIN>(x, a, four), x, -7, INT16_MAX);
        GIVES(ReduceDataBlock(wide, a, four), wide, 16, 0);
        GIVES(PairReduceElem(sums, Holding<float>({1, 2, 3, 4}), CreateMask<float>()), sums, 3, 7);
        GIVES((Arange<int16_t, IndexOrder::DECREASE_ORDER>(x, 10)), x, 137, 136);
        GIVES(Squeeze(x, a, thirds), x, 5, 9, 0);
        GIVES(Unsqueeze(x, thirds), x, 0, 1, 1, 1, 2);
        GIVES(Gather(x, a, Holding<uint16_t>({2, 129})), x, 9, -7, 5);
        GIVES(Pack(bytes, a), bytes, 5, 249, 9);
        GIVES((Histograms<uint8_t, uint16_t, HistogramsBinType::BIN0, HistogramsType::ACCUMULATE>(
                  counts, Holding<uint8_t>({0, 2, 2}), CreateMask<uint8_t, MaskPattern::VL3>())),
              counts, 101, 1, 3, 3);
        GIVES(UnPack(wide, a), wide, 5, -7);
        GIVES(Interleave(x, y, a, a), x, 5, 5, -7, -7);
        GIVES(DeInterleave(x, y, a, a), y, -7, 9);
        GIVES(asc_reduce_min(x, a, four), x, -7, 1);
        GIVES(asc_reduce_sum_datablock(wide, a, four), wide, 16, 0);
        GIVES(asc_arange_descend(x, 0), x, 127, 126);
        GIVES(asc_squeeze(x, a, thirds), x, 5, 9, 0);
        GIVES(asc_pack_to_high(bytes, a), bytes, 0, 0);
        GIVES(asc_unpack_lower(wide, a), wide, 5, -7);
        GIVES(asc_gather(x, a, Holding<uint16_t>({1})), x, -7, 5);
        GIVES(asc_deintlv(x, y, a, a), x, 5, 9);
    });
}

} // namespace
} // namespace fractile::test
