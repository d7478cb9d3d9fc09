// Finds a copy out of L0C that repeats an earlier one.
#include "device/check/unwritten/repeated_sums.hpp"

#include <algorithm>
#include <tuple>

namespace fractile::check {
namespace {

constexpr size_t kMostCopies = 16;

// Copies that differ in one of these are meant to give different results.
auto ResultOf(const isa::Fixpipe& copy)
{
    return std::tie(copy.src.offset, copy.dst.space, copy.dst.vectorCore, copy.dstType, copy.m, copy.n, copy.format,
                    copy.dstPitch, copy.channelSplit, copy.mode, copy.scalar, copy.parameters.offset, copy.relu,
                    copy.split, copy.batches.count);
}

} // namespace

void RepeatedSums::CopyOut(const units::Issued& issued, const isa::Fixpipe& data, const units::Range& source,
                           const Ticks& known, report::Drafts& drafts)
{
    const Copy copy{data, source.span, issued.site, issued.tick, known[IndexOf(Pipe::M)]};
    const auto earlier =
        std::ranges::find_if(copies_, [&](const Copy& other) { return ResultOf(other.data) == ResultOf(data); });
    if (earlier == copies_.end()) {
        if (copies_.size() == kMostCopies) {
            copies_.erase(copies_.begin());
        }
        copies_.push_back(copy);
        return;
    }
    // A barrier of all pipes shows only in that the earlier copy is known to have ended.
    const bool isNextTile = earlier->site == copy.site && earlier->data.dst.offset != data.dst.offset &&
                            earlier->tick <= known[IndexOf(Pipe::FIX)];
    if (isNextTile || earlier->awaitedOfCube != copy.awaitedOfCube) {
        drafts.Add({Severity::Warning,
                    FindingKind::Uninitialised,
                    issued.site,
                    report::Say("{} copies the sums at L0C byte {} out again, with no Mmad in between; if K is 0, they "
                                "are those of the tile before, so skip this copy and store zeros",
                                issued.call, data.src.offset),
                    {{earlier->site, "they were first copied out here"}}});
    }
    *earlier = copy;
}

} // namespace fractile::check
