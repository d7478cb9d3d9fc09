// Each way in which the cores of a mixed kernel hand data over, and the race when the wait is left out.
#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;

constexpr int64_t kBlocks = 3;
constexpr int64_t kCube = 0; // the roles in a block; the vector cores are 1 and 2

int64_t Role() { return CurrentCore().kind == CoreKind::Cube ? kCube : 1 + GetSubBlockIdx(); }
int64_t Self() { return 3 * CurrentCore().block + Role(); }

// Every core posts its number and signals. It then waits, and reads the posts of those whom `hears` names.
void CheckHandOver(void (*signal)(), void (*wait)(), bool (*hears)(int64_t core))
{
    for (const uint32_t architecture : kBothArchitectures) {
        for (const bool waits : {true, false}) {
            const ScopedOptions options;
            options->threads = waits ? 4 : 1; // on several threads, a racing kernel races on the host too
            const Gm<int32_t> posts(3 * kBlocks * 16);
            const auto body = [&] {
                const auto board = Bound<int32_t>(posts);
                board.SetValue(16 * Self(), Self() + 1);
                if (waits) {
                    DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(board);
                    signal();
                    wait();
                }
                for (int64_t core = 0; core < 3 * kBlocks; ++core) {
                    if (hears(core)) {
                        CHECK((board.GetValue(16 * core) == core + 1 || !waits));
                    }
                }
            };
            const Outcome outcome = RunOn(architecture, KernelKind::MixTwoVectors, body, kBlocks);
            CHECK_MESSAGE((waits ? outcome.findings.empty() : outcome.Has(FindingKind::Race)), outcome.text);
        }
    }
}

// A core's Set names one of its own pipes; the call for the other kind does nothing.
template <uint8_t mode>
void Signal()
{
    CrossCoreSetFlag<mode, PIPE_FIX>(7);
    CrossCoreSetFlag<mode, PIPE_MTE3>(7);
}

bool IsOfOwnBlock(int64_t core) { return core / 3 == CurrentCore().block; }
bool IsOfOwnKind(int64_t core) { return (core % 3 == kCube) == (Role() == kCube); }

TEST_CASE("mode 0 joins all cores of one kind")
{
    CheckHandOver(
        Signal<0>, [] { CrossCoreWaitFlag(7); }, IsOfOwnKind);
}

TEST_CASE("mode 1 joins the vector cores of a block")
{
    CheckHandOver([] { CrossCoreSetFlag<1, PIPE_MTE3>(7); },
                  [] {
                      if (Role() != kCube) {
                          CrossCoreWaitFlag<1>(7);
                      }
                  },
                  [](int64_t core) { return Role() != kCube && IsOfOwnBlock(core) && IsOfOwnKind(core); });
}

TEST_CASE("mode 2 joins a cube core and both its vector cores")
{
    CheckHandOver(
        Signal<2>, [] { CrossCoreWaitFlag(7); }, [](int64_t core) { return IsOfOwnBlock(core) && !IsOfOwnKind(core); });
}

TEST_CASE("mode 4 pairs a vector core's id i with the cube core's i + 16 s")
{
    const Gm<int32_t> cells(64);
    RunCleanOn(3510, KernelKind::MixTwoVectors, [&] {
        const auto board = Bound<int32_t>(cells);
        if (Role() == kCube) {
            // The second vector core's answer is passed on to the first.
            CrossCoreWaitFlag<4>(16 + 3);
            board.SetValue(16, board.GetValue(0) + 1);
            DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(board);
            CrossCoreSetFlag<4, PIPE_S>(5);
        } else if (Role() == 2) {
            board.SetValue(0, 40);
            DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(board);
            CrossCoreSetFlag<4, PIPE_S>(3);
        } else {
            CrossCoreWaitFlag<4>(5);
            board.SetValue(32, board.GetValue(16) + 1);
        }
    });
    CHECK(cells[32] == 42);
}

TEST_CASE("SyncAll joins the vector cores, or with false every core")
{
    CheckHandOver([] {}, SyncAll<>, [](int64_t core) { return Role() != kCube && IsOfOwnKind(core); });
    CheckHandOver([] {}, SyncAll<false>, [](int64_t) { return true; });
}

} // namespace
} // namespace fractile::test
