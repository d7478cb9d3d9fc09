// A group of cube cores that serves the messages of vector cores, and stores that several blocks share.
#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using Integers = std::vector<int32_t>;

struct Request {
    CubeGroupMsgHead head;
    int32_t value;
    int32_t* result;
    uint8_t unused[48];
};

struct Server {
    int32_t factor;
};

template <class Object, class Message>
struct Multiply {
    static void Init(Multiply& /*callback*/, Object& server, uint8_t* tiling) { server.factor = *tiling; }

    static void Call(Object& server, Message* request, CubeResGroupHandle<Message>& handle)
    {
        WriteGmByPassDCache(request->result, server.factor * request->value + static_cast<int32_t>(GetBlockIdx()));
        handle.FreeMessage(request);
    }
};

TEST_CASE("two cube cores of three answer six vector cores, in more rounds than a queue has places")
{
    constexpr int32_t kRounds = 6;
    const Gm<uint8_t> tiling(Bytes{10});
    const ScopedOptions options;
    for (const uint32_t threads : {1, 4}) {
        options->threads = threads;
        const Gm<uint8_t> workspace(4096);
        const Gm<int32_t> results(size_t{6} * kRounds * 16);
        const auto kernel = [&] {
            KfcWorkspace queues(workspace.Data());
            auto handle = CreateCubeResGroup<1, Server, Multiply, Request>(queues, 2, 4, 6, tiling.Data());
            CHECK(queues.GetKfcWorkspace() == workspace.Data() + sizeof(Request) * 4 * 6);
            if (ActsAs(CoreKind::Cube)) {
                return;
            }
            const auto core = static_cast<uint8_t>(GetBlockIdx());
            handle.AssignQueue(core);
            for (int32_t round = 0; round < kRounds; ++round) {
                int32_t* result = &results[(size_t{core} * kRounds + round) * 16];
                if (core == 1 && round == 2) {
                    handle.PostFakeMsg(handle.AllocMessage());
                    continue;
                }
                const Request request{{CubeMsgState::VALID, core}, core + round, result, {}};
                handle.Wait(handle.PostMessage(handle.AllocMessage(), request));
                CHECK(ReadGmByPassDCache(result) == 10 * (core + round) + 1 + core / 3);
            }
            handle.SetQuit(handle.AllocMessage());
        };
        RunCleanOn(2201, KernelKind::MixTwoVectors, kernel, 3);
        CHECK(results[size_t{kRounds + 2} * 16] == 0);
    }
}

TEST_CASE("each misuse of a group of cube cores is a finding")
{
    const Gm<uint8_t> tiling(1);
    const auto run = [&](uint8_t blockSize, void (*use)(CubeResGroupHandle<Request>&)) {
        const Gm<uint8_t> workspace(4096);
        return RunOn(2201, KernelKind::MixTwoVectors, [&] {
            KfcWorkspace queues(workspace.Data());
            auto handle = CreateCubeResGroup<1, Server, Multiply, Request>(queues, 0, blockSize, 2, tiling.Data());
            ActsAs(CoreKind::Vector) ? use(handle) : void();
        });
    };
    const auto idle = [](CubeResGroupHandle<Request>& /*handle*/) {};
    CHECK(run(4, idle).Has(FindingKind::Parameter, "blockSize is 4; it must be in 2..2"));
    CHECK(run(1, idle).Has(FindingKind::Parameter, "blockSize is 1; it must be a multiple of 2"));
    CHECK(run(2, [](CubeResGroupHandle<Request>& handle) {
              handle.AllocMessage();
              handle.AssignQueue(static_cast<uint8_t>(GetBlockIdx()));
              handle.SetQuit(handle.AllocMessage());
          }).Has(FindingKind::Parameter, "call AssignQueue first"));
}

TEST_CASE("blocks may all store one whole result, but neither different ones nor the same part of one")
{
    const ScopedOptions options;
    options->threads = 1;
    const auto store = [](size_t elements, bool differ) {
        const Gm<int32_t> result(elements);
        const auto kernel = [&] {
            const auto row = At<int32_t>(TPosition::VECOUT);
            Duplicate(row, differ ? static_cast<int32_t>(GetBlockIdx()) : 7, 64);
            PipeBarrier<PIPE_ALL>();
            DataCopy(Bound<int32_t>(result), row, 64);
        };
        return RunOn(2201, KernelKind::Vector, kernel, 4);
    };
    const Outcome same = store(64, false);
    CHECK((same.Has(FindingKind::Race, "the same values", Severity::Warning) && !same.Has(FindingKind::Race)));
    CHECK(store(64, true).Has(FindingKind::Race));
    CHECK(store(256, false).Has(FindingKind::Race));
}

} // namespace
} // namespace fractile::test
