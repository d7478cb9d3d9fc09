// Brcb and CreateVecIndex.
#include "device/units/vector/arrange/fills.hpp"

#include <numeric>

#include <fractile/numeric/codec.hpp>

namespace fractile::units {
namespace {

// 0, 1, 2 and so on, through one repeat of the narrowest type that is counted in these.
template <class Number>
constexpr auto kCounting = [] {
    std::array<Number, isa::kRepeatBytes> numbers = {};
    std::iota(numbers.begin(), numbers.end(), Number{0});
    return numbers;
}();

const void* CountingIn(uint32_t bits)
{
    switch (bits) {
    case 8: return kCounting<uint8_t>.data();
    case 16: return kCounting<uint16_t>.data();
    case 32: return kCounting<uint32_t>.data();
    default: return kCounting<uint64_t>.data();
    }
}

} // namespace

void BlockFill::Describe(Footprint& footprint) const
{
    footprint.Add("source", Use::Read, InUb(srcOffset, dst.BytesOf(repeats * isa::kRepeatBlocks)));
    footprint.Add("destination", Use::Write, {Space::UB, dst.offset}, kLineBytes,
                  {Loop{isa::kRepeatBlocks, dst.blockStep}, Loop{repeats, dst.repeatStep}});
}

MaybeError BlockFill::OverlapError(const char* call) const
{
    const uint64_t dstEnd = dst.offset + (repeats - 1) * dst.repeatStep + uint64_t{isa::kRepeatBlocks} * dst.blockStep;
    if (dstEnd <= srcOffset || srcOffset + dst.BytesOf(repeats * isa::kRepeatBlocks) <= dst.offset) {
        return {};
    }
    return AnyOverlapErrorOf(call, *this);
}

void BlockFill::Move(const Context& context, uint8_t* ub) const
{
    const uint64_t together = dst.repeatStep == isa::kRepeatBlocks * dst.blockStep ? repeats : 1;
    for (uint64_t repeat = 0; repeat < repeats; repeat += together) {
        KernelsOf(context).broadcast(ub + dst.offset + repeat * dst.repeatStep, dst.blockStep,
                                     ub + srcOffset + dst.BytesOf(repeat * isa::kRepeatBlocks),
                                     together * isa::kRepeatBlocks, dst.bits / 8);
    }
}

uint64_t BlockFill::Cycles(const Architecture& architecture) const
{
    return repeats * vector::CyclesOf(vector::Op::Brcb, architecture, dst.type, dst.type);
}

// Floats and halves are counted in float, where the numbers of lanes are exact, so that no error builds up.
void Ramp::Execute(const Context& context) const
{
    const DataType counted = IsInteger(dst.type) ? dst.type : DataType::Float;
    const lanes::Loop add = lanes::Find(context.instructionSet, vector::Op::Add, counted, counted);
    const lanes::Mode plusScalar{.scalar = vector::Scalar::Second};
    const RepeatWriter writer(UbOf(context), dst, lanes);
    alignas(64) uint8_t values[2 * isa::kRepeatBytes];
    for (uint64_t repeat = 0; repeat < lanes.Repeats(); ++repeat) {
        if (IsInteger(dst.type)) {
            const uint64_t start = first + repeat * lanes.width;
            add(values, CountingIn(dst.bits), &start, nullptr, lanes.width, plusScalar);
        } else {
            const auto number = static_cast<float>(repeat * lanes.width);
            const float start = Decode(dst.type, first);
            add(values, kCounting<float>.data(), &number, nullptr, lanes.width, plusScalar);
            add(values, values, &start, nullptr, lanes.width, plusScalar);
        }
        if (dst.type == DataType::Half) {
            const Saturation saturation = ModeOf(context).saturatesHalf ? Saturation::On : Saturation::Off;
            lanes::Find(context.instructionSet, vector::Op::Cast, DataType::Half,
                        DataType::Float)(values, values, nullptr, nullptr, lanes.width, {.castsToFloats = saturation});
        }
        writer.Write(repeat, values);
    }
}

uint64_t Ramp::Cycles(const Architecture& architecture) const
{
    return lanes.Repeats() * vector::CyclesOf(vector::Op::CreateVecIndex, architecture, dst.type, dst.type);
}

} // namespace fractile::units
