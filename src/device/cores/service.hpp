// A block's cube core can serve its vector cores: they post requests, and it answers on channels. Every message is a
// cross-core flag with a payload, so the checker and the timing model see what it orders.
#pragma once

#include <any>
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include <fractile/isa/moves.hpp>

#include "device/report/site.hpp"

namespace fractile::device {

struct Channel {
    uint8_t number = 0;
    uint8_t vectorCore = 0; // at one end; the cube core is at the other
};

// Either way. Receive holds scalar code back until what `pipe` had before Send is done. It is empty after a deadlock.
void Send(const char* call, Channel channel, Pipe pipe, std::any message = {});
std::any Receive(const char* call, Channel channel);

struct Request {
    std::any work;                      // empty when the vector core has no more
    const char* call = nullptr;         // null for a notice, which orders nothing and takes no time
    const report::Site* site = nullptr; // of the kernel's call

    // With checks on: when it was posted and, if the kernel has just synchronised, how far the other vector core was
    // then known to be, each by that core's clock. The order in which they are served proves nothing.
    uint64_t tick = 0;
    uint64_t knownTickOfOther = 0;
};

// For a vector core. OpenService ends an earlier service, and returns the number that OpenedService has until it is
// closed; 0, after a finding, if there is no cube core. The service takes the first `flagIds` cross-core ids.
uint32_t OpenService(const char* call, uint32_t flagIds);
uint32_t OpenedService();
void CloseService();
void EndRequests(); // when any core ends
void PostNotice(std::any work);

// The work follows all that the core has issued. `wait` names the call that waits for it, if this one does not. With
// `lendsL1` it goes on reading L1 after the call has returned, until the cube core calls EndReadsOfL1.
void Post(const char* call, std::any work, const char* wait = "", bool lendsL1 = false);
void AwaitReadsOfL1(const char* call);
void EndReadsOfL1(const char* call, uint8_t vectorCore);

// For the cube core.
enum class Demand : uint8_t { IfItAsks, Unfinished, None };

// Whom to serve next; nobody, if both have ended or are stuck. It waits for the `preferred` vector core while any core
// of the launch can run, so that the order depends on no thread.
std::optional<uint8_t> ChooseVectorCore(uint8_t preferred, std::array<Demand, 2> demands);
Request TakeRequest(uint8_t vectorCore);

// Until the next call, findings and profiles put what this core issues at `site`. Null ends that.
void ServeAt(const report::Site* site);

// For the timing model: the vendor's library would load so many scalars here.
void CountScalarAccesses(uint32_t count);

// For an instruction that a later call of the kernel waits for.
void IssueAwaited(const char* call, const isa::Burst& copy, const char* wait);

// Tells the checker whether the stores that follow leave GM as it is.
void ExpectRewrites(bool rewrites);

// The messages of one block that are under way.
struct Mailroom {
    std::mutex mutex;
    std::array<std::deque<Request>, 2> requests;
    std::array<bool, 2> ended = {};
    std::map<std::pair<CoreKind, uint16_t>, std::deque<std::any>> messages; // by receiver and flag id
};

// What a core knows of the service.
struct ServiceState {
    const report::Site* servedSite = nullptr;
    uint32_t opened = 0; // how often
    bool open = false;
    uint32_t flagIds = 0;
    uint32_t loansOfL1 = 0;
    bool hasSynchronised = false; // with other cores, by a call of the kernel's own, since its last request
};

} // namespace fractile::device
