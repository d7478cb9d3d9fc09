// Relayout of a large matrix, beside memcpy of as many bytes.
#include <cstring>
#include <numeric>

#include <fractile/numeric.hpp>
#include <fractile/tensor/relayout.hpp>

#include "bench/harness.hpp"

namespace fractile::bench {
namespace {

using namespace AscendC::Te;

constexpr int kSide = 4096;

template <class To, class From>
void Compare(const char* label, std::optional<Target> target)
{
    std::vector<uint16_t> source(size_t{kSide} * kSide);
    std::vector<uint16_t> result(source.size());
    std::iota(source.begin(), source.end(), 0);
    const auto from = MakeFrameLayout<From, half>(kSide, kSide);
    const auto to = MakeFrameLayout<To, half>(kSide, kSide);
    const auto view = [](std::vector<uint16_t>& bits, const auto& layout) {
        return MakeTensor(MakeMemPtr(reinterpret_cast<half*>(bits.data())), layout);
    };
    const std::vector<double> seconds =
        Race({[&] { std::memcpy(result.data(), source.data(), source.size() * sizeof(half)); },
              [&] { Relayout(view(result, to), view(source, from)); }});
    bool same = true;
    for (int index = 0; index < kSide * kSide; ++index) {
        const auto coord = MakeCoord(index / kSide, index % kSide);
        same = same && result[to(coord)] == source[from(coord)];
    }
    Verify(same, label);
    ReportSpeedRatio(label, seconds[1], seconds[0], target);
}

void Run()
{
    Compare<NZLayoutPtn, NDLayoutPtn>("ND to NZ", AtLeast(0.5));
    Compare<NDLayoutPtn, NZLayoutPtn>("NZ to ND", {});
    Compare<ZNLayoutPtn, NDLayoutPtn>("ND to ZN, which transposes", AtLeast(0.4));
    Compare<NDLayoutPtn, ZNLayoutPtn>("ZN to ND", {});
}

const Benchmark kBenchmark("relayout", "speed on 4096 x 4096 half, as a share of memcpy's", Run);

} // namespace
} // namespace fractile::bench
