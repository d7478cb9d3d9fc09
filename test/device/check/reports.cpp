// How findings are placed, counted and written.
#include <nlohmann/json.hpp>

#include "device/report/format.hpp"
#include "support/instructions.hpp"

using namespace fractile;
using namespace fractile::test;

namespace {

constexpr int kHelperLine = __LINE__ + 1;
void Helper(int32_t id) { AscendC::SetFlag<AscendC::HardEvent::M_FIX>(id); }

} // namespace

TEST_CASE("one mistake in a loop on 32 cores is one finding, with its call chain and a count")
{
    const int callLine = __LINE__ + 3;
    const Outcome outcome = Run(KernelKind::Cube, 32, [] {
        for (int32_t id = 8; id < 13; ++id) {
            Helper(id);
        }
    });
    REQUIRE(outcome.findings.size() == 1);
    const Finding& finding = outcome.findings[0];
    CHECK(finding.where.file.ends_with("reports.cpp"));
    CHECK(finding.where.line == kHelperLine);
    REQUIRE(finding.callers.size() == 1);
    CHECK(finding.callers[0].line == callLine);
    CHECK(finding.count == 160);
    CHECK(outcome.text.starts_with(finding.where.file + ":" + std::to_string(kHelperLine) +
                                   ": error: SetFlag: the id is 8; it must be in 0..7 [flag]\n"));
}

TEST_CASE("another mistake on the same line becomes a note")
{
    const Outcome outcome = Run(KernelKind::Cube, 2, [] {
        for (const char* rule : {"T01", "T02", "T01"}) {
            InRange("Init", "depth", 0, 1, 9, rule);
        }
    });
    REQUIRE(outcome.findings.size() == 1);
    CHECK(outcome.findings[0].count == 4);
    REQUIRE(outcome.findings[0].notes.size() == 1);
    CHECK(outcome.findings[0].notes[0].text == "Init: depth is 0; it must be in 1..9 (rule T02)");
}

TEST_CASE("the JSON report keeps any text as text")
{
    const Finding finding{Severity::Warning,
                          FindingKind::Race,
                          {"a \"b\"\\\xC3\xA9\xFF.asc", 7},
                          "x\ny",
                          {{"c.h", 2}},
                          {{{"d.h", 3}, "note"}},
                          5};
    const nlohmann::json report = nlohmann::json::parse(report::ToJson({finding}));
    const nlohmann::json& entry = report.at("findings").at(0);
    CHECK(entry.at("file") == "a \"b\"\\\xC3\xA9\xEF\xBF\xBD.asc");
    CHECK(entry.at("line") == 7);
    CHECK(entry.at("kind") == "race");
    CHECK(entry.at("severity") == "warning");
    CHECK(entry.at("message") == "x\ny");
    CHECK(entry.at("count") == 5);
    CHECK(entry.at("callers").at(0).at("line") == 2);
    CHECK(entry.at("notes").at(0).at("message") == "note");
}
