// Each move, over seeded ragged sizes, against a loop written from its definition.
#include <cmath>
#include <thread>

#include <fractile/numeric.hpp>

#include "device/units/scratch.hpp"

namespace fractile::test {
namespace {

constexpr uint64_t kMemory = 256 << 10;
constexpr uint64_t kDst = 4096;

TEST_CASE("Burst copies lines and batches, and pads them")
{
    Scratch scratch(kMemory);
    for (int trial = 0; trial < 120; ++trial) {
        CAPTURE(trial);
        const uint32_t size = 1 << scratch.Between(0, 3);
        isa::Burst burst{.dst = {Space::UB, kDst}, .src = {}};
        burst.bytes = trial % 5 == 0 ? 32 : size * scratch.Between(1, 40);
        if (trial % 2 == 0) {
            burst.padding = {size * scratch.Between(0, 9),
                             size * scratch.Between(0, 9),
                             size * scratch.Between(0, 3),
                             scratch.Coin() ? isa::Padding::Filler::Value : isa::Padding::Filler::FirstElement,
                             static_cast<uint8_t>(size),
                             scratch.random()};
        }
        const isa::Padding& pad = burst.padding;
        const int64_t length = burst.bytes;
        const int64_t gap = scratch.Coin() ? 0 : 37;
        burst.lines = {scratch.Between(1, 9), pad.left + length + pad.right + gap, length + gap * 2};
        burst.batches = {scratch.Between(1, 3), 8192, 5000};
        burst.src = scratch.AtEnd(Space::GM, (burst.batches.count - 1) * 5000 +
                                                 (burst.lines.count - 1) * burst.lines.srcStep + length);

        Bytes expected = scratch.before;
        for (uint64_t batch = 0; batch < burst.batches.count; ++batch) {
            for (uint64_t line = 0; line < burst.lines.count; ++line) {
                const uint64_t from = burst.src.offset + batch * 5000 + line * burst.lines.srcStep;
                const uint64_t filler =
                    pad.filler == isa::Padding::Filler::Value ? pad.value : Peek(expected, from, 0, size * 8);
                const int64_t end = pad.left + length + pad.right + (line + 1 == burst.lines.count ? pad.tail : 0);
                for (int64_t i = 0; i < end; ++i) {
                    expected[kDst + batch * 8192 + line * burst.lines.dstStep + i] =
                        i >= pad.left && i < pad.left + length ? expected[from + i - pad.left] : filler >> i % size * 8;
                }
            }
        }
        scratch.Expect(burst, expected);
    }
}

TEST_CASE("Fill repeats its element through each line")
{
    Scratch scratch(kMemory);
    for (int trial = 0; trial < 40; ++trial) {
        const uint8_t size = 1 << trial % 4;
        const uint32_t count = scratch.Between(1, trial % 3 == 0 ? 3000 : 50);
        const isa::Fill fill{{Space::L1, kDst},
                             uint64_t{count} * size,
                             {scratch.Between(1, 3), count * size + 24, 0},
                             size,
                             scratch.random()};
        Bytes expected = scratch.before;
        for (uint64_t i = 0; i < fill.lines.count * count; ++i) {
            Poke(expected, kDst + i / count * fill.lines.dstStep, i % count, size * 8, fill.value);
        }
        scratch.Expect(fill, expected);
    }
}

TEST_CASE("Widen is exact")
{
    Scratch scratch(kMemory);
    for (const DataType type : {DataType::Half, DataType::BFloat16}) {
        const isa::Widen widen{{Space::Bias, kDst}, scratch.AtEnd(Space::L1, 2 * 700 + 600), type, 300, {3, 1280, 700}};
        Bytes expected = scratch.before;
        for (uint64_t i = 0; i < 900; ++i) {
            const float value = Decode(type, Peek(expected, widen.src.offset + i / 300 * 700, i % 300, 16));
            Poke(expected, kDst + i / 300 * 1280, i % 300, 32,
                 std::isnan(value) ? kFloatNaN : BitCast<uint32_t>(value));
        }
        scratch.Expect(widen, expected);
    }
}

TEST_CASE("NdToNz takes rows or columns, and zeroes the rest of the last strip")
{
    Scratch scratch(kMemory);
    for (int trial = 0; trial < 120; ++trial) {
        CAPTURE(trial);
        const uint32_t size = 1 << trial % 3;
        const uint64_t c0 = 32 / size;
        isa::NdToNz copy{.dst = {Space::L1, kDst}, .src = {}, .elementBytes = size, .columnMajor = trial % 2 == 0};
        copy.rows = scratch.Between(1, trial % 7 == 0 ? 600 / size : 40);
        copy.columns = scratch.Between(1, 40) * (trial % 5 == 0 && copy.rows <= 40 ? 4 : 1);
        const uint64_t lines = copy.columnMajor ? copy.columns : copy.rows;
        const uint64_t length = (copy.columnMajor ? copy.rows : copy.columns) * size;
        copy.srcPitch = length + scratch.Between(0, 9);
        copy.dstRowStep = copy.rows <= 40 && scratch.Coin() ? 64 : 32;
        copy.dstStripStep = (copy.rows + scratch.Between(0, 3)) * copy.dstRowStep;
        copy.matrices = {scratch.Between(1, 2), 60000, 30001};
        copy.src = scratch.AtEnd(Space::GM, (copy.matrices.count - 1) * 30001 + (lines - 1) * copy.srcPitch + length);

        Bytes expected = scratch.before;
        for (uint64_t matrix = 0; matrix < copy.matrices.count; ++matrix) {
            for (uint64_t r = 0; r < copy.rows; ++r) {
                for (uint64_t c = 0; c < RoundUp(copy.columns, c0); ++c) {
                    const uint64_t from = copy.src.offset + matrix * 30001 + (copy.columnMajor ? c : r) * copy.srcPitch;
                    Poke(expected, kDst + matrix * 60000 + c / c0 * copy.dstStripStep + r * copy.dstRowStep, c % c0,
                         size * 8, c < copy.columns ? Peek(expected, from, copy.columnMajor ? r : c, size * 8) : 0);
                }
            }
        }
        scratch.Expect(copy, expected);
    }
}

// Dense fractals, in NZ order or in ZZ order.
isa::FractalSteps Dense(bool nz, int64_t rows, int64_t columns)
{
    return nz ? isa::FractalSteps{512, rows * 512} : isa::FractalSteps{columns * 512, 512};
}

uint64_t LineOf(const isa::FractalSteps& steps, uint64_t row, uint64_t strip)
{
    return row / 16 * steps.row + strip * steps.column + row % 16 * 32;
}

TEST_CASE("Load2D moves and transposes fractals of every width")
{
    Scratch scratch(kMemory);
    for (int trial = 0; trial < 64; ++trial) {
        CAPTURE(trial);
        const uint32_t bits = 4 << trial % 4;
        const uint32_t c0 = 256 / bits;
        isa::Load2D load{.dst = {Space::L0A, kDst}, .src = {}, .elementBits = bits, .transpose = trial % 16 >= 4};
        load.rows = scratch.Between(1, 2) * std::max(c0 / 16, 1U);
        load.columns = scratch.Between(1, 3) * std::max(16 / c0, 1U);
        load.srcSteps = Dense(scratch.Coin(), load.rows, load.columns);
        load.dstSteps = Dense(scratch.Coin(), load.DstRows() + 1, load.DstColumns() + 1);
        load.repeats = {scratch.Between(1, 2), 32768, -16384};
        load.src = scratch.AtEnd(Space::L1, load.rows * load.columns * 512);

        Bytes expected = scratch.before;
        for (uint64_t repeat = 0; repeat < load.repeats.count; ++repeat) {
            for (uint64_t r = 0; r < load.rows * 16; ++r) {
                for (uint64_t c = 0; c < load.columns * c0; ++c) {
                    const auto [i, j] = load.transpose ? std::pair(c, r) : std::pair(r, c);
                    const uint64_t from = load.src.offset - repeat * 16384 + LineOf(load.srcSteps, r, c / c0);
                    Poke(expected, kDst + repeat * 32768 + LineOf(load.dstSteps, i, j / c0), j % c0, bits,
                         Peek(expected, from, c % c0, bits));
                }
            }
        }
        scratch.Expect(load, expected);
    }
}

TEST_CASE("A transposed strip that is too long is repaired by the next, and the last one spills")
{
    Scratch scratch(kMemory);
    const isa::Load2D load{{Space::L0B, kDst}, scratch.AtEnd(Space::L1, 2048), 8, 4, 1, {512, 512}, {512, 2048}, true};
    Bytes expected = scratch.before;
    for (uint64_t r = 0; r < 64; ++r) {
        for (uint64_t c = 0; c < (r < 32 ? 16 : 32); ++c) {
            expected[kDst + r / 32 * 512 + c * 32 + r % 32] = expected[load.src.offset + r * 32 + c];
        }
    }
    scratch.Expect(load, expected);
}

std::vector<std::vector<uint64_t>> PatchMatrix(const Bytes& memory, const isa::Img2Col& load)
{
    const int64_t c0 = 256 / load.elementBits;
    const auto [height, width] = std::pair(load.height, load.width);
    std::vector<std::vector<uint64_t>> matrix;
    for (int64_t pixel = 0; pixel < height.Outputs() * width.Outputs(); ++pixel) {
        auto& row = matrix.emplace_back();
        for (int64_t first = 0; first < load.channels; first += c0) {
            const int64_t group = std::min(c0, load.channels - first);
            for (int64_t tap = 0; tap < height.filter * width.filter; ++tap) {
                const int64_t y =
                    pixel / width.Outputs() * height.stride + tap / width.filter * height.dilation - height.padBefore;
                const int64_t x =
                    pixel % width.Outputs() * width.stride + tap % width.filter * width.dilation - width.padBefore;
                const bool inside = y >= 0 && y < height.extent && x >= 0 && x < width.extent;
                for (int64_t c = 0; c < group; ++c) {
                    const int64_t index = first * height.extent * width.extent + (y * width.extent + x) * group + c;
                    row.push_back(inside ? Peek(memory, load.src.offset, index, load.elementBits) : load.padValue);
                }
            }
        }
    }
    return matrix;
}

TEST_CASE("Img2Col stores any window of the patch matrix, or its transpose")
{
    Scratch scratch(kMemory);
    const auto axis = [&] {
        return isa::WindowAxis{scratch.Between(5, 8), scratch.Between(1, 3), scratch.Between(1, 2),
                               scratch.Between(1, 2), scratch.Between(0, 2), scratch.Between(0, 2)};
    };
    for (int trial = 0; trial < 96; ++trial) {
        CAPTURE(trial);
        const uint32_t bits = 4 << trial % 4;
        const uint32_t c0 = 256 / bits;
        isa::Img2Col load{.dst = {Space::L0A, kDst}, .src = {}, .elementBits = bits, .height = axis(), .width = axis()};
        load.channels = scratch.Coin() ? c0 * scratch.Between(1, 2) : 4 * scratch.Between(1, c0 / 2);
        load.src = scratch.AtEnd(Space::L1, load.height.extent * load.width.extent * load.channels * bits / 8);
        load.padValue = scratch.random() % (uint64_t{1} << bits);
        load.transpose = scratch.Coin();
        load.mStart = scratch.Between(0, 1) * scratch.Between(0, 20);
        load.kStart = scratch.Between(0, 2) * (trial % 5 == 0 ? 3 : c0);
        load.m = scratch.Between(1, 70);
        load.k = scratch.Coin() ? c0 * scratch.Between(1, 4) : 2 * scratch.Between(1, 2 * c0);
        const uint64_t rows = DivideUp(load.transpose ? load.k : load.m, 16U);
        const uint64_t strips = DivideUp(load.transpose ? load.m : load.k, c0);
        load.dstSteps = Dense(scratch.Coin(), rows, strips);

        const auto matrix = PatchMatrix(scratch.before, load);
        Bytes expected = scratch.before;
        for (uint64_t i = 0; i < rows * 16; ++i) {
            for (uint64_t j = 0; j < strips * c0; ++j) {
                const auto [m, k] = load.transpose ? std::pair(j, i) : std::pair(i, j);
                const bool real =
                    m < load.m && k < load.k && load.mStart + m < matrix.size() && load.kStart + k < matrix[0].size();
                Poke(expected, kDst + LineOf(load.dstSteps, i, j / c0), j % c0, bits,
                     real ? matrix[load.mStart + m][load.kStart + k] : load.padValue);
            }
        }
        scratch.Expect(load, expected);
    }
}

TEST_CASE("An atomic sum of halves obeys control bit 48")
{
    Scratch scratch(kMemory);
    const isa::Burst burst{{Space::GM, kDst}, scratch.AtEnd(Space::UB, 2), 2};
    Poke(scratch.before, burst.dst.offset, 0, 16, 0x7BFF);
    Poke(scratch.before, burst.src.offset, 0, 16, 0x7BFF);
    for (const bool saturate : {false, true}) {
        scratch.modes = {.atomic = isa::Atomic::Add, .atomicType = DataType::Half, .saturate = saturate};
        Bytes expected = scratch.before;
        Poke(expected, burst.dst.offset, 0, 16, saturate ? 0x7BFF : 0x7C00);
        scratch.Expect(burst, expected);
    }
}

TEST_CASE("Atomic modes combine stores to GM, and no others")
{
    Scratch scratch(kMemory);
    for (const DataType type :
         {DataType::Int8, DataType::Int16, DataType::Int32, DataType::Half, DataType::BFloat16, DataType::Float}) {
        const uint32_t bits = BitsOf(type);
        const auto bitsOf = [&](int value) { return IsInteger(type) ? value : int64_t{Encode(type, value)}; };
        // The odd address puts an element across the edge of a page.
        isa::Burst burst{{Space::GM, kDst - 301}, scratch.AtEnd(Space::UB, 333 * bits / 8), 333 * bits / 8};
        for (const isa::Atomic atomic : {isa::Atomic::Add, isa::Atomic::Max, isa::Atomic::Min}) {
            scratch.modes = {atomic, type};
            std::vector<int> results;
            for (uint64_t i = 0; i < 333; ++i) {
                const int old = scratch.Between(0, 100) - 50;
                const int added = scratch.Between(0, 100) - 50;
                Poke(scratch.before, burst.dst.offset, i, bits, bitsOf(old));
                Poke(scratch.before, burst.src.offset, i, bits, bitsOf(added));
                results.push_back(atomic == isa::Atomic::Add
                                      ? old + added
                                      : (atomic == isa::Atomic::Max ? std::max(old, added) : std::min(old, added)));
            }
            Bytes expected = scratch.before;
            for (uint64_t i = 0; i < 333; ++i) {
                Poke(expected, burst.dst.offset, i, bits, bitsOf(results[i]));
            }
            scratch.Expect(burst, expected);
        }
        burst.dst.space = Space::L1;
        Bytes copied = scratch.before;
        std::memcpy(&copied[burst.dst.offset], &copied[burst.src.offset], burst.bytes);
        scratch.Expect(burst, copied);
    }
}

TEST_CASE("A long run of stores to GM, at any alignment, writes its bytes and no others")
{
    constexpr size_t kBytes = 400000;
    std::mt19937 random(1);
    Bytes source(kBytes);
    std::ranges::generate(source, [&] { return static_cast<uint8_t>(random() % 255); });
    Bytes result(kBytes + 1, 255);
    const memory::AddressMap host;
    const units::Context context{host, ArchitectureOf(kDefaultArchitecture), {}, BestInstructionSet()};
    const auto placeOf = [](const uint8_t& byte) {
        return isa::Address{Space::GM, reinterpret_cast<uintptr_t>(&byte)};
    };
    for (size_t at = 0, bytes = 0; at < kBytes; at += bytes) {
        bytes = std::min<size_t>(2048 + random() % 9000, kBytes - at);
        units::Execute(context, isa::Burst{placeOf(result[at]), placeOf(source[at]), bytes});
        REQUIRE(result[at + bytes] == 255);
    }
    result.pop_back();
    CHECK(result == source);
}

TEST_CASE("Threads that add to the same elements lose nothing")
{
    constexpr int kThreads = 4;
    constexpr int kRounds = 3000;
    std::vector<int32_t> sums(3000);
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (int thread = 0; thread < kThreads; ++thread) {
        threads.emplace_back([&sums, thread] {
            const memory::AddressMap host;
            const units::Context context{
                host, ArchitectureOf(kDefaultArchitecture), {isa::Atomic::Add, DataType::Int32}, BestInstructionSet()};
            const isa::Address start{Space::GM, reinterpret_cast<uintptr_t>(&sums[thread * 7])};
            for (int round = 0; round < kRounds; ++round) {
                units::Execute(context, isa::Fill{start, (sums.size() - thread * 7) * 4, {}, 4, 1});
            }
        });
    }
    threads.clear();
    CHECK(std::count(sums.begin(), sums.end(), kThreads * kRounds) == sums.size() - (kThreads - 1) * 7);
}

} // namespace
} // namespace fractile::test
