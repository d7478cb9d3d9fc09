// The checks that host calls share, and each thread's memory of its failures.
#include "host/call.hpp"

#include <pthread.h>

#include <utility>

namespace fractile::host {
namespace {

constexpr size_t kMostRememberedText = 16 << 10;

struct Failures {
    aclError last = ACL_SUCCESS;
    std::string unread;
    std::string lastRead; // what aclGetRecentErrMsg returned points into it
};

// A thread_local would be destroyed before the static objects from whose destructors programs clean up.
Failures& FailuresOfThread()
{
    static const pthread_key_t kKey = [] {
        pthread_key_t key = {};
        pthread_key_create(&key, [](void* failures) { delete static_cast<Failures*>(failures); });
        return key;
    }();
    if (pthread_getspecific(kKey) == nullptr) {
        pthread_setspecific(kKey, new Failures);
    }
    return *static_cast<Failures*>(pthread_getspecific(kKey));
}

} // namespace

aclError RememberFailure(aclError error, const std::string& why)
{
    Failures& failures = FailuresOfThread();
    failures.unread = (why + "\n" + failures.unread).substr(0, kMostRememberedText);
    return failures.last = error;
}

aclError Call::Fail(aclError code, FindingKind kind, Severity severity, const report::Message& why)
{
    const report::Message text = severity == Severity::Warning ? report::Say("{} {}; it returns {}", name, why, code)
                                                               : report::Say("{} {}", name, why);
    report::PublishFromHost(severity, kind, text);
    return error = RememberFailure(code, text.text);
}

void Call::Warn(FindingKind kind, const report::Message& why) const
{
    report::PublishFromHost(Severity::Warning, kind, report::Say("{} {}", name, why));
}

aclError Call::ReturnFromWait(aclError outcome) const
{
    return outcome == ACL_SUCCESS ? outcome
                                  : RememberFailure(outcome, fmt::format("{}: a kernel could not finish", name));
}

bool Call::IsNotNull(const void* pointer, const char* what)
{
    if (pointer == nullptr) {
        Refuse("got a null pointer for its {}", what);
    }
    return pointer != nullptr;
}

bool Call::IsTimeout(int32_t milliseconds)
{
    const bool isTimeout = milliseconds == -1 || milliseconds > 0;
    if (!isTimeout) {
        Refuse("got a timeout of {}; it must be positive, or -1 for none", milliseconds);
    }
    return isTimeout;
}

Card* Call::CardOf(int64_t device)
{
    if (static_cast<size_t>(device) < host.cards.size()) {
        return &host.cards[device];
    }
    Fail(ACL_ERROR_RT_INVALID_DEVICEID, "got device {}; it must be in 0..{}", device, host.cards.size() - 1);
    return nullptr;
}

Context* Call::CurrentContext()
{
    Context* context = host.CurrentContext();
    if (context == nullptr) {
        Fail(ACL_ERROR_RT_CONTEXT_NULL,
             "needs a context, and this thread has none; call aclrtSetDevice on each thread, and again after a reset");
    }
    return context;
}

Stream* Call::StreamOf(aclrtStream handle)
{
    if (handle != nullptr) {
        return Find(host.streams, handle, "a stream", "aclrtCreateStream");
    }
    const Context* context = CurrentContext();
    return context != nullptr ? context->defaultStream : nullptr;
}

Stream* Call::StreamOfContext(aclrtStream handle)
{
    Stream* stream = StreamOf(handle);
    const Context* context = stream != nullptr ? CurrentContext() : nullptr;
    if (context == nullptr || context == stream->context) {
        return context != nullptr ? stream : nullptr;
    }
    if (context->card != stream->context->card) {
        Fail(ACL_ERROR_RT_STREAM_CONTEXT,
             "got a stream of device {}, and this thread uses device {}; call aclrtSetDevice first",
             stream->context->card, context->card);
    } else {
        Fail(ACL_ERROR_RT_STREAM_CONTEXT,
             "got a stream of another context than this thread's; call aclrtSetCurrentContext first");
    }
    return nullptr;
}

Stream* Call::StreamForWork(aclrtStream handle)
{
    Stream* stream = StreamOfContext(handle);
    if (stream != nullptr && stream->context->failure != ACL_SUCCESS) {
        Fail(stream->context->failure,
             "follows a kernel that failed under ACL_STOP_ON_FAILURE; reset the device, or use a new context");
        return nullptr;
    }
    return stream;
}

} // namespace fractile::host

using namespace fractile::host;

const char* aclGetRecentErrMsg()
{
    Failures& failures = FailuresOfThread();
    failures.lastRead = std::exchange(failures.unread, {});
    return failures.lastRead.empty() ? nullptr : failures.lastRead.c_str();
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) { return FailuresOfThread().last; }

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) { return std::exchange(FailuresOfThread().last, ACL_SUCCESS); }
