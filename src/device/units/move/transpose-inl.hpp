// The step of every move that transposes a matrix: 16 bytes from each of C0 lines become whole 32-byte lines.
#if defined(FRACTILE_UNITS_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_UNITS_TRANSPOSE_INL
#undef FRACTILE_UNITS_TRANSPOSE_INL
#else
#define FRACTILE_UNITS_TRANSPOSE_INL
#endif

#include <type_traits>

#include "device/units/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {

// Interleaving works within blocks of this size on every instruction set.
inline constexpr int64_t kBlockBytes = 16;

// A vector that begins with one block and, if it has room, goes on with another.
template <class Lane>
HWY_INLINE Lanes<Lane> GetBlocks(const uint8_t* first, const uint8_t* second)
{
    if constexpr (kLanesOf<Lane> * sizeof(Lane) == kBlockBytes) {
        return Get<Lane>(first);
    } else {
        using Block = hn::Half<Tag<Lane>>;
        return hn::Combine(Tag<Lane>(), Get<Lane, Block>(second), Get<Lane, Block>(first));
    }
}

// Transposes the square that each block of the vectors is a row of, in log2(side) perfect shuffles.
template <class Vector, int kSide>
HWY_INLINE void TransposeInBlocks(Vector (&rows)[kSide])
{
    const hn::DFromV<Vector> tag;
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctz(kSide); ++round) {
        Vector next[kSide];
#pragma GCC unroll 8
        for (int i = 0; i < kSide / 2; ++i) {
            next[2 * i] = hn::InterleaveLower(tag, rows[i], rows[i + kSide / 2]);
            next[2 * i + 1] = hn::InterleaveUpper(tag, rows[i], rows[i + kSide / 2]);
        }
#pragma GCC unroll 16
        for (int i = 0; i < kSide; ++i) {
            rows[i] = next[i];
        }
    }
}

// A line is two squares side by side.
template <class Lane, class LineAt, class Rows>
HWY_INLINE void TransposeSquares(const LineAt& lineAt, const Rows& rows)
{
    constexpr int kSide = kBlockBytes / sizeof(Lane);
    for (int square = 0; square < 2; square += kVectorBytes / kBlockBytes) {
        Lanes<Lane> now[kSide];
#pragma GCC unroll 16
        for (int i = 0; i < kSide; ++i) {
            now[i] = rows(square * kSide + i, kSide + i);
        }
        TransposeInBlocks(now);
#pragma GCC unroll 16
        for (int i = 0; i < kSide; ++i) {
            Put(lineAt(i) + square * kBlockBytes, now[i]);
        }
    }
}

// Element j of the block at blockAt(i) becomes element i of the line at lineAt(j), for i < C0 and j < C0 / 2.
template <int kBits, class LineAt, class BlockAt>
HWY_INLINE void TransposeBlocks(const LineAt& lineAt, const BlockAt& blockAt)
{
    if constexpr (kBits == 4) {
        // The even nibbles of two rows make one row of bytes, and the odd ones another.
        for (int odd = 0; odd < 2; ++odd) {
            const auto pairs = [&](int first, int second) HWY_ATTR {
                const auto nibbles = [&](int row) HWY_ATTR {
                    const auto blocks = GetBlocks<uint16_t>(blockAt(2 * first + row), blockAt(2 * second + row));
                    return hn::ShiftRightSame(blocks, 4 * odd) & Splat<uint16_t>(0x0F0F);
                };
                return As<uint8_t>(nibbles(0) | hn::ShiftLeft<4>(nibbles(1)));
            };
            TransposeSquares<uint8_t>([&](int line) { return lineAt(2 * line + odd); }, pairs);
        }
    } else {
        using Lane = hwy::UnsignedFromSize<kBits / 8>;
        TransposeSquares<Lane>(lineAt, [&](int first, int second)
                                           HWY_ATTR { return GetBlocks<Lane>(blockAt(first), blockAt(second)); });
    }
}

// Element j of the line at rowAt(i) becomes element i of the line at lineAt(j), for i and j below C0. On both sides
// each odd line follows the one before it.
template <int kBits, class LineAt, class RowAt>
HWY_INLINE void TransposeLines(const LineAt& lineAt, const RowAt& rowAt)
{
    constexpr int kSide = kBlockBytes * 8 / kBits;
#if HWY_TARGET == HWY_AVX3
    if constexpr (kBits != 4) {
        // A vector holds a row of each of the four squares.
        using Lane = hwy::UnsignedFromSize<kBits / 8>;
        const hn::ScalableTag<Lane> tag;
        hn::Vec<decltype(tag)> rows[kSide];
#pragma GCC unroll 8
        for (int i = 0; i < kSide; i += 2) {
            const auto upper = Get<Lane, hn::ScalableTag<Lane>>(rowAt(i));
            const auto lower = Get<Lane, hn::ScalableTag<Lane>>(rowAt(kSide + i));
            rows[i] = hn::ConcatLowerLower(tag, lower, upper);
            rows[i + 1] = hn::ConcatUpperUpper(tag, lower, upper);
        }
        TransposeInBlocks(rows);
        // Highway 1.0 has no name for these. Without the mask, g++ 12 warns of an uninitialised vector.
        constexpr int kEvenBlocks = 0x88;
        constexpr int kOddBlocks = 0xDD;
#pragma GCC unroll 8
        for (int j = 0; j < kSide; j += 2) {
            _mm512_storeu_si512(lineAt(j),
                                _mm512_maskz_shuffle_i32x4(0xFFFF, rows[j].raw, rows[j + 1].raw, kEvenBlocks));
        }
#pragma GCC unroll 8
        for (int j = 0; j < kSide; j += 2) {
            _mm512_storeu_si512(lineAt(kSide + j),
                                _mm512_maskz_shuffle_i32x4(0xFFFF, rows[j].raw, rows[j + 1].raw, kOddBlocks));
        }
        return;
    }
#endif
    for (int half = 0; half < 2; ++half) {
        uint8_t* const first = lineAt(half * kSide);
        TransposeBlocks<kBits>([&](int line) { return first + (lineAt(line) - lineAt(0)); },
                               [&](int row) { return rowAt(row) + half * kBlockBytes; });
    }
}

// Calls `body` with an element width of 4, 8, 16 or 32 bits as a compile-time constant.
template <class Body>
HWY_INLINE void WithBits(uint32_t bits, const Body& body)
{
    switch (bits) {
    case 4: return body(std::integral_constant<int, 4>());
    case 8: return body(std::integral_constant<int, 8>());
    case 16: return body(std::integral_constant<int, 16>());
    default: return body(std::integral_constant<int, 32>());
    }
}

// Transposes the first `bytes`, rounded up to whole blocks, of C0 rows into lines.
inline HWY_NOINLINE void TransposeRows(uint8_t* dst, int64_t lineStep, const uint8_t* src, int64_t rowStep,
                                       int64_t bytes, uint32_t bits)
{
    WithBits(bits, [=](auto width) HWY_ATTR {
        for (int64_t offset = 0; offset < bytes; offset += kBlockBytes) {
            uint8_t* lines = dst + offset * 8 / width * lineStep;
            TransposeBlocks<width>([=](int line) { return lines + line * lineStep; },
                                   [=](int row) { return src + offset + row * rowStep; });
        }
    });
}

} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
