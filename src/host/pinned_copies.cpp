// Keeps the copies to and from pinned memory that the host has not waited for.
#include "host/pinned_copies.hpp"

#include <string_view>

#include <fractile/numeric/integer.hpp>

#include "device/report/publish.hpp"

namespace fractile::host {
namespace {

// Beyond this many, the oldest copy completes. A card's queue is finite too.
constexpr size_t kMostPending = 256;

// Each costs two system calls, so only the first copies of a program are watched.
constexpr size_t kMostWatches = 4096;

size_t DigestOf(const Rows& rows)
{
    size_t digest = 0;
    for (size_t row = 0; row < rows.height; ++row) {
        const auto* bytes = reinterpret_cast<const char*>(rows.start + row * rows.pitch);
        digest = digest * 31 + std::hash<std::string_view>{}({bytes, rows.width});
    }
    return digest;
}

} // namespace

void PinnedCopies::AddDownload(const Work& work, const Rows& pinned, const Rows& src)
{
    std::vector<uint8_t> bytes(src.width * src.height);
    CopyRows({bytes.data(), src.width, src.height, src.width}, src);
    Add({work, pinned, std::move(bytes)});
}

void PinnedCopies::AddUpload(const Work& work, const Rows& pinned) { Add({work, pinned, {}, DigestOf(pinned)}); }

// A system call fails on a closed page, and must not do so on bytes that the program may use. So a page that also holds
// other data stays open, unless the whole allocation is so small that such a call is unlikely.
void PinnedCopies::Watch(Copy& copy)
{
    const Rows& pinned = copy.pinned;
    const std::optional<memory::Allocation>& allocation = copy.work.allocation;
    const uint64_t page = PageWatch::PageBytes();
    const bool ownsPages = allocation && allocation->start % page == 0;
    const bool isSmall = ownsPages && allocation->bytes <= page;
    uintptr_t begin = pinned.Address();
    uintptr_t end = begin + pinned.Span();
    if (!isSmall) {
        begin = RoundUp(begin, page);
        end = ownsPages && end == allocation->start + allocation->bytes ? end : end - end % page;
    }
    const bool hasGaps = pinned.Span() != pinned.width * pinned.height;
    if (begin >= end || (hasGaps && !isSmall) || ++watches_ > kMostWatches || !PageWatch::IsPossible()) {
        return;
    }
    if (copy.download.empty()) {
        copy.changedAt = std::make_shared<const report::Site*>();
        copy.watch = std::make_unique<PageWatch>(
            begin, end - begin, PageWatch::Forbids::Writes,
            [pinned, changedAt = copy.changedAt](uintptr_t address, const report::Site* site) {
                *changedAt = pinned.Holds(address) ? site : nullptr;
            });
        return;
    }
    copy.watch = std::make_unique<PageWatch>(
        begin, end - begin, PageWatch::Forbids::All,
        [pinned, work = copy.work](uintptr_t address, const report::Site* site) {
            if (pinned.Holds(address)) {
                report::Publish({Severity::Error,
                                 FindingKind::Race,
                                 site,
                                 report::Say("the host uses pinned memory while {} may still be writing it", work.call),
                                 {{work.site, "the copy is only queued here"},
                                  {site, "call aclrtSynchronizeStream, or wait for an event, first"}}});
            }
        });
}

void PinnedCopies::Add(Copy copy)
{
    Watch(copy);
    copies_.push_back(std::move(copy));
    if (copies_.size() > kMostPending) {
        Complete(copies_.front());
        copies_.pop_front();
    }
}

void PinnedCopies::Complete(Copy& copy)
{
    copy.watch.reset();
    const Rows& pinned = copy.pinned;
    if (!copy.download.empty()) {
        CopyRows(pinned, {copy.download.data(), pinned.width, pinned.height, pinned.width});
    } else if (DigestOf(pinned) != copy.digest) {
        std::vector<report::DraftNote> notes;
        if (copy.changedAt && *copy.changedAt != nullptr) {
            notes.push_back({*copy.changedAt, "the host first stores to it here"});
        }
        report::Publish(
            {Severity::Error, FindingKind::Race, copy.work.site,
             report::Say("the host changes pinned memory while {} may still be reading it; wait for the stream "
                         "first, or use another buffer",
                         copy.work.call),
             notes});
    }
}

template <class Condition>
void PinnedCopies::CompleteIf(Condition&& holds)
{
    std::erase_if(copies_, [&](Copy& copy) {
        const bool completes = holds(copy);
        if (completes) {
            Complete(copy);
        }
        return completes;
    });
}

void PinnedCopies::Complete(const check::StreamClock& awaited)
{
    CompleteIf([&](const Copy& copy) {
        const auto found = awaited.find(copy.work.stream);
        return found != awaited.end() && found->second >= copy.work.place;
    });
}

void PinnedCopies::CompleteBefore(const Rows& rows, bool writes)
{
    CompleteIf([&](const Copy& copy) {
        return (writes || !copy.download.empty()) && copy.pinned.Address() < rows.Address() + rows.Span() &&
               rows.Address() < copy.pinned.Address() + copy.pinned.Span();
    });
}

} // namespace fractile::host
