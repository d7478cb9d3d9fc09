// Runs a routine.
#include "device/units/vector/routines/evaluation.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "device/units/elements.hpp"
#include "device/units/vector/arrange/common.hpp"
#include "device/units/vector/lanes/lanes.hpp"

namespace fractile::routines {
namespace {

thread_local std::vector<std::vector<uint8_t>> threadBuffers;

// Lane functions take no fewer than this many elements at full speed.
constexpr int64_t kShortRun = 32;

// The lane function of a step, for two arrays.
class Joiner {
public:
    Joiner(const Step& step, const units::Context& context)
        : loop_(lanes::Find(context.instructionSet, step.op, step.type, step.type)),
          mode_(lanes::ModeOf({}, context.modes, context.architecture)), bytes_(step.bits / 8)
    {
    }

    void operator()(uint8_t* dst, const uint8_t* a, const uint8_t* b, int64_t count) const
    {
        loop_(dst, a, b, nullptr, count, mode_);
    }

    // Joins the last half of the rows to the first half, and returns how many rows are left.
    int64_t Halve(uint8_t* first, int64_t rows, int64_t length) const
    {
        const int64_t left = rows - rows / 2;
        (*this)(first, first, first + left * length * bytes_, rows / 2 * length);
        return left;
    }

private:
    lanes::Loop loop_;
    lanes::Mode mode_;
    int64_t bytes_;
};

// Unsigned, and in the order of the values. -0 equals +0, and a NaN lies beyond the infinity of its sign.
uint64_t OrderKeyOf(uint64_t bits, const Step& source)
{
    const uint64_t sign = uint64_t{1} << (source.bits - 1);
    if (IsInteger(source.type)) {
        return IsSignedInteger(source.type) ? bits ^ sign : bits;
    }
    return (bits & sign) != 0 ? sign - (bits ^ sign) : sign + bits;
}

void OrderRows(const Step& step, const Step& source, const uint8_t* elements, uint8_t* result)
{
    const int64_t length = step.walk.extents[1];
    std::vector<std::pair<uint64_t, uint32_t>> keyed(length);
    for (int64_t first = 0; first < step.count; first += length) {
        for (uint32_t index = 0; index < length; ++index) {
            const uint64_t key = OrderKeyOf(units::ReadElement(elements, first + index, source.bits), source);
            keyed[index] = {step.scalar != 0 ? ~key : key, index};
        }
        std::ranges::sort(keyed);
        for (int64_t place = 0; place < length; ++place) {
            std::memcpy(result + (first + place) * sizeof(uint32_t), &keyed[place].second, sizeof(uint32_t));
        }
    }
}

} // namespace

int64_t TakenElement(const Step& step, const uint8_t* indices, int64_t element)
{
    const int64_t length = step.walk.extents[1];
    const auto index = static_cast<int64_t>(units::ReadElement(indices, element, 32));
    return element / (step.count / step.walk.extents[0]) * length + std::min(index, length - 1);
}

Evaluation::Evaluation(const Program& program, const units::Context& context)
    : program_(program), context_(context), results_(program.steps.size())
{
    for (StepIndex index = 0; index < std::ssize(program.steps); ++index) {
        for (const StepIndex source : program.steps[index].sources) {
            if (source != kNoStep) {
                results_[source].lastUse = index;
            }
        }
    }
    for (const Store& store : program.stores) {
        results_[store.source].lastUse = INT32_MAX;
    }
}

int32_t Evaluation::TakeBuffer(uint64_t bytes)
{
    if (freeBuffers_.empty()) {
        freeBuffers_.push_back(usedBuffers_++);
        threadBuffers.resize(std::max<size_t>(threadBuffers.size(), usedBuffers_));
    }
    const int32_t buffer = freeBuffers_.back();
    freeBuffers_.pop_back();
    threadBuffers[buffer].resize(std::max<size_t>(threadBuffers[buffer].size(), bytes));
    return buffer;
}

void Evaluation::Compute(StepIndex index)
{
    const Step& step = program_.steps[index];
    Result& result = results_[index];
    if (step.action == Action::Constant) {
        result.bytes = reinterpret_cast<const uint8_t*>(&step.scalar);
    } else if (step.action == Action::Load && step.bits >= 8 && step.walk.IsDense() && result.lastUse != INT32_MAX) {
        result.bytes = units::UbOf(context_) + step.scalar + step.walk.first * step.bits / 8;
    } else if (step.count != 0) {
        result.buffer = TakeBuffer(step.Bytes());
        result.bytes = threadBuffers[result.buffer].data();
        Fill(step, threadBuffers[result.buffer].data());
    }
    for (const StepIndex source : step.sources) {
        if (source != kNoStep && results_[source].lastUse == index && results_[source].buffer >= 0) {
            freeBuffers_.push_back(std::exchange(results_[source].buffer, -1));
        }
    }
}

void Evaluation::Fill(const Step& step, uint8_t* result)
{
    const uint8_t* a = ResultOf(step.sources[0]);
    const int64_t bytes = step.bits / 8;
    switch (step.action) {
    case Action::Load: a = units::UbOf(context_) + step.scalar; [[fallthrough]];
    case Action::Rearrange: return CopyAlong(result, Walk::Dense(step.walk.extents), a, step.walk, step.bits);
    case Action::Ramp:
        for (int32_t index = 0; index < step.count; ++index) {
            std::memcpy(result + index * bytes, &index, sizeof index);
        }
        return;
    case Action::Reinterpret: std::memcpy(result, a, step.Bytes()); return;
    case Action::Lanes: return RunLanes(step, result);
    case Action::Fold: return step.scalar != 0 ? FoldNeighbours(step, result) : Fold(step, result);
    case Action::Scan: return Scan(step, result);
    case Action::Order: return OrderRows(step, program_.steps[step.sources[0]], a, result);
    case Action::Take:
        for (int64_t index = 0; index < step.count; ++index) {
            std::memcpy(result + index * bytes, a + TakenElement(step, ResultOf(step.sources[1]), index) * bytes,
                        bytes);
        }
        return;
    case Action::Constant: return;
    }
}

void Evaluation::RunLanes(const Step& step, uint8_t* result) const
{
    const Step& a = program_.steps[step.sources[0]];
    const bool joinsMasks = a.bits == 1;
    const lanes::Loop loop = lanes::Find(context_.instructionSet, step.op, step.bits == 1 ? a.type : step.type, a.type);
    const uint8_t* first = ResultOf(step.sources[0]);
    loop(result, first, step.sources[1] != kNoStep ? ResultOf(step.sources[1]) : first,
         const_cast<uint8_t*>(ResultOf(step.sources[2])), joinsMasks ? step.Bytes() : step.count,
         lanes::ModeOf(step.choices, context_.modes, context_.architecture));
}

// A tree of halves. Once a group's rows are short, those of all groups are laid side by side and halved together.
void Evaluation::Fold(const Step& step, uint8_t* result)
{
    const Joiner join(step, context_);
    const int64_t groups = step.walk.extents[0];
    const int64_t length = step.walk.extents[2];
    const int64_t groupLength = step.walk.extents[1] * length;
    const Step& source = program_.steps[step.sources[0]];
    const int32_t buffer = TakeBuffer(2 * source.Bytes());
    uint8_t* grouped = threadBuffers[buffer].data();
    uint8_t* together = grouped + source.Bytes();
    std::memcpy(grouped, ResultOf(step.sources[0]), source.Bytes());

    int64_t rows = step.walk.extents[1];
    for (; rows > 1 && rows * length > kShortRun; rows -= rows / 2) {
        for (int64_t group = 0; group < groups; ++group) {
            join.Halve(grouped + group * groupLength * step.bits / 8, rows, length);
        }
    }
    CopyAlong(together, {{rows, groups, length}, {step.count, length, 1}}, grouped,
              {{rows, groups, length}, {length, groupLength, 1}}, step.bits);
    while (rows > 1) {
        rows = join.Halve(together, rows, step.count);
    }
    std::memcpy(result, together, step.Bytes());
    freeBuffers_.push_back(buffer);
}

// Each level parts the elements of every row into the even and the odd ones. A last one with no neighbour moves up.
void Evaluation::FoldNeighbours(const Step& step, uint8_t* result)
{
    const Joiner join(step, context_);
    const uint64_t bytes = program_.steps[step.sources[0]].Bytes();
    const int32_t buffer = TakeBuffer(3 * bytes);
    uint8_t* joined = threadBuffers[buffer].data();
    uint8_t* spare = joined + bytes;
    uint8_t* odd = spare + bytes;
    const uint8_t* level = ResultOf(step.sources[0]);
    const int64_t rows = step.count;

    // Past the source, the rows lie side by side, so that one call joins a level of them all.
    int64_t rowStride = step.walk.extents[1];
    int64_t stride = 1;
    for (int64_t length = step.walk.extents[1]; length > 1; length -= length / 2) {
        const auto part = [&](uint8_t* to, int64_t count, int64_t first) {
            CopyAlong(to, {{rows, count}, {1, rows}}, level, {{rows, count}, {rowStride, 2 * stride}, first},
                      step.bits);
        };
        part(joined, length - length / 2, 0);
        part(odd, length / 2, stride);
        join(joined, joined, odd, length / 2 * rows);
        level = joined;
        std::swap(joined, spare);
        rowStride = 1;
        stride = rows;
    }
    std::memcpy(result, level, step.Bytes());
    freeBuffers_.push_back(buffer);
}

void Evaluation::Scan(const Step& step, uint8_t* result) const
{
    const Joiner join(step, context_);
    const uint8_t* source = ResultOf(step.sources[0]);
    const int64_t length = step.walk.extents[1];
    const uint64_t rowBytes = length * step.bits / 8;
    std::memcpy(result, source, rowBytes);
    for (uint64_t row = rowBytes; row < step.Bytes(); row += rowBytes) {
        join(result + row, result + row - rowBytes, source + row, length);
    }
}

void Program::Execute(const units::Context& context) const
{
    Evaluation evaluation(*this, context);
    for (StepIndex index = 0; index < std::ssize(steps); ++index) {
        evaluation.Compute(index);
    }
    uint8_t* ub = units::UbOf(context);
    for (const units::Range& range : spoilt) {
        range.FillIn(ub, units::kSpoiltByte);
    }
    for (const Store& store : stores) {
        CopyAlong(ub + store.offset, store.walk, evaluation.ResultOf(store.source), Walk::Dense(store.walk.extents),
                  steps[store.source].bits);
    }
}

} // namespace fractile::routines
