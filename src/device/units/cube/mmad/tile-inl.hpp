// The innermost loop: one tile of C, held in registers while the packed words of A and B stream past.
// It is compiled once for each instruction set, so it has no include guard.

#include <cstring>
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
    Left left;
    const Word* right;
    const Word* rowCorrection; // minus the excess
    const Word* columnCorrection;
    size_t words;
    Lookahead* lookahead;
};

// With kWholeLines the words must fill whole lines of A, each of which is then unrolled.
template <class Arithmetic, size_t kRows, size_t kStrips, bool kWholeLines = false>
class Tile {
public:
    using Word = typename Arithmetic::Word;

    // Works down a panel. Returns whether the results need repair.
    static HWY_NOINLINE bool Run(const Panel<Word>& panel, size_t firstRow, size_t tiles)
    {
        // Copies that no store to C can change.
        const Strips<uint8_t> c = {panel.c.data, kSumLineBytes, panel.c.stripStep};
        const Strips<const uint8_t> start = {panel.start.data, panel.start.rowStep, panel.start.stripStep};
        Vector probes = hn::Zero(Tag());
        for (size_t row = firstRow; row < firstRow + tiles * kRows; row += kRows) {
            panel.lookahead->Advance();
            Vector sums[kRows][kVectors];
            Begin(sums, start.From(row, 0), panel, row);
            Accumulate(sums, {panel.left.data + row * kLineBytes, panel.left.lineStep}, panel.right, panel.words);
            probes = End(sums, c.From(row, 0), probes);
        }
        return Arithmetic::NeedsRepair(probes);
    }

private:
    using Tag = typename Arithmetic::Tag;
    using Vector = typename Arithmetic::Vector;

    static constexpr size_t kStep = Arithmetic::kStep;
    static constexpr size_t kLanes = hn::MaxLanes(Tag());
    static constexpr size_t kColumns = kStrips * kFractalLines;
    static constexpr size_t kVectors = kColumns / kLanes;

    // Integers could take their start last. But strips lie whole pages apart, so each load would wait for a store.
    static HWY_INLINE void Begin(Vector (&sums)[kRows][kVectors], Strips<const uint8_t> start, const Panel<Word>& panel,
                                 size_t row)
    {
#pragma GCC unroll 16
        for (size_t i = 0; i < kRows; ++i) {
#pragma GCC unroll 16
            for (size_t v = 0; v < kVectors; ++v) {
                sums[i][v] = LoadBytes(Tag(), start.At(i, v * kLanes));
                if constexpr (Arithmetic::kHasRowExcess) {
                    sums[i][v] += hn::Set(Tag(), panel.rowCorrection[row + i]);
                }
                if constexpr (Arithmetic::kHasColumnExcess) {
                    sums[i][v] += hn::Load(Tag(), panel.columnCorrection + v * kLanes);
                }
            }
        }
    }

    // The loops always run, since g++ would otherwise keep the sums on the stack.
    static HWY_INLINE void Accumulate(Vector (&sums)[kRows][kVectors], Left left, const Word* right, size_t words)
    {
        if constexpr (kWholeLines) {
            do {
#pragma GCC unroll 8
                for (size_t w = 0; w < kLineWords; w += kStep) {
                    Step(sums, left.data + w * sizeof(Word), right + w * kColumns);
                }
                left.data += left.lineStep;
                right += kLineWords * kColumns;
            } while ((words -= kLineWords) != 0);
        } else {
            size_t w = 0;
            do {
                Step(sums, left.data + w / kLineWords * left.lineStep + w % kLineWords * sizeof(Word),
                     right + w * kColumns);
            } while ((w += kStep) != words);
        }
    }

    // The side with fewer vectors goes in the inner loop, where the compiler keeps it in registers.
    static HWY_INLINE void Step(Vector (&sums)[kRows][kVectors], const uint8_t* left, const Word* right)
    {
#pragma GCC unroll 64
        for (size_t cell = 0; cell < kRows * kVectors; ++cell) {
            const size_t i = kVectors <= kRows ? cell / kVectors : cell % kRows;
            const size_t v = kVectors <= kRows ? cell % kVectors : cell / kRows;
            Vector a[kStep];
            Vector b[kStep];
#pragma GCC unroll 2
            for (size_t w = 0; w < kStep; ++w) {
                Word word = 0;
                std::memcpy(&word, left + i * kLineBytes + w * sizeof word, sizeof word);
                a[w] = hn::Set(Tag(), word);
                b[w] = hn::Load(Tag(), right + w * kColumns + v * kLanes);
            }
            sums[i][v] = Arithmetic::Add(sums[i][v], a, b);
        }
    }

    static HWY_INLINE Vector End(Vector (&sums)[kRows][kVectors], Strips<uint8_t> c, Vector probes)
    {
#pragma GCC unroll 16
        for (size_t i = 0; i < kRows; ++i) {
            Vector ofRow = probes;
#pragma GCC unroll 16
            for (size_t v = 0; v < kVectors; ++v) {
#if HWY_ARCH_X86
                // Without this fence g++ carries each integer sum through the loop under two types, and spills.
                asm("" : "+v"(sums[i][v].raw));
#endif
                hn::StoreU(sums[i][v], Tag(), reinterpret_cast<Word*>(c.At(i, v * kLanes)));
                const Vector seen = Arithmetic::Probe(sums[i][v]);
                ofRow = v == 0 ? seen : Arithmetic::JoinProbes(ofRow, seen);
            }
            probes = Arithmetic::JoinProbes(probes, ofRow);
        }
        return probes;
    }
};

} // namespace fractile::units::mmad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
