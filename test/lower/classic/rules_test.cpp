// Rules L01 to L24, each from inside and from outside, and the other limits of the loads.
#include <algorithm>

#include "lower/classic/rules.hpp"
#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using enum TPosition;
using Numbers = std::vector<uint32_t>;

constexpr KernelKind kCube = KernelKind::Cube;
const Numbers kEveryPart = {1001, 2002, 2201, 3002, 3003, 3101, 3102, 3113, 3510, 5102};
const Numbers kLaterParts = {2201, 3002, 3003, 3101, 3102, 3113, 3510, 5102};

template <class Value>
bool IsAmong(const Value& value, const std::vector<Value>& values)
{
    return std::ranges::find(values, value) != values.end();
}

bool Breaks(const classic::BrokenRules& broken, const std::string& id)
{
    return std::ranges::find(broken, id, &classic::BrokenRule::id) != broken.end();
}

std::vector<DataType> EveryType()
{
    std::vector<DataType> types;
    for (size_t index = 0; index < kDataTypeCount; ++index) {
        types.push_back(static_cast<DataType>(index));
    }
    return types;
}

TEST_CASE("L01 to L04 align the operands of Mmad")
{
    struct Case {
        const char* id;
        DataType sum;
        uint64_t c, a, b;
    };
    const auto check = [](const Case& at) {
        return classic::CheckMmadAddresses({.c = {Space::L0C, at.c}, .a = {Space::L0A, at.a}, .b = {Space::L0B, at.b}},
                                           at.sum);
    };
    CHECK(check({"", DataType::Half, 512, 512, 512}).empty());
    CHECK(check({"", DataType::Float, 1024, 512, 512}).empty());
    for (const Case& outside : {Case{"L01", DataType::Half, 256, 0, 0}, Case{"L02", DataType::Float, 512, 0, 0},
                                Case{"L03", DataType::Float, 0, 256, 0}, Case{"L04", DataType::Float, 0, 0, 256}}) {
        CHECK(check(outside).size() == 1);
        CHECK(Breaks(check(outside), outside.id));
    }
}

TEST_CASE("L05 to L07 list the types of a 2D load, on three parts")
{
    using enum DataType;
    for (const uint32_t part : kEveryPart) {
        for (const DataType type : EveryType()) {
            const bool narrow = IsAmong(type, {UInt8, Int8, UInt16, Int16, Half, Int4});
            const bool wide = IsAmong(type, {BFloat16, UInt32, Int32, Float});
            const classic::BrokenRules broken = classic::CheckLoad2DType(part, type);
            CHECK(Breaks(broken, "L05") == (part == 2002 && !narrow));
            CHECK(Breaks(broken, "L06") == (part == 2201 && !narrow && !wide));
            CHECK(Breaks(broken, "L07") == (part == 3102 && !narrow));
        }
    }
}

TEST_CASE("L08 to L19, L23 and L24 hold for the parts and types that they name, and for no others")
{
    using enum DataType;
    using Load = isa::Img2Col;
    struct Rule {
        const char* id;
        uint32_t& (*field)(Load&);
        Numbers parts;
        std::vector<DataType> types;
        Numbers inside;
        Numbers outside;
    };
    const auto height = [](Load& load) -> uint32_t& { return load.height.extent; };
    const auto width = [](Load& load) -> uint32_t& { return load.width.extent; };
    const auto strideW = [](Load& load) -> uint32_t& { return load.width.stride; };
    const auto strideH = [](Load& load) -> uint32_t& { return load.height.stride; };
    const auto channels = [](Load& load) -> uint32_t& { return load.channels; };
    const auto mStart = [](Load& load) -> uint32_t& { return load.mStart; };
    const Rule rules[] = {
        {"L08", height, kEveryPart, EveryType(), {1, 32767}, {0, 32768}},
        {"L09", width, kEveryPart, EveryType(), {1, 32767}, {0, 32768}},
        {"L10", strideW, kEveryPart, EveryType(), {1, 63}, {0, 64}},
        {"L11", strideH, kEveryPart, EveryType(), {1, 63}, {0, 64}},
        {"L12", channels, {2002}, {Half}, {4, 8, 16, 20, 40}, {12, 32}},
        {"L13", channels, {2002}, {Int8, UInt8}, {4, 8, 16, 32, 48}, {24, 64}},
        {"L14", channels, {2002}, {Int4}, {8, 16, 32, 64, 72}, {4, 128}},
        {"L15", channels, {3003, 3102, 3113}, {Half}, {4, 24, 32}, {3, 12}},
        {"L16", channels, {2201, 3002, 3101, 3510, 5102}, {Half, BFloat16}, {4, 24, 32}, {3, 12}},
        {"L17", channels, kLaterParts, {Float, Int32, UInt32}, {4, 8, 12}, {2, 9}},
        {"L18", channels, kLaterParts, {Int8, UInt8}, {4, 8, 48, 64}, {2, 24}},
        {"L19", channels, kLaterParts, {Int4}, {8, 16, 96, 128}, {4, 48}},
        {"L23", mStart, {2002}, {Half, Int8, Int4}, {0, 32}, {8}},
        {"L24", mStart, {2201}, EveryType(), {0, 32767}, {32768}},
    };
    for (const Rule& rule : rules) {
        for (const uint32_t part : kEveryPart) {
            for (const DataType type : EveryType()) {
                const auto breaks = [&](uint32_t value) {
                    Load load{.dst = {}, .src = {}, .elementBits = BitsOf(type), .channels = 8, .m = 16, .k = 64};
                    rule.field(load) = value;
                    return Breaks(classic::CheckWindow(part, type, load), rule.id);
                };
                const bool applies = IsAmong(part, rule.parts) && IsAmong(type, rule.types);
                INFO(std::string(rule.id), " on ", part, " for ", std::string(NameOf(type)));
                CHECK(std::ranges::none_of(rule.inside, breaks));
                CHECK(static_cast<size_t>(std::ranges::count_if(rule.outside, breaks)) ==
                      (applies ? rule.outside.size() : 0));
            }
        }
    }
}

TEST_CASE("L20 spares 32-bit types, and L21 and L22 count in the type's own C0")
{
    using enum DataType;
    for (const DataType type : {Int4, Int8, UInt8, Half, BFloat16, Float}) {
        const uint32_t c0 = 256 / BitsOf(type);
        for (const uint32_t parts : {1, 2}) {
            isa::Img2Col load{.dst = {}, .src = {}, .elementBits = BitsOf(type), .channels = 256};
            load.height.extent = load.width.extent = 8;
            load.m = 16 / parts;
            load.k = load.kStart = c0 / parts;
            const auto broken = classic::CheckWindow(2201, type, load);
            CHECK(Breaks(broken, "L20") == (parts == 2 && type != Float));
            CHECK(Breaks(broken, "L21") == (parts == 2));
            CHECK(Breaks(broken, "L22") == (parts == 2));
        }
    }
}

// A valid load of the corner of an 8 x 9 image, after `change`.
template <class Element = half, class Change>
Body Window(Change change, TPosition dst = A2)
{
    return [=] {
        LoadData3DParamsV2<Element> params;
        params.l1H = 8;
        params.l1W = 9;
        params.channelSize = 64;
        params.mExtension = params.kExtension = 32;
        change(params);
        LoadData(At<Element>(dst), At<Element>(A1), params);
    };
}

TEST_CASE("a finding names the rule, the parameter and its value")
{
    using Params = LoadData3DParamsV2<half>;
    const auto refused = [](const char* text, void (*change)(Params&)) {
        RequireRefusal(2201, kCube, text, Window(change));
    };
    RunCleanOn(2201, kCube, Window([](Params&) {}));
    refused("l1H is 32768, but must be in 1..32767 (L08)", [](Params& p) { p.l1H = 32768; });
    refused("l1W is 32768, but must be in 1..32767 (L09)", [](Params& p) { p.l1W = 32768; });
    refused("strideW is 64, but must be in 1..63 (L10)", [](Params& p) { p.strideW = 64; });
    refused("strideH is 0, but must be in 1..63 (L11)", [](Params& p) { p.strideH = 0; });
    refused("channelSize is 44, but for half it must leave one of 0, 4, 8 when divided by 16 (L16)",
            [](Params& p) { p.channelSize = 44; });
    refused("mExtension is 25, but must be a multiple of 16 (L20)", [](Params& p) { p.mExtension = 25; });
    refused("kExtension is 24, but must be a multiple of 16 (L21)", [](Params& p) { p.kExtension = 24; });
    refused("kStartPt is 8, but must be a multiple of 16 (L22)", [](Params& p) { p.kStartPt = 8; });
    refused("mStartPt is 32768, but must be in 0..32767 (L24)", [](Params& p) { p.mStartPt = 32768; });
    refused("(L16); l1H is 32768", [](Params& p) { p.l1H = 32768, p.channelSize = 44; });
    refused("dilationFilterH is 0", [](Params& p) { p.filterH = 2, p.dilationFilterH = 0; });
    refused("call SetFmatrix with FMATRIX_RIGHT first", [](Params& p) { p.fMatrixCtrl = true; });

    RequireRefusal(2201, kCube, "(L06)", [] {
        LoadData(At<hifloat8_t>(A2), At<hifloat8_t>(A1), {0, 1, 1, 0, 0, false, 0});
    });
    const auto misaligned = [](const char* text, uint32_t c, uint32_t a, uint32_t b) {
        RequireFinding(3510, kCube, FindingKind::Alignment, text, [=] {
            Mmad(At<float>(CO1, c), At<half>(A2, a), At<half>(B2, b), {16, 16, 16, 0, false, true});
        });
    };
    misaligned("the address of dst is 512, but must be a multiple of 1024 (L02)", 512, 0, 0);
    misaligned("the address of fm is 32, but must be a multiple of 512 (L03)", 0, 32, 0);
    misaligned("the address of filter is 256, but must be a multiple of 512 (L04)", 0, 0, 256);
}

TEST_CASE("a window may end within the last fractal, start at any row, or be of an empty image")
{
    using Params = LoadData3DParamsV2<half>;
    RunCleanOn(2201, kCube, Window([](Params& p) { p.mExtension = 72; }));
    RunCleanOn(2201, kCube, Window([](Params& p) { p.channelSize = p.kExtension = 24; }));
    RunCleanOn(2201, kCube, Window([](Params& p) { p.mStartPt = 8; }));
    RunCleanOn(2201, kCube, Window([](Params& p) { p.l1H = 0; }));
}

TEST_CASE("the first 3D form is refused, since no architecture that runs kernels has it")
{
    for (const uint32_t architecture : kBothArchitectures) {
        RequireRefusal(architecture, kCube, "1001 and 2002 only",
                       [] { LoadData(At<half>(A2), At<half>(A1), LoadData3DParamsV1<half>()); });
    }
}

TEST_CASE("each limit of a load or a fill is a finding")
{
    const Gm<half> memory(256);
    const auto gm = Bound<half>(memory);
    const auto l1 = At<half>(A1);
    const auto l0a = At<half>(A2);
    const auto refused = [](const char* text, const Body& body) { RequireRefusal(3510, kCube, text, body); };
    refused("dst is in L0A", [&] { LoadData(l0a, gm, {0, 1, 1, 0, 0, false, 0}); });
    refused("needs a source in L1", [&] { LoadData(l1, gm, {0, 1, 1, 0, 0, true, 0}); });
    refused("addrMode, except from GM to L1, is 1", [&] { LoadData(l0a, l1, {0, 1, 1, 0, 0, false, 1}); });
    refused("needs a 16-bit type", [] { LoadData(At<float>(A2), At<float>(A1), {0, 1, 1, 0, 0, true, 0}); });
    refused("mStep is 256; it must be in 0..255", [&] { LoadData(l0a, l1, {0, 0, 256, 1, 1, 1, false, 0}); });
    refused("kStep is 256; it must be in 0..255", [&] { LoadData(l0a, l1, {0, 0, 1, 256, 1, 1, false, 0}); });
    refused("mStep, in a transpose, is 2; it must be a multiple of 4", [] {
        LoadData(At<int4b_t>(A2), At<int4b_t>(A1), {0, 0, 2, 1, 1, 1, true, 0});
    });
    refused("mStep, in a transpose, is 1; it must be a multiple of 2", [] {
        LoadData(At<int8_t>(A2), At<int8_t>(A1), {0, 0, 1, 1, 1, 1, true, 0});
    });
    refused("kStep, in a transpose, is 1; it must be a multiple of 2", [] {
        LoadData(At<float>(A2), At<float>(A1), {0, 0, 1, 1, 1, 1, true, 0});
    });
    refused("but must be in L0B", [&] { LoadDataWithTranspose(l0a, l1, {0, 1, 1, 0, 0}); });
    refused("not published",
            [] { LoadDataWithTranspose(At<float>(B2), At<float>(B1), LoadData2dTransposeParamsV2(0, 1, 1, 0, 0, 0)); });
    refused("but must be in L1", [&] { Fill(l0a, {1, 1, 0, 0}); });
    refused("repeatTimes is 32768; it must be in 0..32767", [&] { Fill(l1, {32768, 1, 0, 0}); });
    refused("blockNum is 32768", [&] { Fill(l1, {1, 32768, 0, 0}); });
    refused("dstGap is 32768", [&] { Fill(l1, {1, 1, 32768, 0}); });
    refused("the block count (bits 16-30) is 32768",
            [] { create_cbuf_matrix(static_cast<half*>(nullptr), 1U << 31, 0); });
    RequireRefusal(2201, kCube, "but must be in L0B", [] {
        LoadDataWithTranspose(At<int4b_t>(A2), At<int4b_t>(A1), {0, 1, 1, 0, 0});
    });
    RequireRefusal(2201, kCube, "a 3D load to L0B transposes", Window<int8_t>([](auto&) {}, B2));
}

} // namespace
} // namespace fractile::test
