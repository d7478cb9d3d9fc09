// New GM is arbitrary on a device. Its bytes are followed through the chip, and reported where something uses them.
#include <fractile/runtime/cpu_debug.hpp>

#include "device/check/race/scalar_walks.hpp"
#include "support/classic.hpp"
#include "support/text.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;

constexpr KernelKind kVectorKernel = KernelKind::Vector;
constexpr FindingKind kUnwritten = FindingKind::Uninitialised;

// As a __global__ function runs, whose every store the checker sees.
Outcome RunSeen(KernelKind kind, const Body& body, int64_t blocks = 1, uint32_t architecture = 3510)
{
    detail::StageOn(architecture, kind, body, {.showsStores = true});
    return SubmitAndWait(blocks);
}

template <class Element>
void Clear(const Gm<Element>& memory, size_t count, size_t first = 0)
{
    REQUIRE(aclrtMemset(memory.Data() + first, count * sizeof(Element), 0, count * sizeof(Element)) == ACL_SUCCESS);
}

template <class Element>
std::string Download(const Gm<Element>& memory, size_t count, size_t first = 0)
{
    const FindingCapture capture;
    std::vector<Element> values(count);
    const size_t bytes = count * sizeof(Element);
    REQUIRE(aclrtMemcpy(values.data(), bytes, memory.Data() + first, bytes, ACL_MEMCPY_DEVICE_TO_HOST) == ACL_SUCCESS);
    return capture.Text();
}

void AddOne(const Gm<float>& out, const Gm<float>& in, uint32_t count)
{
    const auto x = At<float>(TPosition::VECCALC);
    DataCopy(x, Bound<float>(in), count);
    PipeBarrier<PIPE_ALL>();
    Adds(x, x, 1.0F, count);
    PipeBarrier<PIPE_ALL>();
    DataCopy(Bound<float>(out), x, count);
}

// Multiplies 16 x 16 matrices that are in L0A and L0B into L0C.
void MultiplySquares(uint16_t k, bool fromZero = true)
{
    Mmad(At<float>(TPosition::CO1), At<half>(TPosition::A2), At<half>(TPosition::B2),
         MmadParams{16, 16, k, 0, false, fromZero});
}

void CopySquareOut(const Gm<float>& out, size_t square)
{
    Fixpipe(Bound<float>(out)[square * 256], At<float>(TPosition::CO1), FixpipeParamsV220{16, 16, 16, 16, false});
}

void PlantFactors()
{
    Plant(Space::L0A, Bytes(512));
    Plant(Space::L0B, Bytes(512));
}

TEST_CASE("the host is warned of exactly the bytes that nothing has written")
{
    Dice dice(16);
    for (int trial = 0; trial < 10; ++trial) {
        const Gm<uint8_t> memory(700);
        std::vector<bool> written(memory.Size());
        for (int fill = 0; fill < 8; ++fill) {
            const int first = dice(0, 550);
            const int count = dice(1, 150);
            Clear(memory, count, first);
            std::fill_n(written.begin() + first, count, true);
        }
        for (int copy = 0; copy < 10; ++copy) {
            const auto first = written.begin() + dice(0, 600);
            const auto end = first + dice(1, 100);
            const auto gap = std::find(first, end, false);
            const std::string text = Download(memory, end - first, first - written.begin());
            const std::string bytes = "GM bytes " + std::to_string(gap - written.begin()) + ".." +
                                      std::to_string(std::find(gap, end, true) - written.begin() - 1) + " of";
            CHECK_MESSAGE((gap == end ? text.empty() : Contains(text, bytes) && Contains(text, "warning")), text);
        }
    }
}

TEST_CASE("a copy within GM takes unwritten bytes along, row by row")
{
    const Gm<uint8_t> from(64);
    const Gm<uint8_t> to(128);
    Clear(from, 40);
    Clear(to, 128);
    REQUIRE(aclrtMemcpy2dAsync(to.Data(), 64, from.Data(), 32, 32, 2, ACL_MEMCPY_DEVICE_TO_DEVICE, nullptr) == 0);
    aclrtSynchronizeStream(nullptr);
    CHECK(Download(to, 72) == "");
    CHECK(Contains(Download(to, 128), "GM bytes 72..95 of"));
}

TEST_CASE("what comes of unwritten GM counts only once it is used")
{
    for (const uint32_t architecture : kBothArchitectures) {
        const Gm<float> in(64);
        const Gm<float> workspace(64);
        const Gm<float> out(64);
        Clear(in, 50);
        Clear(out, 64);
        const auto run = [&](const Body& body) { return RunSeen(kVectorKernel, body, 1, architecture); };
        CHECK(run([&] { AddOne(workspace, in, 64); }).text == "");
        CHECK(run([&] { AddOne(out, workspace, 64); }).text == "");
        CHECK(Download(out, 50) == "");
        const std::string text = Download(out, 64);
        CHECK_MESSAGE(
            (Contains(text, "warning: DataCopy reads bytes of a 256-byte") && Contains(text, "bytes 200..255")), text);

        Clear(out, 4, 50);
        CHECK(Download(out, 54) == "");
        CHECK(run([&] { Bound<float>(out).GetValue(53); }).text == "");
        CHECK(run([&] { Bound<float>(out).GetValue(54); }).Has(kUnwritten, "GetValue reads that value"));
    }
}

TEST_CASE("an unwritten row of A spoils that row of C alone")
{
    const Gm<half> a(256);
    const Gm<float> c(256);
    Clear(a, size_t{11} * 16);
    const Outcome outcome = RunSeen(KernelKind::Cube, [&] {
        PlantFactors();
        DataCopy(At<half>(TPosition::A1), Bound<half>(a), Nd2NzParams{1, 16, 16, 0, 16, 16, 1, 0});
        PipeBarrier<PIPE_ALL>();
        LoadData(At<half>(TPosition::A2), At<half>(TPosition::A1), LoadData2DParams{0, 1, 0, 0, 0, false, 0});
        PipeBarrier<PIPE_ALL>();
        MultiplySquares(16);
        PipeBarrier<PIPE_ALL>();
        CopySquareOut(c, 0);
    });
    CHECK(outcome.text == "");
    CHECK(Download(c, size_t{11} * 16) == "");
    CHECK(Contains(Download(c, 256), "GM bytes 704..1023 of"));
}

TEST_CASE("a scalar read of unwritten GM is an error, directly or through UB")
{
    for (const bool throughUb : {false, true}) {
        for (const uint32_t index : {2, 3}) {
            const Gm<float> in(8);
            Clear(in, 3);
            const Outcome outcome = RunSeen(kVectorKernel, [&] {
                DataCopy(At<float>(TPosition::VECCALC), Bound<float>(in), 8);
                throughUb ? At<float>(TPosition::VECCALC).GetValue(index) : Bound<float>(in).GetValue(index);
            });
            CHECK_MESSAGE((index == 2 ? outcome.text.empty() : outcome.Has(kUnwritten, "aclrtMemset")), outcome.text);
        }
    }
}

TEST_CASE("a raw read past what the host has copied is a warning, and an error if it has copied nothing")
{
    for (const size_t cleared : {0, 3}) {
        const Gm<float> tiling(8);
        if (cleared != 0) {
            Clear(tiling, cleared);
        }
        const Outcome outcome = RunSeen(kVectorKernel, [&] {
            ScalarAccess(check::kRawCall, Space::GM, tiling.Data() + 3, sizeof(float), ScalarUse::Read, false);
        });
        CHECK_MESSAGE(outcome.Has(kUnwritten, "aclrtMemset", cleared == 0 ? Severity::Error : Severity::Warning),
                      outcome.text);
    }
}

TEST_CASE("a fill of new GM with zeros on a cube core is one warning, also if sums are added to it")
{
    const Gm<float> total(8);
    const Outcome outcome = RunSeen(KernelKind::Cube, [&] {
        Fill(Bound<float>(total), 8, 0.0F);
        AtomicAdd(total.Data(), 1.0F);
    });
    CHECK_MESSAGE(outcome.findings.size() == 1, outcome.text);
    CHECK(outcome.Has(FindingKind::Parameter, "no vector core", Severity::Warning));
}

TEST_CASE("an atomic store onto unwritten GM is the same error for every thread count")
{
    const auto add = [](size_t cleared, uint32_t threads) {
        const ScopedOptions options;
        options->threads = threads;
        const Gm<float> total(64);
        Clear(total, cleared);
        const Body body = [&] {
            Plant(Space::UB, std::vector<float>(64, 1));
            SetAtomicAdd<float>();
            DataCopy(Bound<float>(total), At<float>(TPosition::VECCALC), 64);
            DisableDmaAtomic();
        };
        const Outcome outcome = RunSeen(kVectorKernel, body, 6);
        return outcome.text + Download(total, 64);
    };
    CHECK(add(64, 4) == "");
    CHECK(Contains(add(32, 1), "error: DataCopy combines its values atomically with GM bytes 128..255"));
    std::vector<std::string> texts;
    for (const uint32_t threads : {1, 4}) {
        texts.push_back(add(32, threads));
    }
    CHECK(texts[0] == texts[1]);
    CHECK(Contains(add(60, 4), "warning: aclrtMemcpy copies to the host GM bytes 240..255")); // they only round it up
}

TEST_CASE("a scalar atomic needs a written word, unless it replaces it")
{
    const Gm<uint32_t> word(1);
    CHECK(RunSeen(kVectorKernel, [&] { AtomicExch(word.Data(), 0U); }).text == "");
    CHECK(RunSeen(
              kVectorKernel, [&] { AtomicAdd(word.Data(), 1U); }, 3)
              .text == "");
    const Gm<uint32_t> fresh(1);
    CHECK(RunSeen(
              kVectorKernel, [&] { AtomicAdd(fresh.Data(), 1U); }, 3)
              .Has(kUnwritten, "AtomicAdd combines"));
}

TEST_CASE("a signal that was never cleared is found whichever core comes first")
{
    for (const int writer : {0, 1}) {
        for (const bool cleared : {false, true}) {
            const ScopedOptions options;
            options->threads = 1;
            const Gm<int32_t> signal(1);
            Clear(signal, cleared ? 1 : 0);
            const Body body = [&] {
                if (GetBlockIdx() == writer) {
                    WriteGmByPassDCache(signal.Data(), 1);
                }
                while (ReadGmByPassDCache(signal.Data()) != 1) {
                }
            };
            const Outcome outcome = RunSeen(kVectorKernel, body, 2);
            CHECK_MESSAGE((cleared ? outcome.text.empty() : outcome.Has(kUnwritten, "ReadGm")), outcome.text);
        }
    }
}

TEST_CASE("the workspace of a barrier must have been cleared")
{
    for (const bool cleared : {false, true}) {
        const Gm<int32_t> workspace(16);
        Clear(workspace, cleared ? 16 : 0);
        const Outcome outcome = RunSeen(
            kVectorKernel, [&] { SyncAll(Bound<int32_t>(workspace), At<int32_t>(TPosition::VECCALC)); }, 2);
        CHECK_MESSAGE((cleared ? outcome.text.empty() : outcome.Has(kUnwritten, "start as zeros")), outcome.text);
    }
}

TEST_CASE("stores that the checker cannot see draw no finding")
{
    SUBCASE("of zeros, by a kernel in plain C++")
    {
        const Gm<float> out(8);
        RunClean(kVectorKernel, 1, [&] { std::fill_n(out.Data(), 8, 0.0F); });
        CHECK(Download(out, 8) == "");
    }
    SUBCASE("of zeros, through a reference")
    {
        const Gm<float> out(1);
        CHECK(RunSeen(kVectorKernel, [&] { Bound<float>(out)(0) = 0; }).text == "");
        CHECK(Download(out, 1) == "");
    }
    SUBCASE("by the host")
    {
        const Gm<float> in(std::vector<float>{0, 0, 0, 0, 0, 0, 0, 1});
        const Gm<float> out(8);
        GlobalTensor<float> shared;
        shared.SetGlobalBuffer(static_cast<float*>(GmAlloc(4)));
        CHECK(RunSeen(kVectorKernel, [&] { AddOne(out, in, 8), shared.GetValue(0); }).text == "");
        CHECK(Download(out, 8) == "");
        GmFree(shared.GetPhyAddr());
    }
}

TEST_CASE("a product with k = 0 clears nothing")
{
    const Gm<float> c(256);
    const auto run = [&](bool fromZero, bool multipliesAgain) {
        return RunOn(2201, KernelKind::Cube, [&] {
            PlantFactors();
            MultiplySquares(16);
            PipeBarrier<PIPE_ALL>();
            MultiplySquares(0, fromZero);
            MultiplySquares(multipliesAgain ? 16 : 0, multipliesAgain);
            PipeBarrier<PIPE_ALL>();
            CopySquareOut(c, 0);
        });
    };
    CHECK(run(true, false).Has(kUnwritten, "k is 0"));
    CHECK(run(false, false).text == "");
    CHECK(run(true, true).text == "");
}

TEST_CASE("a loop over K that runs no step repeats the tile before")
{
    const Gm<float> c(512);
    const auto run = [&](int secondSteps, bool byFlags) {
        return RunOn(2201, KernelKind::Cube, [&] {
            PlantFactors();
            for (const int group : {0, 1}) {
                for (int step = 0; step < (group == 0 ? 1 : secondSteps); ++step) {
                    MultiplySquares(16);
                }
                byFlags ? (SetFlag<HardEvent::M_FIX>(0), WaitFlag<HardEvent::M_FIX>(0)) : PipeBarrier<PIPE_ALL>();
                CopySquareOut(c, group);
                byFlags ? (SetFlag<HardEvent::FIX_M>(0), WaitFlag<HardEvent::FIX_M>(0)) : PipeBarrier<PIPE_ALL>();
            }
        });
    };
    for (const bool byFlags : {false, true}) {
        CHECK(run(0, byFlags).Has(kUnwritten, "no Mmad in between", Severity::Warning));
        CHECK(run(1, byFlags).text == "");
    }
    RunCleanOn(2201, KernelKind::Cube, [&] { // one result for two places
        PlantFactors();
        MultiplySquares(16);
        PipeBarrier<PIPE_ALL>();
        for (const int place : {0, 1}) {
            CopySquareOut(c, place);
        }
    });
}

} // namespace
} // namespace fractile::test
