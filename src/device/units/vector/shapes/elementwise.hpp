// The shape of isa::Vector, and the parts of it that the other elementwise shapes share.
#pragma once

#include <cstring>

#include "device/units/vector/lanes/lanes.hpp"
#include "device/units/vector/shapes/shape.hpp"
#include "device/units/vector/shapes/walk.hpp"

namespace fractile::units {

struct Elementwise {
    isa::Vector vector;

    void Describe(Footprint& footprint) const;
    MaybeError OverlapError(const char* call) const;
    void PassTaints(const Context& context, Taints& taints) const;
    uint64_t Cycles(const Architecture& architecture) const;
    void Execute(const Context& context) const;
};

// The same instruction with a width and steps, also if it is contiguous.
isa::Vector InRepeats(isa::Vector vector);

uint64_t CyclesOf(const isa::Vector& vector, const Architecture& architecture);

void DescribeSources(Footprint& footprint, const isa::Vector& vector);

// The general rule, for `dst` against each source. It is vector.dst, or another with the same lanes.
MaybeError OverlapErrorOfSources(const char* call, const isa::Vector& vector, const isa::VectorOperand& dst);

// The manual forbids it, but an example of the vendor's does it: over two repeats the vector unit has read all of the
// source before its first result lands.
inline bool WidensShortRunInPlace(const isa::Vector& vector)
{
    return vector.dst.offset == vector.a.offset && vector.dst.bits > vector.a.bits && vector.op == vector::Op::Cast &&
           vector.lanes.IsContiguous() && vector.dst.BytesOf(vector.lanes.count) <= 2 * isa::kRepeatBytes;
}

// A lane function, with its mode.
class LaneLoop {
public:
    LaneLoop(const Context& context, const isa::Vector& vector, DataType dstType)
        : loop_(lanes::Find(context.instructionSet, vector.op, dstType, vector.a.type)),
          mode_(lanes::ModeOf(vector.choices, context.modes, context.architecture))
    {
    }

    void operator()(void* dst, const void* a, const void* b, const void* extra, size_t count) const
    {
        loop_(dst, a, b, const_cast<void*>(extra), count, mode_);
    }

private:
    lanes::Loop loop_;
    lanes::Mode mode_;
};

// The sources of an instruction, in UB or in its taints, a repeat at a time.
class Sources {
public:
    // `scalar` stands in for a scalar that is not in UB.
    Sources(const uint8_t* ub, const isa::Vector& vector, uint64_t scalar) : scalar_(scalar)
    {
        if (vector.scalarIsInUb) {
            std::memcpy(&scalar_, ub + vector.ScalarOperand().offset, vector.a.BytesOf(1));
        }
        a_.Start(ub, vector.WalksA() ? &vector.a : nullptr, vector.lanes, &scalar_);
        b_.Start(ub, vector.WalksB() ? &vector.b : nullptr, vector.lanes, &scalar_);
    }

    const uint8_t* A(uint64_t repeat, uint32_t leading) { return a_.Read(repeat, leading); }
    const uint8_t* B(uint64_t repeat, uint32_t leading) { return b_.Read(repeat, leading); }

private:
    class Reader {
    public:
        void Start(const uint8_t* ub, const isa::VectorOperand* operand, const isa::VectorLanes& lanes,
                   const uint64_t* scalar)
        {
            first_ = operand != nullptr ? ub + operand->offset : reinterpret_cast<const uint8_t*>(scalar);
            step_ = operand != nullptr ? operand->repeatStep : 0;
            scattered_ = operand != nullptr && !lanes.IsContiguous() && !operand->IsPacked() ? operand : nullptr;
            if (scattered_ != nullptr) {
                buffer_ = {};
            }
        }

        const uint8_t* Read(uint64_t repeat, uint32_t leading)
        {
            const uint8_t* first = first_ + repeat * step_;
            return scattered_ != nullptr ? GatherRepeat(first, *scattered_, leading, buffer_) : first;
        }

    private:
        const uint8_t* first_;
        uint64_t step_;
        const isa::VectorOperand* scattered_;
        RepeatBuffer buffer_;
    };

    uint64_t scalar_;
    Reader a_;
    Reader b_;
};

// A lane function takes lanes in steps, and an odd end costs it more than all the rest. So repeats are computed up to a
// multiple of this, and the surplus is dropped. It is 1 where that would read past the end of UB.
uint32_t LanesInStep(const isa::Vector& vector, const Architecture& architecture);

// Calls apply(dst, a, b, count, repeat) for runs of lanes that lie side by side, and sees to masks and strides. What it
// computes for a lane that takes no part is dropped. If the operation reads dst, that holds the old lanes.
template <class Apply>
void ForEachRepeat(uint8_t* ub, const Context& context, const isa::Vector& vector, uint64_t scalar, Apply&& apply)
{
    const isa::VectorLanes lanes = vector.lanes;
    const isa::VectorOperand dst = vector.dst;
    Sources sources(ub, vector, scalar);
    uint8_t* first = ub + dst.offset;
    if (WidensShortRunInPlace(vector)) [[unlikely]] {
        RepeatBuffer source = {};
        std::memcpy(source.bytes, first, vector.a.BytesOf(lanes.count));
        apply(first, source.bytes, sources.B(0, 0), lanes.count, 0);
        return;
    }
    if (lanes.IsContiguous()) {
        apply(first, sources.A(0, 0), sources.B(0, 0), lanes.count, 0);
        return;
    }
    const uint32_t surplus = LanesInStep(vector, context.architecture) - 1;
    const bool hasNoGaps = dst.IsPacked() && !lanes.HasHoles();
    const bool readsDst = ReadsDst(vector.Shape());
    const RepeatWriter writer(ub, vector.dst, vector.lanes);
    RepeatBuffer results = {};
    for (uint64_t repeat = 0; repeat * lanes.width < lanes.count; ++repeat, first += dst.repeatStep) {
        const uint32_t leading = lanes.LeadingOf(repeat);
        const uint32_t computed = (leading + surplus) & ~surplus;
        const bool inPlace = hasNoGaps && computed == leading;
        if (!inPlace && readsDst) {
            GatherRepeat(first, vector.dst, leading, results);
        }
        apply(inPlace ? first : results.bytes, sources.A(repeat, leading), sources.B(repeat, leading), computed,
              repeat);
        if (!inPlace) {
            writer.Write(repeat, results.bytes);
        }
    }
}

} // namespace fractile::units
