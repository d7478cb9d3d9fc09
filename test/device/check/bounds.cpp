// `bounds`, `capacity` and `alignment`, and the ranges that they work from.
#include <algorithm>
#include <random>
#include <set>

#include <fractile/runtime/raw_access.hpp>

#include "device/units/overlap.hpp"
#include "support/instructions.hpp"

using namespace fractile;
using namespace fractile::test;

namespace {

struct Drawn {
    units::Range range;
    std::set<uint64_t> bytes;
};

Drawn DrawRange(std::mt19937& random)
{
    const uint64_t start = 1000 + random() % 60;
    const uint64_t length = 1 + random() % 5;
    std::array<units::Loop, 3> loops;
    for (units::Loop& loop : loops) {
        constexpr int64_t steps[] = {0, 3, 4, 8, -8, 16, 16, 24, 64, -50};
        loop = {1 + random() % 4, steps[random() % std::size(steps)]};
    }
    Drawn drawn{units::Range::Of(InL1(start), length, loops), {}};
    for (uint64_t index = 0; index < loops[0].count * loops[1].count * loops[2].count * length; ++index) {
        uint64_t rest = index / length;
        uint64_t byte = start + index % length;
        for (const units::Loop& loop : loops) {
            byte += rest % loop.count * loop.step;
            rest /= loop.count;
        }
        drawn.bytes.insert(byte);
    }
    return drawn;
}

} // namespace

TEST_CASE("a range keeps its bytes in normal form, and Overlap is exact")
{
    std::mt19937 random(1);
    int overlaps = 0;
    constexpr int trials = 5000;
    for (int trial = 0; trial < trials; ++trial) {
        const Drawn first = DrawRange(random);
        const Drawn second = DrawRange(random);
        std::set<uint64_t> bytes;
        first.range.ForEachRun([&](uint64_t start) {
            for (uint64_t byte = 0; byte < first.range.bytes; ++byte) {
                bytes.insert(start + byte);
            }
        });
        REQUIRE(bytes == first.bytes);
        REQUIRE(first.range.span == *bytes.rbegin() - *bytes.begin() + 1);
        const bool shared = std::ranges::any_of(bytes, [&](uint64_t byte) { return second.bytes.contains(byte); });
        REQUIRE(units::Overlap(first.range, second.range) == shared);
        overlaps += shared ? 1 : 0;
    }
    CHECK(overlaps > trials / 5);
    CHECK(overlaps < trials * 4 / 5);
}

TEST_CASE("an access outside GM is a finding and moves nothing, also with checks off")
{
    const ScopedOptions options;
    for (const bool check : {true, false}) {
        options->check = check;
        const Gm<uint8_t> memory(std::vector<uint8_t>(100, 9));
        const auto store = [&](isa::Address dst, isa::Repeat lines = {}) {
            return Run(KernelKind::Vector, 1, [&] {
                Clear(InUb(0), 1024);
                Order<AscendC::HardEvent::V_MTE3>();
                Move(dst, InUb(0), 32, lines);
            });
        };
        CHECK(store(InGm(&memory[69]))
                  .Has(FindingKind::Bounds,
                       "Copy writes GM bytes 69..100 (its destination) of an allocation that has 100 bytes"));
        CHECK(store(InGm(memory.Data()) + -1).Has(FindingKind::Bounds, "bytes -1..30"));
        CHECK(store(InGm(memory.Data()), {2, -32, 32}).Has(FindingKind::Bounds));
        CHECK(store(InGm(memory.Data()), {5, INT64_MAX / 2, 32}).Has(FindingKind::Bounds, "too large to address"));
        CHECK(store(InGm(nullptr)).Has(FindingKind::Bounds, "null pointer"));
        std::vector<uint8_t> heap(32, 9);
        CHECK(store(InGm(heap.data())).Has(FindingKind::Bounds, "pass memory from aclrtMalloc"));
        const uint8_t* freed = Gm<uint8_t>(32).Data();
        CHECK(store(InGm(freed)).Has(FindingKind::Bounds, "aclrtFree has released"));
        CHECK(Run(KernelKind::Cube, 1, [&] {
                  Element(InGm(&memory[97])) = 1;
              }).Has(FindingKind::Bounds, "bytes 97..100"));
        CHECK(memory.Values() == std::vector<uint8_t>(100, 9));
        CHECK(heap[0] == 9);
        CHECK(store(InGm(&memory[68])).text == "");
    }
}

TEST_CASE("a memset of negative length is a finding that stops its core")
{
    const Gm<uint8_t> memory(100);
    const auto clear = [](void* start) { detail::AnnouncedBlock(start, -size_t{64}, detail::RawUse::Write); };
    const Outcome inGm = Run(KernelKind::Vector, 1, [&] { clear(memory.Data()); });
    CHECK((inGm.Has(FindingKind::Bounds) && inGm.status != ACL_SUCCESS));
    // Each core of a mixed kernel has a stand-in for the buffers of the other kind.
    const Outcome inL1 = Run(KernelKind::MixOneVector, 1, [&] {
        if (CurrentCore().kind == CoreKind::Vector) {
            clear(PointerTo(InL1(0)));
        }
    });
    CHECK(inL1.Has(FindingKind::Capacity));
}

TEST_CASE("a buffer may be filled exactly, and no further")
{
    const auto fill = [](KernelKind kind, isa::Address dst, uint64_t bytes) {
        return Run(kind, 1, [=] { Clear(dst, bytes); });
    };
    CHECK(fill(KernelKind::Cube, InL1(0), 512 * 1024).text == "");
    CHECK(fill(KernelKind::Cube, InL1(32), 512 * 1024).Has(FindingKind::Capacity, "L1 needs 524320 bytes, has 524288"));
    CHECK(fill(KernelKind::Cube, InL1(0) + -32, 64).Has(FindingKind::Capacity, "bytes -32..31"));
    CHECK(fill(KernelKind::Cube, InL1(8), 32)
              .Has(FindingKind::Alignment, "at L1 byte 8; it must start at a multiple of 32 bytes"));
    CHECK(fill(KernelKind::Cube, {Space::L0A, 256}, 512).Has(FindingKind::Alignment, "multiple of 512"));
    CHECK(fill(KernelKind::Vector, InUb(0), 248 * 1024).text == "");
    const Outcome reserved = fill(KernelKind::Vector, InUb(0), 256 * 1024);
    CHECK(reserved.findings.size() == 1);
    CHECK(reserved.Has(FindingKind::Capacity, "reserved", Severity::Warning));
}
