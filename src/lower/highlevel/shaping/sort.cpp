// TopK, and the Sort of plain values. Both are stable.
#include <fractile/highlevel/sort.hpp>

#include <fractile/highlevel/sort_host.hpp>
#include <fractile/isa/arrangement.hpp>
#include <fractile/numeric/codec.hpp>

#include "lower/highlevel/host_arguments.hpp"

namespace fractile::highlevel::shaping {
namespace {

using AscendC::TopKAlgo;
using AscendC::TopKMode;

constexpr int64_t kSortedRun = isa::kSortedTogether;
constexpr int64_t kLongestMergedRow = 4096;

// A radix pass counts each value of a byte in 16 bits.
constexpr int64_t kHistogramBytes = 256 * sizeof(uint16_t);

ScratchSizes RecordScratch(int64_t count)
{
    return FixedScratch(routines::CountOf({DivideUp(count, kSortedRun), kSortedRun, isa::kRecordBytes}));
}

// A merge holds the records of one row, or of all short ones.
ScratchSizes TopKScratch(int64_t inner, int64_t outter, TopKMode mode, TopKAlgo algo)
{
    return algo == TopKAlgo::RADIX_SELECT ? FixedScratch(kHistogramBytes)
                                          : RecordScratch(mode == TopKMode::TOPK_NSMALL ? outter * inner : inner);
}

// The passes of a radix sort alternate between dst and a second copy of the values, which may be the source.
ScratchSizes SortScratch(int64_t count, uint32_t elementBytes, AscendC::SortType type, bool isReused)
{
    return type == AscendC::SortType::MERGE_SORT
               ? RecordScratch(count)
               : FixedScratch(kHistogramBytes + (isReused ? 0 : std::min<int64_t>(count, UINT32_MAX) * elementBytes));
}

// What is wrong with these sizes, or null.
const char* FaultOfTopK(const AscendC::TopKInfo& rows, int32_t k, TopKMode mode, TopKAlgo algo)
{
    if (rows.outter < 0) {
        return "outter must not be negative";
    }
    if (rows.inner <= 0 || rows.inner % kSortedRun != 0) {
        return "inner must be a positive multiple of 32";
    }
    if (mode == TopKMode::TOPK_NSMALL && rows.inner != kSortedRun) {
        return "TOPK_NSMALL needs inner = 32";
    }
    if (algo == TopKAlgo::MERGE_SORT && rows.inner > kLongestMergedRow) {
        return "inner must be at most 4096";
    }
    return k < 1 || k > rows.n || rows.n > rows.inner ? "they must satisfy 1 <= k <= n <= inner" : nullptr;
}

bool CanFindTopK(const TopKRequest& request, const AscendC::tiling::TopkTiling& tiling)
{
    const AscendC::TopKInfo& rows = request.rows;
    if (const char* fault = FaultOfTopK(rows, request.k, request.mode, request.config.algo)) {
        return Reject("TopK got k = {}, n = {}, inner = {} and outter = {}, but {}", request.k, rows.n, rows.inner,
                      rows.outter, fault);
    }
    if (request.hasFinish && request.mode == TopKMode::TOPK_NSMALL) {
        return Reject("TopK: isHasfinish is true, which needs TOPK_NORMAL");
    }
    return tiling.tmpLocalSize != 0 || rows.outter == 0 || classic::ChipHas(Quirk::VectorRegisters) ||
           Reject("TopK: the tiling is empty; fill it with TopKTilingFunc");
}

// The places of the k best of each row, from the best on. Any NaN is better than a number, at either end.
Array BestPlaces(const Array& values, int64_t k, bool isLargest)
{
    if (IsInteger(values.Type())) {
        return Order(values, isLargest).Slice(1, 0, k);
    }
    // All ones is the last NaN of the negative sign, and without its first bit that of the positive sign.
    const Array best = values.Owner().Element(values.Type(), UINT64_MAX >> (64 - values.Bits() + (isLargest ? 1 : 0)));
    return Order(Where(Equal(values, values), values, best), isLargest).Slice(1, 0, k);
}

// A radix select finds what beats the k-th value and then what equals it, each in the order of the source.
Array InOrderOfSelection(const Array& values, const Array& places)
{
    const Array kth = Take(values, places.Slice(1, places.Extents()[1] - 1, 1));
    return Take(places, Order(Where(Equal(Take(values, places), kth), places + values.Extents()[1], places), false));
}

void RequireSourcesApart(Routine& routine)
{
    routine.RequireEachApart({"dst", "dstIndex"}, {"src", "srcIndex", "finishLocal"});
    routine.RequireApart("dst", "dstIndex");
}

bool ReportTopKScratch(const AscendC::TopKInfo& rows, int32_t k, TopKMode mode, TopKAlgo algo, uint32_t elementBytes,
                       uint32_t& most, uint32_t& least)
{
    const bool takesType = algo == TopKAlgo::RADIX_SELECT ? elementBytes != 0 : elementBytes == 2 || elementBytes == 4;
    const bool works = takesType && rows.outter > 0 && FaultOfTopK(rows, k, mode, algo) == nullptr &&
                       int64_t{rows.inner} * rows.outter <= INT32_MAX / isa::kRecordBytes;
    ReportSizes("GetTopKMaxMinTmpSize", works ? TopKScratch(rows.inner, rows.outter, mode, algo) : ScratchSizes(), most,
                least);
    return works;
}

} // namespace

void FindTopK(const RankedTensors& tensors, const View& finish, const TopKRequest& request,
              const AscendC::tiling::TopkTiling& tiling, Scratch scratch)
{
    Routine routine("TopK");
    if (!routine.Runs() || !CanFindTopK(request, tiling)) {
        return;
    }
    const auto [outter, inner, n] = request.rows;
    const AscendC::TopKConfig& config = request.config;
    const bool isSmall = request.mode == TopKMode::TOPK_NSMALL;
    const bool isLargest =
        config.order == AscendC::TopKOrder::UNSET ? request.isLargest : config.order == AscendC::TopKOrder::LARGEST;

    const Array values = routine.Load("src", tensors.src, {outter, n}, {{inner, 1}});
    Array places = BestPlaces(values, request.k, isLargest);
    if (config.algo == TopKAlgo::RADIX_SELECT && !config.sorted) {
        places = InOrderOfSelection(values, places);
    }
    Array indices =
        request.hasSrcIndex
            ? Take(routine.Load("srcIndex", tensors.srcIndex, {outter, n}, {{isSmall ? inner : 0, 1}}), places)
            : places.BitsAs(DataType::Int32);
    if (request.hasFinish) {
        indices = Where(Equal(routine.Load("finishLocal", finish.As<uint8_t>(), {outter, 1}), 0), indices, n);
    }
    const auto rowsOf = [&](const View& dst) {
        return Place{{isSmall ? request.k : PaddedToBlocks(request.k, dst.bits), 1}};
    };
    routine.Store("dst", tensors.dst, Take(values, places), rowsOf(tensors.dst));
    routine.Store("dstIndex", tensors.dstIndex, indices, rowsOf(tensors.dstIndex));
    if (request.isReused && tensors.src.type == DataType::Float && classic::ChipHas(Quirk::VectorRegisters)) {
        routine.Spoil("src", tensors.src, {outter, inner});
    }
    RequireSourcesApart(routine);
    routine.Issue(scratch, TopKScratch(inner, outter, request.mode, config.algo));
}

void SortPlainValues(const RankedTensors& tensors, AscendC::SortConfig config, uint32_t count, bool isReused,
                     Scratch scratch)
{
    Routine routine("Sort");
    const bool merges = config.type == AscendC::SortType::MERGE_SORT;
    if (!routine.Runs() || (merges && !IsMultiple("Sort", "calCount of a MERGE_SORT", count, kSortedRun))) {
        return;
    }
    const Array values = routine.Load("src", tensors.src, {count});
    const Array places = Order(values, config.isDescend);
    routine.Store("dst", tensors.dst, Take(values, places));
    if (config.hasDstIndex) {
        routine.Store("dstIndex", tensors.dstIndex,
                      config.hasSrcIndex ? Take(routine.Load("srcIndex", tensors.srcIndex, {count}), places) : places);
    }
    if (merges) {
        routine.Spoil("dst", tensors.dst.As<uint8_t>(), {count, isa::kRecordBytes});
    }
    if (isReused) {
        routine.Spoil("src", tensors.src, {count});
        routine.Spoil("srcIndex", tensors.srcIndex, {config.hasSrcIndex ? count : 0});
    }
    RequireSourcesApart(routine);
    routine.Issue(scratch, SortScratch(count, tensors.src.bits / 8, config.type, isReused));
}

} // namespace fractile::highlevel::shaping

namespace AscendC {

namespace highlevel = fractile::highlevel;
namespace shaping = fractile::highlevel::shaping;

bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/, int32_t inner, int32_t outter,
                          bool /*isReuseSource*/, bool /*isInitIndex*/, TopKMode mode, bool /*isLargest*/,
                          uint32_t dataTypeSize, uint32_t& maxValue, uint32_t& minValue)
{
    return shaping::ReportTopKScratch({outter, inner, inner}, 1, mode, TopKAlgo::MERGE_SORT, dataTypeSize, maxValue,
                                      minValue);
}

bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outter, int32_t k, bool /*isReuseSource*/, bool /*isInitIndex*/,
                          TopKMode mode, bool /*isLargest*/, TensorDataType dataType, const TopKConfig& config,
                          uint32_t& maxValue, uint32_t& minValue)
{
    return shaping::ReportTopKScratch({outter, inner, inner}, k, mode, config.algo, highlevel::BytesOfElement(dataType),
                                      maxValue, minValue);
}

bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& ascendcPlatform, int32_t inner, int32_t outter, int32_t k,
                    uint32_t dataTypeSize, bool /*isInitIndex*/, TopKMode mode, bool /*isLargest*/,
                    tiling::TopkTiling& topKTiling)
{
    // The call does not name the algorithm, so sizes that only a radix select takes are meant for that.
    const bool hasRadix = ascendcPlatform.Architecture().Has(fractile::Quirk::VectorRegisters);
    uint32_t most = 0;
    uint32_t least = 0;
    const auto suits = [&](TopKAlgo algo) {
        return shaping::ReportTopKScratch({outter, inner, inner}, k, mode, algo, dataTypeSize, most, least);
    };
    topKTiling = {};
    if (!suits(TopKAlgo::MERGE_SORT) && !(hasRadix && suits(TopKAlgo::RADIX_SELECT))) {
        return false;
    }
    topKTiling.tmpLocalSize = static_cast<int32_t>(least / dataTypeSize);
    topKTiling.allDataSize = inner * outter;
    topKTiling.innerDataSize = inner;
    topKTiling.sortRepeat = static_cast<uint32_t>(inner / shaping::kSortedRun);
    topKTiling.kAlignFourBytes = static_cast<int32_t>(highlevel::PaddedToBlocks(k, 32));
    topKTiling.kAlignTwoBytes = static_cast<int32_t>(highlevel::PaddedToBlocks(k, 16));
    return true;
}

void GetSortMaxMinTmpSize(const TensorShape& srcShape, TensorDataType valueType, TensorDataType /*indexType*/,
                          bool isReuseSource, const SortConfig& config, uint32_t& maxValue, uint32_t& minValue)
{
    const char* call = "GetSortMaxMinTmpSize";
    const uint32_t bytes = highlevel::BytesOfElement(call, "valueType", valueType);
    maxValue = minValue = 0;
    if (bytes == 0) {
        return;
    }
    if (config.hasSrcIndex && !config.hasDstIndex) {
        fractile::Reject("{}: hasSrcIndex is true, which needs hasDstIndex = true", call);
    } else if (highlevel::ExtentsOfShape(call, "srcShape", srcShape)) {
        highlevel::ReportSizes(call, shaping::SortScratch(srcShape.GetShapeSize(), bytes, config.type, isReuseSource),
                               maxValue, minValue);
    }
}

uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/, uint32_t elemCount,
                        uint32_t /*dataTypeSize*/)
{
    return highlevel::ReportedSize("GetSortTmpSize", shaping::RecordScratch(elemCount).least);
}

// Both chips sort the scores where they are.
uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC& /*ascendcPlatform*/, uint32_t /*elemCount*/,
                          uint32_t /*dataTypeSize*/)
{
    return 0;
}

} // namespace AscendC
