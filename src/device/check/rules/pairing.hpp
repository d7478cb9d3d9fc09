// Flags and mutexes must come in pairs. That is judged in program order, whatever the pipes have got to.
#pragma once

#include <map>

#include "device/report/drafts.hpp"
#include "device/units/operation.hpp"

namespace fractile::check {

class Pairing {
public:
    explicit Pairing(report::Drafts& drafts) : drafts_(drafts) {}

    void Issued(const units::Operation& operation);

    // Reports what is still set or locked.
    void Finish();

private:
    struct FlagState {
        int64_t balance = 0; // below 0 while a wait is ahead of its set
        const report::Site* lastSet = nullptr;
    };

    struct Hold {
        Pipe pipe;
        const report::Site* site;
    };

    void Set(const isa::Flag& flag, const report::Site* site);
    void Lock(const isa::Mutex& mutex, const report::Site* site);
    void Unlock(const isa::Mutex& mutex, const report::Site* site);
    FlagState& StateOf(const isa::Flag& flag);

    report::Drafts& drafts_;
    std::map<uint32_t, FlagState> flags_;
    std::array<std::vector<Hold>, isa::kFirstLibraryMutex> holds_;
};

} // namespace fractile::check
