// What a routine costs: the cycles that the vector table gives for the instructions which its steps stand for.
#include <bit>

#include <fractile/arch/speeds.hpp>

#include "device/units/vector/routines/program.hpp"

namespace fractile::routines {
namespace {

using vector::Op;

uint64_t RepeatsFor(uint64_t count, uint32_t bits) { return DivideUp(count * bits, 8 * isa::kRepeatBytes); }

// An instruction's own strides follow rows, and repeat them, at no cost.
uint64_t CyclesOfWalk(const Walk& walk, const Step& step, const Architecture& architecture)
{
    const int64_t stride = walk.InnermostStride();
    if (stride == 1) {
        return 0;
    }
    return stride == 0 ? DivideUp(step.count / walk.extents.back(), isa::kRepeatBlocks)
                       : RepeatsFor(step.count, step.bits) * CyclesOf(Op::Gather, architecture, step.type, step.type);
}

uint64_t CyclesOfStep(const Step& step, const Step& source, const Architecture& architecture)
{
    const uint64_t repeats = RepeatsFor(std::max(step.count, source.count), std::max(step.bits, source.bits));
    const auto each = [&](Op op) -> uint64_t { return CyclesOf(op, architecture, step.type, source.type); };
    const Dims& extents = step.walk.extents;
    switch (step.action) {
    case Action::Load:
    case Action::Rearrange: return CyclesOfWalk(step.walk, step, architecture);
    case Action::Ramp: return repeats * each(Op::CreateVecIndex);
    case Action::Lanes: return repeats * each(step.op);
    case Action::Fold: return repeats * each(step.op) + (extents[2] == 1 ? extents[0] * each(Op::ReduceRepeat) : 0);
    case Action::Scan: return extents[0] * RepeatsFor(extents[1], step.bits) * each(step.op);
    case Action::Order: {
        const uint64_t runs = DivideUp(extents[1], isa::kSortedTogether);
        const uint64_t fourWayMerges = DivideUp(std::bit_width(runs - 1), 2U);
        return extents[0] * runs * (each(Op::Sort32) + fourWayMerges * each(Op::MrgSort));
    }
    case Action::Take: return RepeatsFor(step.count, step.bits) * each(Op::GatherMask); // a sort carries them along
    default: return 0;
    }
}

} // namespace

uint64_t Program::Cycles(const Architecture& architecture) const
{
    // A vector function starts once, and an instruction each time.
    const uint64_t startUp =
        architecture.Has(Quirk::VectorRegisters) ? 0 : passes * SpeedsOf(architecture).published.startUpCycles;
    uint64_t cycles = 0;
    for (const Step& step : steps) {
        const Step& source = step.sources[0] != kNoStep ? steps[step.sources[0]] : step;
        const uint64_t work = step.count != 0 ? CyclesOfStep(step, source, architecture) : 0;
        cycles += work != 0 ? startUp + work : 0;
    }
    for (const Store& store : stores) {
        const Step& step = steps[store.source];
        const bool isCopy = step.action == Action::Load || step.action == Action::Rearrange;
        cycles += step.count != 0 ? CyclesOfWalk(store.walk, step, architecture) : 0;
        cycles += isCopy ? startUp + RepeatsFor(step.count, step.bits) : 0;
    }
    return cycles;
}

} // namespace fractile::routines
