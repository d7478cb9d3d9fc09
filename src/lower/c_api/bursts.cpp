// Checks and issues the bursts of the C API.
#include "lower/c_api/bursts.hpp"

#include "lower/classic/copy_loops.hpp"

namespace fractile::c_api {
namespace {

// Bursts that overlap arrive in no fixed order. That is harmless in a kernel that only measures bandwidth, so they are
// marked and not refused.
void IssueOverlapping(const char* call, const isa::Burst& burst)
{
    isa::Burst one = burst;
    one.lines = {};
    for (uint64_t line = 0; line < burst.lines.count; ++line) {
        Issue(call, one);
        one.dst = one.dst + burst.lines.dstStep;
        one.src = one.src + burst.lines.srcStep;
    }
    MarkWrong(WrittenBy(burst),
              Say("{}: dst_stride is {}, so bursts of {} bytes overlap; it runs from the start of one to the start of "
                  "the next, and is no gap",
                  call, burst.lines.dstStep, burst.bytes));
}

} // namespace

void IssueBytes(const char* call, const isa::Address& dst, const isa::Address& src, int64_t size)
{
    if (InRange(call, "size", size, 0, isa::kLongestGmLine) && IsMultiple(call, "size", size, kLineBytes)) {
        classic::IssueLooped(call, {dst, src, static_cast<uint64_t>(size)});
    }
}

bool FitGaps(const char* call, const Bursts& bursts)
{
    return Fit(call, {{"n_burst", bursts.count, isa::kLargestCount},
                      {"len_burst", bursts.length, UINT16_MAX},
                      {"src_gap", bursts.srcStep, UINT16_MAX},
                      {"dst_gap", bursts.dstStep, UINT16_MAX}});
}

void IssueGapped(const char* call, const isa::Address& dst, const isa::Address& src, const Bursts& bursts, int64_t unit)
{
    if (FitGaps(call, bursts)) {
        Issue(call, isa::Burst{dst, src, static_cast<uint64_t>(bursts.length * unit),
                               classic::StepsOfBlocks(AsBlocks(bursts), unit)});
    }
}

bool IsPitchOnChip(const char* call, const char* name, const Bursts& bursts, int64_t pitch, int64_t length)
{
    return bursts.count <= 1 || pitch == length || pitch % kLineBytes == 0 ||
           Reject("{}: {}, unless it is the length of a burst, is {}; it must be a multiple of {}", call, name, pitch,
                  kLineBytes);
}

void IssuePadded(const char* call, const isa::Address& dst, const void* src, const Bursts& bursts, const Filler& filler,
                 CacheHint hint)
{
    if (bursts.count == 0 || bursts.length == 0) {
        return;
    }
    const Pads& pads = filler.pads;
    isa::Burst burst{dst, HintedAddress(src, hint), static_cast<uint64_t>(bursts.length)};
    burst.lines = {static_cast<uint64_t>(bursts.count), bursts.dstStep, bursts.srcStep};
    burst.padding = {.left = static_cast<uint32_t>(pads.left * filler.elementBytes),
                     .right = static_cast<uint32_t>(pads.right * filler.elementBytes),
                     .filler = pads.constant ? isa::Padding::Filler::Value : isa::Padding::Filler::FirstElement,
                     .elementBytes = static_cast<uint8_t>(filler.elementBytes),
                     .value = filler.value.value_or(0)};
    const int64_t line = filler.Around(bursts.length);
    burst.PadToLines(bursts.count == 1 || bursts.dstStep == line);
    const bool isPadded = burst.padding.left + burst.padding.right + burst.padding.tail != 0;
    classic::ForEachLoopedBurst(burst, [&](const isa::Burst& part) {
        if (bursts.count > 1 && bursts.dstStep < line) {
            IssueOverlapping(call, part);
            return;
        }
        Issue(call, part);
        if (isPadded && pads.constant && !filler.value) {
            MarkWrong(classic::PaddingOf(part),
                      filler.setter == nullptr
                          ? Say("{}: len_burst is {}, and the rest of its last 32 bytes holds arbitrary values; pad it "
                                "with asc_copy_gm2ub_align",
                                call, bursts.length)
                          : Say("{}: no pad value is set, so the padding holds arbitrary values; call {} first", call,
                                filler.setter));
        }
    });
}

} // namespace fractile::c_api
