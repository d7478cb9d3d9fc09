// The rows that combine or move the lanes of registers, over their types and masks, against plain loops.
#include "lower/vector/registers/operands.hpp"

namespace fractile::test {
namespace {

using namespace registers;
using isa::RegisterType;

// A call's operands: random sources, of which `a` has one tainted element.
struct Case {
    RegisterOperation operation;
    Operand a, b, dst, second;
    MaskRegister mask;
    uint32_t spoilt;

    bool Selects(uint32_t index) const { return HasBit(mask.bits, a.ByteOf(index)); }
};

// What a plain loop expects, in a register that starts as zeros.
struct Expected : Operand {
    explicit Expected(const Operand& like) : Operand(like.type) {}

    void Take(uint32_t index, const Operand& source, uint32_t from)
    {
        Set(index, source[from]);
        if (source.IsSpoilt(from)) {
            Spoil(index);
        }
    }

    void Check(const Operand& got) const
    {
        CHECK(got.Elements() == Elements());
        CHECK(got.SpoiltElements() == SpoiltElements());
    }
};

template <class Body>
void ForEachCaseOf(Op op, const Body& body)
{
    const ScopedOptions options;
    std::mt19937_64 random(static_cast<uint64_t>(op));
    for (const InstructionSet set : AvailableInstructionSets()) {
        options->instructionSet = set;
        const Outcome outcome = RunAsFunction([&] {
            ForEachTypeOf(op, [&](RegisterType dst, RegisterType src) {
                for (const MaskRegister& mask : SomeMasks(random)) {
                    INFO(std::string(RowOf(op).name), " of ", std::string(NameOf(src.element)), " in ", src.parts);
                    Case each = {isa::OperationOn(kTarget, op, dst, src, isa::kPacked),
                                 {src, random},
                                 {src, random},
                                 {dst, random},
                                 {dst, random},
                                 mask,
                                 0};
                    each.spoilt = random() % each.a.Count();
                    each.a.Spoil(each.spoilt);
                    body(each);
                }
            });
        });
        CHECK(outcome.text == "");
    }
}

lanes::Mode UsualMode() { return lanes::ModeOf({}, CurrentCore().modes, kTarget); }

// What a lane that takes no part counts as.
uint64_t NeutralOf(isa::Fold fold, DataType type)
{
    const double most = fold == isa::Fold::Sum ? 0 : (fold == isa::Fold::Min ? INFINITY : -INFINITY);
    return IsInteger(type) ? formulas::Clamped(type, static_cast<formulas::Integer>(std::clamp(most, -0x1p64, 0x1p64)))
                           : Encode(type, most);
}

// Neighbours first, then neighbouring results.
uint64_t Folded(const Case& each, isa::Fold fold, uint32_t first, uint32_t count)
{
    const DataType type = each.dst.type.element;
    const uint64_t ones = UINT64_MAX >> (64 - BitsOf(type));
    if (count == 1) {
        const DataType own = each.a.type.element;
        const uint64_t element = own == type ? each.a[first] : formulas::IntegerOf(own, each.a[first]);
        return (each.Selects(first) ? element : NeutralOf(fold, type)) & ones;
    }
    const Op step = fold == isa::Fold::Sum ? Op::Add : (fold == isa::Fold::Max ? Op::Max : Op::Min);
    uint64_t unused = 0;
    return ones & formulas::Element(step, type, type, Folded(each, fold, first, count / 2),
                                    Folded(each, fold, first + count / 2, count / 2), unused, UsualMode());
}

void CheckReduction(Op op, isa::Fold fold)
{
    ForEachCaseOf(op, [&](Case& each) {
        // With NaN in nearly every register, the other rules would not show.
        const DataType type = each.a.type.element;
        for (uint32_t index = 0; !IsInteger(type) && index < each.a.Count(); ++index) {
            if (!(std::fabs(Decode(type, each.a[index])) < 400)) {
                each.a.Set(index, Encode(type, 0.1 * index));
            }
        }
        ReduceLanes("call", each.operation, each.dst, each.a, each.mask, fold);

        const bool byBlocks = op == Op::SumsOfBlocks || op == Op::PeaksOfBlocks;
        const uint32_t group = op == Op::SumsOfPairs ? 2 : each.a.Count() / (byBlocks ? 8 : 1);
        Expected expected(each.dst);
        for (uint32_t result = 0; result < each.a.Count() / group; ++result) {
            expected.Set(result, Folded(each, fold, result * group, group));
        }
        if (each.Selects(each.spoilt)) {
            expected.Spoil(each.spoilt / group);
        }
        if (op == Op::PeakOfRegister) {
            for (uint32_t index = each.a.Count(); index-- > 0;) {
                if (each.Selects(index) && each.a[index] == expected[0]) {
                    expected.Set(1, index);
                }
            }
            if (expected.IsSpoilt(0)) {
                expected.Spoil(1);
            }
        }
        expected.Check(each.dst);
    });
}

TEST_CASE("a reduction folds each group as a tree, and a peak has its first index beside it")
{
    for (const Op op : {Op::SumOfRegister, Op::SumsOfBlocks, Op::SumsOfPairs}) {
        CheckReduction(op, isa::Fold::Sum);
    }
    for (const Op op : {Op::PeakOfRegister, Op::PeaksOfBlocks}) {
        CheckReduction(op, isa::Fold::Max);
        CheckReduction(op, isa::Fold::Min);
    }
}

TEST_CASE("a histogram adds the selected values to its counts")
{
    for (const uint32_t variant : {0, 1, 2, 3}) {
        ForEachCaseOf(Op::Histograms, [&](Case& each) {
            const bool upperHalf = variant % 2 == 1;
            const bool cumulative = variant >= 2;
            Expected expected(each.dst);
            for (uint32_t bin = 0; bin < expected.Count(); ++bin) {
                const uint64_t value = bin + (upperHalf ? 128 : 0);
                uint64_t count = each.dst[bin];
                for (uint32_t index = 0; index < each.a.Count(); ++index) {
                    count +=
                        each.Selects(index) && (cumulative ? each.a[index] <= value : each.a[index] == value) ? 1 : 0;
                }
                expected.Set(bin, count);
                if (each.Selects(each.spoilt)) {
                    expected.Spoil(bin);
                }
            }
            CountValues("call", each.operation, each.dst, each.a, each.mask, upperHalf, cumulative);
            expected.Check(each.dst);
        });
    }
}

TEST_CASE("Arange counts up from its scalar, or down to it, and integers wrap")
{
    for (const bool descending : {false, true}) {
        ForEachCaseOf(Op::NumberLanes, [&](Case& each) {
            const DataType type = each.dst.type.element;
            const uint64_t least = each.a[0];
            NumberLanes("call", each.operation, each.dst, &least, descending);
            Expected expected(each.dst);
            for (uint32_t step = 0; step < expected.Count(); ++step) {
                expected.Set(descending ? expected.Count() - 1 - step : step,
                             IsInteger(type) ? least + step
                                             : formulas::Stored(type, double{Decode(type, least)} + step, UsualMode()));
            }
            expected.Check(each.dst);
        });
    }
}

TEST_CASE("Squeeze moves the selected lanes to the front, and Unsqueeze says where each would go")
{
    ForEachCaseOf(Op::Squeeze, [](Case& each) {
        SqueezeLanes("call", each.operation, each.dst, each.a, each.mask, false);
        Expected expected(each.dst);
        for (uint32_t index = 0, kept = 0; index < each.a.Count(); ++index) {
            if (each.Selects(index)) {
                expected.Take(kept++, each.a, index);
            }
        }
        expected.Check(each.dst);
    });
    ForEachCaseOf(Op::Unsqueeze, [](Case& each) {
        CountEarlierLanes("call", each.operation, each.dst, each.mask);
        Expected expected(each.dst);
        for (uint32_t index = 1; index < expected.Count(); ++index) {
            expected.Set(index, expected[index - 1] + (each.Selects(index - 1) ? 1 : 0));
        }
        expected.Check(each.dst);
    });
}

TEST_CASE("Gather takes each lane from its index, modulo the number of lanes")
{
    ForEachCaseOf(Op::GatherLanes, [](Case& each) {
        if (each.a.type.parts == 1 && BitsOf(each.a.type.element) >= 8) {
            GatherLanes("call", each.operation, each.dst, each.a, each.b);
            Expected expected(each.dst);
            for (uint32_t index = 0; index < expected.Count(); ++index) {
                expected.Take(index, each.a, each.b[index] % each.a.Count());
            }
            expected.Check(each.dst);
        }
    });
}

TEST_CASE("Pack fills one half with low bits, and UnPack extends one half")
{
    for (const bool upperHalf : {false, true}) {
        ForEachCaseOf(Op::Pack, [&](Case& each) {
            const bool upper = upperHalf && each.a.type.parts == 1;
            PackLanes("call", each.operation, each.dst, each.a, upper);
            Expected expected(each.dst); // the tainted byte is in the high bits
            for (uint32_t index = 0; index < each.a.Count(); ++index) {
                expected.Set(index + (upper ? each.a.Count() : 0), each.a[index]);
            }
            expected.Check(each.dst);
        });
        ForEachCaseOf(Op::UnPack, [&](Case& each) {
            const bool upper = upperHalf && each.dst.type.parts == 1;
            const DataType type = each.a.type.element;
            UnpackLanes("call", each.operation, each.dst, each.a, upper);
            Expected expected(each.dst);
            for (uint32_t index = 0; index < expected.Count(); ++index) {
                const uint32_t from = index + (upper ? expected.Count() : 0);
                expected.Set(index, formulas::IntegerOf(type, each.a[from]));
                if (from == each.spoilt && IsSignedInteger(type)) {
                    expected.Spoil(index);
                }
            }
            expected.Check(each.dst);
        });
    }
}

TEST_CASE("Interleave alternates its sources, and DeInterleave undoes that in place")
{
    ForEachCaseOf(Op::InterleaveLanes, [](Case& each) {
        InterleaveLanes("call", each.operation, each.dst, each.second, each.a, each.b);
        const uint32_t count = each.a.Count();
        Expected halves[] = {Expected(each.dst), Expected(each.dst)};
        for (uint32_t index = 0; index < 2 * count; ++index) {
            halves[index / count].Take(index % count, index % 2 == 0 ? each.a : each.b, index / 2);
        }
        halves[0].Check(each.dst);
        halves[1].Check(each.second);

        DeinterleaveLanes("call", each.operation, each.dst, each.second, each.dst, each.second);
        CHECK(each.dst.Elements() == each.a.Elements());
        CHECK(each.dst.SpoiltElements() == each.a.SpoiltElements());
        CHECK(each.second.Elements() == each.b.Elements());
    });
}

TEST_CASE("Move keeps the lanes that it leaves out, and Duplicate of a register repeats the first lane's taint")
{
    ForEachCaseOf(Op::Move, [](Case& each) {
        Expected moved(each.dst);
        Expected repeated(each.dst);
        for (uint32_t index = 0; index < moved.Count(); ++index) {
            moved.Take(index, each.Selects(index) ? each.a : each.dst, index);
        }
        SelectLanes("call", each.operation, each.dst, each.a, each.dst, each.mask);
        moved.Check(each.dst);

        each.a.Spoil(0);
        for (uint32_t index = 0; index < repeated.Count(); ++index) {
            if (each.Selects(index)) {
                repeated.Take(index, each.a, 0);
            }
        }
        RepeatFirstLane("call", each.operation, each.dst, each.a, each.mask);
        repeated.Check(each.dst);
    });
}

} // namespace
} // namespace fractile::test
