// The scalar unit's data cache holds whole lines, and hears nothing of what others do to them.
#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;

using Words = GlobalTensor<int32_t>;

constexpr const char* kLost = "writes back whole";
constexpr const char* kUnseen = "may still be in the data cache";
constexpr const char* kStale = "may read an old value";

void FlushLine(const Words& words, bool does = true)
{
    if (does) {
        DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(words);
    }
}

void CopyBlockTo(const Words& words)
{
    Plant(Space::UB, std::vector<int32_t>(8, 7));
    DataCopy(words, At<int32_t>(TPosition::VECCALC), 8);
}

// The kernel must draw only this finding, or none if it is mended; on both chips, and with one thread or several.
void RequireUnlessMended(const char* part, int64_t blocks, const std::function<void(const Words&, bool)>& kernel,
                         Severity severity = Severity::Error)
{
    const Gm<int32_t> memory(4096);
    for (const uint32_t architecture : kBothArchitectures) {
        for (const bool mended : {false, true}) {
            std::vector<std::string> texts;
            for (const uint32_t threads : {1, 4}) {
                const ScopedOptions options;
                options->threads = threads;
                std::fill_n(memory.Data(), memory.Size(), 0);
                const Outcome outcome = RunOn(
                    architecture, KernelKind::MixVectorOnly, [&] { kernel(Bound<int32_t>(memory), mended); }, blocks);
                INFO(outcome.text);
                CHECK(outcome.findings.size() == (mended ? 0 : 1));
                CHECK((mended || outcome.Has(FindingKind::Race, part, severity)));
                texts.push_back(outcome.text);
            }
            CHECK(texts[0] == texts[1]);
        }
    }
}

TEST_CASE("cores that store into one line lose writes")
{
    RequireUnlessMended(kLost, 4, [](const Words& words, bool mended) {
        words.SetValue(GetBlockIdx() * (mended ? 16 : 15), 1);
        FlushLine(words[GetBlockIdx() * 15]);
    });
    RequireUnlessMended(kLost, 4, [](const Words& words, bool mended) {
        mended ? WriteGmByPassDCache(words.GetPhyAddr(GetBlockIdx()), 1) : void(words(GetBlockIdx()) = 1);
    });
    RequireUnlessMended(kLost, 2, [](const Words& words, bool mended) {
        GetBlockIdx() == 0 ? words.SetValue(0, 1) : CopyBlockTo(words[mended ? 16 : 8]);
    });
}

TEST_CASE("cores that share a line only for values of their own draw a warning")
{
    const auto kernel = [](const Words& words, bool mended) {
        const Words own = words[GetBlockIdx() * (mended ? 16 : 1)];
        own.SetValue(0, 1);
        own.GetValue(0);
    };
    RequireUnlessMended(kLost, 3, kernel, Severity::Warning);
}

TEST_CASE("cores may take turns with a line if each flushes it")
{
    RequireUnlessMended(kLost, 3, [](const Words& words, bool mended) {
        for (int turn = 0; turn < 6; ++turn) {
            if (turn % 3 == GetBlockIdx()) {
                words.SetValue(turn, 1);
                FlushLine(words, mended);
            }
            SyncAll();
        }
    });
}

TEST_CASE("another core sees a store only after its flush")
{
    for (const bool byCopy : {false, true}) {
        RequireUnlessMended(kUnseen, 2, [=](const Words& words, bool mended) {
            if (GetBlockIdx() == 0) {
                words.SetValue(16, 1);
                FlushLine(words[mended ? 31 : 15]);
            }
            SyncAll();
            if (GetBlockIdx() == 1) {
                byCopy ? DataCopy(At<int32_t>(TPosition::VECCALC), words, 32) : void(words.GetValue(16));
            }
        });
    }
}

TEST_CASE("a line that was read before another core wrote to it is stale")
{
    RequireUnlessMended(kStale, 2, [](const Words& words, bool mended) {
        if (GetBlockIdx() == 1) {
            words.GetValue(0);
        }
        SyncAll();
        if (GetBlockIdx() == 0) {
            CopyBlockTo(words[8]);
        }
        SyncAll();
        if (GetBlockIdx() == 1) {
            words.GetValue(1); // which has not changed
            if (mended) {
                DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(words);
            }
            words.GetValue(8);
        }
    });
}

TEST_CASE("a core's own copies and atomics go past its cache")
{
    RequireUnlessMended(kUnseen, 1, [](const Words& words, bool mended) {
        words.SetValue(3, 1);
        FlushLine(words, mended);
        PipeBarrier<PIPE_ALL>();
        DataCopy(At<int32_t>(TPosition::VECCALC), words, 8);
    });
    RequireUnlessMended(kStale, 1, [](const Words& words, bool mended) {
        words.GetValue(3);
        CopyBlockTo(words);
        PipeBarrier<PIPE_ALL>();
        FlushLine(words, mended);
        words.GetValue(3);
    });
    RequireUnlessMended(kLost, 1, [](const Words& words, bool mended) {
        words.SetValue(0, 1);
        FlushLine(words, mended);
        CopyBlockTo(words[8]);
    });
    RequireUnlessMended(kStale, 1, [](const Words& words, bool mended) {
        words.GetValue(0);
        AtomicAdd(words.GetPhyAddr(), 1);
        FlushLine(words, mended);
        words.GetValue(0);
    });
}

TEST_CASE("a store beside a copy that is still under way is a warning")
{
    const auto kernel = [](const Words& words, bool mended) {
        CopyBlockTo(words);
        if (mended) {
            SetFlag<HardEvent::MTE3_S>(0);
            WaitFlag<HardEvent::MTE3_S>(0);
        }
        words.SetValue(8, 1);
    };
    RequireUnlessMended(kLost, 1, kernel, Severity::Warning);
}

TEST_CASE("data may share a line with its signal")
{
    const Gm<int32_t> memory(16);
    const auto kernel = [&] {
        const Words words = Bound<int32_t>(memory);
        if (GetBlockIdx() == 1) {
            words.SetValue(1, 5);
            words.SetValue(0, 1);
            FlushLine(words);
            return;
        }
        do {
            FlushLine(words);
        } while (words.GetValue(0) == 0);
        words.GetValue(0);
        words.GetValue(1);
    };
    RunCleanOn(3510, KernelKind::Vector, kernel, 2);
}

TEST_CASE("a line has left the cache after many others were read")
{
    const Gm<int32_t> memory(size_t{16} * 5000);
    RunCleanOn(3510, KernelKind::Vector, [&] {
        const Words words = Bound<int32_t>(memory);
        words.SetValue(0, 1);
        for (size_t index = 16; index < memory.Size(); index += 16) {
            words.GetValue(index);
        }
        DataCopy(At<int32_t>(TPosition::VECCALC), words, 8);
    });
}

TEST_CASE("a kernel that drops its cache at the end must flush its stores")
{
    const Gm<int32_t> memory(16);
    for (const bool mended : {false, true}) {
        const Body body = [&] {
            Bound<int32_t>(memory).SetValue(0, 1);
            FlushLine(Bound<int32_t>(memory), mended);
        };
        detail::StageOn(3510, KernelKind::Vector, body, {.flushesDataCache = false});
        const Outcome outcome = SubmitAndWait(1);
        CHECK((mended ? outcome.text.empty() : outcome.Has(FindingKind::Race, "--cce-no-dcache-flush")));
    }
}

} // namespace
} // namespace fractile::test
