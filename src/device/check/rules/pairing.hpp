// Flags and mutexes must come in pairs. That is judged in program order, whatever the pipes have got to.
#pragma once

#include <array>
#include <string>

#include "device/report/drafts.hpp"
#include "device/units/issued.hpp"

namespace fractile::check {

class Pairing {
public:
    explicit Pairing(report::Drafts& drafts) : drafts_(drafts) {}

    // The caller keeps one for each flag.
    struct Balance {
        int64_t sets = 0; // less the waits: below 0 while a wait is ahead of its set
        const report::Site* lastSet = nullptr;
    };

    void Set(const isa::Flag& flag, Balance& balance, const report::Site* site)
    {
        if (balance.sets++ > 0) {
            ReportSecondSet(flag, balance, site);
        }
        balance.lastSet = site;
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

    void ReportSecondSet(isa::Flag flag, const Balance& balance, const report::Site* site);

    std::string CallOf(bool sets, const isa::Flag& flag) const;
    std::string CallOf(bool locks, const isa::Mutex& mutex) const;

    report::Drafts& drafts_;
    bool isOfCApi_ = false;
    std::array<std::vector<Hold>, isa::kFirstLibraryMutex> holds_;
};

} // namespace fractile::check
