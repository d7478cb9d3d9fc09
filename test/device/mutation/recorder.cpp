// Linked in front of the library's own objects, this saves each launch in the folder that RECORDING_FOLDER names.
// Programs must run on one thread.
#include <cstring>
#include <map>
#include <utility>

#include <fmt/format.h>

#include <fractile/numeric/integer.hpp>

#include "device/cores/issuing.hpp"
#include "device/memory/global_memory.hpp"
#include "device/mutation/program.hpp"
#include "device/units/vector/shapes/elementwise.hpp"

namespace fractile {
namespace {

using namespace mutation;

// Blocks that cannot signal to one another all do the same kind of thing.
constexpr uint32_t kMostUnmixedBlocks = 2;

class Recorder {
public:
    explicit Recorder(const units::Grid& grid)
        : grid_(grid), program_{grid.kind, grid.IsMixed() ? grid.blocks : std::min(grid.blocks, kMostUnmixedBlocks),
                                grid.architecture.version},
          references_(grid.Cores())
    {
        program_.cores.resize(program_.Grid().Cores());
    }

    void Add(const Action& action, const void* reference = nullptr)
    {
        const CoreState& core = CurrentCore();
        if (core.block >= program_.blocks) {
            return;
        }
        Step step{action, grid_.CoreOf(core.block, core.kind, core.subBlock), 0, core.modes};
        step.line = step.TouchesBytes() && UnitFlagOf(step.action) == nullptr ? 0 : LineOfCaller();
        ForEachGmAddress(step.action, [&](uint64_t& address) { address = Rebased(address); });
        std::vector<Step>& steps = program_.cores[step.core];
        if (reference != nullptr) {
            const std::string before(static_cast<const char*>(reference), std::get<ScalarTouch>(action).bytes);
            references_[step.core].push_back({steps.size(), reference, before});
        } else if (!std::holds_alternative<ScalarTouch>(action)) {
            Settle(step.core);
        }
        steps.push_back(step);
    }

    void Finish()
    {
        static int launches = 0;
        for (uint32_t core = 0; core < program_.cores.size(); ++core) {
            Settle(core);
        }
        Save(fmt::format("{}/{:04}", std::getenv("RECORDING_FOLDER"), launches++), program_);
    }

private:
    // `tensor[coordinate]` is a write if its bytes change.
    struct Reference {
        size_t step;
        const void* bytes;
        std::string before;
    };

    void Settle(uint32_t core)
    {
        for (const auto& [step, bytes, before] : std::exchange(references_[core], {})) {
            std::get<ScalarTouch>(program_.cores[core][step].action).writes =
                std::memcmp(bytes, before.data(), before.size()) != 0;
        }
    }

    uint32_t LineOfCaller()
    {
        const auto [known, isNew] = lineOfSite_.try_emplace(device::Core::Current().Site());
        if (isNew) {
            const SourceLine where = report::SourceLinesOf(known->first).at(0);
            const std::string line = fmt::format("{}:{}", where.file, where.line);
            known->second = std::ranges::find(program_.lines, line) - program_.lines.begin();
            if (known->second == program_.lines.size()) {
                program_.lines.push_back(line);
            }
        }
        return known->second;
    }

    uint64_t Rebased(uint64_t address)
    {
        const memory::Allocation allocation = memory::AllocationNear(address).value();
        const auto [start, isNew] = starts_.try_emplace(allocation.start, program_.gmBytes);
        program_.gmBytes += isNew ? RoundUp(allocation.bytes, kFractalBytes) : 0;
        return start->second + (address - allocation.start);
    }

    const units::Grid& grid_;
    Program program_;
    std::vector<std::vector<Reference>> references_;
    std::map<const report::Site*, uint32_t> lineOfSite_;
    std::map<uint64_t, uint64_t> starts_;
};

std::optional<Recorder> recorder;

template <class Instruction>
void RecordAndIssue(const char* call, const Instruction& instruction)
{
    recorder->Add(instruction);
    device::Core::Current().Issue(call, instruction);
}

} // namespace

// The timing model's two calls mark the start and the end of a launch.
std::unique_ptr<timing::Recording> device::StartRecording(const units::Grid& grid, const Options& /*options*/)
{
    recorder.emplace(grid);
    return std::make_unique<timing::Recording>(grid, timing::Recording::Detail::TimeOnly);
}

double device::FinishRecording(timing::Recording&& /*recording*/, const Options& /*options*/, Profiles& /*profiles*/)
{
    recorder->Finish();
    return 0;
}

void* ScalarAccess(const char* call, Space space, const volatile void* pointer, size_t bytes, ScalarUse use,
                   bool compilerSynchronised)
{
    if (!InKernel()) {
        return const_cast<void*>(pointer);
    }
    const isa::Address address = AddressOf(space, pointer);
    void* element = device::Core::Current().Access(call, address, bytes, use, compilerSynchronised);
    recorder->Add(ScalarTouch{address, bytes, use == ScalarUse::Write, compilerSynchronised},
                  use == ScalarUse::Reference ? element : nullptr);
    return element;
}

void Issue(const char* call, const isa::Vector& instruction)
{
    recorder->Add(instruction);
    device::Core& core = device::Core::Current();
    instruction.IsPlain() ? core.Issue(call, instruction)
                          : core.Issue(call, units::AnyShape(units::Elementwise{instruction}));
}

void Issue(const char* call, const units::AnyShape& instruction)
{
    for (const units::Access& access : FootprintOf(instruction)) {
        recorder->Add(VectorTouch{access.range, access.use != units::Use::Read});
    }
    device::Core::Current().Issue(call, instruction);
}

#define FRACTILE_RECORD(Instruction)                                                                                   \
    void Issue(const char* call, const isa::Instruction& instruction) { RecordAndIssue(call, instruction); }

FRACTILE_RECORD(Burst)
FRACTILE_RECORD(Widen)
FRACTILE_RECORD(NdToNz)
FRACTILE_RECORD(Load2D)
FRACTILE_RECORD(Img2Col)
FRACTILE_RECORD(Fill)
FRACTILE_RECORD(Mmad)
FRACTILE_RECORD(Fixpipe)
FRACTILE_RECORD(SetFlag)
FRACTILE_RECORD(WaitFlag)
FRACTILE_RECORD(Lock)
FRACTILE_RECORD(Unlock)
FRACTILE_RECORD(Barrier)
FRACTILE_RECORD(CrossCoreSet)
FRACTILE_RECORD(CrossCoreWait)
FRACTILE_RECORD(SyncAll)

} // namespace fractile
