// Takes each register instruction through a window, in which it waits for its sources and its unit.
#include "device/timing/function_timer.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fractile/arch/speeds.hpp>

#include "device/timing/costs.hpp"
#include "device/timing/ub_banks.hpp"

namespace fractile::timing {

enum RegisterUnit : uint8_t { kArithmetic, kSlowArithmetic, kLoads, kStores, kUbPorts, kRegisterUnits };

// One register instruction.
struct RegisterStep {
    std::array<double, kRegisterUnits> cycles = {}; // for which it occupies each unit
    double latency = 0;
    double sourcesReadyAt = 0;
    uint32_t signature = 0; // equal in each round of a loop
    std::array<int32_t, 2> destinations = {-1, -1};
};

// A function's loops are plain C++, so they are known only by a run of instructions that comes twice in a row.
class LoopFinder {
public:
    // True at the end of a loop's second round.
    bool EndsSecondRound(uint32_t signature)
    {
        bool ends = false;
        bool shorterGoesOn = false;
        for (uint32_t length = 1; length <= kLongestBody; ++length) {
            uint32_t& matched = matched_[length - 1];
            matched = signature == latest_[(count_ - length) % kLongestBody] ? matched + 1 : 0;
            ends = ends || (matched == length && !shorterGoesOn);
            shorterGoesOn = shorterGoesOn || matched > length;
        }
        latest_[count_++ % kLongestBody] = signature;
        return ends;
    }

private:
    // Entering a longer loop is hidden behind its first round.
    static constexpr uint32_t kLongestBody = 16;

    std::array<uint32_t, kLongestBody> latest_ = {};
    std::array<uint32_t, kLongestBody> matched_ = {};
    uint32_t count_ = 0;
};

class FunctionTimer::State {
public:
    State(Recording& recording, uint32_t core)
        : speeds(*recording.speeds), banks(recording.grid.architecture.ubBanks), recording_(recording), core_(core),
          retirements_(speeds.published.registerWindow)
    {
    }

    RegisterStep& Start(uint32_t kind, double cycles)
    {
        ScheduleStep();
        step_ = {.latency = speeds.fitted.registerLatency + cycles - 1, .signature = kind + 1};
        return step_;
    }

    void Read(const void* name)
    {
        const int32_t number = NumberOf(name);
        step_.sourcesReadyAt = std::max(step_.sourcesReadyAt, registers_[number].readyAt);
    }

    void Write(const void* name) { step_.destinations[step_.destinations[0] < 0 ? 0 : 1] = NumberOf(name); }

    void Barrier()
    {
        ScheduleStep();
        issuedAt_ = retiredAt_ += speeds.fitted.fence;
    }

    void Finish(uint32_t event)
    {
        ScheduleStep();
        cost.cycles = std::exchange(retiredAt_, 0);
        recording_.SetFunctionCost(core_, event, std::exchange(cost, {}));
        issuedAt_ = 0;
        freeAt_ = {};
        loops_ = {};
        registers_.clear();
        std::ranges::fill(retirements_, 0);
    }

    const Speeds& speeds;
    const BankRules banks;
    OnChipCost cost;

private:
    struct KnownRegister {
        const void* name;
        double readyAt;
    };

    // Numbers the register, and mixes that into the step's signature.
    int32_t NumberOf(const void* name)
    {
        const auto found = std::ranges::find(registers_, name, &KnownRegister::name);
        const auto number = static_cast<int32_t>(found - registers_.begin());
        if (found == registers_.end()) {
            registers_.push_back({name, 0});
        }
        step_.signature = step_.signature * 67 + number + 1;
        return number;
    }

    // Times the instruction that was started last, now that its operands are known. The hardware renames registers,
    // so only a source makes it wait. Instructions leave the window in order.
    void ScheduleStep()
    {
        if (step_.signature == 0) {
            return;
        }
        double& placeFreeAt = retirements_[place_];
        place_ = place_ + 1 == retirements_.size() ? 0 : place_ + 1;
        issuedAt_ += 1.0 / speeds.published.registerIssueWidth;
        issuedAt_ += loops_.EndsSecondRound(step_.signature) ? speeds.fitted.loop : 0;
        issuedAt_ = std::max(issuedAt_, placeFreeAt);
        const double readyAt = std::max(issuedAt_, step_.sourcesReadyAt) + step_.latency;
        retiredAt_ = std::max(retiredAt_, readyAt);
        for (size_t unit = 0; unit < kRegisterUnits; ++unit) {
            freeAt_[unit] = std::max(freeAt_[unit], issuedAt_) + step_.cycles[unit];
            retiredAt_ = std::max(retiredAt_, freeAt_[unit]);
        }
        placeFreeAt = retiredAt_;
        for (const int32_t number : step_.destinations) {
            if (number >= 0) {
                registers_[number].readyAt = readyAt;
            }
        }
        step_ = {};
    }

    Recording& recording_;
    uint32_t core_;
    RegisterStep step_;
    std::vector<KnownRegister> registers_;
    std::vector<double> retirements_; // of the instructions in the window
    size_t place_ = 0;
    std::array<double, kRegisterUnits> freeAt_ = {};
    LoopFinder loops_;
    double issuedAt_ = 0;
    double retiredAt_ = 0;
};

FunctionTimer::FunctionTimer(Recording* recording, uint32_t core)
    : state_(recording != nullptr ? std::make_unique<State>(*recording, core) : nullptr)
{
}

FunctionTimer::~FunctionTimer() = default;

void FunctionTimer::AddComputation(const isa::RegisterOperation& operation, Pairing pairing)
{
    const Speeds& speeds = state_->speeds;
    RegisterStep& step = state_->Start(kRegisterUnits + static_cast<uint32_t>(operation.op), operation.cycles);
    if (IsLongDivision(operation.op, operation.srcType)) {
        step.cycles[kArithmetic] = speeds.published.longDivisionCycles[operation.src.parts - 1];
    } else if (pairing == Pairing::Single) {
        step.cycles[kArithmetic] = operation.cycles;
    } else if (operation.cycles < speeds.published.slowRegisterCycles) {
        step.cycles[kArithmetic] = operation.cycles / 2.0;
    } else {
        step.cycles[kArithmetic] = 0.5;
        step.cycles[kSlowArithmetic] = operation.cycles / 2.0;
    }
    state_->cost.atPeak += step.cycles[kArithmetic];
}

void FunctionTimer::AddMaskComputation(uint32_t cycles, Pairing pairing)
{
    state_->Start(kArithmetic, cycles).cycles[kArithmetic] = pairing == Pairing::Dual ? cycles / 2.0 : cycles;
}

void FunctionTimer::AddLoad(const void* dst, uint32_t cycles, Pairing pairing, int64_t stride)
{
    const int64_t turns = stride == 1 ? 1 : state_->banks.CyclesToRead(BlocksOfRegister(stride));
    RegisterStep& step = state_->Start(kLoads, cycles);
    step.cycles[kLoads] = pairing == Pairing::Dual ? cycles / 2.0 : cycles;
    step.cycles[kUbPorts] = UbCyclesOfLoad(turns);
    state_->cost.conflicts += UbCyclesOfLoad(turns) - UbCyclesOfLoad(1);
    if (dst != nullptr) {
        state_->Write(dst);
    }
}

void FunctionTimer::AddStore(const void* src, uint32_t cycles, int64_t stride)
{
    const int64_t turns = stride == 1 ? 1 : state_->banks.CyclesToWrite(BlocksOfRegister(stride));
    RegisterStep& step = state_->Start(kStores, cycles);
    step.cycles[kStores] = cycles;
    step.cycles[kUbPorts] = static_cast<double>(turns);
    state_->cost.conflicts += static_cast<double>(turns - 1);
    if (src != nullptr) {
        state_->Read(src);
    }
}

void FunctionTimer::AddSource(const void* source) { state_->Read(source); }
void FunctionTimer::AddDestination(const void* dst) { state_->Write(dst); }
void FunctionTimer::AddBarrier() { state_->Barrier(); }
void FunctionTimer::Finish(uint32_t event) { state_->Finish(event); }

} // namespace fractile::timing
