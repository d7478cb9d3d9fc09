// A core's life, and the instructions that its scalar code issues.
#include "device/cores/core.hpp"

#include <fmt/format.h>

#include <fractile/layout/refusal.hpp>
#include <fractile/numeric/integer.hpp>
#include <fractile/ops/indices.hpp>

namespace fractile::device {
namespace {

constexpr uint64_t kFirstYield = 64;
constexpr uint64_t kLongestTurn = uint64_t{1} << 16;

// Polling cannot be told from a loop that happens to reread one value, so only this many reads in a row count as a
// deadlock, and only while no core does anything else.
constexpr uint64_t kFruitlessReads = uint64_t{1} << 24;

memory::View ViewOf(const memory::CoreMemory& cube, const memory::CoreMemory& firstUb,
                    const memory::CoreMemory& secondUb)
{
    memory::View view;
    for (size_t space = 0; space < kSpaceCount; ++space) {
        view.bases[space] = cube.BaseOf(static_cast<Space>(space));
    }
    view.vectorUb[0] = firstUb.BaseOf(Space::UB);
    view.vectorUb[1] = secondUb.BaseOf(Space::UB);
    return view;
}

} // namespace

Core::Core(Launch& launch, uint32_t index, BlockMemory& memory)
    : mailroom(memory.mailroom), launch_(launch), index_(index), bounds_(launch.grid.architecture, drafts_),
      checker_(memory.checks ? std::make_unique<check::CoreChecker>(launch.grid, index, *memory.checks,
                                                                    !launch.options.timingOnly, drafts_)
                             : nullptr),
      pipes_({launch.options, launch.grid, launch.scheduler, launch.crossCore, launch.recording.get()}, index,
             checker_.get(), drafts_)
{
    const units::Grid& grid = launch.grid;
    architecture = &grid.architecture;
    kind = grid.KindOf(index);
    block = grid.BlockOf(index);
    blockCount = grid.blocks;
    subBlock = grid.SubBlockOf(index);
    subBlockCount = grid.PerBlock(kind);
    vectorCores = grid.vectorsPerBlock;
    launch.leftModes.Start(index, *this);

    const memory::CoreMemory& own = kind == CoreKind::Cube ? *memory.cube : *memory.vectors[subBlock];
    const auto orOwn = [&](const std::optional<memory::CoreMemory>& other) -> const memory::CoreMemory& {
        return other ? *other : own;
    };
    view_ = kind == CoreKind::Cube ? ViewOf(own, orOwn(memory.vectors[0]), orOwn(memory.vectors[1]))
                                   : ViewOf(orOwn(memory.cube), own, own);

    // Pointers are relative to the core's own memory, whichever core's buffer they mean. All share one mailbox.
    constexpr auto mailbox = static_cast<size_t>(Space::Mailbox);
    std::ranges::copy(ViewOf(own, own, own).bases, buffers);
    buffers[mailbox] = view_.bases[mailbox];
}

[[gnu::noinline]] std::exception_ptr Core::Run(const detail::StagedKernel& kernel)
{
    outermostFrame_ = __builtin_frame_address(0);
    detail::currentCore = this;
    block_idx = block;
    block_num = blockCount;
    std::exception_ptr exception;
    try {
        kernel.runCopy(kernel.body);
        EndPolling();
        if (checker_) {
            checker_->SettleScalarAccesses();
        }
        pipes_.DrainAtEnd();
        launch_.leftModes.End(index_, *this);
    } catch (const Stopped&) {
        Abandon();
    } catch (const LayoutError&) {
        Abandon();
    } catch (...) {
        Abandon();
        exception = std::current_exception();
    }
    EndRequests();
    detail::currentCore = nullptr;
    return exception;
}

void Core::Report(Severity severity, FindingKind findingKind, report::Message message)
{
    if (!IsAbandoned()) {
        drafts_.Add({severity, findingKind, Site(), std::move(message)});
    }
}

void Core::Stop(FindingKind findingKind, report::Message message)
{
    Report(Severity::Error, findingKind, std::move(message));
    Abandon();
    throw Stopped{};
}

bool Core::RequireCoreOf(CoreKind needed, const report::Message& what)
{
    const bool present = launch_.grid.PerBlock(needed) != 0;
    if (!present) {
        Report(
            Severity::Error, FindingKind::Parameter,
            report::Say("{0} needs a {1} core, and this kernel runs on {2} cores alone; declare the kernel __{1}__ or "
                        "__mix__(1, 2)",
                        what, NameOf(needed), NameOf(kind)));
    }
    return present;
}

bool Core::Reaches(Space space) const
{
    return space == Space::GM || space == Space::Mailbox || ActsAs(OwnerOf(space));
}

void Core::DependOn(LastingMode mode, const units::Operation& operation)
{
    if (ModeUse& use = launch_.leftModes.UseOf(index_, mode); use.call == nullptr && !HasChosen(mode)) {
        use = {operation.call, operation.site};
    }
}

void Core::IssueData(const units::Operation& operation, const units::Footprint& footprint)
{
    EndPolling();
    const auto* mmad = std::get_if<isa::Mmad>(&operation.instruction);
    if (mmad != nullptr && mmad->aType == DataType::Float) {
        DependOn(LastingMode::Hf32, operation);
    }
    bool inBounds = true;
    bool l0cInBounds = true;
    for (const units::Access& access : footprint) {
        const bool allowed = bounds_.Allows(operation.call, operation.site, access);
        inBounds = inBounds && allowed;
        if (access.range.start.space == Space::GM && access.use != units::Use::Read) {
            DependOn(LastingMode::Atomic, operation);
        }
        l0cInBounds = l0cInBounds && (allowed || access.range.start.space != Space::L0C);
    }
    // A refused instruction still does its part for the unit flag, so that one mistake is not a deadlock as well.
    if (l0cInBounds) {
        pipes_.IssueData(operation, footprint, view_, inBounds);
    }
}

void Core::ReportSelfOverlap(const char* call, Space space, units::SelfOverlap overlap)
{
    if (overlap == units::SelfOverlap::Source) {
        Reject("{} overwrites its own source in {}, in no fixed order; copy to bytes that it does not read", call,
               NameOf(space));
    } else if (space != Space::GM || modes.atomic == isa::Atomic::None) {
        Reject("{} overwrites its own destination in {}, in no fixed order: its lines, strips or matrices are longer "
               "than the steps between them; give dst room for all that src holds, or slice src",
               call, NameOf(space));
    }
}

void Core::IssueOn(Pipe pipe, const char* call, const units::Instruction& instruction)
{
    if (Has(pipe) && !IsAbandoned()) {
        pipes_.IssueSync({instruction, call, Site(), pipe, modes});
    }
}

void Core::Issue(const char* call, const isa::SetFlag& flag)
{
    if (Has(flag.to)) {
        IssueOn(flag.from, call, flag);
    }
}

void Core::Issue(const char* call, const isa::WaitFlag& flag)
{
    if (Has(flag.from)) {
        IssueOn(flag.to, call, flag);
    }
}

void Core::Issue(const char* call, const isa::Barrier& barrier)
{
    if (!barrier.allPipes) {
        IssueOn(barrier.pipe, call, barrier);
    } else if (!IsAbandoned()) {
        pipes_.Drain({barrier, call, Site(), Pipe::S, modes});
    }
}

bool Core::MayUse(const char* call, const isa::CrossCoreFlag& flag)
{
    if (!Has(flag.pipe)) {
        return false;
    }
    if (service.open && flag.mode < CrossCore::kAllVectorCoresMode && flag.id < service.flagIds) {
        Warn(FindingKind::Flag, "{} has id {}, which on a device a Matmul object uses too; take an id from {} on", call,
             flag.id, service.flagIds);
    }
    const std::string objection = launch_.crossCore.Objection(index_, flag);
    if (!objection.empty()) {
        Report(Severity::Error, FindingKind::Flag, report::Say("{} {}", call, objection));
    }
    return objection.empty();
}

void Core::Issue(const char* call, const isa::CrossCoreSet& flag)
{
    if (MayUse(call, flag)) {
        IssueOn(flag.pipe, call, flag);
    }
}

void Core::Issue(const char* call, const isa::CrossCoreWait& flag)
{
    service.hasSynchronised = service.hasSynchronised || flag.mode != isa::kServiceMode;
    if (MayUse(call, flag)) {
        IssueOn(flag.pipe, call, flag);
    }
}

void Core::Issue(const char* call, const isa::SyncAll& barrier)
{
    service.hasSynchronised = true;
    if (barrier.vectorCoresOnly && kind == CoreKind::Cube) {
        RequireCoreOf(CoreKind::Vector, call);
        return;
    }
    if (!barrier.vectorCoresOnly && launch_.grid.cubesPerBlock == 0) {
        Report(Severity::Error, FindingKind::Deadlock,
               "SyncAll<false> waits for ever for cube cores, and this kernel has none; call SyncAll<true>");
    }
    const isa::CrossCoreFlag flag{
        Pipe::S, barrier.vectorCoresOnly ? CrossCore::kAllVectorCoresMode : CrossCore::kAllCoresMode, 0};
    Issue(call, isa::Barrier{Pipe::S, true});
    IssueOn(Pipe::S, call, isa::CrossCoreSet{flag});
    IssueOn(Pipe::S, call, isa::CrossCoreWait{flag});
}

void* Core::Access(const char* call, const isa::Address& address, size_t bytes, ScalarUse use,
                   bool compilerSynchronised)
{
    const units::Range range = units::Range::Of(address, bytes);
    const report::Site* site = Site();
    const Space space = address.space;
    if ((!Reaches(space) && !RequireCoreOf(OwnerOf(space), report::Say("{} in {}", call, NameOf(space)))) ||
        !bounds_.Allows(call, site,
                        {range, use == ScalarUse::Write ? units::Use::Write : units::Use::Read, "element"})) {
        const size_t words = DivideUp(bytes, sizeof(uint64_t));
        if (scratch_.empty() || scratch_.back().size() < words) {
            scratch_.emplace_back(words);
        }
        CountRepeatedRead(call);
        return scratch_.back().data();
    }
    compilerSynchronised = compilerSynchronised && kind == CoreKind::Vector;
    if (compilerSynchronised) {
        pipes_.AwaitAccessesTo(range, use != ScalarUse::Read);
    }
    void* pointer = view_.At(address);
    if (use != ScalarUse::Write && pollWatch_.IsRepeat(pointer, bytes)) {
        CountRepeatedRead(call);
    } else {
        EndPolling();
        // A loop may poll more values than the watch holds, so other cores get a turn now and then in any case.
        if (++scalarAccesses_ % kLongestTurn == 0) {
            pipes_.Advance();
            launch_.scheduler.Yield(index_, 0);
            launch_.scheduler.StopPolling(index_);
        }
        // How often a poll is repeated depends on the host's threads, and an estimate must not.
        if (launch_.recording) {
            launch_.recording->AddScalarAccess(index_);
        }
    }
    if (checker_ && !IsAbandoned()) {
        checker_->ScalarAccess(call, site, range, use, compilerSynchronised,
                               {view_, *architecture, modes, launch_.options.instructionSet});
    }
    return pointer;
}

void Core::CountRepeatedRead(const char* call)
{
    if (++repeatedReads_ < std::max(nextYield_, kFirstYield)) {
        return;
    }
    if (checker_) {
        checker_->SettleScalarAccesses();
    }
    pipes_.Advance();
    const uint64_t turn = std::min(repeatedReads_, kLongestTurn);
    nextYield_ = repeatedReads_ + turn;
    if (launch_.scheduler.Yield(index_, turn) > kFruitlessReads) {
        Stop(FindingKind::Deadlock,
             report::Say("{} on {} core {} polls a value for ever: no core is left that could change it", call,
                         NameOf(kind), launch_.grid.NumberOf(index_)));
    }
}

void Core::EndPolling()
{
    if (nextYield_ != 0) {
        launch_.scheduler.StopPolling(index_);
    }
    repeatedReads_ = 0;
    nextYield_ = 0;
}

void* Core::ReserveArray(Space space, const void* declaration, size_t bytes, const char* name)
{
    if (!Reaches(space)) {
        RequireCoreOf(OwnerOf(space), report::Say("the array '{}' in {}", name, NameOf(space)));
    }
    const uint64_t offset = launch_.OffsetOfArray(space, declaration, bytes);
    if (offset + bytes > architecture->BytesOf(space)) {
        Stop(FindingKind::Capacity,
             report::Say("the array '{}' takes {} bytes after {} of earlier arrays: {} needs {} bytes, has {}", name,
                         bytes, offset, NameOf(space), offset + bytes, architecture->BytesOf(space)));
    }
    return buffers[static_cast<size_t>(space)] + offset;
}

} // namespace fractile::device
