// The host calls for streams.
#include <algorithm>

#include "host/call.hpp"

namespace fractile::host {
namespace {

constexpr int64_t kMostStreams = 1984; // on one device, with the default ones

aclError CreateStream(const char* name, aclrtStream* stream, uint32_t flags)
{
    Call call(name);
    Context* context = call.IsNotNull(stream, "result") ? call.CurrentContext() : nullptr;
    if (context == nullptr) {
        return call.error;
    }
    if ((flags & (ACL_STREAM_PERSISTENT | ACL_STREAM_CPU_SCHEDULE | ACL_STREAM_DEVICE_USE_ONLY)) != 0) {
        return call.Fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                         "got the flags {:#x}, for a stream of a model or of an AI CPU; pass 0, or the FAST flags",
                         flags);
    }
    const auto isOnCard = [&](const auto& entry) { return entry.second.context->card == context->card; };
    if (std::ranges::count_if(call.host.streams, isOnCard) >= kMostStreams) {
        return call.Fail(ACL_ERROR_RT_NO_STREAM_RESOURCE, "finds all {} streams of device {} in use; destroy some",
                         kMostStreams, context->card);
    }
    *stream = call.host.streams.Create({.context = context, .flags = flags}).handle;
    return ACL_SUCCESS;
}

aclError DestroyStream(const char* name, aclrtStream handle)
{
    Call call(name);
    Stream* stream = call.StreamOfContext(handle);
    if (stream != nullptr && stream == stream->context->defaultStream) {
        return call.Refuse("got a default stream, which goes with its context");
    }
    if (stream != nullptr) {
        call.host.Destroy(*stream);
    }
    return call.error;
}

aclError SynchroniseStream(const char* name, aclrtStream handle, int32_t milliseconds)
{
    Call call(name);
    Stream* stream = call.IsTimeout(milliseconds) ? call.StreamOf(handle) : nullptr;
    return stream == nullptr ? call.error : call.ReturnFromWait(call.host.Synchronise(*stream));
}

} // namespace
} // namespace fractile::host

using namespace fractile::host;

aclError aclrtCreateStream(aclrtStream* stream) { return CreateStream("aclrtCreateStream", stream, 0); }

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t flags)
{
    return CreateStream("aclrtCreateStreamWithConfig", stream, flags);
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream)
{
    Call call("aclrtCtxGetCurrentDefaultStream");
    const Stream* found = call.StreamOf(nullptr);
    return found == nullptr ? call.error : call.Return(stream, found->handle);
}

aclError aclrtDestroyStream(aclrtStream stream) { return DestroyStream("aclrtDestroyStream", stream); }

aclError aclrtDestroyStreamForce(aclrtStream stream)
{
    Call call("aclrtDestroyStreamForce");
    if (const Stream* found = call.host.streams.Find(stream); found != nullptr && found->awaited < found->submitted) {
        call.Warn(fractile::FindingKind::Race,
                  "may drop work that the host has not waited for; call aclrtDestroyStream if that work matters");
    }
    call.lock.unlock();
    return DestroyStream(call.name, stream);
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode)
{
    Call call("aclrtSetStreamFailureMode");
    const Stream* found = call.StreamOf(stream);
    if (found == nullptr) {
        return call.error;
    }
    if (mode != ACL_STOP_ON_FAILURE && (mode != ACL_CONTINUE_ON_FAILURE || found->context->stopsOnFailure)) {
        return call.Refuse("got the mode {}; it takes ACL_STOP_ON_FAILURE, or before that ACL_CONTINUE_ON_FAILURE",
                           mode);
    }
    found->context->stopsOnFailure = mode == ACL_STOP_ON_FAILURE;
    return ACL_SUCCESS;
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* id)
{
    Call call("aclrtStreamGetId");
    const Stream* found = call.StreamOf(stream);
    return found == nullptr ? call.error : call.Return(id, found->Number() & INT32_MAX);
}

aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t* flags)
{
    Call call("aclrtStreamGetFlags");
    const Stream* found = call.StreamOf(stream);
    return found == nullptr ? call.error : call.Return(flags, found->flags);
}

aclError aclrtSynchronizeStream(aclrtStream stream) { return SynchroniseStream("aclrtSynchronizeStream", stream, -1); }

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t milliseconds)
{
    return SynchroniseStream("aclrtSynchronizeStreamWithTimeout", stream, milliseconds);
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status)
{
    Call call("aclrtStreamQuery");
    if (const Stream* found = call.StreamOf(stream);
        found != nullptr && call.Return(status, ACL_STREAM_STATUS_COMPLETE) == ACL_SUCCESS) {
        call.host.Await(call.host.order.ClockOf(found->Number()));
    }
    return call.error;
}

// The function may tell any thread that the stream has come this far, so the whole host counts as having waited.
aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc function, void* argument)
{
    Call call("aclrtLaunchHostFunc");
    const Stream* found =
        call.IsNotNull(reinterpret_cast<void*>(function), "function") ? call.StreamForWork(stream) : nullptr;
    if (found != nullptr) {
        call.host.Await(call.host.order.ClockOf(found->Number()));
        call.lock.unlock();
        function(argument);
    }
    return call.error;
}
