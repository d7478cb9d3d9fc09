// The sparse load and product of 2201, against plain loops.
#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using enum TPosition;

constexpr KernelKind kCube = KernelKind::Cube;
constexpr uint32_t kIndicesInL1 = 32768;

// The typed calls compile for 2201 alone, and this file is compiled once.
void Load(uint32_t dst, uint16_t first, uint8_t count)
{
    classic::LoadSparse("LoadDataWithSparse", At<int8_t>(B2, dst).Untyped(), At<int8_t>(B1).Untyped(),
                        At<uint8_t>(B1, kIndicesInL1).Untyped(), first, count);
}

void Multiply(uint32_t right, const MmadParams& params)
{
    classic::Multiply("MmadWithSparse", classic::Factors::SparseRight, At<int32_t>(CO1).Untyped(),
                      At<int8_t>(A2).Untyped(), At<int8_t>(B2, right).Untyped(), nullptr, params);
}

void AwaitLoads()
{
    SetFlag<HardEvent::MTE1_M>(0);
    WaitFlag<HardEvent::MTE1_M>(0);
}

TEST_CASE("a sparse product pairs each weight with the column of A that its index names")
{
    Dice dice(1);
    for (int round = 0; round < 20; ++round) {
        const uint16_t m = dice(2, 40);
        const uint16_t n = dice(1, 40);
        const uint16_t k = 4 * dice(1, 48);
        const size_t first = dice(0, 2);
        const uint32_t right = 512 * dice(0, 3);
        const bool fromZero = round % 2 == 0;
        const auto indices = dice.Numbers<uint8_t>(8192, 0, 2);
        Bytes packed(indices.size() / 4);
        for (size_t at = 0; at < indices.size(); ++at) {
            packed[at / 4] |= indices[at] << at % 4 * 2;
        }
        RunCleanOn(2201, kCube, [&] {
            const auto a = Plant(Space::L0A, dice.Numbers<int8_t>(16384, -128, 127));
            const auto weights = Plant(Space::L1, dice.Numbers<int8_t>(indices.size(), -128, 127));
            const auto old = Plant(Space::L0C, dice.Numbers<int32_t>(4096, -99, 99));
            Plant(Space::L1, packed, kIndicesInL1);
            Load(right, first, Up(n, 16) * Up(k / 2, 32) / 512);
            AwaitLoads();
            Multiply(right, {m, n, k, 0, false, fromZero});
            const auto c = Contents<int32_t>(Space::L0C, 4096);
            size_t wrong = 0;
            for (size_t cell = 0; cell < size_t{m} * n; ++cell) {
                const size_t place = Nz(cell / n, cell % n, m, 16);
                int32_t sum = fromZero ? 0 : old[place];
                for (size_t kept = 0; kept < k / 2U; ++kept) {
                    const size_t at = first * 512 + Nz(cell % n, kept, n, 32);
                    sum += weights[at] * a[Zz(cell / n, kept / 2 * 4 + kept % 2 + indices[at], k, 32)];
                }
                wrong += c[place] == sum ? 0 : 1;
            }
            CHECK(wrong == 0);
        });
    }
}

TEST_CASE("the indices are checked like the weights")
{
    const Gm<int32_t> result(256);
    const auto product = [&](uint8_t indices, const Body& load, uint16_t m = 16) {
        return [=, &result] {
            Plant(Space::L0A, Bytes(1024, 1));
            Plant(Space::L1, Bytes(512, 1));
            Plant(Space::L1, Bytes(128, indices), kIndicesInL1);
            load();
            Multiply(0, {m, 16, 64, 0, false, true});
            PipeBarrier<PIPE_ALL>();
            Fixpipe(Bound<int32_t>(result), At<int32_t>(CO1), {16, m, 16, 16, false});
        };
    };
    const Body sparse = [] { Load(0, 0, 1), AwaitLoads(); };
    const Body dense = [] { LoadData(At<int8_t>(B2), At<int8_t>(B1), {0, 1, 1, 0, 0, false, 0}), AwaitLoads(); };
    RunCleanOn(2201, kCube, product(0, sparse));
    CHECK(result.Values() == std::vector<int32_t>(256, 32));
    RequireFinding(2201, kCube, FindingKind::Uninitialised, "", product(0, dense));
    RequireRefusal(2201, kCube, "index", product(3, sparse));
    RequireRefusal(2201, kCube, "m is 1", product(0, sparse, 1));
    RequireFinding(2201, kCube, FindingKind::Race, "MTE1_M", product(0, [] { Load(0, 0, 1); }));
}

} // namespace
} // namespace fractile::test
