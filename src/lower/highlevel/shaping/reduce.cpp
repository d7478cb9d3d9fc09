// The high-level reductions.
#include <fractile/highlevel/reduce.hpp>

#include <fractile/highlevel/reduce_host.hpp>

#include "lower/highlevel/host_arguments.hpp"

namespace fractile::highlevel::shaping {
namespace {

// The sum of each repeat of one row.
ScratchSizes RowSumScratch(int64_t n, uint32_t sumBytes)
{
    return FixedScratch(DivideUp(std::max<int64_t>(n, 1) * sumBytes, isa::kRepeatBytes) * sumBytes);
}

// The results of the exclusive or, unless they may replace a source.
ScratchSizes XorSumScratch(int64_t count, bool isReused)
{
    return FixedScratch(isReused ? kLineBytes : routines::CountOf({std::max<int64_t>(count, 1), sizeof(int16_t)}));
}

// The partial results, unless they may replace the source: a row of them, or a block for each row of several repeats.
ScratchSizes AxisScratch(const Dims& extents, uint32_t axis, uint32_t elementBytes, bool isReused)
{
    const int64_t rowBytes = extents[1] * elementBytes;
    const int64_t partials = axis == 0 ? (extents[0] > 2 ? rowBytes : 0)
                                       : (rowBytes > int64_t{isa::kRepeatBytes} ? extents[0] * kLineBytes : 0);
    return FixedScratch(isReused ? 0 : std::max<int64_t>(partials, kLineBytes));
}

// `finish` makes the results of the sums.
template <class Finish>
void ReduceEachRow(const char* call, const View& dst, const View& src, AscendC::SumParams rows, DataType sums,
                   Scratch scratch, Finish finish)
{
    Routine routine(call);
    if (routine.Runs() && classic::IsOperand(call, "src", src, {Space::UB}) &&
        IsMultiple(call, "inner", rows.inner, ElementsInBlock(src)) && InRange(call, "n", rows.n, 1, rows.inner)) {
        const Array values = routine.Load("src", src, {rows.outter, rows.n}, {{rows.inner, 1}});
        routine.Store("dst", dst, finish(FoldNeighbours(Op::Add, values.As(sums))));
        routine.RequireApart("dst", "src");
        routine.Issue(scratch, RowSumScratch(rows.n, BitsOf(sums) / 8));
    }
}

Array ReducedAlong(AxisReduction reduction, const Array& values, uint32_t axis)
{
    switch (reduction) {
    case AxisReduction::kSum: return Fold(Op::Add, values, axis);
    case AxisReduction::kMean: return Fold(Op::Add, values, axis) / values.Extents()[axis];
    case AxisReduction::kProd: return Fold(Op::Mul, values, axis);
    case AxisReduction::kMax:
    case AxisReduction::kAny: return Fold(Op::Max, values, axis);
    default: return Fold(Op::Min, values, axis);
    }
}

bool TakesRowsWithoutPadding(AxisReduction reduction)
{
    return classic::ChipHas(Quirk::VectorRegisters) &&
           (reduction == AxisReduction::kSum || reduction == AxisReduction::kMax || reduction == AxisReduction::kMin);
}

void ReportAxisScratch(const char* call, const AscendC::TensorShape& shape, AscendC::TensorDataType type,
                       AscendC::ReducePattern pattern, bool isReused, uint32_t& most, uint32_t& least)
{
    using AscendC::ReducePattern;
    most = least = 0;
    if (pattern != ReducePattern::AR && pattern != ReducePattern::RA) {
        Reject("{}: the pattern is number {}, but must be AR or RA", call, static_cast<uint32_t>(pattern));
        return;
    }
    const uint32_t bytes = BytesOfElement(call, "dataType", type);
    if (const auto extents = bytes != 0 ? ExtentsOfShape(call, "srcShape", shape, 2, 2) : std::nullopt) {
        const uint32_t axis = pattern == ReducePattern::AR ? 1 : 0;
        ReportSizes(call, AxisScratch(*extents, axis, bytes, isReused), most, least);
    }
}

} // namespace

void SumEachRow(const View& dst, const View& src, AscendC::SumParams rows, Scratch scratch)
{
    ReduceEachRow("Sum", dst, src, rows, src.type, scratch, [](const Array& sums) { return sums; });
}

void AverageEachRow(const View& dst, const View& src, AscendC::SumParams rows, DataType sums, Scratch scratch)
{
    ReduceEachRow("Mean", dst, src, rows, sums, scratch, [&](const Array& total) { return total.AsFloat() / rows.n; });
}

void SumOfXors(const View& dst, const View& src0, const View& src1, uint32_t count, bool isReused, Scratch scratch)
{
    Routine routine("ReduceXorSum");
    if (!routine.Runs() || !InRange(routine.Call(), "calCount", count, 1, UINT32_MAX)) {
        return;
    }
    // No operands that UB can hold make the sum overflow 32 bits.
    const Array first = routine.Load("src0", src0, {count});
    const Array sum = Fold(Op::Add, (first ^ routine.Load("src1", src1, {count})).As(DataType::Int32), 0);
    routine.Store("dst", dst, Min(Max(sum, INT16_MIN), INT16_MAX));
    if (isReused) {
        routine.Spoil("src0", src0, {count});
        routine.Spoil("src1", src1, {count});
    }
    routine.RequireEachApart({"dst"}, {"src0", "src1"});
    routine.Issue(scratch, XorSumScratch(count, isReused));
}

void ReduceMatrixAxis(const char* call, AxisReduction reduction, const View& dst, const View& src, ReducedMatrix matrix,
                      Scratch scratch)
{
    Routine routine(call);
    if (!routine.Runs() || !classic::IsOperand(call, "src", src, {Space::UB}) ||
        !(matrix.shape != nullptr || Reject("{}: srcShape is null; it must hold two extents", call)) ||
        !InRange(call, "the extent of the R axis", matrix.shape[matrix.axis], 1, UINT32_MAX)) {
        return;
    }
    const Dims extents = {matrix.shape[0], matrix.shape[1]};
    const int64_t padded = PaddedToBlocks(extents[1], src.bits);
    if (!matrix.isPadded && extents[0] > 1 && padded != extents[1] && !TakesRowsWithoutPadding(reduction)) {
        Reject("{}: srcInnerPad is false, but rows of {} elements must start {} apart here; pad them, and pass true",
               call, extents[1], padded);
        return;
    }
    const Place place = {{matrix.isPadded ? padded : extents[1], 1}};
    routine.Store("dst", dst, ReducedAlong(reduction, routine.Load("src", src, extents, place), matrix.axis));
    if (matrix.isReused) {
        routine.Spoil("src", src, extents, place);
    }
    routine.RequireApart("dst", "src");
    routine.Issue(scratch, AxisScratch(extents, matrix.axis, src.bits / 8, matrix.isReused));
}

} // namespace fractile::highlevel::shaping

namespace AscendC {

namespace highlevel = fractile::highlevel;
namespace shaping = fractile::highlevel::shaping;

void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool /*isReuseSource*/, uint32_t& maxSize, uint32_t& minSize)
{
    const char* call = "GetSumMaxMinTmpSize";
    highlevel::ReportSizes(call, shaping::RowSumScratch(n, highlevel::IsElementSize(call, typeSize) ? typeSize : 0),
                           maxSize, minSize);
}

void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool /*isReuseSource*/,
                          uint32_t& maxSize, uint32_t& minSize)
{
    const char* call = "GetMeanMaxMinTmpSize";
    const bool hasSizes = highlevel::IsElementSize(call, srcTypeSize, "srcTypeSize") &&
                          fractile::InRange(call, "accTypeSize", accTypeSize, srcTypeSize, sizeof(float));
    highlevel::ReportSizes(call, shaping::RowSumScratch(n, hasSizes ? accTypeSize : 0), maxSize, minSize);
}

void GetMeanTmpBufferFactorSize(uint32_t /*typeSize*/, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer)
{
    // The manual counts a row as 256 bytes at least, which is more than the block that the sums of a short one take.
    maxLiveNodeCount = 1;
    extraBuffer = 0;
}

void GetReduceXorSumMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, bool isReuseSource,
                                  uint32_t& maxValue, uint32_t& minValue)
{
    const char* call = "GetReduceXorSumMaxMinTmpSize";
    maxValue = minValue = 0;
    if (highlevel::ExtentsOfShape(call, "srcShape", srcShape) && highlevel::IsElementSize(call, typeSize)) {
        highlevel::ReportSizes(call, shaping::XorSumScratch(srcShape.GetShapeSize(), isReuseSource), maxValue,
                               minValue);
    }
}

#define FRACTILE_AXIS_SCRATCH(Name)                                                                                    \
    void Name(const TensorShape& srcShape, TensorDataType dataType, ReducePattern pattern, bool /*isSrcInnerPad*/,     \
              bool isReuseSource, uint32_t& maxValue, uint32_t& minValue)                                              \
    {                                                                                                                  \
        shaping::ReportAxisScratch(#Name, srcShape, dataType, pattern, isReuseSource, maxValue, minValue);             \
    }

FRACTILE_AXIS_SCRATCH(GetReduceSumMaxMinTmpSize)
FRACTILE_AXIS_SCRATCH(GetReduceMeanMaxMinTmpSize)
FRACTILE_AXIS_SCRATCH(GetReduceProdMaxMinTmpSize)
FRACTILE_AXIS_SCRATCH(GetReduceMaxMaxMinTmpSize)
FRACTILE_AXIS_SCRATCH(GetReduceMinMaxMinTmpSize)
FRACTILE_AXIS_SCRATCH(GetReduceAnyMaxMinTmpSize)
FRACTILE_AXIS_SCRATCH(GetReduceAllMaxMinTmpSize)

#undef FRACTILE_AXIS_SCRATCH

} // namespace AscendC
