// All that the host calls act on. A Device has one Host with one card, and the program has one with several.
#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include <fractile/runtime/acl.hpp>
#include <fractile/runtime/device.hpp>

#include "device/check/race/between_streams.hpp"
#include "device/cores/live_launches.hpp"
#include "device/cores/profiling.hpp"
#include "device/memory/card.hpp"
#include "device/report/publish.hpp"

namespace fractile::host {

// Work runs as it is submitted, so a stream holds only what a later call will ask of it.
struct Stream {
    uint64_t number;
    int32_t card;
    aclError error = ACL_SUCCESS;
    double modelledSeconds = 0;
};

struct Event {
    check::StreamClock clock;
    std::optional<std::chrono::steady_clock::time_point> recordedAt;
    double modelledSeconds = 0;
};

struct Context {
    int32_t card;
};

// What aclrtSetDevice chooses.
struct Card : memory::Card {
    Card(memory::GlobalMemory& allocations, const Stream& stream)
        : memory::Card(allocations, stream.card), defaultStream(stream)
    {
    }

    Stream defaultStream;
    int64_t users = 0; // calls of aclrtSetDevice that no reset has answered
};

// The live objects behind opaque handles, so that a stale or wrong handle is an error and never a crash.
template <class Object>
struct Handles : std::map<void*, std::unique_ptr<Object>> {
    void* Create(const Object& value)
    {
        auto object = std::make_unique<Object>(value);
        void* handle = object.get();
        (*this)[handle] = std::move(object);
        return handle;
    }
    Object* Find(void* handle) const { return this->contains(handle) ? static_cast<Object*>(handle) : nullptr; }
};

using Host = detail::Host;

// The Device of this thread's innermost Scope, or null.
Host* ScopedHost();

// That, or else the program's.
Host& CurrentHost();

// Made at its first use, from the FRACTILE_* variables, and never destroyed: programs clean up from static destructors.
Host& ProgramHost();

// "architecture 3002; kernels run on ...", or empty if they run on this one.
std::string ObjectionToArchitecture(uint32_t version);

// Says, at the user's line, why a host call fails, and returns `error`. The program may handle it, so this is a
// warning.
aclError Reject(const report::Message& why, aclError error = ACL_ERROR_INVALID_PARAM);
aclError RejectNull(const char* call);

// Success if work may be submitted to this stream. The host's mutex is held.
aclError CheckStream(const char* call, aclrtStream handle);

} // namespace fractile::host

struct fractile::detail::Host {
    Host(const Options& initial, uint32_t onlyArchitecture, int32_t cardCount, report::Log& ownLog);

    // Each thread has its own choice.
    host::Card& CurrentCard();
    void Choose(int32_t card) const;

    // Throws if it cannot.
    void WriteFiles(bool failed);

    Options options;
    const uint32_t architecture; // 0 if each launch brings its own
    report::Log& log;
    memory::GlobalMemory gm;
    device::LiveLaunches launches;
    device::Profiles profiles;
    bool badEnvironment = false; // then nothing is launched

    // The rest needs this mutex.
    std::mutex mutex;

    host::Stream* FindStream(aclrtStream handle)
    {
        return handle == nullptr ? &CurrentCard().defaultStream : streams.Find(handle);
    }

    // Returns the stream's error, once.
    aclError Synchronise(host::Stream& stream);

    // Checks a launch or a copy against the work that it is not ordered after.
    void AddWork(uint64_t stream, const check::GmUse& use);

    bool initialised = false;
    std::deque<host::Card> cards;
    host::Handles<host::Stream> streams;
    host::Handles<host::Event> events;
    host::Handles<host::Context> contexts;
    uint64_t lastStreamNumber = check::StreamOrder::kHost;
    check::StreamOrder order;
};
