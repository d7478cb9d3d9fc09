// TransDataTo5HD, Transpose, Interleave and DeInterleave.
#include "device/units/vector/arrange/transposes.hpp"

#include <algorithm>
#include <cstring>

#include <fractile/numeric/integer.hpp>

#include "device/units/overlap.hpp"

namespace fractile::units {
namespace {

constexpr uint32_t kHalfBlock = kLineBytes / 2;

uint64_t CyclesToTranspose(const Architecture& architecture, uint64_t bytes)
{
    return DivideUp(bytes, isa::kRepeatBytes) *
           vector::CyclesOf(vector::Op::TransDataTo5HD, architecture, DataType::Half, DataType::Half);
}

} // namespace

void BlockTransposition::Describe(Footprint& footprint, uint64_t first, uint64_t count) const
{
    const auto add = [&](const char* name, Use use, const Blocks& blocks, uint32_t half, uint32_t step) {
        RunJoiner runs(footprint, name, use, BlockBytes(), {count, step});
        for (const uint32_t block : blocks) {
            runs.Add(block + half + first * step, BlockBytes());
        }
        runs.Finish();
    };
    add("source", Use::Read, src, srcHalf, srcStep);
    add("destination", Use::Write, dst, dstHalf, dstStep);
}

MaybeError BlockTransposition::OverlapError(const char* call) const
{
    Footprint whole;
    Describe(whole);
    RepeatOrder order(whole);
    for (uint64_t repeat = 0; repeat < repeats && order.MayBeBroken(); ++repeat) {
        const auto isRead = [&](uint64_t block) {
            return std::ranges::any_of(src, [&](uint64_t source) {
                return source + srcHalf + repeat * srcStep == block + dstHalf + repeat * dstStep;
            });
        };
        if (const auto shared = std::ranges::count_if(dst, isRead); shared != 0 && shared != std::ssize(dst)) {
            return report::Say("{}: {} of the 16 destination blocks of repeat {} are among its source blocks; all or "
                               "none of them may be",
                               call, shared, repeat);
        }
        Footprint one;
        Describe(one, repeat, 1);
        if (MaybeError error = order.Next(call, one)) {
            return error;
        }
    }
    return {};
}

void BlockTransposition::Move(const Context& context, uint8_t* ub) const
{
    const auto transpose = KernelsOf(context).transpose;
    const size_t rowsAtOnce = kLineBytes / elementBytes;
    const size_t columnsAtOnce = kHalfBlock / elementBytes;
    const size_t blocksInColumn = elementBytes == 4 ? 2 : 1;
    alignas(64) uint8_t transposed[isa::kTransposedBlocks][kLineBytes];
    const uint8_t* rows[kLineBytes];
    uint8_t* columns[kHalfBlock];
    for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
        for (size_t firstRow = 0; firstRow < src.size(); firstRow += rowsAtOnce) {
            for (size_t at = 0; at < BlockBytes(); at += kHalfBlock) {
                // The kernel takes 32 rows of single bytes, so it gets each twice.
                for (size_t row = 0; row < rowsAtOnce; ++row) {
                    rows[row] = ub + src[(firstRow + row) % src.size()] + srcHalf + repeat * srcStep + at;
                }
                for (size_t column = 0; column < columnsAtOnce; ++column) {
                    columns[column] = transposed[(at / elementBytes + column) * blocksInColumn + firstRow / rowsAtOnce];
                }
                transpose(columns, rows, elementBytes);
            }
        }
        for (size_t block = 0; block < dst.size(); ++block) {
            uint8_t* place = ub + dst[block] + dstHalf + repeat * dstStep;
            elementBytes == 1 ? std::memcpy(place, transposed[block], kHalfBlock)
                              : std::memcpy(place, transposed[block], kLineBytes);
        }
    }
}

uint64_t BlockTransposition::Cycles(const Architecture& architecture) const
{
    return CyclesToTranspose(architecture, uint64_t{repeats} * isa::kTransposedBlocks * BlockBytes());
}

void MatrixTransposition::Describe(Footprint& footprint) const
{
    footprint.Add("source", Use::Read, InUb(srcOffset, Bytes()));
    footprint.Add("destination", Use::Write, InUb(dstOffset, Bytes()));
}

MaybeError MatrixTransposition::OverlapError(const char* call) const { return AnyOverlapErrorOf(call, *this); }

// A tile at an edge reads its last row again, and stores only what belongs to the matrix.
void MatrixTransposition::Move(const Context& context, uint8_t* ub) const
{
    const auto transpose = KernelsOf(context).transpose;
    const uint64_t rowsAtOnce = kLineBytes / elementBytes;
    const uint64_t columnsAtOnce = kHalfBlock / elementBytes;
    alignas(64) uint8_t edge[kHalfBlock][kLineBytes];
    const uint8_t* sources[kLineBytes];
    uint8_t* lines[kHalfBlock];
    for (uint64_t start = 0; start < Bytes(); start += rows * columns * elementBytes) {
        for (uint64_t row = 0; row < rows; row += rowsAtOnce) {
            const uint64_t height = std::min(rowsAtOnce, rows - row);
            for (uint64_t column = 0; column < columns; column += columnsAtOnce) {
                const uint64_t width = std::min(columnsAtOnce, columns - column);
                const auto lineAt = [&](uint64_t line) {
                    return ub + dstOffset + start + ((column + line) * rows + row) * elementBytes;
                };
                for (uint64_t line = 0; line < rowsAtOnce; ++line) {
                    sources[line] =
                        ub + srcOffset + start + ((row + std::min(line, height - 1)) * columns + column) * elementBytes;
                }
                for (uint64_t line = 0; line < columnsAtOnce; ++line) {
                    lines[line] = height == rowsAtOnce && line < width ? lineAt(line) : edge[line];
                }
                transpose(lines, sources, elementBytes);
                for (uint64_t line = 0; height != rowsAtOnce && line < width; ++line) {
                    std::memcpy(lineAt(line), edge[line], height * elementBytes);
                }
            }
        }
    }
}

uint64_t MatrixTransposition::Cycles(const Architecture& architecture) const
{
    return CyclesToTranspose(architecture, Bytes());
}

void Interleaving::Describe(Footprint& footprint) const
{
    for (uint32_t piece = 0; piece < pieces; ++piece) {
        footprint.Add(deinterleaves ? "source" : "destination", deinterleaves ? Use::Read : Use::Write,
                      InUb(pieceOffsets[piece], 2 * HalfPieceBytes()));
    }
    for (const uint64_t offset : {evenOffset, oddOffset}) {
        footprint.Add(deinterleaves ? "destination" : "source", deinterleaves ? Use::Write : Use::Read,
                      InUb(offset, pieces * HalfPieceBytes()));
    }
}

MaybeError Interleaving::OverlapError(const char* call) const
{
    const uint64_t bytes = pieces * HalfPieceBytes();
    const Range first = InUb(deinterleaves ? evenOffset : pieceOffsets[0], bytes);
    const Range second = InUb(deinterleaves ? oddOffset : pieceOffsets[1], bytes);
    if (SpansOverlap(first, second)) {
        return report::Say("{}: dst0 (from UB byte {}) overlaps dst1 (from byte {}); each needs {} bytes of its own",
                           call, first.start.offset, second.start.offset, bytes);
    }
    return AnyOverlapErrorOf(call, *this);
}

void Interleaving::Move(const Context& context, uint8_t* ub) const
{
    for (uint32_t piece = 0; piece < pieces; ++piece) {
        uint8_t* even = ub + evenOffset + piece * HalfPieceBytes();
        uint8_t* odd = ub + oddOffset + piece * HalfPieceBytes();
        uint8_t* both = ub + pieceOffsets[piece];
        deinterleaves ? KernelsOf(context).deinterleave(even, odd, both, pairsInPiece, BitsOf(type) / 8)
                      : KernelsOf(context).interleave(both, even, odd, pairsInPiece, BitsOf(type) / 8);
    }
}

uint64_t Interleaving::Cycles(const Architecture& architecture) const
{
    return DivideUp(pieces * HalfPieceBytes(), isa::kRepeatBytes) *
           vector::CyclesOf(deinterleaves ? vector::Op::DeInterleave : vector::Op::Interleave, architecture, type,
                            type);
}

} // namespace fractile::units
