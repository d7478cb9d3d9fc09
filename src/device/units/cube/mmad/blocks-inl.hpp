// Cuts a product into blocks that fit the caches, and those into tiles that fit the registers.
// It is compiled once for each instruction set, so it has no include guard.

#include <memory>
#include <utility>
#include <vector>

#include <fractile/numeric/integer.hpp>

#include "device/units/cube/mmad/reference.hpp"
#include "device/units/cube/mmad/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::mmad::HWY_NAMESPACE {

inline constexpr size_t kBlockRows = 256;
inline constexpr size_t kWidestPanel = 4;   // strips
inline constexpr size_t kPanelWords = 4096; // half of a small first-level cache

template <class Word>
struct alignas(64) Scratch {
    Word left[kBlockRows * kLeftPitch];
    Word right[kPanelWords];
    Word rowExcess[kBlockRows];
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

    // Returns whether any result is alarming.
    static bool Multiply(const Product& product, Packers<Word> pack)
    {
        Scratch<Word>& scratch = Scratch<Word>::OfThisThread();
        Lookahead& lookahead = Lookahead::OfThisThread();
        const size_t columns = RoundUp(product.columns, kFractalLines);
        const size_t width = std::min(StripsFor(product.rows) * kFractalLines, columns);
        const size_t blockWords = width * kBlockWords <= kPanelWords ? kBlockWords : kBlockWords / 2;
        const size_t allWords = kIntegers ? RoundUp(DivideUp(product.depth, kElements), kPackLanes) : product.depth;

        bool alarming = false;
        for (size_t top = 0; top < product.rows; top += kBlockRows) {
            const Range rows = {top, std::min(kBlockRows, product.rows - top)};
            Strips<const uint8_t> start = product.start;
            for (size_t word = 0; word < allWords; word += blockWords) {
                const Range words = {word, std::min(blockWords, allWords - word)};
                pack.left(scratch.left, product, rows, words);
                FinishLeft(scratch, rows.count, words.count, product.depth - word * kElements);
                for (size_t column = 0; column < columns; column += width) {
                    const Range across = {column, std::min(width, columns - column)};
                    pack.right(scratch.right, product, across, words);
                    FinishRight(scratch, across.count, words.count);
                    const Panel<Word> panel = {
                        product.c.From(top, column), start.From(top, column),  scratch.left, scratch.right,
                        scratch.rowExcess,           scratch.columnCorrection, words.count,  &lookahead};
                    alarming |= RunTiles(panel, rows.count, across.count / kFractalLines);
                }
                start = product.c.ReadOnly();
            }
        }
        return alarming;
    }

private:
    using Tag = typename Arithmetic::Tag;
    using Kernel = bool (*)(const Panel<Word>& panel, size_t firstRow, size_t tiles);

    static constexpr bool kIntegers = std::is_integral_v<Word>;
    static constexpr size_t kElements = Arithmetic::kElements;
    static constexpr size_t kRows = Arithmetic::kRows;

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

    static bool RunTiles(const Panel<Word>& panel, size_t rows, size_t strips)
    {
        static constexpr auto kKernels = Kernels(std::make_index_sequence<kRows * kWidestPanel>());
        bool alarming = false;
        size_t row = 0;
        const auto run = [&](size_t height, size_t tiles) {
            if (height != 0 && tiles != 0) {
                alarming |= kKernels[(height - 1) * kWidestPanel + strips - 1](panel, row, tiles);
                row += height * tiles;
            }
        };
        // Two middling tiles are quicker than a tall one and a very short one.
        const bool shortTail = rows > kRows && rows % kRows != 0 && rows % kRows <= kRows / 2;
        run(kRows, rows / kRows - shortTail);
        run(shortTail ? (rows - row) / 2 : 0, 1);
        run(rows - row, 1);
        return alarming;
    }

    // Integer kernels take whole words, so A's padding becomes zero.
    static void FinishLeft(Scratch<Word>& scratch, size_t rows, size_t words, size_t elements)
    {
        if constexpr (kIntegers) {
            const size_t usedBytes = elements * sizeof(Word) / kElements;
            for (size_t i = 0; i < rows; ++i) {
                Word* row = scratch.left + i * kLeftPitch;
                if (usedBytes < words * sizeof(Word)) {
                    std::fill(reinterpret_cast<uint8_t*>(row) + usedBytes, reinterpret_cast<uint8_t*>(row + words),
                              static_cast<uint8_t>(Arithmetic::kZero));
                }
                if constexpr (Arithmetic::kHasRowExcess) {
                    scratch.rowExcess[i] = Arithmetic::RowExcess(row, words);
                }
            }
        }
    }

    static void FinishRight(Scratch<Word>& scratch, size_t columns, size_t words)
    {
        if constexpr (kIntegers) {
            const auto zero = hn::Set(Tag(), Arithmetic::kZero);
            const hn::Vec<Tag> a[] = {zero, zero};
            for (size_t j = 0; j < columns; j += hn::Lanes(Tag())) {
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

// Whether an element times its MX scale might overflow a float. None is as large as 2^16.
inline bool HasHugeScale(const Factor& factor, size_t rows, size_t depth)
{
    constexpr uint8_t kLargestSafe = 2 * kFloatBias + 1 - 16;
    const hn::Full128<uint8_t> tag;
    auto largest = hn::Zero(tag);
    for (size_t row = 0; factor.scales != nullptr && row < rows; row += hn::Lanes(tag) / 2) {
        const auto real = hn::FirstN(tag, std::min(hn::Lanes(tag), 2 * (rows - row)));
        for (size_t group = 0; group * kScaleGroup < depth; group += 2) {
            const auto codes = hn::LoadU(tag, &factor.Scale(row, group)) + hn::Set(tag, 1); // NaN wraps to 0
            largest = hn::Max(largest, hn::IfThenElseZero(real, codes));
        }
    }
    return !hn::AllFalse(tag, largest > hn::Set(tag, kLargestSafe + 1));
}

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

template <size_t kStrips>
void MultiplyFloats(const Product& product)
{
    if (HasHugeScale(product.a, product.rows, product.depth) ||
        HasHugeScale(product.b, product.columns, product.depth)) {
        MultiplyPlainly(product);
        return;
    }
    const bool hf32 = product.hf32MantissaBits != 0;
    const Packers<float> pack = {FloatPackers(product.a.type, hf32).left, FloatPackers(product.b.type, hf32).right};
    if (Blocks<FloatArithmetic, kStrips>::Multiply(product, pack)) {
        UnifyNaNs(product);
    }
}

template <class Arithmetic, size_t kStrips>
void MultiplyIntegers(const Product& product, Packers<int32_t> pack)
{
    if (!Blocks<Arithmetic, kStrips>::Multiply(product, pack)) {
        return;
    }

    // A cell may have wrapped. Its start is gone, but taking the bare sum off again brings it back.
    const size_t stripCells = product.rows * kFractalLines;
    std::vector<int32_t> sums(stripCells * DivideUp(product.columns, kFractalLines));
    Product bare = product;
    bare.c = {reinterpret_cast<uint8_t*>(sums.data()), kStripRowBytes, stripCells * kCellBytes};
    bare.start = bare.c.ReadOnly();
    Blocks<Arithmetic, kStrips>::Multiply(bare, pack);

    const hn::ScalableTag<int32_t> tag;
    for (size_t cell = 0; cell < sums.size(); cell += hn::Lanes(tag)) {
        auto* cells =
            reinterpret_cast<int32_t*>(product.c.At(0, cell / stripCells * kFractalLines)) + cell % stripCells;
        const auto result = hn::LoadU(tag, cells);
        const auto sum = hn::LoadU(tag, &sums[cell]);
        const auto wrapped = (((result - sum) ^ result) & (sum ^ result)) < hn::Zero(tag);
        hn::StoreU(hn::IfThenElse(wrapped, hn::BroadcastSignBit(sum) ^ hn::Set(tag, INT32_MAX), result), tag, cells);
    }
}

// Multiplies with tiles of kStrips strips. `Dot` is what ByteArithmetic needs, or void.
template <size_t kStrips, class Dot>
void MultiplyInTiles(const Product& product)
{
    const DataType type = product.a.type;
    if constexpr (!std::is_void_v<Dot>) {
        if (IsInteger(type) && Dot::IsAvailable()) {
            MultiplyIntegers<ByteArithmetic<Dot>, kStrips>(
                product, type == DataType::Int8 ? kBytePackers<Unchanged<int32_t>> : kBytePackers<BytesFromInt4>);
            return;
        }
    }
    if (IsInteger(type)) {
        MultiplyIntegers<WinogradArithmetic, kStrips>(product,
                                                      type == DataType::Int8 ? kPackers<FromInt8> : kPackers<FromInt4>);
    } else {
        MultiplyFloats<kStrips>(product);
    }
}

} // namespace fractile::units::mmad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
