// The host calls that allocate, pin, describe and free memory.
#include "host/allocations.hpp"

#include <unistd.h>

#include <fractile/runtime/cpu_debug.hpp>

namespace fractile::host {
namespace {

using memory::Owner;

constexpr uint64_t kPinnedAlignment = 4096;

enum class Variant : uint8_t {
    Usual,
    OnlyRounded,        // aclrtMallocAlign32 adds no spare bytes
    HostStoresDirectly, // GmAlloc: such stores are not seen, so no byte counts as unwritten
};

aclError Allocate(const char* name, void** pointer, size_t bytes, Owner owner,
                  const aclrtMallocConfig* config = nullptr, Variant variant = Variant::Usual)
{
    Call call(name);
    if (!call.IsNotNull(pointer, "result")) {
        return call.error;
    }
    *pointer = nullptr;
    if (bytes == 0) {
        return call.Refuse("got a size of 0, and needs at least 1");
    }
    const Context* context = call.CurrentContext();
    if (context == nullptr ||
        (config != nullptr && config->numAttrs != 0 && !call.IsNotNull(config->attrs, "attributes"))) {
        return call.error;
    }
    for (size_t index = 0; config != nullptr && index < config->numAttrs; ++index) {
        const auto& [kind, value] = config->attrs[index];
        if (kind == ACL_RT_MEM_ATTR_DEVICE_ID && value.deviceId != static_cast<uint32_t>(context->card)) {
            return call.Refuse("got device {}, and this thread uses device {}", value.deviceId, context->card);
        }
    }
    *pointer = call.host.gm.Allocate(bytes, owner, context->card, variant == Variant::OnlyRounded);
    if (*pointer == nullptr) {
        return call.Fail(
            ACL_ERROR_RT_MEMORY_ALLOCATION, "cannot get {} bytes from this machine, which has {} in all{}", bytes,
            memory::LargestAllocation(),
            bytes > memory::LargestAllocation() ? "" : "; free some memory, or raise the limit that `ulimit -v` sets");
    }
    if (owner == Owner::Device) {
        call.host.order.Allocate();
        if (call.host.options.check && ScopedHost() == nullptr && HasKernels()) {
            call.host.gate.Add(*pointer, bytes);
        }
        call.host.cards[context->card].allocatedBytes += bytes;
        if (variant != Variant::HostStoresDirectly) {
            call.host.cards[context->card].unwritten.Track(reinterpret_cast<uint64_t>(*pointer));
        }
    }
    return ACL_SUCCESS;
}

// It needs no context, since programs free from destructors that run after their last reset.
aclError Free(const char* name, void* pointer, Owner owner, bool waits)
{
    if (pointer == nullptr) {
        return ACL_ERROR_INVALID_PARAM;
    }
    Call call(name);
    Host& host = call.host;
    const auto allocation = host.gm.Near(reinterpret_cast<uint64_t>(pointer));
    if (!allocation || allocation->start != reinterpret_cast<uint64_t>(pointer) || allocation->owner != owner ||
        allocation->freed) {
        return call.Refuse("got a pointer that {} did not return, or that is freed already",
                           name == std::string_view("GmFree") ? "GmAlloc"
                           : owner == Owner::Device           ? "aclrtMalloc"
                                                              : "aclrtMallocHost");
    }
    const aclError waited = waits ? host.SynchroniseCard(allocation->card) : ACL_SUCCESS;
    host.pinnedCopies.CompleteBefore({pointer, allocation->bytes}, true);
    report::Drafts drafts;
    host.order.Free(name, allocation->start, drafts);
    report::Publish(drafts);
    host.cards[allocation->card].unwritten.Forget(allocation->start);
    host.gate.Remove(pointer);
    host.gm.Free(pointer, owner);
    host.cards[allocation->card].allocatedBytes -= owner == Owner::Device ? allocation->bytes : 0;
    return call.ReturnFromWait(waited);
}

// Whether any of these bytes is among those that the program has pinned itself.
bool IsRegistered(const Host& host, uintptr_t start, uint64_t bytes)
{
    const auto after = host.registeredBytes.lower_bound(start + bytes);
    return after != host.registeredBytes.begin() && std::prev(after)->first + std::prev(after)->second > start;
}

} // namespace

Place PlaceOf(Host& host, const void* pointer)
{
    const auto address = reinterpret_cast<uintptr_t>(pointer);
    if (const auto near = host.gm.Near(address)) {
        return {near->owner == Owner::Device ? Place::Kind::Device : Place::Kind::Pinned, near};
    }
    return {IsRegistered(host, address, 1) ? Place::Kind::Pinned : Place::Kind::Pageable, std::nullopt};
}

std::optional<Place> PlaceOf(Call& call, const char* operand, const Rows& rows, bool mustBeInGm)
{
    const Place place = PlaceOf(call.host, rows.start);
    const auto& near = place.allocation;
    report::Message fault;
    if (rows.start == nullptr) {
        fault = "is a null pointer";
    } else if (mustBeInGm && place.kind != Place::Kind::Device) {
        fault = "is not in GM; pass memory from aclrtMalloc, or another kind of copy";
    } else if (near && near->freed) {
        fault = "has been freed";
    } else if (near && !near->Holds(rows.Address(), rows.Span())) {
        fault = report::Say("starts at byte {} of an allocation that has {} bytes",
                            static_cast<int64_t>(rows.Address() - near->start), near->bytes);
    } else {
        return place;
    }
    call.Fail(ACL_ERROR_INVALID_PARAM, FindingKind::Bounds, Severity::Error,
              report::Say("of {} bytes: its {} {}", rows.Span(), operand, fault));
    return std::nullopt;
}

} // namespace fractile::host

using namespace fractile::host;

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/)
{
    return Allocate("aclrtMalloc", pointer, bytes, Owner::Device);
}

aclError aclrtMallocAlign32(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/)
{
    return Allocate("aclrtMallocAlign32", pointer, bytes, Owner::Device, nullptr, Variant::OnlyRounded);
}

aclError aclrtMallocCached(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/)
{
    return Allocate("aclrtMallocCached", pointer, bytes, Owner::Device);
}

aclError aclrtMallocWithCfg(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/, aclrtMallocConfig* config)
{
    return Allocate("aclrtMallocWithCfg", pointer, bytes, Owner::Device, config);
}

aclError aclrtMallocHost(void** pointer, size_t bytes)
{
    return Allocate("aclrtMallocHost", pointer, bytes, Owner::Host);
}

aclError aclrtMallocHostWithCfg(void** pointer, uint64_t bytes, aclrtMallocConfig* config)
{
    return Allocate("aclrtMallocHostWithCfg", pointer, bytes, Owner::Host, config);
}

aclError aclrtFree(void* pointer) { return Free("aclrtFree", pointer, Owner::Device, false); }
aclError aclrtFreeWithDevSync(void* pointer) { return Free("aclrtFreeWithDevSync", pointer, Owner::Device, true); }
aclError aclrtFreeHost(void* pointer) { return Free("aclrtFreeHost", pointer, Owner::Host, false); }
aclError aclrtFreeHostWithDevSync(void* pointer)
{
    return Free("aclrtFreeHostWithDevSync", pointer, Owner::Host, true);
}

void* AscendC::GmAlloc(size_t bytes)
{
    CurrentHost().gate.LeaveOpen(); // a CPU debug program uses GM as its own
    void* pointer = nullptr;
    // Tests ask for their tiling's workspace even if it is empty.
    Allocate("GmAlloc", &pointer, std::max<size_t>(bytes, 1), Owner::Device, nullptr, Variant::HostStoresDirectly);
    return pointer;
}

void AscendC::GmFree(void* pointer) { Free("GmFree", pointer, Owner::Device, false); }

aclError aclrtHostRegisterV2(void* pointer, uint64_t bytes, uint32_t flags)
{
    Call call("aclrtHostRegisterV2");
    const auto start = reinterpret_cast<uintptr_t>(pointer);
    if (!call.IsNotNull(pointer, "memory") || call.CurrentContext() == nullptr) {
        return call.error;
    }
    if (flags != ACL_HOST_REG_PINNED) {
        return call.Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                         "got the flags {:#x}; kernels reach only GM here, so it takes ACL_HOST_REG_PINNED alone",
                         flags);
    }
    if (start % kPinnedAlignment != 0 || bytes == 0 || start + bytes < start) {
        return call.Refuse("got {} bytes at {}; it needs at least 1, from a multiple of {}", bytes, pointer,
                           kPinnedAlignment);
    }
    if (call.host.gm.Near(start) || IsRegistered(call.host, start, bytes)) {
        return call.Fail(ACL_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "got memory that is pinned already, or is GM");
    }
    call.host.registeredBytes[start] = bytes;
    return ACL_SUCCESS;
}

aclError aclrtHostUnregister(void* pointer)
{
    Call call("aclrtHostUnregister");
    const auto registered = call.host.registeredBytes.extract(reinterpret_cast<uintptr_t>(pointer));
    if (!registered) {
        return call.Fail(ACL_ERROR_HOST_MEMORY_NOT_REGISTERED, "got a pointer that aclrtHostRegisterV2 has not pinned");
    }
    call.host.pinnedCopies.CompleteBefore({pointer, registered.mapped()}, true);
    return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr kind, size_t* freeBytes, size_t* totalBytes)
{
    Call call("aclrtGetMemInfo");
    const Context* context = call.CurrentContext();
    if (context == nullptr || !call.IsNotNull(freeBytes, "result")) {
        return call.error;
    }
    const bool isDdr = kind == ACL_DDR_MEM || kind == ACL_DDR_MEM_HUGE || kind == ACL_DDR_MEM_NORMAL ||
                       kind == ACL_DDR_MEM_P2P_HUGE || kind == ACL_DDR_MEM_P2P_NORMAL;
    const uint64_t total = isDdr ? 0 : fractile::memory::LargestAllocation();
    *freeBytes = total - std::min(total, call.host.cards[context->card].allocatedBytes);
    return call.Return(totalBytes, total);
}

aclError aclrtPointerGetAttributes(const void* pointer, aclrtPtrAttributes* attributes)
{
    Call call("aclrtPointerGetAttributes");
    if (!call.IsNotNull(pointer, "memory")) {
        return call.error;
    }
    const auto [kind, near] = PlaceOf(call.host, pointer);
    aclrtMemLocation location = {0, ACL_MEM_LOCATION_TYPE_UNREGISTERED};
    if (near && !near->freed && near->Holds(reinterpret_cast<uintptr_t>(pointer), 1)) {
        location = kind == Place::Kind::Device
                       ? aclrtMemLocation{static_cast<uint32_t>(near->card), ACL_MEM_LOCATION_TYPE_DEVICE}
                       : aclrtMemLocation{0, ACL_MEM_LOCATION_TYPE_HOST};
    }
    return call.Return(attributes, {location, static_cast<uint32_t>(sysconf(_SC_PAGESIZE)), {}});
}
