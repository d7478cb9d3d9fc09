// The instructions that layouts and tile ranges execute, beside the same work with hand-written arithmetic.
#include <csignal>

#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fractile/tiles.hpp>

#include "bench/harness.hpp"

namespace fractile::bench {
namespace {

using namespace AscendC::Te;

// Opaque to the optimiser, so that the sizes are run-time values and the arithmetic stays.
volatile uint32_t rowCount = 500;
volatile uint32_t columnCount = 700;
float elements[1 << 19];
uint64_t checksum = 0;

// While instructions are counted these do nothing, so that their bodies do not flatter the ratio.
void (*use)(int64_t offset);
void (*useTile)(const float* start, int64_t rows, int64_t columns);

template <class Offset>
void ForEachCell(const Offset& offset)
{
    for (uint32_t row = 0, rows = rowCount / 16; row < rows; ++row) {
        for (uint32_t column = 0, columns = columnCount / 16; column < columns; ++column) {
            use(offset(row, column));
        }
    }
}

template <class Offset>
void ForEachIndex(const Offset& offset)
{
    for (uint32_t index = 0, count = columnCount; index < count; ++index) {
        use(offset(index));
    }
}

void StaticFrame()
{
    ForEachCell([](uint32_t row, uint32_t column) {
        return MakeFrameLayout<NZLayoutPtn>(_64{}, _64{})(MakeCoord(row, column));
    });
}

void StaticFrameByHand()
{
    ForEachCell([](int64_t row, uint32_t column) { return row * 16 + column % 16 + int64_t{column / 16} * 1024; });
}

void StaticColumn()
{
    ForEachIndex([](uint32_t row) { return MakeFrameLayout<NZLayoutPtn>(_1024{}, _64{})(MakeCoord(row, _24{})); });
}

void StaticColumnByHand()
{
    ForEachIndex([](int64_t row) { return row * 16 + 8 + 16384; });
}

void StaticDivide() { ForEachIndex(ZippedDivide(MakeLayout(MakeShape(_32{}, _24{})), MakeShape(_4{}, _8{}))); }

void StaticDivideByHand()
{
    ForEachIndex([](uint32_t i) { return i % 4 * 24 + i / 4 % 8 + i / 32 % 8 * 96 + int64_t{i / 256} * 8; });
}

void MixedFrame()
{
    const auto layout = MakeFrameLayout<NZLayoutPtn>(uint32_t{rowCount}, uint32_t{columnCount});
    ForEachCell([&](uint32_t row, uint32_t column) { return layout(MakeCoord(row, column)); });
}

void MixedFrameByHand()
{
    const int64_t pitch = (int64_t{rowCount} + 15) / 16 * 256;
    ForEachCell([&](int64_t row, uint32_t column) { return row * 16 + column % 16 + column / 16 * pitch; });
}

void MixedDivide()
{
    const auto layout =
        ZippedDivide(MakeLayout(MakeShape(uint32_t{rowCount}, uint32_t{columnCount})), MakeShape(_16{}, _16{}));
    ForEachCell(
        [&](uint32_t down, uint32_t across) { return layout(MakeCoord(MakeCoord(3, 5), MakeCoord(down, across))); });
}

void MixedDivideByHand()
{
    const int64_t pitch = columnCount;
    ForEachCell([&](int64_t down, int64_t across) { return (down * 16 + 3) * pitch + across * 16 + 5; });
}

template <class Pattern, class Order>
void WalkTiles(Order order)
{
    const auto matrix =
        MakeTensor(MakeMemPtr(elements), MakeFrameLayout<Pattern>(uint32_t{rowCount}, uint32_t{columnCount}));
    for (const auto& [tile, coord] : Tiles(matrix, MakeShape(_32{}, _32{}), order)) {
        if constexpr (std::is_same_v<Pattern, NZLayoutPtn>) {
            useTile(tile.Data().Get(), Get<0, 1>(tile.Shape()), Get<1, 1>(tile.Shape()));
        } else {
            useTile(tile.Data().Get(), Get<0>(tile.Shape()), Get<1>(tile.Shape()));
        }
    }
}

void RowsByHand()
{
    const int64_t rows = rowCount;
    const int64_t columns = columnCount;
    for (int64_t top = 0; top < rows; top += 32) {
        for (int64_t left = 0; left < columns; left += 32) {
            useTile(elements + top * columns + left, std::min<int64_t>(32, rows - top),
                    std::min<int64_t>(32, columns - left));
        }
    }
}

void FractalsByHand()
{
    const int64_t rows = (int64_t{rowCount} + 15) / 16;
    const int64_t columns = (int64_t{columnCount} + 15) / 16;
    for (int64_t left = 0; left < columns; left += 2) {
        for (int64_t top = 0; top < rows; top += 2) {
            useTile(elements + (left * rows + top) * 256, std::min<int64_t>(2, rows - top),
                    std::min<int64_t>(2, columns - left));
        }
    }
}

void SwizzledByHand()
{
    const int64_t rows = rowCount;
    const int64_t columns = columnCount;
    const int64_t down = (rows + 31) / 32;
    const int64_t across = (columns + 31) / 32;
    for (int64_t task = 0; task < down * across; ++task) {
        const int64_t band = task / (3 * across);
        const int64_t inBand = task % (3 * across);
        const int64_t height = std::min<int64_t>(3, down - 3 * band);
        const int64_t top = (3 * band + inBand % height) * 32;
        const int64_t left = (band % 2 == 0 ? inBand / height : across - 1 - inBand / height) * 32;
        useTile(elements + top * columns + left, std::min<int64_t>(32, rows - top),
                std::min<int64_t>(32, columns - left));
    }
}

// Single-steps a child through `work`, which needs no hardware counter. Returns 0 where tracing is not allowed.
int64_t InstructionsOf(void (*work)())
{
    use = [](int64_t) {};
    useTile = [](const float*, int64_t, int64_t) {};
    const pid_t child = fork();
    Verify(child >= 0, "fork failed");
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0) {
            raise(SIGSTOP);
            work();
        }
        _exit(0);
    }
    int64_t steps = 0;
    for (int status = 0; waitpid(child, &status, 0) == child && WIFSTOPPED(status); ++steps) {
        ptrace(PTRACE_SINGLESTEP, child, nullptr, nullptr);
    }
    return steps;
}

uint64_t ChecksumOf(void (*work)())
{
    use = [](int64_t offset) { checksum = checksum * 31 + offset; };
    useTile = [](const float* start, int64_t rows, int64_t columns) {
        use(start - elements + (rows << 20) + (columns << 40));
    };
    checksum = 0;
    work();
    return checksum;
}

void Run()
{
    const int64_t idle = InstructionsOf([] {});
    if (idle == 0) {
        fmt::print("  skipped: this system does not let a process trace its child\n");
        return;
    }
    const auto compare = [&](const char* label, void (*ours)(), void (*byHand)()) {
        Verify(ChecksumOf(ours) == ChecksumOf(byHand), label);
        const int64_t ourCount = InstructionsOf(ours) - idle;
        const int64_t handCount = InstructionsOf(byHand) - idle;
        Report(label, static_cast<double>(ourCount) / static_cast<double>(handCount), AtMost(1.05),
               fmt::format("{} against {}", ourCount, handCount));
    };
    compare("index a static NZ frame", StaticFrame, StaticFrameByHand);
    compare("index down a column of a static NZ frame", StaticColumn, StaticColumnByHand);
    compare("index a static divide", StaticDivide, StaticDivideByHand);
    compare("index a mixed NZ frame", MixedFrame, MixedFrameByHand);
    compare("divide a mixed layout, and index it", MixedDivide, MixedDivideByHand);
    compare(
        "Tiles of ND, by rows", [] { WalkTiles<NDLayoutPtn>(RowOrder{}); }, RowsByHand);
    compare(
        "Tiles of NZ, by columns", [] { WalkTiles<NZLayoutPtn>(ColumnOrder{}); }, FractalsByHand);
    compare(
        "Tiles of ND, swizzled",
        [] {
            WalkTiles<NDLayoutPtn>(SwizzledOrder{3, 0});
        },
        SwizzledByHand);
}

const Benchmark kBenchmark("layout-index", "instructions executed, as a multiple of hand-written arithmetic's", Run);

} // namespace
} // namespace fractile::bench
