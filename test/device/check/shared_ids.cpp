// `flag`: ids that a queue and the kernel would share on a device.
#include "support/classic.hpp"
#include "support/instructions.hpp"

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;

namespace {

// Each of the three steps runs in its place, in the life of one buffer.
Outcome AroundQueue(uint32_t architecture, const Body& held, const Body& enqueued, const Body& freed)
{
    return RunOn(architecture, KernelKind::Vector, [&] {
        TPipe pipe;
        TQue<TPosition::VECIN, 1> queue;
        pipe.InitBuffer(queue, 1, 256);
        LocalTensor<float> tensor = queue.AllocTensor<float>();
        held();
        queue.EnQue(tensor);
        enqueued();
        tensor = queue.DeQue<float>();
        queue.FreeTensor(tensor);
        freed();
    });
}

void Nothing() {}

} // namespace

TEST_CASE("a hand-written id collides only while a queue holds it")
{
    const Body forth = [] { Order<HardEvent::MTE2_V>(0); };
    const Body back = [] { Order<HardEvent::V_MTE2>(0); };
    CHECK(AroundQueue(2201, forth, back, forth).text == "");
    CHECK(AroundQueue(2201, Nothing, forth, Nothing).Has(FindingKind::Flag, "holds from EnQue to DeQue"));
    CHECK(AroundQueue(2201, Nothing, Nothing, back).Has(FindingKind::Flag, "holds from FreeTensor"));
    CHECK(AroundQueue(2201, Nothing, Nothing, [] { Order<HardEvent::V_MTE2>(1); }).text == "");
    CHECK(AroundQueue(
              2201, [] { SetFlag<HardEvent::MTE2_V>(0); }, Nothing, [] { WaitFlag<HardEvent::MTE2_V>(0); })
              .Has(FindingKind::Flag, "EnQue takes the lowest free id"));
    const Outcome later = AroundQueue(3510, Nothing, forth, Nothing);
    CHECK((later.Has(FindingKind::Flag, "AllocEventID", Severity::Warning) && !later.Has(FindingKind::Flag)));
}

TEST_CASE("ids from the TPipe keep clear of the queues, if a fetched one is used at once")
{
    for (const uint32_t architecture : kBothArchitectures) {
        const Body fetched = [] {
            Order<HardEvent::MTE2_V>(GetTPipePtr()->FetchEventID(HardEvent::MTE2_V));
            Order<HardEvent::V_MTE2>(GetTPipePtr()->FetchEventID(HardEvent::V_MTE2));
        };
        CHECK(AroundQueue(architecture, fetched, fetched, fetched).text == "");
    }
    const auto keeps = [](bool reserves) {
        TEventID id = 0;
        return AroundQueue(
            2201,
            [&] {
                id = reserves ? GetTPipePtr()->AllocEventID<HardEvent::MTE2_V>()
                              : GetTPipePtr()->FetchEventID<HardEvent::MTE2_V>();
                SetFlag<HardEvent::MTE2_V>(id);
            },
            [&] { WaitFlag<HardEvent::MTE2_V>(id); }, Nothing);
    };
    CHECK(keeps(true).text == "");
    CHECK(keeps(false).Has(FindingKind::Flag, "while the kernel has that flag set"));
}

TEST_CASE("beside queues a mutex should come from AllocMutexID")
{
    const auto lock = [](bool allocates) {
        return AroundQueue(
            3510,
            [=] {
                const MutexID id = allocates ? AllocMutexID() : 0;
                Mutex::Lock<PIPE_V>(id);
                Mutex::Unlock<PIPE_V>(id);
            },
            Nothing, Nothing);
    };
    CHECK(lock(true).text == "");
    CHECK(lock(false).Has(FindingKind::Flag, "AllocMutexID", Severity::Warning));
}
