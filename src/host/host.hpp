// All that the host calls act on. A Device has one Host with one card, and the program has one with several.
#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include <fractile/runtime/acl.hpp>
#include <fractile/runtime/device.hpp>

#include "device/check/race/between_streams.hpp"
#include "device/cores/live_launches.hpp"
#include "device/cores/profiling.hpp"
#include "device/memory/card.hpp"
#include "device/report/publish.hpp"
#include "host/binaries.hpp"
#include "host/gm_gate.hpp"
#include "host/meetings.hpp"
#include "host/pinned_copies.hpp"

namespace fractile::host {

struct Context;

// Work runs as it is submitted, so a stream holds only what a later call will ask of it.
struct Stream {
    uint64_t Number() const { return reinterpret_cast<uint64_t>(handle); }

    void* handle = nullptr;
    Context* context;
    uint32_t flags = 0;
    aclError error = ACL_SUCCESS;
    double modelledSeconds = 0;

    // Counts of its launches, copies and records: all of them, and those that the host has waited for.
    uint64_t submitted = 0;
    uint64_t awaited = 0;

    std::vector<void*> argumentMemory = {}; // GM that its launches need until the host has waited for them
};

struct Event {
    struct Record {
        check::StreamClock clock;
        void* stream;
        uint64_t place; // among that stream's work
        std::chrono::steady_clock::time_point time;
        double modelledSeconds;
    };

    void* handle = nullptr;
    int32_t card;
    uint32_t flags;
    bool isReusable; // from aclrtCreateEventExWithFlag, so it needs no reset
    std::optional<Record> record = {};
};

struct Context {
    void* handle = nullptr;
    int32_t card;
    Stream* defaultStream = nullptr;
    bool outlivedItsCard = false; // its card has been reset since it was created
    bool stopsOnFailure = false;
    aclError failure = ACL_SUCCESS; // the kernel's error, once ACL_STOP_ON_FAILURE has stopped the context
};

// What aclrtSetDevice chooses.
struct Card : memory::Card {
    using memory::Card::Card;

    Context* primary = nullptr;
    bool isActive = false; // until its last reset
    int64_t users = 0;     // calls of aclrtSetDevice, less the resets since
    uint64_t allocatedBytes = 0;
    std::set<int32_t> peers;
};

// The card and the context that one thread has set. Without a live context of its own, it uses its card's primary one.
struct ThreadSelection {
    std::optional<int32_t> card;
    void* context = nullptr;
};

ThreadSelection& SelectionOfThread();

// A handle that the process has never had, so that a stale handle cannot stand for a newer object.
void* NewHandle();

// The live objects behind opaque handles, so that a stale or wrong handle is an error and never a crash.
template <class Object>
struct Handles : std::map<const void*, Object> {
    Object& Create(Object value)
    {
        value.handle = NewHandle();
        return this->emplace(value.handle, std::move(value)).first->second;
    }

    Object* Find(const void* handle)
    {
        const auto found = this->find(handle);
        return found != this->end() ? &found->second : nullptr;
    }
};

using Host = detail::Host;

// The Device of this thread's innermost Scope, or null.
Host* ScopedHost();

// That, or else the program's.
Host& CurrentHost();

// Made at its first use, from the FRACTILE_* variables, and never destroyed: programs clean up from static destructors.
Host& ProgramHost();

// That of this thread's Device; or the one that all the program's kernels are for; or else the default.
const Architecture& CurrentChip();

// Whether the program has a __global__ kernel, and so is written for a card.
bool HasKernels();

// "architecture 3002; kernels run on ...", or empty if they run on this one.
std::string ObjectionToArchitecture(uint32_t version);

} // namespace fractile::host

struct fractile::detail::Host {
    Host(const Options& initial, uint32_t onlyArchitecture, int32_t cardCount, report::Log& ownLog);

    // Writes the report and the trace. `failed` says that the exit status is not 0. Throws if it cannot.
    void WriteFiles(bool failed);

    Options options;
    const uint32_t architecture; // 0 if each launch brings its own
    report::Log& log;
    memory::GlobalMemory gm;
    host::GmGate gate;
    device::LiveLaunches launches;
    device::Profiles profiles;
    bool badEnvironment = false; // then nothing is launched
    bool isSupervised = false;

    // The rest needs this mutex.
    std::mutex mutex;

    // This thread's, or null.
    host::Context* CurrentContext();
    host::Context& CreateContext(int32_t card);

    // Both wait first. A context keeps its default stream.
    void Destroy(host::Stream& stream);
    void DestroyStreams(host::Context& context);

    // Checks a launch or a copy against the work that it is not ordered after. With no stream it is the host's own.
    void AddWork(int32_t card, host::Stream* stream, const check::GmUse& use);

    // From now on the host knows that this work has ended.
    void Await(const check::StreamClock& clock);

    // Both wait, and return the error of a kernel, once.
    aclError Synchronise(host::Stream& stream);
    aclError SynchroniseCard(int32_t card);

    // The card of a thread that has chosen none. A Device keeps its own; a program has one until it starts to set up.
    std::optional<int32_t> defaultCard = 0;
    bool hasSetUp = false; // the program has called aclInit, aclrtSetDevice or aclrtCreateContext
    bool isFinalised = false;
    uint64_t initialisations = 0;
    const void* lastTest = nullptr; // that has launched a kernel; the next test starts with the cores' modes reset

    std::deque<host::Card> cards;
    host::Handles<host::Stream> streams;
    host::Handles<host::Event> events;
    host::Handles<host::Context> contexts;
    host::Handles<host::Binary> binaries;
    host::Handles<host::BinaryData> binaryData;
    host::Handles<host::Function> functions;
    host::Handles<host::Arguments> arguments;
    std::map<uintptr_t, uint64_t> registeredBytes; // of the program's own memory that it has pinned, by their start
    check::StreamOrder order;
    host::PinnedCopies pinnedCopies;
    host::Meetings meetings;
};
