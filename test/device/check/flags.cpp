// `flag`: sets, locks and unit flags that lack their other half.
#include "support/instructions.hpp"

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;

namespace {

Outcome OnCube(void (*kernel)()) { return Run(KernelKind::Cube, 1, kernel); }

bool OnlyWarns(const Outcome& outcome)
{
    return outcome.Has(FindingKind::Flag, "", Severity::Warning) && outcome.text.find("error") == std::string::npos;
}

} // namespace

TEST_CASE("a set is a second one unless the wait is issued before it")
{
    CHECK(OnCube([] {
              SetFlag<HardEvent::M_FIX>(1);
              Order<HardEvent::M_FIX>(1);
              WaitFlag<HardEvent::M_FIX>(1);
          }).Has(FindingKind::Flag, "SetFlag<HardEvent::M_FIX>(1) sets a flag that is already set"));
    // FIX lags behind while M sets the flag three times.
    CHECK(OnCube([] {
              WaitFlag<HardEvent::MTE2_FIX>(6);
              for (int step = 0; step < 3; ++step) {
                  Order<HardEvent::M_FIX>(7);
              }
              SetFlag<HardEvent::MTE2_FIX>(6);
          }).text == "");
}

TEST_CASE("a set that cannot run until after the wait is no second one")
{
    enum class Hold { UntilAfterTheWait, UntilBeforeTheWait, ByAnotherPipe };
    const auto run = [](Hold hold) {
        return Run(KernelKind::Cube, 1, [=] {
            SetFlag<HardEvent::M_FIX>(1);
            hold == Hold::ByAnotherPipe ? WaitFlag<HardEvent::MTE1_M>(0) : WaitFlag<HardEvent::FIX_M>(0);
            SetFlag<HardEvent::M_FIX>(1);
            if (hold == Hold::UntilBeforeTheWait) {
                SetFlag<HardEvent::FIX_M>(0);
            }
            WaitFlag<HardEvent::M_FIX>(1);
            if (hold != Hold::UntilBeforeTheWait) {
                hold == Hold::ByAnotherPipe ? SetFlag<HardEvent::MTE1_M>(0) : SetFlag<HardEvent::FIX_M>(0);
            }
            WaitFlag<HardEvent::M_FIX>(1);
        });
    };
    CHECK(run(Hold::UntilAfterTheWait).text == "");
    CHECK(run(Hold::UntilBeforeTheWait).Has(FindingKind::Flag, "already set"));
    CHECK(run(Hold::ByAnotherPipe).Has(FindingKind::Flag, "already set")); // though here it runs after the wait

    // The order may lead through another core.
    RunClean(KernelKind::MixOneVector, 1, [] {
        if (CurrentCore().kind == CoreKind::Vector) {
            CrossCoreWaitFlag<2, PIPE_MTE3>(0);
            CrossCoreSetFlag<2, PIPE_MTE3>(1);
            return;
        }
        SetFlag<HardEvent::M_FIX>(1);
        CrossCoreWaitFlag<2, PIPE_M>(1);
        SetFlag<HardEvent::M_FIX>(1);
        WaitFlag<HardEvent::M_FIX>(1);
        CrossCoreSetFlag<2, PIPE_FIX>(0);
        WaitFlag<HardEvent::M_FIX>(1);
    });
}

TEST_CASE("an id out of range is named")
{
    CHECK(OnCube([] {
              SetFlag<HardEvent::M_FIX>(8);
          }).Has(FindingKind::Flag, "SetFlag: the id is 8; it must be in 0..7"));
    CHECK(OnCube([] { WaitFlag<HardEvent::M_FIX>(-1); }).Has(FindingKind::Flag, "the id is -1"));
    CHECK(OnCube([] { Mutex::Lock<PIPE_M>(32); }).Has(FindingKind::Flag, "the id is 32"));
    CHECK(OnCube([] {
              for (int id = 0; id < 29; ++id) {
                  AllocMutexID();
              }
          }).Has(FindingKind::Flag, "all 28 ids are taken"));
    CHECK(Run(KernelKind::MixTwoVectors, 1, [] {
              CrossCoreSetFlag<4, PIPE_MTE3>(16);
          }).Has(FindingKind::Flag, "has id 16"));
    CHECK(OnCube([] { CrossCoreSetFlag<0, PIPE_FIX>(0); }).Has(FindingKind::Flag, "needs a __mix__ kernel"));
}

TEST_CASE("mutex calls must pair")
{
    CHECK(OnCube([] { Mutex::Lock<PIPE_M>(1); }).Has(FindingKind::Flag, "still locked at exit"));
    CHECK(OnCube([] { Mutex::Unlock<PIPE_M>(1); }).Has(FindingKind::Flag, "is not locked"));
    CHECK(OnCube([] {
              Mutex::Lock<PIPE_M>(1);
              Mutex::Lock<PIPE_M>(1);
              Mutex::Unlock<PIPE_M>(1);
          }).Has(FindingKind::Flag, "already holds"));
}

TEST_CASE("the two irregular uses of a mutex in shipped programs only warn")
{
    CHECK(OnlyWarns(OnCube([] {
        Mutex::Lock<PIPE_MTE2>(1);
        Mutex::Unlock<PIPE_MTE1>(1);
    })));
    const Gm<float> out(256);
    CHECK(OnlyWarns(Run(KernelKind::Cube, 1, [&] {
        PrepareOperands();
        Multiply(0, 16, 16, 16);
        Mutex::Lock<PIPE_M>(0);
        Mutex::Lock<PIPE_FIX>(0);
        CopyOut(InGm(out.Data()), 0, 16, 16);
        Mutex::Unlock<PIPE_M>(0);
        Mutex::Unlock<PIPE_FIX>(0);
    })));
}

TEST_CASE("a unit flag on one side alone is reported")
{
    const Gm<float> out(256);
    CHECK(Run(KernelKind::Cube, 1, [&] {
              PrepareOperands();
              Multiply(1024, 16, 16, 16, isa::UnitFlag::HandOver);
              Order<HardEvent::M_FIX>();
              CopyOut(InGm(out.Data()), 1024, 16, 16);
          }).Has(FindingKind::Flag, "leaves L0C byte 1024 marked full"));
}

TEST_CASE("a cross-core counter holds 15, whatever the schedule")
{
    const auto run = [](int sets, int waits) {
        return Run(KernelKind::MixOneVector, 1, [=] {
            const bool onCube = CurrentCore().kind == CoreKind::Cube;
            for (int count = 0; count < (onCube ? waits : sets); ++count) {
                onCube ? CrossCoreWaitFlag(3) : CrossCoreSetFlag<2, PIPE_MTE3>(3);
            }
        });
    };
    CHECK(run(15, 0).text == "");
    CHECK(run(15, 15).text == "");
    CHECK(run(16, 0).Has(FindingKind::Flag, "a counter holds only 15"));
    CHECK(run(16, 16).Has(FindingKind::Flag, "a counter holds only 15"));
}

TEST_CASE("a cross-core flag must not be pending during a SyncAll that counts on its id")
{
    const auto run = [](uint16_t id, bool pending, bool waits) {
        return Run(KernelKind::MixTwoVectors, 2, [=] {
            if (!pending) {
                SyncAll<false>();
            }
            CrossCoreSetFlag<2, PIPE_FIX>(id);
            if (pending) {
                SyncAll<false>();
            }
            if (waits) {
                CrossCoreWaitFlag<2, PIPE_V>(id);
            }
            SyncAll<false>();
        });
    };
    for (const uint16_t id : {10, 11, 14, 15}) {
        const bool shared = id == 11 || id == 14;
        CHECK(run(id, false, true).text == "");
        CHECK(run(id, true, true).Has(FindingKind::Flag, "counts on ids 11 to 14") == shared);
        CHECK(run(id, false, false).Has(FindingKind::Flag, "counts on ids 11 to 14") == shared);
    }
}

TEST_CASE("nor may half of such a flag")
{
    CHECK(Run(KernelKind::MixTwoVectors, 1, [] {
              const bool isVector = CurrentCore().kind == CoreKind::Vector;
              if (isVector && CurrentCore().subBlock == 0) {
                  CrossCoreSetFlag<2, PIPE_MTE3>(12);
              }
              SyncAll<false>();
              if (isVector && CurrentCore().subBlock == 1) {
                  CrossCoreSetFlag<2, PIPE_MTE3>(12);
              } else if (!isVector) {
                  CrossCoreWaitFlag(12);
              }
          }).Has(FindingKind::Flag, "counts on ids 11 to 14"));
}

TEST_CASE("the modes within a block need both kinds of core")
{
    CHECK(Run(KernelKind::MixVectorOnly, 1, [] {
              CrossCoreSetFlag<1, PIPE_MTE3>(0);
          }).Has(FindingKind::Flag, "in mode 1 needs a __mix__(1, 1) or __mix__(1, 2) kernel"));
}
