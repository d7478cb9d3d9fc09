// How a core issues an instruction. Kernels issue millions of small ones, so each kind has its own inline path, which
// leaves out whatever the options of the launch do not need.
#pragma once

#include "device/cores/core.hpp"

namespace fractile::device {

// Where a site is not needed, it is found only if the instruction has to queue.
[[gnu::always_inline]] inline const report::Site* Core::SiteIf(bool needed) const
{
    if (needed || profilesSites_) {
        return Site();
    }
    live_.HaltIfAsked();
    return nullptr;
}

// Runs an instruction that nothing waits for or watches, if its bounds are beyond doubt.
template <class Data>
[[gnu::always_inline]] inline bool Core::RunIfPlain(const Data& data)
{
    if constexpr (requires { data.unitFlag; }) {
        if (data.unitFlag != isa::UnitFlag::Off) {
            return false;
        }
    }
    if constexpr (std::same_as<Data, units::AnyShape>) {
        if (data.ReachDependsOnData()) {
            return false;
        }
    }
    if (!pipes_.IsUnwatched() || repeatedReads_ != 0) {
        return false;
    }
    live_.HaltIfAsked();
    const auto& description = units::DescriptionOf(data);
    const bool fits = !units::IsEmpty(description) && bounds_.SurelyAllows(description);
    if (fits) {
        pipes_.Execute(data, modes);
    }
    return fits;
}

// False if there was nothing to do. Without a `site` it finds its own.
template <class Data>
[[gnu::noinline]] bool Core::IssueToPipe(const char* call, Pipe pipe, const Data& data, const report::Site* site)
{
    const auto& description = units::DescriptionOf(data);
    if (units::IsEmpty(description) || IsAbandoned()) {
        return false;
    }
    EndPolling();
    site = site != nullptr ? site : Site();
    constexpr bool kIsBurst = std::same_as<Data, isa::Burst>;
    const bool isSure = bounds_.SurelyAllows(description);
    const Admission admission =
        isSure ? Admission::Whole : CheckBounds(call, site, units::WholeFootprint(description), kIsBurst);
    const bool overruns = checker_ && admission == Admission::Whole && !checker_->extents.Contain(description);
    if (overruns) [[unlikely]] {
        JudgeOverruns(call, site, data, units::WholeFootprint(description));
    }
    if (admission != Admission::None) {
        pipes_.Accept({call, site, pipe, modes}, data, &description, admission == Admission::Whole,
                      [&] { return site; });
    }
    if constexpr (requires { data.dst.space; }) {
        if (checker_ && admission == Admission::Whole && (pipe == Pipe::MTE2 || data.dst.space == Space::GM)) {
            checker_->NoteIssuedCopy({call, site}, pipe, description);
        }
    }
    if (overruns) [[unlikely]] {
        MarkOverruns(pipe);
    }
    if constexpr (kIsBurst) {
        if (!isSure && admission == Admission::Whole && data.src.space == Space::GM) {
            MarkPaddingOfAllocation(call, site, data);
        }
    }
    return true;
}

// On a vector core. make() gives the instruction, which thus stays in registers unless it takes the general path. `key`
// is its StraightLoops::KeyOf.
template <class Make>
[[gnu::always_inline]] inline void Core::IssuePlainVector(const char* call, uint64_t key, const Make& make)
{
    const isa::Vector vector = make();
    const bool isUsual = repeatedReads_ == 0 && bounds_.SurelyAllows(vector);
    if (isUsual && pipes_.IsUnwatched()) {
        live_.HaltIfAsked();
    } else if (launch_.recording) [[unlikely]] {
        return fractile::Issue(call, make()); // test/device/mutation replaces that function, to record them
    } else if (const report::Site* site = Site(); !isUsual || !pipes_.PassIfRepeat(call, site, vector)) {
        IssueToPipe(call, Pipe::V, make(), site);
        return;
    }
    pipes_.Execute(key, vector, modes);
}

template <units::DataInstruction Data>
[[gnu::always_inline]] inline void Core::Issue(const char* call, const Data& data)
{
    const units::Executor executor = units::ExecutorOf(data);
    if (executor.core != kind) [[unlikely]] {
        if constexpr (std::same_as<Data, isa::Fill>) {
            if (IsNeedlessClearing(call, data)) {
                return;
            }
        }
        detail::LeaveToOtherCore(call, executor.core);
        return;
    }
    if (!RunIfPlain(data) && !IssueToPipe(call, executor.pipe, data)) {
        return;
    }
    if constexpr (std::same_as<Data, isa::Mmad>) {
        if (data.aType == DataType::Float && !HasChosen(LastingMode::Hf32)) {
            NoteUseOfMode(LastingMode::Hf32, call);
        }
    } else if constexpr (!std::same_as<Data, isa::Vector> && !std::same_as<Data, units::AnyShape>) {
        if (data.dst.space == Space::GM && !HasChosen(LastingMode::Atomic)) {
            NoteUseOfMode(LastingMode::Atomic, call);
        }
    }
    if constexpr (requires { units::SelfOverlapOf(data); }) {
        if (const units::SelfOverlap overlap = units::SelfOverlapOf(data); overlap != units::SelfOverlap::None) {
            ReportSelfOverlap(call, data.dst.space, overlap);
        }
    }
}

template <class Sync>
[[gnu::always_inline]] inline void Core::IssueOn(Pipe pipe, const char* call, const Sync& sync,
                                                 const report::Site* site)
{
    if (pipes_.Takes(pipe)) {
        pipes_.Accept({call, site, pipe, {}}, sync, kNoFootprint, false, [this] { return Site(); });
    }
}

template <class Flag>
[[gnu::noinline]] void Core::IssueFlag(const char* call, const Flag& flag)
{
    constexpr bool kSets = std::same_as<Flag, isa::SetFlag>;
    if (pipes_.Takes(kSets ? flag.to : flag.from)) {
        IssueOn(kSets ? flag.from : flag.to, call, flag, SiteIf(kSets && !flag.ofLibrary && checker_));
    }
}

template <std::derived_from<isa::Flag> Flag>
[[gnu::always_inline]] inline void Core::Issue(const char* call, const Flag& flag)
{
    live_.HaltIfAsked();
    if (std::same_as<Flag, isa::SetFlag> && queueIds.Holds(flag)) [[unlikely]] {
        ReportIdOfQueue(call, flag);
    }
    if (!pipes_.PassAtOnce(
            flag, [this]() __attribute__((always_inline)) { return CallSite(); })) {
        IssueFlag(call, flag);
    }
}

template <std::derived_from<isa::Mutex> Mutex>
[[gnu::always_inline]] inline void Core::Issue(const char* call, const Mutex& mutex)
{
    if (!pipes_.Takes(mutex.pipe)) {
        return;
    }
    constexpr bool kLocks = std::same_as<Mutex, isa::Lock>;
    const bool mustPair = checker_ && mutex.id < isa::kFirstLibraryMutex;
    const report::Site* site = SiteIf(mustPair);
    if (mustPair) {
        kLocks ? checker_->pairing.Lock(mutex, site) : checker_->pairing.Unlock(mutex, site);
    }
    if constexpr (kLocks) {
        if (mustPair && mutex.id < queueIds.buffers) [[unlikely]] {
            CheckMutexOfQueue(call, mutex.id);
        }
        // A lock of an id that another pipe still holds waits for the work issued on that pipe so far.
        if (const std::optional<Pipe> holder = pipes_.HolderOf(mutex.id); holder && *holder != mutex.pipe) {
            IssueOn(*holder, call, isa::Unlock{{*holder, mutex.id}}, site);
        }
    }
    IssueOn(mutex.pipe, call, mutex, site);
}

template <std::derived_from<isa::CrossCoreFlag> Flag>
void Core::Issue(const char* call, const Flag& flag)
{
    if (std::same_as<Flag, isa::CrossCoreWait> && flag.mode != isa::kServiceMode) {
        service.hasSynchronised = true;
    }
    if (MayUse(call, flag)) {
        IssueOn(flag.pipe, call, flag, Site());
    }
}

[[gnu::always_inline]] inline void Core::Issue(const char* call, const isa::Barrier& barrier)
{
    if (!barrier.allPipes) {
        IssueOn(barrier.pipe, call, barrier, SiteIf(false));
    } else if (!IsAbandoned()) {
        pipes_.IssueBarrierOfAll({call, SiteIf(pipes_.IsInFunction()), Pipe::S, {}});
    }
}

} // namespace fractile::device
