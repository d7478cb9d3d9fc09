// Which pairs of vector calls need a barrier, and how sure that is.
#include "device/check/race/vector_calls.hpp"

#include <algorithm>
#include <optional>

#include "device/check/routine_of.hpp"
#include "device/units/vector/arrange/common.hpp"

namespace fractile::check {

void VectorCalls::Add(const units::Issued& issued, const units::AnyShape* shape, const units::Footprint& footprint,
                      const Order& order, RaceReports& reports)
{
    // This pseudo-instruction follows the one that does the work of its call, and that call has barriers of its own.
    if (shape != nullptr && shape->As<units::UsedScratch>() != nullptr) {
        endedWithinCall_ = std::max(previous_, Tick{1}) - 1;
        return;
    }
    previous_ = issued.tick;
    const bool isRoutine = shape != nullptr && RoutineOf(*shape) != nullptr;
    const Tick ended = std::max(order.ClockOf(Pipe::V).local[IndexOf(Pipe::V)], endedWithinCall_);
    const auto touchOf = [&](const units::Access& access, Effect effect) {
        return Touch{access.range, issued.tick, issued.site, issued.call, core_, Pipe::V, effect};
    };
    // A barrier after the latest mends the others too.
    const auto compare = [&](Log& log, const Touch& touch, Hazard hazard) {
        std::optional<Touch> latest;
        Tick known = ended;
        log.ForEachOverlap(touch.range, known, [&](const Touch& earlier) {
            latest = earlier;
            known = earlier.tick;
            return false;
        });
        if (latest) {
            reports.Add(hazard, *latest, touch);
        }
    };

    const Hazard ofResult = order.hasAutoSync ? Hazard::VectorResult
                            : isRoutine       ? Hazard::ResultAtRoutine
                                              : Hazard::ResultWithoutAutoSync;
    for (const units::Access& access : footprint) {
        if (access.use != units::Use::Write) {
            compare(writes_, touchOf(access, Effect::Read), ofResult);
            compare(writesOfRoutines_, touchOf(access, Effect::Read), Hazard::ResultAtRoutine);
        }
        if (access.use != units::Use::Read && !order.hasAutoSync && !isRoutine) {
            compare(reads_, touchOf(access, Effect::Write), Hazard::VectorOverwrite);
            compare(writes_, touchOf(access, Effect::Write), Hazard::VectorOverwrite);
        }
    }

    if (isRoutine) {
        endedWithinCall_ = issued.tick - 1;
    }
    constexpr size_t kMostStaleEntries = 16;
    for (Log* log : {&reads_, &writes_, &writesOfRoutines_}) {
        if (log->Newest() <= ended && log->Entries().size() > kMostStaleEntries) {
            *log = Log(log->who, log->writes);
        }
    }
    for (const units::Access& access : footprint) {
        if (access.use != units::Use::Read) {
            (isRoutine ? writesOfRoutines_ : writes_).Add(touchOf(access, Effect::Write));
        } else if (!order.hasAutoSync && !isRoutine) {
            reads_.Add(touchOf(access, Effect::Read));
        }
    }
}

} // namespace fractile::check
