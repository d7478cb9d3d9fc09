// Collects races, once for each pair of sites, and words them.
#pragma once

#include <map>

#include "device/check/race/touch.hpp"
#include "device/report/drafts.hpp"
#include "device/units/grid.hpp"

namespace fractile::check {

enum class Hazard : uint8_t {
    Unordered,
    OverlappingCopies,  // on MTE2 or MTE3, which may finish in either order
    ScalarStore,        // earlier in the program, but with no flag from S
    VectorResult,       // read by a later vector call of the C API, with no barrier on V
    SmallProduct,       // added to by the next one, with no barrier on M
    FillAsOnMte1,       // of L1, then a load, with a barrier on MTE1 in place of a flag from MTE2
    SameValues,         // two vector cores store them
    AcrossCacheRefresh, // V writes before NdDmaDci, and the other follows a fetch after it

    // With automatic synchronisation off
    StoreWithoutAutoSync,  // a ScalarStore to UB
    ResultWithoutAutoSync, // a VectorResult of any call
    ResultAtRoutine,       // the same into or out of a high-level call, which may begin or end with a barrier
    VectorOverwrite,       // of what an earlier vector call reads or writes, with no barrier on V
};

// "reads" or "writes".
const char* VerbOf(Effect effect);

// "L0A bytes 0..511": those that lie within both ranges' spans. GM is counted from the start of the allocation.
std::string SharedBytes(const units::Range& first, const units::Range& second);

class RaceReports {
public:
    explicit RaceReports(const units::Grid& grid) : grid_(grid) {}

    // The two may come in either order: which ran first here says nothing about a device.
    void Add(Hazard hazard, const Touch& first, const Touch& second);

    // Whether two cores have raced. What they then read depends on which came first.
    bool HasRaceBetweenCores() const;

    // A hash of where in L1 a site of a vector core has stored which values. A race between two equal ones is harmless.
    uint64_t& DigestOf(uint32_t core, const report::Site* site) { return digests_[{core, site}]; }

    bool IsEmpty() const { return races_.empty(); }
    void MoveTo(report::Drafts& drafts);

private:
    using CorePair = std::pair<uint32_t, uint32_t>;

    struct Race {
        Hazard hazard;
        Touch earlier;
        Touch later;
        uint64_t count = 0;
    };

    void DropConsequences();
    bool StoresSameValues(const Race& race) const;
    report::Draft Describe(const Race& race) const;
    std::string Remedy(const Race& race) const;

    const units::Grid& grid_;
    std::vector<Race> races_;
    std::map<std::tuple<const report::Site*, const report::Site*, Space, Hazard, CorePair>, size_t> positions_;
    std::map<std::pair<uint32_t, const report::Site*>, uint64_t> digests_;
};

} // namespace fractile::check
