// Numbers, and the `nan` finding.
#include "device/check/nan/trap.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <fractile/tensor/cells.hpp>

#include "device/check/core_checker.hpp"
#include "device/check/core_name.hpp"
#include "device/units/elements.hpp"

namespace fractile::check {

Number Number::At(const void* array, uint64_t index, DataType type)
{
    return {type, units::ReadElement(static_cast<const uint8_t*>(array), index, BitsOf(type))};
}

Number Number::Of(float value) { return {DataType::Float, BitCast<uint32_t>(value)}; }

bool Number::IsFinite() const
{
    if (type == DataType::Complex32 || type == DataType::Complex64) {
        const DataType part = type == DataType::Complex32 ? DataType::Half : DataType::Float;
        return At(&bits, 0, part).IsFinite() && At(&bits, 1, part).IsFinite();
    }
    if (type == DataType::Double) {
        return std::isfinite(BitCast<double>(bits));
    }
    return !IsPlainNumber(type) || std::isfinite(Decode(type, bits));
}

std::string Number::Text() const { return detail::TextOfElement(type, bits).text; }

bool MayLeaveFinite(vector::Op op, DataType result)
{
    using enum vector::Op;
    constexpr vector::Op kPassOn[] = {Not, And, Or, Xor, Ands, Ors, Max, Min, Maxs, Mins, Select, Duplicate};
    return !IsInteger(result) && result != DataType::Bool && std::ranges::count(kPassOn, op) == 0;
}

std::string NameOfElement(const std::vector<int64_t>& coordinate)
{
    return coordinate.size() < 2 ? fmt::format("element {}", coordinate.empty() ? 0 : coordinate.front())
                                 : fmt::format("element ({})", fmt::join(coordinate, ", "));
}

std::string Listed(const std::vector<std::string>& parts)
{
    if (parts.size() < 2) {
        return parts.empty() ? "finite operands" : parts.front();
    }
    return fmt::format("{} and {}", fmt::join(std::span(parts).first(parts.size() - 1), ", "), parts.back());
}

bool Operands::AreFinite() const
{
    return std::ranges::all_of(numbers_, [](const auto& named) { return named.first.IsFinite(); });
}

std::string Operands::Text() const
{
    std::vector<std::string> parts;
    for (const auto& [number, name] : numbers_) {
        parts.push_back(name + (name.empty() ? "" : " = ") + number.Text());
    }
    return Listed(parts);
}

std::string Operands::TextOfMany(const char* what) const
{
    if (numbers_.size() <= 2) {
        return Text();
    }
    const auto largest = std::ranges::max_element(
        numbers_, {}, [](const auto& named) { return std::abs(Decode(named.first.type, named.first.bits)); });
    return fmt::format("{} {}, of which the largest is {}", numbers_.size(), what, largest->first.Text());
}

bool NanTrap::IsSound(const units::Context& context, const isa::Address& address, DataType type) const
{
    return checker_ == nullptr || checker_->IsSound(address, DivideUp(BitsOf(type), 8U), context.memory, false);
}

void NanTrap::CountCall(Call call, units::Tick function)
{
    if (std::exchange(function_, function) != function) {
        calls_.clear();
    }
    ++calls_[{call.site, call.name}];
}

std::string NanTrap::PlaceOfLane(Call call, uint32_t lane) const
{
    if (elementOfLane) {
        return elementOfLane(lane);
    }
    // An unrolled loop has several sites for one line.
    uint64_t calls = 0;
    for (const auto& [other, count] : calls_) {
        const auto& [site, name] = other;
        calls += name == call.name && (site == call.site || report::AreOneLine(site, call.site)) ? count : 0;
    }
    return fmt::format("lane {} in pass {} of this line", lane, calls - 1);
}

void NanTrap::ReportFirst(Call call, const Number& result, const std::string& place, const std::string& operands)
{
    if (std::exchange(isArmed_, false)) {
        drafts_.Add({Severity::Error,
                     FindingKind::NotFinite,
                     call.site,
                     report::Say("{} makes {} at {}, from {}", call.name, result.Text(), place, operands),
                     {{call.site, fmt::format("it is the first on {}, whose later ones are not reported",
                                              NameOfCore(grid_, core_))}}});
    }
}

} // namespace fractile::check
