// One core: runs the kernel's scalar code, and takes what that code issues.
#pragma once

#include <exception>
#include <functional>

#include <fractile/runtime/core.hpp>
#include <fractile/runtime/raw_access.hpp>
#include <fractile/runtime/vector_function.hpp>

#include "device/check/bounds.hpp"
#include "device/cores/launch.hpp"
#include "device/cores/mistakes.hpp"
#include "device/cores/poll_watch.hpp"
#include "device/cores/queue_ids.hpp"
#include "device/cores/raw_pointers.hpp"
#include "device/cores/settings.hpp"
#include "device/pipes/pipes.hpp"
#include "device/units/overlap.hpp"

namespace fractile::device {

class VectorFunction;

// Where a core's on-chip arrays lie, so that the TPipe and a LocalMemAllocator keep clear of them.
struct OnChipArrays {
    std::array<uint32_t, kSpaceCount> ends = {};      // they fill each memory from 0 up to here
    uint32_t lateStart = UINT32_MAX;                  // of those in UB that were declared after buffers were handed out
    std::array<uint32_t, kSpaceCount> allocated = {}; // the end of what any LocalMemAllocator has handed out

    // What to do if an array and a buffer want the same bytes.
    static const char* RemedyForClash(Space space)
    {
        return space == Space::UB ? "make one of them smaller" : "only UB can hold both arrays and buffers";
    }
};

class Core : public CoreState {
public:
    Core(Launch& launch, uint32_t index, BlockMemory& memory);

    static Core& Current() { return static_cast<Core&>(CurrentCore()); }

    // Returns an exception of the user's own that left the kernel.
    std::exception_ptr Run(const detail::StagedKernel& kernel);

    // These are defined in issuing.hpp.
    template <units::DataInstruction Data>
    void Issue(const char* call, const Data& data);
    template <std::derived_from<isa::Flag> Flag>
    void Issue(const char* call, const Flag& flag);
    template <std::derived_from<isa::Mutex> Mutex>
    void Issue(const char* call, const Mutex& mutex);
    template <std::derived_from<isa::CrossCoreFlag> Flag>
    void Issue(const char* call, const Flag& flag);
    void Issue(const char* call, const isa::Barrier& barrier);
    void Issue(const char* call, const isa::SyncAll& barrier);
    template <class Data>
    bool RunIfPlain(const Data& data);
    template <class Make>
    void IssuePlainVector(const char* call, uint64_t key, const Make& make);

    // Before a fill of GM whose value, of which `pattern` is eight bytes, passes through `staging` on a device.
    void StageFill(const char* call, const units::Range& staging, uint64_t pattern);

    // As a queue sets `flag`. The kernel has `reserved` some ids of its pipes.
    void TakeIdForQueue(const char* call, const isa::Flag& flag, uint8_t reserved, bool isFreed);

    // For the timing model alone: what a library's scalar code loads on a device.
    void CountScalarAccesses(uint32_t count);

    bool HasAutoSync() const { return hasAutoSync_; }

    // These are defined in function_calls.cpp.
    registers::Turn BeginFunction(const char* call, registers::Needs needs, const void* frame);
    void QueueFunction(const char* call, std::function<void()> body);
    void QueueWithFrames(const char* call, std::function<void()> body, const void* frame);
    void AwaitFunctions(const char* call);
    VectorFunction& Functions();

    void* Access(const char* call, const isa::Address& address, size_t bytes, ScalarUse use, bool compilerSynchronised,
                 bool isRaw = false);

    // These two are defined in core_extents.cpp. The second returns the owner for the buffer's tensors; 0 with checks
    // off.
    void* ReserveArray(Space space, const void* declaration, size_t bytes, const char* name);
    uint32_t AddExtent(check::Extent extent);

    // This is defined in raw_pointers.cpp.
    void* FollowRaw(uint64_t base, uint64_t element, size_t bytes, detail::RawUse use, int hint);

    // These are defined in gm_words.cpp. A word has at most 8 bytes.
    uint64_t LoadUncached(const char* call, uint64_t address, size_t bytes);
    void StoreUncached(const char* call, uint64_t address, size_t bytes, uint64_t value);
    uint64_t UpdateAtomically(const char* call, uint64_t address, size_t bytes,
                              const std::function<void(void*)>& update);
    void* AccessBy(check::ScalarPath path, const char* call, uint64_t address, size_t bytes, ScalarUse use);
    void FlushDataCache(uint64_t address);
    void LandScalarStores(const char* call);

    // A finding, and false, unless the kernel may use these bytes of GM.
    bool HasWorkspace(const char* call, const units::Range& range, uint32_t alignment, bool startsAsZeros);
    CrossCore& CrossCoreFlags() { return launch_.crossCore; }

    // These two are defined in looking.cpp. The first orders nothing, and is false if a pipe waits for later code.
    bool LetPipesCatchUp();
    bool IsSound(const isa::Address& address, uint64_t bytes);
    check::NanTrap* NanTrap() const { return pipes_.NanTrap(); }

    // An error, and false, unless the launch has a core of the `needed` kind.
    bool RequireCoreOf(CoreKind needed, const report::Message& what);

    void Report(Severity severity, FindingKind kind, report::Message message);
    void Mark(Pipe pipe, check::Mark mark) { pipes_.IssueMark(pipe, std::move(mark)); }
    [[gnu::always_inline]] const report::Site* Site() const
    {
        live_.HaltIfAsked();
        return CallSite();
    }
    uint32_t Index() const { return index_; }
    const units::Grid& Grid() const { return launch_.grid; }
    Scheduler& Cores() { return launch_.scheduler; }
    report::Drafts& Drafts() { return drafts_; }
    check::CoreChecker* Checker() { return checker_.get(); }
    const memory::AddressMap& Addresses() const { return addresses_; }

    // Ends this core's kernel with an error.
    [[noreturn]] void Stop(FindingKind kind, report::Message message);

    // For an error after which the kernel cannot sensibly go on. The caller then throws.
    void Abandon() { pipes_.Abandon(); }
    bool IsAbandoned() const { return pipes_.IsAbandoned(); }

    std::map<std::pair<const volatile void*, bool>, StrayView> strayViews; // by start, and whether it is empty
    const report::Site* copyLoopSites[3] = {};                             // where each of copyLoops was set
    const report::Site* atomicSite = nullptr;                              // where these modes were last turned on
    const report::Site* counterModeSite = nullptr;
    void* callableRun = nullptr; // of the ICPU_RUN_KF that started this core
    Mailroom& mailroom;
    ServiceState service;
    Settings settings;
    QueueIds queueIds;
    OnChipArrays arrays;

private:
    struct Stopped {};

    // A refused instruction still does its part for the unit flag, so that one mistake is not a deadlock as well.
    enum class Admission : uint8_t { Whole, UnitFlagOnly, None };

    [[gnu::always_inline]] const report::Site* CallSite() const
    {
        return service.servedSite != nullptr ? service.servedSite : report::CaptureSite(outermostFrame_);
    }
    Admission CheckBounds(const char* call, const report::Site* site, const units::Footprint& footprint,
                          bool mayReadPadding = false);
    void MarkPaddingOfAllocation(const char* call, const report::Site* site, const isa::Burst& fetch);
    void JudgeOverruns(const char* call, const report::Site* site, const units::Instruction& instruction,
                       const units::Footprint& footprint);
    void MarkOverruns(Pipe pipe);
    template <class Flag>
    void IssueFlag(const char* call, const Flag& flag);
    template <class Data>
    bool IssueToPipe(const char* call, Pipe pipe, const Data& data, const report::Site* site = nullptr);
    template <class Sync>
    void IssueOn(Pipe pipe, const char* call, const Sync& sync, const report::Site* site);
    const report::Site* SiteIf(bool needed) const;
    bool IsNeedlessClearing(const char* call, const isa::Fill& fill);
    void NoteUseOfMode(LastingMode mode, const char* call);
    void ReportSelfOverlap(const char* call, Space space, units::SelfOverlap overlap);
    [[gnu::cold]] void ReportIdOfQueue(const char* call, isa::Flag flag);
    void CheckMutexOfQueue(const char* call, uint8_t id);
    bool MayUse(const char* call, const isa::CrossCoreFlag& flag);
    units::Context CurrentContext() const { return {addresses_, *architecture, modes, launch_.options.instructionSet}; }
    bool Reaches(Space space) const;
    void* StandInFor(size_t bytes);
    bool FollowsSignals() const { return (checker_ || launch_.recording) && !IsAbandoned(); }
    void* ThroughDataCache(const char* call, uint64_t address, size_t bytes, ScalarUse use);
    uint64_t ReadWord(const char* call, uint64_t address, size_t bytes);
    void Observe(const char* call, uint64_t address, size_t bytes);
    void Publish(const char* call, uint64_t address, size_t bytes, GmWords::Store store);
    std::optional<isa::Address> Locate(uint64_t base, uint64_t element, int hint);
    void* AccessRaw(const isa::Address& address, size_t bytes, ScalarUse use);
    void* WalkRaw(uint64_t allocation, uint64_t address, size_t bytes, ScalarUse use);
    bool WatchForPolling(const char* call, const void* pointer, size_t bytes, ScalarUse use);
    void LetOtherCoresRun();
    void CountRepeatedRead(const char* call);
    void EndPolling()
    {
        if (repeatedReads_ != 0) {
            StopPolling();
        }
    }
    void StopPolling();
    void WarnOfModesLeftOn();

    Launch& launch_;
    LiveLaunches& live_;
    bool profilesSites_;
    bool hasAutoSync_ = true;
    uint32_t index_;
    memory::AddressMap addresses_;
    const void* outermostFrame_ = nullptr;
    report::Drafts drafts_;
    check::Bounds bounds_;
    std::unique_ptr<check::CoreChecker> checker_;
    Pipes pipes_;
    std::shared_ptr<VectorFunction> functions_; // made at its first use
    std::vector<check::Mark> overrunMarks_;     // of the instruction that is being issued
    PollWatch pollWatch_;
    RawPointers raw_;
    DataCache dataCache_;
    uint64_t repeatedReads_ = 0;
    uint64_t scalarAccesses_ = 0;
    uint64_t nextYield_ = 0;
    std::list<std::vector<uint64_t>> standIns_; // the kernel may still hold a reference to an earlier one
};

} // namespace fractile::device
