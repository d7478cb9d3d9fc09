// The arithmetic of the vector unit, as loops over consecutive elements. Tensors and registers share it, and every
// instruction set gives the same bits.
#pragma once

#include <cstddef>
#include <cstdint>

#include <fractile/isa/operands.hpp>
#include <fractile/runtime/options.hpp>
#include <fractile/vector/table/rows.hpp>

namespace fractile::lanes {

// A call's choices, joined with the core's control register and the chip's quirks. It fits in one host register.
struct Mode {
    vector::Scalar scalar = vector::Scalar::None;
    Rounding rounding = Rounding::NearestEven;
    AscendC::CMPMODE comparison = AscendC::CMPMODE::LT;
    Saturation castsToFloats = Saturation::Off;
    bool clampsCasts = true;     // to integers, which otherwise keep their low bits
    bool clampsIntegers = false; // sums and products, likewise
    bool saturatesHalf = false;  // the results of arithmetic
    bool flushesSubnormals : 1 = false;
    bool nanIsNeverUnequal : 1 = false;
    bool roundsProducts : 1 = false;
};

constexpr Mode ModeOf(const vector::Choices& choices, const isa::Modes& modes, const Architecture& architecture)
{
    const bool saturates = modes.castsChoose ? choices.saturates : modes.saturate;
    const Saturation saturation = modes.keepFp8NaN ? Saturation::OnKeepingFp8NaN : Saturation::On;
    return {choices.scalar,
            choices.rounding,
            choices.comparison,
            saturates ? saturation : Saturation::Off,
            modes.castsChoose ? choices.saturates : modes.clampCasts,
            modes.clampIntegers,
            modes.saturate && !modes.castsChoose,
            architecture.Has(Quirk::FlushesSubnormals) && !choices.keepsSubnormals,
            architecture.Has(Quirk::NaNIsNeverUnequal),
            architecture.Has(Quirk::RoundsProducts)};
}

// dst[i] = f(a[i], b[i]) for i < count. It touches no other byte, and needs no alignment.
//
// The source that mode.scalar names is one element. `dst` may be `a` or `b` if its elements are no wider, and overlaps
// them in no other way. Bits and 4-bit elements start in the low end of a byte, and the rest of their last byte is
// kept.
//
//   Shape                   `extra`
//   the three Ternary ones  what dst held; it may be `dst`
//   Select                  a bit for each element: 1 takes a, and 0 takes b
//   TwoResults              receives the high halves of the products
//   Carry                   a bit for each element: the carry in, which the carry out replaces
//   int32_t to half         the uint64_t of SetDeqScale, whose low 16 bits are a half; also for AddDeqRelu
//   CastDequant of int16_t  16 such words of scale, offset and sign; element i takes word i % 16
using Loop = void (*)(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode);

// Null unless some column of the table has these types for `op`. Operations on bare bits (Not, And, Or, Xor, Select and
// Duplicate, which copies unless `a` is a scalar) take every type, and count a 4-bit one in bytes. For Compare, `dst`
// is `src` again.
Loop Find(InstructionSet set, vector::Op op, DataType dst, DataType src);

} // namespace fractile::lanes
