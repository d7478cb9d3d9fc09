// The checker must flag every mutant that the oracle calls wrong, with the same kinds of finding, and no other.
#include <fmt/format.h>

#include <fractile/runtime/core.hpp>

#include "device/cores/core.hpp"
#include "device/mutation/mutants.hpp"
#include "device/mutation/oracle.hpp"
#include "device/mutation/random_program.hpp"
#include "support/device.hpp"

using namespace fractile;
using namespace fractile::mutation;

namespace {

void Perform(Step step, uint8_t* gm)
{
    CurrentCore().modes = step.modes;
    ForEachGmAddress(step.action, [&](uint64_t& address) { address += reinterpret_cast<uintptr_t>(gm); });
    std::visit(Overloaded{[](const ScalarTouch& touch) {
                              ScalarAccess("Element", touch.address.space, PointerTo(touch.address), touch.bytes,
                                           touch.writes ? ScalarUse::Write : ScalarUse::Read,
                                           touch.compilerSynchronised);
                          },
                          [](const VectorCall& call) { Make(call); },
                          [](const VectorTouch& touch) { Issue("Step", units::AnyShape(touch)); },
                          [](const auto& instruction) { Issue("Step", instruction); }},
               step.action);
}

test::Outcome Replay(const Program& program, uint8_t* gm)
{
    const auto body = [&] {
        device::Core& core = device::Core::Current();
        core.Checker()->scalarPath = check::ScalarPath::PastCache; // the oracle judges order, and knows no cache
        for (const Step& step : program.cores[program.Grid().CoreOf(core.block, core.kind, core.subBlock)]) {
            Perform(step, gm);
        }
    };
    detail::StageErased({program.kind,
                         program.architecture,
                         const_cast<void*>(static_cast<const void*>(&body)),
                         [](const void* staged) { (*static_cast<decltype(&body)>(staged))(); },
                         [](void*) {},
                         {.hasAutoSync = program.hasAutoSync}});
    return test::SubmitAndWait(program.blocks);
}

Verdict VerdictOf(const test::Outcome& outcome)
{
    if (outcome.Has(FindingKind::Deadlock)) {
        return {.deadlock = true};
    }
    // The oracle knows no values, nor the habits of shipped programs, so to it these are races like any other.
    const bool race = outcome.Has(FindingKind::Race) ||
                      outcome.Has(FindingKind::Race, "store the same values", Severity::Warning) ||
                      outcome.Has(FindingKind::Race, "a fill of L1 runs on MTE2", Severity::Warning);
    return {.race = race,
            .flag = outcome.Has(FindingKind::Flag),
            .overwrite = !race && outcome.Has(FindingKind::Race, "no vector call waits", Severity::Warning)};
}

class Trial {
public:
    // Tries every `stride`-th mutant. Programs that are not `real` read bytes that nothing wrote.
    void Try(Program program, bool real, size_t stride = 1)
    {
        const test::ScopedOptions options;
        options->threads = 1; // a racing mutant would race here too
        const Conflicts conflicts = FindConflicts(program);
        const test::Gm<uint8_t> gm(program.gmBytes + 1);
        const auto compare = [&](const std::string& name, const Program& mutant) {
            const Verdict expected = Judge(mutant, conflicts);
            const test::Outcome outcome = Replay(mutant, gm.Data());
            INFO(fmt::format("{}: the oracle says deadlock {}, race {}, flag {}, overwrite {}; the checker says\n{}",
                             name, expected.deadlock, expected.race, expected.flag, expected.overwrite, outcome.text));
            CHECK(VerdictOf(outcome) == expected);
            for (const FindingKind kind : {FindingKind::Bounds, FindingKind::Capacity, FindingKind::Alignment}) {
                CHECK_FALSE(outcome.Has(kind));
            }
            if (real && expected == Verdict{}) {
                CHECK_FALSE(outcome.Has(FindingKind::Uninitialised));
            }
            return expected;
        };
        const Verdict original = compare("unchanged", program);
        CHECK_FALSE((original.deadlock || original.race || original.overwrite || (real && original.flag)));
        ForEachMutant(program, [&](const std::string& name, const Program& mutant) {
            if (offered_++ % stride == 0) {
                const Verdict verdict = compare(name, mutant);
                ++(verdict.deadlock                    ? deadlocks_
                   : verdict.race || verdict.overwrite ? races_
                   : verdict.flag                      ? flags_
                                                       : harmless_);
            }
        });
    }

    size_t Races() const { return races_; }
    size_t Harmless() const { return harmless_; }

    void Print() const
    {
        fmt::print("mutants: {} deadlock, {} race, {} flag, {} harmless\n", deadlocks_, races_, flags_, harmless_);
    }

private:
    size_t offered_ = 0;
    size_t deadlocks_ = 0;
    size_t races_ = 0;
    size_t flags_ = 0;
    size_t harmless_ = 0;
};

} // namespace

TEST_CASE("random programs")
{
    Trial trial;
    for (uint32_t seed = 0; seed < 110; ++seed) {
        CAPTURE(seed);
        const bool isLong = seed % 10 == 0;
        trial.Try(RandomProgram(seed, isLong ? 500 : 30), false, isLong ? 61 : 1);
    }
    CHECK(trial.Races() > 1000);
    CHECK(trial.Harmless() > 1000);
    trial.Print();
}

TEST_CASE("random vector programs")
{
    for (const bool hasAutoSync : {true, false}) {
        Trial trial;
        for (uint32_t seed = 0; seed < 24; ++seed) {
            CAPTURE(hasAutoSync);
            CAPTURE(seed);
            trial.Try(RandomVectorProgram(seed, 24, seed % 3 == 0 ? 3510 : 2201, hasAutoSync), false);
        }
        CHECK(trial.Races() > 300);
        CHECK(trial.Harmless() > 300);
        trial.Print();
    }
}

// test/device/mutation/run.sh asks for this one.
TEST_CASE("recorded launches" * doctest::skip())
{
    Trial trial;
    std::set<std::vector<std::string>> kernels;
    const std::filesystem::directory_iterator folder(std::getenv("RECORDING_FOLDER"));
    for (const std::filesystem::path& path : std::set<std::filesystem::path>(begin(folder), end(folder))) {
        const Program program = Load(path);
        if (kernels.insert(program.lines).second) {
            CAPTURE(path);
            trial.Try(program, true);
        }
    }
    trial.Print();
}
