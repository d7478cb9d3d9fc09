// The reductions over their types, masks and strides, against the manual's trees.
#include <cmath>

#include "lower/vector/arrange/model.hpp"

namespace fractile::test::arrange {
namespace {

using isa::Fold;
using isa::Group;
using isa::Outcome;

constexpr uint64_t kReducedAt = 8192;
constexpr uint64_t kScratchAt = 4096;

struct Partial {
    Value value;
    uint64_t index = 0;
    bool takesPart = true;
};

// Few enough values for ties, sums that round, and now and then an edge value.
Model ModelOfNumbers(Dice& dice, DataType type)
{
    Model model(dice.Noise(kModelBytes));
    const uint32_t bytes = BitsOf(type) / 8;
    const bool hasEdges = dice(0, 3) == 0;
    const double edges[] = {INFINITY, -INFINITY, NAN, 60000, -0.0, 1e-7};
    for (uint64_t at = kReducedAt; at < kReducedAt + 3328 && !IsInteger(type); at += bytes) {
        model.Plant(at, bytes, Encode(type, hasEdges && dice(0, 60) == 0 ? edges[dice(0, 5)] : dice(-90, 90) / 7.0));
    }
    return model;
}

class PlainFold {
public:
    PlainFold(Fold fold, DataType type, bool saturates)
        : fold_(fold), type_(type), saturation_(saturates && type == DataType::Half ? Saturation::On : Saturation::Off)
    {
    }

    uint32_t ResultBytes() const
    {
        return fold_ == Fold::Sum && IsInteger(type_) ? std::max(BitsOf(type_) / 8, 4U) : BitsOf(type_) / 8;
    }

    Partial Lane(Model& model, const Walk& walk, uint64_t repeat, uint64_t lane) const
    {
        if (!walk.Has(repeat, lane)) {
            return {{}, 0, false};
        }
        Value value = model.Get(kReducedAt + walk.OffsetOf(repeat, lane), walk.bytes);
        value.bits = IsInteger(type_) ? DecodeInteger(type_, value.bits) : value.bits;
        return {value, repeat * walk.width + lane};
    }

    Partial Join(const Partial& a, const Partial& b) const
    {
        Partial joined =
            fold_ == Fold::Sum || !b.takesPart || (a.takesPart && !Beats(b.value.bits, a.value.bits)) ? a : b;
        if (fold_ == Fold::Sum) {
            joined.value.bits = IsInteger(type_)
                                    ? a.value.bits + b.value.bits
                                    : Stored(double{Decode(type_, a.value.bits)} + Decode(type_, b.value.bits));
        }
        joined.value.isSpoilt = a.value.isSpoilt || b.value.isSpoilt;
        joined.takesPart = a.takesPart || b.takesPart;
        return joined;
    }

    // Neighbours, then neighbouring results.
    Partial Tree(std::vector<Partial> level, size_t lanes) const
    {
        level.resize(lanes, {{}, 0, false});
        for (; lanes > 1; lanes /= 2) {
            for (size_t pair = 0; pair < lanes / 2; ++pair) {
                level[pair] = Join(level[2 * pair], level[2 * pair + 1]);
            }
        }
        if (!IsInteger(type_) && fold_ != Fold::Sum) {
            const double idle = fold_ == Fold::Max ? -INFINITY : INFINITY;
            level[0].value.bits = Stored(level[0].takesPart ? Decode(type_, level[0].value.bits) : idle);
        }
        return level[0];
    }

    Partial OfLanes(Model& model, const Walk& walk, uint64_t repeat, uint64_t first, uint64_t count) const
    {
        std::vector<Partial> lanes;
        for (uint64_t lane = first; lane < first + count; ++lane) {
            lanes.push_back(Lane(model, walk, repeat, lane));
        }
        return Tree(lanes, count);
    }

private:
    uint64_t Stored(double value) const
    {
        return Encode(type_, std::isnan(value) ? NAN : value, Rounding::NearestEven, saturation_);
    }

    bool Beats(uint64_t later, uint64_t earlier) const
    {
        const uint64_t high = fold_ == Fold::Max ? later : earlier;
        const uint64_t low = fold_ == Fold::Max ? earlier : later;
        if (IsInteger(type_)) {
            return IsSignedInteger(type_) ? static_cast<int64_t>(high) > static_cast<int64_t>(low) : high > low;
        }
        if (std::isnan(Decode(type_, later)) || std::isnan(Decode(type_, earlier))) {
            return !std::isnan(Decode(type_, earlier));
        }
        const float a = Decode(type_, high);
        const float b = Decode(type_, low);
        return a > b || (a == b && !std::signbit(a) && std::signbit(b));
    }

    Fold fold_;
    DataType type_;
    Saturation saturation_;
};

PlainFold FoldInSomeMode(Dice& dice, Fold fold, DataType type)
{
    const bool saturates = dice(0, 2) == 0;
    AscendC::SetSaturationFlag<AscendC::SaturationMode::FLOAT>(saturates);
    return {fold, type, saturates};
}

void CheckGroups(Op op, Group group, Fold least, Fold most, int times)
{
    ForEachType(op, Form::Repeats, times, [=](DataType type, Dice& dice) {
        const auto fold = static_cast<Fold>(dice(static_cast<int>(least), static_cast<int>(most)));
        const auto outcome = op == Op::ReduceRepeat ? static_cast<Outcome>(dice(0, 3)) : Outcome::Value;
        const PlainFold plain = FoldInSomeMode(dice, fold, type);
        const Walk walk(dice, Form::Repeats, type);
        const uint64_t inGroup = group == Group::Pair ? 2 : walk.width / (group == Group::Block ? 8 : 1);
        const uint32_t bytes = plain.ResultBytes();
        const uint32_t slot = outcome == Outcome::Value ? bytes : outcome == Outcome::Index ? 4 : 2 * bytes;
        const uint64_t unit = slot * (walk.width / inGroup);
        const uint64_t dst = unit * dice(0, 3);
        const int64_t dstStride = dice(0, 3);
        Model model = ModelOfNumbers(dice, type);
        const auto loop = [&] {
            for (uint64_t first = 0; first < walk.repeats * walk.width; first += inGroup) {
                const uint64_t lane = first % walk.width;
                const Partial result = plain.OfLanes(model, walk, first / walk.width, lane, inGroup);
                const Value index{result.index % walk.width, result.value.isSpoilt};
                const uint64_t at = dst + first / walk.width * dstStride * unit + lane / inGroup * slot;
                if (outcome == Outcome::Index) {
                    model.Put(at, 4, index);
                } else if (outcome != Outcome::Value) {
                    model.Put(at + (outcome == Outcome::ValueThenIndex ? 0 : bytes), bytes, result.value);
                    model.Put(at + (outcome == Outcome::ValueThenIndex ? bytes : 0), bytes, index);
                } else if (result.takesPart || IsOn3510()) {
                    model.Put(at, bytes, result.value);
                }
            }
        };
        Compare(model, dice, loop, [&] {
            classic::ReduceGroups("call", {fold, group, outcome}, At(dst, type), At(kReducedAt, type), walk.Prepare(),
                                  dstStride, walk.strides);
        });
    });
}

TEST_CASE("a reduction of pairs, blocks or repeats folds each as a tree")
{
    CheckGroups(Op::ReducePairElem, Group::Pair, Fold::Sum, Fold::Sum, 8);
    CheckGroups(Op::ReduceDataBlock, Group::Block, Fold::Sum, Fold::Min, 16);
    CheckGroups(Op::ReduceRepeatSum, Group::Repeat, Fold::Sum, Fold::Sum, 6);
    CheckGroups(Op::ReduceRepeat, Group::Repeat, Fold::Max, Fold::Min, 10);
}

// By the manual's three orders. Sets how many bytes of scratch that takes.
Partial PlainSum(Model& model, const PlainFold& plain, const Walk& walk, Form form, uint64_t& scratchBytes)
{
    const uint64_t bytes = walk.Total() * walk.bytes;
    std::vector<Partial> parts;
    if (IsOn3510() && (walk.bytes == 8 || (walk.IsCounted() && bytes >= 256 && bytes <= 1024))) {
        walk.ForEachLane([&](uint64_t repeat, uint64_t lane) {
            const Partial next = plain.Lane(model, walk, repeat, lane);
            repeat == 0 ? parts.push_back(next) : void(parts[lane] = plain.Join(parts[lane], next));
        });
        return plain.Tree(parts, walk.width);
    }
    for (uint64_t repeat = 0; repeat < walk.repeats; ++repeat) {
        parts.push_back(plain.OfLanes(model, walk, repeat, 0, walk.width));
    }
    if (!IsOn3510() && form == Form::Count) {
        for (uint64_t repeat = 1; repeat < walk.repeats; ++repeat) {
            parts[0] = plain.Join(parts[0], parts[repeat]);
        }
        return parts[0];
    }
    scratchBytes = Up(walk.repeats * walk.bytes, 32);
    return plain.Tree(parts, walk.repeats == 1 ? 1 : walk.width);
}

void CheckWhole(Op op, Fold fold, Form form)
{
    ForEachType(op, form, 3, [=](DataType type, Dice& dice) {
        const PlainFold plain = FoldInSomeMode(dice, fold, type);
        Walk walk(dice, form, type, form == Form::Count ? 12 : 5);
        walk.strides.block = 1;
        const bool withIndex = fold != Fold::Sum && dice(0, 1) == 0;
        const uint64_t dst = (dice(0, 1) == 0 ? kScratchAt : 0) + uint64_t{2} * walk.bytes * dice(0, 1);
        Model model = ModelOfNumbers(dice, type);
        uint64_t scratchBytes = 0;
        const auto loop = [&] {
            std::vector<Partial> peaks;
            for (uint64_t repeat = 0; fold != Fold::Sum && repeat < walk.repeats; ++repeat) {
                peaks.push_back(plain.OfLanes(model, walk, repeat, 0, walk.width));
                scratchBytes = IsOn3510() ? 0 : Up(2 * walk.repeats * walk.bytes, 32) + (withIndex ? 32 : 0);
            }
            const Partial result =
                fold == Fold::Sum ? PlainSum(model, plain, walk, form, scratchBytes) : plain.Tree(peaks, walk.width);
            model.Ruin(kScratchAt, scratchBytes);
            model.Put(dst, walk.bytes, result.value);
            if (withIndex) {
                model.Put(dst + walk.bytes, walk.bytes, {result.index, result.value.isSpoilt});
            }
        };
        Compare(model, dice, loop, [&] {
            classic::ReduceAll("call", fold, withIndex, At(dst, type), At(kReducedAt, type),
                               At(kScratchAt, type, scratchBytes / walk.bytes), walk.Prepare(), walk.strides.repeat);
        });
    });
}

TEST_CASE("a reduction of everything follows its architecture's order, and ruins just the scratch that it needs")
{
    for (const Form form : {Form::Count, Form::Repeats}) {
        CheckWhole(Op::ReduceSum, Fold::Sum, form);
        CheckWhole(Op::ReduceMax, Fold::Max, form);
        CheckWhole(Op::ReduceMin, Fold::Min, form);
    }
}

TEST_CASE("half saturates at each step of a sum, and at the end of each pass of a peak, as in the manual's tables")
{
    struct Edge {
        Fold fold;
        int count;
        std::vector<float> first; // and then ones
        float saturated;
    };
    // The manual gives 35604 for the first, without rounding: -29900 becomes -29904, and 35600 then 35584.
    const Edge edges[] = {{Fold::Sum, 4, {60000, 60000, -30000, 100}, 35584},
                          {Fold::Sum, 128, {-INFINITY}, -65376},
                          {Fold::Sum, 128, {NAN}, 126},
                          {Fold::Sum, 256, {-INFINITY}, -65248},
                          {Fold::Sum, 256, {INFINITY, -INFINITY, NAN}, 252},
                          {Fold::Max, 128, {NAN}, 0},
                          {Fold::Max, 256, {INFINITY, NAN}, 1},
                          {Fold::Min, 256, {-INFINITY}, -65504}};
    RunCleanOn(2201, KernelKind::Vector, [&] {
        AscendC::SetSaturationFlag<AscendC::SaturationMode::FLOAT>(true);
        for (const Edge& edge : edges) {
            std::vector<half> values(edge.first.begin(), edge.first.end());
            values.resize(edge.count, half(1));
            Plant(Space::UB, values, kReducedAt);
            classic::ReduceAll("call", edge.fold, false, At(0, DataType::Half), At(kReducedAt, DataType::Half),
                               At(kScratchAt, DataType::Half, 16), Extent::Count(edge.count));
            CHECK(static_cast<float>(Contents<half>(Space::UB, 1)[0]) == edge.saturated);
        }
    });
}

} // namespace
} // namespace fractile::test::arrange
