// Comments and files that suppress findings, and warnings as errors.
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <fmt/format.h>

#include <fractile/layout/refusal.hpp>
#include <fractile/runtime/device.hpp>

#include "device/report/kinds.hpp"
#include "device/report/suppressions.hpp"
#include "support/instructions.hpp"

using namespace fractile;
using namespace fractile::test;

namespace {

struct RuleFile {
    explicit RuleFile(std::string_view text) { std::ofstream(path, std::ios::binary) << text; }
    ~RuleFile() { std::filesystem::remove(path); }

    const std::string path = std::filesystem::temp_directory_path() / fmt::format("fractile-rules-{}.txt", getpid());
};

bool Covers(std::string_view rules, const char* file = "/home/me/op/src/add.asc")
{
    report::Suppressions suppressions;
    suppressions.rules = report::ReadSuppressionFile(RuleFile(rules).path);
    std::vector<Finding> syntaxErrors;
    return suppressions.Cover({Severity::Error, FindingKind::Race, {file, 48}, "", {}, {}}, syntaxErrors);
}

void BadId() { InRange("Init", "depth", 0, 1, 9); }

template <class Body>
Device RunOnDevice(const Options& options, Body body)
{
    Device device(kTarget.version, options);
    device.Run([&] { Launch(KernelKind::Vector, 2, body); });
    return device;
}

} // namespace

TEST_CASE("a rule names kinds, the end of a path and perhaps a line, however it was typed and saved")
{
    for (const char* rules :
         {"race add.asc", "race add.asc:48\n", "flag,race src/add.asc:48:", "* /home/me/op/src/add.asc", "race op/",
          "race *.asc", "race ./src/a??.asc", "RACE src\\add.asc", "\xEF\xBB\xBFrace add.asc:48\r\n",
          "# why\r\rflag x\rrace add.asc\r", "\n \t\n\tflag , race \t add.asc : 48  # known \n"}) {
        CHECK_MESSAGE(Covers(rules), std::string(rules));
    }
    for (const char* rules : {"", "# race add.asc", "flag add.asc", "race add.asc:4", "race dd.asc", "race add",
                              "race src", "race /src/add.asc", "race test/add.asc", "race ../add.asc"}) {
        CHECK_MESSAGE(!Covers(rules), std::string(rules));
    }
    CHECK(Covers("race \"my op/a[1] #2.asc\":48", "/my op/a[1] #2.asc"));
}

TEST_CASE("a malformed rule is refused with its line and the cause")
{
    const auto refuses = [](std::string_view rules, const char* why) {
        CHECK_THROWS_WITH_AS(Covers(rules), doctest::Contains(why), std::invalid_argument);
    };
    refuses("\r\n# known\r\nrase add.asc", ".txt:3: 'rase' is no kind of finding; write bounds, capacity,");
    refuses("race", ":1: no file follows the kinds");
    refuses("race # add.asc", "no file follows the kinds");
    refuses("race:add.asc", "no file follows the kinds");
    refuses("race add.asc 48", "'48' follows the file 'add.asc'");
    refuses("race add.asc:0", "'0' is no line number");
    refuses("race add.asc:4-8", "'4-8' is no line number");
    refuses("race add.asc:99999999999", "is no line number");
    refuses("race \"add.asc", "quotes must stand round");
    refuses("race \"add.asc:48\"", "inside the quotes");
    refuses({"\xFF\xFEr\0a\0", 6}, "save it as UTF-8");
    for (const char* kind : {"deadlock", "unfinished", "assertion"}) {
        refuses(fmt::format("race,{} *", kind), "cannot be suppressed");
    }
    for (const char* path : {"/", "/no/such/file"}) {
        CHECK_THROWS_WITH(Device(kTarget.version, {.suppressionFile = path}), doctest::Contains("cannot read"));
    }
}

TEST_CASE("only a comment suppresses, and only the kinds that it names")
{
    using enum FindingKind;
    using report::KindSet;
    using report::KindsIgnoredOn;
    CHECK(KindsIgnoredOn("f(1'000, '\"'); // known: fractile-ignore ( race , flag ) why\r") == KindSet{Race, Flag});
    CHECK(KindsIgnoredOn("/* fractile-ignore(race) */ f(); //fractile-ignore(bounds)") == KindSet{Race, Bounds});
    CHECK(KindsIgnoredOn("/**/ puts(\"\\\" // fractile-ignore(race)\");").empty());
    const KindSet all = KindsIgnoredOn("// fractile-ignore(*)");
    CHECK(all.size() + 3 == report::AllKinds().size());
    CHECK((!all.contains(Deadlock) && !all.contains(Unfinished) && !all.contains(Assertion)));
    for (const char* line : {"// fractile-ignore", "// fractile-ignore()", "// fractile-ignore(race flag)",
                             "// fractile-ignore: race", "// fractile-ignore(race"}) {
        CHECK_THROWS_AS(KindsIgnoredOn(line), std::invalid_argument);
    }
}

TEST_CASE("a comment on a caller's line suppresses that caller's finding alone")
{
    const int line = __LINE__ + 3;
    const Device device = RunOnDevice({}, [] {
        BadId();                           // fractile-ignore(parameter)
        BadId();                           // fractile-ignore(race)
        InRange("Init", "depth", 0, 1, 9); // fractile-ignore(parameter)
    });
    REQUIRE(device.Findings().size() == 1);
    CHECK(device.Findings()[0].callers.at(0).line == line);
    CHECK(device.Findings()[0].count == 2);
    CHECK(device.SuppressedFindings().size() == 2);
}

TEST_CASE("a mistyped kind in a comment is an error, and suppresses nothing")
{
    const Device device = RunOnDevice({}, [] {
        BadId(); // fractile-ignore(parameters)
    });
    REQUIRE(device.Findings().size() == 2);
    CHECK(device.Findings()[1].text.starts_with("fractile-ignore: 'parameters' is no kind of finding"));
}

TEST_CASE("no error is suppressed if its launch is refused or does not reach its end")
{
    const RuleFile all("* *");
    const Options options = {.suppressionFile = all.path.c_str()};
    CHECK(RunOnDevice(options, [] { BadId(); }).Findings().empty());
    CHECK(RunOnDevice(options, [] { AscendC::WaitFlag<AscendC::HardEvent::V_S>(0); }).HasErrors());
    const Device abandoned = RunOnDevice(options, [] { detail::OnRefusal("no such layout"); });
    CHECK(ToText(abandoned.Findings().at(0)).find("this is not suppressed") != std::string::npos);

    Device refused(kTarget.version, options);
    refused.Run([] { Launch(KernelKind::Vector, 0, [] {}); });
    CHECK(refused.HasErrors());
}

TEST_CASE("a warning becomes an error on request, unless it is suppressed")
{
    for (const bool asErrors : {false, true}) {
        Device device(kTarget.version, {.warningsAsErrors = asErrors});
        device.Run([] {
            aclrtCreateStream(nullptr); // fractile-ignore(parameter)
        });
        CHECK(device.Findings().empty());
        device.Run([] { aclrtCreateStream(nullptr); });
        CHECK(device.Findings().size() == 1);
        CHECK(device.HasErrors() == asErrors);
    }
}
