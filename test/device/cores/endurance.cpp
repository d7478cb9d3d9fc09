// A long life leaks nothing: no heap, no mapping and no thread.
#include <malloc.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <future>

#include "support/instructions.hpp"

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;

namespace {

constexpr int kHostThreads = 4;
constexpr size_t kBytes = 512;

struct Holdings {
    int64_t heapBytes = static_cast<int64_t>(mallinfo2().uordblks + mallinfo2().hblkhd);
    int64_t residentBytes = ResidentBytes();
    int64_t threads = std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});

    static int64_t ResidentBytes()
    {
        int64_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages >> pages;
        return pages * sysconf(_SC_PAGESIZE);
    }
};

// The cube core waits for its vector cores, so a launch needs several threads.
void CopyThroughUb(uint8_t* to, const uint8_t* from)
{
    if (CurrentCore().kind == CoreKind::Cube) {
        CrossCoreWaitFlag(0);
        return;
    }
    const size_t start = GetSubBlockIdx() * kBytes / 2;
    Move(InUb(0), InGm(from + start), kBytes / 2);
    Order<HardEvent::MTE2_MTE3>();
    Move(InGm(to + start), InUb(0), kBytes / 2);
    CrossCoreSetFlag<2, PIPE_MTE3>(0);
}

// A value goes to and fro between two buffers and two streams, which are all made and released here.
bool Relay(int launches, uint8_t value)
{
    aclrtStream streams[2] = {};
    aclrtEvent done = nullptr;
    uint8_t* buffers[2] = {};
    aclrtCreateEvent(&done);
    for (const int side : {0, 1}) {
        aclrtCreateStream(&streams[side]);
        aclrtMalloc(reinterpret_cast<void**>(&buffers[side]), kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
    }
    aclrtMemset(buffers[0], kBytes, value, kBytes);
    for (int launch = 0; launch < launches; ++launch) {
        const int side = launch % 2;
        Launch(KernelKind::MixTwoVectors, {1, 0, streams[side]},
               [=] { CopyThroughUb(buffers[1 - side], buffers[side]); });
        aclrtRecordEvent(done, streams[side]);
        aclrtStreamWaitEvent(streams[1 - side], done);
    }
    const bool arrived = aclrtSynchronizeEvent(done) == ACL_SUCCESS && buffers[1][kBytes - 1] == value;
    for (const int side : {0, 1}) {
        aclrtDestroyStream(streams[side]);
        aclrtFree(buffers[side]);
    }
    aclrtDestroyEvent(done);
    return arrived;
}

void RelayOnHostThreads(int relays, int launches)
{
    std::vector<std::future<bool>> results;
    results.reserve(kHostThreads);
    for (int thread = 0; thread < kHostThreads; ++thread) {
        results.push_back(std::async(std::launch::async, [=] {
            bool arrived = true;
            for (int relay = 0; relay < relays; ++relay) {
                arrived = Relay(launches, relay + thread + 1) && arrived;
            }
            return arrived;
        }));
    }
    for (std::future<bool>& result : results) {
        CHECK(result.get());
    }
}

} // namespace

TEST_CASE("ten thousand launches, on many streams and host threads, leak nothing")
{
    const FindingCapture findings;
    RelayOnHostThreads(40, 2); // fills the pools, and the list of recent frees
    const Holdings before;
    RelayOnHostThreads(250, 6);
    RelayOnHostThreads(1, 1000);
    const Holdings after;
    CHECK(findings.Text() == "");

    // The pools may still grow to what all host threads need at once. The smallest leak per launch would be 320 KB.
    constexpr int64_t kBytesOfThread = 140'000; // mostly its stack for signals
    CHECK(after.heapBytes - before.heapBytes < 200'000 + (after.threads - before.threads) * kBytesOfThread);
    CHECK(after.threads - before.threads <= 3 * kHostThreads);
    const bool sanitizerOwnsHeap = before.heapBytes == 0; // it holds freed memory back, and finds leaks itself
    CHECK((sanitizerOwnsHeap || after.residentBytes - before.residentBytes < 20'000'000));
}
