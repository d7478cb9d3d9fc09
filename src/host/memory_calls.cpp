// The host calls that allocate, copy and fill memory.
#include <cstring>

#include "host/host.hpp"

namespace fractile::host {
namespace {

using memory::Owner;

const char* AllocatorOf(Owner owner) { return owner == Owner::Device ? "aclrtMalloc" : "aclrtMallocHost"; }

aclError Allocate(void** pointer, size_t bytes, Owner owner)
{
    if (pointer == nullptr) {
        return RejectNull(AllocatorOf(owner));
    }
    *pointer = nullptr;
    if (bytes == 0) {
        return Reject(report::Say("{} got a size of 0, and needs at least 1", AllocatorOf(owner)));
    }
    Host& host = CurrentHost();
    if (owner == Owner::Device) {
        const std::lock_guard lock(host.mutex);
        host.order.Allocate();
    }
    *pointer = host.gm.Allocate(bytes, owner, host.CurrentCard().number);
    return *pointer != nullptr ? ACL_SUCCESS
                               : Reject(report::Say("{} cannot get {} bytes from this machine, which has {} in all",
                                                    AllocatorOf(owner), bytes, memory::LargestAllocation()),
                                        ACL_ERROR_BAD_ALLOC);
}

aclError Free(const char* call, void* pointer, Owner owner)
{
    if (pointer == nullptr) {
        return ACL_ERROR_INVALID_PARAM;
    }
    Host& host = CurrentHost();
    const std::lock_guard lock(host.mutex);
    report::Drafts drafts;
    host.order.Free(reinterpret_cast<uint64_t>(pointer), drafts);
    report::Publish(drafts);
    return host.gm.Free(pointer, owner)
               ? ACL_SUCCESS
               : Reject(report::Say("{} got a pointer that {} did not return, or that is freed already", call,
                                    AllocatorOf(owner)));
}

// The device side of a copy must lie in GM. The host side may be any memory, but is checked where it is ours.
bool IsAccessible(const char* call, const char* operand, const void* pointer, size_t count, bool onDevice)
{
    const auto address = reinterpret_cast<uint64_t>(pointer);
    const auto near = CurrentHost().gm.Near(address);
    report::Message fault;
    if (pointer == nullptr) {
        fault = "is a null pointer";
    } else if (!near) {
        fault = onDevice ? "is not in GM; pass memory from aclrtMalloc, or another kind of copy" : "";
    } else if (near->freed) {
        fault = "has been freed";
    } else if (!near->Holds(address, count)) {
        fault = report::Say("starts at byte {} of an allocation that has {} bytes",
                            static_cast<int64_t>(address - near->start), near->bytes);
    }
    if (!fault.text.empty()) {
        report::PublishFromHost(Severity::Error, FindingKind::Bounds,
                                report::Say("{} of {} bytes: its {} {}", call, count, operand, fault));
    }
    return fault.text.empty();
}

// Empty for a call that returns only when it is done.
using OnStream = std::optional<aclrtStream>;

aclError CheckCall(const char* call, size_t dstMax, size_t count, OnStream stream)
{
    if (count > dstMax) {
        return Reject(report::Say("{} got a count of {} bytes, more than the {} that the destination is said to have",
                                  call, count, dstMax));
    }
    const std::lock_guard lock(CurrentHost().mutex);
    return stream ? CheckStream(call, *stream) : ACL_SUCCESS;
}

std::optional<memory::Allocation> AllocationAt(const void* pointer)
{
    return CurrentHost().gm.Near(reinterpret_cast<uint64_t>(pointer));
}

void CheckOrder(const char* call, const void* dst, const void* src, size_t count, OnStream stream)
{
    Host& host = CurrentHost();
    if (!host.options.check) {
        return;
    }
    check::GmUse use;
    const report::Site* site = report::UnwindSite();
    bool pageable = false;
    for (const auto& [pointer, effect] : {std::pair(src, check::Effect::Read), std::pair(dst, check::Effect::Write)}) {
        const auto allocation = AllocationAt(pointer);
        pageable = pageable || (pointer != nullptr && !allocation);
        if (allocation && allocation->owner == Owner::Device) {
            const auto range = units::Range::Of({Space::GM, reinterpret_cast<uint64_t>(pointer)}, count);
            use[allocation->start].touches.push_back({.range = range, .site = site, .call = call, .effect = effect});
        }
    }
    const std::lock_guard lock(host.mutex);
    const Stream* found = stream ? host.FindStream(*stream) : nullptr;
    host.AddWork(found != nullptr ? found->number : check::StreamOrder::kHost, use);
    // With host memory that is not from aclrtMallocHost, an asynchronous copy returns only when it is done.
    if (found != nullptr && pageable) {
        host.order.Await(check::StreamOrder::kHost, host.order.ClockOf(found->number));
    }
}

aclError Copy(const char* call, void* dst, size_t dstMax, const void* src, size_t count, aclrtMemcpyKind kind,
              OnStream stream)
{
    if (const aclError error = CheckCall(call, dstMax, count, stream); error != ACL_SUCCESS || count == 0) {
        return error;
    }
    if (stream && kind == ACL_MEMCPY_HOST_TO_HOST) {
        return Reject(report::Say("{} cannot copy from host to host; use aclrtMemcpy", call),
                      ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    }
    const bool toDevice = kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
    const bool fromDevice = kind == ACL_MEMCPY_DEVICE_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
    if (!IsAccessible(call, "destination", dst, count, toDevice) ||
        !IsAccessible(call, "source", src, count, fromDevice)) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (toDevice && fromDevice && AllocationAt(dst)->card != AllocationAt(src)->card) {
        return Reject(report::Say("{} cannot copy from device {} to device {}; copy through the host", call,
                                  AllocationAt(src)->card, AllocationAt(dst)->card),
                      ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
    }
    CheckOrder(call, dst, src, count, stream);
    std::memmove(dst, src, count);
    return ACL_SUCCESS;
}

aclError Fill(const char* call, void* dst, size_t dstMax, int32_t byte, size_t count, OnStream stream)
{
    if (const aclError error = CheckCall(call, dstMax, count, stream); error != ACL_SUCCESS || count == 0) {
        return error;
    }
    if (!IsAccessible(call, "destination", dst, count, false)) {
        return ACL_ERROR_INVALID_PARAM;
    }
    if (!AllocationAt(dst)) {
        report::PublishFromHost(Severity::Warning, FindingKind::Parameter,
                                report::Say("{} is undefined for memory that aclrtMalloc or aclrtMallocHost did not "
                                            "return; use memset",
                                            call));
    }
    CheckOrder(call, dst, nullptr, count, stream);
    std::memset(dst, byte, count);
    return ACL_SUCCESS;
}

} // namespace
} // namespace fractile::host

using namespace fractile::host;

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/)
{
    return Allocate(pointer, bytes, Owner::Device);
}
aclError aclrtMallocHost(void** pointer, size_t bytes) { return Allocate(pointer, bytes, Owner::Host); }
aclError aclrtFree(void* pointer) { return Free("aclrtFree", pointer, Owner::Device); }
aclError aclrtFreeHost(void* pointer) { return Free("aclrtFreeHost", pointer, Owner::Host); }

aclError aclrtMemcpy(void* dst, size_t dstMax, const void* src, size_t count, aclrtMemcpyKind kind)
{
    return Copy("aclrtMemcpy", dst, dstMax, src, count, kind, std::nullopt);
}

aclError aclrtMemcpyAsync(void* dst, size_t dstMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream)
{
    return Copy("aclrtMemcpyAsync", dst, dstMax, src, count, kind, stream);
}

aclError aclrtMemset(void* dst, size_t dstMax, int32_t byte, size_t count)
{
    return Fill("aclrtMemset", dst, dstMax, byte, count, std::nullopt);
}

aclError aclrtMemsetAsync(void* dst, size_t dstMax, int32_t byte, size_t count, aclrtStream stream)
{
    return Fill("aclrtMemsetAsync", dst, dstMax, byte, count, stream);
}
