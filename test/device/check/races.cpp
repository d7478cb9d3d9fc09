// `race`: each way of ordering two accesses, with and without it.
#include <functional>

#include <fractile/vector/memory/arithmetic.hpp>
#include <fractile/vector/memory/moves.hpp>

#include "support/instructions.hpp"

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;

namespace {

// `kernel(true)` is right, and `kernel(false)` has a finding with `text`, the same for every thread count.
void CheckTwins(KernelKind kind, int64_t blocks, const std::string& text, const std::function<void(bool)>& kernel,
                Severity severity = Severity::Error)
{
    const ScopedOptions options;
    std::string first;
    for (const uint32_t threads : {1, 4}) {
        options->threads = threads;
        RunClean(kind, blocks, [&] { kernel(true); });
        // A racing kernel that moved data on several threads would race here too.
        options->timingOnly = threads > 1;
        const Outcome outcome = Run(kind, blocks, [&] { kernel(false); });
        options->timingOnly = false;
        INFO(outcome.text);
        CHECK(outcome.Has(FindingKind::Race, text, severity));
        CHECK(outcome.Has(FindingKind::Race) == (severity == Severity::Error));
        if (threads == 1) {
            first = outcome.text;
        } else if (!outcome.Has(FindingKind::Uninitialised)) {
            CHECK(outcome.text == first);
        }
    }
}

bool OnCube() { return CurrentCore().kind == CoreKind::Cube; }

} // namespace

TEST_CASE("read after write, write after read and write after write")
{
    const Gm<uint8_t> memory(4096);
    const isa::Address gm = InGm(memory.Data());
    CheckTwins(KernelKind::Vector, 1, "Add reads UB bytes 0..63 while Copy may still be writing them", [&](bool right) {
        Move(InUb(0), gm, 64);
        right ? Order<HardEvent::MTE2_V>() : Order<HardEvent::MTE2_MTE3>();
        AddFloats(64, 0, 0, 16);
    });
    CheckTwins(KernelKind::Vector, 1, "put SetFlag and WaitFlag<HardEvent::V_MTE2> between them", [&](bool right) {
        Move(InUb(0), gm, 64);
        Order<HardEvent::MTE2_V>();
        AddFloats(64, 0, 0, 16);
        right ? Order<HardEvent::V_MTE2>() : PipeBarrier<PIPE_MTE2>();
        Move(InUb(32), gm, 32);
    });
    CheckTwins(KernelKind::Vector, 1, "Copy writes UB bytes 0..31 while Fill may still be writing", [&](bool right) {
        Clear(InUb(0), 64);
        right ? PipeBarrier<PIPE_ALL>() : PipeBarrier<PIPE_V>();
        Move(InUb(0), gm, 32);
    });
}

TEST_CASE("only the bytes really touched count")
{
    const Gm<uint8_t> memory(4096);
    CheckTwins(KernelKind::Vector, 1, "UB bytes", [&](bool right) {
        Issue("Fill", isa::Fill{InUb(0), 32, {8, 64}});
        Move(InUb(32), InGm(memory.Data()), right ? 32 : 33, {8, 64, 64});
    });
}

TEST_CASE("order is transitive across flags, mutexes and scalar waits")
{
    const Gm<uint8_t> memory(4096);
    CheckTwins(KernelKind::Vector, 1, "HardEvent::MTE2_MTE3", [&](bool right) {
        Mutex::Lock<PIPE_MTE2>(1);
        Move(InUb(0), InGm(memory.Data()), 64);
        Mutex::Unlock<PIPE_MTE2>(1);
        Mutex::Lock<PIPE_V>(right ? 1 : 2);
        Mutex::Unlock<PIPE_V>(right ? 1 : 2);
        Order<HardEvent::V_S>();
        Move(InGm(&memory[64]), InUb(0), 64);
    });
}

TEST_CASE("what scalar code learns does not reach an instruction that it issued before")
{
    const Gm<uint8_t> memory(4096);
    CheckTwins(KernelKind::MixOneVector, 1, "Copy", [&](bool right) {
        if (OnCube()) {
            CrossCoreWaitFlag(1);
            CrossCoreSetFlag<2, PIPE_FIX>(0);
            return;
        }
        // The store stays in its queue until the cube core answers, which is after the scalar wait.
        CrossCoreSetFlag<2, PIPE_V>(1);
        CrossCoreWaitFlag<2, PIPE_MTE3>(0);
        Move(InUb(0), InGm(memory.Data()), 64);
        if (!right) {
            Move(InGm(&memory[64]), InUb(0), 64);
        }
        Order<HardEvent::MTE2_S>();
        if (right) {
            Move(InGm(&memory[64]), InUb(0), 64);
        }
    });
}

TEST_CASE("unit flags order Mmad and the copy-out, but protect no operand")
{
    const Gm<float> out(1024);
    CheckTwins(KernelKind::Cube, 1, "HardEvent::M_MTE1", [&](bool right) {
        for (int tile = 0; tile < 3; ++tile) {
            PrepareOperands();
            // Each tile overlaps its predecessor at another offset: the bit belongs to the address.
            Multiply(tile * 1024, 32, 32, 16, isa::UnitFlag::Keep);
            Multiply(tile * 1024, 32, 32, 16, isa::UnitFlag::HandOver, isa::Mmad::Start::Accumulate);
            CopyOut(InGm(out.Data()), tile * 1024, 32, 32, isa::UnitFlag::HandOver);
            if (right) {
                Order<HardEvent::M_MTE1>();
            }
        }
    });
}

TEST_CASE("a fill and then a copy need no barrier, but two copies draw a warning")
{
    const Gm<uint8_t> memory(4096);
    CheckTwins(
        KernelKind::Cube, 1, "put PipeBarrier<PIPE_MTE2> between them",
        [&](bool right) {
            Clear(InL1(0), 1024);
            Move(InL1(0), InGm(memory.Data()), 512);
            if (right) {
                PipeBarrier<PIPE_MTE2>();
            }
            Move(InL1(256), InGm(memory.Data()), 512);
        },
        Severity::Warning);
}

TEST_CASE("scalar accesses count")
{
    const Gm<int32_t> memory(1024);
    CheckTwins(KernelKind::Vector, 1, "HardEvent::MTE2_S", [&](bool right) {
        Move(InUb(0), InGm(memory.Data()), 64);
        if (right) {
            Order<HardEvent::MTE2_S>();
        }
        Element(InUb(4));
    });
    CheckTwins(
        KernelKind::Vector, 1, "HardEvent::S_MTE3",
        [&](bool right) {
            for (int index = 0; index < 600; ++index) {
                Element(InUb(index * 4)) = index;
            }
            if (right) {
                Order<HardEvent::S_MTE3>();
            }
            Move(InGm(memory.Data()), InUb(0), 2400);
        },
        Severity::Warning);
}

TEST_CASE("the compiler orders classic accessors on vector cores alone")
{
    const Gm<int32_t> memory(std::vector<int32_t>(64, 3));
    int32_t seen = 0;
    RunClean(KernelKind::MixOneVector, 1, [&] {
        if (OnCube()) {
            CrossCoreSetFlag<2, PIPE_FIX>(0);
            return;
        }
        CrossCoreWaitFlag<2, PIPE_MTE2>(0);
        Move(InUb(0), InGm(memory.Data()), 32);
        seen = Element(InUb(0), ScalarUse::Read, true);
        Element(InUb(0), ScalarUse::Write, true) = seen + 1;
        Move(InGm(memory.Data()), InUb(0), 32);
    });
    CHECK(memory[0] == 4);
    CHECK(Run(KernelKind::Cube, 1, [&] {
              PrepareOperands();
              Multiply(0, 1, 16, 16, isa::UnitFlag::HandOver);
              CopyOut(InGm(memory.Data()), 0, 1, 16, isa::UnitFlag::HandOver);
              Element(InGm(memory.Data()), ScalarUse::Read, true);
          }).Has(FindingKind::Race, "HardEvent::FIX_S"));
}

TEST_CASE("blocks race in GM unless their tiles are apart or their stores atomic")
{
    const Gm<float> out(64 * 64);
    const auto storeTile = [&](int64_t column) {
        PrepareOperands();
        Multiply(0, 16, 16, 16, isa::UnitFlag::HandOver);
        isa::Fixpipe copy = CopyOutOf(InGm(&out[column]), 0, 16, 16, isa::UnitFlag::HandOver);
        copy.dstPitch = 64 * 4;
        Issue("Copy", copy);
    };
    CheckTwins(KernelKind::Cube, 4, "on FIX of cube core 1",
               [&](bool right) { storeTile(GetBlockIdx() * (right ? 16 : 15)); });
    CheckTwins(KernelKind::Cube, 40, "make both stores atomic", [&](bool right) {
        if (right || GetBlockIdx() != 39) {
            SetAtomicAdd<float>();
        }
        storeTile(0);
    });
}

TEST_CASE("a long hand-over through GM is judged tile by tile")
{
    constexpr int tiles = 700;
    const Gm<float> workspace(tiles * 256);
    for (const int slots : {2, tiles}) {
        CheckTwins(KernelKind::MixOneVector, 1, "CrossCoreSetFlag", [&](bool right) {
            if (OnCube()) {
                PrepareOperands();
            }
            for (int tile = 0; tile < tiles; ++tile) {
                const isa::Address slot = InGm(&workspace[tile % slots * 256]);
                const bool early = !right && tile == 300;
                if (OnCube()) {
                    if (tile >= 2) {
                        CrossCoreWaitFlag<2, PIPE_FIX>(1);
                    }
                    if (early) {
                        CrossCoreSetFlag<2, PIPE_FIX>(0);
                    }
                    Multiply(0, 16, 16, 16, isa::UnitFlag::HandOver);
                    CopyOut(slot, 0, 16, 16, isa::UnitFlag::HandOver);
                    if (!early) {
                        CrossCoreSetFlag<2, PIPE_FIX>(0);
                    }
                } else {
                    CrossCoreWaitFlag<2, PIPE_MTE2>(0);
                    Move(InUb(0), slot, 1024);
                    PipeBarrier<PIPE_MTE2>();
                    CrossCoreSetFlag<2, PIPE_MTE2>(1);
                }
            }
        });
    }
}

TEST_CASE("a cube core and its vector cores race in UB")
{
    CheckTwins(KernelKind::MixTwoVectors, 3, "on V of vector core 1", [&](bool right) {
        if (OnCube()) {
            PrepareOperands();
            Multiply(0, 16, 16, 16, isa::UnitFlag::HandOver);
            CopyOut(InUb(0, 1), 0, 16, 16, isa::UnitFlag::HandOver);
            CrossCoreSetFlag<4, PIPE_FIX>(16);
        } else if (GetSubBlockIdx() == 1) {
            right ? CrossCoreWaitFlag<4, PIPE_V>(0) : CrossCoreWaitFlag<4, PIPE_MTE3>(0);
            AddFloats(0, 0, 0, 256);
        } else {
            Clear(InUb(0), 1024);
        }
    });
}

TEST_CASE("habit: both vector cores may store the same values, with a warning")
{
    const Gm<uint8_t> memory(64);
    const ScopedOptions options;
    options->threads = 1;
    const auto run = [&](bool same) {
        return Run(KernelKind::MixTwoVectors, 1, [&] {
            if (OnCube()) {
                CrossCoreWaitFlag<4, PIPE_MTE2>(0);
                Move(InL1(0), InGm(memory.Data()), 64);
                return;
            }
            Issue("Fill", isa::Fill{InUb(0), 64, {}, 1, same ? 7 : static_cast<uint64_t>(GetSubBlockIdx())});
            Order<HardEvent::V_MTE3>();
            Move(InGm(memory.Data()), InUb(0), 64);
            CrossCoreSetFlag<4, PIPE_MTE3>(0);
        });
    };
    const Outcome same = run(true);
    CHECK(same.Has(FindingKind::Race, "the same values", Severity::Warning));
    CHECK(!same.Has(FindingKind::Race));
    CHECK(run(false).Has(FindingKind::Race));
}

TEST_CASE("habit: every core may clear the same bytes of GM from a tile that it clears each time, with no flag")
{
    const Gm<float> memory(128);
    const ScopedOptions options;
    options->threads = 1;
    const auto run = [&](uint32_t blocks, int rounds, float value, float added) {
        return Run(KernelKind::Vector, blocks, [&] {
            const LocalTensor<float> tile(TPosition::VECCALC, 0, 64);
            for (int round = 0; round < rounds; ++round) {
                Duplicate(tile, value, 64);
                if (added != 0) {
                    Adds(tile, tile, added, 64);
                }
                Order<HardEvent::V_MTE3>();
                Move(InGm(memory.Data()), InUb(0), 256);
            }
        });
    };
    const Outcome zeros = run(3, 2, 0, 0);
    CHECK((!zeros.Has(FindingKind::Race) && !zeros.Has(FindingKind::Race, "", Severity::Warning)));
    for (const auto& [value, added] : {std::pair(1.0F, 0.0F), std::pair(0.0F, 1.0F)}) {
        CHECK(run(3, 1, value, added).Has(FindingKind::Race, "writes GM"));
        CHECK(run(1, 2, value, added).Has(FindingKind::Race, "Duplicate writes UB"));
    }
}

TEST_CASE("habit: both vector cores may copy the same values to L1, with a warning")
{
    const ScopedOptions options;
    options->threads = 1;
    const auto run = [](bool same) {
        return Run(KernelKind::MixTwoVectors, 1, [&] {
            if (!OnCube()) {
                Issue("Fill", isa::Fill{InUb(0), 64, {}, 1, same ? 7 : static_cast<uint64_t>(GetSubBlockIdx())});
                Order<HardEvent::V_MTE3>();
                Move(InL1(0), InUb(0), 64);
            }
        });
    };
    const Outcome same = run(true);
    CHECK((same.Has(FindingKind::Race, "the same values", Severity::Warning) && !same.Has(FindingKind::Race)));
    CHECK(run(false).Has(FindingKind::Race));
}

TEST_CASE("streams, events and synchronise calls order launches and copies")
{
    enum class Link { None, OneStream, Event, Synchronise };
    for (const Link link : {Link::None, Link::OneStream, Link::Event, Link::Synchronise}) {
        const Gm<int32_t> memory(8);
        aclrtStream first = nullptr;
        aclrtStream second = nullptr;
        aclrtEvent event = nullptr;
        aclrtCreateStream(&first);
        aclrtCreateStream(&second);
        aclrtCreateEvent(&event);
        aclrtStream last = link == Link::OneStream ? first : second;
        const FindingCapture capture;
        Launch(KernelKind::Vector, {1, 0, first}, [&] { Element(InGm(memory.Data())) = 1; });
        aclrtRecordEvent(event, first);
        if (link == Link::Event) {
            aclrtStreamWaitEvent(second, event);
        } else if (link == Link::Synchronise) {
            aclrtSynchronizeEvent(event);
        }
        Launch(KernelKind::Vector, {1, 0, last}, [&] { Element(InGm(&memory[1])) = Element(InGm(memory.Data())); });
        CHECK(capture.Count(FindingKind::Race) == (link == Link::None ? 1 : 0));

        int32_t value = 0;
        void* pinned = nullptr;
        aclrtMallocHost(&pinned, 4);
        aclrtMemcpyAsync(pinned, 4, &memory[1], 4, ACL_MEMCPY_DEVICE_TO_HOST, last);
        aclrtMemcpy(&value, 4, &memory[2], 4, ACL_MEMCPY_DEVICE_TO_HOST);
        CHECK(capture.Text().find("aclrtMemcpy") == std::string::npos);
        aclrtMemcpy(&value, 4, &memory[1], 4, ACL_MEMCPY_DEVICE_TO_HOST);
        CHECK(capture.Text().find("call aclrtSynchronizeStream first") != std::string::npos);
        aclrtSynchronizeDevice();
        const size_t before = capture.Findings().size();
        aclrtMemset(memory.Data(), 32, 0, 32);
        CHECK(capture.Findings().size() == before);
        aclrtFreeHost(pinned);
        aclrtDestroyEvent(event);
        aclrtDestroyStream(first);
        aclrtDestroyStream(second);
    }
}

TEST_CASE("a race that both vector cores of a block have is shown on the first, whichever had it first")
{
    const Gm<float> memory(64);
    const Outcome outcome = Run(KernelKind::MixTwoVectors, 1, [&] {
        if (OnCube()) {
            return;
        }
        for (const int64_t turn : {1, 0}) {
            if (GetSubBlockIdx() == turn) {
                Move(InUb(0), InGm(memory.Data()), 256);
                Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, 64), 1.0F, 64);
            }
            CrossCoreSetFlag<1, PIPE_V>(0);
            CrossCoreWaitFlag<1>(0);
        }
    });
    INFO(outcome.text);
    CHECK(outcome.text.find("on MTE2 of vector core 0") != std::string::npos);
}
