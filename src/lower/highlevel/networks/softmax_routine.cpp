// Finds the shape of a softmax call, and moves its operands in and out of their formats.
#include "lower/highlevel/networks/softmax_routine.hpp"

#include "lower/highlevel/networks/scratch_sizes.hpp"

namespace fractile::highlevel::networks {
namespace {

// NZ is strips of this many columns for float too, as a product leaves them.
constexpr int64_t kStripColumns = 16;

// All axes but the last are rows.
std::pair<int64_t, int64_t> AsMatrix(const uint32_t* extents, uint8_t rank)
{
    return {routines::CountOf(Dims(extents, extents + rank - 1)), extents[rank - 1]};
}

} // namespace

SoftmaxRoutine::SoftmaxRoutine(const char* call, const SoftmaxSource& source, ConfigUse use)
    : Routine(call), source_(source),
      repeatsTotals_(source.options.config.mode == AscendC::SoftmaxMode::SOFTMAX_NORMAL), isReady_(Runs())
{
    if (isReady_ && !repeatsTotals_ && (!use.takesMode || source.options.isNz)) {
        isReady_ =
            Reject("{}: the config asks for SOFTMAX_OUTPUT_WITHOUT_BRC, which only SoftmaxFlashV2 has, in the ND "
                   "format; use SOFTMAX_NORMAL",
                   call);
    }
    isReady_ = isReady_ && FindShape(use);
}

bool SoftmaxRoutine::FindShape(ConfigUse use)
{
    const SoftmaxOptions& options = source_.options;
    const AscendC::SoftMaxShapeInfo& given = source_.shape;
    const AscendC::ShapeInfo* ofTensor = source_.ofTensor;
    const int64_t block = options.isNz ? kStripColumns : ElementsInBlock(source_.tensor);
    if (given.srcK != 0) {
        rows_ = {given.srcM, given.srcK, given.oriSrcK};
        liveRows_ = given.oriSrcM;
    } else if (ofTensor != nullptr && ofTensor->shapeDim != 0 && ofTensor->originalShapeDim != 0) {
        std::tie(rows_.count, rows_.stored) = AsMatrix(ofTensor->shape, ofTensor->shapeDim);
        std::tie(liveRows_, rows_.live) = AsMatrix(ofTensor->originalShape, ofTensor->originalShapeDim);
    } else {
        rows_ = {source_.tiledRows, source_.tiledColumns, source_.tiledColumns};
        liveRows_ = rows_.count;
    }

    const bool isConstant = use.takesShape && options.config.oriSrcM != 0 && options.config.oriSrcK != 0;
    if (isConstant) {
        liveRows_ = options.config.oriSrcM;
        rows_.count = std::max(rows_.count, liveRows_);
        rows_.live = options.config.oriSrcK;
        rows_.stored = std::max(rows_.stored, RoundUp(rows_.live, block));
    }
    if (rows_.stored == 0) {
        return Reject(
            "{} has no shape: softmaxShapeInfo and the tiling are empty, and srcTensor has no ShapeInfo; pass "
            "a SoftMaxShapeInfo",
            Call());
    }
    return IsMultiple(Call(), "srcK", rows_.stored, block) && InRange(Call(), "oriSrcK", rows_.live, 1, rows_.stored) &&
           InRange(Call(), "oriSrcM", liveRows_, 0, rows_.count) &&
           (isConstant || (SuitsTiling() && IsBasicBlockIf(options.isBasicBlock, Call(), rows_.count, rows_.stored,
                                                           isa::kRepeatBytes * 8 / source_.tensor.bits)));
}

// Unless it is told not to, a device plans anew for a tiling of another shape. A chip with registers needs none.
bool SoftmaxRoutine::SuitsTiling() const
{
    return source_.options.config.isCheckTiling || source_.options.isNz || classic::ChipHas(Quirk::VectorRegisters) ||
           (source_.tiledRows == rows_.count && source_.tiledColumns == rows_.stored) ||
           Reject("{}: the tiling is for [{}, {}] and the shape is [{}, {}]; make a tiling for this shape, or set "
                  "isCheckTiling",
                  Call(), source_.tiledRows, source_.tiledColumns, rows_.count, rows_.stored);
}

Array SoftmaxRoutine::Matrix(const char* name, const View& tensor)
{
    if (!source_.options.isNz) {
        return Load(name, tensor, {rows_.count, rows_.stored});
    }
    return Load(name, tensor, {rows_.stored / kStripColumns, rows_.count, kStripColumns})
        .Permuted({1, 0, 2})
        .Reshaped({rows_.count, rows_.stored});
}

void SoftmaxRoutine::StoreMatrix(const char* name, const View& tensor, const Array& matrix)
{
    Store(name, tensor,
          source_.options.isNz
              ? matrix.Reshaped({rows_.count, rows_.stored / kStripColumns, kStripColumns}).Permuted({1, 0, 2})
              : matrix);
}

Array SoftmaxRoutine::Column(const char* name, const View& tensor)
{
    return Load(name, tensor, {rows_.count, CopiesIn(tensor)}).Slice(1, 0, 1);
}

void SoftmaxRoutine::StoreColumn(const char* name, const View& tensor, const Array& column)
{
    Store(name, tensor, column.As(tensor.type).BroadcastTo({rows_.count, CopiesIn(tensor)}));
}

void SoftmaxRoutine::StoreTotals(const SoftmaxTotals& totals, const Array& sum, const Array& max)
{
    StoreColumn("sumTensor", totals.sum, sum);
    StoreColumn("maxTensor", totals.max, max);
    RequireEachApart({"sumTensor", "maxTensor"}, {"srcTensor", "dstTensor"});
    RequireApartOrSame("sumTensor", "inSumTensor");
    RequireApartOrSame("maxTensor", "inMaxTensor");
}

void SoftmaxRoutine::Finish(const View& sized, bool mayBeInPlace)
{
    RequireApart("dstTensor", "srcTensor", mayBeInPlace);
    Issue(source_.scratch, SoftmaxScratch(rows_.count, rows_.live, sized.bits / 8).Sizes());
}

} // namespace fractile::highlevel::networks
