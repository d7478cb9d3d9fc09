// Copies to and from UB, against plain loops.
#include "copy_trial.hpp"

namespace fractile::test {
namespace {

// Every type for lines, and every width for the other patterns.
template <class Op, class From, class To, class... Tags>
std::vector<TypedCopy> CopiesOf()
{
    Copies<Op, From, To> copies;
    copies.template Add<NDExtLayoutPtn, NDExtLayoutPtn>(Standard{}, FourBit{}, Wide{});
    (copies.template Add<Tags, Tags>(EachWidth{}, Types<fp4x2_e2m1_t, int64_t>{}), ...);
    return copies.List();
}

struct Extent {
    int lineAxis;
    int64_t lines;
    int64_t length;
    bool isPlain; // rather than in fractals

    int64_t Along(int axis, int64_t lineLength) const { return axis == lineAxis ? lines : lineLength; }
};

Extent PickExtent(Trial& trial)
{
    const Pattern pattern = trial.src.pattern;
    const bool isPlain = pattern != Pattern::NZ && pattern != Pattern::ZN;
    const int lineAxis = pattern == Pattern::ND || pattern == Pattern::NDExt || pattern == Pattern::ZN ? 0 : 1;
    const int64_t c0 = trial.src.C0();
    const int64_t length = trial.Pick(0, 2) == 0 ? 2 * c0 : trial.Pick(1, 3 * c0, trial.src.Bits() == 4 ? 2 : 1);
    const Extent extent{lineAxis, trial.Pick(0, 3) == 0 ? 1 : trial.Pick(1, 70), length, isPlain};
    for (Side* side : {&trial.dst, &trial.src}) {
        trial.Put(*side, extent.Along(0, length), extent.Along(1, length), side->space == Space::GM ? 1 : c0);
    }
    return extent;
}

void ExpectLines(Trial& trial, const Extent& extent, int64_t length)
{
    if (extent.isPlain) {
        trial.ExpectCopied(extent.Along(0, length), extent.Along(1, length));
    } else {
        trial.ExpectCopied(trial.src.Padded(0), trial.src.Padded(1));
    }
}

TEST_CASE("GM to UB moves exact lines, and fills them up to 32 bytes")
{
    const auto copies = CopiesOf<CopyGM2UB, Location::GM, Location::UB, DNExtLayoutPtn, NZLayoutPtn, ZNLayoutPtn>();
    ForEachTrial(copies, [](Trial& trial) {
        const Extent extent = PickExtent(trial);
        if (extent.isPlain && trial.Pick(0, 1) == 1) {
            trial.PutDense(trial.dst, trial.src.place.shape[0], trial.src.place.shape[1]);
            trial.ExpectFilledLines(1, extent.lines * extent.length, extent.lineAxis);
        } else if (extent.isPlain) {
            trial.ExpectFilledLines(extent.lines, extent.length, extent.lineAxis);
        }
        ExpectLines(trial, extent, extent.length);
        trial.Verify();
    });
}

TEST_CASE("UB to GM moves the shorter of the two lines, with no filler")
{
    ForEachTrial(CopiesOf<CopyUB2GM, Location::UB, Location::GM, DNExtLayoutPtn, NZLayoutPtn>(), [](Trial& trial) {
        const Extent extent = PickExtent(trial);
        int64_t length = extent.length;
        if (extent.isPlain && length > 2) {
            length -= 2;
            (trial.Pick(0, 1) == 0 ? trial.dst : trial.src).place.shape[1 - extent.lineAxis] = length;
        }
        ExpectLines(trial, extent, length);
        trial.Verify();
    });
}

TEST_CASE("between UB and L1 a line is rounded up to 32 bytes")
{
    const auto test = [](Trial& trial) {
        const Extent extent = PickExtent(trial);
        const int64_t length = RoundUp(extent.length, trial.src.C0());
        ExpectLines(trial, extent, length);
        trial.Verify();
    };
    ForEachTrial(CopiesOf<CopyUB2L1, Location::UB, Location::L1, DNExtLayoutPtn, NZLayoutPtn, ZNLayoutPtn>(), test);
    ForEachTrial(
        CopiesOf<CopyL12UB, Location::L1, Location::UB, NDLayoutPtn, DNLayoutPtn, DNExtLayoutPtn, NZLayoutPtn>(), test);
}

TEST_CASE("within UB a line is rounded down to 32 bytes")
{
    const auto copies = CopiesOf<CopyUB2UB, Location::UB, Location::UB, DNExtLayoutPtn, NZLayoutPtn, ZNLayoutPtn>();
    ForEachTrial(copies, [](Trial& trial) {
        const Extent extent = PickExtent(trial);
        const int64_t length = extent.length / trial.src.C0() * trial.src.C0();
        ExpectLines(trial, extent, length);
        trial.Verify();
    });
}

} // namespace
} // namespace fractile::test
