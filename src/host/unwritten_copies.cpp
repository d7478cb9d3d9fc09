// Marks what the host writes, and reports what it reads that nothing wrote.
#include "host/unwritten_copies.hpp"

namespace fractile::host {
namespace {

std::shared_ptr<memory::UnwrittenBytes> UnwrittenIn(Host& host, const Place& place)
{
    return place.kind == Place::Kind::Device
               ? host.cards[place.allocation->card].unwritten.BytesOf(place.allocation->start, place.allocation->bytes)
               : nullptr;
}

void ReportDownload(const char* call, const report::Site* site, const std::vector<memory::UnwrittenRun>& runs,
                    const memory::Allocation& allocation)
{
    report::Drafts drafts;
    std::set<const report::Site*> reads;
    for (const auto& [begin, end, derivation] : runs) {
        if (!reads.insert(derivation ? derivation->readSite : nullptr).second) {
            continue;
        }
        const report::Message copies =
            report::Say("{} copies to the host GM bytes {}..{} of a {}-byte allocation", call, begin - allocation.start,
                        end - 1 - allocation.start, allocation.bytes);
        drafts.Add(derivation
                       ? derivation->UsedAt(Severity::Warning, {site, copies.text + ", which hold that value"})
                       : report::Draft{Severity::Warning, FindingKind::Uninitialised, site,
                                       report::Say("{}, which nothing has written and a device leaves arbitrary; store "
                                                   "to them, call aclrtMemset first, or copy less",
                                                   copies)});
    }
    report::Publish(drafts);
}

} // namespace

void MarkWritten(Host& host, const Rows& rows, const Place& place)
{
    if (place.kind == Place::Kind::Device && rows.width * rows.height == place.allocation->bytes) {
        host.cards[place.allocation->card].unwritten.MarkWritten(place.allocation->start);
    } else if (const auto bytes = UnwrittenIn(host, place); bytes && bytes->MayExist()) {
        for (size_t row = 0; row < rows.height; ++row) {
            const uint64_t begin = rows.Address() + row * rows.pitch;
            bytes->MarkWritten(begin, begin + rows.width);
        }
    }
}

void FollowUnwritten(Call& call, const report::Site* site, const Rows& dst, const Place& to, const Rows& src,
                     const Place& from)
{
    std::vector<memory::UnwrittenRun> runs;
    if (const auto source = call.host.options.check ? UnwrittenIn(call.host, from) : nullptr;
        source && source->MayExist()) {
        for (size_t row = 0; row < src.height; ++row) {
            if (const uint64_t begin = src.Address() + row * src.pitch; !source->Find(begin, begin + src.width, runs)) {
                runs.clear();
                break;
            }
        }
    }
    MarkWritten(call.host, dst, to);
    if (runs.empty()) {
        return;
    }
    if (to.kind != Place::Kind::Device) {
        ReportDownload(call.name, site, runs, *from.allocation);
    } else if (const auto target = UnwrittenIn(call.host, to)) {
        for (const auto& [begin, end, derivation] : runs) {
            const uint64_t row = src.height == 1 ? 0 : (begin - src.Address()) / src.pitch;
            const uint64_t shift = dst.Address() + row * dst.pitch - (src.Address() + row * src.pitch);
            target->MarkUnwritten({begin + shift, end + shift, derivation});
        }
    }
}

} // namespace fractile::host
