// Allocations stay apart, zeroed and guarded when they are so many that they share pages.
#include <algorithm>
#include <random>

#include <fractile/runtime/device.hpp>

#include "device/memory/global_memory.hpp"
#include "support/instructions.hpp"

using namespace fractile;
using namespace fractile::test;

TEST_CASE("among thousands of allocations that come and go, each is new, apart from the others, and found")
{
    memory::GlobalMemory gm;
    std::mt19937 random(3);
    std::vector<std::pair<uint8_t*, uint64_t>> live;
    size_t faults = 0;
    for (int step = 0; step < 30000; ++step) {
        if (step > 3000 && random() % 2 == 0) {
            std::swap(live[random() % live.size()], live.back());
            const auto [start, bytes] = live.back();
            live.pop_back();
            faults += std::count(start, start + bytes, 0) != 0 || !gm.Free(start, memory::Owner::Device) ||
                      gm.Free(start, memory::Owner::Device) || !gm.Near(InGm(start).offset).value().freed;
            continue;
        }
        const uint64_t bytes = 1 + random() % (step % 100 == 0 ? 100'000 : 700);
        auto* start = static_cast<uint8_t*>(gm.Allocate(bytes, memory::Owner::Device, 0));
        REQUIRE(start != nullptr);
        faults += InGm(start).offset % 512 != 0 || std::ranges::count(start, start + bytes, 0) != int64_t(bytes);
        std::fill_n(start, bytes, 1);
        live.emplace_back(start, bytes);
    }
    for (const auto& [start, bytes] : live) {
        const uint64_t address = InGm(start).offset;
        for (const uint64_t near : {address - 64, address, address + bytes - 1, address + bytes + 63}) {
            const memory::Allocation found = gm.Near(near).value();
            faults += found.start != address || found.bytes != bytes || found.freed;
        }
    }
    CHECK(faults == 0);
}

TEST_CASE("an overrun and a use after free are findings behind thousands of other allocations")
{
    Device device(kTarget.version);
    std::vector<uint8_t*> blocks(3000);
    std::ranges::generate(blocks, [&] { return device.Allocate<uint8_t>(64); });
    const auto textOfStoreTo = [&](uint8_t* start) {
        device.Run([&] { Launch(KernelKind::Vector, 1, [=] { Clear(InGm(start), 64); }); });
        const std::vector<Finding> findings = device.TakeFindings();
        return findings.empty() ? "" : findings.front().text;
    };
    CHECK(textOfStoreTo(blocks[2500]) == "");
    CHECK(textOfStoreTo(blocks[2500] + 128).ends_with("128..191 (its destination) of an allocation that has 64 bytes"));
    device.Run([&] { aclrtFree(blocks[2500]); });
    device.Allocate<uint8_t>(64);
    CHECK(textOfStoreTo(blocks[2500]).find("aclrtFree has released") != std::string::npos);
}
