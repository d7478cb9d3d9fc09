// A reduction as a tree: each level parts its lanes into the even and the odd ones, and joins those with the unit's own
// Add, Max or Min.
#include <algorithm>
#include <bit>
#include <cstring>

#include <fractile/isa/lanes.hpp>
#include <fractile/numeric/codec.hpp>
#include <fractile/numeric/integer.hpp>

#include "device/units/elements.hpp"
#include "device/units/vector/arrange/kernels.hpp"
#include "device/units/vector/lanes/lanes.hpp"

namespace fractile::units {
namespace {

constexpr size_t kRowBytes = isa::kRepeatBytes;
constexpr size_t kRowsAtOnce = 8;

// What a lane that takes no part counts as.
uint64_t IdleValueOf(isa::Fold fold, DataType type)
{
    if (fold == isa::Fold::Sum) {
        return 0;
    }
    const uint64_t sign = uint64_t{1} << (BitsOf(type) - 1);
    const bool least = fold == isa::Fold::Max;
    if (!IsInteger(type)) {
        return (type == DataType::Half ? 0x7C00 : 0x7F800000) | (least ? sign : 0);
    }
    return IsSignedInteger(type) ? sign - (least ? 0 : 1) : least ? 0 : UINT64_MAX;
}

void PackRow(uint8_t* packed, const Rows& src, uint64_t row)
{
    for (size_t block = 0; block < src.blocks.size(); ++block) {
        std::memcpy(packed + block * kLineBytes, src.blocks[block] + row * src.step, kLineBytes);
    }
}

void ReduceByLevels(InstructionSet set, const Reduction& reduction, uint8_t* dst, const Rows& src)
{
    constexpr vector::Op kJoins[] = {vector::Op::Add, vector::Op::Max, vector::Op::Min};
    const DataType type = reduction.type;
    const DataType resultType = reduction.ResultType();
    const uint32_t bytes = BitsOf(resultType) / 8;
    const uint32_t width = reduction.LanesInRow();
    const lanes::Loop join = lanes::Find(set, kJoins[static_cast<size_t>(reduction.fold)], resultType, resultType);
    const lanes::Loop select = lanes::Find(set, vector::Op::Select, type, type);
    const auto deinterleave = ArrayKernelsFor(set).deinterleave;
    const uint64_t idle = IdleValueOf(reduction.fold, type);
    std::array<uint64_t, 2> chosen = src.lanes;
    const bool isMasked = std::countr_one(chosen[0]) + (chosen[0] == UINT64_MAX ? std::countr_one(chosen[1]) : 0) <
                          static_cast<int>(width);

    alignas(64) uint8_t level[2 * kRowsAtOnce * kRowBytes];
    alignas(64) uint8_t even[kRowsAtOnce * kRowBytes];
    alignas(64) uint8_t odd[kRowsAtOnce * kRowBytes];
    for (uint64_t first = 0; first < src.count; first += kRowsAtOnce) {
        const uint64_t rows = std::min<uint64_t>(kRowsAtOnce, src.count - first);
        uint8_t* packed = resultType == type ? level : even;
        for (uint64_t row = 0; row < rows; ++row) {
            uint8_t* values = packed + row * kRowBytes;
            PackRow(values, src, first + row);
            if (isMasked) {
                select(values, values, &idle, chosen.data(), width, {.scalar = vector::Scalar::Second});
            }
        }
        if (resultType != type) {
            lanes::Find(set, vector::Op::Cast, resultType, type)(level, packed, nullptr, nullptr, rows * width, {});
        }
        const uint64_t results = rows * reduction.ResultsInRow();
        for (uint64_t pairs = rows * width / 2; pairs >= results; pairs /= 2) {
            // Whole vectors are quicker than a few elements, and what lies past those does no harm.
            const uint64_t padded = RoundUp(pairs, kLineBytes / bytes);
            deinterleave(even, odd, level, padded, bytes);
            join(level, even, odd, nullptr, padded,
                 {.saturatesHalf = reduction.saturates && reduction.fold == isa::Fold::Sum});
        }
        std::memcpy(dst + first * reduction.ResultsInRow() * bytes, level, results * bytes);
    }
}

void FindIndices(InstructionSet set, const Reduction& reduction, uint32_t* indices, const uint8_t* peaks,
                 const Rows& src)
{
    const uint32_t bits = BitsOf(reduction.type);
    const DataType bareBits = isa::UnsignedOf(bits / 8);
    const lanes::Loop compareBits = lanes::Find(set, vector::Op::Compare, bareBits, bareBits);
    for (uint64_t row = 0; row < src.count; ++row) {
        alignas(64) uint8_t values[kRowBytes];
        PackRow(values, src, row);
        const uint64_t peak = ReadElement(peaks, row, bits);
        uint64_t hits[2] = {};
        if (!IsInteger(reduction.type) && __builtin_isnan(Decode(reduction.type, peak)) != 0) {
            lanes::Find(set, vector::Op::Compare, reduction.type, reduction.type)(
                hits, values, values, nullptr, reduction.LanesInRow(), {.comparison = AscendC::CMPMODE::NE});
        } else {
            compareBits(hits, values, &peak, nullptr, reduction.LanesInRow(),
                        {.scalar = vector::Scalar::Second, .comparison = AscendC::CMPMODE::EQ});
        }
        const uint64_t low = hits[0] & src.lanes[0];
        const uint64_t high = hits[1] & src.lanes[1];
        indices[row] = low != 0 ? std::countr_zero(low) : high != 0 ? 64 + std::countr_zero(high) : 0;
    }
}

} // namespace

void Reduce(InstructionSet set, const Reduction& reduction, uint8_t* dst, uint32_t* indices, const Rows& src)
{
    const auto reduceFloats = ArrayKernelsFor(set).reduceFloats;
    if (reduceFloats != nullptr && reduction.type == DataType::Float && reduction.group != isa::Group::Pair) {
        reduceFloats(reduction.fold, reduction.group, dst, src);
    } else {
        ReduceByLevels(set, reduction, dst, src);
    }
    if (reduction.fold == isa::Fold::Sum) {
        return;
    }
    if (indices != nullptr) {
        FindIndices(set, reduction, indices, dst, src);
    }
    // A sum saturates at every step, but a peak only at the end: a NaN beats 1, and then becomes 0.
    if (reduction.saturates && reduction.type == DataType::Half) {
        lanes::Find(set, vector::Op::Max, DataType::Half, DataType::Half)(
            dst, dst, dst, nullptr, src.count * reduction.ResultsInRow(), {.saturatesHalf = true});
    }
}

} // namespace fractile::units
