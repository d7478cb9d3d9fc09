// The parts of a core, under the names that the rest of Fractile uses.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fractile {

enum class Space : uint8_t { GM, UB, L1, L0A, L0B, L0C, Bias, FixBuffer, ScaleA, ScaleB, Mailbox, SparseIndex };
inline constexpr size_t kSpaceCount = 12;

enum class Pipe : uint8_t { S, V, M, MTE1, MTE2, MTE3, FIX };
inline constexpr size_t kPipeCount = 7;

enum class CoreKind : uint8_t { Cube, Vector };

inline constexpr uint32_t kLineBytes = 32;    // one line of a fractal, and the unit of most on-chip moves
inline constexpr uint32_t kFractalLines = 16; // also the width of L0C
inline constexpr uint32_t kFractalBytes = kLineBytes * kFractalLines;
inline constexpr uint32_t kBytesOfSum = 4; // in L0C and in the bias table: a float or an int32_t
inline constexpr uint32_t kSumLineBytes = kFractalLines * kBytesOfSum; // one line of L0C
inline constexpr uint32_t kElementsPerScale = 32;                      // along K, in an MX product
inline constexpr uint32_t kFixBufferUnit = 128; // the bytes in which the fixpipe buffer is filled and addressed

// C0, for elements of this width.
constexpr uint32_t ElementsPerLine(uint32_t bits) { return kLineBytes * 8 / bits; }

constexpr const char* NameOf(Space space)
{
    constexpr const char* names[kSpaceCount] = {"GM",   "UB",     "L1",       "L0A",      "L0B",   "L0C",
                                                "BIAS", "FIXBUF", "L0ScaleA", "L0ScaleB", "SSBUF", "L0Index"};
    return names[static_cast<size_t>(space)];
}

constexpr const char* NameOf(Pipe pipe)
{
    constexpr const char* names[kPipeCount] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX"};
    return names[static_cast<size_t>(pipe)];
}

constexpr const char* NameOf(CoreKind kind) { return kind == CoreKind::Cube ? "cube" : "vector"; }

// Which kind of core has this on-chip buffer. Both reach the mailbox.
constexpr CoreKind OwnerOf(Space space) { return space == Space::UB ? CoreKind::Vector : CoreKind::Cube; }

// Which kind of core copies between two buffers.
constexpr CoreKind IssuerOf(Space dst, Space src)
{
    return src == Space::UB || (src == Space::GM && dst == Space::UB) ? CoreKind::Vector : CoreKind::Cube;
}

constexpr bool HasPipe(CoreKind kind, Pipe pipe)
{
    if (pipe == Pipe::S || pipe == Pipe::MTE2) {
        return true;
    }
    return (pipe == Pipe::V || pipe == Pipe::MTE3) == (kind == CoreKind::Vector);
}

} // namespace fractile
