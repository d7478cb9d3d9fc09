// The operands and the scratch space of a high-level call.
#include "lower/highlevel/routine.hpp"

#include <algorithm>
#include <string_view>

#include <fractile/classic/pipe.hpp>
#include <fractile/numeric/codec.hpp>

#include "device/units/overlap.hpp"
#include "lower/vector/memory/results.hpp"

namespace fractile::highlevel {

using routines::Action;
using routines::Step;
using routines::Walk;
using units::Use;

ScratchSizes ElementwiseScratch(int64_t count, uint32_t elementBytes)
{
    const int64_t bytes = routines::CountOf({std::max<int64_t>(count, 1), elementBytes});
    return {isa::kRepeatBytes,
            std::max<uint64_t>(RoundUp(static_cast<uint64_t>(bytes), kLineBytes), isa::kRepeatBytes)};
}

ScratchSizes FixedScratch(int64_t bytes)
{
    const uint64_t blocks = RoundUp(static_cast<uint64_t>(bytes), kLineBytes);
    return {blocks, blocks};
}

std::pair<View, Place> FromItsBlock(View tensor)
{
    const uint64_t intoBlock = tensor.address.offset % kLineBytes;
    tensor.address.offset -= intoBlock;
    return {tensor, {.first = static_cast<int64_t>(intoBlock * 8 / tensor.bits)}};
}

Routine::Routine(const char* call) : call_(call)
{
    constexpr size_t kUsualSteps = 24;
    program_->steps.reserve(kUsualSteps);
}

// The steps keep their results in the host's memory, so an absurd shape is refused here. One that merely passes the end
// of UB is left to the bounds check.
bool Routine::Fits(const Dims& extents)
{
    constexpr int64_t kMostElements = int64_t{1} << 24;
    const auto isExtent = [](int64_t extent) { return extent >= 0 && extent <= kMostElements; };
    const bool fits = std::ranges::all_of(extents, isExtent) && routines::CountOf(extents) <= kMostElements;
    if (!fits && isSound_) {
        isSound_ = Reject("{}: its sizes ask for {} elements, which UB cannot hold; work on smaller tiles", call_,
                          ShapeText(extents));
    }
    return fits;
}

Array Routine::Add(Step step, const Dims& extents)
{
    step.count = Fits(extents) ? routines::CountOf(extents) : 0;
    program_->steps.push_back(std::move(step));
    return {*this, static_cast<routines::StepIndex>(program_->steps.size() - 1), extents};
}

Walk Routine::Touch(const char* name, Use use, const View& tensor, uint32_t bits, const Dims& extents,
                    const Place& place)
{
    Walk walk{extents, place.strides.empty() ? routines::DenseStrides(extents) : place.strides, place.first};
    if (Fits(extents) && routines::CountOf(extents) != 0) {
        isSound_ = classic::IsAlignedBase(call_, name, tensor) && isSound_;
        for (units::Range& range : routines::RangesOf(tensor.address.offset, walk, bits)) {
            range.start.owner = tensor.address.owner;
            program_->accesses.push_back({range, use, name});
        }
    }
    return walk;
}

Array Routine::Load(const char* name, const View& tensor, const Dims& extents, const Place& place)
{
    Step step{Action::Load, tensor.type, tensor.bits, 0};
    step.scalar = tensor.address.offset;
    step.walk = Touch(name, Use::Read, tensor, tensor.bits, extents, place);
    return Add(step, extents);
}

Array Routine::LoadMask(const char* name, const View& tensor, const Dims& extents, const Place& place)
{
    View bits = tensor;
    bits.type = DataType::Bool;
    bits.bits = 1;
    return Load(name, bits, extents, place);
}

Array Routine::Element(DataType type, uint64_t bits, const char* argument)
{
    Step step{Action::Constant, type, BitsOf(type), 0};
    step.scalar = bits;
    step.argument = argument;
    return Add(step, {});
}

Array Routine::Number(DataType type, long double value, const char* argument)
{
    if (IsInteger(type) || type == DataType::Bool) {
        return Element(type, value < 0 ? static_cast<int64_t>(value) : static_cast<uint64_t>(value), argument);
    }
    return Element(type, Encode(type, static_cast<double>(value)), argument);
}

Array Routine::Ramp(int64_t count) { return Add({Action::Ramp, DataType::Int32, 32, 0}, {count}); }

void Routine::Store(const char* name, const View& tensor, const Array& array, const Place& place)
{
    const Array stored = array.Bits() == 1 ? array : array.As(tensor.type);
    program_->stores.push_back({stored.Index(), tensor.address.offset,
                                Touch(name, Use::Write, tensor, stored.Bits(), array.Extents(), place)});
}

void Routine::Spoil(const char* name, const View& tensor, const Dims& extents, const Place& place)
{
    const size_t before = program_->accesses.size();
    Touch(name, Use::Write, tensor, tensor.bits, extents, place);
    for (size_t index = before; index < program_->accesses.size(); ++index) {
        program_->spoilt.push_back(program_->accesses[index].range);
    }
}

void Routine::RequireApart(const char* first, const char* second, bool mayBeSame)
{
    const auto isOf = [&](const units::Access& access, std::string_view name) {
        return access.operand == name && access.range.span <= classic::CurrentArchitecture().BytesOf(Space::UB);
    };
    for (const units::Access& one : program_->accesses) {
        for (const units::Access& other : program_->accesses) {
            if (isSound_ && isOf(one, first) && isOf(other, second) &&
                !(mayBeSame && one.range.start.offset == other.range.start.offset) &&
                units::Overlap(one.range, other.range)) {
                Reject("{}: {}, from UB byte {}, overlaps {}, from byte {}; {}", call_, first, one.range.start.offset,
                       second, other.range.start.offset,
                       mayBeSame ? "start both at the same byte, or keep them apart" : "give each bytes of its own");
                return;
            }
        }
    }
}

void Routine::RequireEachApart(std::initializer_list<const char*> outputs, std::initializer_list<const char*> inputs)
{
    for (const char* output : outputs) {
        for (const char* input : inputs) {
            RequireApart(output, input);
        }
    }
}

// Empty if the call uses none, or after a finding.
std::optional<View> Routine::SpaceFor(Scratch scratch, uint64_t least) const
{
    if (scratch.isGiven) {
        const bool isThere = least != 0 || scratch.tensor.position != AscendC::TPosition::MAX;
        return isThere && classic::IsScratchFor(call_, scratch.tensor, least) ? std::optional(scratch.tensor)
                                                                              : std::nullopt;
    }
    // A chip with registers has no need of the stack for most calls, and the manual does not say for which it has.
    if (classic::ChipHas(Quirk::VectorRegisters)) {
        return std::nullopt;
    }
    const View rest = classic::RestOf(AscendC::TPosition::VECCALC);
    if (rest.size < least) {
        Report(Severity::Error, FindingKind::Capacity,
               Say("{} has no sharedTmpBuffer, so it takes {} bytes of what the TPipe has left of UB, which is {}; "
                   "leave that much, or pass a sharedTmpBuffer",
                   call_, least, rest.size));
        return std::nullopt;
    }
    return rest;
}

void Routine::Issue(Scratch scratch, ScratchSizes sizes)
{
    const std::optional<View> space =
        isSound_ && sizes.most != 0 && !program_->accesses.empty() ? SpaceFor(scratch, sizes.least) : std::nullopt;
    if (space && space->size != 0) {
        const char* name = scratch.isGiven ? "sharedTmpBuffer" : "scratch space past the TPipe's buffers";
        std::vector<const char*> operands;
        for (const units::Access& access : program_->accesses) {
            if (std::ranges::find(operands, std::string_view(access.operand)) == operands.end()) {
                operands.push_back(access.operand);
            }
        }
        const uint64_t used = std::min(space->BytesOf(space->size), sizes.most);
        Spoil(name, space->As<uint8_t>(), {static_cast<int64_t>(used)});
        for (const char* operand : operands) {
            RequireApart(name, operand);
        }
        program_->passes = DivideUp(sizes.most, used);
    }
    Issue();
}

void Routine::Issue()
{
    classic::EndCountForm(CurrentCore().vector);
    if (isSound_) {
        const routines::Program* program = program_.get();
        fractile::Issue(call_, program->spoilt.empty()
                                   ? units::AnyShape(routines::RoutineCall<false>{program}, program_)
                                   : units::AnyShape(routines::RoutineCall<true>{program}, program_));
    }
}

} // namespace fractile::highlevel
