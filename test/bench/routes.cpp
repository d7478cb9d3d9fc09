// Times each route and conversion alone, beside a memcpy of as many bytes between the same two memories.
#include <algorithm>
#include <cstring>
#include <map>
#include <random>
#include <utility>

#include <fmt/format.h>

#include <fractile/numeric.hpp>

#include "bench/harness.hpp"
#include "device/memory/pages.hpp"
#include "device/units/execute.hpp"

namespace fractile::bench {
namespace {

using Format = isa::Fixpipe::Format;

constexpr int64_t kSide = 2048; // of the matrix in GM, whose tiles are taken in turn
constexpr int64_t kGmBytes = kSide * kSide * sizeof(float);
constexpr int64_t kBufferBytes = 512 << 10;

class Routes {
public:
    Routes()
    {
        uint8_t* start = memory::MapPages(2 * kGmBytes, memory::kHugePageBytes);
        Verify(start != nullptr, "no memory");
        memory::PreferHugePages(start, 2 * kGmBytes);
        std::mt19937 random;
        std::normal_distribution<float> normal;
        std::generate_n(reinterpret_cast<float*>(start), 2 * kGmBytes / sizeof(float), [&] { return normal(random); });
        for (size_t space = 0; space < kSpaceCount; ++space) {
            view_.Place(static_cast<Space>(space), start + (space == 0 ? 0 : kGmBytes + space * kBufferBytes));
        }
    }

    uint8_t* At(isa::Address address) const { return view_.At(address); }

    // `make` gives the instruction for each tile. `bytes` is the larger of what one reads and what it writes.
    template <class Make>
    void Add(const std::string& name, int64_t bytes, int64_t tiles, const Make& make, isa::Modes modes = {})
    {
        const auto first = make(0);
        isa::Address src{Space::UB, kBufferBytes / 2};
        if constexpr (requires { first.src; }) {
            src = first.src;
        }
        const auto copy = [=, this] {
            for (int64_t tile = 0; tile < tiles; ++tile) {
                const auto piece = [&](isa::Address start) {
                    return At(start + (start.space == Space::GM ? tile * bytes : 0));
                };
                std::memcpy(piece(first.dst), piece(src), bytes);
            }
        };
        const auto move = [=, this] {
            const units::Context context{view_, ArchitectureOf(kDefaultArchitecture), modes,
                                         CurrentOptions().instructionSet};
            for (int64_t tile = 0; tile < tiles; ++tile) {
                units::Execute(context, make(tile));
            }
        };
        routes_.push_back({name, bytes, tiles});
        tasks_.insert(tasks_.end(), {copy, move});
    }

    template <class Instruction>
    void AddOnChip(const std::string& name, int64_t bytes, const Instruction& instruction)
    {
        Add(name, bytes, 64, [instruction](int64_t) { return instruction; });
    }

    // Races what was added since the last call, and returns the time of each.
    std::map<std::string, double> Run()
    {
        std::map<std::string, double> times;
        const std::vector<double> seconds = Race(std::exchange(tasks_, {}), 20);
        for (size_t i = 0; const auto& [name, bytes, tiles] : std::exchange(routes_, {})) {
            const double copy = seconds[i++];
            times[name] = seconds[i++];
            Report(name, copy / times[name], {},
                   fmt::format("{} for {} KiB", Duration(times[name] / tiles), bytes >> 10));
        }
        return times;
    }

private:
    struct Route {
        std::string name;
        int64_t bytes;
        int64_t tiles;
    };

    memory::AddressMap view_;
    std::vector<Route> routes_;
    std::vector<Task> tasks_;
};

// A tile of the matrix in GM. Tiles follow each other along their shorter side, as they do along K.
isa::Address TileAt(int64_t tile, int64_t lines, int64_t length, int64_t size)
{
    const int64_t steps = kSide / std::min(lines, length);
    const auto [down, across] =
        lines < length ? std::pair(tile % steps, tile / steps) : std::pair(tile / steps, tile % steps);
    return {Space::GM, static_cast<uint64_t>((down * lines * kSide + across * length) * size)};
}

void TimeLoads(Routes& routes)
{
    for (const uint32_t size : {1, 2, 4}) {
        const int64_t depth = 128 / size;
        for (const bool columnMajor : {false, true}) {
            for (const auto& [rows, columns] : {std::pair<int64_t, int64_t>(256, depth), {depth, 256}}) {
                const auto make = [=, rows = rows, columns = columns](int64_t tile) {
                    const isa::Address src =
                        columnMajor ? TileAt(tile, columns, rows, size) : TileAt(tile, rows, columns, size);
                    return isa::NdToNz{{Space::L1},       src,         size,         uint64_t(rows),
                                       uint64_t(columns), columnMajor, kSide * size, rows * kLineBytes};
                };
                routes.Add(fmt::format("GM to L1, {} to NZ, {}-bit, {} x {}", columnMajor ? "DN" : "ND", size * 8, rows,
                                       columns),
                           rows * columns * size, kSide * kSide / rows / columns, make);
            }
        }
    }
    routes.Add("GM to UB, 256 lines of 128 bytes", 32768, 256, [](int64_t tile) {
        return isa::Burst{{Space::UB}, TileAt(tile, 256, 64, 2), 128, {256, 128, kSide * 2}};
    });
    routes.Add("UB to GM, 256 lines of 128 bytes", 32768, 256, [](int64_t tile) {
        return isa::Burst{TileAt(tile, 256, 64, 2), {Space::UB}, 128, {256, kSide * 2, 128}};
    });

    isa::Load2D load{{Space::L0B}, {Space::L1}, 16, 4, 16, {512, 2048}, {512, 2048}};
    routes.AddOnChip("L1 to L0", 32768, load);
    load.transpose = true;
    for (const uint32_t bits : {4, 8, 16, 32}) {
        load.elementBits = bits;
        load.dstSteps.column = load.DstRows() * kFractalBytes;
        routes.AddOnChip(fmt::format("L1 to L0, transposed, {}-bit", bits), 32768, load);
    }
    const isa::WindowAxis axis{28, 3, 1, 1, 1, 1};
    isa::Img2Col patches{{Space::L0A}, {Space::L1}, 16, axis, axis, 32, 0, 0, 128, 128, false, {512, 4096}};
    routes.AddOnChip("img2col, 3 x 3", 32768, patches);
    patches.transpose = true;
    routes.AddOnChip("img2col, 3 x 3, transposed", 32768, patches);
    routes.AddOnChip("fill", 32768, isa::Fill{{Space::L1}, 32768, {}, 2, 0x3C00});
    routes.AddOnChip("L1 to bias table, half to float", 4096,
                     isa::Widen{{Space::Bias}, {Space::L1}, DataType::Half, 1024});
    routes.Run();
}

void TimeCopyOuts(Routes& routes)
{
    constexpr int64_t kTile = 256;
    std::fill_n(reinterpret_cast<uint64_t*>(routes.At({Space::FixBuffer})), kTile, BitCast<uint32_t>(0.75F));
    // The bits of random floats, read as integers, would overflow nearly every result.
    constexpr isa::Address kIntegers = {Space::L0C, kTile * kTile * sizeof(float)};
    std::mt19937 random;
    std::generate_n(reinterpret_cast<int32_t*>(routes.At(kIntegers)), kTile * kTile,
                    [&] { return std::uniform_int_distribution(-300, 300)(random); });
    const auto add = [&](const char* name, QuantMode_t mode, DataType dst, DataType src, Format format = Format::ND,
                         isa::Modes modes = {}) {
        const int64_t size = BitsOf(dst) / 8;
        const auto make = [=](int64_t tile) {
            isa::Fixpipe copy{TileAt(tile, kTile, kTile, size), {Space::L0C}, dst, src, kTile, kTile, kTile * 64};
            copy.src = src == DataType::Int32 ? kIntegers : copy.src;
            copy.format = format;
            copy.dstPitch = kSide * size;
            if (format == Format::NZ) {
                copy.dst.offset = tile * kTile * kTile * size;
                copy.dstPitch = kTile * copy.StripWidth() * size;
            }
            copy.mode = mode;
            return copy;
        };
        routes.Add(fmt::format("L0C to GM, {}", name), kTile * kTile * sizeof(float), kSide * kSide / kTile / kTile,
                   make, modes);
    };
    add("NoQuant", NoQuant, DataType::Float, DataType::Float);
    add("NoQuant, DN", NoQuant, DataType::Float, DataType::Float, Format::DN);
    add("NoQuant, NZ", NoQuant, DataType::Float, DataType::Float, Format::NZ);
    add("NoQuant, atomic add", NoQuant, DataType::Float, DataType::Float, Format::ND, {isa::Atomic::Add});
    add("VQF322F32_PRE", VQF322F32_PRE, DataType::Float, DataType::Float);
    add("F322F16", F322F16, DataType::Half, DataType::Float);
    add("F322F16, DN", F322F16, DataType::Half, DataType::Float, Format::DN);
    add("F322F16, NZ", F322F16, DataType::Half, DataType::Float, Format::NZ);
    add("VQF322F16_PRE", VQF322F16_PRE, DataType::Half, DataType::Float);
    add("VDEQF16", VDEQF16, DataType::Half, DataType::Int32);
    add("F322BF16", F322BF16, DataType::BFloat16, DataType::Float);
    add("VQF322BF16_PRE", VQF322BF16_PRE, DataType::BFloat16, DataType::Float);
    add("VQS322BF16_PRE", VQS322BF16_PRE, DataType::BFloat16, DataType::Int32);
    add("VREQ8", VREQ8, DataType::Int8, DataType::Int32);
    add("VQF322B8_PRE", VQF322B8_PRE, DataType::Int8, DataType::Float);
    add("VQF322FP8_PRE", VQF322FP8_PRE, DataType::Fp8E4M3, DataType::Float);
    add("VQF322HIF8_PRE", VQF322HIF8_PRE, DataType::HiFloat8, DataType::Float);
    add("VQF322HIF8_PRE_HYBRID", VQF322HIF8_PRE_HYBRID, DataType::HiFloat8, DataType::Float);

    const auto times = routes.Run();
    for (const auto& [quantised, plain] : {std::pair("VQF322F32_PRE", "NoQuant"),
                                           {"VQF322F16_PRE", "F322F16"},
                                           {"VDEQF16", "F322F16"},
                                           {"VQF322BF16_PRE", "F322BF16"},
                                           {"VQS322BF16_PRE", "F322BF16"},
                                           {"VREQ8", "NoQuant"},
                                           {"VQF322B8_PRE", "NoQuant"},
                                           {"VQF322FP8_PRE", "NoQuant"},
                                           {"VQF322HIF8_PRE", "NoQuant"},
                                           {"VQF322HIF8_PRE_HYBRID", "NoQuant"}}) {
        const std::string route = "L0C to GM, ";
        Report(fmt::format("time of {} / time of {}", quantised, plain),
               times.at(route + quantised) / times.at(route + plain), AtMost(1.1));
    }
}

const Benchmark kRoutes("routes", "each instruction alone, memcpy time / our time", [] {
    Routes routes;
    TimeLoads(routes);
    TimeCopyOuts(routes);
});

} // namespace
} // namespace fractile::bench
