// The array kernels, an element at a time.
#include <algorithm>
#include <cstring>

#include "device/units/vector/arrange/kernels.hpp"

namespace fractile::units {
namespace {

void InterleavePlainly(uint8_t* dst, const uint8_t* even, const uint8_t* odd, uint64_t pairs, uint32_t bytes)
{
    for (uint64_t at = 0; at < pairs * bytes; at += bytes) {
        std::memmove(dst + 2 * at, even + at, bytes);
        std::memmove(dst + 2 * at + bytes, odd + at, bytes);
    }
}

void DeinterleavePlainly(uint8_t* even, uint8_t* odd, const uint8_t* src, uint64_t pairs, uint32_t bytes)
{
    for (uint64_t at = 0; at < pairs * bytes; at += bytes) {
        std::memmove(even + at, src + 2 * at, bytes);
        std::memmove(odd + at, src + 2 * at + bytes, bytes);
    }
}

uint64_t CompactPlainly(uint8_t* dst, const uint8_t* src, const uint8_t* bits, uint64_t count, uint32_t bytes)
{
    uint64_t kept = 0;
    for (uint64_t index = 0; index < count; ++index) {
        if ((bits[index / 8] >> index % 8 & 1) != 0) {
            std::memmove(dst + kept++ * bytes, src + index * bytes, bytes);
        }
    }
    return kept;
}

void BroadcastPlainly(uint8_t* dst, int64_t step, const uint8_t* src, uint64_t count, uint32_t bytes)
{
    for (; count != 0; --count, dst += step, src += bytes) {
        for (uint32_t at = 0; at < kLineBytes; at += bytes) {
            std::memmove(dst + at, src, bytes);
        }
    }
}

void GatherPlainly(uint8_t* dst, const uint8_t* src, const uint32_t* offsets, uint64_t count, uint32_t bytes)
{
    for (uint64_t index = 0; index < count; ++index) {
        std::memmove(dst + index * bytes, src + offsets[index], bytes);
    }
}

OffsetSurvey SurveyPlainly(const uint32_t* offsets, uint64_t count)
{
    OffsetSurvey found;
    for (; count != 0; --count, ++offsets) {
        found = {std::min(found.least, *offsets), std::max(found.most, *offsets), found.bits | *offsets};
    }
    return found;
}

void TransposePlainly(uint8_t* const* dst, const uint8_t* const* src, uint32_t bytes)
{
    for (size_t row = 0; row < kLineBytes / bytes; ++row) {
        for (size_t column = 0; column < kLineBytes / 2 / bytes; ++column) {
            std::memmove(dst[column] + row * bytes, src[row] + column * bytes, bytes);
        }
    }
}

void TransposeRowsPlainly(uint8_t* dst, int64_t dstStep, const uint8_t* src, int64_t srcStep, int64_t length,
                          uint32_t bits)
{
    const int64_t bytes = bits / 8;
    for (int64_t row = 0; row < kLineBytes / bytes; ++row) {
        for (int64_t column = 0; column < length / bytes; ++column) {
            std::memcpy(dst + column * dstStep + row * bytes, src + row * srcStep + column * bytes, bytes);
        }
    }
}

void RankPlainly(int32_t* places, const int32_t* keys)
{
    for (uint32_t own = 0; own < isa::kSortedTogether; ++own) {
        places[own] = 0;
        for (uint32_t other = 0; other < isa::kSortedTogether; ++other) {
            places[own] += keys[other] > keys[own] || (keys[other] == keys[own] && other < own) ? 1 : 0;
        }
    }
}

} // namespace

const ArrayKernels& PlainArrayKernels()
{
    static constexpr ArrayKernels kernels = {
        InterleavePlainly, DeinterleavePlainly, CompactPlainly,       BroadcastPlainly, GatherPlainly,
        SurveyPlainly,     TransposePlainly,    TransposeRowsPlainly, RankPlainly,      nullptr};
    return kernels;
}

} // namespace fractile::units
