// Finds what overwrites the value of a fill before it has left UB.
#include "device/check/race/fill_staging.hpp"

#include <algorithm>
#include <utility>

#include "device/check/race/race_reports.hpp"
#include "device/units/overlap.hpp"

namespace fractile::check {
namespace {

// Of the fills that a pipe has not waited for. Fills in a row take the same bytes.
constexpr int kMostCompared = 8;

Tick AwaitedBy(Pipe pipe, const Order& order) { return order.ClockOf(pipe).local[IndexOf(Pipe::MTE3)]; }

} // namespace

std::optional<Touch> FillStaging::Add(const Touch& copy, uint64_t pattern, bool isPlaceKnown)
{
    const std::optional<Staged> earlier = std::exchange(last_, Staged{copy, pattern});
    if (isPlaceKnown) {
        inUse_.push_back(*last_);
    }
    if (earlier && earlier->pattern != pattern && units::Overlap(earlier->copy.range, copy.range)) {
        return earlier->copy;
    }
    return std::nullopt;
}

void FillStaging::RequireEnded(const Touch& earlier, const Touch& later, const Order& order)
{
    if (earlier.tick > AwaitedBy(Pipe::V, order)) {
        Report(Severity::Error, earlier, Pipe::V, later.site,
               report::Say("{} writes its value to UB while {} may still be copying another value from there to GM",
                           later.call, earlier.call));
    }
}

void FillStaging::Compare(const units::Issued& issued, const units::Footprint& footprint, bool storesZeros,
                          const Order& order)
{
    const Tick ended = std::min(AwaitedBy(Pipe::V, order), AwaitedBy(Pipe::MTE2, order));
    while (!inUse_.empty() && inUse_.front().copy.tick <= ended) {
        inUse_.pop_front();
    }
    auto fill = std::ranges::lower_bound(inUse_, issued.tick, {}, [](const Staged& each) { return each.copy.tick; });
    for (int compared = 0; compared < kMostCompared && fill != inUse_.begin(); ++compared) {
        const Touch& copy = (--fill)->copy;
        if (copy.tick <= AwaitedBy(issued.pipe, order) || (storesZeros && fill->pattern == 0)) {
            continue;
        }
        for (const units::Access& access : footprint) {
            if (access.use != units::Use::Read && access.range.start.space == Space::UB &&
                units::Overlap(access.range, copy.range)) {
                // The manual asks only for a flag to MTE2.
                Report(issued.pipe == Pipe::MTE2 ? Severity::Error : Severity::Warning, copy, issued.pipe, issued.site,
                       report::Say("{} writes {} while {} may still be copying its value from there to GM", issued.call,
                                   SharedBytes(access.range, copy.range), copy.call));
                return;
            }
        }
    }
}

void FillStaging::Report(Severity severity, const Touch& fill, Pipe pipe, const report::Site* site,
                         report::Message message)
{
    drafts_.Add({severity,
                 FindingKind::Race,
                 site,
                 std::move(message),
                 {{fill.site, "this fill passes its value through the UB that the TPipe has not handed out, on MTE3"},
                  {site, fmt::format("put SetFlag and WaitFlag<HardEvent::MTE3_{}> between them", NameOf(pipe))}}});
}

} // namespace fractile::check
