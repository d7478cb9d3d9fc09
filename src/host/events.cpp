// The host calls for events.
#include "host/call.hpp"

namespace fractile::host {
namespace {

constexpr uint32_t kPlainEventFlags = ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE;

Event* EventOf(Call& call, aclrtEvent handle)
{
    return call.Find(call.host.events, handle, "an event", "aclrtCreateEvent");
}

aclError CreateEvent(const char* name, aclrtEvent* event, uint32_t flags, bool isReusable)
{
    Call call(name);
    if (flags == 0 || (flags & ~kPlainEventFlags) != 0) {
        return call.Fail(flags == 0 ? ACL_ERROR_INVALID_PARAM : ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                         "got the flags {:#x}; it takes ACL_EVENT_SYNC, ACL_EVENT_TIME_LINE and "
                         "ACL_EVENT_CAPTURE_STREAM_PROGRESS",
                         flags);
    }
    if (const Context* context = call.IsNotNull(event, "result") ? call.CurrentContext() : nullptr) {
        *event = call.host.events.Create({.card = context->card, .flags = flags, .isReusable = isReusable}).handle;
    }
    return call.error;
}

// The other flag is for a stream that is being captured into a graph.
bool IsDefaultFlag(Call& call, uint32_t flag)
{
    if (flag != 0) {
        call.Fail(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "got the flag {}; outside a capture it must be 0", flag);
    }
    return flag == 0;
}

aclError RecordEvent(const char* name, aclrtEvent handle, aclrtStream onStream, uint32_t flag)
{
    Call call(name);
    Event* event = IsDefaultFlag(call, flag) ? EventOf(call, handle) : nullptr;
    Stream* stream = event != nullptr ? call.StreamForWork(onStream) : nullptr;
    if (stream == nullptr) {
        return call.error;
    }
    if (event->card != stream->context->card) {
        return call.Fail(ACL_ERROR_RT_PARAM_INVALID,
                         "got an event of device {} and a stream of device {}; create the event on the stream's",
                         event->card, stream->context->card);
    }
    call.host.AddWork(event->card, stream, {});
    event->record = {call.host.order.ClockOf(stream->Number()), stream->handle, stream->submitted,
                     std::chrono::steady_clock::now(), stream->modelledSeconds};
    return ACL_SUCCESS;
}

aclError WaitForEvent(const char* name, aclrtStream onStream, aclrtEvent handle, int64_t seconds, uint32_t flag)
{
    Call call(name);
    if (seconds < 0) {
        return call.Refuse("got a timeout of {}; it must be positive, or 0 for none", seconds);
    }
    const Event* event = IsDefaultFlag(call, flag) ? EventOf(call, handle) : nullptr;
    Stream* stream = event != nullptr ? call.StreamForWork(onStream) : nullptr;
    if (stream == nullptr) {
        return call.error;
    }
    if ((event->flags & ACL_EVENT_SYNC) == 0) {
        call.Warn(FindingKind::Parameter, "got an event that was not created for ordering streams; add ACL_EVENT_SYNC");
    }
    if (event->record) {
        call.host.order.Await(stream->Number(), event->record->clock);
        stream->modelledSeconds = std::max(stream->modelledSeconds, event->record->modelledSeconds);
    }
    return ACL_SUCCESS;
}

// Whether the event counts as complete.
bool AwaitEvent(Call& call, aclrtEvent handle)
{
    const Event* event = EventOf(call, handle);
    if (event != nullptr && event->record) {
        call.host.Await(event->record->clock);
    }
    return event != nullptr && (event->record || event->isReusable);
}

aclError SynchroniseEvent(const char* name, aclrtEvent event, int32_t milliseconds)
{
    Call call(name);
    if (call.IsTimeout(milliseconds)) {
        AwaitEvent(call, event);
    }
    return call.error;
}

template <class Status>
aclError QueryEvent(const char* name, aclrtEvent event, Status* status, Status complete, Status notReady)
{
    Call call(name);
    const bool isComplete = AwaitEvent(call, event);
    return call.error != ACL_SUCCESS ? call.error : call.Return(status, isComplete ? complete : notReady);
}

// In seconds from some start: modelled ones if launches are estimated, and otherwise the host's.
std::optional<double> TimeOfEvent(Call& call, aclrtEvent handle)
{
    const Event* event = EventOf(call, handle);
    if (event == nullptr) {
        return std::nullopt;
    }
    if (!event->record || (event->flags & ACL_EVENT_TIME_LINE) == 0) {
        call.Fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "got an event that {}",
                  event->record ? "keeps no time; create it with ACL_EVENT_TIME_LINE"
                                : "aclrtRecordEvent has not recorded");
        return std::nullopt;
    }
    const Event::Record& record = *event->record;
    if (const Stream* stream = call.host.streams.Find(record.stream); stream && stream->awaited < record.place) {
        call.Warn(FindingKind::Race, "got an event that its stream may not have reached; call aclrtSynchronizeStream "
                                     "or aclrtSynchronizeEvent first");
    }
    return call.host.options.Estimates() ? record.modelledSeconds
                                         : std::chrono::duration<double>(record.time.time_since_epoch()).count();
}

} // namespace
} // namespace fractile::host

using namespace fractile::host;

aclError aclrtCreateEvent(aclrtEvent* event) { return CreateEvent("aclrtCreateEvent", event, kPlainEventFlags, false); }

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flags)
{
    return CreateEvent("aclrtCreateEventWithFlag", event, flags, false);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags)
{
    return CreateEvent("aclrtCreateEventExWithFlag", event, flags, true);
}

aclError aclrtDestroyEvent(aclrtEvent event)
{
    Call call("aclrtDestroyEvent");
    if (EventOf(call, event) != nullptr) {
        call.host.events.erase(event);
    }
    return call.error;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream)
{
    return RecordEvent("aclrtRecordEvent", event, stream, ACL_EVENT_RECORD_DEFAULT);
}

aclError aclrtRecordEventWithFlag(aclrtEvent event, aclrtStream stream, uint32_t flag)
{
    return RecordEvent("aclrtRecordEventWithFlag", event, stream, flag);
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream)
{
    Call call("aclrtResetEvent");
    Event* found = EventOf(call, event);
    if (found == nullptr || call.StreamForWork(stream) == nullptr) {
        return call.error;
    }
    if (found->isReusable || (found->flags & ACL_EVENT_SYNC) == 0) {
        return call.Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                         "takes only an event of aclrtCreateEventWithFlag that has ACL_EVENT_SYNC; record this one "
                         "again without a reset");
    }
    found->record.reset();
    return ACL_SUCCESS;
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event)
{
    return WaitForEvent("aclrtStreamWaitEvent", stream, event, 0, ACL_EVENT_WAIT_DEFAULT);
}

aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t seconds)
{
    return WaitForEvent("aclrtStreamWaitEventWithTimeout", stream, event, seconds, ACL_EVENT_WAIT_DEFAULT);
}

aclError aclrtStreamWaitEventWithFlag(aclrtStream stream, aclrtEvent event, uint32_t seconds, uint32_t flag)
{
    return WaitForEvent("aclrtStreamWaitEventWithFlag", stream, event, seconds, flag);
}

aclError aclrtSynchronizeEvent(aclrtEvent event) { return SynchroniseEvent("aclrtSynchronizeEvent", event, -1); }

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t milliseconds)
{
    return SynchroniseEvent("aclrtSynchronizeEventWithTimeout", event, milliseconds);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status)
{
    return QueryEvent("aclrtQueryEventStatus", event, status, ACL_EVENT_RECORDED_STATUS_COMPLETE,
                      ACL_EVENT_RECORDED_STATUS_NOT_READY);
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status)
{
    return QueryEvent("aclrtQueryEvent", event, status, ACL_EVENT_STATUS_COMPLETE, ACL_EVENT_STATUS_NOT_READY);
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end)
{
    Call call("aclrtEventElapsedTime");
    const std::optional<double> first = TimeOfEvent(call, start);
    const std::optional<double> last = first ? TimeOfEvent(call, end) : std::nullopt;
    return last ? call.Return(milliseconds, static_cast<float>((*last - *first) * 1e3)) : call.error;
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* microseconds)
{
    Call call("aclrtEventGetTimestamp");
    const std::optional<double> time = TimeOfEvent(call, event);
    return time ? call.Return(microseconds, static_cast<uint64_t>(*time * 1e6)) : call.error;
}
