// Lowers the C API's moves of a vector core.
#include <fractile/c_api/ub_moves.hpp>

#include <fractile/classic/nd_copy.hpp>

#include "lower/c_api/bursts.hpp"
#include "lower/classic/copy_loops.hpp"

namespace fractile::c_api {
namespace {

// On a vector core asc_get_phy_buf_addr points into UB, also where the kernel means that offset in L1.
isa::Address SeenFromVectorCore(Space space, const void* pointer)
{
    const uint64_t inUb = AddressOf(Space::UB, pointer).offset;
    const isa::Address own = AddressOf(space, pointer);
    const bool missesL1 = space == Space::L1 && own.offset >= classic::CurrentArchitecture().BytesOf(space);
    return missesL1 && inUb <= detail::kLargestOffset ? isa::Address{space, inUb} : own;
}

bool HasPitches() { return ChipHas(Quirk::LoopedCopies); }

bool FitLengths(const char* call, const Bursts& bursts)
{
    return Fit(call,
               {{"n_burst", bursts.count, isa::kLargestCount}, {"len_burst", bursts.length, isa::kLongestGmLine}});
}

bool FitWideGaps(const char* call, const Bursts& bursts)
{
    return Fit(call, {{"src_gap", bursts.srcStep, UINT32_MAX}, {"dst_gap", bursts.dstStep, UINT32_MAX}});
}

bool FitPitches(const char* call, const Bursts& bursts, int64_t mostSrc, int64_t mostDst)
{
    return Fit(call, {{"src_stride", bursts.srcStep, mostSrc}, {"dst_stride", bursts.dstStep, mostDst}});
}

bool FitShortPitches(const char* call, const Bursts& bursts)
{
    return FitPitches(call, bursts, UINT16_MAX, UINT16_MAX) &&
           InRange(call, "len_burst", bursts.length, 0, UINT16_MAX) && FitLengths(call, bursts);
}

// Empty after a finding.
std::optional<Filler> FillerInUb(const char* call, DataType type, const Pads& pads)
{
    const CoreState& core = CurrentCore();
    const int64_t size = BitsOf(type) / 8;
    if (!Fit(call, {{"left_padding_num", pads.left, kLineBytes / size},
                    {"right_padding_num", pads.right, kLineBytes / size}})) {
        return std::nullopt;
    }
    return Filler{pads, size, core.hasCopyPadValue ? std::optional(core.copyPadValue) : std::nullopt,
                  "asc_set_copy_pad_val"};
}

void IssueStore(const char* call, const void* dst, const void* src, const Bursts& bursts, CacheHint hint = 0)
{
    if (IsPitchOnChip(call, "src_stride", bursts, bursts.srcStep, bursts.length)) {
        classic::IssueLooped(call, {HintedAddress(dst, hint),
                                    AddressOf(Space::UB, src),
                                    static_cast<uint64_t>(bursts.length),
                                    {static_cast<uint64_t>(bursts.count), bursts.dstStep, bursts.srcStep}});
    }
}

} // namespace

void SetLoopSizes(const char* call, Space dst, int64_t inner, int64_t outer)
{
    if (Fit(call, {{"loop1_size", inner, classic::kMostLoopTurns}, {"loop2_size", outer, classic::kMostLoopTurns}})) {
        CopyLoops& loops = classic::LoopsToResize(dst);
        loops.inner.count = inner;
        loops.outer.count = outer;
    }
}

void SetLoopStrides(const char* call, Space dst, bool ofOuter, int64_t srcStride, int64_t dstStride)
{
    isa::Repeat& loop = ofOuter ? classic::LoopsInto(dst).outer : classic::LoopsInto(dst).inner;
    const isa::Repeat changed{loop.count, dstStride, srcStride};
    if (classic::LoopStridesFit(call, dst, ofOuter ? "loop2_src_stride" : "loop1_src_stride",
                                ofOuter ? "loop2_dst_stride" : "loop1_dst_stride", changed)) {
        loop = changed;
    }
}

void SetDimensionStrides(const char* call, int dimension, int64_t dstStride, int64_t srcStride)
{
    if (Fit(call, {{"dst_stride", dstStride, MaxOfBits(20)}, {"src_stride", srcStride, MaxOfBits(40)}})) {
        device::CurrentSettings().dstStrides.at(dimension) = dstStride;
        device::CurrentSettings().srcStrides.at(dimension) = srcStride;
    }
}

void SetDimensionPads(uint64_t counts) { device::CurrentSettings().padCounts = counts; }
void SetDimensionPadValue(uint64_t bits) { device::CurrentSettings().padValue = bits; }

namespace on_vector {

void CopyBytes(const char* call, Space to, const void* dst, Space from, const void* src, int64_t size)
{
    if (Performs(call, CoreKind::Vector)) {
        IssueBytes(call, SeenFromVectorCore(to, dst), AddressOf(from, src), size);
    }
}

void CopyGapped(const char* call, Space to, const void* dst, Space from, const void* src, const Bursts& bursts)
{
    if (Performs(call, CoreKind::Vector)) {
        IssueGapped(call, SeenFromVectorCore(to, dst), AddressOf(from, src), bursts);
    }
}

void Fetch(const char* call, const void* dst, const void* src, const Bursts& bursts)
{
    if (!HasPitches()) {
        CopyGapped(call, Space::UB, dst, Space::GM, src, bursts);
    } else if (Performs(call, CoreKind::Vector) && FitShortPitches(call, bursts) &&
               IsPitchOnChip(call, "dst_stride", bursts, bursts.dstStep, bursts.length)) {
        IssuePadded(call, AddressOf(Space::UB, dst), src, bursts, {{0, 0, true}, 1, std::nullopt, nullptr});
    }
}

void Store(const char* call, const void* dst, const void* src, const Bursts& bursts)
{
    const Bursts pitched{bursts.count, bursts.length, bursts.dstStep, bursts.srcStep};
    if (!HasPitches()) {
        CopyGapped(call, Space::GM, dst, Space::UB, src, bursts);
    } else if (Performs(call, CoreKind::Vector) && FitShortPitches(call, pitched)) {
        IssueStore(call, dst, src, pitched);
    }
}

void FetchGapped(const char* call, Pointer dst, const void* src, const Bursts& bursts, int64_t leftPad,
                 int64_t rightPad)
{
    if (!Performs(call, CoreKind::Vector) || !FitLengths(call, bursts) || !FitWideGaps(call, bursts)) {
        return;
    }
    const bool constant = leftPad != 0 || rightPad != 0 || CurrentCore().hasCopyPadValue;
    if (const std::optional<Filler> filler = FillerInUb(call, dst.type, {leftPad, rightPad, constant})) {
        const int64_t pitch = RoundUp(filler->Around(bursts.length), kLineBytes) + bursts.dstStep * kLineBytes;
        IssuePadded(call, AddressOf(Space::UB, dst.address), src,
                    {bursts.count, bursts.length, bursts.length + bursts.srcStep, pitch}, *filler);
    }
}

void StoreGapped(const char* call, const void* dst, const void* src, const Bursts& bursts, int64_t leftPad,
                 int64_t rightPad)
{
    if (Performs(call, CoreKind::Vector) && FitLengths(call, bursts) && FitWideGaps(call, bursts) &&
        Fit(call, {{"left_padding_num, whose effect on a store is not published,", leftPad, 0},
                   {"right_padding_num, whose effect on a store is not published,", rightPad, 0}})) {
        IssueStore(call, dst, src,
                   {bursts.count, bursts.length, RoundUp(bursts.length, kLineBytes) + bursts.srcStep * kLineBytes,
                    bursts.length + bursts.dstStep});
    }
}

void FetchPitched(const char* call, Pointer dst, const void* src, const Bursts& bursts, const Pads& pads,
                  CacheHint hint)
{
    if (!Performs(call, CoreKind::Vector) || !FitLengths(call, bursts) ||
        !FitPitches(call, bursts, MaxOfBits(40), MaxOfBits(21)) || !IsHint(call, "l2_cache_mode", hint)) {
        return;
    }
    const std::optional<Filler> filler = FillerInUb(call, dst.type, pads);
    if (filler && IsPitchOnChip(call, "dst_stride", bursts, bursts.dstStep, filler->Around(bursts.length))) {
        IssuePadded(call, AddressOf(Space::UB, dst.address), src, bursts, *filler, hint);
    }
}

void StorePitched(const char* call, const void* dst, const void* src, const Bursts& bursts, CacheHint hint)
{
    if (Performs(call, CoreKind::Vector) && FitLengths(call, bursts) &&
        FitPitches(call, bursts, MaxOfBits(21), MaxOfBits(40)) && IsHint(call, "l2_cache_mode", hint)) {
        IssueStore(call, dst, src, bursts, hint);
    }
}

void FetchDimensions(const char* call, const void* dst, const void* src, uint8_t elementBytes,
                     const Dimensions& dimensions, CacheHint hint)
{
    constexpr const char* sizeNames[] = {"loop0_size", "loop1_size", "loop2_size", "loop3_size", "loop4_size"};
    const Pads& pads = dimensions.pads;
    if (!Performs(call, CoreKind::Vector) || !IsHint(call, "l2_cache_mode", hint) ||
        !Fit(call, {{"loop0_lp_count", pads.left, UINT8_MAX}, {"loop0_rp_count", pads.right, UINT8_MAX}})) {
        return;
    }
    const device::Settings& settings = device::CurrentSettings();
    if (pads.constant && !settings.padValue && (pads.left != 0 || pads.right != 0 || settings.padCounts != 0)) {
        RejectUnset(call, "it takes its pad value", "asc_set_ndim_pad_value");
        return;
    }
    classic::NdCopy copy{elementBytes, {}, !pads.constant, settings.padValue.value_or(0)};
    for (size_t at = 0; at < std::size(sizeNames); ++at) {
        if (!InRange(call, sizeNames[at], dimensions.sizes[at], 1, MaxOfBits(20))) {
            return;
        }
        const uint64_t both = at == 0 ? pads.right << 8 | pads.left : settings.padCounts >> 16 * (at - 1);
        copy.dimensions[at] = {static_cast<uint64_t>(dimensions.sizes[at]), settings.srcStrides[at],
                               settings.dstStrides[at], static_cast<uint8_t>(both), static_cast<uint8_t>(both >> 8)};
    }
    classic::CopyDimensions(call, AddressOf(Space::UB, dst), AddressOf(Space::GM, src), copy);
}

} // namespace on_vector
} // namespace fractile::c_api
