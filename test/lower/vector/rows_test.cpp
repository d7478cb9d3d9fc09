// Every elementwise row of the table on tensors: each type of each chip, in each form, with random masks and strides,
// against a loop over the lanes as the manual numbers them.
#include <optional>

#include <fractile/isa/lanes.hpp>

#include "support/classic.hpp"
#include "support/vector_formulas.hpp"

namespace fractile::test {
namespace {

using AscendC::RoundMode;
using AscendC::SELMODE;
using classic::Extent;
using classic::Source;
using vector::Op;
using vector::Scalar;
using vector::Shape;

enum class Way : uint8_t { Count, Leading, Bits, CoreBits, Counter };
enum Slot : uint8_t { kDst, kA, kB, kExtra, kSlots };

constexpr uint64_t kSlotBytes = 3072;
constexpr uint64_t kHalfScale = 0x2E00;                                       // 0.09375
constexpr uint64_t kByteScale = uint64_t{3} << 37 | BitCast<uint32_t>(0.25F); // and an offset of 3

uint64_t PeekBits(const Bytes& bytes, uint64_t bit, uint32_t bits)
{
    return bits == 1 ? bytes.at(bit / 8) >> bit % 8 & 1 : Peek(bytes, bit / bits, bits);
}

// One call, and what it must do.
class Trial {
public:
    Trial(std::mt19937_64& random, Op op, DataType dst, DataType src, Way way)
        : random_(random), op_(op), shape_(RowOf(op).shape), dst_(dst), src_(src), way_(way),
          onRegisters_(CurrentCore().architecture->Has(Quirk::VectorRegisters)),
          width_(2048 / std::max(BitsOf(dst), BitsOf(src)))
    {
        ChooseLanes();
        ChooseArithmetic();
    }

    // The first byte that is wrong.
    std::optional<size_t> Run(Bytes& memory)
    {
        if (shape_ == Shape::ScalarShift) {
            scalar_ = Below(BitsOf(src_));
        } else if (TakesScalar(shape_)) {
            scalar_ = Peek(memory, kExtra * kSlotBytes * 8 / BitsOf(src_), BitsOf(src_));
        }
        Bytes expected = memory;
        Call();
        memory = Contents(Space::UB, memory.size());
        for (uint64_t repeat = 0; repeat * width_ < total_; ++repeat) {
            for (uint32_t lane = 0; lane < width_; ++lane) {
                ExpectLane(expected, memory, repeat, lane);
            }
        }
        const size_t same = std::ranges::mismatch(memory, expected).in1 - memory.begin();
        return same == memory.size() ? std::nullopt : std::optional(same);
    }

private:
    uint64_t Below(uint64_t end) { return random_() % end; }

    void ChooseLanes()
    {
        const uint64_t pair = std::min(BitsOf(dst_), BitsOf(src_)) == 4 ? 2 : 1;
        const bool isTotal = way_ == Way::Count || way_ == Way::Counter;
        repeats_ = 1 + Below(2);
        total_ = isTotal ? pair * (1 + Below(2 * width_ / pair)) : repeats_ * width_;
        total_ = WritesBits(shape_) && isTotal ? repeats_ * width_ : total_;
        leading_ = way_ == Way::Leading ? pair * (1 + Below(width_ / pair)) : width_;
        for (uint64_t& word : mask_) {
            word = way_ != Way::Bits && way_ != Way::CoreBits ? UINT64_MAX
                   : pair == 2                                ? (random_() & 0x5555555555555555) * 3
                                                              : random_();
        }
        if (way_ != Way::Count) {
            const auto below = [&](uint64_t end) { return static_cast<int64_t>(Below(end)); };
            strides_ = {{1 + below(2), 16 + below(9)}, {below(3), below(20)}, {below(3), below(20)}};
        }
    }

    void ChooseArithmetic()
    {
        const bool isFlexible = onRegisters_ && shape_ != Shape::ScalarShift && shape_ != Shape::ScalarTernary;
        selection_ = static_cast<SELMODE>(Below(3));
        if (shape_ == Shape::Fill) {
            choices_.scalar = Scalar::First;
        } else if (TakesScalar(shape_) || (shape_ == Shape::Select && selection_ == SELMODE::VSEL_TENSOR_SCALAR_MODE)) {
            choices_.scalar = isFlexible && Below(2) == 0 ? Scalar::First : Scalar::Second;
        }
        scalarIsElement_ = TakesScalar(shape_) && isFlexible && Below(2) == 0;
        do {
            choices_.comparison = static_cast<AscendC::CMPMODE>(Below(6));
        } while (!TakesComparison(op_, *CurrentCore().architecture, src_, choices_.comparison));
        const auto column = vector::ColumnOf(*CurrentCore().architecture, vector::Form::Count);
        while (shape_ == Shape::Convert && op_ != Op::CastDequant &&
               !vector::RoundModesOf(column, dst_, src_).Has(rounding_ = static_cast<RoundMode>(Below(8)))) {
        }
        choices_.rounding = vector::RoundingOf(rounding_);
        toHighHalves_ = Below(2) == 0;
    }

    Extent SetUpExtent() const
    {
        const auto repeats = static_cast<int64_t>(repeats_);
        switch (way_) {
        case Way::Count: return Extent::Count(static_cast<int64_t>(total_));
        case Way::Leading: return Extent::Repeats(leading_, repeats);
        case Way::Bits: return Extent::Repeats(mask_, repeats);
        case Way::CoreBits:
            AscendC::SetVectorMask<half>(mask_[1], mask_[0]);
            return shape_ == Shape::Select ? Extent::Repeats(mask_, repeats) : Extent::RepeatsUnderCoreMask(repeats);
        default: AscendC::SetMaskCount(); return Extent::Repeats(total_, WritesBits(shape_) ? repeats : 1);
        }
    }

    void Call() const
    {
        const auto view = [](Slot slot, DataType type) {
            return classic::View{{Space::UB, slot * kSlotBytes}, 0, BitsOf(type), type, AscendC::TPosition::VECCALC};
        };
        const classic::View views[] = {view(kDst, dst_), view(kA, src_), view(kB, src_), view(kExtra, src_)};
        const Source scalar = scalarIsElement_ ? Source::Of(views[kExtra]) : Source::Scalar(scalar_);
        const Source a = choices_.scalar == Scalar::First ? scalar : Source::Of(views[kA]);
        const Source b = choices_.scalar == Scalar::Second ? scalar : Source::Of(views[kB]);
        const classic::Operation operation{"Row", op_, choices_};
        const Extent extent = SetUpExtent();
        FillsHalfBlocks() ? classic::SetByteScale("Row", 0.25F, 3, dst_ == DataType::Int8)
                          : classic::SetHalfScale(kHalfScale);
        if (op_ == Op::CastDequant) {
            Dequantise("Row", views[kDst], views[kA], isa::DeqKind::Unset, toHighHalves_, extent, strides_);
        } else if (shape_ == Shape::Convert) {
            Convert("Row", op_, views[kDst], views[kA], rounding_, extent, strides_);
        } else if (shape_ == Shape::TwoResults) {
            MultiplyWide(views[kDst], views[kExtra], views[kA], views[kB], extent.count);
        } else if (WritesBits(shape_)) {
            CompareLanes(operation, &views[kDst], a, b, extent, strides_);
        } else if (shape_ == Shape::Select) {
            SelectLanes(operation, views[kDst], &views[kExtra], a, b, selection_, extent, strides_);
        } else {
            Compute(operation, views[kDst], a, HasTwoSources(shape_) ? b : Source(), extent, strides_);
        }
        AscendC::SetMaskNorm();
    }

    bool FillsHalfBlocks() const { return op_ == Op::CastDequant && BitsOf(dst_) == 8; }

    // Counted in bits from the start of UB.
    uint64_t PlaceOf(Slot slot, const classic::Strides& strides, uint32_t bits, uint64_t repeat, uint32_t lane) const
    {
        const bool halves = slot == kDst && FillsHalfBlocks();
        const uint64_t start = slot * kSlotBytes * 8 + (halves && toHighHalves_ ? 128 : 0);
        const uint32_t inBlock = (halves ? 128 : 256) / bits;
        if (bits == 1 || (way_ == Way::Count && !halves)) {
            return start + (repeat * width_ + lane) * bits;
        }
        return start + (repeat * strides.repeat + lane / inBlock * strides.block) * 256 +
               uint64_t{lane % inBlock} * bits;
    }

    void ExpectLane(Bytes& expected, const Bytes& got, uint64_t repeat, uint32_t lane) const
    {
        const uint32_t bits = WritesBits(shape_) ? 1 : BitsOf(dst_);
        const uint64_t place = PlaceOf(kDst, strides_.dst, bits, repeat, lane);
        const bool takesPart =
            (WritesBits(shape_) && !onRegisters_) ||
            (repeat * width_ + lane < total_ && lane < leading_ && (mask_[lane / 64 % 2] >> lane % 64 & 1) != 0);
        uint64_t result = bits == 1 ? 0 : PeekBits(expected, place, bits);
        if (takesPart) {
            const auto source = [&](Scalar which, Slot slot, const classic::Strides& strides) {
                const uint32_t srcBits = BitsOf(src_);
                return choices_.scalar == which
                           ? scalar_
                           : PeekBits(expected, PlaceOf(slot, strides, srcBits, repeat, lane), srcBits);
            };
            uint64_t extra = ExtraOf(expected, result, repeat, lane);
            result = formulas::Element(op_, dst_, src_, source(Scalar::First, kA, strides_.a),
                                       source(Scalar::Second, kB, strides_.b), extra,
                                       lanes::ModeOf(choices_, CurrentCore().modes, *CurrentCore().architecture));
            result &= isa::VectorLanes::LowBits(bits);
            result = Agrees(op_, PeekBits(got, place, bits), result) ? PeekBits(got, place, bits) : result;
            if (shape_ == Shape::TwoResults) {
                Poke(expected, PlaceOf(kExtra, {}, bits, repeat, lane) / bits, bits, extra);
            }
        }
        if (bits == 1) {
            expected[place / 8] = (expected[place / 8] & ~(1 << place % 8)) | result << place % 8;
        } else {
            Poke(expected, place / bits, bits, result);
        }
    }

    uint64_t ExtraOf(const Bytes& memory, uint64_t old, uint64_t repeat, uint32_t lane) const
    {
        if (shape_ == Shape::Select) {
            return PeekBits(memory, PlaceOf(kExtra, {}, 1, selection_ == SELMODE::VSEL_CMPMASK_SPR ? 0 : repeat, lane),
                            1);
        }
        const uint64_t sign = dst_ == DataType::Int8 ? uint64_t{1} << 46 : 0;
        return ReadsDst(shape_) ? old : FillsHalfBlocks() ? kByteScale | sign : kHalfScale;
    }

    std::mt19937_64& random_;
    Op op_;
    Shape shape_;
    DataType dst_;
    DataType src_;
    Way way_;
    bool onRegisters_;
    uint64_t width_;
    uint64_t repeats_ = 0;
    uint64_t total_ = 0;
    uint64_t leading_ = 0;
    uint64_t mask_[2] = {};
    classic::CallStrides strides_;
    vector::Choices choices_;
    RoundMode rounding_ = RoundMode::CAST_RINT;
    SELMODE selection_ = {};
    uint64_t scalar_ = 0;
    bool scalarIsElement_ = false;
    bool toHighHalves_ = false;
};

void TryEveryWay(std::mt19937_64& random, Op op, DataType dst, DataType src)
{
    // Few enough values to be quick, at a period that no stride has.
    constexpr size_t kPeriodBytes = size_t{37} * 8;
    const Architecture& architecture = *CurrentCore().architecture;
    Bytes memory(kSlots * kSlotBytes);
    for (size_t slot = 0; slot < kSlots; ++slot) {
        const DataType type = slot == kDst ? dst : src;
        uint8_t* start = &memory[slot * kSlotBytes];
        FillWithEdgeValues(start, type, kPeriodBytes * 8 / BitsOf(type), random);
        for (size_t at = kPeriodBytes; at < kSlotBytes; at += kPeriodBytes) {
            std::memcpy(start + at, start, std::min(kPeriodBytes, kSlotBytes - at));
        }
    }
    Plant(Space::UB, memory);
    for (const Way way : {Way::Count, Way::Leading, Way::Bits, Way::CoreBits, Way::Counter}) {
        if (way == Way::Count || Takes(op, vector::ColumnOf(architecture, vector::Form::Repeats), dst, src)) {
            const std::optional<size_t> wrong = Trial(random, op, dst, src, way).Run(memory);
            CHECK_MESSAGE(!wrong, std::string(RowOf(op).name), " of ", std::string(NameOf(src)), " to ",
                          std::string(NameOf(dst)), " on ", architecture.version, " in way ", static_cast<int>(way),
                          ", at byte ", wrong.value_or(0));
        }
    }
}

TEST_CASE("each row computes its formula in the lanes that take part, and changes no other byte")
{
    std::mt19937_64 random(3);
    for (const uint32_t version : kBothArchitectures) {
        size_t pairs = 0;
        RunCleanOn(version, KernelKind::Vector, [&] {
            const vector::Column column = vector::ColumnOf(ArchitectureOf(version), vector::Form::Count);
            for (size_t index = 0; index < vector::kOpCount * kDataTypeCount * kDataTypeCount; ++index) {
                const auto op = static_cast<Op>(index / kDataTypeCount / kDataTypeCount);
                const auto dst = static_cast<DataType>(index / kDataTypeCount % kDataTypeCount);
                const auto src = static_cast<DataType>(index % kDataTypeCount);
                if (IsElementwise(RowOf(op).shape) && Takes(op, column, dst, src)) {
                    TryEveryWay(random, op, dst, src);
                    ++pairs;
                }
            }
        });
        CHECK(pairs > 100);
    }
}

} // namespace
} // namespace fractile::test
