// The host calls for the device, contexts, streams and events.
#include "host/streams.hpp"

#include <utility>

#include <fmt/format.h>

#include <fractile/runtime/options.hpp>

#include "device/report/publish.hpp"

namespace fractile::device {

// Never destroyed: programs clean up from static destructors.
Host& TheHost()
{
    static auto& host = *new Host;
    return host;
}

aclError Host::Synchronise(Stream& stream)
{
    order.Await(check::StreamOrder::kHost, order.ClockOf(stream.number));
    return std::exchange(stream.error, ACL_SUCCESS);
}

void Host::AddWork(uint64_t stream, const check::GmUse& use)
{
    report::Drafts drafts;
    order.Add(stream, use, drafts);
    report::Publish(drafts);
}

aclError Reject(const std::string& text, aclError error)
{
    report::PublishFromHost(Severity::Warning, FindingKind::Parameter, report::Say("{}; it returns {}", text, error));
    return error;
}

aclError RejectNull(const char* call) { return Reject(fmt::format("{} got a null pointer for its result", call)); }

aclError RejectStream(const char* call)
{
    return Reject(fmt::format("{} got a stream that aclrtCreateStream did not make, or that is destroyed", call));
}

namespace {

aclError RejectEvent(const char* call)
{
    return Reject(fmt::format("{} got an event that aclrtCreateEvent did not make, or that is destroyed", call));
}

aclError RejectContext(const char* call)
{
    return Reject(fmt::format("{} got a context that aclrtCreateContext did not make, or that is destroyed", call));
}

aclError CheckDevice(const char* call, int32_t device)
{
    return device == 0 ? ACL_SUCCESS : Reject(fmt::format("{} got device {}, and the only one is 0", call, device));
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

template <class Object>
aclError Create(const char* call, void** handle, Handles<Object>& handles)
{
    const std::lock_guard lock(TheHost().mutex);
    Object object;
    if constexpr (std::is_same_v<Object, Stream>) {
        object.number = ++TheHost().lastStreamNumber;
    }
    return handle == nullptr ? RejectNull(call) : Return(call, handle, handles.Create(object));
}

} // namespace
} // namespace fractile::device

using namespace fractile::device;

aclError aclInit(const char* /*configPath*/)
{
    // A mistyped variable should stop the program here, not after it has prepared its data.
    fractile::CurrentOptions();
    const std::lock_guard lock(TheHost().mutex);
    return std::exchange(TheHost().initialised, true) ? ACL_ERROR_REPEAT_INITIALIZE : ACL_SUCCESS;
}

aclError aclFinalize()
{
    const std::lock_guard lock(TheHost().mutex);
    TheHost().initialised = false;
    return ACL_SUCCESS;
}

aclError aclrtGetDeviceCount(uint32_t* count) { return Return("aclrtGetDeviceCount", count, 1U); }
aclError aclrtGetDevice(int32_t* device) { return Return("aclrtGetDevice", device, 0); }
aclError aclrtSetDevice(int32_t device) { return CheckDevice("aclrtSetDevice", device); }
aclError aclrtResetDevice(int32_t device) { return CheckDevice("aclrtResetDevice", device); }

aclError aclrtSynchronizeDevice()
{
    Host& host = TheHost();
    const std::lock_guard lock(host.mutex);
    aclError error = host.Synchronise(host.defaultStream);
    for (const auto& [handle, stream] : host.streams.All()) {
        error = std::max(error, host.Synchronise(*stream));
    }
    return error;
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device)
{
    const aclError error = CheckDevice("aclrtCreateContext", device);
    return error != ACL_SUCCESS ? error : Create("aclrtCreateContext", context, TheHost().contexts);
}

aclError aclrtSetCurrentContext(aclrtContext context)
{
    const std::lock_guard lock(TheHost().mutex);
    return TheHost().contexts.Find(context) != nullptr ? ACL_SUCCESS : RejectContext("aclrtSetCurrentContext");
}

aclError aclrtDestroyContext(aclrtContext context)
{
    const std::lock_guard lock(TheHost().mutex);
    return TheHost().contexts.Destroy(context) ? ACL_SUCCESS : RejectContext("aclrtDestroyContext");
}

aclError aclrtCreateStream(aclrtStream* stream) { return Create("aclrtCreateStream", stream, TheHost().streams); }

aclError aclrtDestroyStream(aclrtStream stream)
{
    const std::lock_guard lock(TheHost().mutex);
    Stream* found = TheHost().streams.Find(stream);
    if (found == nullptr) {
        return RejectStream("aclrtDestroyStream");
    }
    TheHost().Synchronise(*found);
    TheHost().order.Forget(found->number);
    TheHost().streams.Destroy(stream);
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeStream(aclrtStream stream)
{
    const std::lock_guard lock(TheHost().mutex);
    Stream* found = TheHost().FindStream(stream);
    return found == nullptr ? RejectStream("aclrtSynchronizeStream") : TheHost().Synchronise(*found);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event)
{
    const std::lock_guard lock(TheHost().mutex);
    Stream* waiting = TheHost().FindStream(stream);
    const Event* awaited = TheHost().events.Find(event);
    if (waiting == nullptr || awaited == nullptr) {
        return waiting == nullptr ? RejectStream("aclrtStreamWaitEvent") : RejectEvent("aclrtStreamWaitEvent");
    }
    TheHost().order.Await(waiting->number, awaited->clock);
    waiting->modelledSeconds = std::max(waiting->modelledSeconds, awaited->modelledSeconds);
    return ACL_SUCCESS;
}

aclError aclrtCreateEvent(aclrtEvent* event) { return Create("aclrtCreateEvent", event, TheHost().events); }

aclError aclrtDestroyEvent(aclrtEvent event)
{
    const std::lock_guard lock(TheHost().mutex);
    return TheHost().events.Destroy(event) ? ACL_SUCCESS : RejectEvent("aclrtDestroyEvent");
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream)
{
    const std::lock_guard lock(TheHost().mutex);
    const Stream* source = TheHost().FindStream(stream);
    Event* recorded = TheHost().events.Find(event);
    if (source == nullptr || recorded == nullptr) {
        return source == nullptr ? RejectStream("aclrtRecordEvent") : RejectEvent("aclrtRecordEvent");
    }
    *recorded = {TheHost().order.ClockOf(source->number), std::chrono::steady_clock::now(), source->modelledSeconds};
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent event)
{
    const std::lock_guard lock(TheHost().mutex);
    const Event* awaited = TheHost().events.Find(event);
    if (awaited == nullptr) {
        return RejectEvent("aclrtSynchronizeEvent");
    }
    TheHost().order.Await(fractile::check::StreamOrder::kHost, awaited->clock);
    return ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end)
{
    const std::lock_guard lock(TheHost().mutex);
    const Event* first = TheHost().events.Find(start);
    const Event* last = TheHost().events.Find(end);
    if (first == nullptr || last == nullptr) {
        return RejectEvent("aclrtEventElapsedTime");
    }
    if (!first->recordedAt || !last->recordedAt) {
        return Reject("aclrtEventElapsedTime got an event that aclrtRecordEvent has not recorded");
    }
    const double seconds = fractile::CurrentOptions().Estimates()
                               ? last->modelledSeconds - first->modelledSeconds
                               : std::chrono::duration<double>(*last->recordedAt - *first->recordedAt).count();
    return Return("aclrtEventElapsedTime", milliseconds, static_cast<float>(seconds * 1000));
}
