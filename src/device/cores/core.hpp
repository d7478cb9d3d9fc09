// One core: runs the kernel's scalar code, and takes what that code issues.
#pragma once

#include <exception>

#include <fractile/runtime/core.hpp>

#include "device/check/bounds.hpp"
#include "device/cores/launch.hpp"
#include "device/cores/mistakes.hpp"
#include "device/cores/poll_watch.hpp"
#include "device/pipes/pipes.hpp"
#include "device/units/overlap.hpp"

namespace fractile::device {

class Core : public CoreState {
public:
    Core(Launch& launch, uint32_t index, BlockMemory& memory);

    static Core& Current() { return static_cast<Core&>(CurrentCore()); }

    // Returns an exception of the user's own that left the kernel.
    std::exception_ptr Run(const detail::StagedKernel& kernel);

    template <units::DataInstruction Data>
    void Issue(const char* call, const Data& data)
    {
        const units::Route route = units::RouteOf(data);
        if (Performs(call, route.issuer) && !IsAbandoned()) {
            const units::Footprint footprint = units::FootprintOf(data);
            if (!footprint.IsEmpty()) {
                IssueData({data, call, Site(), route.pipe, modes}, footprint);
                if constexpr (requires { units::SelfOverlapOf(data); }) {
                    if (const units::SelfOverlap overlap = units::SelfOverlapOf(data);
                        overlap != units::SelfOverlap::None) {
                        ReportSelfOverlap(call, data.dst.space, overlap);
                    }
                }
            }
        }
    }
    void Issue(const char* call, const isa::SetFlag& flag);
    void Issue(const char* call, const isa::WaitFlag& flag);
    void Issue(const char* call, const isa::Lock& lock) { IssueOn(lock.pipe, call, lock); }
    void Issue(const char* call, const isa::Unlock& unlock) { IssueOn(unlock.pipe, call, unlock); }
    void Issue(const char* call, const isa::Barrier& barrier);
    void Issue(const char* call, const isa::CrossCoreSet& flag);
    void Issue(const char* call, const isa::CrossCoreWait& flag);
    void Issue(const char* call, const isa::SyncAll& barrier);

    void* Access(const char* call, const isa::Address& address, size_t bytes, ScalarUse use, bool compilerSynchronised);
    void* ReserveArray(Space space, const void* declaration, size_t bytes, const char* name);

    // An error, and false, unless the launch has a core of the `needed` kind.
    bool RequireCoreOf(CoreKind needed, const report::Message& what);

    void Report(Severity severity, FindingKind kind, report::Message message);
    void Mark(Pipe pipe, check::Mark mark) { pipes_.IssueMark(pipe, std::move(mark), view_); }
    const report::Site* Site() const
    {
        launch_.live.HaltIfAsked();
        return service.servedSite != nullptr ? service.servedSite : report::CaptureSite(outermostFrame_);
    }
    uint32_t Index() const { return index_; }
    const units::Grid& Grid() const { return launch_.grid; }
    Scheduler& Cores() { return launch_.scheduler; }
    report::Drafts& Drafts() { return drafts_; }
    check::CoreChecker* Checker() { return checker_.get(); }

    // For an error after which the kernel cannot sensibly go on. The caller then throws.
    void Abandon() { pipes_.Abandon(); }
    bool IsAbandoned() const { return pipes_.IsAbandoned(); }

    std::list<StrayView> strayViews; // the latest first
    Mailroom& mailroom;
    ServiceState service;

private:
    struct Stopped {};

    bool Has(Pipe pipe) const { return HasPipe(kind, pipe); }

    void DependOn(LastingMode mode, const units::Operation& operation);
    void IssueData(const units::Operation& operation, const units::Footprint& footprint);
    void ReportSelfOverlap(const char* call, Space space, units::SelfOverlap overlap);
    void IssueOn(Pipe pipe, const char* call, const units::Instruction& instruction);
    bool MayUse(const char* call, const isa::CrossCoreFlag& flag);
    bool Reaches(Space space) const;
    void CountRepeatedRead(const char* call);
    void EndPolling();
    [[noreturn]] void Stop(FindingKind kind, report::Message message);

    Launch& launch_;
    uint32_t index_;
    memory::View view_;
    const void* outermostFrame_ = nullptr;
    report::Drafts drafts_;
    check::Bounds bounds_;
    std::unique_ptr<check::CoreChecker> checker_;
    Pipes pipes_;
    PollWatch pollWatch_;
    uint64_t repeatedReads_ = 0;
    uint64_t scalarAccesses_ = 0;
    uint64_t nextYield_ = 0;
    std::list<std::vector<uint64_t>> scratch_;
};

} // namespace fractile::device
