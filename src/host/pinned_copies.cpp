// Keeps the copies to and from pinned memory that the host has not waited for.
#include "host/pinned_copies.hpp"

#include <cstring>
#include <string_view>

#include "device/report/publish.hpp"

namespace fractile::host {
namespace {

// A card's queue is finite too, so older copies have ended.
constexpr size_t kMostUnsettled = 256;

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

size_t Rows::Span() const
{
    size_t span = 0;
    return __builtin_mul_overflow(height - 1, pitch, &span) || __builtin_add_overflow(span, width, &span) ? SIZE_MAX
                                                                                                          : span;
}

void CopyRows(const Rows& dst, const Rows& src)
{
    for (size_t row = 0; row < dst.height; ++row) {
        std::memmove(dst.start + row * dst.pitch, src.start + row * src.pitch, dst.width);
    }
}

void PinnedCopies::AddDownload(const Work& work, const Rows& pinned, const Rows& src)
{
    std::vector<uint8_t> bytes(src.width * src.height);
    CopyRows({bytes.data(), src.width, src.height, src.width}, src);
    Add({work, pinned, std::move(bytes)});
}

void PinnedCopies::AddUpload(const Work& work, const Rows& pinned) { Add({work, pinned, {}, DigestOf(pinned)}); }

void PinnedCopies::Add(Copy copy)
{
    copies_.push_back(std::move(copy));
    if (copies_.size() > kMostUnsettled) {
        Settle(copies_.front());
        copies_.pop_front();
    }
}

void PinnedCopies::Settle(const Copy& copy)
{
    const Rows& pinned = copy.pinned;
    if (!copy.download.empty()) {
        CopyRows(pinned, {copy.download.data(), pinned.width, pinned.height, pinned.width});
    } else if (DigestOf(pinned) != copy.digest) {
        report::Drafts drafts;
        drafts.Add({Severity::Error, FindingKind::Race, copy.work.site,
                    report::Say("the host changes pinned memory while {} may still be reading it; wait for the stream "
                                "first, or use another buffer",
                                copy.work.call)});
        report::Publish(drafts);
    }
}

template <class Condition>
void PinnedCopies::SettleIf(Condition&& holds)
{
    std::erase_if(copies_, [&](const Copy& copy) { return holds(copy) && (Settle(copy), true); });
}

void PinnedCopies::Settle(const check::StreamClock& awaited)
{
    SettleIf([&](const Copy& copy) {
        const auto found = awaited.find(copy.work.stream);
        return found != awaited.end() && found->second >= copy.work.place;
    });
}

void PinnedCopies::SettleBefore(const Rows& rows, bool writes)
{
    SettleIf([&](const Copy& copy) {
        return (writes || !copy.download.empty()) && copy.pinned.Address() < rows.Address() + rows.Span() &&
               rows.Address() < copy.pinned.Address() + copy.pinned.Span();
    });
}

} // namespace fractile::host
