// The checker forgets nothing: a race is found however much stands between its two halves.
#include <algorithm>
#include <random>
#include <set>

#include "device/check/race/touch_index.hpp"
#include "support/instructions.hpp"

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;

namespace {

constexpr uint64_t kCopies = 3000;

// Each of the first kCopies multiples of 64 once, 0 first, in an order that leaves no neighbours to merge.
uint64_t Scattered(uint64_t copy) { return copy * 1031 % kCopies * 64; }

// Keeps the compiler from peeling a loop, which would give its first turns call sites of their own.
int Opaque(int value)
{
    asm volatile("" : "+r"(value));
    return value;
}

} // namespace

TEST_CASE("a race is found behind thousands of small copies, and none in the gaps between them")
{
    const Gm<uint8_t> memory(kCopies * 64);
    for (const uint64_t offset : {Scattered(0), Scattered(kCopies / 2), Scattered(0) + 32}) {
        const Outcome onChip = Run(KernelKind::Vector, 1, [&] {
            for (uint64_t copy = 0; copy < kCopies; ++copy) {
                Move(InUb(Scattered(copy)), InGm(memory.Data()), 32);
            }
            AddFloats(kCopies * 64, offset, offset, 8);
        });
        CHECK(onChip.Has(FindingKind::Race) == (offset % 64 == 0));
        const Outcome inGm = Run(KernelKind::Vector, 1, [&] {
            Clear(InUb(0), 32);
            Order<HardEvent::V_MTE3>();
            for (uint64_t copy = 0; copy < kCopies; ++copy) {
                Move(InGm(&memory[Scattered(copy)]), InUb(0), 32);
            }
            Move(InUb(64), InGm(&memory[offset]), 32);
        });
        CHECK(inGm.Has(FindingKind::Race) == (offset % 64 == 0));
    }
}

TEST_CASE("a race between two blocks is reported behind hundreds of others in the same place")
{
    const Gm<uint8_t> memory(64);
    const ScopedOptions options;
    options->threads = 1;
    const Outcome outcome = Run(KernelKind::Vector, 300, [&] {
        const isa::Fill fill{.dst = InGm(memory.Data()), .bytes = 32, .value = 1};
        if (GetBlockIdx() == 298) {
            Issue("First", fill);
        } else if (GetBlockIdx() == 299) {
            Issue("Second", fill);
        } else {
            Issue("Other", fill);
        }
    });
    CHECK(outcome.Has(FindingKind::Race, "Second, on MTE3 of vector core 299, writes GM bytes 0..31 of a 64-byte "
                                         "allocation while First"));
}

TEST_CASE("a store through a reference counts, however long it was held and wherever in the element it lands")
{
    const Gm<int32_t> in(1000);
    const Gm<int32_t> out(8);
    const ScopedOptions options;
    options->threads = 1;
    for (const bool stores : {false, true}) {
        CHECK(Run(KernelKind::Vector, 2, [&] {
                  int32_t& sum = Element(InGm(out.Data()));
                  int32_t total = 1;
                  for (size_t index = 0; index < in.Size(); ++index) {
                      total += Element(InGm(&in[index]));
                  }
                  sum += stores ? total : 0;
              }).Has(FindingKind::Race) == stores);
        CHECK(Run(KernelKind::Vector, 2, [&] {
                  Element<std::array<int32_t, 8>>(InGm(out.Data()))[7] += stores ? 1 : 0;
              }).Has(FindingKind::Race) == stores);
    }
}

TEST_CASE("the index finds exactly the accesses that share a byte")
{
    std::mt19937 random(5);
    const auto anyRange = [&] {
        const int64_t pitch = std::array{0, 64, 64, 96, 128}[random() % 5];
        return units::Range::Of({Space::GM, random() % 4000}, 1 + random() % 20,
                                {units::Loop{1 + random() % 9, pitch}, units::Loop{1 + random() % 2, 10 * pitch}});
    };
    const auto bytesOf = [](const units::Range& range) {
        std::vector<bool> bytes(8000);
        range.ForEachRun([&](uint64_t offset) { std::fill_n(bytes.begin() + offset, range.bytes, true); });
        return bytes;
    };
    std::vector<check::Touch> touches;
    std::vector<uint32_t> members;
    for (uint32_t position = 0; position < 300; ++position) {
        touches.push_back({anyRange()});
        members.push_back(position);
    }
    const check::TouchIndex index(touches, members);
    for (int query = 0; query < 200; ++query) {
        const units::Range range = anyRange();
        const std::vector<bool> wanted = bytesOf(range);
        std::set<uint32_t> expected;
        for (const uint32_t position : members) {
            touches[position].range.ForEachRun([&](uint64_t offset) {
                const auto run = wanted.begin() + static_cast<ptrdiff_t>(offset);
                if (std::count(run, run + static_cast<ptrdiff_t>(touches[position].range.bytes), true) != 0) {
                    expected.insert(position);
                }
            });
        }
        std::set<uint32_t> found;
        index.ForEachOverlap(
            touches, range, [](const auto& /*some*/) { return true; },
            [&](uint32_t position) { return !found.insert(position).second; });
        CHECK(found == expected);
    }
}

TEST_CASE("a flag that stays set over hundreds of stores still orders those before it, and no others")
{
    const Gm<uint8_t> memory(1000 * 32);
    for (const int row : {0, 1}) {
        CHECK(Run(KernelKind::Vector, 1, [&] {
                  Clear(InUb(0), 32);
                  Order<HardEvent::V_MTE3>();
                  for (int store = 0; store < 1000; ++store) {
                      Move(InGm(&memory[store * 32]), InUb(0), 32);
                      if (store == 0) {
                          SetFlag<HardEvent::MTE3_MTE2>(0);
                      }
                  }
                  WaitFlag<HardEvent::MTE3_MTE2>(0);
                  Move(InUb(64), InGm(&memory[row * 32]), 32);
              }).Has(FindingKind::Race) == (row == 1));
    }
}

TEST_CASE("a copy that queues over hundreds of stores still follows those that scalar code had waited for")
{
    const Gm<uint8_t> memory(1000 * 32);
    const ScopedOptions options;
    options->threads = 1; // so MTE2 of block 0 waits until that block has issued everything
    for (const int row : {0, 1}) {
        const Outcome outcome = Run(KernelKind::MixVectorOnly, 2, [&] {
            CrossCoreSetFlag<0, PIPE_MTE3>(0);
            if (GetBlockIdx() == 1) {
                return;
            }
            Clear(InUb(0), 32);
            Order<HardEvent::V_MTE3>();
            for (int store = 0; store < 1000; ++store) {
                Move(InGm(&memory[Opaque(store) * 32]), InUb(0), 32);
                if (Opaque(store) == 0) {
                    SetFlag<HardEvent::MTE3_S>(0);
                } else if (Opaque(store) == 1) {
                    CrossCoreWaitFlag<0, PIPE_MTE2>(0);
                    WaitFlag<HardEvent::MTE3_S>(0);
                    Move(InUb(64), InGm(&memory[row * 32]), 32);
                    Order<HardEvent::MTE3_S>(); // now only the queued copy's clock tells the first two stores apart
                }
            }
        });
        CHECK_MESSAGE(outcome.Has(FindingKind::Race) == (row == 1), outcome.text);
    }
}

TEST_CASE("a call that has repeated itself many times is still checked in full")
{
    enum class Slip { None, Race, Unwritten, PastTheEnd };
    const Gm<float> memory(64);
    for (const Slip slip : {Slip::None, Slip::Race, Slip::Unwritten, Slip::PastTheEnd}) {
        const Outcome outcome = Run(KernelKind::Vector, 1, [&] {
            for (int round = 0; round < 50; ++round) {
                const Slip now = round == 40 ? slip : Slip::None;
                Move(InUb(0), InGm(memory.Data()), 128);
                if (now != Slip::Race) {
                    Order<HardEvent::MTE2_V>();
                }
                AddFloats(256, 0, now == Slip::Unwritten ? 32 : now == Slip::PastTheEnd ? 1 << 18 : 0, 32);
                Order<HardEvent::V_MTE3>();
                Move(InGm(&memory[32]), InUb(256), 128);
                Order<HardEvent::MTE3_MTE2>();
            }
        });
        CHECK(outcome.Has(FindingKind::Race) == (slip == Slip::Race));
        CHECK(outcome.Has(FindingKind::Uninitialised) == (slip == Slip::Unwritten));
        CHECK(outcome.Has(FindingKind::Capacity) == (slip == Slip::PastTheEnd));
    }
}
