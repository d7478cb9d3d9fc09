// Packs template arguments into a tiling key.
#include <fractile/tiling/tiling_key.hpp>

#include <algorithm>
#include <bit>
#include <optional>
#include <span>
#include <string_view>

#include "device/report/publish.hpp"

namespace fractile::detail {
namespace {

constexpr uint32_t kKeyBits = 64;

// The place of `value` among a field's, with ranges counted out; empty if it is none of them.
std::optional<uint64_t> PlaceInField(const KeyField& field, uint64_t value)
{
    std::span<const uint64_t> rest = field.values;
    uint64_t place = 0;
    if (field.isUint && !rest.empty()) {
        const bool hasRanges = rest[0] != ASCENDC_TPL_UI_LIST && rest.size() > 1;
        uint64_t ranges = hasRanges ? rest[1] : 0;
        for (rest = rest.subspan(hasRanges ? 2 : 1); ranges > 0 && rest.size() >= 2; --ranges, rest = rest.subspan(2)) {
            if (value >= rest[0] && value <= rest[1]) {
                return place + value - rest[0];
            }
            place += rest[1] - rest[0] + 1;
        }
    } else if (!rest.empty() && rest[0] >= ASCENDC_TPL_INPUT(0)) {
        return 0; // ASCENDC_TPL_INPUT or _OUTPUT: any value, since only the operator's definition lists them
    }
    const auto found = std::ranges::find(rest, value);
    return found != rest.end() ? std::optional(place + (found - rest.begin())) : std::nullopt;
}

bool Selects(const KeyFields& selection, const KeyFields& declared, const std::vector<uint64_t>& values)
{
    return std::ranges::all_of(selection, [&](const KeyField& choice) {
        const auto field = std::ranges::find_if(declared, [&](const KeyField& known) {
            return choice.name != nullptr && std::string_view(known.name) == choice.name;
        });
        return field == declared.end() || PlaceInField(choice, values[field - declared.begin()]);
    });
}

uint64_t RefuseKey(const report::Message& why)
{
    report::PublishFromHost(Severity::Error, FindingKind::Parameter, report::Say("GET_TPL_TILING_KEY {}", why));
    return INVALID_TILING_KEY;
}

} // namespace

uint64_t EncodeTilingKey(const KeyFields& declared, const std::vector<KeyFields>& selections,
                         const std::vector<uint64_t>& values)
{
    if (values.size() != declared.size()) {
        return RefuseKey(report::Say("got {} values for {} parameters", values.size(), declared.size()));
    }
    uint64_t key = 0;
    uint64_t shift = 0;
    for (size_t index = 0; index < values.size(); ++index) {
        const KeyField& field = declared[index];
        const std::optional<uint64_t> place = PlaceInField(field, values[index]);
        if (!place) {
            return RefuseKey(
                report::Say("got {} for {}, which its declaration does not list", values[index], field.name));
        }
        const uint64_t code = field.isUint ? *place : values[index];
        if (std::bit_width(code) > field.bits || shift + field.bits > kKeyBits) {
            return RefuseKey(report::Say("cannot put {} of {} into the {} bits from bit {} of a {}-bit key",
                                         values[index], field.name, field.bits, shift, kKeyBits));
        }
        key |= code == 0 ? 0 : code << shift;
        shift += field.bits;
    }
    const auto allows = [&](const KeyFields& selection) { return Selects(selection, declared, values); };
    return std::ranges::any_of(selections, allows)
               ? key
               : RefuseKey(report::Say("got the values {}, which no ASCENDC_TPL_ARGS_SEL has together",
                                       fmt::to_string(fmt::join(values, ", "))));
}

} // namespace fractile::detail
