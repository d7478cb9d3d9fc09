// Where the pipes of 2201 differ from those of 3510.
#define __NPU_ARCH__ 2201 // NOLINT(bugprone-reserved-identifier): the vendor's name

#include "support/instructions.hpp"

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;

TEST_CASE("on 2201 a cross-core wait holds back every pipe, and there is no mode 4")
{
    const Gm<uint8_t> memory(32);
    RunClean(KernelKind::MixOneVector, 1, [&] {
        if (CurrentCore().kind == CoreKind::Cube) {
            CrossCoreWaitFlag<2, PIPE_FIX>(0);
            Move(InL1(0), InGm(memory.Data()), 32);
        } else {
            Clear(InGm(memory.Data()), 32);
            CrossCoreSetFlag<2, PIPE_MTE3>(0);
        }
    });
    CHECK(Run(KernelKind::MixOneVector, 1, [] {
              CrossCoreWaitFlag<2, PIPE_MTE2>(0);
              CrossCoreSetFlag<2, PIPE_FIX>(0);
              CrossCoreSetFlag<2, PIPE_MTE3>(0);
          }).Has(FindingKind::Deadlock));
    CHECK(Run(KernelKind::MixTwoVectors, 1, [] {
              CrossCoreSetFlag<4, PIPE_FIX>(0);
          }).Has(FindingKind::Flag, "has mode 4, which 2201 lacks"));
}

TEST_CASE("on 2201 the queue of MTE1 holds 32 instructions")
{
    for (const int instructions : {32, 33}) {
        CHECK(Run(KernelKind::Cube, 1, [=] {
                  WaitFlag<HardEvent::M_MTE1>(0);
                  for (int count = 0; count < instructions; ++count) {
                      Clear({Space::L0A, 0}, 512);
                  }
                  SetFlag<HardEvent::M_MTE1>(0);
              }).Has(FindingKind::Deadlock, "full with 32 instructions") == (instructions == 33));
    }
}
