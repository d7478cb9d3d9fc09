// The arithmetic of the copy out of L0C, through kernels whose types choose the mode.
#include "lower/tensor/cube_support.hpp"
#include "support/vectors.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Te;

// Where one value lies in L0C, where its parameter lies in L1, and where its result goes.
struct Places {
    uint64_t gm;
    uint64_t l0c;
    uint64_t l1;
    uint64_t parameter;
};

using Conversion = std::function<void(const Places&, bool relu)>;
using Conversions = std::map<std::pair<std::string, std::string>, Conversion>; // by mode and destination type

template <RoundMode kRounding, bool kRelu>
constexpr CopyL0C2GMTrait kTrait = {kRounding, kRelu, false};

template <class Src, class Dst, RoundMode kRounding, class... Quant>
void Convert(const Places& at, bool relu, const Quant&... quant)
{
    const auto dst = TensorAt<Location::GM, Dst, NDLayoutPtn>(at.gm, 1, 1);
    const auto src = AccumulatorAt<Src>(at.l0c, 1, 1);
    constexpr auto atom = MakeCopy(CopyL0C2GM{});
    relu ? atom.Call<kTrait<kRounding, true>>(dst, src, quant...)
         : atom.Call<kTrait<kRounding, false>>(dst, src, quant...);
}

template <class Src, class Dst>
void AddDirect(Conversions& conversions, const std::string& mode)
{
    conversions[{mode, NameOf(kDataTypeOf<Dst>)}] = Convert<Src, Dst, RoundMode::DEFAULT>;
}

template <class Src, class Dst, RoundMode kRounding = RoundMode::DEFAULT>
void AddScaled(Conversions& conversions, const std::string& mode)
{
    conversions[{mode, NameOf(kDataTypeOf<Dst>)}] = [](const Places& at, bool relu) {
        Convert<Src, Dst, kRounding>(at, relu, at.parameter);
    };
    conversions[{"V" + mode, NameOf(kDataTypeOf<Dst>)}] = [](const Places& at, bool relu) {
        Convert<Src, Dst, kRounding>(at, relu, TensorAt<Location::L1, uint64_t, NDLayoutPtn>(at.l1, 1, 1));
    };
}

Conversions EveryConversion()
{
    Conversions all;
    AddDirect<int32_t, int32_t>(all, "NoQuant");
    AddDirect<float, float>(all, "NoQuant");
    AddDirect<float, half>(all, "F322F16");
    AddDirect<float, bfloat16_t>(all, "F322BF16");
    AddScaled<int32_t, half>(all, "DEQF16");
    AddScaled<int32_t, bfloat16_t>(all, "QS322BF16_PRE");
    AddScaled<int32_t, int8_t>(all, "REQ8");
    AddScaled<int32_t, uint8_t>(all, "REQ8");
    AddScaled<float, float>(all, "QF322F32_PRE");
    AddScaled<float, half>(all, "QF322F16_PRE");
    AddScaled<float, bfloat16_t>(all, "QF322BF16_PRE");
    AddScaled<float, int8_t>(all, "QF322B8_PRE");
    AddScaled<float, uint8_t>(all, "QF322B8_PRE");
    AddScaled<float, fp8_e4m3fn_t>(all, "QF322FP8_PRE");
    AddScaled<float, hifloat8_t>(all, "QF322HIF8_PRE");
    AddScaled<float, hifloat8_t, RoundMode::HYBRID>(all, "QF322HIF8_PRE_HYBRID");
    return all;
}

// Case i has line i of L0C, 32 bytes of L1 and word i of GM.
TEST_CASE("Kernels give every result in quant.tsv")
{
    const Conversions conversions = EveryConversion();
    const std::vector<Row> rows = ReadVectors("quant.tsv");
    const auto number = [&](size_t i, const char* column) { return std::stoull(rows[i].at(column), nullptr, 16); };
    Memories before;
    before[Space::L0C] = Image(rows.size() * 64);
    before[Space::L1] = Image(rows.size() * 32);
    before[Space::GM] = Image(rows.size() * 4);
    for (size_t i = 0; i < rows.size(); ++i) {
        Store<uint32_t>(before[Space::L0C], i * 16, number(i, "src_bits"));
        Store<uint64_t>(before[Space::L1], i * 4, number(i, "param_bits"));
    }
    Memories expected = before;
    for (size_t i = 0; i < rows.size(); ++i) {
        Store<uint32_t>(expected[Space::GM], i, number(i, "expected_bits"));
    }
    ExpectChange(before, expected, [&](uint64_t gm) {
        AscendC::SetCtrlSpr<48, 48>(0);
        for (size_t i = 0; i < rows.size(); ++i) {
            const Conversion& convert = conversions.at({rows[i].at("mode"), rows[i].at("dst")});
            convert({gm + i * 4, i * 64, i * 32, number(i, "param_bits")}, number(i, "relu") != 0);
        }
    });
}

TEST_CASE("A copy saturates only while the kernel has turned that on")
{
    Memories before;
    before[Space::L0C] = Image(64);
    before[Space::GM] = Image(8);
    Store(before[Space::L0C], 0, -1e6F);
    Memories expected = before;
    for (int index = 0; const uint16_t code : {0xFC00, 0xFBFF, 0xFC00, 0xFBFF}) {
        Store(expected[Space::GM], index++, code);
    }
    ExpectChange(before, expected, [](uint64_t gm) {
        const auto storeAs = [&](int index) {
            Convert<float, half, RoundMode::DEFAULT>({gm + 2 * index, 0, 0, 0}, false);
        };
        storeAs(0);
        AscendC::SetCtrlSpr<48, 48>(0);
        storeAs(1);
        AscendC::AscendCUtils::SetOverflow(1);
        storeAs(2);
        AscendC::AscendCUtils::SetOverflow(0);
        storeAs(3);
    });
}

} // namespace
} // namespace fractile::test
