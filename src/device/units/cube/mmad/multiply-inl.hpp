// Chooses the arithmetic for a product, and mends the rare results that it gets wrong.
// It is compiled once for each instruction set, so it has no include guard.

#include <vector>

#include "device/units/cube/mmad/blocks-inl.hpp"
#include "device/units/cube/mmad/magnitudes-inl.hpp"
#include "device/units/cube/mmad/reference.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::mmad::HWY_NAMESPACE {

// Which NaN an instruction passes on depends on the CPU, and on the compiler's order of operands.
inline void UnifyNaNs(const Product& product)
{
    const hn::ScalableTag<float> tag;
    for (size_t column = 0; column < product.columns; column += kFractalLines) {
        auto* strip = reinterpret_cast<float*>(product.c.At(0, column));
        for (size_t cell = 0; cell < product.rows * kFractalLines; cell += hn::Lanes(tag)) {
            const auto cells = hn::LoadU(tag, strip + cell);
            hn::StoreU(hn::IfThenElse(hn::IsNaN(cells), hn::Set(tag, BitCast<float>(kFloatNaN)), cells), tag,
                       strip + cell);
        }
    }
}

// `packersOf` takes the type of one factor.
template <class Arithmetic, size_t kStrips, class PackersOf>
void MultiplyFloats(const Product& product, const PackersOf& packersOf)
{
    const Packers<float> left = packersOf(product.a.type);
    if (Blocks<Arithmetic, kStrips>::Multiply(product,
                                              {left.left, packersOf(product.b.type).right, left.leftIsUnchanged})) {
        product.saturates ? SaturateSums(product) : UnifyNaNs(product);
    }
}

template <size_t kStrips, class PairDot>
void MultiplyFloats(const Product& product)
{
    if constexpr (!std::is_void_v<PairDot>) {
        // With fewer rows, looking at the factors takes longer than the pairs save.
        if (product.rows >= kFractalLines && PairDot::IsAvailable() && IsExactInPairs(product)) {
            MultiplyFloats<PairArithmetic<PairDot>, kStrips>(product, [](DataType type) {
                return type == DataType::BFloat16 ? kPackers<Runs<PairsFromBFloat16>>
                                                  : SmallFloatPackers<PairedRuns>(type);
            });
            return;
        }
    }
    if (!IsExactInFloats(product)) {
        MultiplyPlainly(product);
        return;
    }
    MultiplyFloats<FloatArithmetic, kStrips>(product, [hf32 = product.hf32MantissaBits != 0](DataType type) {
        switch (type) {
        case DataType::Half: return kPackers<Runs<FromHalf>>;
        case DataType::BFloat16: return kPackers<Runs<FromBFloat16>>;
        case DataType::Float: return hf32 ? kPackers<Runs<FromHf32>> : kPackers<Runs<Unchanged<float>>>;
        default: return SmallFloatPackers<Runs>(type);
        }
    });
}

template <class Arithmetic, size_t kStrips>
void MultiplyIntegers(const Product& product, const Packers<int32_t>& pack)
{
    if (!Blocks<Arithmetic, kStrips>::Multiply(product, pack)) {
        return;
    }

    // A cell may have wrapped. Its start is gone, but taking the bare sum off again brings it back.
    const size_t stripCells = product.rows * kFractalLines;
    std::vector<int32_t> sums(stripCells * DivideUp(product.columns, kFractalLines));
    Product bare = product;
    bare.c = {reinterpret_cast<uint8_t*>(sums.data()), kSumLineBytes, stripCells * kBytesOfSum};
    bare.start = bare.c.ReadOnly();
    Blocks<Arithmetic, kStrips>::Multiply(bare, pack);

    const hn::ScalableTag<int32_t> tag;
    for (size_t cell = 0; cell < sums.size(); cell += hn::Lanes(tag)) {
        auto* cells =
            reinterpret_cast<int32_t*>(product.c.At(0, cell / stripCells * kFractalLines)) + cell % stripCells;
        hn::StoreU(Arithmetic::Saturated(hn::LoadU(tag, cells), hn::LoadU(tag, &sums[cell])), tag, cells);
    }
}

// Packing B would take longer than its use by so few rows. Integers may be added in any order, so B stays as it lies.
inline constexpr size_t kMostRowsWithoutPacking = 2;

template <class Arithmetic>
void MultiplyRowOfBytes(const Product& product, size_t row)
{
    using Vector = typename Arithmetic::Vector;
    const typename Arithmetic::Tag tag;
    const Vector raise = hn::Set(tag, Arithmetic::kRaise);
    const size_t lines = DivideUp(product.depth, kLineBytes);

    // Each line twice, to meet two columns in one vector.
    alignas(kCacheLineBytes) int32_t doubled[2 * DivideUp(isa::kLargestCount, kLineBytes) * kLineWords];
    Vector twiceTheExcess = hn::Zero(tag);
    for (size_t line = 0; line < lines; ++line) {
        int32_t* words = doubled + 2 * line * kLineWords;
        std::memcpy(words, product.a.Line(row, line), kLineBytes);
        if (const size_t used = product.depth - line * kLineBytes; used < kLineBytes) {
            std::memset(reinterpret_cast<uint8_t*>(words) + used, 0, kLineBytes - used);
        }
        std::memcpy(words + kLineWords, words, kLineBytes);
    }
    for (size_t place = 0; place < 2 * lines * kLineWords; place += hn::Lanes(tag)) {
        const Vector a = hn::Load(tag, doubled + place);
        twiceTheExcess = Arithmetic::Add(twiceTheExcess, &a, &raise);
    }
    const Vector excess = hn::ShiftRight<1>(hn::SumOfLanes(tag, twiceTheExcess));

    const auto add = [&](Vector sum, Vector words, size_t place) HWY_ATTR {
        const Vector a = hn::Load(tag, doubled + place);
        const Vector b = words ^ raise;
        return Arithmetic::Add(sum, &a, &b);
    };
    Lookahead& lookahead = Lookahead::OfThisThread();
    for (size_t column = 0; column < RoundUp(product.columns, kFractalLines); column += hn::Lanes(tag)) {
        lookahead.Advance();
        const Vector sum =
            Arithmetic::SumAlongRows({product.b.Line(column, 0), product.b.lineStep}, lines, add) - excess;
        hn::StoreU(Arithmetic::Saturated(LoadBytes(tag, product.start.At(row, column)) + sum, sum), tag,
                   reinterpret_cast<int32_t*>(product.c.At(row, column)));
    }
}

template <size_t kStrips, class ByteDot>
void MultiplyIntegers(const Product& product)
{
    const bool ofBytes = product.a.type == DataType::Int8;
    if constexpr (!std::is_void_v<ByteDot>) {
        using Arithmetic = ByteArithmetic<ByteDot>;
        if (ByteDot::IsAvailable() && ofBytes && product.rows <= kMostRowsWithoutPacking &&
            product.depth <= isa::kLargestCount) {
            for (size_t row = 0; row < product.rows; ++row) {
                MultiplyRowOfBytes<Arithmetic>(product, row);
            }
            return;
        }
        if (ByteDot::IsAvailable()) {
            MultiplyIntegers<Arithmetic, kStrips>(product, ofBytes ? Arithmetic::template kPackersOf<Unchanged<int32_t>>
                                                                   : Arithmetic::template kPackersOf<BytesFromInt4>);
            return;
        }
    }
    MultiplyIntegers<WinogradArithmetic, kStrips>(product,
                                                  ofBytes ? kPackers<Runs<FromInt8>> : kPackers<Runs<FromInt4>>);
}

// Multiplies with tiles of kStrips strips. ByteDot and PairDot are instructions of dots-inl.hpp, or void to do without.
template <size_t kStrips, class ByteDot, class PairDot>
void Multiply(const Product& product)
{
    IsInteger(product.a.type) ? MultiplyIntegers<kStrips, ByteDot>(product) : MultiplyFloats<kStrips, PairDot>(product);
}

} // namespace fractile::units::mmad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
