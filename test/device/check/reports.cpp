// How findings are placed, counted and written.
#include <nlohmann/json.hpp>

#include "device/report/drafts.hpp"
#include "device/report/format.hpp"
#include "device/report/sarif.hpp"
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

TEST_CASE("an overrun that does harm is an error alone, whether its warning came before or after")
{
    const report::Site here = {1};
    const report::Site elsewhere = {2};
    report::Drafts drafts;
    drafts.Add({Severity::Warning, FindingKind::Extent, &here, "before"});
    drafts.Add({Severity::Warning, FindingKind::Extent, &elsewhere, "harmless"});
    drafts.Add({Severity::Error, FindingKind::Extent, &here, "harmful"});
    drafts.Add({Severity::Warning, FindingKind::Extent, &here, "after"});
    drafts.Add({Severity::Warning, FindingKind::Extent, &elsewhere, "harmless"});
    REQUIRE(drafts.All().size() == 2);
    CHECK((drafts.All()[0].message.text == "harmless" && drafts.All()[0].count == 2));
    CHECK(drafts.All()[1].message.text == "harmful");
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

TEST_CASE("SARIF has a rule for each kind, a place for each result, and keeps any text as text")
{
    const Finding finding{Severity::Warning,
                          FindingKind::Race,
                          {"/far away/a#\xC3\xA9%.asc", 7},
                          "{0} [see](1) \"x\"\n\xFF",
                          {{"c.h", 2}},
                          {{{"c.h", 2}, "x[i]"}, {{}, "y[i]"}},
                          5};
    const Finding placeless{Severity::Error, FindingKind::Unfinished, {}, "ended", {}, {}};
    const std::string text = report::ToReport("out.SARIF", {finding, placeless}, 3);
    CHECK(text.starts_with(report::kSarifStart));
    const nlohmann::json run = nlohmann::json::parse(text).at("runs").at(0);
    CHECK(run.at("properties").at("suppressed") == 3);
    CHECK(run.at("invocations").at(0).at("executionSuccessful") == false);

    const nlohmann::json& result = run.at("results").at(0);
    CHECK(result.at("ruleId") == "race");
    CHECK(run.at("tool").at("driver").at("rules").at(result.at("ruleIndex").get<size_t>()).at("id") == "race");
    CHECK(result.at("level") == "warning");
    CHECK(result.at("occurrenceCount") == 5);
    CHECK(result.at("message").at("text") ==
          "{{0}} \\[see\\](1) \"x\"\n\xEF\xBF\xBD\n[called from here](1)\n[x\\[i\\]](2)\ny[i]");
    CHECK(result.at("relatedLocations").at(1).at("id") == 2);
    const auto placeOf = [&](size_t index) {
        return run.at("results").at(index).at("locations").at(0).at("physicalLocation");
    };
    CHECK(placeOf(0).at("artifactLocation").at("uri") == "file:///far%20away/a%23%C3%A9%25.asc");
    CHECK(placeOf(0).at("region").at("startLine") == 7);
    CHECK(placeOf(1).at("artifactLocation").at("uri").get<std::string>().ends_with("test-check"));
    CHECK(placeOf(1).at("region").at("startLine") == 1);
    CHECK(report::ToReport("sarif.json", {finding}, 3) == report::ToJson({finding}));
}
