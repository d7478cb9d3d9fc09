// The high-level Transpose. The manual calls each TransposeType a scene, and numbers it as the enumeration does.
#include <fractile/highlevel/transpose.hpp>

#include <algorithm>

#include <fractile/highlevel/transpose_host.hpp>

#include "lower/highlevel/host_arguments.hpp"

namespace fractile::highlevel::shaping {
namespace {

using AscendC::TransposeType;

// Here a fractal has 16 rows of 16 elements, whatever their type.
constexpr int64_t kSquareSide = 16;

struct Scene {
    TransposeType type;
    size_t leastRank; // of the host's srcShape
    size_t mostRank;
    vector::Types types;
    bool needsRegisters;
    int64_t rowMultiple = 1;
    int64_t columnMultiple = 1;
};

constexpr vector::Types kOfSquares = vector::kTypes<void(int16_t, uint16_t, half, int32_t, uint32_t, float)>;
constexpr vector::Types kOfBytes = vector::kTypes<void(int8_t, uint8_t)>;
constexpr vector::Types kOfGathers = kOfSquares | kOfBytes | vector::kTypes<bfloat16_t>;

constexpr Scene kScenes[] = {
    {TransposeType::TRANSPOSE_NZ2ND_0213, 4, 4, kOfSquares, false},
    {TransposeType::TRANSPOSE_NZ2NZ_0213, 4, 4, kOfSquares, false},
    {TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N, 4, 4, kOfSquares, false},
    {TransposeType::TRANSPOSE_NZ2ND_012_WITH_N, 4, 4, kOfSquares, false},
    {TransposeType::TRANSPOSE_NZ2ND_012_WITHOUT_N, 4, 4, kOfSquares, false},
    {TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N, 4, 4, kOfSquares, false},
    {TransposeType::TRANSPOSE_ND2ND_ONLY, 2, 2, kOfSquares, false, kSquareSide, kSquareSide},
    {TransposeType::TRANSPOSE_ND2ND_021, 2, 3, kOfGathers, true},
    {TransposeType::TRANSPOSE_ND2ND_102, 3, 3, kOfGathers, true},
    {TransposeType::TRANSPOSE_ND2ND_210, 3, 3, kOfGathers, true},
    {TransposeType::TRANSPOSE_ND2NZ_WITH_INTLV, 2, 2, kOfBytes, true, kSquareSide, 2},
};

// A finding, and null, if there is none.
const Scene* SceneNumbered(const char* call, uint32_t number)
{
    const auto numberOf = [](const Scene& scene) { return static_cast<uint32_t>(scene.type); };
    const Scene* scene = std::ranges::find(kScenes, number, numberOf);
    if (scene == std::end(kScenes)) {
        Reject("{}: the TransposeType is number {}, but must be 1 to 7, or on 3510 13 to 16", call, number);
        return nullptr;
    }
    return scene;
}

// From here on a shape has four axes, of which the first may be fillers of extent 1.
bool SuitsScene(const char* call, const Scene& scene, const Dims& extents)
{
    const int64_t count = routines::CountOf(extents);
    if (count == 0 || count > UINT32_MAX) {
        return Reject("{}: the shape is {}, but must have elements, and fit in UB", call, ShapeText(extents));
    }
    return IsMultiple(call, "the height", extents[2], scene.rowMultiple) &&
           IsMultiple(call, "the width", extents[3], scene.columnMultiple);
}

// Scenes 1 to 6, which have four axes, need room for a strip of 16 columns.
ScratchSizes TransposeScratch(const Scene& scene, const Dims& extents, uint32_t elementBytes)
{
    return FixedScratch(scene.mostRank == 4 ? RoundUp(extents[2], kSquareSide) * kSquareSide * elementBytes : 0);
}

// `matrices` are [count, rows, columns], and each strip of 16 columns has room for `stripRows`.
Place StripsOf(const Dims& matrices, int64_t stripRows, int64_t firstStrip = 0)
{
    const int64_t strip = stripRows * kSquareSide;
    return {{DivideUp(matrices[2], kSquareSide) * strip, kSquareSide, strip, 1}, firstStrip * strip};
}

Array LoadNzMatrices(Routine& routine, const View& src, const Dims& matrices)
{
    const int64_t strips = DivideUp(matrices[2], kSquareSide);
    return routine
        .Load("src", src, {matrices[0], matrices[1], strips, kSquareSide},
              StripsOf(matrices, RoundUp(matrices[1], kSquareSide)))
        .Reshaped({matrices[0], matrices[1], strips * kSquareSide})
        .Slice(2, 0, matrices[2]);
}

void StoreNzMatrices(const View& dst, const Array& array, const Dims& matrices, int64_t stripRows)
{
    Routine& routine = array.Owner();
    const int64_t strips = matrices[2] / kSquareSide;
    const int64_t rest = matrices[2] % kSquareSide;
    if (rest != 0 || stripRows != matrices[1]) {
        routine.Spoil("dst", dst, {matrices[0], stripRows, RoundUp(matrices[2], kSquareSide)});
    }
    const auto store = [&](int64_t first, int64_t count, int64_t width) {
        const Array part = array.Reshaped(matrices).Slice(2, first * kSquareSide, count * width);
        routine.Store("dst", dst, part.Reshaped({matrices[0], matrices[1], count, width}),
                      StripsOf(matrices, stripRows, first));
    };
    store(0, strips, kSquareSide);
    store(strips, 1, rest);
}

void StorePaddedRows(const View& dst, const Array& array, int64_t columns)
{
    const int64_t rows = array.Count() / columns;
    const int64_t pitch = RoundUp(columns, kSquareSide);
    if (pitch != columns) {
        array.Owner().Spoil("dst", dst, {rows, pitch});
    }
    array.Owner().Store("dst", dst, array.Reshaped({rows, columns}), {{pitch, 1}});
}

// All six exchange the axis of the heads with that of the sequence. They differ in which axes form a matrix.
void ExchangeHeads(Routine& routine, const View& dst, const View& src, TransposeType type, const Dims& extents)
{
    const int64_t batches = extents[0];
    const int64_t heads = extents[1];
    const int64_t length = extents[2];
    const int64_t depth = extents[3];
    const Dims apart = {batches * heads, length, depth};
    const Dims joined = {batches, length, heads * depth};
    const bool splits =
        type == TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N || type == TransposeType::TRANSPOSE_NZ2ND_012_WITH_N;
    const Array result = LoadNzMatrices(routine, src, splits ? joined : apart)
                             .Reshaped(splits ? Dims{batches, length, heads, depth} : extents)
                             .Permuted({0, 2, 1, 3});
    switch (type) {
    case TransposeType::TRANSPOSE_NZ2NZ_0213:
        return StoreNzMatrices(dst, result, {batches * length, heads, depth}, heads);
    case TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N:
    case TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N:
        return StoreNzMatrices(dst, result, splits ? apart : joined, RoundUp(length, kSquareSide));
    case TransposeType::TRANSPOSE_NZ2ND_012_WITHOUT_N: return StorePaddedRows(dst, result, heads * depth);
    default: return StorePaddedRows(dst, result, depth);
    }
}

Array PermutedByScene(const Array& source, TransposeType type)
{
    const Dims& extents = source.Extents();
    switch (type) {
    case TransposeType::TRANSPOSE_ND2ND_102: return source.Permuted({0, 2, 1, 3});
    case TransposeType::TRANSPOSE_ND2ND_210: return source.Permuted({0, 3, 2, 1});
    case TransposeType::TRANSPOSE_ND2NZ_WITH_INTLV:
        return source.Reshaped({extents[2], extents[3] / 2, 2}).Permuted({1, 0, 2});
    default: return source.Permuted({0, 1, 3, 2});
    }
}

struct TransposePlan {
    Dims extents = {0, 0, 0, 0};
    ScratchSizes scratch = {};
};

// Empty after a finding.
TransposePlan PlanTranspose(const char* call, const AscendC::TensorShape& shape, uint32_t elementBytes, uint32_t number)
{
    const Scene* scene = SceneNumbered(call, number);
    auto extents =
        scene != nullptr ? ExtentsOfShape(call, "srcShape", shape, scene->leastRank, scene->mostRank) : std::nullopt;
    if (!extents || !IsElementSize(call, elementBytes)) {
        return {};
    }
    Dims all = {1, 1, 1, 1};
    std::ranges::copy_backward(*extents, all.end());
    return SuitsScene(call, *scene, all) ? TransposePlan{all, TransposeScratch(*scene, all, elementBytes)}
                                         : TransposePlan{};
}

} // namespace

void TransposeScene(const View& dst, const View& src, TransposeType type,
                    const AscendC::tiling::ConfusionTransposeTiling& tiling, Scratch scratch)
{
    Routine routine("Transpose");
    const auto number = static_cast<uint32_t>(type);
    const Scene* scene = routine.Runs() ? SceneNumbered(routine.Call(), number) : nullptr;
    const Dims extents = {tiling.param0, tiling.param1, tiling.param2, tiling.param3};
    if (scene == nullptr || !classic::IsOperand(routine.Call(), "src", src, {Space::UB})) {
        return;
    }
    if (scene->needsRegisters && !classic::ChipHas(Quirk::VectorRegisters)) {
        Reject("Transpose: the TransposeType is number {}, which only 3510 has; this chip has 1 to 7", number);
    } else if (!scene->types.Has(src.type)) {
        Reject("Transpose: TransposeType number {} does not take {}; 1 to 7 take half, float and integers of 16 or 32 "
               "bits, and 16 only those of 8",
               number, NameOf(src.type));
    } else if (tiling.param17 != number) {
        Reject("Transpose: the tiling was not made for TransposeType number {}; pass that to GetTransposeTilingInfo",
               number);
    } else if (SuitsScene(routine.Call(), *scene, extents)) {
        if (scene->mostRank == 4) {
            ExchangeHeads(routine, dst, src, type, extents);
        } else {
            routine.Store("dst", dst, PermutedByScene(routine.Load("src", src, extents), type));
        }
        // The vector unit reads one square of 16 by 16 before it writes it, so only that much can be turned in place.
        const bool isOneSquare = !scene->needsRegisters && routines::CountOf(extents) == kSquareSide * kSquareSide;
        routine.RequireApart("dst", "src", isOneSquare);
        routine.Issue(scratch, TransposeScratch(*scene, extents, src.bits / 8));
    }
}

} // namespace fractile::highlevel::shaping

namespace AscendC {

namespace highlevel = fractile::highlevel;
namespace shaping = fractile::highlevel::shaping;

void GetTransposeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t transposeTypeIn,
                               uint32_t& maxValue, uint32_t& minValue)
{
    const char* call = "GetTransposeMaxMinTmpSize";
    highlevel::ReportSizes(call, shaping::PlanTranspose(call, srcShape, typeSize, transposeTypeIn).scratch, maxValue,
                           minValue);
}

void GetTransposeTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                            uint32_t transposeTypeIn, tiling::ConfusionTransposeTiling& tiling)
{
    const char* call = "GetTransposeTilingInfo";
    const auto plan = shaping::PlanTranspose(call, srcShape, typeSize, transposeTypeIn);
    const auto extent = [&](size_t axis) { return static_cast<uint32_t>(plan.extents[axis]); };
    highlevel::IsEnoughScratch(call, stackBufferSize, plan.scratch);
    tiling = {extent(0), extent(1), extent(2), extent(3)};
    tiling.param17 = transposeTypeIn;
}

void GetConfusionTransposeMaxMinTmpSize(const TensorShape& srcShape, uint32_t typeSize, uint32_t transposeTypeIn,
                                        uint32_t& maxValue, uint32_t& minValue)
{
    GetTransposeMaxMinTmpSize(srcShape, typeSize, transposeTypeIn, maxValue, minValue);
}

void GetConfusionTransposeTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                     uint32_t transposeTypeIn, tiling::ConfusionTransposeTiling& tiling)
{
    GetTransposeTilingInfo(srcShape, stackBufferSize, typeSize, transposeTypeIn, tiling);
}

void GetConfusionTransposeOnlyTilingInfo(const TensorShape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                         tiling::ConfusionTransposeTiling& tiling)
{
    GetTransposeTilingInfo(srcShape, stackBufferSize, typeSize,
                           static_cast<uint32_t>(TransposeType::TRANSPOSE_ND2ND_ONLY), tiling);
}

} // namespace AscendC
