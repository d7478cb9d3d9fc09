// Which bytes of GM hold nothing that the program put there. Here they are zero, and on a device arbitrary.
#pragma once

#include <atomic>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "device/report/drafts.hpp"

namespace fractile::memory {

// How a kernel came to store a value that it computed from unwritten GM. Such a value is no better than its source.
struct Derivation {
    const report::Site* readSite;
    report::Message read;
    const report::Site* storeSite;
    const char* storeCall;

    // The finding when the value is used after all.
    report::Draft UsedAt(Severity severity, report::DraftNote use) const;
};

struct UnwrittenRun {
    uint64_t begin;
    uint64_t end;
    std::shared_ptr<const Derivation> derivation; // null if nothing was ever stored there
};

// A bit for each byte of one allocation. All cores use it at once, and give addresses within the allocation.
class UnwrittenBytes {
public:
    UnwrittenBytes(uint64_t start, uint64_t bytes, bool areWritten);

    // If not, AreWritten is true everywhere and MarkWritten has nothing to do.
    bool MayExist() const { return mayExist_.load(std::memory_order_relaxed); }

    bool AreWritten(uint64_t begin, uint64_t end) const { return Next(false, begin, end) == end; }
    void MarkWritten(uint64_t begin, uint64_t end) { Mark(true, begin, end); }
    void MarkUnwritten(const UnwrittenRun& run);

    // Appends the unwritten runs among these bytes. False if one is no longer zero: something that no check sees has
    // stored there, and may have stored zeros to the others.
    bool Find(uint64_t begin, uint64_t end, std::vector<UnwrittenRun>& runs) const;

    // Before an atomic store changes unwritten bytes, which leaves them unwritten.
    void ExpectChanges() { changesAreExpected_ = true; }

private:
    struct FreeWords {
        void operator()(uint64_t* words) const { std::free(words); }
    };

    // The first byte in that state, or `end`.
    uint64_t Next(bool written, uint64_t begin, uint64_t end) const;
    void Mark(bool written, uint64_t begin, uint64_t end);

    uint64_t start_;
    bool startsWritten_;
    std::atomic<bool> mayExist_;
    std::atomic<bool> changesAreExpected_ = false;
    std::unique_ptr<uint64_t[], FreeWords> changed_; // set where a byte is not as it started, so most pages stay unused
    mutable std::mutex mutex_;                       // for the map
    std::map<uint64_t, UnwrittenRun> derived_;       // by their begin. They count only where the bytes are unwritten
};

// The allocations of one card in which every store is seen, as far as this machine has room. Others count as written.
class UnwrittenTable {
public:
    // A new allocation. It takes no bits until it is used.
    void Track(uint64_t start);
    void Forget(uint64_t start);
    void ForgetAll();

    // After the host has written an allocation from end to end.
    void MarkWritten(uint64_t start);

    // Null unless it is tracked.
    std::shared_ptr<UnwrittenBytes> BytesOf(uint64_t start, uint64_t bytes);

private:
    struct Entry {
        bool startsWritten;
        std::shared_ptr<UnwrittenBytes> bytes;
    };

    std::mutex mutex_;
    std::unordered_map<uint64_t, Entry> entries_;
};

// Those of the allocation that `address` lies in or near, on this thread's card. Null unless it is tracked.
std::shared_ptr<UnwrittenBytes> UnwrittenBytesNear(uint64_t address);

} // namespace fractile::memory
