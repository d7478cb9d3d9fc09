// The Mmad instruction alone, on operands that are already in L0A and L0B.
#include <cstring>

#include <fmt/format.h>

#include <fractile/arch/table.hpp>

#include "bench/peers.hpp"
#include "device/memory/card.hpp"
#include "device/units/execute.hpp"

namespace fractile::bench {
namespace {

constexpr uint32_t kSide = 256;
constexpr uint32_t kDepthBytes = 128; // with kSide, half of L0A and of L0B
constexpr GemmShape kPeerShape = {1024, 1024, 1024};

void RaceMmad(DataType type, bool scaled, const Task& peer)
{
    if (!peer) {
        return;
    }
    memory::GlobalMemory gm;
    memory::Card card(gm, 0);
    const memory::Card::InUse inUse(card);
    const memory::CoreMemory core(memory::Purpose::CubeCore);
    memory::AddressMap view;
    for (const Space space : {Space::L0A, Space::L0B, Space::L0C, Space::ScaleA, Space::ScaleB}) {
        constexpr int kOrdinaryInEveryType = 0x3A;
        constexpr int kScaleOfOne = 127;
        const bool holdsScales = space == Space::ScaleA || space == Space::ScaleB;
        view.Place(space, core.BaseOf(space));
        std::memset(core.BaseOf(space), holdsScales ? kScaleOfOne : kOrdinaryInEveryType,
                    memory::CoreMemory::BytesOf(space));
    }
    const units::Context context = {view, ArchitectureOf(kDefaultArchitecture), {}, CurrentOptions().instructionSet};
    isa::Mmad mmad = {.c = {Space::L0C, 0},
                      .a = {Space::L0A, 0},
                      .b = {Space::L0B, 0},
                      .aType = type,
                      .bType = type,
                      .m = kSide,
                      .n = kSide,
                      .k = kDepthBytes * 8 / BitsOf(type),
                      .scaled = scaled};
    const int64_t steps = kPeerShape.k / mmad.k;
    const auto accumulate = [&] {
        for (int64_t step = 0; step < steps; ++step) {
            mmad.start = step == 0 ? isa::Mmad::Start::Zero : isa::Mmad::Start::Accumulate;
            units::Execute(context, mmad);
        }
    };
    const std::vector<double> seconds = Race({accumulate, peer});
    const double ours = 2e-9 * kSide * kSide * kPeerShape.k / seconds[0];
    const double theirs = 2e-9 * kPeerShape.m * kPeerShape.n * kPeerShape.k / seconds[1];
    Report(fmt::format("{}{}, k = {}", scaled ? "MX " : "", NameOf(type), mmad.k), ours / theirs, {},
           fmt::format("{:.0f} against {:.0f} GOP/s", ours, theirs));
}

const Benchmark kMmad("mmad", "one 256 x 256 Mmad, our rate / the peer's at 1024 cubed", [] {
    const Task sgemm = OpenBlasSgemm(kPeerShape);
    for (const DataType type : {DataType::Float, DataType::Half, DataType::BFloat16, DataType::HiFloat8}) {
        RaceMmad(type, false, sgemm);
    }
    RaceMmad(DataType::Fp8E4M3, true, sgemm);
    RaceMmad(DataType::Fp4E2M1, true, sgemm);
    const Task int8Gemm = OneDnnInt8Gemm(kPeerShape);
    RaceMmad(DataType::Int8, false, int8Gemm);
    RaceMmad(DataType::Int4, false, int8Gemm);
});

} // namespace
} // namespace fractile::bench
