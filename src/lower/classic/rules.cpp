// The tables behind rules L01 to L24.
#include "lower/classic/rules.hpp"

#include <algorithm>
#include <initializer_list>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fractile/classic/constants.hpp>
#include <fractile/numeric/integer.hpp>

#include "lower/classic/operands.hpp"

namespace fractile::classic {
namespace {

using enum DataType;
using Types = EnumSet<DataType>;
using Numbers = std::initializer_list<uint32_t>;

bool Contains(Numbers numbers, uint32_t number) { return std::ranges::find(numbers, number) != numbers.end(); }

struct TypeRule {
    const char* id;
    uint32_t architecture;
    Types types;
};

constexpr Types kNarrowTypes = {UInt8, Int8, UInt16, Int16, Half, Int4};
constexpr TypeRule kTypeRules[] = {
    {"L05", 2002, kNarrowTypes},
    {"L06", 2201, {UInt8, Int8, UInt16, Int16, Half, Int4, BFloat16, UInt32, Int32, Float}},
    {"L07", 3102, kNarrowTypes},
};

// channelSize % C0 is one of `remainders`. Where 0 is not, channelSize may still be C0 itself.
struct ChannelRule {
    const char* id;
    Numbers architectures;
    Types types;
    Numbers remainders;
};

// 3510 is the later name of 3101.
constexpr Numbers kLaterParts = {2201, 3002, 3003, 3101, 3102, 3113, 3510, 5102};
const ChannelRule kChannelRules[] = {
    {"L12", {2002}, {Half}, {4, 8}},
    {"L13", {2002}, {Int8, UInt8}, {4, 8, 16}},
    {"L14", {2002}, {Int4}, {8, 16, 32}},
    {"L15", {3003, 3102, 3113}, {Half}, {0, 4, 8}},
    {"L16", {2201, 3002, 3101, 3510, 5102}, {Half, BFloat16}, {0, 4, 8}},
    {"L17", kLaterParts, {Float, Int32, UInt32}, {0, 4}},
    {"L18", kLaterParts, {Int8, UInt8}, {0, 4, 8, 16}},
    {"L19", kLaterParts, {Int4}, {0, 8, 16, 32}},
};

void RequireRange(BrokenRules& broken, const char* id, const char* field, uint32_t value, uint32_t least, uint32_t most)
{
    if (value < least || value > most) {
        broken.push_back({id, fmt::format("{} is {}, but must be in {}..{}", field, value, least, most)});
    }
}

void RequireAligned(BrokenRules& broken, const char* id, const char* operand, const isa::Address& address,
                    uint32_t bytes)
{
    if (address.offset % bytes != 0) {
        broken.push_back(
            {id, fmt::format("the address of {} is {}, but must be a multiple of {}", operand, address.offset, bytes)});
    }
}

void CheckChannels(BrokenRules& broken, const char* field, uint32_t architecture, DataType type, uint32_t channels,
                   uint32_t c0)
{
    for (const ChannelRule& rule : kChannelRules) {
        if (Contains(rule.architectures, architecture) && rule.types.Has(type) && channels != c0 &&
            !Contains(rule.remainders, channels % c0)) {
            broken.push_back({rule.id, fmt::format("{} is {}, but for {} it must {}leave one of {} when divided by {}",
                                                   field, channels, NameOf(type),
                                                   Contains(rule.remainders, 0) ? "" : fmt::format("be {} or ", c0),
                                                   fmt::join(rule.remainders, ", "), c0)});
        }
    }
}

void RequireMultiple(BrokenRules& broken, const char* id, const char* field, uint32_t value, uint32_t multiple)
{
    if (value % multiple != 0) {
        broken.push_back({id, fmt::format("{} is {}, but must be a multiple of {}", field, value, multiple)});
    }
}

} // namespace

BrokenRules CheckMmadAddresses(const isa::Mmad& mmad, DataType dstType, const char* call)
{
    BrokenRules broken;
    const bool allHalf = dstType == Half && mmad.aType == Half && mmad.bType == Half;
    RequireAligned(broken, allHalf ? "L01" : "L02", Spelt(call, "dst", "c_matrix"), mmad.c,
                   allHalf ? kFractalBytes : 2 * kFractalBytes);
    RequireAligned(broken, "L03", Spelt(call, "fm", "a_matrix"), mmad.a, kFractalBytes);
    RequireAligned(broken, "L04", Spelt(call, "filter", "b_matrix"), mmad.b, kFractalBytes);
    return broken;
}

BrokenRules CheckLoad2DType(uint32_t architecture, DataType type)
{
    for (const TypeRule& rule : kTypeRules) {
        if (rule.architecture == architecture && !rule.types.Has(type)) {
            return {{rule.id, fmt::format("the element type is {}, but on {} it must be one of {}", NameOf(type),
                                          architecture, NamesOf(rule.types, kDataTypeCount, ", "))}};
        }
    }
    return {};
}

BrokenRules CheckWindow(uint32_t architecture, DataType type, const isa::Img2Col& load, const char* call)
{
    const uint32_t c0 = ElementsPerLine(load.elementBits);
    BrokenRules broken;
    CheckChannels(broken, Spelt(call, "channelSize", "channel_size"), architecture, type, load.channels, c0);
    RequireRange(broken, "L08", "l1H", load.height.extent, AscendC::MIN_LOAD3D_L1, AscendC::MAX_LOAD3D_L1);
    RequireRange(broken, "L09", "l1W", load.width.extent, AscendC::MIN_LOAD3D_L1, AscendC::MAX_LOAD3D_L1);
    RequireRange(broken, "L10", "strideW", load.width.stride, AscendC::MIN_LOAD3D_STRIDE, AscendC::MAX_LOAD3D_STRIDE);
    RequireRange(broken, "L11", "strideH", load.height.stride, AscendC::MIN_LOAD3D_STRIDE, AscendC::MAX_LOAD3D_STRIDE);

    const Architecture& chip = ArchitectureOf(architecture);
    RequireMultiple(broken, "L20", Spelt(call, "mExtension", "m_extension"), load.m, load.UnitOfM());
    RequireMultiple(broken, "L21", Spelt(call, "kExtension", "k_extension"), load.k, load.UnitOfK());
    RequireMultiple(broken, "L22", Spelt(call, "kStartPt", "k_start_pt"), load.kStart, c0);
    if (Types{Half, Int8, Int4}.Has(type) && chip.Has(Quirk::AlignsWindowStart)) {
        RequireMultiple(broken, "L23", Spelt(call, "mStartPt", "m_start_pt"), load.mStart, kFractalLines);
    }
    if (chip.Has(Quirk::ShortWindowStart)) {
        RequireRange(broken, "L24", Spelt(call, "mStartPt", "m_start_pt"), load.mStart, 0, AscendC::UINT15_MAX);
    }
    return broken;
}

bool Obeys(const char* call, FindingKind kind, const BrokenRules& broken)
{
    if (broken.empty()) {
        return true;
    }
    std::string text;
    for (const BrokenRule& rule : broken) {
        text += fmt::format("{}{} ({})", text.empty() ? "" : "; ", rule.text, rule.id);
    }
    Report(Severity::Error, kind, Say("{}: {}", call, text));
    return false;
}

} // namespace fractile::classic
