// Words of GM through which the scalar code of one core signals to that of another.
//
// A store that passes the data cache, or is flushed from it, publishes what its core knows to be complete. A read that
// does not come from the cache learns that. Values themselves are never stale here.
#pragma once

#include <array>
#include <map>
#include <mutex>
#include <set>

#include "device/check/cache/cached_line.hpp"
#include "device/check/race/between_cores.hpp"
#include "device/pipes/signal.hpp"

namespace fractile::device {

// What the cores of a launch share.
struct GmWords {
    enum class Store : uint8_t { Flushed, Uncached, Atomic };

    struct Word {
        uint64_t bytes;
        Store store;
        Signal signal;
        bool wasSeen = false;
        uint32_t firstCore = 0;    // of the store that found the word unwritten
        check::Tick firstTick = 0; // 0 unless this launch made that store
    };

    // Calls visit(address, word) for each word among these bytes.
    template <class Visit>
    void ForEachIn(uint64_t address, uint64_t bytes, Visit&& visit)
    {
        for (auto word = published.lower_bound(address - (sizeof(uint64_t) - 1));
             word != published.end() && word->first < address + bytes; ++word) {
            if (word->first + word->second.bytes > address) {
                visit(word->first, word->second);
            }
        }
    }

    // When the launch has ended: removes the reads that may race with a published word.
    void DropPolls(check::GmUse& use);

    std::mutex mutex;
    std::map<uint64_t, Word> published;
    std::set<const report::Site*> polls;
    std::set<uint32_t> unflushedCores; // each may be about to publish a value that memory already shows
};

// What one core has lately stored through its data cache, and which lines it has dropped from there.
struct DataCache {
    struct Store {
        uint64_t address = 0;
        uint8_t bytes = 0;   // 0 for none
        bool isSure = false; // otherwise it is a store only if the bytes have changed
        uint64_t before = 0;
    };

    // Whether this read goes to memory: its line was dropped, and the word has not been read since.
    bool Misses(uint64_t address);

    std::array<Store, 32> stores = {}; // a ring; a signal is flushed long before it comes round
    size_t storeCount = 0;
    bool isAnnounced = false; // in unflushedCores
    std::set<uint64_t> droppedLines;
    bool droppedAll = false;
    std::set<uint64_t> readSince;
    uint64_t flushes = 0;
    uint64_t lastRead = 0;
    const report::Site* lastSite = nullptr; // of the last scalar access, as the race checker knows it
    std::map<uint64_t, std::pair<uint32_t, uint32_t>> observed; // by word, the core and event of its last signal
};

} // namespace fractile::device
