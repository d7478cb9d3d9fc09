// NaNs and infinities in the results of vector calls on UB.
#include <cstring>

#include "device/check/nan/trap.hpp"
#include "device/check/routine_of.hpp"
#include "device/memory/core_memory.hpp"
#include "device/units/vector/arrange/gathers.hpp"
#include "device/units/vector/arrange/reductions.hpp"
#include "device/units/vector/shapes/elementwise.hpp"

namespace fractile::check {
namespace {

// Those of lanes `first` to `last` of one repeat.
void AddTerms(Operands& terms, const uint8_t* ub, const isa::VectorOperand& src, const isa::VectorLanes& lanes,
              uint64_t repeat, uint32_t first, uint32_t last)
{
    for (uint32_t lane = first; lane < last; ++lane) {
        if (lanes.Has(repeat, lane)) {
            terms.Add(Number::At(ub + src.OffsetOf(repeat, lane), 0, src.type));
        }
    }
}

} // namespace

uint8_t* NanTrap::CopyOfOperands(const units::Footprint& footprint, const units::Context& context)
{
    before_.resize(memory::CoreMemory::BytesOf(Space::UB));
    for (const units::Access& access : footprint) {
        if (access.use != units::Use::Write) {
            access.range.ForEachRun([&](uint64_t start) {
                std::memcpy(&before_[start], units::UbOf(context) + start, access.range.bytes);
            });
        }
    }
    return before_.data();
}

// On a copy, since a repeat may overwrite its sources, or read what an earlier one has written.
void NanTrap::CheckOnCopy(Call call, const isa::Vector& vector, const units::Context& context)
{
    const isa::VectorOperand& dst = vector.dst;
    if (!isArmed_ || !MayLeaveFinite(vector.op, dst.type)) {
        return;
    }
    const units::LaneLoop loop(context, vector, dst.type);
    const bool readsDst = ReadsDst(vector.Shape());
    const bool isContiguous = vector.lanes.IsContiguous();
    const auto apply = [&](uint8_t* results, const uint8_t* a, const uint8_t* b, uint64_t count, uint64_t repeat) {
        std::vector<uint8_t> made(dst.BytesOf(count));
        loop(made.data(), a, b, readsDst ? static_cast<const void*>(results) : &vector.scalar, count);
        for (uint32_t lane = 0; isArmed_ && lane < count; ++lane) {
            const Number result = Number::At(made.data(), lane, dst.type);
            if (result.IsFinite() || !(isContiguous || vector.lanes.Has(repeat, lane))) {
                continue;
            }
            Operands operands;
            operands.Add(Number::At(a, vector.WalksA() ? lane : 0, vector.a.type));
            if (HasTwoSources(vector.Shape())) {
                operands.Add(Number::At(b, vector.WalksB() ? lane : 0, vector.a.type));
            }
            if (readsDst) {
                operands.Add(Number::At(results, lane, dst.type), "dst");
            }
            if (vector.a.type == DataType::Int32 && dst.type == DataType::Half) {
                operands.Add({DataType::Half, vector.scalar}, "the scale");
            }
            const uint64_t offset = isContiguous ? dst.offset + dst.BytesOf(lane) : dst.OffsetOf(repeat, lane);
            if (operands.AreFinite() && IsSound(context, {Space::UB, offset}, dst.type)) {
                ReportFirst(call, result, fmt::format("element {} of dst", (offset - dst.offset) * 8 / dst.bits),
                            operands.Text());
            }
        }
        std::memcpy(results, made.data(), made.size());
    };
    units::ForEachRepeat(CopyOfOperands(units::FootprintOf(vector), context), context, vector, vector.scalar, apply);
}

void NanTrap::CheckSum(Call call, const units::Context& context, const isa::VectorOperand& dst, uint64_t element,
                       const Operands& terms)
{
    const isa::Address place = dst.Start() + static_cast<int64_t>(dst.BytesOf(element));
    const Number result = Number::At(context.memory.At(place), 0, dst.type);
    if (!result.IsFinite() && terms.AreFinite() && IsSound(context, place, dst.type)) {
        ReportFirst(call, result, fmt::format("element {} of dst", element), terms.TextOfMany());
    }
}

void NanTrap::CheckSums(Call call, const units::GroupReduction& sums, const units::Context& context)
{
    const uint32_t groups = units::Reduction{sums.fold, sums.src.type, sums.group}.ResultsInRow();
    const uint32_t inGroup = sums.lanes.width / groups;
    const uint64_t repeats = sums.lanes.Repeats();
    // With no stride, only the last repeat's results stay.
    for (uint64_t repeat = sums.dstStride == 0 ? repeats - 1 : 0; repeat < repeats; ++repeat) {
        for (uint32_t group = 0; group < groups; ++group) {
            Operands terms;
            AddTerms(terms, before_.data(), sums.src, sums.lanes, repeat, group * inGroup, (group + 1) * inGroup);
            if (!terms.IsEmpty()) {
                CheckSum(call, context, isa::VectorOperand::Dense(sums.dstOffset, sums.src.type),
                         repeat * sums.dstStride * groups + group, terms);
            }
        }
    }
}

void NanTrap::CheckSums(Call call, const units::WholeReduction& sum, const units::Context& context)
{
    Operands terms;
    for (uint64_t repeat = 0; repeat < sum.lanes.Repeats(); ++repeat) {
        AddTerms(terms, before_.data(), sum.src, sum.lanes, repeat, 0, sum.lanes.width);
    }
    CheckSum(call, context, isa::VectorOperand::Dense(sum.dstOffset, sum.src.type), 0, terms);
}

void NanTrap::Execute(Call call, const units::WeightedGathering& sums, const units::Context& context)
{
    const isa::VectorOperand& dst = sums.dst;
    units::Places places(context, sums.offsets);
    const uint8_t* ub = units::UbOf(context);
    before_.assign(ub, ub + context.architecture.BytesOf(Space::UB));
    sums.Execute(context);
    units::ForEachLaneOf(sums.lanes, [&](uint64_t /*number*/, uint64_t repeat, uint32_t lane) {
        const uint64_t offset = dst.OffsetOf(repeat, lane);
        const Number result = Number::At(ub + offset, 0, dst.type);
        if (!isArmed_ || result.IsFinite() || !places.AreInUb()) {
            return;
        }
        Operands operands;
        for (uint64_t term = repeat * sums.terms; term < (repeat + 1) * sums.terms; ++term) {
            const uint64_t block = term * isa::kRepeatBlocks + lane / dst.LanesInBlock();
            operands.Add(
                Number::At(&before_[sums.offsets.base + places.All()[block]], lane % dst.LanesInBlock(), dst.type));
            operands.Add(Number::At(&before_[sums.WeightOf(block)], 0, dst.type), "the weight");
        }
        if (operands.AreFinite() && IsSound(context, {Space::UB, offset}, dst.type)) {
            ReportFirst(call, result, fmt::format("element {} of dst", (offset - dst.offset) * 8 / dst.bits),
                        operands.TextOfMany("elements and weights"));
        }
    });
}

void NanTrap::Execute(Call call, const isa::Vector& vector, const units::Context& context)
{
    CheckOnCopy(call, vector, context);
    units::Execute(context, vector);
}

void NanTrap::Execute(Call call, const units::AnyShape& shape, const units::Context& context)
{
    const auto executeSum = [&](const auto* sum) {
        const bool isWatched = isArmed_ && sum != nullptr && sum->fold == isa::Fold::Sum && !IsInteger(sum->src.type);
        if (isWatched) {
            CopyOfOperands(units::FootprintOf(shape), context);
            shape.Execute(context);
            CheckSums(call, *sum, context);
        }
        return isWatched;
    };
    if (const routines::Program* program = RoutineOf(shape); program != nullptr && isArmed_) {
        Execute(call, *program, units::FootprintOf(shape), context);
    } else if (const auto* sums = shape.As<units::WeightedGathering>(); sums != nullptr && isArmed_) {
        Execute(call, *sums, context);
    } else if (!executeSum(shape.As<units::GroupReduction>()) && !executeSum(shape.As<units::WholeReduction>())) {
        if (const auto* elementwise = shape.As<units::Elementwise>()) {
            CheckOnCopy(call, elementwise->vector, context);
        }
        shape.Execute(context);
    }
}

} // namespace fractile::check
