// The laws of the timing model, against closed forms in the published rates.
#include "device/timing/instructions.hpp"

namespace fractile::test {
namespace {

using AscendC::HardEvent;
using doctest::Approx;
using enum KernelKind;

constexpr double kStartUp = 6;
constexpr uint64_t kTile = 128 << 10;
constexpr double kLinesOfTile = 256;
const FittedSpeeds& kFitted = SpeedsOf(ArchitectureOf(3510)).fitted;

double TransferCycles(const FittedSpeeds& fitted, double bytes, double requests, double misses)
{
    return fitted.transfer + bytes / 128 + requests * fitted.request + misses * fitted.miss;
}

TEST_CASE("an Mmad takes a cycle for each 16 x 16 x ck, with M, N and K rounded up")
{
    struct Case {
        uint32_t architecture;
        DataType type;
        bool hf32;
        double cycles;
    };
    for (const Case& one :
         {Case{3510, DataType::Half, false, 3 * 2 * 7}, Case{2201, DataType::BFloat16, false, 3 * 2 * 7},
          Case{3510, DataType::Float, false, 3 * 2 * 104}, Case{2201, DataType::Float, false, 3 * 2 * 26},
          Case{3510, DataType::Float, true, 3 * 2 * 13}, Case{3510, DataType::Int8, false, 3 * 2 * 4},
          Case{2201, DataType::Int4, false, 3 * 2 * 2}}) {
        const double cycles = CyclesOf(one.architecture, Cube, 1, [&] {
            CurrentCore().modes.hf32 = one.hf32;
            Multiply(33, 17, 100, one.type);
        });
        CHECK(cycles == Approx(SpeedsOf(ArchitectureOf(one.architecture)).fitted.issue + kStartUp + one.cycles));
    }
}

TEST_CASE("each on-chip path has its published rate")
{
    struct Case {
        uint32_t architecture;
        Space dst;
        double rate;
    };
    for (const Case& one : {Case{3510, Space::L0A, 256}, Case{2201, Space::L0A, 256}, Case{3510, Space::L0B, 256},
                            Case{2201, Space::L0B, 128}, Case{3510, Space::Bias, 32}, Case{3510, Space::ScaleA, 32},
                            Case{2201, Space::FixBuffer, 32}}) {
        CHECK(CyclesOf(one.architecture, Cube, 1, [&] { Move(one.dst, 1024); }) ==
              Approx(SpeedsOf(ArchitectureOf(one.architecture)).fitted.issue + kStartUp + 1024 / one.rate));
    }
    CHECK(CyclesOf(3510, Vector, 1, [] { Absolute(6400); }) == Approx(kFitted.issue + kStartUp + 100));
}

TEST_CASE("pipes overlap unless a flag, a mutex or a barrier orders them")
{
    const double load = kStartUp + 256;
    const double product = kStartUp + 1024;
    const auto cyclesWith = [](void (*between)()) {
        return CyclesOf(3510, Cube, 1, [=] {
            Move(Space::L0A, 65536);
            between();
            Multiply(256, 256, 64);
        });
    };
    CHECK(cyclesWith([] {}) == Approx(2 * kFitted.issue + product));
    CHECK(cyclesWith([] { Order<HardEvent::MTE1_M>(); }) == Approx(kFitted.issue + load + product));
    CHECK(cyclesWith(AscendC::PipeBarrier<PIPE_ALL>) == Approx(2 * kFitted.issue + load + product));
    CHECK(cyclesWith([] {
              AscendC::Mutex::Lock<PIPE_MTE1>(0);
              AscendC::Mutex::Unlock<PIPE_MTE1>(0);
              AscendC::Mutex::Lock<PIPE_M>(0);
          }) == Approx(kFitted.issue + load + product));
}

TEST_CASE("scalar work bounds small instructions, and a library's flags cost more of it")
{
    const auto cyclesOfFlags = [](bool ofLibrary) {
        return CyclesOf(3510, Cube, 1, [=] {
            for (int count = 0; count < 100; ++count) {
                Issue("Set", isa::SetFlag{{Pipe::M, Pipe::FIX, 0, ofLibrary}});
                Issue("Wait", isa::WaitFlag{{Pipe::M, Pipe::FIX, 0, ofLibrary}});
            }
        });
    };
    CHECK(cyclesOfFlags(false) == Approx(200 * kFitted.issue));
    CHECK(cyclesOfFlags(true) == Approx(200 * (kFitted.issue + kFitted.library)));

    const Gm<uint8_t> values(1000);
    CHECK(CyclesOf(3510, Vector, 1, [&] {
              for (size_t index = 0; index < values.Size(); ++index) {
                  ScalarAccess("SetValue", Space::GM, &values[index], 1, ScalarUse::Write);
              }
          }) == Approx(1000 * kFitted.issue));
}

TEST_CASE("scalar code stalls at a full queue, but a wait far ahead of its set still ends")
{
    const double product = kStartUp + 1024;
    const timing::Recording recording = RecordOn(3510, Cube, 1, [] {
        for (int count = 0; count < 40; ++count) {
            Multiply(256, 256, 64);
        }
        Move(Space::L0A, 512);
    });
    const std::vector<timing::Span> spans = timing::Replay(recording, SpeedsOf(ArchitectureOf(3510))).cores[0].spans;
    CHECK(spans[40].start - spans[0].start == Approx(7 * product + kFitted.issue));

    CHECK(CyclesOf(3510, Cube, 1, [] {
              AscendC::WaitFlag<HardEvent::MTE1_M>(0);
              for (int count = 0; count < 60; ++count) {
                  Multiply(256, 256, 64);
              }
              AscendC::SetFlag<HardEvent::MTE1_M>(0);
          }) == Approx(62 * kFitted.issue + 60 * product));
}

TEST_CASE("the unit flag lets the copy out of L0C overlap the Mmad")
{
    const auto cyclesWith = [](isa::UnitFlag unitFlag) {
        return CyclesOf(3510, Cube, 1, [=] {
            Multiply(256, 256, 64, DataType::Half, unitFlag);
            if (unitFlag == isa::UnitFlag::Off) {
                Order<HardEvent::M_FIX>();
            }
            Issue("Copy", isa::Fixpipe{.dst = {Space::L1},
                                       .src = {Space::L0C},
                                       .m = 256,
                                       .n = 256,
                                       .srcStripStep = 256 * 64,
                                       .dstPitch = 1024,
                                       .unitFlag = unitFlag});
        });
    };
    CHECK(cyclesWith(isa::UnitFlag::Off) == Approx(kFitted.issue + 2 * kStartUp + 1024 + 2048));
    CHECK(cyclesWith(isa::UnitFlag::HandOver) == Approx(2 * kFitted.issue + kStartUp + 2048));
}

TEST_CASE("a transfer pays for its bytes, its lines and its misses, and a misaligned row pays more")
{
    const Gm<uint8_t> gm(1 << 20);
    const FittedSpeeds& fitted = SpeedsOf(ArchitectureOf(2201)).fitted;
    const auto secondFetch = [&](uint64_t offset, uint64_t bytes, int64_t pitch) {
        const auto cyclesOf = [&](int times) {
            return CyclesOf(2201, Cube, 1, [&] {
                for (int count = 0; count < times; ++count) {
                    Fetch(gm.Data() + offset, bytes, 64, pitch);
                }
            });
        };
        return cyclesOf(2) - cyclesOf(1);
    };
    CHECK(CyclesOf(2201, Cube, 1, [&] { Fetch(gm.Data(), kTile); }) ==
          Approx(fitted.issue + TransferCycles(fitted, kTile, kLinesOfTile, kLinesOfTile)));
    CHECK(secondFetch(0, 512, 4096) == Approx(TransferCycles(fitted, 64 * 512, 64, 0)));
    CHECK(secondFetch(128, 128, 4096) == Approx(TransferCycles(fitted, 64 * 128, 64, 0)));
    CHECK(secondFetch(32, 512, 4096) == Approx(TransferCycles(fitted, 64 * 512, 128, 0) + 64 * 15.7));
    CHECK(secondFetch(0, 512, 4096 + 128) == Approx(TransferCycles(fitted, 64 * 512, 16 + 96, 0) + 48 * 15.7));
}

TEST_CASE("cores share the bandwidth of GM and of L2, and L2 holds only so much")
{
    const Gm<uint8_t> gm(size_t{256} << 20);
    Speeds fastCores = SpeedsOf(ArchitectureOf(3510));
    fastCores.fitted = {};
    const auto read = [&](uint64_t mebibytes, int passes) {
        const timing::Recording recording = RecordOn(3510, Cube, 32, [&] {
            for (int pass = 0; pass < passes; ++pass) {
                for (uint64_t at = AscendC::GetBlockIdx() * kTile; at < mebibytes << 20; at += 32 * kTile) {
                    Fetch(gm.Data() + at, kTile);
                }
            }
        });
        return timing::Summarise(recording, timing::Replay(recording, fastCores));
    };
    const double bytes = 64 << 20;
    CHECK(read(64, 1).microseconds == Approx(0.7 + bytes / 1.6e6).epsilon(0.01));
    CHECK(read(64, 11).microseconds - read(64, 1).microseconds == Approx(10 * bytes / 4.53e6).epsilon(0.02));
    CHECK(read(64, 3).traffic.gmBytes == bytes);
    CHECK(read(256, 2).traffic.gmBytes == 8 * bytes);
}

TEST_CASE("stores stay in L2 until they are pushed out")
{
    const Gm<uint8_t> gm(size_t{192} << 20);
    const auto gmBytesOfWriting = [&](uint64_t bytes) {
        return timing::EstimateOf(RecordOn(3510, Vector, 1,
                                           [&] {
                                               for (uint64_t at = 0; at < bytes; at += kTile) {
                                                   Store(gm.Data() + at, kTile);
                                               }
                                           }))
            .traffic.gmBytes;
    };
    CHECK(gmBytesOfWriting(128 << 20) == 0);
    CHECK(gmBytesOfWriting(192 << 20) == 64 << 20);
}

TEST_CASE("blocks beyond the chip's cores run in later rounds")
{
    const auto cyclesOf = [](int64_t blocks) { return CyclesOf(3510, Cube, blocks, [] { Multiply(256, 256, 64); }); };
    const double block = kFitted.issue + kStartUp + 1024;
    const double dispatch = 0.2 * 1650;
    CHECK(cyclesOf(32) == Approx(block));
    CHECK(cyclesOf(33) == Approx(2 * block + dispatch));
    CHECK(cyclesOf(96) == Approx(3 * block + 2 * dispatch));
}

TEST_CASE("a cross-core flag makes the vector cores wait for the cube")
{
    CHECK(CyclesOf(3510, MixTwoVectors, 2, [] {
              if (CurrentCore().kind == CoreKind::Cube) {
                  Multiply(256, 256, 64);
                  AscendC::CrossCoreSetFlag<2, PIPE_M>(0);
              } else {
                  AscendC::CrossCoreWaitFlag(0);
                  Absolute(6400);
              }
          }) == Approx(2 * (kFitted.issue + kStartUp) + 1024 + kFitted.transfer + 100));
}

} // namespace
} // namespace fractile::test
