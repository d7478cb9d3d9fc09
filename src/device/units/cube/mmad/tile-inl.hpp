// The innermost loop: one tile of C, held in registers while the packed words of A and B stream past.
// It is compiled once for each instruction set, so it has no include guard.

#include <type_traits>

#include "device/units/cube/mmad/arithmetic-inl.hpp"
#include "device/units/lookahead.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::mmad::HWY_NAMESPACE {

// A block of A's rows and a panel of B's columns, packed, with the cells that they make.
template <class Word>
struct Panel {
    Strips<uint8_t> c;
    Strips<const uint8_t> start;
    const Word* left;
    const Word* right;
    const Word* rowExcess;
    const Word* columnCorrection; // minus the excess
    size_t words;
    Lookahead* lookahead;
};

template <class Arithmetic, size_t kRows, size_t kStrips>
class Tile {
public:
    using Word = typename Arithmetic::Word;

    // Works down a panel. Returns whether any result is alarming.
    static HWY_NOINLINE bool Run(const Panel<Word>& shared, size_t firstRow, size_t tiles)
    {
        const Panel<Word> panel = shared; // a copy that no store to C can change
        Vector watched = hn::Zero(Tag());
        for (size_t row = firstRow; row < firstRow + tiles * kRows; row += kRows) {
            panel.lookahead->Advance();
            Vector sums[kRows][kVectors];
            Begin(sums, panel, row);
            PrefetchCells(panel.c, row + kRows);
            Accumulate(sums, panel.left + row * kLeftPitch, panel.right, panel.words);
            watched = End(sums, panel, row, watched);
        }
        return Arithmetic::IsAlarming(watched);
    }

private:
    using Tag = typename Arithmetic::Tag;
    using Vector = typename Arithmetic::Vector;

    static constexpr size_t kStep = Arithmetic::kStep;
    static constexpr size_t kLanes = hn::MaxLanes(Tag());
    static constexpr size_t kColumns = kStrips * kFractalLines;
    static constexpr size_t kVectors = kColumns / kLanes;

    // Floats must be added in order, from the start. Integers take their start last, so as not to wait for it.
    static HWY_INLINE void Begin(Vector (&sums)[kRows][kVectors], const Panel<Word>& panel, size_t row)
    {
#pragma GCC unroll 16
        for (size_t i = 0; i < kRows; ++i) {
#pragma GCC unroll 16
            for (size_t v = 0; v < kVectors; ++v) {
                if constexpr (!std::is_integral_v<Word>) {
                    sums[i][v] = LoadBytes(Tag(), panel.start.At(row + i, v * kLanes));
                } else if constexpr (Arithmetic::kHasRowExcess) {
                    sums[i][v] =
                        hn::Load(Tag(), panel.columnCorrection + v * kLanes) - hn::Set(Tag(), panel.rowExcess[row + i]);
                } else {
                    sums[i][v] = hn::Load(Tag(), panel.columnCorrection + v * kLanes);
                }
            }
        }
    }

    // C is too large for the first-level cache.
    static HWY_INLINE void PrefetchCells(const Strips<uint8_t>& c, size_t row)
    {
#pragma GCC unroll 4
        for (size_t strip = 0; strip < kStrips; ++strip) {
            const uint8_t* first = c.At(row, strip * kFractalLines);
#pragma GCC unroll 16
            for (size_t i = 0; i < kRows; ++i) {
                __builtin_prefetch(first + i * kStripRowBytes);
            }
        }
    }

    // Unrolling is slow to compile. It pays only for the main tile of narrow vectors, whose step is short.
    static HWY_INLINE void Accumulate(Vector (&sums)[kRows][kVectors], const Word* a, const Word* b, size_t words)
    {
        const Word* end = a + words;
        if constexpr (kRows == Arithmetic::kRows && kStrips == 1 && kVectors > 1) {
#pragma GCC unroll 4
            for (; a != end; a += kStep, b += kStep * kColumns) {
                Step(sums, a, b);
            }
        } else {
#pragma GCC unroll 1
            for (; a != end; a += kStep, b += kStep * kColumns) {
                Step(sums, a, b);
            }
        }
    }

    // The side with fewer vectors goes in the inner loop, where the compiler keeps it in registers.
    static HWY_INLINE void Step(Vector (&sums)[kRows][kVectors], const Word* left, const Word* right)
    {
#pragma GCC unroll 64
        for (size_t cell = 0; cell < kRows * kVectors; ++cell) {
            const size_t i = kVectors <= kRows ? cell / kVectors : cell % kRows;
            const size_t v = kVectors <= kRows ? cell % kVectors : cell / kRows;
            Vector a[kStep];
            Vector b[kStep];
#pragma GCC unroll 2
            for (size_t w = 0; w < kStep; ++w) {
                a[w] = hn::Set(Tag(), left[i * kLeftPitch + w]);
                b[w] = hn::Load(Tag(), right + w * kColumns + v * kLanes);
            }
            sums[i][v] = Arithmetic::Add(sums[i][v], a, b);
        }
    }

    static HWY_INLINE Vector End(Vector (&sums)[kRows][kVectors], const Panel<Word>& panel, size_t row, Vector watched)
    {
#pragma GCC unroll 16
        for (size_t i = 0; i < kRows; ++i) {
#pragma GCC unroll 16
            for (size_t v = 0; v < kVectors; ++v) {
#if HWY_ARCH_X86
                // Without this fence g++ carries each integer sum through the loop under two types, and spills.
                asm("" : "+v"(sums[i][v].raw));
#endif
                Vector result = sums[i][v];
                if constexpr (std::is_integral_v<Word>) {
                    result += LoadBytes(Tag(), panel.start.At(row + i, v * kLanes));
                }
                hn::StoreU(result, Tag(), reinterpret_cast<Word*>(panel.c.At(row, v * kLanes) + i * kStripRowBytes));
                watched = Arithmetic::Watch(watched, result);
            }
        }
        return watched;
    }
};

} // namespace fractile::units::mmad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
