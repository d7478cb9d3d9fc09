// Splits a count into what a loop can take.
#include "device/units/vector/lanes/steps.hpp"

#include <algorithm>
#include <cstring>

namespace fractile::lanes {
namespace {

struct Operands {
    uint8_t* dst;
    const uint8_t* a;
    const uint8_t* b;
    uint8_t* extra;
};

Widths WithoutScalar(Widths widths, Mode mode)
{
    widths.a = mode.scalar == vector::Scalar::First ? 0 : widths.a;
    widths.b = mode.scalar == vector::Scalar::Second ? 0 : widths.b;
    return widths;
}

Operands From(size_t element, Widths widths, void* dst, const void* a, const void* b, void* extra)
{
    return {static_cast<uint8_t*>(dst) + element * widths.dst / 8,
            static_cast<const uint8_t*>(a) + element * widths.a / 8,
            static_cast<const uint8_t*>(b) + element * widths.b / 8,
            static_cast<uint8_t*>(extra) + element * widths.extra / 8};
}

class Padded {
public:
    // Its own copy of the first bits of `operand`, or the operand itself if it has none.
    template <class Byte>
    Byte* Of(Byte* operand, size_t bits)
    {
        if (bits == 0) {
            return operand;
        }
        std::memcpy(bytes_, operand, (bits + 7) / 8);
        return bytes_;
    }

private:
    uint8_t bytes_[kLargestStepBytes] = {};
};

} // namespace

void CopyBits(void* dst, const void* src, size_t bits)
{
    std::memcpy(dst, src, bits / 8);
    if (const unsigned taken = (1U << bits % 8) - 1; taken != 0) {
        uint8_t& last = static_cast<uint8_t*>(dst)[bits / 8];
        last = (last & ~taken) | (static_cast<const uint8_t*>(src)[bits / 8] & taken);
    }
}

void RunRagged(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode, Loop loop, Widths widths,
               size_t step)
{
    const size_t rest = count & (step - 1);
    widths = WithoutScalar(widths, mode);
    const Operands last = From(count - rest, widths, dst, a, b, extra);
    if (count != rest) {
        loop(dst, a, b, extra, count - rest, mode);
    }
    Padded padded[3];
    uint8_t results[kLargestStepBytes];
    uint8_t* paddedExtra = padded[2].Of(last.extra, rest * widths.extra);
    loop(results, padded[0].Of(last.a, rest * widths.a), padded[1].Of(last.b, rest * widths.b), paddedExtra, step,
         mode);
    CopyBits(last.dst, results, rest * widths.dst);
    if (widths.writesExtra) {
        CopyBits(last.extra, paddedExtra, rest * widths.extra);
    }
}

void RunInChunks(void* dst, const void* a, const void* b, void* extra, size_t count, Mode mode, Loop loop,
                 Widths widths)
{
    widths = WithoutScalar(widths, mode);
    for (size_t first = 0; first < count; first += kChunk) {
        const Operands chunk = From(first, widths, dst, a, b, extra);
        loop(chunk.dst, chunk.a, chunk.b, chunk.extra, std::min(kChunk, count - first), mode);
    }
}

} // namespace fractile::lanes
