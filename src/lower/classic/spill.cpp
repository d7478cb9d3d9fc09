// Lowers the copies to and from the SPM buffer.
#include <fractile/classic/pipe.hpp>

#include <fractile/numeric/integer.hpp>

#include "lower/classic/blocks.hpp"

namespace fractile::classic {
namespace {

const char* NameOfCall(Spill way) { return way == Spill::Out ? "WriteSpmBuffer" : "ReadSpmBuffer"; }

} // namespace

void SpillBlocks(Spill way, const View& spm, const View& ub, const AscendC::DataCopyParams& blocks, int64_t offset)
{
    const char* call = NameOfCall(way);
    if (!Performs(call, CoreKind::Vector) || !IsOperand(call, "the tensor", ub, {Space::UB}) ||
        !(spm.position == AscendC::TPosition::GM || Reject("{}: there is no SPM buffer; call InitSpmBuffer", call)) ||
        !InRange(call, "the offset", offset, 0, INT32_MAX) || !BlocksFit(call, blocks) || blocks.blockCount == 0) {
        return;
    }
    const int64_t bytes = blocks.blockLen * kLineBytes;
    const isa::Repeat lines = StepsOfBlocks(blocks);
    const int64_t end = offset + (blocks.blockCount - 1) * (way == Spill::Out ? lines.dstStep : lines.srcStep) + bytes;
    if (end > static_cast<int64_t>(spm.size)) {
        Report(Severity::Error, FindingKind::Capacity,
               Say("{} reaches bytes {}..{} of the SPM buffer, which has {}; give InitSpmBuffer more", call, offset,
                   end - 1, spm.size));
        return;
    }
    const isa::Address inGm = spm.address + offset;
    AwaitAllPipes(call);
    Issue(call, isa::Burst{way == Spill::Out ? inGm : ub.address, way == Spill::Out ? ub.address : inGm,
                           static_cast<uint64_t>(bytes), lines});
    AwaitAllPipes(call);
}

// Whole blocks move, as with DataCopy, but none of the elements is dropped.
void SpillElements(Spill way, const View& spm, const View& ub, int64_t count, int64_t offset)
{
    if (InRange(NameOfCall(way), "the count of elements", count, 0, UINT16_MAX * kLineBytes * 8 / ub.bits)) {
        SpillBlocks(way, spm, ub, {1, static_cast<uint16_t>(DivideUp(ub.BytesOf(count), kLineBytes)), 0, 0}, offset);
    }
}

} // namespace fractile::classic
