// What one core does with unwritten GM. Kernels load it as padding and store what comes of that to a workspace, so it
// travels through the chip and back. It is reported where it counts: a scalar read, an atomic store, or the host's
// copy.
#pragma once

#include <algorithm>
#include <array>
#include <set>

#include "device/check/cache/scalar_path.hpp"
#include "device/check/race/touch.hpp"
#include "device/check/unwritten/origins.hpp"
#include "device/memory/unwritten_bytes.hpp"

namespace fractile::check {

class GmFlow {
public:
    // An instruction is about to make this access. False if it reads bytes that may be unwritten.
    bool Follow(const Touch& touch);

    // Of one run of bytes. With `mayStore` it is a reference, through which a stored 0 would look like a read.
    void FollowScalar(const Touch& touch, bool mayStore, ScalarPath path, uint64_t valueBytes);

    bool MayBeUnwritten(uint64_t begin, uint64_t end);

    // The tick of a recent scalar store that found this address unwritten, or 0.
    Tick FirstStoreTo(uint64_t address) const
    {
        const auto* found = std::ranges::find(firstStores_, address, &FirstStore::address);
        return found != firstStores_.end() ? found->tick : 0;
    }

    // Once for each site, since a poll repeats as often as the threads happen to allow.
    void ReportScalarRead(const char* call, const report::Site* site, const units::Range& range);

    // Whether a copy's source has unwritten bytes. If so, TaintsOf gives a base at which its address finds its taints.
    bool Inspect(const units::Range& range);
    uint8_t* TaintsOf(const units::Range& range, const char* call, const report::Site* site, Origins& origins);

    // These bytes of a store come from unwritten GM. CommitDerivedStores must follow the last of an instruction.
    void NoteDerivedStore(uint64_t address, uint64_t bytes, const Cause& cause, const char* call,
                          const report::Site* site);
    void CommitDerivedStores();

    // Kept apart, since they depend on chance if cores race in GM, and are then left out.
    report::Drafts drafts;

private:
    struct Tracked {
        uint64_t start = 0;
        uint64_t size = 0;
        std::shared_ptr<memory::UnwrittenBytes> bytes; // null if the allocation is not tracked
    };

    struct FirstStore {
        uint64_t address;
        Tick tick;
    };

    const Tracked& TrackedAt(uint64_t address);
    void CheckAtomic(const Touch& touch);
    void CheckScalarRead(const Touch& touch, uint64_t valueBytes);

    std::map<uint64_t, Tracked> allocations_; // by their end
    std::vector<memory::UnwrittenRun> runs_;  // that Inspect has found
    std::unique_ptr<Taint[]> taints_;
    uint64_t taintBytes_ = 0;
    memory::UnwrittenRun derived_ = {};
    const Cause* derivedCause_ = nullptr; // that derived_.derivation was made from
    std::array<FirstStore, 32> firstStores_ = {};
    size_t firstStoreCount_ = 0;
    std::set<const report::Site*> reportedReads_;
};

// Whether no store has reached any of these bytes, which lie in one allocation.
bool IsNeverWritten(uint64_t address, uint64_t bytes);

} // namespace fractile::check
