// Flags and mutexes must come in pairs. That is judged by what must happen first on a device, not by how far the pipes
// have run here.
#pragma once

#include <array>
#include <list>
#include <string>

#include "device/check/order.hpp"
#include "device/report/drafts.hpp"
#include "device/units/issued.hpp"

namespace fractile::check {

// V_V is a barrier, for which a set alone is enough.
constexpr bool IsBarrier(const isa::Flag& flag) { return flag.from == Pipe::V && flag.to == Pipe::V; }

class Pairing {
public:
    explicit Pairing(report::Drafts& drafts) : drafts_(drafts) {}

    // A set that was issued before the wait for the set before it.
    struct EarlySet {
        Tick tick;
        const report::Site* before;
    };

    // The caller keeps one for each flag.
    struct Balance {
        int64_t sets = 0; // issued, less the waits: below 0 while a wait is ahead of its set
        const report::Site* lastSet = nullptr;
        Tick lastWait = 0;              // of those that have run, while a set is early
        std::list<EarlySet> early = {}; // that have yet to run
    };

    void IssueSet(const isa::Flag& flag, Balance& balance, const units::Issued& issued)
    {
        if (balance.sets++ > 0 && MustPair(flag)) [[unlikely]] {
            balance.early.push_back({issued.tick, balance.lastSet});
        }
        balance.lastSet = issued.site;
    }

    // As a set runs. An early one is right if its pipe has been held back until that wait was over.
    void RunSet(const isa::Flag& flag, Balance& balance, const units::Issued& issued, bool isRaised, const Order& order)
    {
        if (!balance.early.empty() && balance.early.front().tick == issued.tick) [[unlikely]] {
            if (isRaised || order.ClockOf(flag.from).local[IndexOf(flag.to)] < balance.lastWait) {
                ReportSecondSet(flag, balance.early.front().before, issued.site);
            }
            balance.early.pop_front();
        }
    }

    void Lock(const isa::Mutex& mutex, const report::Site* site);
    void Unlock(const isa::Mutex& mutex, const report::Site* site);

    // From now on the findings name the C API's calls, which leave all mutexes to the kernel.
    void NoteCApi() { isOfCApi_ = true; }

    // These report what is still set or locked.
    void Finish(const isa::Flag& flag, const Balance& balance);
    void FinishMutexes();

private:
    struct Hold {
        Pipe pipe;
        const report::Site* site;
    };

    static bool MustPair(const isa::Flag& flag) { return !flag.ofLibrary && !IsBarrier(flag); }

    void ReportSecondSet(isa::Flag flag, const report::Site* before, const report::Site* site);

    std::string CallOf(bool sets, const isa::Flag& flag) const;
    std::string CallOf(bool locks, const isa::Mutex& mutex) const;

    report::Drafts& drafts_;
    bool isOfCApi_ = false;
    std::array<std::vector<Hold>, isa::kFirstLibraryMutex> holds_;
};

} // namespace fractile::check
