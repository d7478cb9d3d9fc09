// The scalar unit, traps, pools and lists of tensors; and cores that signal to one another through GM.
#include <fractile/classic/assert_macros.hpp>

#include "support/classic.hpp"

namespace {

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;

constexpr KernelKind kVector = KernelKind::Vector;

LocalTensor<int32_t> Ub(uint32_t offset, uint32_t count) { return {TPosition::VECCALC, offset, count}; }

// Stores 8 of `value` on MTE3, and does not wait for that.
void Store(const GlobalTensor<int32_t>& dst, int32_t value)
{
    Plant(Space::UB, std::vector<int32_t>(8, value));
    DataCopy(dst, Ub(0, 8), 8);
}

int32_t Fetch(const GlobalTensor<int32_t>& src)
{
    DataCopy(Ub(32, 8), src, 8);
    return Contents<int32_t>(Space::UB, 1, 32)[0];
}

// Findings must not depend on whether the cores run side by side.
void ForEachThreadCount(const Body& test)
{
    const ScopedOptions options;
    for (const uint32_t threads : {1, 4}) {
        CAPTURE(threads);
        options->threads = threads;
        test();
    }
}

TEST_CASE("bits are counted as a plain loop counts them")
{
    Dice dice(1);
    for (int trial = 0; trial < 400; ++trial) {
        const uint64_t noise = Peek(dice.Noise(8), 0, 64) >> dice(0, 63) << dice(0, 63);
        const uint64_t value = trial % 2 == 0 ? noise : ~noise;
        const auto bit = [&](int place) { return (value >> place & 1) != 0; };
        int ones = 0, lowest[2] = {-1, -1}, zeros = 0, likeSign = 0;
        for (int place = 63; place >= 0; --place) {
            ones += bit(place) ? 1 : 0;
            lowest[bit(place) ? 1 : 0] = place;
            zeros += ones == 0 ? 1 : 0;
            likeSign += place == 62 - likeSign && bit(place) == bit(63) ? 1 : 0;
        }
        CAPTURE(value);
        CHECK((GetBitCount<1>(value) == ones && GetBitCount<0>(value) == 64 - ones));
        CHECK((GetSFFValue<0>(value) == lowest[0] && GetSFFValue<1>(value) == lowest[1]));
        CHECK(CountLeadingZero(value) == zeros);
        CHECK(CountBitsCntSameAsSignBit(static_cast<int64_t>(value)) == (likeSign == 63 ? -1 : likeSign));
    }
}

TEST_CASE("scalar casts and limits have the manual's values")
{
    using AscendC::RoundMode;
    const auto rounded = [](float value) {
        return std::vector{
            Cast<float, int32_t, RoundMode::CAST_ROUND>(value), Cast<float, int32_t, RoundMode::CAST_CEIL>(value),
            Cast<float, int32_t, RoundMode::CAST_FLOOR>(value), Cast<float, int32_t, RoundMode::CAST_RINT>(value)};
    };
    CHECK(rounded(1.5F) == std::vector{2, 2, 1, 2});
    CHECK(rounded(2.5F) == std::vector{3, 3, 2, 2});
    CHECK(rounded(-2.5F) == std::vector{-3, -2, -3, -2});
    CHECK(rounded(3e9F) == std::vector(4, INT32_MAX));
    CHECK(float{Cast<float, half, RoundMode::CAST_ODD>(3.14159F)} == 3.142578125F);
    static_assert(Cast(Cast(3.14159F)) == 3.140625F && Cast(fp4x2_e2m1_t(1.5F, 4)) == 1.5F);
    static_assert(CeilDivision(129, 64) == 3 && CeilDivision(5, 0) == 0 && AlignUp(33, 32) == 64);

    using Half = NumericLimits<half>;
    static_assert(Half::Max().bits == 0x7BFF && Half::Lowest().bits == 0xFBFF && Half::Min().bits == 0x0400 &&
                  Half::DeNormMin().bits == 1 && Half::NegativeInfinity().bits == 0xFC00 &&
                  Half::QuietNaN().bits == 0x7E00 && Half::SignalingNaN().bits == 0x7D00);
    static_assert(NumericLimits<bfloat16_t>::SignalingNaN().bits == 0x7FA0 && NumericLimits<int8_t>::Min() == -128);
    RunCleanOn(3510, kVector, [] {
        NumericLimits<float>::Infinity(At<float>(TPosition::VECCALC), 3);
        CHECK(Contents<uint32_t>(Space::UB, 3) == std::vector<uint32_t>(3, 0x7F800000));
        uint32_t version = 0;
        GetArchVersion(version);
        const int64_t start = GetSystemCycle();
        CHECK((version == 0x3510 && GetSystemCycle() > start && GetUBSizeInBytes() == 248 << 10));
    });
}

TEST_CASE("a failed assertion or a trap stops its core, and fails the launch")
{
    int reached = 0;
    const auto check = [&](int rows) {
        return [&reached, rows] {
            ASSERT(rows < 0 && "a device does not test this");
            assert(rows > 0);
            ascendc_assert(rows < 8, "%d rows of %f\n", rows, half(0.5F));
            ++reached;
        };
    };
    RunCleanOn(2201, kVector, check(7));
    RequireFinding(2201, kVector, FindingKind::Assertion, "the assertion 'rows > 0' fails [", check(0));
    RequireFinding(2201, kVector, FindingKind::Assertion, "'rows < 8' fails: 8 rows of 0.500000 [", check(8));
    const Outcome trapped = RunOn(3510, KernelKind::Cube, [] { AscendC::Trap(); });
    CHECK((reached == 1 && trapped.Has(FindingKind::Assertion, "system_test.cpp") && trapped.status != ACL_SUCCESS));
}

struct Backwards {
    EXTERN_IMPL_BUFPOOL(Backwards, TPosition::VECCALC, 2);
};

TEST_CASE("pools lie side by side, inside one another, or over one another")
{
    RunCleanOn(2201, kVector, [] {
        TPipe pipe;
        TBufPool<TPosition::VECCALC> first, twin;
        TBufPool<TPosition::VECCALC, 2> inner;
        Backwards own;
        TQue<TPosition::VECIN, 1> queue, placed;
        TBuf<> buffer;
        const auto next = [](auto& from) {
            const auto tensor = from.template AllocTensor<uint8_t>();
            from.FreeTensor(tensor);
            return tensor.GetPhyAddr();
        };
        pipe.InitBuffer(buffer, 64);
        pipe.InitBufPool(first, 1000);
        pipe.InitBufPool(twin, 512, first);
        pipe.InitBufPool(own, 256);
        for (int stage = 0; stage < 100; ++stage) {
            first.Reset();
            first.InitBuffer(queue, 2, 100);
        }
        first.InitBufPool(inner, 64);
        inner.InitBuffer(buffer, 1);
        CHECK(std::vector{next(queue), next(queue), buffer.Get<uint8_t>().GetPhyAddr()} ==
              std::vector<uint64_t>{64, 192, 320});
        twin.InitBuffer(queue, 1, 32);
        CHECK(next(queue) == 64);

        queue.InitStartBufHandle(own.GetBufHandle(0), 2, 32);
        queue.InitBufHandle(&own, 0, own.GetBufHandle(0), own.GetCurAddr() + 128, 32);
        queue.InitBufHandle(&own, 1, own.GetBufHandle(0), own.GetCurAddr(), 32);
        pipe.InitBuffer(placed, Std::make_tuple(8192, 64), Std::make_tuple(4096, 32));
        CHECK(std::vector{next(queue), next(queue), next(placed), next(placed)} ==
              std::vector<uint64_t>{1216, 1088, 8192, 4096});

        LocalTensor<float> rest;
        CHECK(PopStackBuffer<float, TPosition::VECCALC>(rest));
        CHECK((rest.GetPhyAddr() == 1344 && rest.GetSize() == ((192 << 10) - 1344) / 4));
    });
}

TEST_CASE("a pool holds what it was given, and Reset orders the next pool after its buffers")
{
    const Gm<int32_t> gm(8);
    const auto stages = [&](int64_t count, int64_t bytes, bool resets) {
        return [&gm, count, bytes, resets] {
            TPipe pipe;
            TBufPool<TPosition::VECIN, 2> pools[2];
            TQue<TPosition::VECIN, 1> queue;
            pipe.InitBufPool(pools[0], 128);
            pipe.InitBufPool(pools[1], 128, pools[0]);
            for (auto& pool : pools) {
                if (!pool.InitBuffer(queue, count, bytes)) {
                    return;
                }
                const auto tensor = queue.AllocTensor<int32_t>();
                DataCopy(tensor, Bound<int32_t>(gm), 8);
                queue.EnQue(tensor);
                Adds(queue.DeQue<int32_t>(), tensor, 1, 8);
                queue.FreeTensor(tensor);
                resets ? pool.Reset() : void();
            }
        };
    };
    RunCleanOn(2201, kVector, stages(2, 64, true));
    CHECK(RunOn(2201, kVector, stages(2, 64, false)).Has(FindingKind::Race));
    RequireFinding(2201, kVector, FindingKind::Capacity, "but the pool has 128", stages(2, 65, true));
    RequireFinding(2201, kVector, FindingKind::Capacity, "raise its bufIDSize", stages(3, 32, true));
}

TEST_CASE("a list of tensors gives each one's data and shape")
{
    const Gm<float> data(64);
    const auto at = [&](size_t index) { return reinterpret_cast<uint64_t>(&data[index]); };
    const Gm<uint64_t> words({56, 2, 3, 4, 2 | uint64_t{1} << 32, 5, 6, at(0), at(12)});
    RunCleanOn(2201, kVector, [&] {
        const ListTensorDesc list(words.Data(), 72, 2);
        uint64_t shape[2];
        TensorDesc<float> second;
        second.SetShapeAddr(shape);
        list.GetDesc(second, 1);
        CHECK((list.GetSize() == 2 && list.GetDataPtr<float>(0) == &data[0] && second.GetDataPtr() == &data[12]));
        CHECK((second.GetIndex() == 1 && second.GetShape(1) == 6 && second.GetDataObj().GetSize() == 30));
    });
    RequireRefusal(2201, kVector, "index is 2", [&] { ListTensorDesc(words.Data()).GetDataPtr<float>(2); });
}

TEST_CASE("a word that passes the data cache, or is flushed from it, orders what its core had waited for")
{
    enum Way { Uncached, Flushed, NotFlushed, NotDropped, NotAwaited };
    const auto relay = [](Way way) {
        const Gm<int32_t> data(8), flag(16);
        const auto flush = [&] {
            DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(Bound<int32_t>(flag));
        };
        const bool isCached = way != Uncached && way != NotAwaited;
        return RunOn(
            3510, kVector,
            [&] {
                if (GetBlockIdx() == 1) {
                    Store(Bound<int32_t>(data), 42);
                    way != NotAwaited ? PipeBarrier<PIPE_ALL>() : void();
                    isCached ? Bound<int32_t>(flag).SetValue(0, 1) : WriteGmByPassDCache(flag.Data(), 1);
                    way != NotFlushed ? flush() : void();
                    return;
                }
                do {
                    isCached&& way != NotDropped ? flush() : void();
                } while ((isCached ? Bound<int32_t>(flag).GetValue(0) : ReadGmByPassDCache(flag.Data())) == 0);
                CHECK(Fetch(Bound<int32_t>(data)) == 42);
            },
            2);
    };
    ForEachThreadCount([&] {
        CHECK(relay(Uncached).text == "");
        CHECK(relay(Flushed).text == "");
        CHECK(relay(NotFlushed).Has(FindingKind::Race, "DataCacheCleanAndInvalid after the store"));
        CHECK(relay(NotDropped).Has(FindingKind::Race, "GetValue"));
        CHECK(relay(NotAwaited).Has(FindingKind::Race, "DataCopy may still be writing"));
    });
}

TEST_CASE("a signal may overtake the store before it, unless DataSyncBarrier stands between them")
{
    for (const bool hasBarrier : {true, false}) {
        const Gm<int32_t> words(2);
        const Outcome outcome = RunOn(
            2201, kVector,
            [&] {
                if (GetBlockIdx() == 0) {
                    WriteGmByPassDCache(&words[1], 7);
                    hasBarrier ? DataSyncBarrier<MemDsbT::DDR>() : void();
                    WriteGmByPassDCache(&words[0], 1);
                } else {
                    while (ReadGmByPassDCache(&words[0]) == 0) {
                    }
                    CHECK(ReadGmByPassDCache(&words[1]) == 7);
                }
            },
            2);
        CHECK((hasBarrier ? outcome.text.empty() : outcome.Has(FindingKind::Race, "overtake", Severity::Warning)));
    }
}

TEST_CASE("scalar atomics lose no update, and can make a lock")
{
    ForEachThreadCount([] {
        const Gm<uint32_t> words(4);
        const Gm<float> extremes(2);
        const Gm<int32_t> guarded(8);
        RunCleanOn(
            3510, kVector,
            [&] {
                for (int turn = 0; turn < 50; ++turn) {
                    AtomicAdd(&words[0], 2U);
                }
                AtomicMax(&extremes[0], static_cast<float>(GetBlockIdx()));
                AtomicMin(&extremes[1], static_cast<float>(-GetBlockIdx()));
                while (AtomicCas(&words[1], 0U, 1U) != 0) {
                }
                Store(Bound<int32_t>(guarded), Fetch(Bound<int32_t>(guarded)) + 1);
                PipeBarrier<PIPE_ALL>();
                CHECK(AtomicExch(&words[1], 0U) == 1);
            },
            6);
        CHECK((words[0] == 600 && extremes[0] == 5 && extremes[1] == -5 && guarded[7] == 6));
    });
}

TEST_CASE("a counter that other cores still update may be read only if nothing is stored afterwards")
{
    const Gm<int32_t> counter(8), results(16);
    const auto count = [&](bool stores) {
        return RunOn(
            3510, kVector,
            [&] {
                AtomicAdd(counter.Data(), 1);
                PipeBarrier<PIPE_ALL>();
                const int32_t seen = Fetch(Bound<int32_t>(counter));
                stores ? Store(Bound<int32_t>(results)[8 * GetBlockIdx()], seen) : void();
            },
            2);
    };
    CHECK(count(false).text == "");
    CHECK(count(true).Has(FindingKind::Race, "AtomicAdd may still be writing"));
}

TEST_CASE("each way to meet through a workspace orders a store before a read")
{
    using Meet = std::function<void(const GlobalTensor<int32_t>&, bool hasStored)>;
    const auto scratch = Ub(1024, 64);
    const auto relay = [](const Meet& meet, int32_t litter = 0) {
        const Gm<int32_t> data(8), workspace(std::vector<int32_t>(256, litter));
        return RunOn(
            2201, kVector,
            [&] {
                const bool stores = GetBlockIdx() == 2;
                stores ? Store(Bound<int32_t>(data), 42) : void();
                meet(Bound<int32_t>(workspace), stores);
                GetBlockIdx() == 1 ? void(Fetch(Bound<int32_t>(data))) : void();
            },
            3);
    };
    const auto slots = [&](int32_t awaited) -> Meet {
        return [&, awaited](const auto& gm, bool hasStored) {
            hasStored ? IBSet(gm, scratch, 2, 1) : GetBlockIdx() == 1 ? IBWait(gm, scratch, 2, awaited) : void();
        };
    };
    const auto all = [&](int32_t cores, uint32_t room) -> Meet {
        return [cores, room](const auto& gm, bool /*hasStored*/) {
            InitOutput(gm, 24, 0);
            SyncAll(gm, Ub(1024, room), cores);
        };
    };
    const auto group = [](uint32_t arrivers) -> Meet {
        return [arrivers](const auto& gm, bool hasStored) {
            GroupBarrier<PipeMode::MTE3_MODE> barrier(reinterpret_cast<uint8_t*>(gm.GetPhyAddr()), arrivers, 2);
            hasStored ? barrier.Arrive(0) : barrier.Wait(GetBlockIdx());
        };
    };
    ForEachThreadCount([&] {
        CHECK(relay(slots(1)).text == "");
        CHECK(relay(slots(0)).Has(FindingKind::Deadlock, "IBWait on S of vector core 1 waits for ever"));
        CHECK(relay(slots(1), 1).Has(FindingKind::Parameter, "must start as zeros"));
        CHECK(relay(all(0, 24)).text == "");
        CHECK(relay(all(2, 24)).Has(FindingKind::Race));
        CHECK(relay(all(0, 16)).Has(FindingKind::Capacity, "ubWorkspace has 64 bytes, but needs 96"));
        CHECK(relay(group(1)).text == "");
        CHECK(relay(group(2)).Has(FindingKind::Deadlock, "GroupBarrier::Wait"));
    });
}

TEST_CASE("cores take turns in ascending order, round after round")
{
    const auto append = [](bool prepares) {
        const Gm<int32_t> digits(8), workspace(std::vector<int32_t>(24, -1));
        const Outcome outcome = RunOn(
            3510, kVector,
            [&] {
                const auto gm = Bound<int32_t>(workspace);
                prepares ? InitDetermineComputeWorkspace(gm, Ub(1024, 32)) : void();
                for (int round = 0; round < 2; ++round) {
                    WaitPreBlock(gm, Ub(1024, 32));
                    const auto digit = static_cast<int32_t>(GetBlockIdx() + 1);
                    // A stuck core fetches arbitrary values, which must not overflow.
                    Store(Bound<int32_t>(digits), Fetch(Bound<int32_t>(digits)) % 100000 * 10 + digit);
                    NotifyNextBlock(gm, Ub(1024, 32));
                }
            },
            3);
        return std::pair(outcome, digits[0]);
    };
    ForEachThreadCount([&] {
        const auto [outcome, digits] = append(true);
        CHECK((outcome.text.empty() && digits == 123123));
        CHECK(append(false).first.Has(FindingKind::Deadlock, "WaitPreBlock"));
    });
}

constexpr SyncAllConfig kStoresBeforeLoads = {PIPE_MTE3, PIPE_MTE2};
constexpr SyncAllConfig kLoadsBeforeLoads = {PIPE_MTE2, PIPE_MTE2};

TEST_CASE("SyncAll with a config orders only the pipes that it names")
{
    const Gm<int32_t> data(16);
    const auto swap = [&](void (*meet)()) {
        return RunOn(
            3510, KernelKind::MixVectorOnly,
            [&] {
                Store(Bound<int32_t>(data)[8 * GetBlockIdx()], 1);
                meet();
                Fetch(Bound<int32_t>(data)[8 - 8 * GetBlockIdx()]);
            },
            2);
    };
    CHECK(swap(SyncAll<true, kStoresBeforeLoads>).text == "");
    CHECK(swap(SyncAll<true, kLoadsBeforeLoads>).Has(FindingKind::Race));
}

} // namespace
