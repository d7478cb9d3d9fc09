// The lines that one core's data cache may hold. What the core's own copies and atomics do to them is judged in the
// order of issue; what other cores do, when the launch ends.
#pragma once

#include <array>
#include <map>
#include <unordered_map>

#include "device/check/cache/cached_line.hpp"

namespace fractile::check {

class CachedLines {
public:
    explicit CachedLines(report::Drafts& drafts) : drafts_(drafts) {}

    // `clock` is that of scalar code.
    void Access(const Touch& touch, const Clock& clock);

    // A copy, or a scalar access that goes past the cache.
    void Bypass(const units::Range& range, bool writes, Party by, Pipe pipe, Tick tick);

    // The line that holds `address`, or with 0 every line.
    void Flush(uint64_t address, Tick tick);

    // The read that fetched this line saw a signal, so the fetch came after all that the signal tells of.
    void NoteSignalAtFetch(uint64_t address, const RemoteTicks& before, const RemoteTicks& after);

    // For a kernel that was compiled to drop its cache at the end, and not to write it back.
    void ReportUnflushed();

    // Hands over the stays that other cores can have disturbed.
    void Finish(std::vector<CachedLine>& lines);

private:
    struct Held {
        CachedLine line;
        uint64_t fetch; // these two count the core's fetches
        uint64_t lastUse = 0;
        LineMask outdated = 0; // the core has written these past the cache since the fetch
        Party writer = {};     // the last that did
        bool isSure = true;    // false if a copy was only still under way at the fetch
    };

    struct Span {
        uint64_t allocationStart;
        uint64_t begin;
        uint64_t end;
    };

    struct Store {
        units::Range range;
        Party by;
        Pipe pipe = Pipe::S;
        Tick tick = 0;
    };

    Held& Fetch(uint64_t address, const Touch& touch, const Clock& clock);
    void Read(Held& held, LineMask bytes, const Touch& touch, const RemoteTicks& known);
    void Bypass(Held& held, LineMask bytes, bool writes, Party by);
    void ExtendSpan(uint64_t address);
    void Drop(Held& held, Tick tick);
    template <class Condition>
    void DropIf(Tick tick, Condition&& holds);

    report::Drafts& drafts_;
    std::unordered_map<uint64_t, Held> held_; // by address
    Held* latest_ = nullptr;
    uint64_t fetches_ = 0;
    size_t dirtyLines_ = 0;
    std::map<uint64_t, Span> spans_; // by the end of each allocation: where in it lines have been fetched
    std::vector<Store> stores_;      // a ring of the latest copies to GM
    size_t storeCount_ = 0;
    std::vector<CachedLine> dropped_;
};

} // namespace fractile::check
