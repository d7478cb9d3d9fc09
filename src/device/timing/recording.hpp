// What the cores of a launch did, in the little detail that time depends on.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "device/units/grid.hpp"
#include "device/units/issued.hpp"

namespace fractile {
struct Speeds;
} // namespace fractile

namespace fractile::timing {

inline constexpr uint32_t kNone = UINT32_MAX;

struct Event {
    // A signal, such as SetFlag, takes effect when the work before it on its pipe has ended, and holds nothing up.
    enum class Kind : uint8_t { Sync, Signal, BarrierOfPipe, BarrierOfAll, OnChip, Load, Store };

    uint32_t work = 0; // cycles if OnChip; for Load and Store, an index into the transfers
    uint32_t firstWait = kNone;
    uint32_t nextOnPipe = kNone;
    uint32_t scalarAccesses = 0; // since the event before
    Kind kind = Kind::Sync;
    Pipe pipe = Pipe::S;
    bool ofLibrary = false; // the bookkeeping of a queue or the Matmul object

    bool MovesData() const { return kind >= Kind::OnChip; }
    bool IsTransfer() const { return kind >= Kind::Load; }

    // Whether it takes a place in its pipe's queue. Our TQue and Matmul take far more locks than the vendor's set
    // flags, so those locks do not count.
    bool TakesQueuePlace() const { return !ofLibrary; }
};

// One of the events that an event waited for.
struct Wait {
    uint32_t core;
    uint32_t event;
    uint32_t next; // of the same waiting event, or kNone
};

struct GmTraffic {
    units::Range range; // in GM
    uint64_t requests;  // one for each line of L2 that a row touches
    uint64_t splitRows; // that are misaligned and cross such a line

    double Rows() const { return static_cast<double>(range.RunCount()); }
};

// In cycles.
struct OnChipCost {
    double cycles = 0;    // without the start-up
    double conflicts = 0; // of those, what bank conflicts add
    double atPeak = 0;    // of its own arithmetic, on a unit that never idles
};

// Where an event comes from. Only a profile or a trace needs it.
struct Origin {
    const char* call;
    const report::Site* site;
    float conflictCycles = 0;
};

struct CoreRecording {
    CoreRecording()
    {
        firstOnPipe.fill(kNone);
        lastOnPipe.fill(kNone);
    }

    std::vector<Event> events; // in order of issue
    std::vector<Wait> waits;
    std::vector<GmTraffic> transfers;
    std::vector<Origin> origins; // one for each event, or none
    std::array<uint32_t, kPipeCount> firstOnPipe;
    std::array<uint32_t, kPipeCount> lastOnPipe;
    uint32_t scalarAccesses = 0; // since the last event
    double cyclesAtPeak = 0;     // of its arithmetic
    uint64_t eventsLeftOut = 0;  // after the last one that there was room for

    // From the recorded part of the core's work to all of it.
    double Scale() const { return eventsLeftOut == 0 ? 1 : 1 + static_cast<double>(eventsLeftOut) / events.size(); }
};

// Cores may add to it at the same time, each for itself.
class Recording {
public:
    enum class Detail : uint8_t { TimeOnly, WithOrigins };

    // The blocks share `mostEvents` equally. A core that has filled its share only counts the rest.
    // Null `ownSpeeds` stand for those of the architecture table.
    Recording(const units::Grid& launchGrid, Detail detail, size_t mostEvents = SIZE_MAX,
              const Speeds* ownSpeeds = nullptr);

    // `footprint` is null for synchronisation.
    void Add(uint32_t core, const units::Issued& issued, const units::Instruction& instruction,
             const units::Footprint* footprint);
    void AddWait(uint32_t core, uint32_t event, uint32_t awaitedCore, uint32_t awaitedEvent);
    void SetFunctionCost(uint32_t core, uint32_t event, const OnChipCost& cost);
    void AddScalarAccesses(uint32_t core, uint32_t count);

    bool HasOrigins() const { return detail_ == Detail::WithOrigins; }

    units::Grid grid;
    std::vector<CoreRecording> cores;
    const Speeds* speeds; // by which the events were priced

private:
    Detail detail_;
    size_t mostEventsOfCore_;
};

} // namespace fractile::timing
