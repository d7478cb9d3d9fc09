// One host call. It locks its thread's Host, opens GM, looks up its arguments, and reports why it fails.
#pragma once

#include <fractile/runtime/launch.hpp>

#include "host/host.hpp"

namespace fractile::host {

// Keeps a failure for aclrtGetLastError and aclGetRecentErrMsg, and returns it.
aclError RememberFailure(aclError error, const std::string& why);

class Call {
public:
    // A program may handle the code that a call returns, so its failure is only a warning unless said otherwise.
    explicit Call(const char* ownName, Severity ofFailure = Severity::Warning) : name(ownName), severity_(ofFailure) {}

    // Reports "NAME ...; it returns CODE" at the user's line, and returns the code.
    template <class... Values>
    aclError Fail(aclError code, fmt::format_string<const Values&...> why, const Values&... values)
    {
        return Fail(code, FindingKind::Parameter, severity_, report::Say(why, values...));
    }
    aclError Fail(aclError code, FindingKind kind, Severity severity, const report::Message& why);

    template <class... Values>
    aclError Refuse(fmt::format_string<const Values&...> why, const Values&... values)
    {
        return Fail(ACL_ERROR_INVALID_PARAM, why, values...);
    }

    // For what works here, and may not on a card.
    void Warn(FindingKind kind, const report::Message& why) const;

    // Returns what a wait for the device gave, and remembers it if that is an error.
    aclError ReturnFromWait(aclError outcome) const;

    // Stores `value` through the caller's pointer, and returns the call's code.
    template <class Value>
    aclError Return(Value* result, const std::type_identity_t<Value>& value)
    {
        if (IsNotNull(result, "result")) {
            *result = value;
        }
        return error;
    }

    // Each of these fails the call if it returns null or false.
    bool IsNotNull(const void* pointer, const char* what);
    bool IsTimeout(int32_t milliseconds);
    Card* CardOf(int64_t device);
    Context* CurrentContext();
    Stream* StreamOf(aclrtStream handle);        // a null handle means the default stream
    Stream* StreamOfContext(aclrtStream handle); // it must also belong to this thread's context
    Stream* StreamForWork(aclrtStream handle);   // and that context must not have stopped at a failure

    template <class Object>
    Object* Find(Handles<Object>& objects, const void* handle, const char* what, const char* maker)
    {
        Object* found = objects.Find(handle);
        if (found == nullptr) {
            Refuse("got {} that {} did not make, or that is destroyed", what, maker);
        }
        return found;
    }

    const char* const name;
    Host& host = CurrentHost();
    const GmGate::Pass pass{host.gate};
    std::unique_lock<std::mutex> lock{host.mutex};
    aclError error = ACL_SUCCESS;

private:
    Severity severity_;
};

} // namespace fractile::host
