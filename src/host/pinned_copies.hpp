// An asynchronous copy may use pinned host memory until the host has waited for it. Meanwhile its pages are watched
// where that is possible, and in any case each copy is carried out as late as a card might.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "device/check/race/between_streams.hpp"
#include "device/memory/global_memory.hpp"
#include "host/page_watch.hpp"

namespace fractile::host {

struct Rows {
    Rows(const void* first, size_t rowBytes, size_t count = 1, size_t step = 0)
        : start(static_cast<uint8_t*>(const_cast<void*>(first))), width(rowBytes), height(count), pitch(step)
    {
    }

    uintptr_t Address() const { return reinterpret_cast<uintptr_t>(start); }
    bool Holds(uintptr_t address) const;

    // From the first byte to past the last; SIZE_MAX if that overflows.
    size_t Span() const;

    uint8_t* start;
    size_t width;
    size_t height;
    size_t pitch;
};

void CopyRows(const Rows& dst, const Rows& src);

class PinnedCopies {
public:
    struct Work {
        const char* call;
        const report::Site* site;
        uint64_t stream;
        uint64_t place;                               // among that stream's work
        std::optional<memory::Allocation> allocation; // of the pinned memory, unless the program has pinned its own
    };

    // The bytes reach `pinned` only when the copy is settled, so a host that reads too early sees the old ones.
    void AddDownload(const Work& work, const Rows& pinned, const Rows& src);

    // It is a `race` error if `pinned` has changed by the time that the copy is settled.
    void AddUpload(const Work& work, const Rows& pinned);

    // Settles the copies that the host has waited for.
    void Settle(const check::StreamClock& awaited);

    // Settles those that another host call is about to read from or write over. The order of streams is checked apart.
    void SettleBefore(const Rows& rows, bool writes);

private:
    struct Copy {
        Work work;
        Rows pinned;
        std::vector<uint8_t> download; // empty for an upload
        size_t digest = 0;             // of an upload
        std::shared_ptr<const report::Site*> changedAt = {};
        std::unique_ptr<PageWatch> watch = {};
    };

    void Add(Copy copy);
    void Watch(Copy& copy);
    static void Settle(Copy& copy);

    template <class Condition>
    void SettleIf(Condition&& holds);

    std::deque<Copy> copies_;
    size_t watches_ = 0;
};

} // namespace fractile::host
