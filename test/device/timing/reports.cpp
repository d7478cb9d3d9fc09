// What --profile prints, what --trace writes, and what events report.
#include <filesystem>
#include <fstream>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "device/report/output_file.hpp"
#include "device/report/xml.hpp"
#include "device/timing/instructions.hpp"
#include "device/timing/profile.hpp"
#include "device/timing/timeline.hpp"

namespace fractile::test {
namespace {

using AscendC::HardEvent;
using doctest::Approx;

bool Has(const std::string& text, const std::string& part) { return text.find(part) != text.npos; }

void TakeTurns(const uint8_t* source);

template <class Body>
timing::Recording RecordWithOrigins(int64_t blocks, Body body)
{
    return timing::Record([&] { Launch(KernelKind::Cube, blocks, body); }, {timing::Recording::Detail::WithOrigins});
}

TEST_CASE("a profile has the vendor's columns, says that it is an estimate, and names the lines that stall")
{
    const Gm<uint8_t> gm(1 << 20);
    const timing::Recording recording = RecordWithOrigins(32, [&] { TakeTurns(gm.Data()); });
    const timing::Schedule schedule = timing::Replay(recording, SpeedsOf(ArchitectureOf(3510)));
    const std::string text = timing::ProfileOf(1, recording, schedule).profile;
    for (const char* part :
         {"estimated", "Task Duration(us)", "Block Num", "aicore_time(us)", "aic_mac_time(us)", "aic_mac_ratio",
          "aic_scalar_ratio", "aic_mte1_ratio", "aic_mte2_ratio", "aic_fixpipe_ratio", "of the chip's peak",
          "The pipes wait for one another", "a<&\"b.asc:501: MTE2 of a cube core waits for M"}) {
        CHECK_MESSAGE(Has(text, part), part, " is not in\n", text);
    }
    CHECK(std::abs(std::stod(text.substr(text.find("Duration(us)") + 12)) - schedule.microseconds) < 0.001);
    CHECK(timing::Summarise(recording, schedule).shareOfCubePeak == Approx(16 * 1024 / 1650.0 / schedule.microseconds));
}

void Helped(const uint8_t* source, uint64_t bytes) { Issue("Copy", isa::Burst{InL1(0), InGm(source), bytes}); }

TEST_CASE("work and stalls are charged to the lines that call a helper, and the source is shown with them")
{
    const Gm<uint8_t> gm(1 << 20);
    constexpr int kFirst = __LINE__ + 2;
    const timing::Recording recording = RecordWithOrigins(1, [&] {
        Helped(gm.Data(), 65536);
        Helped(gm.Data() + 65536, 4096);
        Order<HardEvent::MTE2_M>();
        Issue("Mmad", isa::Mmad{.c = {Space::L0C}, .a = {Space::L0A}, .b = {Space::L0B}, .m = 16, .n = 16, .k = 16});
    });
    const timing::ChargedLines lines(recording);
    const std::vector<timing::Origin>& origins = recording.cores[0].origins;
    CHECK(lines.Of(origins[2].site).line == kFirst + 2);
    CHECK(lines.Of(origins[3].site).line == kFirst + 2);
    CHECK(lines.Of(origins[4].site).line == kFirst + 3);

    const std::string text =
        timing::ProfileOf(1, recording, timing::Replay(recording, *recording.speeds), true).profile;
    INFO(text);
    CHECK(Has(text, fmt::format("reports.cpp:{}: MTE2 of a cube core\n", kFirst)));
    CHECK(Has(text, fmt::format("reports.cpp:{}: MTE2 of a cube core\n", kFirst + 1)));
    CHECK(Has(text, fmt::format("reports.cpp:{}: M of a cube core waits for MTE2", kFirst + 2)));
    CHECK(Has(text, fmt::format("  M               {:>5}          Order<HardEvent::MTE2_M>();\n", kFirst + 2)));
}

void CopyAndWait(const uint8_t* source)
{
    Order<HardEvent::M_MTE2>();
    Issue("Copy", isa::Burst{InL1(0), InGm(source), 4096});
    Order<HardEvent::MTE2_M>();
}

TEST_CASE("a helper that waits around its one copy is charged to the lines that call it")
{
    const Gm<uint8_t> gm(1 << 20);
    constexpr int kFirst = __LINE__ + 2;
    const timing::Recording recording = RecordWithOrigins(1, [&] {
        CopyAndWait(gm.Data());
        CopyAndWait(gm.Data() + 4096);
        Issue("Mmad", isa::Mmad{.c = {Space::L0C}, .a = {Space::L0A}, .b = {Space::L0B}, .m = 16, .n = 16, .k = 16});
    });
    const timing::ChargedLines lines(recording);
    constexpr int kEventsOfCall = 5;
    for (int event = 0; event < 2 * kEventsOfCall; ++event) {
        CHECK(lines.Of(recording.cores[0].origins[event].site).line == kFirst + event / kEventsOfCall);
    }
}

TEST_CASE("a profile says how far the launch is from the chip's peak, and what to try")
{
    const Gm<uint8_t> gm(1 << 20);
    const auto profile = [](KernelKind kind, const std::function<void()>& step) {
        const auto kernel = [&] {
            for (int count = 0; count < 1000; ++count) {
                step();
            }
        };
        const timing::Recording recording = RecordOn(2201, kind, 1, kernel, {timing::Recording::Detail::WithOrigins});
        return timing::ProfileOf(1, recording, timing::Replay(recording, *recording.speeds)).profile;
    };
    const std::string products = profile(KernelKind::Cube, [] { Multiply(128, 256, 64); });
    CHECK(Has(products, fmt::format("the cube cores' arithmetic would take {:.3f} us", 1000 * 512 / 24.0 / 1850)));
    CHECK(!Has(products, "To try"));
    CHECK(Has(profile(KernelKind::Vector, [] { AddFloats(0x20000, 0, 0x10000, 4096); }), "UB bank conflicts"));
    CHECK(!Has(profile(KernelKind::Vector, [] { AddFloats(0x20000, 0, 0x10100, 4096); }), "To try"));
    CHECK(Has(profile(KernelKind::Vector, [] { Absolute(64); }), "short vector instructions"));
    CHECK(Has(profile(KernelKind::Vector, [&] { Fetch(gm.Data(), 32); }), "small copies"));
    CHECK(Has(profile(KernelKind::Cube, [&] { Fetch(gm.Data(), 64, 64, 1024); }), "short rows"));
    CHECK(Has(profile(KernelKind::Cube, [&] { Fetch(gm.Data() + 32, 512, 64, 1024); }), "misaligned rows"));
}

TEST_CASE("the bottleneck is named")
{
    const Gm<uint8_t> gm(1 << 20);
    const auto bottleneck = [](int64_t blocks, int times, const std::function<void()>& step) {
        const timing::Recording recording = RecordOn(3510, KernelKind::Cube, blocks, [&] {
            for (int count = 0; count < times; ++count) {
                step();
            }
        });
        return timing::BottleneckOf(timing::EstimateOf(recording), ArchitectureOf(3510));
    };
    CHECK(Has(bottleneck(32, 100, [] { Multiply(256, 256, 64); }), "The cube (M)"));
    CHECK(Has(bottleneck(32, 100, [] { Move(Space::L0B, 65536); }), "MTE1"));
    CHECK(Has(bottleneck(1, 5000, [] { Order<HardEvent::M_FIX>(); }), "Scalar code"));
    CHECK(Has(bottleneck(2, 100, [&] { Fetch(gm.Data(), 65536); }), "Loads from GM"));
    CHECK(Has(bottleneck(2, 100, [&] { Fetch(gm.Data(), 65536); }), "uses 2 of 32 cube cores"));
    CHECK(Has(bottleneck(32, 1, [] { Multiply(16, 16, 16); }), "Starting and ending"));
    CHECK(Has(bottleneck(33, 100, [] { Multiply(256, 256, 64); }), "uneven"));
}

TEST_CASE("a trace has a lane for each pipe, arrows, source lines as text, and its launches one after another")
{
    const Gm<uint8_t> gm(1 << 20);
    const timing::Recording recording = RecordWithOrigins(2, [&] { TakeTurns(gm.Data()); });
    const timing::Schedule schedule = timing::Replay(recording, SpeedsOf(ArchitectureOf(3510)));
    timing::Timeline timeline;
    timeline.Add(recording, schedule, UINT32_MAX);
    timeline.Add(recording, schedule, UINT32_MAX);

    const nlohmann::json trace = nlohmann::json::parse(timing::ChromeTrace(timeline));
    std::map<std::string, int> counts;
    std::map<int, double> ends;
    bool overlaps = false;
    for (const nlohmann::json& event : trace["traceEvents"]) {
        ++counts[event["ph"].get<std::string>() + " " + event["name"].get<std::string>()];
        if (event["ph"] == "X") {
            overlaps = overlaps || event["ts"].get<double>() < ends[event["tid"]] - 1e-6;
            ends[event["tid"]] = event["ts"].get<double>() + event["dur"].get<double>();
            ++counts[event["args"].value("source", "")];
        }
    }
    CHECK(!overlaps);
    CHECK(counts["M thread_name"] == 2 * 3);
    CHECK(counts["X Mmad"] == 2 * 2 * 16);
    CHECK(counts["s flag"] == 2 * 2 * 16 * 3);
    CHECK(counts["f flag"] == counts["s flag"]);
    CHECK(counts["X launch 2"] == 1);
    CHECK(counts[timeline.slices.back().line->c_str()] == 2 * 2 * 16);
    CHECK(Has(*timeline.slices.back().line, "a<&\"b.asc:501"));

    timeline.slices.front().line = timeline.slices.back().line;
    const std::string picture = timing::TimelinePicture(timeline);
    CHECK(Has(picture, "a&lt;&amp;&quot;b.asc:501"));
    CHECK(Has(picture, "estimated"));
    CHECK(report::EscapedXml("\x01\xff\xc3\xa9") == "\uFFFD\uFFFD\u00e9");
}

TEST_CASE("events report modelled time, which is the same for every thread count and without the arithmetic")
{
    const Gm<uint8_t> gm(1 << 20);
    const auto kernel = [&] {
        if (CurrentCore().kind == CoreKind::Cube) {
            Fetch(gm.Data() + AscendC::GetBlockIdx() % 3 * 4096, 65536);
        }
        AscendC::SyncAll<false>();
        Issue("Duplicate", isa::Fill{{Space::UB}, 1024 * uint64_t(1 + AscendC::GetBlockIdx())});
    };
    const double expected = timing::EstimateOf(RecordOn(3510, KernelKind::MixTwoVectors, 4, kernel)).microseconds;
    for (const uint32_t threads : {1, 5}) {
        const ScopedOptions options;
        options->threads = threads;
        options->profile = true;
        options->timingOnly = threads == 1;
        aclrtEvent start = nullptr;
        aclrtEvent end = nullptr;
        aclrtCreateEvent(&start);
        aclrtCreateEvent(&end);
        aclrtRecordEvent(start, nullptr);
        RunClean(KernelKind::MixTwoVectors, 4, kernel);
        aclrtRecordEvent(end, nullptr);
        aclrtSynchronizeEvent(end);
        float milliseconds = 0;
        REQUIRE(aclrtEventElapsedTime(&milliseconds, start, end) == ACL_SUCCESS);
        CHECK(milliseconds * 1000 == Approx(expected));
        aclrtDestroyEvent(start);
        aclrtDestroyEvent(end);
    }
}

TEST_CASE("a kernel with an error cannot be timed")
{
    CHECK_THROWS_WITH(RecordOn(3510, KernelKind::Cube, 1, [] { Move(Space::L0A, 1 << 17); }),
                      doctest::Contains("capacity"));
}

TEST_CASE("an output file is replaced whole or not at all")
{
    namespace fs = std::filesystem;
    const fs::path folder = fs::temp_directory_path() / ("fractile-output-" + std::to_string(getpid()));
    fs::create_directory(folder);
    report::WriteFileAtomically(folder / "out", "old");
    fs::create_symlink("out", folder / "link");
    std::ifstream old(folder / "out");
    report::WriteFileAtomically(folder / "link", "new");
    CHECK(std::string(std::istreambuf_iterator<char>(old), {}) == "old");
    CHECK(fs::file_size(folder / "out") == 3);
    CHECK(fs::is_symlink(folder / "link"));
    CHECK(std::distance(fs::directory_iterator(folder), {}) == 2);
    CHECK_THROWS_WITH(report::WriteFileAtomically(folder, ""), doctest::Contains("Is a directory"));
    CHECK_THROWS_WITH(report::RequireWritable(folder / "missing" / "out"), doctest::Contains("No such file"));
    CHECK_THROWS_WITH(report::WriteFileAtomically("/dev/full", "text"), doctest::Contains("No space"));
    fs::remove_all(folder);
}

// It comes last, since it changes the name of the file.
void TakeTurns(const uint8_t* source)
{
    for (int64_t step = 0; step < 16; ++step) {
        Fetch(source + (step << 16), 1 << 16);
        Order<HardEvent::MTE2_MTE1>();
        Move(Space::L0A, 1 << 16);
        Order<HardEvent::MTE1_M>();
        Multiply(256, 256, 64);
#line 500 "a<&\"b.asc"
        Issue("SetFlag", isa::SetFlag{{Pipe::M, Pipe::MTE2}});
        Issue("WaitFlag", isa::WaitFlag{{Pipe::M, Pipe::MTE2}});
    }
}

} // namespace
} // namespace fractile::test
