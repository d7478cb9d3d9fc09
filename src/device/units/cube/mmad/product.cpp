// Finds an Mmad's operands in memory.
#include "device/units/cube/mmad/product.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>

#include <fractile/numeric/codec.hpp>
#include <fractile/numeric/integer.hpp>

namespace fractile::units::mmad {
namespace {

using Left = isa::Mmad::Left;
using Start = isa::Mmad::Start;

// B's format, ZN, is NZ of its transpose.
Factor FactorAt(const uint8_t* data, const uint8_t* scales, DataType type, Left format, uint32_t rows, uint32_t depth)
{
    Factor factor = {data,          type,   kFractalBytes,
                     kFractalBytes, scales, kFractalLines * DivideUp(depth, kElementsPerScale)};
    if (format == Left::NZ) {
        factor.lineStep = RoundUp(rows, kFractalLines) * kLineBytes;
    } else if (format == Left::Vector) {
        factor.lineStep = kLineBytes;
    } else {
        const uint32_t padded = format == Left::ZZAligned16 ? RoundUp(depth, kFractalLines) : depth;
        factor.fractalStep = DivideUp(padded * BitsOf(type), kLineBytes * 8) * kFractalBytes;
    }
    return factor;
}

Strips<const uint8_t> StartOf(const memory::AddressMap& memory, const isa::Mmad& mmad, const Strips<uint8_t>& c)
{
    alignas(kSumLineBytes) static constexpr uint8_t kZeros[kSumLineBytes] = {};
    switch (mmad.start) {
    case Start::Zero: return {kZeros, 0, 0};
    case Start::BiasRow: return {memory.At(mmad.bias), 0, kSumLineBytes};
    case Start::Matrix: // it may overlap C
        std::memmove(c.data, memory.At(mmad.bias),
                     (DivideUp(mmad.n, kFractalLines) - 1) * c.stripStep + mmad.m * c.rowStep);
        break;
    case Start::Accumulate: break;
    }
    return c.ReadOnly();
}

} // namespace

Product Prepare(const Context& context, const isa::Mmad& mmad)
{
    const memory::AddressMap& memory = context.memory;
    const auto scales = [&](const isa::Address& address) { return mmad.scaled ? memory.At(address) : nullptr; };
    const Strips<uint8_t> c = {memory.At(mmad.c), kSumLineBytes, RoundUp(mmad.m, kFractalLines) * kSumLineBytes};
    const bool hf32 = context.modes.hf32 && mmad.aType == DataType::Float;
    return {.c = c,
            .start = StartOf(memory, mmad, c),
            .a = FactorAt(memory.At(mmad.a), scales(mmad.ScalesOfA()), mmad.aType, mmad.left, mmad.m, mmad.k),
            .b = FactorAt(memory.At(mmad.b), scales(mmad.ScalesOfB()), mmad.bType, Left::NZ, mmad.n, mmad.k),
            .rows = mmad.m,
            .columns = mmad.n,
            .depth = mmad.k,
            .hf32MantissaBits = hf32 ? context.architecture.hf32MantissaBits : 0,
            .hf32Rounding = context.modes.hf32TiesAway ? Rounding::NearestAway : Rounding::NearestEven,
            .saturates = context.modes.saturate && !IsInteger(mmad.aType)};
}

void SaturateSums(const Product& product)
{
    for (size_t column = 0; column < product.columns; column += kFractalLines) {
        uint8_t* const strip = product.c.At(0, column);
        for (size_t offset = 0; offset < size_t{product.rows} * kSumLineBytes; offset += kBytesOfSum) {
            float sum = 0;
            std::memcpy(&sum, strip + offset, kBytesOfSum);
            sum = std::isnan(sum) ? 0 : std::clamp(sum, -FLT_MAX, FLT_MAX);
            std::memcpy(strip + offset, &sum, kBytesOfSum);
        }
    }
}

} // namespace fractile::units::mmad
