// The rates of the cube, the vector unit and the on-chip paths, and the requests that a transfer makes.
#include "device/timing/costs.hpp"

#include <algorithm>
#include <bit>

#include <fractile/numeric/integer.hpp>

#include "device/timing/ub_banks.hpp"
#include "device/units/vector/arrange/reductions.hpp"
#include "device/units/vector/shapes/elementwise.hpp"

namespace fractile::timing {
namespace {

uint32_t DepthPerLine(const isa::Mmad& mmad) { return kLineBytes * 8 / BitsOf(mmad.aType); }

uint32_t DepthPerCycle(const isa::Mmad& mmad, const isa::Modes& modes, const PublishedSpeeds& speeds)
{
    return mmad.aType == DataType::Float && !modes.hf32 ? speeds.floatDepthPerCycle : DepthPerLine(mmad);
}

uint64_t MmadCycles(const isa::Mmad& mmad, const isa::Modes& modes, const PublishedSpeeds& speeds)
{
    return uint64_t{DivideUp(mmad.m, kFractalLines)} * DivideUp(mmad.n, kFractalLines) *
           (RoundUp(mmad.k, DepthPerLine(mmad)) / DepthPerCycle(mmad, modes, speeds));
}

uint32_t FixpipeRate(const isa::Fixpipe& copy, const PublishedSpeeds& speeds)
{
    const uint32_t ports = copy.split == isa::Fixpipe::Split::None ? 1 : 2;
    const bool makesBytes = BitsOf(copy.dstType) <= 8;
    const bool gathersRows = copy.format == isa::Fixpipe::Format::DN && copy.srcRowStep > isa::Fixpipe{}.srcRowStep;
    return speeds.portRate * ports / (makesBytes ? 2 : 1) / (gathersRows ? 4 : 1);
}

// A fractal takes longer if its positions are apart in the image, or lie in several of its rows.
uint32_t PatchRate(const isa::Img2Col& load, uint32_t plainRate)
{
    const int64_t stride = load.width.stride;
    const int64_t rows =
        std::min(DivideUp(int64_t{kFractalLines}, std::max<int64_t>(load.width.Outputs(), 1)), load.height.Outputs());
    const int64_t reads = std::has_single_bit(load.width.stride) ? 2 * stride + (rows > 1 ? rows : 0) : kFractalLines;
    return kFractalBytes / (std::min<int64_t>(reads, kFractalLines) + kFractalBytes / plainRate - 2);
}

uint32_t RateInto(Space space, const units::Instruction& instruction, const PublishedSpeeds& speeds)
{
    const auto* load = std::get_if<isa::Load2D>(&instruction);
    switch (space) {
    case Space::L0A: return speeds.l0aRate;
    case Space::L0B: return load != nullptr && load->bySquares ? speeds.portRate : speeds.l0bRate;
    case Space::L1:
    case Space::UB: return speeds.portRate;
    default: return speeds.tableRate;
    }
}

uint64_t MoveCycles(const units::Issued& issued, const units::Instruction& instruction,
                    const units::Footprint& footprint, const PublishedSpeeds& speeds)
{
    uint64_t written = 0;
    uint64_t widestOperand = 0;
    Space destination = Space::UB;
    for (const units::Access& access : footprint) {
        const uint64_t bytes = access.range.TotalBytes();
        widestOperand = std::max(widestOperand, bytes);
        if (access.use != units::Use::Read) {
            written += bytes;
            destination = access.range.start.space;
        }
    }
    if (issued.pipe == Pipe::V) {
        return DivideUp(widestOperand, speeds.vectorRate);
    }
    if (const auto* copy = std::get_if<isa::Fixpipe>(&instruction)) {
        return DivideUp(written, FixpipeRate(*copy, speeds));
    }
    const uint32_t rate = RateInto(destination, instruction, speeds);
    const auto* patches = std::get_if<isa::Img2Col>(&instruction);
    return DivideUp(written, patches != nullptr ? PatchRate(*patches, rate) : rate);
}

void AddBlocks(BlockList& blocks, const isa::VectorOperand& operand, const isa::VectorLanes& lanes, uint64_t repeat)
{
    blocks.Add(static_cast<int64_t>(operand.OffsetOf(repeat, 0) / kLineBytes), operand.blockStep / kLineBytes,
               DivideUp(lanes.LeadingOf(0), operand.LanesInBlock()));
}

// The operands in UB that a repeat reads anew; null for the others.
std::array<const isa::VectorOperand*, 3> SourcesOf(const isa::Vector& vector)
{
    const auto anew = [](bool reads, const isa::VectorOperand& source) {
        return reads && source.repeatStep != 0 ? &source : nullptr;
    };
    return {anew(vector.WalksA(), vector.a), anew(vector.WalksB(), vector.b),
            anew(ReadsDst(vector.Shape()), vector.dst)};
}

// Where instructions work on UB itself, a repeat reads all its sources at once, while the one before it is written.
double MeanConflictsOnUb(const isa::Vector& vector, const BankRules& banks)
{
    const uint32_t steps = vector.dst.repeatStep | vector.a.repeatStep | vector.b.repeatStep;
    const auto bytesOfAllGroups = static_cast<uint32_t>(banks.Groups() * kLineBytes);
    const uint64_t period =
        std::min<uint64_t>(bytesOfAllGroups >> std::countr_zero(steps | bytesOfAllGroups), vector.lanes.Repeats());
    int64_t conflicts = 0;
    for (uint64_t repeat = 1; repeat <= period; ++repeat) {
        BlockList read;
        for (const isa::VectorOperand* source : SourcesOf(vector)) {
            if (source != nullptr) {
                AddBlocks(read, *source, vector.lanes, repeat);
            }
        }
        BlockList written;
        AddBlocks(written, vector.dst, vector.lanes, repeat - 1);
        const bool meet = vector.lanes.Repeats() > 1 && (banks.BanksOf(read) & banks.BanksOf(written)) != 0;
        conflicts += std::max({banks.CyclesToRead(read), banks.CyclesToWrite(written), int64_t{meet ? 2 : 1}}) - 1;
    }
    return static_cast<double>(conflicts) / static_cast<double>(std::max<uint64_t>(period, 1));
}

// Of one repeat, where a call on tensors is a loop that loads registers, computes and stores.
OnChipCost CostThroughRegisters(const isa::Vector& vector, double cycles, const BankRules& banks, const Speeds& speeds)
{
    const auto blocksOf = [&](const isa::VectorOperand& operand) {
        BlockList blocks;
        AddBlocks(blocks, operand, vector.lanes, 0);
        return blocks;
    };
    double withoutConflicts = 1;
    auto inUb = static_cast<double>(banks.CyclesToWrite(blocksOf(vector.dst)));
    for (const isa::VectorOperand* source : SourcesOf(vector)) {
        if (source != nullptr && !(source == &vector.b && vector.WalksA() && vector.a.offset == vector.b.offset)) {
            withoutConflicts += UbCyclesOfLoad(1);
            inUb += UbCyclesOfLoad(banks.CyclesToRead(blocksOf(*source)));
        }
    }
    const double arithmetic =
        IsLongDivision(vector.op, vector.a.type) ? speeds.published.longDivisionCycles[1] / 2.0 : cycles / 2;
    const double total = std::max(arithmetic, inUb);
    return {total, total - std::max(arithmetic, withoutConflicts), arithmetic};
}

bool FoldsRepeats(const units::AnyShape& shape)
{
    const auto* groups = shape.As<units::GroupReduction>();
    return shape.As<units::WholeReduction>() != nullptr || (groups != nullptr && groups->group == isa::Group::Repeat);
}

OnChipCost VectorCost(const isa::Vector& given, const Architecture& architecture, const Speeds& speeds)
{
    const isa::Vector vector = units::InRepeats(given);
    const BankRules banks(architecture.ubBanks);
    const double cycles = vector::CyclesOf(vector.op, architecture, vector.dst.type, vector.a.type);
    const bool hasRegisters = architecture.Has(Quirk::VectorRegisters);
    const double conflicts = hasRegisters ? 0 : MeanConflictsOnUb(vector, banks);
    const OnChipCost each = hasRegisters ? CostThroughRegisters(vector, cycles, banks, speeds)
                                         : OnChipCost{cycles + conflicts, conflicts, cycles};
    const auto repeats = static_cast<double>(vector.lanes.Repeats());
    return {each.cycles * repeats, each.conflicts * repeats,
            each.atPeak * repeats * vector.lanes.LeadingOf(0) / vector.lanes.width};
}

} // namespace

OnChipCost CostOnChip(const units::Issued& issued, const units::Instruction& instruction,
                      const units::Footprint& footprint, const Architecture& architecture, const Speeds& speeds)
{
    if (const auto* vector = std::get_if<isa::Vector>(&instruction)) {
        return VectorCost(*vector, architecture, speeds);
    }
    if (const auto* shape = std::get_if<units::AnyShape>(&instruction)) {
        if (const auto* elementwise = shape->As<units::Elementwise>()) {
            return VectorCost(elementwise->vector, architecture, speeds);
        }
        const auto cycles = static_cast<double>(shape->Cycles(architecture));
        return {cycles + (FoldsRepeats(*shape) ? (speeds.published.foldLatencies - 1) * speeds.fitted.vectorStart : 0),
                0, cycles};
    }
    if (const auto* burst = std::get_if<isa::Burst>(&instruction);
        burst != nullptr && burst->dst.space == Space::SparseIndex) {
        return {}; // indices travel beside their weights
    }
    if (const auto* mmad = std::get_if<isa::Mmad>(&instruction)) {
        return {static_cast<double>(MmadCycles(*mmad, issued.modes, speeds.published)), 0,
                CyclesAtPeak(*mmad, issued.modes, speeds.published)};
    }
    return {static_cast<double>(MoveCycles(issued, instruction, footprint, speeds.published))};
}

double CyclesAtPeak(const isa::Mmad& mmad, const isa::Modes& modes, const PublishedSpeeds& speeds)
{
    return static_cast<double>(mmad.m) * mmad.n * mmad.k /
           (kFractalLines * kFractalLines * DepthPerCycle(mmad, modes, speeds));
}

GmTraffic TrafficOf(const units::Range& range, const PublishedSpeeds& speeds)
{
    // Where a row starts within a line repeats with a short period, so one period stands for all the rows.
    const uint64_t line = speeds.l2LineBytes;
    const units::Loop& rows = range.loops[0];
    const uint64_t period = line >> std::countr_zero(static_cast<uint64_t>(rows.step) | line);
    const uint64_t sampled = std::min(rows.count, period);
    const int lineBits = std::countr_zero(line);
    uint64_t requests = 0;
    uint64_t splitRows = 0;
    for (uint64_t row = 0; row < sampled; ++row) {
        const uint64_t offset = (range.start.offset + row * rows.step) & (line - 1);
        const uint64_t lines = (offset + range.bytes + line - 1) >> lineBits;
        requests += lines;
        splitRows += lines > 1 && (offset & (speeds.gmRowAlignment - 1)) != 0 ? 1 : 0;
    }
    return {range, requests * range.RunCount() / sampled, splitRows * range.RunCount() / sampled};
}

} // namespace fractile::timing
