// One result in each lane, from that lane of the sources.
#include "device/units/vector/shapes/elementwise.hpp"

#include <algorithm>

#include "device/units/vector/shapes/lane_overlap.hpp"
#include "device/units/vector/shapes/lane_taints.hpp"

namespace fractile::units {
namespace {

using vector::Op;

// The one dependence between repeats that the hardware follows: a running result in the second source.
bool MayAccumulate(const isa::Vector& vector)
{
    constexpr EnumSet<DataType> kTypes = {DataType::Half, DataType::Int32, DataType::Float};
    constexpr Op kOperations[] = {Op::Add, Op::Sub, Op::Mul, Op::Max, Op::Min, Op::AddRelu, Op::SubRelu};
    return std::ranges::count(kOperations, vector.op) != 0 && kTypes.Has(vector.dst.type) &&
           (vector.dst.repeatStep == 0 || vector.b.repeatStep == 0);
}

// In these, no bit of a result depends on another byte of its lane.
bool WorksOnBareBits(Op op)
{
    return op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Not || op == Op::Duplicate;
}

const char* NameOfSource(const isa::Vector& vector, const isa::VectorOperand& source)
{
    return &source == &vector.b ? "src1" : vector.WalksB() ? "src0" : "src";
}

// The short path for repeats of whole blocks that lie side by side in dst, as when each row meets a number of its own.
// A source whose blocks lie apart is gathered for several repeats at once: a lane function would wait for stores that
// were only just made, and may now take all those repeats in one call.
class WholeRepeats {
public:
    WholeRepeats(uint8_t* ub, const isa::Vector& vector)
        : ub_(ub), vector_(vector), repeats_(vector.lanes.IsContiguous() ? 0 : vector.lanes.Repeats()),
          leading_(vector.lanes.leading)
    {
    }

    bool Suits() const
    {
        const isa::VectorOperand& dst = vector_.dst;
        const auto suits = [&](const isa::VectorOperand& source) {
            return HasWholeBlocks(source) && (source.IsPacked() || IsApartFromDst(source));
        };
        return repeats_ > 1 && !vector_.lanes.HasHoles() && vector_.lanes.LeadingOf(repeats_ - 1) == leading_ &&
               !vector_.scalarIsInUb && dst.IsPacked() && HasWholeBlocks(dst) && leading_ % kLanesInStep == 0 &&
               (!vector_.WalksA() || suits(vector_.a)) && (!vector_.WalksB() || suits(vector_.b));
    }

    void Run(const LaneLoop& loop) const
    {
        const isa::VectorOperand& dst = vector_.dst;
        const bool readsDst = ReadsDst(vector_.Shape());
        const bool joins = dst.repeatStep == dst.BytesOf(leading_) && (!vector_.WalksA() || Joins(vector_.a)) &&
                           (!vector_.WalksB() || Joins(vector_.b));
        RepeatBuffer gathered[2][kRepeatsAtOnce];
        for (uint64_t first = 0; first < repeats_; first += kRepeatsAtOnce) {
            const uint64_t count = std::min(kRepeatsAtOnce, repeats_ - first);
            const Rows a = vector_.WalksA() ? Read(vector_.a, first, count, gathered[0]) : Scalar();
            const Rows b = vector_.WalksB() ? Read(vector_.b, first, count, gathered[1]) : Scalar();
            const uint64_t together = joins ? count : 1;
            for (uint64_t row = 0; row < count; row += together) {
                uint8_t* results = ub_ + dst.offset + (first + row) * dst.repeatStep;
                loop(results, a.start + row * a.step, b.start + row * b.step, readsDst ? results : Scalar().start,
                     together * leading_);
            }
        }
    }

private:
    static constexpr uint64_t kRepeatsAtOnce = 16;
    static constexpr uint32_t kLanesInStep = 16;

    struct Rows {
        const uint8_t* start;
        uint64_t step;
    };

    bool HasWholeBlocks(const isa::VectorOperand& operand) const
    {
        return operand.blockBytes == kLineBytes && leading_ * operand.bits % (8 * kLineBytes) == 0;
    }
    uint64_t EndOf(const isa::VectorOperand& operand) const
    {
        const uint64_t lastBlock = operand.BytesOf(leading_) / kLineBytes - 1;
        return operand.offset + (repeats_ - 1) * operand.repeatStep + lastBlock * operand.blockStep + kLineBytes;
    }
    bool IsApartFromDst(const isa::VectorOperand& source) const
    {
        return EndOf(source) <= vector_.dst.offset || EndOf(vector_.dst) <= source.offset;
    }
    bool Joins(const isa::VectorOperand& source) const
    {
        const bool isDst = source.offset == vector_.dst.offset && source.bits == vector_.dst.bits;
        return !source.IsPacked() ||
               (source.repeatStep == source.BytesOf(leading_) && (isDst || IsApartFromDst(source)));
    }

    Rows Scalar() const { return {reinterpret_cast<const uint8_t*>(&vector_.scalar), 0}; }
    Rows Read(const isa::VectorOperand& source, uint64_t first, uint64_t count, RepeatBuffer* room) const
    {
        const uint64_t repeatStep = source.repeatStep;
        const uint64_t blockStep = source.blockStep;
        const uint8_t* repeat = ub_ + source.offset + first * repeatStep;
        if (source.IsPacked()) {
            return {repeat, repeatStep};
        }
        const uint64_t bytes = source.BytesOf(leading_);
        auto* const start = reinterpret_cast<uint8_t*>(room);
        for (uint8_t* to = start; to != start + count * bytes; to += bytes, repeat += repeatStep) {
            if (bytes == isa::kRepeatBytes && blockStep == 0) {
                uint8_t block[kLineBytes];
                std::memcpy(block, repeat, kLineBytes);
#pragma GCC unroll 8
                for (uint32_t at = 0; at < isa::kRepeatBytes; at += kLineBytes) {
                    std::memcpy(to + at, block, kLineBytes);
                }
            } else {
                for (uint64_t block = 0; block < bytes / kLineBytes; ++block) {
                    std::memcpy(to + block * kLineBytes, repeat + block * blockStep, kLineBytes);
                }
            }
        }
        return {start, bytes};
    }

    uint8_t* ub_;
    const isa::Vector& vector_;
    uint64_t repeats_;
    uint32_t leading_;
};

} // namespace

isa::Vector InRepeats(isa::Vector vector)
{
    if (vector.lanes.IsContiguous()) {
        const uint32_t width = isa::WidthFor(std::max(vector.dst.bits, vector.a.bits));
        vector.lanes = isa::VectorLanes::Counted(vector.lanes.count, width);
        for (isa::VectorOperand* operand : {&vector.dst, &vector.a, &vector.b}) {
            *operand = operand->Consecutive(width);
        }
    }
    return vector;
}

uint64_t CyclesOf(const isa::Vector& vector, const Architecture& architecture)
{
    return InRepeats(vector).lanes.Repeats() *
           vector::CyclesOf(vector.op, architecture, vector.dst.type, vector.a.type);
}

uint32_t LanesInStep(const isa::Vector& vector, const Architecture& architecture)
{
    const uint64_t repeats = vector.lanes.Repeats();
    const auto endsEarly = [&](const isa::VectorOperand& operand) {
        return operand.offset + (repeats - 1) * operand.repeatStep + isa::kRepeatBytes <=
               architecture.BytesOf(Space::UB);
    };
    if (!endsEarly(vector.a) || !endsEarly(vector.b)) {
        return 1;
    }
    return std::min(vector.dst.bits, vector.a.bits) >= 16 ? 16 : 32;
}

void DescribeSources(Footprint& footprint, const isa::Vector& vector)
{
    if (vector.WalksA()) {
        AddLanes(footprint, "source", Use::Read, vector.a, vector.lanes);
    }
    if (vector.WalksB()) {
        AddLanes(footprint, "second source", Use::Read, vector.b, vector.lanes);
    }
    if (vector.scalarIsInUb && vector.lanes.count != 0) {
        const uint64_t bytes = vector.a.BytesOf(1);
        footprint.Add("scalar", Use::Read, Range::Of(vector.ScalarOperand().Start(), bytes), bytes);
    }
}

MaybeError OverlapErrorOfSources(const char* call, const isa::Vector& vector, const isa::VectorOperand& dst)
{
    for (const isa::VectorOperand* source : {&vector.a, &vector.b}) {
        if (!(source == &vector.a ? vector.WalksA() : vector.WalksB())) {
            continue;
        }
        const LaneOverlap overlap = OverlapOf(dst, *source, vector.lanes);
        if (overlap == LaneOverlap::InOneRepeat ||
            (overlap == LaneOverlap::LaterRepeat && !(source == &vector.b && MayAccumulate(vector)))) {
            const report::Message what = DescribeOverlap(call, NameOfSource(vector, *source), overlap, dst, *source);
            return overlap == LaneOverlap::LaterRepeat && MayAccumulate(vector)
                       ? report::Say("{}. Only src1 may hold a running result", what)
                       : what;
        }
    }
    // Duplicate may, since it leaves that element as it was.
    if (vector.scalarIsInUb && vector.op != Op::Duplicate &&
        Covers(dst, vector.lanes, Range::Of(vector.ScalarOperand().Start(), vector.a.BytesOf(1)))) {
        return report::Say("{}: dst overwrites its scalar, the element at UB byte {}; keep that outside dst", call,
                           vector.ScalarOperand().offset);
    }
    return std::nullopt;
}

void Elementwise::Describe(Footprint& footprint) const
{
    DescribeSources(footprint, vector);
    AddLanes(footprint, "destination", ReadsDst(vector.Shape()) ? Use::Update : Use::Write, vector.dst, vector.lanes);
}

MaybeError Elementwise::OverlapError(const char* call) const
{
    const isa::VectorOperand& dst = vector.dst;
    if (!vector.lanes.IsContiguous() && dst.blockStep == 0 && vector.lanes.LeadingOf(0) > dst.LanesInBlock()) {
        return report::Say("{}: the block stride of dst is 0, so the blocks of a repeat land on one another in no "
                           "fixed order; make it at least 1",
                           call);
    }
    if (ReadsDst(vector.Shape()) && OverlapOf(dst, dst, vector.lanes) != LaneOverlap::Harmless) {
        return report::Say("{} reads dst, which an earlier repeat of the same call has written; give each repeat "
                           "bytes of its own, or make one call for each",
                           call);
    }
    if (vector.op == Op::Axpy && dst.bits != vector.a.bits) {
        Footprint sources;
        DescribeSources(sources, vector);
        if (std::ranges::any_of(sources, [&](const Access& read) { return Covers(dst, vector.lanes, read.range); })) {
            return report::Say("{}: dst overlaps src, which from half to float it must not; keep them apart", call);
        }
    }
    return OverlapErrorOfSources(call, vector, dst);
}

void Elementwise::PassTaints(const Context& context, Taints& taints) const
{
    const LaneTaints rule{.dstBits = vector.dst.bits,
                          .srcBits = vector.a.bits,
                          .walksA = vector.WalksA(),
                          .walksB = vector.WalksB(),
                          .readsDst = ReadsDst(vector.Shape()),
                          .byBytes = WorksOnBareBits(vector.op),
                          .ofScalar = TaintOfScalar(taints, vector)};
    ForEachRepeat(
        taints.ub, context, vector, 0,
        [&](Taint* dst, const Taint* a, const Taint* b, uint64_t count, uint64_t) { rule.Pass(dst, a, b, count); });
}

uint64_t Elementwise::Cycles(const Architecture& architecture) const { return CyclesOf(vector, architecture); }

void Elementwise::Execute(const Context& context) const
{
    const LaneLoop loop(context, vector, vector.dst.type);
    if (const WholeRepeats whole(UbOf(context), vector);
        context.instructionSet != InstructionSet::Reference && whole.Suits()) {
        whole.Run(loop);
        return;
    }
    const bool readsDst = ReadsDst(vector.Shape());
    ForEachRepeat(UbOf(context), context, vector, vector.scalar,
                  [&](uint8_t* dst, const uint8_t* a, const uint8_t* b, uint64_t count, uint64_t) {
                      loop(dst, a, b, readsDst ? static_cast<const void*>(dst) : &vector.scalar, count);
                  });
}

Footprint FootprintOf(const isa::Vector& vector)
{
    Footprint footprint;
    Elementwise{vector}.Describe(footprint);
    return footprint;
}

void Execute(const Context& context, const isa::Vector& vector) { Elementwise{vector}.Execute(context); }

} // namespace fractile::units
