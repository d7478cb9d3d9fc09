// A V pipe without registers starts each instruction before the earlier ones have ended. The vendor's compiler puts a
// barrier between dependent calls on tensors, unless automatic synchronisation is off.
#pragma once

#include "device/check/order.hpp"
#include "device/check/race/log.hpp"
#include "device/check/race/race_reports.hpp"
#include "device/report/spelling.hpp"

namespace fractile::check {

class VectorCalls {
public:
    VectorCalls(const Architecture& architecture, uint32_t core)
        : overlapInTime_(!architecture.Has(Quirk::VectorRegisters)), core_(core), reads_({core, Pipe::V}, false),
          writes_({core, Pipe::V}, true), writesOfRoutines_({core, Pipe::V}, true)
    {
    }

    bool AppliesTo(const units::Issued& issued, const Order& order) const
    {
        return overlapInTime_ && issued.pipe == Pipe::V && (!order.hasAutoSync || report::IsOfCApi(issued.call));
    }

    // Reports the earlier calls that this one depends on with no barrier between. `shape` may be null.
    void Add(const units::Issued& issued, const units::AnyShape* shape, const units::Footprint& footprint,
             const Order& order, RaceReports& reports);

private:
    bool overlapInTime_;
    uint32_t core_;
    Tick previous_ = 0;
    Tick endedWithinCall_ = 0; // by the barriers that a call of several instructions has of its own
    Log reads_;
    Log writes_;
    Log writesOfRoutines_;
};

} // namespace fractile::check
