// The host calls for the device, contexts, streams and events.
#include <algorithm>
#include <utility>

#include "host/host.hpp"

namespace fractile::host {
namespace {

// This thread's host, for as long as one call has it to itself.
struct Locked {
    Host* operator->() const { return &host; }

    Host& host = CurrentHost();
    std::lock_guard<std::mutex> lock{host.mutex};
};

aclError RejectStream(const char* call)
{
    return Reject(report::Say("{} got a stream that aclrtCreateStream did not make, or that is destroyed", call));
}

aclError RejectEvent(const char* call)
{
    return Reject(report::Say("{} got an event that aclrtCreateEvent did not make, or that is destroyed", call));
}

aclError RejectContext(const char* call)
{
    return Reject(report::Say("{} got a context that aclrtCreateContext did not make, or that is destroyed", call));
}

aclError CheckDevice(const char* call, int32_t device)
{
    const size_t count = CurrentHost().cards.size();
    return static_cast<size_t>(device) < count
               ? ACL_SUCCESS
               : Reject(report::Say("{} got device {}; it must be in 0..{}", call, device, count - 1));
}

template <class Value>
aclError Return(const char* call, Value* result, Value value)
{
    if (result == nullptr) {
        return RejectNull(call);
    }
    *result = value;
    return ACL_SUCCESS;
}

aclError SynchroniseCard(Host& host, Card& card)
{
    aclError error = host.Synchronise(card.defaultStream);
    for (const auto& [handle, stream] : host.streams) {
        error = stream->card == card.number ? std::max(error, host.Synchronise(*stream)) : error;
    }
    return error;
}

// The last reset waits for the card's work, and destroys its streams unless a context of the program's may own them.
aclError Reset(const char* call, int32_t device, bool force)
{
    if (const aclError error = CheckDevice(call, device); error != ACL_SUCCESS) {
        return error;
    }
    const Locked host;
    Card& card = host->cards[device];
    card.users = force ? 0 : std::max<int64_t>(card.users - 1, 0);
    if (card.users == 0) {
        SynchroniseCard(host.host, card);
        const auto isOnCard = [&](const auto& entry) { return entry.second->card == device; };
        if (std::ranges::none_of(host->contexts, isOnCard)) {
            std::erase_if(host->streams, isOnCard);
        }
    }
    return ACL_SUCCESS;
}

} // namespace

aclError Reject(const report::Message& why, aclError error)
{
    report::PublishFromHost(Severity::Warning, FindingKind::Parameter, report::Say("{}; it returns {}", why, error));
    return error;
}

aclError RejectNull(const char* call) { return Reject(report::Say("{} got a null pointer for its result", call)); }

aclError CheckStream(const char* call, aclrtStream handle)
{
    const Stream* stream = CurrentHost().FindStream(handle);
    const int32_t current = CurrentHost().CurrentCard().number;
    if (stream != nullptr && stream->card != current) {
        return Reject(
            report::Say("{} got a stream of device {}, and this thread uses device {}; call aclrtSetDevice first", call,
                        stream->card, current),
            ACL_ERROR_RT_STREAM_CONTEXT);
    }
    return stream != nullptr ? ACL_SUCCESS : RejectStream(call);
}

} // namespace fractile::host

using namespace fractile::host;

aclError aclInit(const char* /*configPath*/)
{
    const Locked host;
    if (host->badEnvironment) {
        return ACL_ERROR_INVALID_PARAM;
    }
    return std::exchange(host->initialised, true) ? ACL_ERROR_REPEAT_INITIALIZE : ACL_SUCCESS;
}

aclError aclFinalize()
{
    Locked()->initialised = false;
    return ACL_SUCCESS;
}

aclError aclrtGetDeviceCount(uint32_t* count)
{
    return Return("aclrtGetDeviceCount", count, static_cast<uint32_t>(CurrentHost().cards.size()));
}

aclError aclrtGetDevice(int32_t* device)
{
    return Return("aclrtGetDevice", device, CurrentHost().CurrentCard().number);
}

// Cross-core flags need no registers here, but kernels read a word at this address.
aclError aclrtGetHardwareSyncAddr(void** address)
{
    static constexpr uint64_t kRegisters = 0;
    return Return("aclrtGetHardwareSyncAddr", address, static_cast<void*>(const_cast<uint64_t*>(&kRegisters)));
}

aclError aclrtSetDevice(int32_t device)
{
    const aclError error = CheckDevice("aclrtSetDevice", device);
    if (const Locked host; error == ACL_SUCCESS) {
        host->Choose(device);
        ++host->CurrentCard().users;
    }
    return error;
}

aclError aclrtResetDevice(int32_t device) { return Reset("aclrtResetDevice", device, false); }
aclError aclrtResetDeviceForce(int32_t device) { return Reset("aclrtResetDeviceForce", device, true); }

aclError aclrtSynchronizeDevice()
{
    const Locked host;
    return SynchroniseCard(host.host, host->CurrentCard());
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device)
{
    if (const aclError error = CheckDevice("aclrtCreateContext", device); error != ACL_SUCCESS || context == nullptr) {
        return error != ACL_SUCCESS ? error : RejectNull("aclrtCreateContext");
    }
    *context = Locked()->contexts.Create({device});
    return aclrtSetCurrentContext(*context);
}

aclError aclrtSetCurrentContext(aclrtContext context)
{
    const Locked host;
    const Context* found = host->contexts.Find(context);
    if (found == nullptr) {
        return RejectContext("aclrtSetCurrentContext");
    }
    host->Choose(found->card);
    return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context)
{
    return Locked()->contexts.erase(context) != 0 ? ACL_SUCCESS : RejectContext("aclrtDestroyContext");
}

aclError aclrtCreateStream(aclrtStream* stream)
{
    if (stream == nullptr) {
        return RejectNull("aclrtCreateStream");
    }
    const Locked host;
    *stream = host->streams.Create({++host->lastStreamNumber, host->CurrentCard().number});
    return ACL_SUCCESS;
}

aclError aclrtDestroyStream(aclrtStream stream)
{
    const Locked host;
    Stream* found = host->streams.Find(stream);
    if (found == nullptr) {
        return RejectStream("aclrtDestroyStream");
    }
    host->Synchronise(*found);
    host->order.Forget(found->number);
    host->streams.erase(stream);
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeStream(aclrtStream stream)
{
    const Locked host;
    Stream* found = host->FindStream(stream);
    return found == nullptr ? RejectStream("aclrtSynchronizeStream") : host->Synchronise(*found);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event)
{
    const Locked host;
    Stream* waiting = host->FindStream(stream);
    const Event* awaited = host->events.Find(event);
    if (waiting == nullptr || awaited == nullptr) {
        return waiting == nullptr ? RejectStream("aclrtStreamWaitEvent") : RejectEvent("aclrtStreamWaitEvent");
    }
    host->order.Await(waiting->number, awaited->clock);
    waiting->modelledSeconds = std::max(waiting->modelledSeconds, awaited->modelledSeconds);
    return ACL_SUCCESS;
}

aclError aclrtCreateEvent(aclrtEvent* event)
{
    if (event == nullptr) {
        return RejectNull("aclrtCreateEvent");
    }
    *event = Locked()->events.Create({});
    return ACL_SUCCESS;
}

aclError aclrtDestroyEvent(aclrtEvent event)
{
    return Locked()->events.erase(event) != 0 ? ACL_SUCCESS : RejectEvent("aclrtDestroyEvent");
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream)
{
    const Locked host;
    const Stream* source = host->FindStream(stream);
    Event* recorded = host->events.Find(event);
    if (source == nullptr || recorded == nullptr) {
        return source == nullptr ? RejectStream("aclrtRecordEvent") : RejectEvent("aclrtRecordEvent");
    }
    *recorded = {host->order.ClockOf(source->number), std::chrono::steady_clock::now(), source->modelledSeconds};
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent event)
{
    const Locked host;
    const Event* awaited = host->events.Find(event);
    if (awaited == nullptr) {
        return RejectEvent("aclrtSynchronizeEvent");
    }
    host->order.Await(fractile::check::StreamOrder::kHost, awaited->clock);
    return ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end)
{
    const Locked host;
    const Event* first = host->events.Find(start);
    const Event* last = host->events.Find(end);
    if (first == nullptr || last == nullptr) {
        return RejectEvent("aclrtEventElapsedTime");
    }
    if (!first->recordedAt || !last->recordedAt) {
        return Reject("aclrtEventElapsedTime got an event that aclrtRecordEvent has not recorded");
    }
    const double seconds = host->options.Estimates()
                               ? last->modelledSeconds - first->modelledSeconds
                               : std::chrono::duration<double>(*last->recordedAt - *first->recordedAt).count();
    return Return("aclrtEventElapsedTime", milliseconds, static_cast<float>(seconds * 1000));
}
