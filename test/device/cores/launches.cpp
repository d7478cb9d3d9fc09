// Cores, their indices and their memories.
#include <array>
#include <stdexcept>

#include <fractile/layout/refusal.hpp>

#include "support/instructions.hpp"

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;

TEST_CASE("every core runs once and knows its place")
{
    struct Shape {
        KernelKind kind;
        int cubes;
        int vectors;
    };
    const ScopedOptions options;
    for (const uint32_t threads : {1, 3}) {
        options->threads = threads;
        for (const Shape shape : {Shape{KernelKind::Cube, 1, 0}, Shape{KernelKind::Vector, 0, 1},
                                  Shape{KernelKind::MixOneVector, 1, 1}, Shape{KernelKind::MixTwoVectors, 1, 2}}) {
            constexpr int blocks = 70; // more than run at once
            using Seen = std::array<int64_t, 5>;
            std::vector<Seen> cubes(blocks * shape.cubes);
            std::vector<Seen> vectors(blocks * shape.vectors);
            RunClean(shape.kind, blocks, [&] {
                Seen& seen = (CurrentCore().kind == CoreKind::Cube ? cubes : vectors).at(GetBlockIdx());
                seen = {seen[0] + 1, GetBlockNum(), GetTaskRatio(), GetSubBlockIdx(), block_idx};
            });
            for (size_t core = 0; core < cubes.size(); ++core) {
                REQUIRE(cubes[core] == Seen{1, blocks, 1, 0, static_cast<int64_t>(core)});
            }
            for (int core = 0; core < blocks * shape.vectors; ++core) {
                REQUIRE(vectors[core] == Seen{1, blocks, shape.vectors, core % shape.vectors, core / shape.vectors});
            }
        }
    }
}

TEST_CASE("each core has its own copy of the arguments, and default modes")
{
    std::array<int, 4> seen = {};
    RunClean(KernelKind::Cube, 4, [&seen, argument = 10]() mutable {
        seen.at(GetBlockIdx()) = ++argument + (CurrentCore().modes.hf32 ? 100 : 0) + AllocMutexID();
        SetHF32Mode(true);
    });
    CHECK(seen == std::array{11, 11, 11, 11});
}

TEST_CASE("a launch that cannot start is a finding")
{
    CHECK(Run(KernelKind::Cube, 0, [] {}).Has(FindingKind::Parameter, "number of blocks is 0; it must be in 1..65535"));
    CHECK(Run(KernelKind::Cube, 65536, [] {}).status != ACL_SUCCESS);
    CHECK(SubmitAndWait(1).Has(FindingKind::Parameter, "not a kernel"));
    CHECK_THROWS_AS(GetBlockIdx(), std::logic_error);
}

TEST_CASE("on-chip arrays lie from 0 with no gaps, at the same offsets on every core")
{
    static const char declarations[3] = {};
    const auto offsetOf = [](Space space, int declaration, size_t bytes) {
        return AddressOf(space, ReserveOnChip(space, &declarations[declaration], bytes, "x")).offset;
    };
    std::array<std::array<uint64_t, 4>, 3> offsets = {};
    RunClean(KernelKind::Cube, 3, [&] {
        offsets.at(GetBlockIdx()) = {offsetOf(Space::L0A, 0, 100), offsetOf(Space::L1, 1, 64),
                                     offsetOf(Space::L0A, 2, 65024), offsetOf(Space::L0A, 0, 100)};
    });
    for (const auto& seen : offsets) {
        CHECK(seen == std::array<uint64_t, 4>{0, 0, 512, 0});
    }
    CHECK(Run(KernelKind::Cube, 2, [&] {
              offsetOf(Space::L0B, 0, 131072);
          }).Has(FindingKind::Capacity, "needs 131072 bytes, has 65536"));
}

TEST_CASE("an integer made from a pointer gives the pointer's offset back")
{
    std::array<uint64_t, 3> offsets = {};
    RunClean(KernelKind::Cube, 1, [&] {
        const auto pointer = reinterpret_cast<uintptr_t>(PointerTo({Space::L0B, 2048}));
        offsets = {AddressFromInteger(Space::L0B, pointer).offset,
                   AddressFromInteger(Space::ScaleB, pointer / 16).offset,
                   AddressFromInteger(Space::ScaleB, 96).offset};
    });
    CHECK(offsets == std::array<uint64_t, 3>{2048, 128, 96});
}

TEST_CASE("a refused layout becomes a finding, and the user's own exception reaches the launch")
{
    struct WaitsAtEnd {
        ~WaitsAtEnd() { WaitFlag<HardEvent::M_S>(0); }
    };
    const Outcome outcome = Run(KernelKind::Cube, 2, [] {
        const WaitsAtEnd guard;
        detail::Refuse("Slice: %d is odd", 3);
    });
    REQUIRE(outcome.findings.size() == 1);
    CHECK(outcome.Has(FindingKind::Parameter, "Slice: 3 is odd"));
    CHECK(outcome.findings[0].where.line == __LINE__ - 4);
    CHECK(outcome.status != ACL_SUCCESS);
    CHECK_THROWS_AS(Launch(KernelKind::Cube, 3, [] { throw std::out_of_range("own"); }), std::out_of_range);
}
