// Cuts a product into blocks that fit the caches, and those into tiles that fit the registers.
// It is compiled once for each instruction set, so it has no include guard.

#include <memory>
#include <utility>

#include <fractile/numeric/integer.hpp>

#include "device/units/cube/mmad/tile-inl.hpp"
#include "device/units/move/lines.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::mmad::HWY_NAMESPACE {

inline constexpr size_t kBlockRows = 256;
inline constexpr size_t kBlockWords = 128;  // the most of k that is packed at once
inline constexpr size_t kWidestPanel = 4;   // strips
inline constexpr size_t kPanelWords = 4096; // half of a small first-level cache

// An odd number of cache lines spreads the lines of a row over the sets.
constexpr size_t PackedLineStep(size_t rows) { return RoundUp(rows, kFractalLines) * kLineBytes + kCacheLineBytes; }

template <class Word>
struct alignas(kCacheLineBytes) Scratch {
    Word left[kBlockWords / kLineWords * PackedLineStep(kBlockRows) / sizeof(Word)];
    Word right[kPanelWords];
    Word rowCorrection[kBlockRows];
    Word columnCorrection[kWidestPanel * kFractalLines];

    static Scratch& OfThisThread()
    {
        thread_local const std::unique_ptr<Scratch> scratch(new Scratch);
        return *scratch;
    }
};

// kStrips is the width of the tallest tile.
template <class Arithmetic, size_t kStrips>
class Blocks {
public:
    using Word = typename Arithmetic::Word;

    // Returns whether the results need repair; see Arithmetic::NeedsRepair.
    static bool Multiply(const Product& product, const Packers<Word>& pack)
    {
        Scratch<Word>& scratch = Scratch<Word>::OfThisThread();
        Lookahead& lookahead = Lookahead::OfThisThread();
        const size_t columns = RoundUp(product.columns, kFractalLines);
        const size_t width = std::min(StripsFor(product.rows) * kFractalLines, columns);
        const size_t blockWords = width * kBlockWords <= kPanelWords ? kBlockWords : kBlockWords / 2;
        const size_t allWords = RoundUp(DivideUp(product.depth, kElements), Arithmetic::kStep);

        bool needsRepair = false;
        for (size_t top = 0; top < product.rows; top += kBlockRows) {
            const Range rows = {top, std::min(kBlockRows, product.rows - top)};
            for (size_t word = 0; word < allWords; word += blockWords) {
                const Range words = {word, std::min(blockWords, allWords - word)};
                const Left left = PrepareLeft(scratch, product, pack, rows, words);
                CorrectRows(scratch, left, rows.count, words.count);
                for (size_t column = 0; column < columns; column += width) {
                    const Range across = {column, std::min(width, columns - column)};
                    pack.right(scratch.right, product, across, words);
                    CorrectColumns(scratch, across.count, words.count);
                    const Strips<uint8_t> c = product.c.From(top, column);
                    const Panel<Word> panel = {c,
                                               word == 0 ? product.start.From(top, column) : c.ReadOnly(),
                                               left,
                                               scratch.right,
                                               scratch.rowCorrection,
                                               scratch.columnCorrection,
                                               words.count,
                                               &lookahead};
                    needsRepair |= RunTiles(panel, rows.count, across.count / kFractalLines);
                }
            }
        }
        return needsRepair;
    }

private:
    using Tag = typename Arithmetic::Tag;
    using Kernel = bool (*)(const Panel<Word>& panel, size_t firstRow, size_t tiles);

    static constexpr bool kIntegers = std::is_integral_v<Word>;
    static constexpr size_t kElements = Arithmetic::kElements;
    // A tile ends in a store for each sum. If those overfill the processor's queue, the next tile cannot start.
    static constexpr size_t kRows = kStrips == 1 ? Arithmetic::kRows : 4;

    // A tile with few rows is made wider, or each of its sums would wait for its own last step.
    static constexpr size_t StripsFor(size_t rows)
    {
        return std::min(kWidestPanel, kRows * kStrips / std::min(rows, kRows));
    }

    template <size_t kHeight, size_t kWidth>
    static constexpr Kernel KernelFor()
    {
        if constexpr (kWidth <= StripsFor(kHeight)) {
            return Tile<Arithmetic, kHeight, kWidth>::Run;
        } else {
            return nullptr;
        }
    }

    template <size_t... kShape>
    static constexpr auto Kernels(std::index_sequence<kShape...>)
    {
        return std::array{KernelFor<kShape / kWidestPanel + 1, kShape % kWidestPanel + 1>()...};
    }

    // Unrolling is slow to compile, so only these tiles have it. In a narrow panel they are taller, to have enough
    // sums.
    static constexpr size_t MainRowsFor(size_t strips) { return 2 * strips <= kStrips ? 2 * kRows : kRows; }

    template <size_t... kIndex>
    static constexpr auto MainKernels(std::index_sequence<kIndex...>)
    {
        return std::array{Tile<Arithmetic, MainRowsFor(kIndex + 1), kIndex + 1, true>::Run...};
    }

    static bool RunTiles(const Panel<Word>& panel, size_t rows, size_t strips)
    {
        static constexpr auto kKernels = Kernels(std::make_index_sequence<kRows * kWidestPanel>());
        static constexpr auto kMainKernels = MainKernels(std::make_index_sequence<kStrips>());
        bool needsRepair = false;
        size_t row = 0;
        const auto run = [&](size_t height, size_t count) {
            if (height != 0 && count != 0) {
                needsRepair |= kKernels[(height - 1) * kWidestPanel + strips - 1](panel, row, count);
                row += height * count;
            }
        };
        // Two middling tiles are quicker than a tall one and a very short one.
        const bool shortTail = rows > kRows && rows % kRows != 0 && rows % kRows <= kRows / 2;
        const size_t tall = rows / kRows - shortTail;
        const size_t tiles = MainRowsFor(strips) == kRows ? tall : tall / 2;
        if (tiles != 0 && strips <= kStrips && panel.words % kLineWords == 0) {
            needsRepair = kMainKernels[strips - 1](panel, 0, tiles);
            row = tiles * MainRowsFor(strips);
        }
        run(kRows, tall - row / kRows);
        run(shortTail ? (rows - row) / 2 : 0, 1);
        run(rows - row, 1);
        return needsRepair;
    }

    // The integer kernels take whole lines, so for them A's padding must become zero.
    static Left PrepareLeft(Scratch<Word>& scratch, const Product& product, const Packers<Word>& pack, Range rows,
                            Range words)
    {
        const Factor& a = product.a;
        const size_t usedBytes = (product.depth - words.first * kElements) * sizeof(Word) / kElements;
        const bool hasPadding = kIntegers && usedBytes < RoundUp(words.count, kLineWords) * sizeof(Word);
        if (pack.leftIsUnchanged && !hasPadding && a.IsNz(product.rows)) {
            return {a.Line(rows.first, words.first / kLineWords), a.lineStep};
        }
        const size_t lineStep = PackedLineStep(rows.count);
        pack.left(scratch.left, lineStep, product, rows, words);
        auto* const packed = reinterpret_cast<uint8_t*>(scratch.left);
        for (size_t row = 0; hasPadding && row < rows.count; ++row) {
            uint8_t* line = packed + usedBytes / kLineBytes * lineStep + row * kLineBytes;
            std::fill(line + usedBytes % kLineBytes, line + kLineBytes, 0);
        }
        return {packed, lineStep};
    }

    static void CorrectRows(Scratch<Word>& scratch, Left left, size_t rows, size_t words)
    {
        if constexpr (kIntegers) {
            for (size_t row = 0; Arithmetic::kHasRowExcess && row < rows; row += hn::Lanes(Tag())) {
                const auto excesses =
                    Arithmetic::RowExcesses({left.data + row * kLineBytes, left.lineStep}, DivideUp(words, kLineWords));
                hn::Store(hn::Neg(excesses), Tag(), scratch.rowCorrection + row);
            }
        }
    }

    static void CorrectColumns(Scratch<Word>& scratch, size_t columns, size_t words)
    {
        if constexpr (kIntegers) {
            const hn::Vec<Tag> a[] = {hn::Zero(Tag()), hn::Zero(Tag())};
            for (size_t j = 0; Arithmetic::kHasColumnExcess && j < columns; j += hn::Lanes(Tag())) {
                auto excess = hn::Zero(Tag());
                for (size_t w = 0; w < words; w += Arithmetic::kStep) {
                    const Word* column = scratch.right + w * columns + j;
                    const hn::Vec<Tag> b[] = {hn::Load(Tag(), column),
                                              hn::Load(Tag(), column + (Arithmetic::kStep - 1) * columns)};
                    excess = Arithmetic::Add(excess, a, b);
                }
                hn::Store(hn::Neg(excess), Tag(), scratch.columnCorrection + j);
            }
        }
    }
};

} // namespace fractile::units::mmad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
