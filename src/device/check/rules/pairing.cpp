// The `flag` findings of flags and mutexes.
#include "device/check/rules/pairing.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <fractile/ops/sync.hpp>

#include "device/report/spelling.hpp"

namespace fractile::check {
namespace {

constexpr bool kSet = true;
constexpr bool kWait = false;
constexpr bool kLock = true;
constexpr bool kUnlock = false;

} // namespace

std::string Pairing::CallOf(bool sets, const isa::Flag& flag) const
{
    return report::FlagCall(isOfCApi_, sets, NameOf(flag.from), NameOf(flag.to), flag.id);
}

std::string Pairing::CallOf(bool locks, const isa::Mutex& mutex) const
{
    return isOfCApi_ ? fmt::format("asc_{}(PIPE_{}, {})", locks ? "lock" : "unlock", NameOf(mutex.pipe), mutex.id)
                     : fmt::format("Mutex::{}<PIPE_{}>({})", locks ? "Lock" : "Unlock", NameOf(mutex.pipe), mutex.id);
}

void Pairing::ReportSecondSet(isa::Flag flag, const report::Site* before, const report::Site* site)
{
    drafts_.Add({Severity::Error,
                 FindingKind::Flag,
                 site,
                 report::Say("{} sets a flag that is already set; put {} between the two, or use another id",
                             CallOf(kSet, flag), CallOf(kWait, flag)),
                 {{before, "set here before"}}});
}

void Pairing::Lock(const isa::Mutex& mutex, const report::Site* site)
{
    std::vector<Hold>& holds = holds_[mutex.id];
    if (mutex.id >= detail::kUsableMutexes && !isOfCApi_) {
        drafts_.Add({Severity::Warning, FindingKind::Flag, site,
                     report::Say("{} uses a reserved id; those for kernels are 0..{}", CallOf(kLock, mutex),
                                 detail::kUsableMutexes - 1)});
    }
    if (const auto own = std::ranges::find(holds, mutex.pipe, &Hold::pipe); own != holds.end()) {
        drafts_.Add({Severity::Error,
                     FindingKind::Flag,
                     site,
                     report::Say("{} locks a mutex that this pipe already holds; put {} between the two",
                                 CallOf(kLock, mutex), CallOf(kUnlock, mutex)),
                     {{own->site, "locked here before"}}});
        holds.erase(own);
    } else if (!holds.empty()) {
        drafts_.Add(
            {Severity::Warning,
             FindingKind::Flag,
             site,
             report::Say(
                 "{} comes before the Unlock of PIPE_{}; it is taken to wait for the work issued on that pipe so far",
                 CallOf(kLock, mutex), NameOf(holds.back().pipe)),
             {{holds.back().site, "locked here before"}}});
    }
    holds.push_back({mutex.pipe, site});
}

void Pairing::Unlock(const isa::Mutex& mutex, const report::Site* site)
{
    std::vector<Hold>& holds = holds_[mutex.id];
    if (holds.empty()) {
        drafts_.Add({Severity::Error, FindingKind::Flag, site,
                     report::Say("{} unlocks a mutex that is not locked; put {} before it", CallOf(kUnlock, mutex),
                                 CallOf(kLock, mutex))});
        return;
    }
    auto hold = std::ranges::find(holds, mutex.pipe, &Hold::pipe);
    if (hold == holds.end()) {
        hold = holds.begin();
        drafts_.Add({Severity::Warning,
                     FindingKind::Flag,
                     site,
                     report::Say("{} unlocks a mutex that PIPE_{} locked; a Lock and its Unlock should name one pipe",
                                 CallOf(kUnlock, mutex), NameOf(hold->pipe)),
                     {{hold->site, "locked here"}}});
    }
    holds.erase(hold);
}

void Pairing::Finish(const isa::Flag& flag, const Balance& balance)
{
    if (balance.sets > 0 && MustPair(flag)) {
        drafts_.Add({Severity::Error, FindingKind::Flag, balance.lastSet,
                     report::Say("{} leaves its flag still set at exit, where the next kernel finds it; add {}",
                                 CallOf(kSet, flag), CallOf(kWait, flag))});
    }
}

void Pairing::FinishMutexes()
{
    for (size_t id = 0; id < holds_.size(); ++id) {
        for (const Hold& hold : holds_[id]) {
            const isa::Mutex mutex{hold.pipe, static_cast<uint8_t>(id)};
            drafts_.Add({Severity::Error, FindingKind::Flag, hold.site,
                         report::Say("{} leaves its mutex still locked at exit; add {}", CallOf(kLock, mutex),
                                     CallOf(kUnlock, mutex))});
        }
    }
}

} // namespace fractile::check
