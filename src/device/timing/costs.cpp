// The rates of the cube and of the on-chip paths, and the requests that a transfer makes.
#include "device/timing/costs.hpp"

#include <algorithm>
#include <bit>

#include <fractile/numeric/integer.hpp>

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
    const bool gathers = copy.format == isa::Fixpipe::Format::DN && copy.srcRowStep > isa::Fixpipe{}.srcRowStep;
    return speeds.portRate * (copy.split == isa::Fixpipe::Split::None ? 1 : 2) / (BitsOf(copy.dstType) <= 8 ? 2 : 1) /
           (gathers ? 4 : 1);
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
    const auto* copy = std::get_if<isa::Fixpipe>(&instruction);
    return DivideUp(written, copy != nullptr ? FixpipeRate(*copy, speeds) : RateInto(destination, instruction, speeds));
}

} // namespace

uint64_t OnChipCycles(const units::Issued& issued, const units::Instruction& instruction,
                      const units::Footprint& footprint, const Architecture& architecture)
{
    const PublishedSpeeds& speeds = SpeedsOf(architecture).published;
    if (const auto* vector = std::get_if<isa::Vector>(&instruction)) {
        return speeds.startUpCycles + units::Elementwise{*vector}.Cycles(architecture);
    }
    if (const auto* shape = std::get_if<units::AnyShape>(&instruction)) {
        return speeds.startUpCycles + shape->Cycles(architecture);
    }
    if (const auto* burst = std::get_if<isa::Burst>(&instruction);
        burst != nullptr && burst->dst.space == Space::SparseIndex) {
        return 0; // indices travel beside their weights
    }
    const auto* mmad = std::get_if<isa::Mmad>(&instruction);
    return speeds.startUpCycles + (mmad != nullptr ? MmadCycles(*mmad, issued.modes, speeds)
                                                   : MoveCycles(issued, instruction, footprint, speeds));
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
    const uint64_t allRows = rows.count * range.loops[1].count * range.loops[2].count;
    return {range, requests * allRows / sampled, splitRows * allRows / sampled};
}

} // namespace fractile::timing
