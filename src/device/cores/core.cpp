// A core's life, and what its scalar code does to memory.
#include "device/cores/core.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include <fractile/layout/refusal.hpp>
#include <fractile/numeric/integer.hpp>
#include <fractile/ops/indices.hpp>

#include "device/check/core_name.hpp"
#include "device/cores/debugged_core.hpp"
#include "device/cores/vector_function.hpp"
#include "device/pipes/deadlock.hpp"

namespace fractile::device {
namespace {

constexpr uint64_t kFirstYield = 64;
constexpr uint64_t kLongestTurn = uint64_t{1} << 16;

// Polling cannot be told from a loop that happens to reread one value, so only this many reads in a row count as a
// deadlock, and only while no core does anything else.
constexpr uint64_t kFruitlessReads = uint64_t{1} << 24;

constexpr size_t kLargestStandIn = size_t{256} << 20;

} // namespace

Core::Core(Launch& launch, uint32_t index, BlockMemory& memory)
    : mailroom(memory.mailroom), launch_(launch), live_(launch.live),
      profilesSites_(launch.recording && launch.recording->HasOrigins()), index_(index), bounds_(launch.grid, drafts_),
      checker_(memory.checks ? std::make_unique<check::CoreChecker>(launch.grid, index, *memory.checks,
                                                                    !launch.options.timingOnly, drafts_)
                             : nullptr),
      pipes_({launch.grid, launch.scheduler, launch.crossCore, launch.recording.get()}, launch.options, index,
             addresses_, bounds_, checker_.get(), drafts_)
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
    debuggedCore = {memory.checks ? memory.checks->ShadowsOf(own) : nullptr, &pipes_.QueuedCount(),
                    &memory::Card::Current()};
    const auto orOwn = [&](const std::optional<memory::CoreMemory>& other) -> const memory::CoreMemory& {
        return other ? *other : own;
    };
    for (size_t index = 0; index < kSpaceCount; ++index) {
        const auto space = static_cast<Space>(index);
        addresses_.Place(space, (space == Space::UB ? own : orOwn(memory.cube)).BaseOf(space));
        // Pointers are relative to the core's own memory, whichever core's buffer they mean. All share one mailbox.
        buffers[index] = (space == Space::Mailbox ? orOwn(memory.cube) : own).BaseOf(space);
    }
    if (kind == CoreKind::Cube) {
        addresses_.Place(Space::UB, orOwn(memory.vectors[0]).BaseOf(Space::UB),
                         orOwn(memory.vectors[1]).BaseOf(Space::UB));
    }
}

[[gnu::noinline]] std::exception_ptr Core::Run(const detail::StagedKernel& kernel)
{
    outermostFrame_ = __builtin_frame_address(0);
    detail::currentCore = this;
    block_idx = block;
    block_num = blockCount;
    hasAutoSync_ = kernel.traits.hasAutoSync;
    if (checker_ && kind == CoreKind::Vector) { // the compiler adds nothing on a cube core in any case
        checker_->order.hasAutoSync = hasAutoSync_;
    }
    std::exception_ptr exception;
    try {
        kernel.runCopy(kernel.body);
        EndPolling();
        if (checker_) {
            checker_->SettleScalarAccesses();
        }
        pipes_.Finish();
        if (checker_ && !kernel.traits.flushesDataCache && !IsAbandoned()) {
            checker_->cachedLines.ReportUnflushed();
        }
        WarnOfModesLeftOn();
        if (checker_ && !IsAbandoned()) {
            checker_->extents.WarnOfHeldBuffers();
        }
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
    if (dataCache_.isAnnounced) {
        const std::lock_guard lock(launch_.words.mutex);
        launch_.words.unflushedCores.erase(index_);
    }
    detail::currentCore = nullptr;
    return exception;
}

void Core::WarnOfModesLeftOn()
{
    const auto warnIf = [&](bool isOn, const report::Site* site, const char* text) {
        if (isOn && site != nullptr && !IsAbandoned()) {
            drafts_.Add({Severity::Warning, FindingKind::Parameter, site, text});
        }
    };
    for (size_t way = 0; way < std::size(copyLoops); ++way) {
        warnIf(copyLoops[way].inner.count != 1 || copyLoops[way].outer.count != 1, copyLoopSites[way],
               "this loop mode is still on at exit, where it repeats the copies of the next kernel; call "
               "ResetLoopModePara, or in the C API set both loop sizes to 1");
    }
    warnIf(modes.atomic != isa::Atomic::None, atomicSite,
           "this atomic mode is still on at exit, so it applies to every later store to GM, the next kernel's too; "
           "after the last store that needs it call DisableDmaAtomic, or in the C API asc_set_atomic_none");
    warnIf(vector.counterMode && kind == CoreKind::Vector, counterModeSite,
           "this counter mode is still on at exit, so every later vector call takes its mask for a count, the next "
           "kernel's too; after the last call that needs it call SetMaskNorm, or in the C API asc_set_mask_norm");
}

void Core::Report(Severity severity, FindingKind findingKind, report::Message message)
{
    if (!IsAbandoned()) {
        drafts_.Add({severity, findingKind, pipes_.IsInFunction() ? functions_->Site() : Site(), std::move(message)});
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

// The kernel's own code makes a scalar access, so one that has been refused can only be sent elsewhere.
void* Core::StandInFor(size_t bytes)
{
    if (bytes > kLargestStandIn) { // as when memcpy gets a negative length
        Abandon();
        throw Stopped{};
    }
    const size_t words = DivideUp(bytes, sizeof(uint64_t));
    if (standIns_.empty() || standIns_.back().size() < words) {
        standIns_.emplace_back(words);
    }
    return standIns_.back().data();
}

void* Core::Access(const char* call, const isa::Address& address, size_t bytes, ScalarUse use,
                   bool compilerSynchronised, bool isRaw)
{
    const units::Range range = units::Range::Of(address, bytes);
    const report::Site* site = dataCache_.lastSite = Site();
    const Space space = address.space;
    const units::Access access{range, use == ScalarUse::Write ? units::Use::Write : units::Use::Read, "element"};
    const auto left = space == Space::GM && use == ScalarUse::Read ? bounds_.LeavesForPadding(range) : std::nullopt;
    if (left) {
        drafts_.Add({Severity::Warning, FindingKind::Bounds, site,
                     report::Say("{}; aclrtMalloc pads that size, but with arbitrary bytes",
                                 check::WhyOutside(call, access, left))});
    }
    if (left || (!Reaches(space) && !RequireCoreOf(OwnerOf(space), report::Say("{} in {}", call, NameOf(space)))) ||
        !bounds_.Allows(call, site, access)) {
        void* standIn = StandInFor(bytes);
        if (left) {
            std::ranges::fill(standIns_.back(), UINT64_MAX); // a NaN, so that a result which uses it shows it
            const uint64_t end = left->start + left->bytes;
            std::memcpy(standIn, addresses_.At(address), end - std::min(address.offset, end));
        }
        CountRepeatedRead(call);
        return standIn;
    }
    if (pipes_.IsInFunction()) {
        return addresses_.At(address); // the access is the V pipe's, and not scalar code's
    }
    const bool isCached = (compilerSynchronised || isRaw) && space == Space::GM && bytes <= sizeof(uint64_t);
    compilerSynchronised = compilerSynchronised && kind == CoreKind::Vector && hasAutoSync_;
    if (compilerSynchronised) {
        pipes_.AwaitAccessesTo(range, use != ScalarUse::Read);
    }
    void* pointer = addresses_.At(address);
    // How often a poll is repeated depends on the host's threads, and an estimate must not. Nor may it count raw
    // accesses, many of which the vendor's compiler keeps in registers.
    if (!WatchForPolling(call, pointer, bytes, use) && launch_.recording && !isRaw) {
        launch_.recording->AddScalarAccesses(index_, 1);
    }
    if (isRaw && space == Space::Mailbox) {
        return pointer; // it has no cache, so cores may poll it
    }
    if (checker_ && !IsAbandoned()) {
        checker_->ScalarAccess(call, site, range, use, compilerSynchronised, CurrentContext());
    }
    return isCached && FollowsSignals() ? ThroughDataCache(call, address.offset, bytes, use) : pointer;
}

// True if the access repeats a read.
bool Core::WatchForPolling(const char* call, const void* pointer, size_t bytes, ScalarUse use)
{
    if (use != ScalarUse::Write && pollWatch_.IsRepeat(pointer, bytes)) {
        CountRepeatedRead(call);
        return true;
    }
    EndPolling();
    // A loop may poll more values than the watch holds, so other cores get a turn now and then in any case.
    if (++scalarAccesses_ % kLongestTurn == 0) {
        LetOtherCoresRun();
    }
    return false;
}

void Core::LetOtherCoresRun()
{
    pipes_.Advance();
    launch_.scheduler.Yield(index_, 0);
    launch_.scheduler.StopPolling(index_);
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
        const std::string returned = DescribeReturned(launch_.crossCore, launch_.grid);
        Stop(FindingKind::Deadlock,
             report::Say("{} on {} polls a value for ever: no core is left that could change it{}", call,
                         check::NameOfCore(launch_.grid, index_), returned.empty() ? returned : "; " + returned));
    }
}

void Core::StopPolling()
{
    if (nextYield_ != 0) {
        launch_.scheduler.StopPolling(index_);
    }
    repeatedReads_ = 0;
    nextYield_ = 0;
}

} // namespace fractile::device
