// Streams and events. Work runs as it is submitted, so a stream holds only what a later call will ask of it.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include <fractile/runtime/acl.hpp>

#include "device/check/race/between_streams.hpp"

namespace fractile::device {

struct Stream {
    uint64_t number = check::StreamOrder::kDefaultStream;
    aclError error = ACL_SUCCESS;
    double modelledSeconds = 0;
};

struct Event {
    check::StreamClock clock;
    std::optional<std::chrono::steady_clock::time_point> recordedAt;
    double modelledSeconds = 0;
};

struct Context {};

// The live objects behind opaque handles, so that a stale or wrong handle is an error and never a crash.
template <class Object>
class Handles {
public:
    void* Create(Object value)
    {
        auto object = std::make_unique<Object>(std::move(value));
        void* handle = object.get();
        objects_[handle] = std::move(object);
        return handle;
    }
    Object* Find(void* handle) const
    {
        const auto found = objects_.find(handle);
        return found == objects_.end() ? nullptr : found->second.get();
    }
    bool Destroy(void* handle) { return objects_.erase(handle) != 0; }
    const std::map<void*, std::unique_ptr<Object>>& All() const { return objects_; }

private:
    std::map<void*, std::unique_ptr<Object>> objects_;
};

struct Host {
    std::mutex mutex;
    bool initialised = false;
    Stream defaultStream;
    Handles<Stream> streams;
    Handles<Event> events;
    Handles<Context> contexts;
    uint64_t lastStreamNumber = check::StreamOrder::kDefaultStream;
    check::StreamOrder order;

    // Returns the stream's error, once.
    aclError Synchronise(Stream& stream);

    // Checks a launch or a copy against the work that it is not ordered after.
    void AddWork(uint64_t stream, const check::GmUse& use);

    Stream* FindStream(aclrtStream handle) { return handle == nullptr ? &defaultStream : streams.Find(handle); }
};

Host& TheHost();

// Says on standard error, at the user's line, why a host call fails, and returns `error`. The program may handle it,
// so this is a warning.
aclError Reject(const std::string& text, aclError error = ACL_ERROR_INVALID_PARAM);
aclError RejectNull(const char* call);
aclError RejectStream(const char* call);

} // namespace fractile::device
