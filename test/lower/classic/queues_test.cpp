// Classic tensors, the owners of their memory, and the order that queues give.
#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;
using enum TPosition;

constexpr KernelKind kCube = KernelKind::Cube;
constexpr KernelKind kVector = KernelKind::Vector;

static_assert(static_cast<int>(VECCALC) == 11 && LCM == VECCALC && SHM == SPM && static_cast<int>(MAX) == 16);
static_assert(SpaceOf(C1, 2201) == Space::L1 && SpaceOf(C2, 3510) == Space::Bias && SpaceOf(CO2, 3510) == Space::GM);
static_assert(SpaceOf(C1, 2002) == Space::UB && SpaceOf(C2, 1001) == Space::L0C && SpaceOf(CO2, 2002) == Space::UB);
static_assert(!std::is_aggregate_v<DataCopyParams> && !std::is_aggregate_v<LoadData2DParams> &&
              !std::is_aggregate_v<MmadParams> && !std::is_aggregate_v<FixpipeParamsV220>);

TEST_CASE("a LocalTensor is a view with scalar accessors")
{
    RunCleanOn(3510, kVector, [] {
        LocalTensor<int32_t> tensor;
        tensor = {VECIN, 64, 16};
        tensor.SetValue(3, 0x20001);
        tensor[2](2) = 7;
        CHECK(tensor[3].GetValue(0) == 0x20001);
        CHECK(tensor(4) == 7);
        CHECK(tensor.ReinterpretCast<int16_t>().GetValue(7) == 2);
        CHECK(tensor.ReinterpretCast<int16_t>().GetSize() == 32);
        CHECK(tensor[5].GetSize() == 11);
        CHECK(tensor[5].GetPhyAddr(1) == 64 + 24);
        CHECK(tensor.GetPosition() == static_cast<int32_t>(VECIN));
        tensor.SetSize(3);
        CHECK(tensor.GetSize() == 3);

        const auto nibbles = tensor[3].ReinterpretCast<int4b_t>();
        nibbles[1].SetValue(0, -2);
        CHECK(static_cast<int>(nibbles.GetValue(1)) == -2);
        CHECK(tensor.GetValue(3) == 0x200E1);
    });
}

TEST_CASE("a GlobalTensor reads and writes GM on either core, and only accesses are checked")
{
    for (const KernelKind core : {kCube, kVector}) {
        const Gm<float> memory(std::vector<float>{1, 2, 3, 4});
        RunCleanOn(2201, core, [&] {
            GlobalTensor<float> tensor;
            tensor.SetGlobalBuffer(nullptr);
            CHECK(tensor[5].GetSize() == 0);
            tensor.SetGlobalBuffer(memory.Data(), 1000);
            tensor.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
            tensor.SetValue(0, tensor[1].GetValue(1) + tensor(1));
            tensor[2](1) = 9;
            CHECK(tensor[1].GetPhyAddr(2) == memory.Data() + 3);
            CHECK(tensor[1].GetSize() == 999);
        });
        CHECK(memory.Values() == std::vector<float>{5, 2, 3, 9});
        RequireFinding(3510, core, FindingKind::Bounds, "GetValue", [&] { Bound<float>(memory).GetValue(8); });
    }
}

// Where the queue's next buffer lies.
template <class Queue>
uint64_t NextOf(Queue& queue)
{
    const auto tensor = queue.template AllocTensor<uint8_t>();
    queue.FreeTensor(tensor);
    return tensor.GetPhyAddr();
}

TEST_CASE("a TPipe hands out each memory upwards in units of 32 bytes, and a queue rotates")
{
    RunCleanOn(3510, kCube, [] {
        TPipe pipe;
        CHECK(GetTPipePtr() == &pipe);
        TQue<A1, 1> first;
        TQue<QuePosition::B1, 1> second;
        TBuf<A2> plain;
        TBuf<> absent;
        CHECK(pipe.InitBuffer(first, 3, 33));
        CHECK(pipe.InitBuffer(plain, 1000));
        CHECK(pipe.InitBuffer(second, 1, 64));
        CHECK(pipe.InitBuffer(absent, 1 << 20));
        for (const uint64_t offset : {0, 64, 128, 0}) {
            const LocalTensor<half> tensor = first.AllocTensor<half>();
            CHECK(tensor.GetPhyAddr() == offset);
            CHECK(tensor.GetSize() == 32);
            first.FreeTensor(tensor);
        }
        first.FreeAllEvent();
        CHECK(NextOf(second) == 192);
        CHECK(plain.Get<float>().GetSize() == 256);
        CHECK(plain.Get<float>(8).GetSize() == 8);
        CHECK(plain.GetWithOffset<half>(16, 512).GetPhyAddr() == 512);

        pipe.Reset();
        pipe.InitBuffer(second, 1, 64);
        CHECK(NextOf(second) == 0);
    });
}

TEST_CASE("a queue is first in, first out")
{
    RunCleanOn(2201, kVector, [] {
        TPipe pipe;
        TQue<VECIN, 2> queue;
        pipe.InitBuffer(queue, 3, 32);
        const auto first = queue.AllocTensor<float>();
        const auto second = queue.AllocTensor<float>();
        queue.EnQue(second);
        queue.EnQue(first);
        CHECK(queue.GetTensorCountInQue() == 2);
        CHECK(queue.DeQue<float>().GetPhyAddr() == 32);
        CHECK(queue.DeQue<float>().GetPhyAddr() == 0);
        queue.FreeTensor(first);
        queue.FreeTensor(second);
    });
}

TEST_CASE("LocalMemAllocator advances with no alignment")
{
    RunCleanOn(3510, kCube, [] {
        LocalMemAllocator<Hardware::L1> memory;
        CHECK(memory.Alloc<B1, half, 3>().GetPhyAddr() == 0);
        CHECK(memory.Alloc<float>(5).GetPhyAddr() == 6);
        CHECK(memory.Alloc<A1, int4b_t>(8).GetPhyAddr() == 26);
        CHECK(memory.Alloc<int8_t, 2>().GetSize() == 2);
        CHECK(memory.GetCurAddr() == 32);
    });
}

// Doubles four tiles through one buffer on each side. Each flag leaves out one step of the protocol.
struct Doubling {
    bool skipsInputQueue = false;
    bool skipsOutputQueue = false;
    bool freesEarly = false;

    Outcome RunOn(uint32_t architecture) const
    {
        const Gm<float> source(Dice(1).Numbers<float>(256, -99, 99));
        const Gm<float> result(256);
        Outcome outcome = test::RunOn(architecture, kVector, [&] { Run(Bound<float>(result), Bound<float>(source)); });
        for (size_t i = 0; i < 256; ++i) {
            CHECK(result[i] == 2 * source[i]);
        }
        return outcome;
    }

    void Run(const GlobalTensor<float>& result, const GlobalTensor<float>& source) const
    {
        TPipe pipe;
        TQue<VECIN, 1> inputs;
        TQue<VECOUT, 1> outputs;
        pipe.InitBuffer(inputs, 1, 256);
        pipe.InitBuffer(outputs, 1, 256);
        for (uint32_t done = 0; done < 256; done += 64) {
            auto input = inputs.AllocTensor<float>();
            DataCopy(input, source[done], 64);
            if (!skipsInputQueue) {
                inputs.EnQue(input);
                input = inputs.DeQue<float>();
            }
            auto output = outputs.AllocTensor<float>();
            if (freesEarly) {
                inputs.FreeTensor(input);
            }
            Add(output, input, input, 64);
            if (!freesEarly) {
                inputs.FreeTensor(input);
            }
            if (!skipsOutputQueue) {
                outputs.EnQue(output);
                output = outputs.DeQue<float>();
            }
            DataCopy(result[done], output, 64);
            outputs.FreeTensor(output);
        }
    }
};

TEST_CASE("queues order their pipes, and each missing step is a race")
{
    for (const uint32_t architecture : kBothArchitectures) {
        CHECK(Doubling{}.RunOn(architecture).text == "");
        CHECK(Doubling{.skipsInputQueue = true}.RunOn(architecture).Has(FindingKind::Race, "MTE2_V"));
        CHECK(Doubling{.skipsOutputQueue = true}.RunOn(architecture).Has(FindingKind::Race, "V_MTE3"));
        CHECK(Doubling{.freesEarly = true}.RunOn(architecture).Has(FindingKind::Race, "V_MTE2"));
    }
}

TEST_CASE("TQueBind from VECIN to VECOUT orders a copy in before a copy out")
{
    const Gm<uint8_t> source(Dice(2).Noise(1024));
    const Gm<uint8_t> result(1024);
    RunCleanOn(2201, kVector, [&] {
        TPipe pipe;
        TQueBind<VECIN, VECOUT, 1> queue;
        pipe.InitBuffer(queue, 2, 128);
        for (uint32_t done = 0; done < 1024; done += 128) {
            auto tile = queue.AllocTensor<uint8_t>();
            DataCopy(tile, Bound<uint8_t>(source)[done], 128);
            queue.EnQue(tile);
            tile = queue.DeQue<uint8_t>();
            DataCopy(Bound<uint8_t>(result)[done], tile, 128);
            queue.FreeTensor(tile);
        }
    });
    CHECK(result.Values() == source.Values());
}

TEST_CASE("the vector cores' TSCM buffers lie side by side in L1, unless the mask says otherwise")
{
    std::vector<uint64_t> offsets(6);
    RunCleanOn(3510, KernelKind::MixTwoVectors, [&] {
        if (CurrentCore().kind == CoreKind::Vector) {
            TPipe pipe;
            AscendC::TSCM<GM> apart, last;
            AscendC::TSCM<GM, 1, 4> same;
            pipe.InitBuffer(apart, 2, 64);
            pipe.InitBuffer(same, 1, 32);
            pipe.InitBuffer(last, 1, 32);
            offsets[GetSubBlockIdx()] = NextOf(apart);
            offsets[2 + GetSubBlockIdx()] = NextOf(same);
            offsets[4 + GetSubBlockIdx()] = NextOf(last);
        }
    });
    CHECK(offsets == std::vector<uint64_t>{0, 128, 256, 256, 288, 320});
}

TEST_CASE("a TPipe on a cube core holds three M_MTE1 flags, and FetchEventID avoids them")
{
    RunCleanOn(3510, kCube, [] {
        TPipe pipe;
        CHECK(pipe.FetchEventID(HardEvent::M_MTE1) == 3);
        CHECK(pipe.FetchEventID(HardEvent::M_FIX) == 0);
        CHECK(pipe.FetchEventID(HardEvent::M_FIX) == 0);
        CHECK(pipe.AllocEventID<HardEvent::M_FIX>() == 0);
        CHECK(pipe.FetchEventID<HardEvent::M_FIX>() == 1);
        pipe.ReleaseEventID<HardEvent::M_FIX>(0);
        CHECK(pipe.FetchEventID(HardEvent::M_FIX) == 0);
        WaitFlag<HardEvent::M_MTE1>(2);
        SetFlag<HardEvent::M_MTE1>(2);
        pipe.Destroy();
        CHECK(GetTPipePtr() == nullptr);
    });
}

TEST_CASE("each misuse of a queue or a TPipe is a finding")
{
    using Queue = TQue<VECIN, 1>;
    const auto finds = [](FindingKind kind, const char* text, void (*use)(TPipe&, Queue&),
                          Severity severity = Severity::Error) {
        const auto body = [=] {
            TPipe pipe;
            Queue queue;
            pipe.InitBuffer(queue, 2, 32);
            use(pipe, queue);
        };
        RequireFinding(3510, kVector, kind, text, body, severity);
    };
    finds(FindingKind::Deadlock, "all 2 buffers of this VECIN queue are taken", [](TPipe&, Queue& queue) {
        for (int taken = 0; taken < 3; ++taken) {
            queue.AllocTensor<half>();
        }
    });
    finds(FindingKind::Parameter, "would hold 2 tensors, but its depth is 1", [](TPipe&, Queue& queue) {
        queue.EnQue(queue.AllocTensor<half>());
        queue.EnQue(queue.AllocTensor<half>());
    });
    finds(FindingKind::Parameter, "call EnQue first", [](TPipe&, Queue& queue) { queue.DeQue<half>(); });
    finds(FindingKind::Parameter, "did not come from this VECIN queue",
          [](TPipe&, Queue& queue) { queue.EnQue(At<half>(VECIN, 512)); });
    finds(FindingKind::Parameter, "free already", [](TPipe&, Queue& queue) {
        const auto tensor = queue.AllocTensor<half>();
        queue.FreeTensor(tensor);
        queue.FreeTensor(tensor);
    });
    finds(FindingKind::Parameter, "has no buffers", [](TPipe&, Queue&) { Queue().AllocTensor<half>(); });
    finds(FindingKind::Parameter, "lost its buffers", [](TPipe& pipe, Queue& queue) {
        pipe.Reset();
        queue.AllocTensor<half>();
    });
    finds(FindingKind::Capacity, "would make 65, but a TPipe has at most 64",
          [](TPipe& pipe, Queue& queue) { pipe.InitBuffer(queue, 63, 32); });
    finds(FindingKind::Capacity, "UB needs 262208 bytes, has 262144",
          [](TPipe& pipe, Queue& queue) { pipe.InitBuffer(queue, 2, 128 << 10); });
    finds(
        FindingKind::Capacity, "past 253952", [](TPipe& pipe, Queue& queue) { pipe.InitBuffer(queue, 1, 250 << 10); },
        Severity::Warning);
    finds(
        FindingKind::Parameter, "use one allocator for each memory",
        [](TPipe&, Queue&) { LocalMemAllocator<>().Alloc<half>(16); }, Severity::Warning);
    finds(
        FindingKind::Parameter, "this core has one already", [](TPipe&, Queue&) { const TPipe second; },
        Severity::Warning);
    CHECK(RunOn(3510, KernelKind::Vector, [] {
              const TPipe first;
              TPipe second;
              TBuf<TPosition::VECCALC> buffer;
              second.InitBuffer(buffer, 32);
          }).Has(FindingKind::Parameter, "the core's second TPipe"));
}

TEST_CASE("a shape stays with its tensor, and a tag with its buffer")
{
    RunCleanOn(2201, kVector, [] {
        TPipe pipe;
        TQue<VECIN, 2> queue;
        TBuf<> spare;
        pipe.InitBuffer(queue, 2, 256);
        pipe.InitBuffer(spare, 256);
        spare.Get<float>().SetUserTag(5);
        for (const int tag : {10, 11}) {
            auto tensor = queue.AllocTensor<half>();
            tensor.SetUserTag(tag);
            queue.EnQue(tensor);
        }
        for (const int tag : {10, 11}) {
            const auto tensor = queue.DeQue<half>();
            CHECK(tensor.GetUserTag() == tag);
            queue.FreeTensor(tensor);
        }
        CHECK(spare.Get<half>().GetUserTag() == 5);

        const uint32_t extents[] = {3, 16, 7};
        auto local = spare.Get<float>();
        GlobalTensor<float> global;
        local.SetShapeInfo(ShapeInfo(2, extents, 3, extents, DataFormat::NZ));
        global.SetShapeInfo(local[8].GetShapeInfo());
        local.SetShapeInfo(ShapeInfo(1, extents));
        const ShapeInfo kept = global.GetShapeInfo();
        CHECK((GetShapeSize(kept) == 48 && kept.originalShape[2] == 7 && kept.dataFormat == DataFormat::NZ));
        CHECK(GetShapeSize(local.GetShapeInfo()) == 3);
    });
    RequireRefusal(3510, kVector, "this tensor has no shape", [] { At<float>(VECIN).GetShapeInfo(); });
    RequireRefusal(3510, kVector, "must come from a queue or a TBuf", [] { At<float>(VECIN).SetUserTag(1); });
    RequireRefusal(3510, kVector, "this buffer has no tag", [] {
        TPipe pipe;
        TBuf<> spare;
        pipe.InitBuffer(spare, 32);
        spare.Get<float>().GetUserTag();
    });
}

TEST_CASE("a tensor takes its place from another, and its size from bytes or from a TensorTrait")
{
    RunCleanOn(3510, kVector, [] {
        LocalTensor<half> halves;
        halves.SetAddrWithOffset(At<float>(VECIN, 64), 16);
        halves.SetBufferLen(1024);
        CHECK((halves.GetPhyAddr() == 128 && halves.GetSize() == 512));

        using Four = Std::Int<4>;
        using None = Std::Int<0>;
        using Trait =
            decltype(MakeTensorTrait<float, VECOUT>(MakeLayout(MakeShape(Four(), Four()), MakeStride(None(), None()))));
        const LocalTensor<Trait> placed(96);
        CHECK(
            (placed.GetPhyAddr() == 96 && placed.GetSize() == 16 && placed.GetPosition() == static_cast<int>(VECOUT)));

        LocalMemAllocator allocator;
        CHECK(allocator.Alloc<Trait>().GetSize() == 16);
        CHECK(allocator.Alloc<TensorTrait<float>>(8).GetPhyAddr() == 64);
        CHECK(allocator.GetCurAddr() == 96);

        TPipe pipe;
        TBuf<> spare;
        pipe.InitBuffer(spare, 256);
        CHECK(spare.Get<TensorTrait<float>>(24).GetSize() == 24);
    });
}

TEST_CASE("a tensor that is given another's address_ names the same memory")
{
    const Gm<float> memory(3);
    RunCleanOn(2201, kVector, [&] {
        const LocalTensor<int32_t> words(VECCALC, 256, 16);
        LocalTensor<float> numbers;
        numbers.SetAddr(words[8].address_);
        words.SetValue(8, 0x40400000);
        CHECK(numbers.address_.bufferAddr == 288);
        CHECK(numbers.GetSize() == 8);

        GlobalTensor<float> tail;
        tail.address_ = Bound<float>(memory)[1].address_;
        tail.SetValue(1, numbers.GetValue(0));
    });
    CHECK(memory.Values() == std::vector<float>{0, 0, 3});
}

} // namespace
} // namespace fractile::test
