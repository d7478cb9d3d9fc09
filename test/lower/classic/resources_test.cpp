// What a kernel has to share out: the flags of its queues, UB, the SPM buffer, its allocations and its tiling data.
#include <filesystem>
#include <fstream>

#include <unistd.h>

#include "support/printed.hpp"

#define TILING_KEY_VAR 2

namespace fractile::test {
namespace {

using namespace AscendC;
using enum TPosition;
using Integers = std::vector<int32_t>;

constexpr KernelKind kVector = KernelKind::Vector;

static_assert(AscendC::Crd2Idx(MakeCoord(1, 2, 3), MakeShape(3, 4, 5), MakeStride(20, 5, 1)) == 33);

TEST_CASE("a queue of depth 0 waits for the tensor that it is given, in any order")
{
    const Gm<int32_t> in(Dice(1).Numbers<int32_t>(16, -99, 99));
    RunCleanOn(2201, kVector, [&] {
        TPipe pipe;
        TQue<VECIN, 0> queue;
        pipe.InitBuffer(queue, 2, 32);
        LocalTensor<int32_t> first, second;
        queue.AllocTensor(first);
        queue.AllocTensor(second);
        DataCopy(first, Bound<int32_t>(in), 8);
        queue.EnQue(first);
        DataCopy(second, Bound<int32_t>(in)[8], 8);
        queue.EnQue(second);
        queue.DeQue(second);
        queue.DeQue(first);
        Sub(At<int32_t>(VECCALC, 64), first, second, 8);
        CHECK(Contents<int32_t>(Space::UB, 1, 64)[0] == in[0] - in[8]);
        queue.FreeTensor(first);
        queue.FreeTensor(second);
    });
    RequireRefusal(2201, kVector, "call EnQue with this tensor first", [] {
        TPipe pipe;
        TQue<VECIN, 0> queue;
        pipe.InitBuffer(queue, 1, 32);
        LocalTensor<half> tensor;
        queue.AllocTensor(tensor);
        queue.DeQue(tensor);
    });
}

TEST_CASE("the queues of one position share eight flags")
{
    const auto use = [](int count, bool frees, bool freesEvents) {
        return [=] {
            TPipe pipe;
            TQue<VECIN, 1> queues[9];
            for (TQue<VECIN, 1>& queue : queues) {
                pipe.InitBuffer(queue, 1, 32);
            }
            for (int index = 0; index < count; ++index) {
                const auto tensor = queues[index].AllocTensor<half>();
                frees ? queues[index].FreeTensor(tensor) : void();
                freesEvents ? queues[index].FreeAllEvent() : void();
            }
        };
    };
    RequireFinding(2201, kVector, FindingKind::Lifetime, "never freed", use(8, false, false), Severity::Warning);
    RequireFinding(2201, kVector, FindingKind::Flag, "hold 9 tensors, but one position allows 8", use(9, false, false));
    RunCleanOn(2201, kVector, use(8, true, false));
    RequireFinding(2201, kVector, FindingKind::Flag, "call FreeAllEvent", use(9, true, false), Severity::Warning);
    RunCleanOn(2201, kVector, use(9, true, true));
    RunCleanOn(3510, kVector, use(9, true, false));
}

constexpr TQueConfig kTwoOf64 = {.bufferLen = 64, .bufferNumber = 2};

TEST_CASE("a queue is held to its TQueConfig, and DeQue to the positions of EnQue")
{
    const auto provide = [](uint8_t count, uint32_t bytes) {
        return [=] {
            TPipe pipe;
            TQue<VECIN, 1, &kTwoOf64> queue;
            pipe.InitBuffer(queue, count, bytes);
        };
    };
    RunCleanOn(2201, kVector, provide(2, 64));
    RequireRefusal(2201, kVector, "num is 1, but the queue's TQueConfig has a bufferNumber of 2", provide(1, 64));
    RequireRefusal(2201, kVector, "len is 128", provide(2, 128));

    const auto pass = [](bool matches) {
        return [=] {
            TPipe pipe;
            TQueBind<VECIN, VECOUT, 1> queue;
            pipe.InitBuffer(queue, 1, 32);
            queue.EnQue<GM, VECIN, half>(queue.AllocTensor<half>());
            queue.FreeTensor(matches ? queue.DeQue<GM, VECIN, half>() : queue.DeQue<VECOUT, GM, half>());
        };
    };
    RunCleanOn(2201, kVector, pass(true));
    RequireRefusal(2201, kVector, "give both the same positions", pass(false));
}

TEST_CASE("a part of a pool may have only as many buffers as its parent has left")
{
    RequireRefusal(2201, kVector, "is 4; it must be in 0..3", [] {
        TPipe pipe;
        TBufPool<VECCALC> parent, part;
        TBuf<> buffer;
        pipe.InitBufPool(parent, 256);
        parent.InitBuffer(buffer, 32);
        parent.InitBufPool(part, 32);
    });
}

TEST_CASE("Reset frees the event ids of a TPipe, and turns atomic stores off")
{
    RunCleanOn(2201, kVector, [] {
        TPipe pipe;
        const TEventID first = pipe.AllocEventID<HardEvent::V_S>();
        SetAtomicAdd<float>();
        pipe.Reset();
        CHECK(pipe.AllocEventID<HardEvent::V_S>() == first);
        CHECK(CurrentCore().modes.atomic == isa::Atomic::None);
    });
}

TEST_CASE("2201 has no mutexes, and its InitSocState leaves HF32 on")
{
    RequireFinding(
        2201, kVector, FindingKind::Flag, "does nothing on 2201", [] { Mutex::Lock<PIPE_V>(0); }, Severity::Warning);
    for (const uint32_t architecture : kBothArchitectures) {
        RunCleanOn(architecture, KernelKind::Cube, [=] {
            SetHF32Mode(true);
            InitSocState();
            CHECK(CurrentCore().modes.hf32 == (architecture == 2201));
        });
    }
}

TEST_CASE("buffers keep clear of the arrays in UB, whichever comes first")
{
    static const char kDeclarations[2] = {};
    const auto array = [](int index, size_t bytes) {
        const void* first = ReserveOnChip(Space::UB, &kDeclarations[index], bytes, "fixed");
        return static_cast<uint64_t>(static_cast<const char*>(first) - static_cast<char*>(PointerTo({Space::UB, 0})));
    };
    RunCleanOn(3510, kVector, [&] {
        CHECK(array(0, 40) == 0);
        TPipe pipe;
        TBuf<> buffer;
        pipe.InitBuffer(buffer, 64);
        CHECK(buffer.Get<float>().GetPhyAddr() == 64);
        const uint64_t late = array(1, 1024);
        LocalTensor<uint8_t> rest;
        PopStackBuffer<uint8_t, VECCALC>(rest);
        CHECK(rest.GetPhyAddr() == 128);
        CHECK(rest.GetPhyAddr() + rest.GetSize() == late);
    });
    RunCleanOn(3510, kVector, [&] {
        array(0, 64);
        CHECK(LocalMemAllocator<>().Alloc<float>(8).GetPhyAddr() == 64);
    });
    RequireFinding(3510, kVector, FindingKind::Capacity, "hold an array of this kernel", [&] {
        TPipe pipe;
        TBuf<> small, large;
        pipe.InitBuffer(small, 32);
        array(0, 128 << 10);
        pipe.InitBuffer(large, 128 << 10);
    });
}

TEST_CASE("a mixed kernel on 2201 may reserve the end of UB, but the library keeps it")
{
    const auto fill = [](uint32_t end) {
        return [=] {
            if (ActsAs(CoreKind::Vector)) {
                TPipe pipe;
                TBuf<> whole;
                pipe.InitBuffer(whole, 192 << 10);
                Duplicate(whole.Get<float>()[end / 4 - 8], 0.0F, 8);
            }
        };
    };
    const uint32_t usable = (184 << 10) - 256;
    RunCleanOn(2201, KernelKind::MixOneVector, fill(usable));
    RequireFinding(2201, KernelKind::MixOneVector, FindingKind::Capacity, "188160", fill(usable + 32),
                   Severity::Warning);
    RunCleanOn(2201, kVector, fill(192 << 10));
}

TEST_CASE("the SPM buffer gives back what was written to it")
{
    const Gm<int32_t> workspace(64);
    const Integers values = Dice(2).Numbers<int32_t>(32, -99, 99);
    RunCleanOn(2201, kVector, [&] {
        TPipe pipe;
        pipe.InitSpmBuffer(Bound<int32_t>(workspace), 256);
        Plant(Space::UB, values);
        pipe.WriteSpmBuffer(At<int32_t>(VECIN), 32, 64);
        Duplicate(At<int32_t>(VECIN), 0, 32);
        pipe.ReadSpmBuffer(At<int32_t>(VECIN), DataCopyParams(2, 1, 1, 0), 64);
        Integers expected(32);
        std::copy_n(&values[0], 8, &expected[0]);
        std::copy_n(&values[16], 8, &expected[8]);
        CHECK(Contents<int32_t>(Space::UB, 32) == expected);
    });
    CHECK(Integers(&workspace[16], &workspace[48]) == values);
    RequireRefusal(3510, kVector, "call InitSpmBuffer", [] { TPipe().WriteSpmBuffer(At<half>(VECIN), 16); });
    RequireFinding(3510, kVector, FindingKind::Capacity, "bytes 64..159 of the SPM buffer, which has 128", [&] {
        TPipe pipe;
        pipe.InitSpmBuffer(Bound<int32_t>(workspace), 128);
        pipe.ReadSpmBuffer(At<int32_t>(VECIN), 24, 64);
    });
}

TEST_CASE("what aclrtMalloc adds to a size may be read, but is no result and takes no store")
{
    const Gm<int32_t> in(Dice(3).Numbers<int32_t>(20, -99, 99)), out(32);
    const auto copy = [&](uint32_t fetched, uint32_t stored) {
        return [&, fetched, stored] {
            DataCopy(At<int32_t>(VECIN), Bound<int32_t>(in), fetched);
            PipeBarrier<PIPE_ALL>();
            DataCopyPad(Bound<int32_t>(out), At<int32_t>(VECIN), DataCopyExtParams(1, stored * 4, 0, 0, 0));
        };
    };
    RunCleanOn(3510, kVector, copy(24, 20));
    CHECK(Integers(&out[0], &out[20]) == in.Values());
    RunCleanOn(2201, kVector, copy(32, 20));
    RequireFinding(3510, kVector, FindingKind::Bounds, "an allocation that has 80 bytes", copy(24, 21));
    CHECK(RunOn(3510, kVector, copy(32, 20)).Has(FindingKind::Bounds, "bytes 0..127"));
    CHECK(RunOn(2201, kVector, copy(40, 20)).Has(FindingKind::Bounds, "bytes 0..159"));
    RequireFinding(3510, kVector, FindingKind::Bounds, "writes GM bytes 0..95", [&] {
        Plant(Space::UB, Integers(24));
        DataCopy(Bound<int32_t>(in), At<int32_t>(VECIN), 24);
    });
    RequireFinding(
        3510, kVector, FindingKind::Bounds, "arbitrary bytes", [&] { Bound<int32_t>(in).GetValue(23); },
        Severity::Warning);
    RequireFinding(3510, kVector, FindingKind::Bounds, "bytes 96..99", [&] { Bound<int32_t>(in).GetValue(24); });
    RequireFinding(2201, kVector, FindingKind::Bounds, "bytes 80..83", [&] { Bound<int32_t>(in).SetValue(20, 0); });
}

TEST_CASE("DataCopyPad packs blocks on 3510 only, and steps back through GM only as it reads")
{
    const Gm<uint8_t> memory(256);
    RequireRefusal(2201, kVector, "Compact exists on 3510 only", [&] {
        DataCopyPad<uint8_t, PaddingMode::Compact>(At<uint8_t>(VECIN), Bound<uint8_t>(memory), {2, 8, 0, 0, 0}, {});
    });
    RequireRefusal(3510, kVector, "dstStride is -8", [&] {
        DataCopyPad(Bound<uint8_t>(memory), At<uint8_t>(VECOUT), DataCopyExtParams(2, 8, 0, -8, 0));
    });
}

TEST_CASE("ToFile writes a tensor's bytes once its pipes are done")
{
    const auto path = std::filesystem::temp_directory_path() / ("fractile-tensor-" + std::to_string(getpid()));
    RunCleanOn(3510, kVector, [&] {
        const LocalTensor<uint8_t> letters(VECIN, 32, 6);
        Duplicate(letters.ReinterpretCast<uint16_t>(), 'o' + ('k' << 8), 3);
        CHECK(letters.ToFile(path.string()) == 0);
        CHECK(letters.ToFile((path / "below-a-file").c_str()) == -1);
    });
    std::string text;
    std::ifstream(path) >> text;
    std::filesystem::remove(path);
    CHECK(text == "okokok");
}

TEST_CASE("Print writes a block on each line, whatever the elements are")
{
    const Printed printed = OutputOf([] {
        Plant(Space::UB, std::vector<float>{1.5F, -2, 3, 4, 5, 6, 7, 8, 9, 10});
        Plant(Space::UB, std::vector<double>{0.1}, 64);
        At<float>(VECIN).Print(10);
        At<complex64>(VECIN).Print(2);
        At<double>(VECIN, 64).Print(1);
    });
    CHECK(printed.text == "0000: 1.5 -2 3 4 5 6 7 8\n0008: 9 10\n0000: 1.5-2i 3+4i\n0000: 0.1\n");
}

TEST_CASE("a core keeps its system workspace and its scalar cache modes")
{
    const Gm<uint8_t> workspace(32);
    RunCleanOn(3510, kVector, [&] {
        CHECK(GetSysWorkSpacePtr() != nullptr);
        SetSysWorkspace(workspace.Data());
        CHECK(GetSysWorkSpacePtr() == workspace.Data());

        SetScalarCacheMode<CacheRwMode::RW, CacheMode::CACHE_MODE_NORMAL>();
        SetScalarCacheMode<CacheRwMode::WRITE, CacheMode::CACHE_MODE_DISABLE>();
        CHECK(GetScalarCacheMode<CacheRwMode::READ>() == CacheMode::CACHE_MODE_NORMAL);
        CHECK(GetScalarCacheMode<CacheRwMode::WRITE>() == CacheMode::CACHE_MODE_DISABLE);
    });
}

struct Extents {
    int32_t rows;
    int32_t columns;
};

struct TilingData {
    int32_t tiles;
    Extents tile;
    int32_t starts[2];
};

TEST_CASE("the tiling macros copy a struct, or a member of it, out of GM")
{
    const Gm<int32_t> tiling(Integers{1, 2, 3, 4, 5});
    RunCleanOn(2201, kVector, [&] {
        REGISTER_TILING_DEFAULT(TilingData);
        REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 1", Extents);
        GET_TILING_DATA(whole, tiling.Data());
        GET_TILING_DATA_WITH_STRUCT(Extents, front, tiling.Data());
        GET_TILING_DATA_MEMBER(TilingData, tile, tile, tiling.Data());
        GET_TILING_DATA_MEMBER(TilingData, starts, starts, tiling.Data());
        GET_TILING_DATA_PTR_WITH_STRUCT(TilingData, inGm, tiling.Data());
        COPY_TILING_WITH_STRUCT(Extents, inGm->tile, copied);
        COPY_TILING_WITH_ARRAY(int32_t, 2, inGm->starts, copiedStarts);
        CHECK(Integers{whole.tiles, front.columns, tile.columns, starts[1], copied->rows, (*copiedStarts)[0]} ==
              Integers{1, 2, 3, 5, 2, 4});
    });
    static_assert(TILING_KEY_IS(2) && !TILING_KEY_IS(1) && TILING_KEY_LIST(1, 2));

    const Gm<int32_t> tooShort(Integers{1, 2});
    CHECK(RunOn(2201, kVector, [&] {
              GET_TILING_DATA_WITH_STRUCT(TilingData, data, tooShort.Data());
              CHECK(Integers{data.tile.rows, data.tile.columns} == Integers{2, -1});
          }).Has(FindingKind::Bounds, "GET_TILING_DATA_WITH_STRUCT reads GM bytes 0..19", Severity::Warning));
}

} // namespace
} // namespace fractile::test
