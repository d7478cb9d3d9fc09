// An asynchronous copy may use pinned host memory until the host has waited for it. Meanwhile its pages are watched
// where that is possible, and in any case each copy is carried out as late as a card might.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "device/check/race/between_streams.hpp"
#include "device/memory/global_memory.hpp"
#include "host/page_watch.hpp"
#include "host/rows.hpp"

namespace fractile::host {

class PinnedCopies {
public:
    struct Work {
        const char* call;
        const report::Site* site;
        uint64_t stream;
        uint64_t place;                               // among that stream's work
        std::optional<memory::Allocation> allocation; // of the pinned memory, unless the program has pinned its own
    };

    // The bytes reach `pinned` only when the copy completes, so a host that reads too early sees the old ones.
    void AddDownload(const Work& work, const Rows& pinned, const Rows& src);

    // It is a `race` error if `pinned` has changed by the time that the copy completes.
    void AddUpload(const Work& work, const Rows& pinned);

    // Completes the copies that the host has waited for.
    void Complete(const check::StreamClock& awaited);

    // Completes those that another host call is about to read from or write over. The order of streams is checked
    // apart.
    void CompleteBefore(const Rows& rows, bool writes);

private:
    struct Copy {
        Work work;
        Rows pinned;
        std::vector<uint8_t> download;                       // empty for an upload
        size_t digest = 0;                                   // of the pinned bytes, when an upload was queued
        std::shared_ptr<const report::Site*> changedAt = {}; // where the host first stored to them
        std::unique_ptr<PageWatch> watch = {};
    };

    void Add(Copy copy);
    void Watch(Copy& copy);
    static void Complete(Copy& copy);

    template <class Condition>
    void CompleteIf(Condition&& holds);

    std::deque<Copy> copies_;
    size_t watches_ = 0;
};

} // namespace fractile::host
