// The host calls that allocate, copy and fill memory.
#include <cstring>

#include <fmt/format.h>

#include <fractile/runtime/options.hpp>

#include "device/memory/global_memory.hpp"
#include "device/report/publish.hpp"
#include "host/streams.hpp"

namespace fractile::device {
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
        return Reject(fmt::format("{} got a size of 0, and needs at least 1", AllocatorOf(owner)));
    }
    *pointer = memory::Allocate(bytes, owner);
    return *pointer != nullptr ? ACL_SUCCESS
                               : Reject(fmt::format("{} cannot get {} bytes from this machine, which has {} in all",
                                                    AllocatorOf(owner), bytes, memory::LargestAllocation()),
                                        ACL_ERROR_BAD_ALLOC);
}

aclError Free(const char* call, void* pointer, Owner owner)
{
    if (pointer == nullptr) {
        return ACL_ERROR_INVALID_PARAM;
    }
    const std::lock_guard lock(TheHost().mutex);
    if (TheHost().order.IsInUse(reinterpret_cast<uint64_t>(pointer))) {
        report::Drafts drafts;
        TheHost().order.Free(reinterpret_cast<uint64_t>(pointer), report::UnwindSite(), drafts);
        report::Publish(drafts);
    }
    return memory::Free(pointer, owner)
               ? ACL_SUCCESS
               : Reject(fmt::format("{} got a pointer that {} did not return, or that is freed already", call,
                                    AllocatorOf(owner)));
}

// The device side of a copy must lie in GM. The host side may be any memory, but is checked where it is ours.
bool IsAccessible(const char* call, const char* operand, const void* pointer, size_t count, bool onDevice)
{
    const auto address = reinterpret_cast<uint64_t>(pointer);
    const auto near = memory::AllocationNear(address);
    std::string text;
    if (pointer == nullptr) {
        text = "is a null pointer";
    } else if (!near) {
        text = onDevice ? "is not in GM; pass memory from aclrtMalloc, or another kind of copy" : "";
    } else if (near->freed) {
        text = "has been freed";
    } else if (!near->Holds(address, count)) {
        text = fmt::format("starts at byte {} of an allocation that has {} bytes",
                           static_cast<int64_t>(address - near->start), near->bytes);
    }
    if (!text.empty()) {
        report::PublishFromHost(Severity::Error, FindingKind::Bounds,
                                report::Say("{} of {} bytes: its {} {}", call, count, operand, text));
    }
    return text.empty();
}

// Empty for a call that returns only when it is done.
using OnStream = std::optional<aclrtStream>;

aclError CheckCall(const char* call, size_t dstMax, size_t count, OnStream stream)
{
    if (count > dstMax) {
        return Reject(fmt::format("{} got a count of {} bytes, more than the {} that the destination is said to have",
                                  call, count, dstMax));
    }
    const std::lock_guard lock(TheHost().mutex);
    return !stream || TheHost().FindStream(*stream) != nullptr ? ACL_SUCCESS : RejectStream(call);
}

void CheckOrder(const char* call, const void* dst, const void* src, size_t count, OnStream stream)
{
    if (!CurrentOptions().check) {
        return;
    }
    check::GmUse use;
    const report::Site* site = report::UnwindSite();
    for (const auto& [pointer, effect] : {std::pair(src, check::Effect::Read), std::pair(dst, check::Effect::Write)}) {
        const auto address = reinterpret_cast<uint64_t>(pointer);
        if (const auto allocation = memory::AllocationNear(address); allocation && allocation->owner == Owner::Device) {
            use[allocation->start].touches.push_back(
                {.range = units::Range::Of({Space::GM, address}, count), .site = site, .call = call, .effect = effect});
        }
    }
    const std::lock_guard lock(TheHost().mutex);
    const Stream* found = stream ? TheHost().FindStream(*stream) : nullptr;
    TheHost().AddWork(found != nullptr ? found->number : check::StreamOrder::kHost, use);
}

aclError Copy(const char* call, void* dst, size_t dstMax, const void* src, size_t count, aclrtMemcpyKind kind,
              OnStream stream)
{
    if (const aclError error = CheckCall(call, dstMax, count, stream); error != ACL_SUCCESS || count == 0) {
        return error;
    }
    const bool toDevice = kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
    const bool fromDevice = kind == ACL_MEMCPY_DEVICE_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
    if (!IsAccessible(call, "destination", dst, count, toDevice) ||
        !IsAccessible(call, "source", src, count, fromDevice)) {
        return ACL_ERROR_INVALID_PARAM;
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
    CheckOrder(call, dst, nullptr, count, stream);
    std::memset(dst, byte, count);
    return ACL_SUCCESS;
}

} // namespace
} // namespace fractile::device

using namespace fractile::device;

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
