// Lays decoded words out for the tile kernels: A by rows, and B in panels of whole strips.
// It is compiled once for each instruction set, so it has no include guard.

#include <algorithm>

#include "device/units/cube/mmad/decode-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::mmad::HWY_NAMESPACE {

inline constexpr size_t kBlockWords = 128;             // the most of k that is packed at once
inline constexpr size_t kLeftPitch = kBlockWords + 16; // an odd number of cache lines spreads rows over all sets

struct Range {
    size_t first;
    size_t count;
};

// A run is as much of one row as is contiguous and shares a scale.
template <class Decode>
class Runs {
public:
    static constexpr size_t kWords = std::min(kLineBytes * 8 / Decode::kBitsPerWord, kScaleGroup);

    // The runs that start at `word`, in the fractal that starts at `row`.
    HWY_INLINE Runs(const Product& product, const Factor& factor, size_t row, size_t word) : decode_(product)
    {
        const size_t byte = word * Decode::kBitsPerWord / 8;
        bytes_ = factor.Line(row, byte / kLineBytes) + byte % kLineBytes;
        if constexpr (Decode::kUnit != 0) {
            const uint8_t* codes = factor.scales ? &factor.Scale(row, word / kScaleGroup) : nullptr;
            for (size_t i = 0; i < kFractalLines; ++i) {
                scales_[i] = codes ? Decode::kUnit * kValuesOf<DataType::Fp8E8M0>[codes[2 * i]] : Decode::kUnit;
            }
        }
    }

    HWY_INLINE auto Load(size_t row, size_t word) const
    {
        const auto words = decode_(bytes_ + row * kLineBytes + word * Decode::kBitsPerWord / 8);
        if constexpr (Decode::kUnit != 0) {
            return words * hn::Set(PackTag<float>(), scales_[row]);
        } else {
            return words;
        }
    }

private:
    Decode decode_;
    const uint8_t* bytes_;
    float scales_[kFractalLines] = {};
};

// Word w of row i goes to packed[i * kLeftPitch + w], counting from the start of each range. Runs are packed whole.
template <class Decode, class Word = typename Decode::Word>
void PackLeft(Word* HWY_RESTRICT packed, const Product& product, Range rows, Range words)
{
    for (size_t top = 0; top < rows.count; top += kFractalLines) {
        const size_t height = std::min<size_t>(kFractalLines, rows.count - top);
        for (size_t run = 0; run < words.count; run += Runs<Decode>::kWords) {
            const Runs<Decode> runs(product, product.a, rows.first + top, words.first + run);
            for (size_t i = 0; i < height; ++i) {
#pragma GCC unroll 8
                for (size_t w = 0; w < Runs<Decode>::kWords; w += kPackLanes) {
                    hn::Store(runs.Load(i, w), PackTag<Word>(), packed + (top + i) * kLeftPitch + run + w);
                }
            }
        }
    }
}

// Transposes four rows within each 128 bits.
template <class Vector>
HWY_INLINE void TransposeFour(Vector* rows)
{
    const hn::DFromV<Vector> tag;
    const auto low02 = hn::InterleaveLower(tag, rows[0], rows[2]);
    const auto low13 = hn::InterleaveLower(tag, rows[1], rows[3]);
    const auto high02 = hn::InterleaveUpper(tag, rows[0], rows[2]);
    const auto high13 = hn::InterleaveUpper(tag, rows[1], rows[3]);
    rows[0] = hn::InterleaveLower(tag, low02, low13);
    rows[1] = hn::InterleaveUpper(tag, low02, low13);
    rows[2] = hn::InterleaveLower(tag, high02, high13);
    rows[3] = hn::InterleaveUpper(tag, high02, high13);
}

template <class Vector, class Word>
HWY_INLINE void StoreTransposed(Word* HWY_RESTRICT target, size_t pitch, Vector (&rows)[kPackLanes])
{
    const PackTag<Word> tag;
    TransposeFour(rows);
    if constexpr (kPackLanes == 8) {
        TransposeFour(rows + 4);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i) {
        if constexpr (kPackLanes == 8) {
            hn::Store(hn::ConcatLowerLower(tag, rows[i + 4], rows[i]), tag, target + i * pitch);
            hn::Store(hn::ConcatUpperUpper(tag, rows[i + 4], rows[i]), tag, target + (i + 4) * pitch);
        } else {
            hn::Store(rows[i], tag, target + i * pitch);
        }
    }
}

// Word w of column j goes to packed[w * columns.count + j], counting likewise.
template <class Decode, class Word = typename Decode::Word>
void PackRight(Word* HWY_RESTRICT packed, const Product& product, Range columns, Range words)
{
    for (size_t run = 0; run < words.count; run += Runs<Decode>::kWords) {
        for (size_t strip = 0; strip < columns.count; strip += kFractalLines) {
            const Runs<Decode> runs(product, product.b, columns.first + strip, words.first + run);
            for (size_t j = 0; j < kFractalLines; j += kPackLanes) {
                for (size_t w = 0; w < Runs<Decode>::kWords; w += kPackLanes) {
                    hn::Vec<PackTag<Word>> square[kPackLanes];
#pragma GCC unroll 8
                    for (size_t lane = 0; lane < kPackLanes; ++lane) {
                        square[lane] = runs.Load(j + lane, w);
                    }
                    StoreTransposed(packed + (run + w) * columns.count + strip + j, columns.count, square);
                }
            }
        }
    }
}

template <class Word>
using Packer = void (*)(Word* packed, const Product& product, Range across, Range words);

template <class Word>
struct Packers {
    Packer<Word> left;
    Packer<Word> right;
};

template <class Decode>
inline constexpr Packers<typename Decode::Word> kPackers = {PackLeft<Decode>, PackRight<Decode>};

inline Packers<float> FloatPackers(DataType type, bool hf32)
{
    switch (type) {
    case DataType::Half: return kPackers<FromHalf>;
    case DataType::BFloat16: return kPackers<FromBFloat16>;
    case DataType::Fp8E4M3: return kPackers<FromSmallFloat<DataType::Fp8E4M3>>;
    case DataType::Fp8E5M2: return kPackers<FromSmallFloat<DataType::Fp8E5M2>>;
    case DataType::Fp4E2M1: return kPackers<FromSmallFloat<DataType::Fp4E2M1>>;
    case DataType::Fp4E1M2: return kPackers<FromSmallFloat<DataType::Fp4E1M2>>;
    case DataType::HiFloat8: return kPackers<FromHiFloat8>;
    default: return hf32 ? kPackers<FromHf32> : kPackers<Unchanged<float>>;
    }
}

} // namespace fractile::units::mmad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
