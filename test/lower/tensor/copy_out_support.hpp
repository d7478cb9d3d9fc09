// A copy out of L0C as a plain loop over the documented offsets, and the Tensor API call that must give the same.
#pragma once

#include "lower/tensor/cube_support.hpp"

namespace fractile::test {

inline constexpr uint64_t kSignedResult = uint64_t{1} << 46;
inline constexpr int64_t kSourceAt = 192;
inline constexpr int64_t kResultAt = 96;
inline constexpr int64_t kQuantAt = 40960; // in L1, after any result

// Of the source. The destination is a slice of a larger matrix, so that its pitch is not its extent.
struct Extent {
    int64_t m;
    int64_t n;
    int64_t batches = 1;
    uint8_t subBlock = 0;
};

enum class Quant : uint8_t { None, Scalar, Vector, VectorPerMatrix };

// What the types of a call stand for.
struct Route {
    Space space;
    Pattern pattern;
    DataType dst;
    DataType src;
    int64_t c0;
    Quant quant;
    bool relu;
    Te::DualDstMode split;

    int64_t ParentRows(const Extent& extent) const { return RoundUp(extent.m, 16) + 16; }

    // The device takes each matrix of an NZ batch to follow the last strip of the previous one.
    int64_t ParentColumns(const Extent& extent) const { return extent.n + (pattern == Pattern::NZ ? 0 : 5); }

    float Scale(int64_t batch, int64_t column) const
    {
        const int64_t variety = quant == Quant::VectorPerMatrix ? batch + column : quant == Quant::Vector ? column : 1;
        return quant == Quant::None ? 1 : static_cast<float>(variety % 3 + 1);
    }
    uint64_t Parameter(int64_t batch, int64_t column) const
    {
        return kSignedResult | BitCast<uint32_t>(Scale(batch, column));
    }
};

template <class Trait>
constexpr Te::DualDstMode SplitOf(const Trait& trait)
{
    if constexpr (requires { trait.dualDstCtl; }) {
        return trait.dualDstCtl;
    } else {
        return Te::DUAL_DST_DISABLE;
    }
}

inline namespace FRACTILE_ARCH_NAMESPACE {

inline void ExpectCopyOut(const Route& route, const Extent& extent, const CubeBody& body)
{
    INFO(std::string(NameOf(route.dst)), " in ", std::string(NameOf(route.space)), ", pattern ",
         static_cast<int>(route.pattern), ": ", extent.batches, " x ", extent.m, " x ", extent.n);
    const bool fractal = route.pattern == Pattern::NZ;
    const bool rowMajor = route.pattern == Pattern::ND || route.pattern == Pattern::NDExt;
    const int64_t srcRows = RoundUp(extent.m, 16);
    const int64_t srcColumns = RoundUp(extent.n, 16);
    const int64_t rows = fractal ? srcRows : extent.m;
    const int64_t columns = fractal ? std::min(srcColumns, RoundUp(extent.n, route.c0)) : extent.n;
    const int64_t parentRows = route.ParentRows(extent);
    const int64_t parentColumns = fractal ? RoundUp(extent.n, route.c0) : route.ParentColumns(extent);
    const int64_t size = BitsOf(route.dst) / 8;

    Memories before;
    before[Space::L0C] = Image(kSourceAt + extent.batches * srcRows * srcColumns * 4);
    before[Space::L1] = Noise(kQuantAt + extent.batches * srcColumns * 8, 1);
    if (route.space != Space::L1) {
        before[route.space] = Noise(RoundUp(2 * kResultAt + extent.batches * parentRows * parentColumns * size, 32), 2);
    }
    before.secondUb = route.space == Space::UB ? Noise(before[Space::UB].size(), 3) : Image();
    for (int64_t index = 0; index < extent.batches * srcColumns; ++index) {
        Store(before[Space::L1], kQuantAt / 8 + index, route.Parameter(index / srcColumns, index % srcColumns));
    }

    Memories expected = before;
    std::mt19937 random(extent.m * 1009 + extent.n);
    for (int64_t cell = 0; cell < extent.batches * rows * columns; ++cell) {
        const int64_t batch = cell / (rows * columns);
        int64_t i = cell / columns % rows;
        int64_t j = cell % columns;
        const int value = static_cast<int>(random() % 11) - 5;
        Store(before[Space::L0C],
              kSourceAt / 4 + batch * srcRows * srcColumns + j / 16 * srcRows * 16 + i * 16 + j % 16,
              route.src == DataType::Float ? BitCast<int32_t>(static_cast<float>(value)) : value);
        const float result = (route.relu ? std::max(value, 0) : value) * route.Scale(batch, j);
        const uint32_t code = IsInteger(route.dst) ? static_cast<int>(result) : Encode(route.dst, result);

        bool second = extent.subBlock == 1;
        if (route.split != Te::DUAL_DST_DISABLE) {
            int64_t& along = route.split == Te::DUAL_DST_SPLIT_M ? i : j;
            const int64_t half = (route.split == Te::DUAL_DST_SPLIT_M ? rows : columns) / 2;
            second = along >= half;
            along %= half;
        }
        const int64_t width = route.c0 == 32 && columns - j / 32 * 32 == 16 ? 16 : route.c0;
        const int64_t offset = fractal    ? j / route.c0 * parentRows * route.c0 + i * width + j % width
                               : rowMajor ? i * parentColumns + j
                                          : j * parentRows + i;
        Image& image = second && route.space == Space::UB ? expected.secondUb : expected[route.space];
        std::memcpy(&image.at(kResultAt + (batch * parentRows * parentColumns + offset) * size), &code, size);
    }
    expected[Space::L0C] = before[Space::L0C];
    ExpectChange(before, expected, body);
}

template <class Where>
using CopyOutTo =
    std::conditional_t<std::is_same_v<Where, Te::Location::GM>, Te::CopyL0C2GM,
                       std::conditional_t<std::is_same_v<Where, Te::Location::UB>, Te::CopyL0C2UB, Te::CopyL0C2L1>>;

// `kBatched` gives both sides a batch mode.
template <class Where, class PatternTag, class Dst, class Src, Quant kQuant = Quant::None, bool kBatched = false,
          const auto& kTrait = CopyOutTo<Where>::DefaultHolder::value>
void CheckCopyOut(const std::vector<Extent>& extents)
{
    constexpr size_t c0 = kTrait.enableChannelSplit ? 8 : sizeof(Dst) == 1 ? 32 : 16;
    constexpr Route route = {kSpaceOf<Where>, kPatternOf<PatternTag>, kDataTypeOf<Dst>, kDataTypeOf<Src>, c0,
                             kQuant,          kTrait.enableRelu,      SplitOf(kTrait)};
    for (const Extent& extent : extents) {
        ExpectCopyOut(route, extent, [&](uint64_t gm) {
            const auto withBatches = [&](const auto& make) {
                if constexpr (kBatched) {
                    return make(extent.batches);
                } else {
                    return make();
                }
            };
            const auto src = withBatches(
                [&](auto... batches) { return AccumulatorAt<Src>(kSourceAt, batches..., extent.m, extent.n); });
            const auto dst = withBatches([&](auto... batches) {
                const auto parent = TensorAt<Where, Dst, PatternTag, Te::Int<c0>>(
                    (route.space == Space::GM ? gm : 0) + kResultAt, batches..., route.ParentRows(extent),
                    route.ParentColumns(extent));
                if constexpr (kBatched) {
                    return parent.Slice(Te::MakeCoord(0, Te::MakeCoord(0, 0)),
                                        Te::MakeShape(batches..., Te::MakeShape(extent.m, extent.n)));
                } else {
                    return parent.Slice(Te::MakeCoord(0, 0), Te::MakeShape(extent.m, extent.n));
                }
            });
            const auto atom =
                Te::MakeCopy(CopyOutTo<Where>{}, HolderOf<kTrait>{}).with(Te::FixpipeParams(0, extent.subBlock));
            const int64_t parameters = RoundUp(extent.n, 16);
            if constexpr (kQuant == Quant::None) {
                Te::Copy(atom, dst, src);
            } else if constexpr (kQuant == Quant::Scalar) {
                Te::Copy(atom, dst, src, route.Parameter(0, 0));
            } else if constexpr (kQuant == Quant::Vector) {
                Te::Copy(atom, dst, src,
                         TensorAt<Te::Location::L1, uint64_t, Te::NDExtLayoutPtn>(kQuantAt, 1, parameters));
            } else {
                Te::Copy(
                    atom, dst, src,
                    TensorAt<Te::Location::L1, uint64_t, Te::NDLayoutPtn>(kQuantAt, extent.batches, 1, parameters));
            }
        });
    }
}

} // namespace FRACTILE_ARCH_NAMESPACE

// Seeded sizes, whose extents are multiples of the two units.
inline std::vector<Extent> Ragged(uint32_t seed, int64_t batches = 1, int64_t rowUnit = 1, int64_t columnUnit = 1)
{
    std::mt19937 random(seed);
    std::vector<Extent> extents(3);
    for (Extent& extent : extents) {
        extent.m = RoundUp(static_cast<int64_t>(random() % 45) + 1, rowUnit);
        extent.n = RoundUp(static_cast<int64_t>(random() % 90) + 1, columnUnit);
        extent.batches = batches;
        extent.subBlock = random() % 2;
    }
    return extents;
}

} // namespace fractile::test
