// Lays decoded words out for the tile kernels: A as NZ, and B in panels of whole strips.
// It is compiled once for each instruction set, so it has no include guard.

#include <algorithm>

#include "device/units/cube/mmad/decode-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::mmad::HWY_NAMESPACE {

inline constexpr size_t kLineWords = kLineBytes / kBytesOfSum;

// The words of A, in lines of eight. The lines of one depth lie one after the other, row by row.
struct Left {
    const uint8_t* data;
    size_t lineStep;
};

struct Range {
    size_t first;
    size_t count;
};

// A run is as much of one row as is contiguous and shares a scale.
template <class Decode>
class Runs {
public:
    using Word = typename Decode::Word;

    static constexpr size_t kWords = std::min(ElementsPerLine(Decode::kBitsPerWord), kElementsPerScale);

    // The runs that start at `word`, in the fractal that starts at `row`.
    HWY_INLINE Runs(const Product& product, const Factor& factor, size_t row, size_t word) : decode_(product)
    {
        const size_t byte = word * Decode::kBitsPerWord / 8;
        bytes_ = factor.Line(row, byte / kLineBytes) + byte % kLineBytes;
        if constexpr (Decode::kUnit != 0) {
            const uint8_t* codes = factor.scales ? &factor.Scale(row, word / kElementsPerScale) : nullptr;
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

// Runs of floats that a bfloat16_t holds exactly, two to a word as from PairsFromBFloat16.
template <class Decode>
class PairedRuns {
public:
    using Word = float;

    static constexpr size_t kWords = Runs<Decode>::kWords / 2;

    HWY_INLINE PairedRuns(const Product& product, const Factor& factor, size_t row, size_t word)
        : floats_(product, factor, row, 2 * word)
    {
    }

    HWY_INLINE auto Load(size_t row, size_t word) const
    {
        const PackTag<uint32_t> tag;
        const auto first = hn::BitCast(tag, floats_.Load(row, 2 * word));
        const auto second = hn::BitCast(tag, floats_.Load(row, 2 * word + kPackLanes));
        const auto earlier = hn::ConcatEven(tag, second, first) & hn::Set(tag, 0xFFFF0000);
        return hn::BitCast(PackTag<float>(), earlier | hn::ShiftRight<16>(hn::ConcatOdd(tag, second, first)));
    }

private:
    Runs<Decode> floats_;
};

// Makes a Left, counting from the start of each range. Runs are packed whole.
template <class Source, class Word = typename Source::Word>
void PackLeft(Word* HWY_RESTRICT packed, size_t lineStep, const Product& product, Range rows, Range words)
{
    for (size_t run = 0; run < words.count; run += Source::kWords) {
        for (size_t top = 0; top < rows.count; top += kFractalLines) {
            const Source source(product, product.a, rows.first + top, words.first + run);
            Word* line = packed + run / kLineWords * (lineStep / sizeof(Word)) + top * kLineWords;
            for (size_t i = 0; i < std::min<size_t>(kFractalLines, rows.count - top); ++i, line += kLineWords) {
#pragma GCC unroll 8
                for (size_t w = 0; w < Source::kWords; w += kPackLanes) {
                    hn::Store(source.Load(i, w), PackTag<Word>(),
                              line + w / kLineWords * (lineStep / sizeof(Word)) + w % kLineWords);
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
template <class Source, class Word = typename Source::Word>
void PackRight(Word* HWY_RESTRICT packed, const Product& product, Range columns, Range words)
{
    for (size_t run = 0; run < words.count; run += Source::kWords) {
        for (size_t strip = 0; strip < columns.count; strip += kFractalLines) {
            const Source source(product, product.b, columns.first + strip, words.first + run);
            for (size_t j = 0; j < kFractalLines; j += kPackLanes) {
                for (size_t w = 0; w < Source::kWords; w += kPackLanes) {
                    hn::Vec<PackTag<Word>> square[kPackLanes];
#pragma GCC unroll 8
                    for (size_t lane = 0; lane < kPackLanes; ++lane) {
                        square[lane] = source.Load(j + lane, w);
                    }
                    StoreTransposed(packed + (run + w) * columns.count + strip + j, columns.count, square);
                }
            }
        }
    }
}

template <class Word>
struct Packers {
    void (*left)(Word* packed, size_t lineStep, const Product& product, Range rows, Range words);
    void (*right)(Word* packed, const Product& product, Range columns, Range words);
    bool leftIsUnchanged = false; // so the tiles may read it in L0A
};

template <class Source>
inline constexpr Packers<typename Source::Word> kPackers = {
    PackLeft<Source>, PackRight<Source>, std::is_same_v<Source, Runs<Unchanged<typename Source::Word>>>};

// For the floats of at most 8 bits. `Source` is Runs or PairedRuns.
template <template <class> class Source>
Packers<float> SmallFloatPackers(DataType type)
{
    switch (type) {
    case DataType::Fp8E4M3: return kPackers<Source<FromSmallFloat<DataType::Fp8E4M3>>>;
    case DataType::Fp8E5M2: return kPackers<Source<FromSmallFloat<DataType::Fp8E5M2>>>;
    case DataType::Fp4E2M1: return kPackers<Source<FromSmallFloat<DataType::Fp4E2M1>>>;
    case DataType::Fp4E1M2: return kPackers<Source<FromSmallFloat<DataType::Fp4E1M2>>>;
    default: return kPackers<Source<FromHiFloat8>>;
    }
}

} // namespace fractile::units::mmad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
