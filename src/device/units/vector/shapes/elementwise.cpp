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

std::optional<report::Message> ObjectToSources(const char* call, const isa::Vector& vector,
                                               const isa::VectorOperand& dst)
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

std::optional<report::Message> Elementwise::Objection(const char* call) const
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
    return ObjectToSources(call, vector, dst);
}

void Elementwise::Spread(const Context& context, Taints& taints) const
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
