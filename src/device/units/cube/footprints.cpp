// What Mmad and the copy out of L0C touch.
#include <fractile/arch/table.hpp>
#include <fractile/numeric/integer.hpp>

#include "device/units/footprint.hpp"

namespace fractile::units {
namespace {

uint64_t LeftBytes(const isa::Mmad& mmad)
{
    return mmad.left == isa::Mmad::Left::Vector ? mmad.DepthBytes()
                                                : RoundUp(mmad.m, kFractalLines) * mmad.PaddedLeftDepthBytes();
}

void AddDestination(Footprint& footprint, const isa::Fixpipe& copy)
{
    const uint64_t elementBytes = BitsOf(copy.dstType) / 8;
    const Loop batches = DstLoop(copy.batches);
    if (copy.format != isa::Fixpipe::Format::NZ) {
        const bool rowMajor = copy.format == isa::Fixpipe::Format::ND;
        footprint.Add("destination", Use::Write, copy.dst, (rowMajor ? copy.n : copy.m) * elementBytes,
                      {Loop{rowMajor ? copy.m : copy.n, copy.dstPitch}, batches});
        return;
    }
    const uint64_t width = copy.StripWidth();
    const uint64_t strips = copy.n / width;
    const uint64_t rest = copy.n % width;
    footprint.Add("destination", Use::Write, copy.dst, copy.m * width * elementBytes,
                  {Loop{strips, copy.dstPitch}, batches}, kLineBytes);
    const auto restPitch = static_cast<int64_t>(copy.WidthOfStrip(strips) * elementBytes);
    footprint.Add("destination", Use::Write, copy.dst + static_cast<int64_t>(strips * copy.dstPitch),
                  rest * elementBytes, {Loop{copy.m, restPitch}, batches}, strips == 0 ? kLineBytes : 1);
}

} // namespace

Footprint FootprintOf(const isa::Mmad& mmad)
{
    Footprint footprint;
    if (mmad.m == 0 || mmad.n == 0 || mmad.k == 0) {
        return footprint;
    }
    const uint64_t rows = RoundUp(mmad.m, kFractalLines);
    const uint64_t columns = RoundUp(mmad.n, kFractalLines);
    const uint32_t alignment = mmad.scaled && BitsOf(mmad.aType) == 8 ? 2 * kFractalBytes : kFractalBytes;
    footprint.Add("A", Use::Read, Range::Of(mmad.a, LeftBytes(mmad)), alignment);
    const uint64_t rightBytes = columns * RoundUp(mmad.RightDepthBytes(), kLineBytes);
    footprint.Add("B", Use::Read, Range::Of(mmad.b, rightBytes), alignment);
    if (mmad.sparse) {
        footprint.Add("indices", Use::Read, Range::Of(isa::IndicesOf(mmad.b), rightBytes / isa::kWeightsPerIndexByte),
                      1);
    }
    if (mmad.scaled) {
        const uint64_t groups = RoundUp(DivideUp(mmad.k, kElementsPerScale), 2U);
        footprint.Add("scales of A", Use::Read, Range::Of(mmad.ScalesOfA(), rows * groups), 1);
        footprint.Add("scales of B", Use::Read, Range::Of(mmad.ScalesOfB(), columns * groups), 1);
    }
    const uint64_t resultBytes = rows * columns * kBytesOfSum;
    if (mmad.start == isa::Mmad::Start::BiasRow) {
        footprint.Add("bias", Use::Read, Range::Of(mmad.bias, columns * kBytesOfSum));
    } else if (mmad.start == isa::Mmad::Start::Matrix) {
        footprint.Add("bias", Use::Read, Range::Of(mmad.bias, resultBytes));
    }
    footprint.Add("C", mmad.start == isa::Mmad::Start::Accumulate ? Use::Update : Use::Write,
                  Range::Of(mmad.c, resultBytes));
    return footprint;
}

Footprint FootprintOf(const isa::Fixpipe& fixpipe)
{
    Footprint footprint;
    if (fixpipe.m == 0 || fixpipe.n == 0 || fixpipe.batches.count == 0) {
        return footprint;
    }
    const uint64_t strips = fixpipe.n / kFractalLines;
    const Loop rows{fixpipe.split == isa::Fixpipe::Split::Rows ? RoundUp(fixpipe.m, 2U) : fixpipe.m,
                    fixpipe.srcRowStep};
    const Loop batches = SrcLoop(fixpipe.batches);
    footprint.Add("source", Use::Read, fixpipe.src, kSumLineBytes, {rows, Loop{strips, fixpipe.srcStripStep}, batches});
    footprint.Add("source", Use::Read, fixpipe.src + static_cast<int64_t>(strips * fixpipe.srcStripStep),
                  fixpipe.n % kFractalLines * kBytesOfSum, {rows, batches});
    if (ArchitectureOf(kDefaultArchitecture).quantModes.vector.Has(fixpipe.mode)) {
        footprint.Add("quant parameters", Use::Read, Range::Of(fixpipe.parameters, fixpipe.n * sizeof(uint64_t)),
                      sizeof(uint64_t));
    }
    if (fixpipe.split == isa::Fixpipe::Split::None) {
        AddDestination(footprint, fixpipe);
    } else {
        AddDestination(footprint, fixpipe.Half(0));
        AddDestination(footprint, fixpipe.Half(1));
    }
    return footprint;
}

} // namespace fractile::units
