// The kernels of this file are meant for --cce-auto-sync=off.
#define FRACTILE_AUTO_SYNC 0

#include <fractile/highlevel/maths.hpp>

#include "support/classic.hpp"
#include "support/instructions.hpp"

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;

namespace {

constexpr int kCount = 64;

LocalTensor<float> Tile(uint32_t number) { return {TPosition::VECCALC, number * 2048, 512}; }

// The first four tiles are written when the body starts.
Outcome RunWithout(uint32_t architecture, const Body& body)
{
    return RunOn(architecture, KernelKind::Vector,
                 [&] {
                     Plant(Space::UB, std::vector<float>(2048, 1));
                     body();
                 },
                 1, {.hasAutoSync = false});
}

bool OnlyWarns(const Outcome& outcome, const std::string& part)
{
    return outcome.Has(FindingKind::Race, part, Severity::Warning) && !outcome.Has(FindingKind::Race);
}

} // namespace

TEST_CASE("the macro reaches a launch from plain C++")
{
    const FindingCapture capture;
    Launch(KernelKind::Vector, 1, [] {
        Duplicate(Tile(0), 1.0F, kCount);
        Tile(0).GetValue(0);
    });
    aclrtSynchronizeStream(nullptr);
    CHECK(capture.Count(FindingKind::Race, Severity::Error) == 1);
}

TEST_CASE("on 2201 a vector call must wait for the call whose result it reads")
{
    const auto run = [](uint32_t architecture, const Body& between) {
        return RunWithout(architecture, [&] {
            Muls(Tile(1), Tile(0), 2.0F, kCount);
            between();
            Adds(Tile(2), Tile(1), 1.0F, kCount);
        });
    };
    CHECK(run(2201, [] {}).Has(FindingKind::Race, "put PipeBarrier<PIPE_V> between them"));
    CHECK(run(3510, [] {}).text == "");
    CHECK(run(2201, [] { PipeBarrier<PIPE_V>(); }).text == "");
    CHECK(run(2201, [] { PipeBarrier<PIPE_ALL>(); }).text == "");
    CHECK(run(2201, [] { SetFlag<HardEvent::V_V>(0); }).text == "");
    CHECK(run(2201, [] { Order<HardEvent::V_S>(); }).text == "");
    CHECK(run(2201, [] { Order<HardEvent::V_MTE3>(); }).Has(FindingKind::Race)); // a set holds nothing back
    CHECK(run(2201, [] {
              for (uint32_t row = 0; row < 200; ++row) {
                  Abs(Tile(8)[row * 8], Tile(0), 8);
              }
          }).Has(FindingKind::Race, "Adds reads UB bytes 2048..2303 while Muls"));
}

TEST_CASE("a copy within UB and an update are such calls, and lanes that a mask leaves out are not read")
{
    CHECK(RunWithout(2201, [] {
              DataCopy(Tile(1), Tile(0), kCount);
              Axpy(Tile(1), Tile(2), 2.0F, kCount);
          }).Has(FindingKind::Race, "Axpy reads"));
    const auto masked = [](uint64_t second) {
        return RunWithout(2201, [=] {
            const uint64_t masks[][2] = {{0x5555, 0}, {second, 0}};
            Abs(Tile(1), Tile(0), masks[0], 2, {});
            Abs(Tile(2), Tile(1), masks[1], 2, {});
        });
    };
    CHECK(masked(0xAAAA).text == "");
    CHECK(masked(0xAAAB).Has(FindingKind::Race));
}

TEST_CASE("overwriting and high-level calls only warn")
{
    CHECK(OnlyWarns(RunWithout(2201,
                               [] {
                                   Abs(Tile(1), Tile(0), kCount);
                                   Duplicate(Tile(0), 3.0F, kCount);
                               }),
                    "may still be reading"));
    const auto run = [](bool before, bool after) {
        return RunWithout(2201, [=] {
            Abs(Tile(1), Tile(0), kCount);
            Abs(Tile(3), Tile(0), kCount);
            before ? PipeBarrier<PIPE_V>() : void();
            Sin(Tile(2), Tile(1), Tile(8).ReinterpretCast<uint8_t>(), kCount);
            after ? PipeBarrier<PIPE_V>() : void();
            Add(Tile(4), Tile(2), Tile(3), kCount);
        });
    };
    CHECK(run(true, true).text == "");
    CHECK(OnlyWarns(run(false, true), "Sin reads"));
    CHECK(OnlyWarns(run(false, false), "Add reads UB bytes 4096"));
}

TEST_CASE("a call of several instructions orders them itself")
{
    const auto run = [](bool waits) {
        return RunWithout(2201, [=] {
            ReduceMax(Tile(1), Tile(0), Tile(1), 512, true);
            waits ? PipeBarrier<PIPE_V>() : void();
            Abs(Tile(3), Tile(1), 1);
            Sort<float, true>(Tile(4), Tile(0), Tile(2).ReinterpretCast<uint32_t>(), Tile(5), 8);
            PipeBarrier<PIPE_V>();
            Extract(Tile(6), Tile(7).ReinterpretCast<uint32_t>(), Tile(4), 8);
        });
    };
    CHECK(run(true).text == "");
    CHECK(run(false).Has(FindingKind::Race, "while ReduceMax"));
}

TEST_CASE("scalar code needs its flags on both chips")
{
    const Gm<float> memory(std::vector<float>(kCount, 1));
    const GlobalTensor<float> gm = Bound<float>(memory);
    struct Pair {
        Body first, flag, second;
        const char* advice;
    };
    const Body get = [] { Tile(1).GetValue(3); };
    const Body set = [] { Tile(1).SetValue(3, 5); };
    const Body compute = [] { Abs(Tile(1), Tile(1), kCount); };
    const Body fetch = [&] { DataCopy(Tile(1), gm, kCount); };
    const Body store = [&] { DataCopy(gm, Tile(1), kCount); };
    const Pair pairs[] = {
        {compute, [] { Order<HardEvent::V_S>(); }, get, "HardEvent::V_S"},
        {fetch, [] { Order<HardEvent::MTE2_S>(); }, get, "HardEvent::MTE2_S"},
        {store, [] { Order<HardEvent::MTE3_S>(); }, set, "HardEvent::MTE3_S"},
        {store, [] { Order<HardEvent::MTE3_S>(); }, [&] { gm.GetValue(0); }, "HardEvent::MTE3_S"},
        {set, [] { Order<HardEvent::S_V>(); }, compute, "HardEvent::S_V"},
        {set, [] { Order<HardEvent::S_MTE2>(); }, fetch, "HardEvent::S_MTE2"},
        {set, [] { Order<HardEvent::S_MTE3>(); }, store, "HardEvent::S_MTE3"},
        {[] { ReduceSum(Tile(1), Tile(0), Tile(2), kCount); }, [] { Order<HardEvent::V_S>(); },
         [] { classic::ReadResult("GetAccVal", isa::ResultRegister::Kind::Sum, classic::Ordering::ByCompiler); },
         "HardEvent::V_S"}};
    for (const uint32_t architecture : kBothArchitectures) {
        for (const Pair& pair : pairs) {
            CAPTURE(&pair - pairs);
            const Body bare = [&] { pair.first(), pair.second(); };
            CHECK(RunWithout(architecture, bare).Has(FindingKind::Race, pair.advice));
            CHECK(RunWithout(architecture, [&] { pair.first(), pair.flag(), pair.second(); }).text == "");
            RunCleanOn(architecture, KernelKind::Vector,
                       [&] { Plant(Space::UB, std::vector<float>(2048, 1)), bare(); });
        }
    }
}

TEST_CASE("fills of GM share their bytes of UB, whatever the option")
{
    const Gm<float> memory(std::vector<float>(size_t{3} * kCount, 1));
    const GlobalTensor<float> gm = Bound<float>(memory);
    for (const uint32_t architecture : kBothArchitectures) {
        const auto twice = [&](float second, const Body& between) {
            return RunOn(architecture, KernelKind::Vector, [&] {
                Fill(gm, kCount, 1.0F);
                between();
                InitGlobalMemory(gm[kCount], kCount, second);
            });
        };
        CHECK(twice(1, [] {}).text == "");
        CHECK(twice(2, [] {}).Has(FindingKind::Race, "HardEvent::MTE3_V"));
        CHECK(twice(2, [] { PipeBarrier<PIPE_MTE3>(); }).Has(FindingKind::Race));
        CHECK(twice(2, [] { Order<HardEvent::MTE3_V>(); }).text == "");
        CHECK(twice(2, [] { PipeBarrier<PIPE_ALL>(); }).text == "");

        // V is still waiting when the second fill is issued.
        RunCleanOn(architecture, KernelKind::Vector, [&] {
            WaitFlag<HardEvent::MTE2_MTE3>(0);
            Fill(gm, kCount, 1.0F);
            Order<HardEvent::MTE3_V>();
            Fill(gm[kCount], kCount, 2.0F);
            SetFlag<HardEvent::MTE2_MTE3>(0);
        });

        const auto thenFetch = [&](bool waits) {
            return RunOn(architecture, KernelKind::Vector, [&] {
                TPipe pipe;
                Fill(gm, kCount, 1.0F);
                waits ? Order<HardEvent::MTE3_MTE2>() : void();
                TBuf<TPosition::VECCALC> buffer;
                pipe.InitBuffer(buffer, kCount * sizeof(float));
                DataCopy(buffer.Get<float>(), gm[kCount], kCount);
            });
        };
        CHECK(thenFetch(false).Has(FindingKind::Race, "HardEvent::MTE3_MTE2"));
        CHECK(thenFetch(true).text == "");
    }
}
