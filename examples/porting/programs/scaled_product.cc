// Runs tiles::ScaledProduct on four tiles, and compares it with a plain loop.
#include <acl/acl.h>
#include <opdev/fp16_t.h>

#include <tiles/scaled_product.hpp>

#include "../../host.hpp"

int main()
{
    constexpr int kSide = 64;
    constexpr int kTile = kSide * kSide;
    constexpr int kTiles = 4;
    constexpr float kScale = 0.25F;
    const auto a = example::Random<op::fp16_t>(kTiles * kTile, -4, 4, 1);
    const auto b = example::Random<op::fp16_t>(kTiles * kTile, -4, 4, 2);

    const example::Device device;
    const example::Buffer<op::fp16_t> deviceA(a);
    const example::Buffer<op::fp16_t> deviceB(b);
    const example::Buffer<float> deviceC(kTiles * kTile);
    void* flagBase = nullptr;
    example::Check(aclrtGetHardwareSyncAddr(&flagBase), "aclrtGetHardwareSyncAddr");
    tiles::Kernel<tiles::ScaledProduct<kSide>><<<kTiles, nullptr, device.Stream()>>>(
        {deviceC.Bytes(), deviceA.Bytes(), deviceB.Bytes(), kScale}, reinterpret_cast<uint64_t>(flagBase));
    device.Synchronize();

    std::vector<float> expected;
    for (int first = 0; first < kTiles * kTile; first += kTile) {
        const auto tileOf = [&](const auto& all) {
            return std::vector(all.begin() + first, all.begin() + first + kTile);
        };
        for (const float sum : example::Product(tileOf(a), tileOf(b), kSide, kSide, kSide)) {
            expected.push_back(kScale * sum);
        }
    }
    return example::Verdict(example::Matches(deviceC.Download(), expected));
}
