// The host calls that copy and fill memory.
#include <cstring>

#include "host/allocations.hpp"
#include "host/unwritten_copies.hpp"

namespace fractile::host {
namespace {

// Limits of aclrtMemcpy2dAsync.
constexpr size_t kWidestRow = 5'000'000;
constexpr size_t kMostRows = 5 << 20;

// Empty for a call that returns only when it is done.
using OnStream = std::optional<aclrtStream>;

// One copy or fill, from its checks to its place in the order of streams.
class Transfer : public Call {
public:
    Transfer(const char* ownName, OnStream onStream) : Call(ownName)
    {
        stream = onStream ? StreamForWork(*onStream) : nullptr;
        context = error == ACL_SUCCESS ? CurrentContext() : nullptr;
    }

    bool Fits(size_t count, size_t dstMax)
    {
        if (error == ACL_SUCCESS && count > dstMax) {
            Refuse("got a count of {} bytes, more than the {} that the destination is said to have", count, dstMax);
        }
        return error == ACL_SUCCESS;
    }

    void Touch(const Rows& rows, const Place& place, check::Effect effect)
    {
        host.pinnedCopies.CompleteBefore(rows, effect == check::Effect::Write);
        if (host.options.check && place.allocation) {
            const units::Loop down = {rows.height, static_cast<int64_t>(rows.pitch)};
            const auto range = units::Range::Of({Space::GM, rows.Address()}, rows.width, {down, {}, {}});
            use_[place.allocation->start].touches.push_back(
                {.range = range, .site = site, .call = name, .effect = effect});
        }
    }

    // With pageable memory even an asynchronous call returns only when it is done.
    void Submit(bool hasPageableMemory)
    {
        host.AddWork(context->card, stream, use_);
        if (stream != nullptr && hasPageableMemory) {
            host.Await(host.order.ClockOf(stream->Number()));
        }
    }

    Stream* stream;
    const Context* context;
    const report::Site* const site = host.options.check ? report::UnwindSite() : nullptr;

private:
    check::GmUse use_;
};

bool MayCopyBetweenCards(Transfer& copy, int32_t to, int32_t from, aclrtMemcpyKind kind)
{
    if (kind == (to == from ? ACL_MEMCPY_INTER_DEVICE_TO_DEVICE : ACL_MEMCPY_INNER_DEVICE_TO_DEVICE)) {
        copy.Refuse("got the wrong kind for a copy from device {} to device {}; pass ACL_MEMCPY_DEVICE_TO_DEVICE", from,
                    to);
    } else if (to != from && !copy.host.cards[to].peers.contains(from) && !copy.host.cards[from].peers.contains(to)) {
        copy.Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                  "cannot copy from device {} to device {}; call aclrtDeviceEnablePeerAccess first", from, to);
    }
    return copy.error == ACL_SUCCESS;
}

aclError Copy(Transfer& copy, const Rows& dst, const Rows& src, aclrtMemcpyKind kind)
{
    using enum Place::Kind;
    if (copy.error != ACL_SUCCESS || dst.width == 0 || dst.height == 0) {
        return copy.error;
    }
    const bool withinGm = kind == ACL_MEMCPY_DEVICE_TO_DEVICE || kind == ACL_MEMCPY_INNER_DEVICE_TO_DEVICE ||
                          kind == ACL_MEMCPY_INTER_DEVICE_TO_DEVICE;
    const bool isStaged = kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE; // the runtime keeps the host's bytes
    const auto to = PlaceOf(copy, "destination", dst, withinGm || isStaged || kind == ACL_MEMCPY_HOST_TO_DEVICE);
    const auto from = to ? PlaceOf(copy, "source", src, withinGm || kind == ACL_MEMCPY_DEVICE_TO_HOST) : std::nullopt;
    if (!from) {
        return copy.error;
    }
    if (copy.stream != nullptr && (kind == ACL_MEMCPY_HOST_TO_HOST || (to->kind != Device && from->kind != Device))) {
        return copy.Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "cannot copy from host to host; use aclrtMemcpy");
    }
    if (to->kind == Device && from->kind == Device &&
        !MayCopyBetweenCards(copy, to->allocation->card, from->allocation->card, kind)) {
        return copy.error;
    }
    copy.Touch(src, isStaged ? Place{} : *from, check::Effect::Read);
    copy.Touch(dst, *to, check::Effect::Write);
    FollowUnwritten(copy, copy.site, dst, *to, src, *from);
    copy.Submit(!isStaged && (to->kind == Pageable || from->kind == Pageable));

    if (copy.stream != nullptr && copy.host.options.check && !isStaged) {
        const PinnedCopies::Work work = {copy.name, copy.site, copy.stream->Number(), copy.stream->submitted,
                                         (to->kind == Pinned ? to : from)->allocation};
        if (to->kind == Pinned) {
            copy.host.pinnedCopies.AddDownload(work, dst, src);
            return ACL_SUCCESS;
        }
        if (from->kind == Pinned) {
            copy.host.pinnedCopies.AddUpload(work, src);
        }
    }
    copy.lock.unlock();
    CopyRows(dst, src);
    return ACL_SUCCESS;
}

aclError CopyMatrix(const char* name, const Rows& dst, const Rows& src, aclrtMemcpyKind kind, OnStream stream)
{
    Transfer copy(name, stream);
    if (kind != ACL_MEMCPY_HOST_TO_DEVICE && kind != ACL_MEMCPY_DEVICE_TO_HOST &&
        (kind != ACL_MEMCPY_DEVICE_TO_DEVICE || !stream)) {
        return copy.Refuse("got the kind {}; it copies to a device or from one{}", static_cast<int>(kind),
                           stream ? ", or within one" : "");
    }
    if (dst.width > std::min(dst.pitch, src.pitch)) {
        return copy.Refuse("got a width of {} and the pitches {} and {}; no pitch may be less than the width",
                           dst.width, dst.pitch, src.pitch);
    }
    if (stream && (dst.width > kWidestRow || dst.height > kMostRows)) {
        return copy.Refuse("got {} rows of {} bytes; it takes at most {} of {}", dst.height, dst.width, kMostRows,
                           kWidestRow);
    }
    return Copy(copy, dst, src, kind);
}

template <class Word>
aclError Fill(const char* name, void* dst, size_t dstMax, Word word, size_t count, OnStream stream)
{
    Transfer fill(name, stream);
    const Rows rows(dst, std::min(count, SIZE_MAX / sizeof word) * sizeof word);
    if (!fill.Fits(rows.width, dstMax) || count == 0) {
        return fill.error;
    }
    const std::optional<Place> place = PlaceOf(fill, "destination", rows, false);
    if (!place) {
        return fill.error;
    }
    if (!place->allocation) {
        fill.Warn(FindingKind::Parameter,
                  "is undefined for memory that aclrtMalloc or aclrtMallocHost did not return; use memset");
    }
    if (sizeof word > 1 && place->kind != Place::Kind::Device) {
        fill.stream = nullptr; // the host fills its own memory with words at once
    }
    fill.Touch(rows, *place, check::Effect::Write);
    MarkWritten(fill.host, rows, *place);
    fill.Submit(place->kind == Place::Kind::Pageable);
    fill.lock.unlock();
    if constexpr (sizeof word == 1) {
        std::memset(dst, word, count);
    } else {
        for (size_t index = 0; index < count; ++index) {
            std::memcpy(rows.start + index * sizeof word, &word, sizeof word);
        }
    }
    return ACL_SUCCESS;
}

} // namespace
} // namespace fractile::host

using namespace fractile::host;

aclError aclrtMemcpy(void* dst, size_t dstMax, const void* src, size_t count, aclrtMemcpyKind /*kind*/)
{
    Transfer copy("aclrtMemcpy", std::nullopt);
    return copy.Fits(count, dstMax) ? Copy(copy, {dst, count}, {src, count}, ACL_MEMCPY_DEFAULT) : copy.error;
}

aclError aclrtMemcpyAsync(void* dst, size_t dstMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream)
{
    Transfer copy("aclrtMemcpyAsync", stream);
    return copy.Fits(count, dstMax) ? Copy(copy, {dst, count}, {src, count}, kind) : copy.error;
}

aclError aclrtMemcpy2d(void* dst, size_t dstPitch, const void* src, size_t srcPitch, size_t width, size_t height,
                       aclrtMemcpyKind kind)
{
    return CopyMatrix("aclrtMemcpy2d", {dst, width, height, dstPitch}, {src, width, height, srcPitch}, kind,
                      std::nullopt);
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dstPitch, const void* src, size_t srcPitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream)
{
    return CopyMatrix("aclrtMemcpy2dAsync", {dst, width, height, dstPitch}, {src, width, height, srcPitch}, kind,
                      stream);
}

aclError aclrtMemset(void* dst, size_t dstMax, int32_t byte, size_t count)
{
    return Fill("aclrtMemset", dst, dstMax, static_cast<uint8_t>(byte), count, std::nullopt);
}

aclError aclrtMemsetAsync(void* dst, size_t dstMax, int32_t byte, size_t count, aclrtStream stream)
{
    return Fill("aclrtMemsetAsync", dst, dstMax, static_cast<uint8_t>(byte), count, stream);
}

aclError aclrtMemsetD32(void* dst, size_t dstMax, uint32_t word, size_t words)
{
    return Fill("aclrtMemsetD32", dst, dstMax, word, words, std::nullopt);
}

aclError aclrtMemsetD32Async(void* dst, size_t dstMax, uint32_t word, size_t words, aclrtStream stream)
{
    return Fill("aclrtMemsetD32Async", dst, dstMax, word, words, stream);
}

aclError aclrtCmoAsync(void* pointer, size_t bytes, aclrtCmoType operation, aclrtStream stream)
{
    Call call("aclrtCmoAsync");
    if (operation != ACL_RT_CMO_TYPE_PREFETCH) {
        return call.Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                         "got the operation {}; it takes ACL_RT_CMO_TYPE_PREFETCH alone", static_cast<int>(operation));
    }
    if (call.StreamForWork(stream) != nullptr) {
        PlaceOf(call, "memory", {pointer, bytes}, true);
    }
    return call.error;
}
