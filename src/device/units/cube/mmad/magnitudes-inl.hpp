// Whether the numbers of a product are of sizes for which a quick arithmetic gives the very bits of the reference.
// It follows decode-inl.hpp, and is compiled once for each instruction set, so it has no include guard.

#include <algorithm>

#include <fractile/numeric/integer.hpp>

HWY_BEFORE_NAMESPACE();
namespace fractile::units::mmad::HWY_NAMESPACE {

// No element of an MX type lies outside 2^-16 to 2^16.
inline constexpr int kWidestMxExponent = 16;

// Whether each MX scale is NaN, or lies from 2^least to 2^most.
inline bool AreScalesWithin(const Factor& factor, size_t rows, size_t depth, int least, int most)
{
    const hn::Full128<uint8_t> tag;
    auto furthest = hn::Zero(tag);
    for (size_t row = 0; factor.scales != nullptr && row < rows; row += hn::Lanes(tag) / 2) {
        const auto real = hn::FirstN(tag, std::min(hn::Lanes(tag), 2 * (rows - row)));
        for (size_t group = 0; group * kElementsPerScale < depth; group += 2) {
            const auto codes = hn::LoadU(tag, &factor.Scale(row, group));
            const auto counts = hn::AndNot(codes == hn::Set(tag, UINT8_MAX), real);
            furthest = hn::Max(furthest, hn::IfThenElseZero(counts, codes - hn::Set(tag, least + kFloatBias)));
        }
    }
    return hn::AllFalse(tag, furthest > hn::Set(tag, most - least));
}

inline bool AreScalesWithin(const Product& product, int least, int most)
{
    return AreScalesWithin(product.a, product.rows, product.depth, least, most) &&
           AreScalesWithin(product.b, product.columns, product.depth, least, most);
}

// Whether no element times its scale can overflow a float.
inline bool IsExactInFloats(const Product& product)
{
    return !product.a.scales || AreScalesWithin(product, -kFloatBias, kFloatBias + 1 - kWidestMxExponent);
}

// Follows the least magnitude other than zero, and the greatest, among floats whose bits fill a Lane.
template <class Lane>
class Magnitudes {
public:
    HWY_INLINE Magnitudes() : belowLeast_(hn::Set(Tag(), hwy::LimitsMax<Lane>())), greatest_(hn::Zero(Tag())) {}

    // `count` is a multiple of a cache line.
    HWY_INLINE void Add(const uint8_t* bytes, size_t count)
    {
#pragma GCC unroll 4
        for (size_t at = 0; at < count; at += sizeof(Vector)) {
            const Vector bits = LoadBytes(Tag(), bytes + at);
            const Vector unsignedBits = bits + bits;
            belowLeast_ = hn::Min(belowLeast_, unsignedBits - hn::Set(Tag(), 1)); // zero wraps
            greatest_ = hn::Max(greatest_, unsignedBits);
        }
    }

    HWY_INLINE bool AreAtLeast(int exponent) const
    {
        return hn::AllFalse(Tag(), belowLeast_ < hn::Set(Tag(), PowerOfTwo(exponent) - 1));
    }
    HWY_INLINE bool AreAtMost(int exponent) const
    {
        return hn::AllFalse(Tag(), greatest_ > hn::Set(Tag(), PowerOfTwo(exponent)));
    }

private:
    using Tag = hn::ScalableTag<Lane>;
    using Vector = hn::Vec<Tag>;

    static Lane PowerOfTwo(int exponent) { return static_cast<Lane>(exponent + kFloatBias) << (sizeof(Lane) - 1) * 8; }

    Vector belowLeast_;
    Vector greatest_;
};

// The dot product of bfloat16_t differs from two fused multiply-adds only in what is subnormal. If the factors are zero
// or lie from 2^-50 to 2^50, a product is a normal float, and what it leaves of a normal sum is normal or zero.
inline bool IsExactInPairs(const Product& product)
{
    constexpr int kWidestExponent = 50;
    const bool isBFloat16 = product.a.type == DataType::BFloat16;
    if (product.depth % 2 != 0 || (!isBFloat16 && BitsOf(product.a.type) > 8) ||
        !AreScalesWithin(product, kWidestMxExponent - kWidestExponent, kWidestExponent - kWidestMxExponent)) {
        return false;
    }
    // Padding counts too, which can only cost time.
    const size_t columns = RoundUp(product.columns, kFractalLines);
    Magnitudes<uint16_t> factors;
    if (isBFloat16) {
        const size_t rowBytes = RoundUp(product.depth * sizeof(uint16_t), kLineBytes);
        factors.Add(product.a.data, RoundUp(product.rows, kFractalLines) * rowBytes);
        factors.Add(product.b.data, columns * rowBytes);
    }
    Magnitudes<uint32_t> starts;
    for (size_t column = 0; column < columns; column += kFractalLines) {
        starts.Add(product.start.At(0, column), (product.rows - 1) * product.start.rowStep + kSumLineBytes);
    }
    return factors.AreAtLeast(-kWidestExponent) && factors.AreAtMost(kWidestExponent) &&
           starts.AreAtLeast(1 - kFloatBias);
}

} // namespace fractile::units::mmad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
