// Gives each core its memories, and gathers what the cores found.
#include "device/launch.hpp"

#include <fractile/numeric/integer.hpp>

#include "device/core.hpp"
#include "report/publish.hpp"

namespace fractile::device {

Launch::Launch(const detail::StagedKernel& kernel, uint32_t blocks, const Options& launchOptions)
    : options(launchOptions), grid(kernel.kind, blocks, ArchitectureOf(kernel.architecture)),
      scheduler(grid, options.threads, [this](uint32_t core) { RunCore(core); }), crossCore(grid),
      profiling(StartProfiling(grid, options)), kernel_(kernel)
{
}

Launch::Result Launch::Run()
{
    scheduler.Run();
    report::Drafts all;
    for (const auto& [core, drafts] : drafts_) {
        all.Add(drafts);
    }
    report::Publish(all);
    if (exception_) {
        std::rethrow_exception(exception_);
    }
    return {completed_, profiling && completed_ ? profiling->Finish() : 0};
}

BlockMemory& Launch::MemoryOfBlock(uint32_t block)
{
    const std::lock_guard lock(mutex_);
    const auto [found, isNew] = blocks_.try_emplace(block);
    BlockMemory& memory = found->second;
    if (isNew) {
        memory.coresLeft = grid.CoresPerBlock();
        if (grid.cubesPerBlock != 0) {
            memory.cube.emplace(CoreKind::Cube);
        }
        for (uint32_t subBlock = 0; subBlock < grid.vectorsPerBlock; ++subBlock) {
            memory.vectors[subBlock].emplace(CoreKind::Vector);
        }
    }
    return memory;
}

void Launch::RunCore(uint32_t index)
{
    BlockMemory& memory = MemoryOfBlock(grid.BlockOf(index));
    Core core(*this, index, memory);
    const std::exception_ptr exception = core.Run(kernel_);

    const std::lock_guard lock(mutex_);
    completed_ = completed_ && !core.IsAbandoned();
    if (exception && !exception_) {
        exception_ = exception;
    }
    if (!core.Drafts().All().empty()) {
        drafts_[index] = std::move(core.Drafts());
    }
    if (--memory.coresLeft == 0) {
        blocks_.erase(grid.BlockOf(index));
    }
}

uint64_t Launch::OffsetOfArray(Space space, const void* declaration, uint64_t bytes)
{
    const std::lock_guard lock(mutex_);
    uint64_t& end = arrayEnds_[static_cast<size_t>(space)];
    const auto [found, isNew] = arrayOffsets_.try_emplace(declaration, RoundUp(end, access::AlignmentOf(space)));
    if (isNew) {
        end = found->second + bytes;
    }
    return found->second;
}

} // namespace fractile::device
