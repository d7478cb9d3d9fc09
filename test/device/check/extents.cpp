// `extent` and `lifetime`: each faulty kernel beside its corrected twin, and the habits of right kernels.
#include <algorithm>

#include <fractile/c_api.hpp>
#include <tensor_api/tensor.h>

#include <fractile/highlevel/maths.hpp>

#include "support/classic.hpp"

using namespace AscendC;
using namespace fractile::test;
using fractile::FindingKind;
using fractile::KernelKind;
using fractile::Severity;
using fractile::Space;

namespace {

constexpr uint32_t kCount = 64;
constexpr uint32_t kBytes = kCount * sizeof(float);

struct Verdict {
    Severity severity;
    std::string part;
    FindingKind kind = FindingKind::Extent;
    KernelKind core = KernelKind::Vector;
    std::vector<uint32_t> chips = {2201, 3510};
};

// body(true) must draw that finding and nothing worse or of another kind, and body(false) nothing.
void RequireTwins(const Verdict& verdict, const std::function<void(bool)>& body)
{
    for (const uint32_t chip : verdict.chips) {
        const Outcome faulty = RunOn(chip, verdict.core, [&] { body(true); });
        INFO(chip, " wanted: ", verdict.part, "\ngot: ", faulty.text);
        CHECK(faulty.Has(verdict.kind, verdict.part, verdict.severity));
        for (const fractile::Finding& finding : faulty.findings) {
            CHECK((finding.kind == verdict.kind && finding.severity <= verdict.severity));
            CHECK(std::ranges::count(faulty.findings, finding.text, &fractile::Finding::text) == 1);
        }
        CHECK(RunOn(chip, verdict.core, [&] { body(false); }).text == "");
    }
}

// Three TBufs of kCount floats, side by side.
struct Row {
    explicit Row(uint32_t firstBytes = kBytes)
    {
        pipe.InitBuffer(buffers[0], firstBytes);
        pipe.InitBuffer(buffers[1], kBytes);
        pipe.InitBuffer(buffers[2], 4 * kBytes);
        first = buffers[0].Get<float>();
        second = buffers[1].Get<float>();
        third = buffers[2].Get<float>();
    }

    TPipe pipe;
    TBuf<> buffers[3];
    LocalTensor<float> first, second, third;
};

void Store(const Gm<float>& out, const LocalTensor<float>& tile, uint32_t count = kCount)
{
    PipeBarrier<PIPE_ALL>();
    DataCopy(Bound<float>(out), tile, count);
    PipeBarrier<PIPE_ALL>();
}

GlobalTensor<float> Sized(const Gm<float>& memory, uint64_t first, uint64_t count)
{
    GlobalTensor<float> tensor;
    tensor.SetGlobalBuffer(memory.Data() + first, count);
    return tensor;
}

float* Pointer(const LocalTensor<float>& tensor)
{
    return static_cast<float*>(fractile::PointerTo({Space::UB, tensor.GetPhyAddr()}));
}

Gm<float> Ones(size_t count) { return Gm<float>(std::vector<float>(count, 1)); }

} // namespace

TEST_CASE("a write past a buffer is an error where the next one's data is then used")
{
    const Gm<float> in = Ones(4 * kCount), out = Ones(4 * kCount);
    using Write = std::function<void(const Row&, uint32_t)>;
    const std::pair<const char*, Write> writes[] = {
        {"Duplicate", [](const Row& row, uint32_t count) { Duplicate(row.first, 2.0F, count); }},
        {"Adds", [](const Row& row, uint32_t count) { Adds(row.first, row.third, 1.0F, count); }},
        {"Adds", [](const Row& row, uint32_t count) { Adds(row.first[count - 8], row.third, 1.0F, 8); }},
        {"Abs",
         [](const Row& row, uint32_t count) {
             Abs(row.first, row.third, 8, 2, {1, 1, count / 8 - 1, 8});
         }},
        {"DataCopy", [&](const Row& row, uint32_t count) { DataCopy(row.first, Bound<float>(in), count); }},
        {"SetValue", [](const Row& row, uint32_t count) { row.first.SetValue(count - 1, 2.0F); }},
        {"operator()", [](const Row& row, uint32_t count) { row.first(count - 1) = 2; }},
        {"ReduceSum",
         [](const Row& row, uint32_t count) { WholeReduceSum(row.first[count - 8], row.third, 8, 1, 1, 1, 8); }},
        {"Brcb",
         [](const Row& row, uint32_t count) {
             Brcb(row.first[count - kCount], row.third, 1, {1, 8});
         }},
        {"Floor", [](const Row& row, uint32_t count) { Floor(row.first, row.third, count); }},
        {"asc_copy_gm2ub",
         [&](const Row& row, uint32_t count) { asc_copy_gm2ub(Pointer(row.first), in.Data(), count * 4); }},
    };
    for (const auto& [call, write] : writes) {
        const Write& overrun = write;
        RequireTwins({Severity::Error, std::string(call) + " writes UB bytes"}, [&](bool faulty) {
            const Row row;
            Duplicate(row.second, 1.0F, kCount);
            Duplicate(row.third, 1.0F, 4 * kCount);
            PipeBarrier<PIPE_ALL>();
            overrun(row, faulty ? kCount + 8 : kCount);
            Store(out, row.second);
        });
    }
}

TEST_CASE("the finding names both buffers, and the lines that made them")
{
    const Gm<float> out = Ones(kCount);
    const Outcome outcome = RunOn(3510, KernelKind::Vector, [&] {
        const Row row;
        Duplicate(row.second, 1.0F, kCount);
        Duplicate(row.first, 2.0F, kCount + 8);
        Store(out, row.second);
    });
    REQUIRE(outcome.findings.size() == 1);
    const fractile::Finding& finding = outcome.findings.front();
    CHECK(finding.text == "Duplicate writes UB bytes 0..287 (its destination), past its TBuf at bytes 0..255, and into "
                          "the TBuf at bytes 256..511");
    REQUIRE(finding.notes.size() == 3);
    CHECK(finding.notes[1].where.line == finding.notes[0].where.line + 1);
}

TEST_CASE("a read past a buffer is an error where it reaches a result")
{
    const Gm<float> out = Ones(4 * kCount);
    RequireTwins({Severity::Error, "Adds reads UB bytes 0..287 (its source), past its TBuf"}, [&](bool faulty) {
        const Row row;
        Duplicate(row.first, 1.0F, kCount);
        Duplicate(row.second, 1.0F, kCount);
        Adds(row.third, row.first, 1.0F, kCount + 8);
        Store(out, row.third, faulty ? kCount + 8 : kCount);
        Store(out, row.second);
    });
    RequireTwins({Severity::Error, "GetValue reads UB bytes 256..259"}, [&](bool faulty) {
        const Row row;
        Duplicate(row.first, 1.0F, kCount);
        Duplicate(row.second, 1.0F, kCount);
        PipeBarrier<PIPE_ALL>();
        row.first.GetValue(faulty ? kCount : kCount - 1);
    });
    RequireTwins({Severity::Error, "Gather reads UB bytes 256.."}, [&](bool faulty) {
        const Row row;
        const auto offsets = row.third[kCount].ReinterpretCast<uint32_t>();
        Duplicate(row.first, 1.0F, kCount);
        Duplicate(row.second, 1.0F, kCount);
        Duplicate(offsets, faulty ? kBytes : kBytes - 4, kCount);
        Gather(row.third, row.first, offsets, 0, kCount);
        Store(out, row.third);
    });
}

TEST_CASE("a tensor that is too small is right until its neighbour is written")
{
    const Gm<float> out = Ones(2 * kCount);
    RequireTwins({Severity::Error, "DataCopy reads UB bytes 0..287"}, [&](bool faulty) {
        const Row row;
        Duplicate(row.second, 1.0F, kCount);
        Duplicate(row.first, 2.0F, kCount + 8);
        if (faulty) {
            Duplicate(row.second, 3.0F, kCount);
        }
        Store(out, row.first, kCount + 8);
        Duplicate(row.second, 4.0F, kCount);
        Store(out, row.second);
    });
}

TEST_CASE("an overrun that harms nothing is a warning, unless it only rounds a size up")
{
    const Gm<float> out = Ones(kCount);
    RequireTwins({Severity::Warning, "past its TBuf at bytes 512..1535"}, [](bool faulty) {
        const Row row;
        Duplicate(row.third, 1.0F, faulty ? 5 * kCount : 5 * kCount - 8);
    });
    // One call clears two buffers.
    RequireTwins({Severity::Warning, "into the TBuf at bytes 256..511"}, [&](bool faulty) {
        const Row row;
        Duplicate(faulty ? row.first : row.second, 1.0F, faulty ? 2 * kCount : kCount);
        Store(out, row.second);
    });
}

TEST_CASE("a buffer may be carved up, and its tensors may outlive the TPipe")
{
    const Gm<float> out = Ones(4 * kCount);
    RunCleanOn(2201, KernelKind::Vector, [&] {
        Row row;
        Duplicate(row.buffers[2].GetWithOffset<float>(8, kBytes), 1.0F, 3 * kCount);
        Duplicate(LocalTensor<float>(TPosition::VECCALC, 2 * kBytes, 8), 1.0F, 2 * kCount);
        Store(out, row.third, 4 * kCount);
        row.pipe.Destroy();
        const Row later(32);
        Duplicate(later.second, 1.0F, kCount);
        Duplicate(row.first, 1.0F, 2 * kCount);
        Store(out, later.second);
    });
}

TEST_CASE("the parts of a pool, the tensors of an allocator and arrays have extents")
{
    const Gm<float> in = Ones(2 * kCount), out = Ones(kCount);
    const auto spill = [&](const LocalTensor<float>& first, const LocalTensor<float>& second, bool faulty) {
        Duplicate(second, 1.0F, kCount);
        Duplicate(first, 2.0F, faulty ? kCount + 8 : kCount);
        Store(out, second);
    };
    RequireTwins({Severity::Error, "past its VECIN queue's buffer at bytes 0..255, and into the TBuf"},
                 [&](bool faulty) {
                     TPipe pipe;
                     TBufPool<TPosition::VECIN> pool;
                     TQue<TPosition::VECIN, 1> queue;
                     TBuf<> plain;
                     pipe.InitBufPool(pool, 4 * kBytes);
                     pool.InitBuffer(plain, 96); // an earlier stage
                     pool.Reset();
                     pool.InitBuffer(queue, 1, kBytes);
                     pool.InitBuffer(plain, kBytes);
                     const auto tile = queue.AllocTensor<float>();
                     spill(tile, plain.Get<float>(), faulty);
                     queue.FreeTensor(tile);
                 });
    RequireTwins({Severity::Error, "past its LocalTensor at bytes 0..255"}, [&](bool faulty) {
        LocalMemAllocator<> allocator;
        const auto first = allocator.Alloc<float>(kCount);
        spill(first, allocator.Alloc<float>(kCount), faulty);
    });
    RequireTwins({Severity::Warning, "past its LocalTensor at bytes 0..255"}, [&](bool faulty) {
        spill({TPosition::VECCALC, 0, kCount}, {TPosition::VECCALC, kBytes, kCount}, faulty);
    });
    RequireTwins({Severity::Error, "past its array 'a' at bytes 0..255, and into the array 'b'"}, [&](bool faulty) {
        static char declarations[2];
        void* a = fractile::ReserveOnChip(Space::UB, declarations, kBytes, "a");
        void* b = fractile::ReserveOnChip(Space::UB, declarations + 1, kBytes, "b");
        asc_copy_gm2ub_sync(b, in.Data(), kBytes);
        asc_copy_gm2ub_sync(a, in.Data(), faulty ? kBytes + 32 : kBytes);
        asc_copy_ub2gm_sync(out.Data(), b, kBytes);
    });
}

TEST_CASE("a register call is held to the buffer in which its line began")
{
    const Gm<float> out = Ones(2 * kCount);
    const auto copy = [](float* to, float* from, uint32_t count) {
        Reg::RegTensor<float> values;
        for (uint32_t done = 0, left = count; done < count; done += kCount) {
            Reg::LoadAlign(values, from + done);
            Reg::MaskReg mask = Reg::UpdateMask<float>(left);
            Reg::StoreAlign(to + done, values, mask);
        }
    };
    const auto run = [&](const LocalTensor<float>& to, const LocalTensor<float>& from, uint32_t count) {
        fractile::registers::CallFunction("copy", [=] { copy(Pointer(to), Pointer(from), count); });
    };
    for (const bool writes : {true, false}) {
        RequireTwins({.severity = Severity::Error,
                      .part = writes ? "writes UB bytes 256..287" : "reads UB bytes 256..511",
                      .chips = {3510}},
                     [&](bool faulty) {
                         const Row row;
                         const uint32_t count = faulty ? kCount + 8 : kCount;
                         Duplicate(row.first, 1.0F, kCount);
                         Duplicate(row.second, 1.0F, kCount);
                         Duplicate(row.third, 1.0F, 2 * kCount);
                         writes ? run(row.first, row.third, count) : run(row.third, row.first, count);
                         Store(out, writes ? row.second : row.third, writes ? kCount : 2 * kCount);
                     });
    }
    // The last load of a row takes no mask.
    RunCleanOn(3510, KernelKind::Vector, [&] {
        const Row row(32);
        Duplicate(row.first, 1.0F, 8);
        Duplicate(row.second, 1.0F, kCount);
        run(row.third, row.first, 8);
        Store(out, row.third, 8);
    });
}

TEST_CASE("loads and products have extents")
{
    const Gm<half> in(std::vector<half>(1024, half(1)));
    const Gm<float> out = Ones(1024);
    for (const bool ofProduct : {true, false}) {
        RequireTwins({Severity::Error, ofProduct ? "Mmad writes L0C bytes 0..2047" : "LoadData reads L1 bytes 0..1023",
                      FindingKind::Extent, KernelKind::Cube},
                     [&](bool faulty) {
                         TPipe pipe;
                         TBuf<TPosition::A1> staged[2];
                         TBuf<TPosition::CO1> sums[2];
                         pipe.InitBuffer(staged[0], faulty && !ofProduct ? 512 : 1024);
                         pipe.InitBuffer(staged[1], 512);
                         pipe.InitBuffer(sums[0], faulty && ofProduct ? 1024 : 2048);
                         pipe.InitBuffer(sums[1], 1024);
                         for (auto& buffer : staged) {
                             DataCopy(buffer.Get<half>(), Bound<half>(in), buffer.Get<half>().GetSize());
                         }
                         PipeBarrier<PIPE_ALL>();
                         const auto left = At<half>(TPosition::A2), right = At<half>(TPosition::B2);
                         LoadData(left, staged[0].Get<half>(), LoadData2DParams(0, 2, 1, 0, 0, false, 0));
                         LoadData(right, staged[1].Get<half>(), LoadData2DParams(0, 1, 1, 0, 0, false, 0));
                         PipeBarrier<PIPE_ALL>();
                         Mmad(sums[1].Get<float>(), left, right, MmadParams(16, 16, 16, 0, false, true));
                         PipeBarrier<PIPE_ALL>();
                         Mmad(sums[0].Get<float>(), left, right, MmadParams(32, 16, 16, 0, false, true));
                         PipeBarrier<PIPE_ALL>();
                         const uint16_t rows = ofProduct ? 16 : 32;
                         Fixpipe(Bound<float>(out), sums[ofProduct ? 1 : 0].Get<float>(),
                                 FixpipeParamsV220(16, rows, rows, 16, false));
                     });
    }
}

TEST_CASE("the length of a GlobalTensor")
{
    const Gm<float> pool = Ones(4 * kCount), out = Ones(kCount), padded = Ones(kCount);
    const auto tile = [] {
        const auto ones = At<float>(TPosition::VECCALC);
        Duplicate(ones, 2.0F, kCount);
        PipeBarrier<PIPE_ALL>();
        return ones;
    };
    RequireTwins(
        {Severity::Warning, "writes GM bytes 256..511 (its destination), past its GlobalTensor at bytes 0..255"},
        [&](bool faulty) { DataCopy(Sized(pool, 0, kCount)[faulty ? kCount : 0], tile(), kCount); });
    RequireTwins({Severity::Warning, "GetValue reads GM bytes 256..259"},
                 [&](bool faulty) { Sized(pool, 0, kCount).GetValue(faulty ? kCount : 0); });
    RequireTwins({Severity::Error, "and into the GlobalTensor at bytes 240..495"}, [&](bool faulty) {
        const GlobalTensor<float> first = Sized(pool, 0, kCount - 4);
        const GlobalTensor<float> second = Sized(pool, kCount - 4, kCount);
        DataCopy(first, tile(), kCount);
        if (!faulty) {
            PipeBarrier<PIPE_ALL>();
            DataCopy(second, tile(), kCount);
        }
    });
    RequireTwins({Severity::Warning, "DataCopy reads GM bytes 0..255"}, [&](bool faulty) {
        const auto fetched = At<float>(TPosition::VECCALC);
        DataCopy(fetched, Sized(pool, 0, kCount - 8), kCount);
        Store(out, fetched, faulty ? kCount : kCount - 8);
    });
    RequireTwins({Severity::Warning, "DataCopy reads GM bytes 0..255"}, [&](bool faulty) {
        const auto fetched = At<float>(TPosition::VECCALC); // of 4 x 16, only the last row's second strip is past it
        DataCopy(fetched, Sized(pool, 0, kCount - 8), Nd2NzParams(1, 4, 16, 0, 16, 4, 1, 0));
        Store(out, fetched, faulty ? kCount : kCount - 8);
    });
    RunCleanOn(2201, KernelKind::Vector, [&] { DataCopy(Sized(padded, 0, kCount - 4), tile(), kCount); });
    RunCleanOn(2201, KernelKind::Vector, [&] {
        for (int turn = 0; turn < 3000; ++turn) { // more tensors than the checker keeps
            Sized(pool, turn % 200, turn / 200 + 1).GetValue(turn / 200);
        }
    });
}

TEST_CASE("a copy of the Tensor API that runs past its slice")
{
    const Gm<float> memory = Ones(8 * 32);
    const auto matrix = [&] {
        return Te::MakeTensor(Te::MakeMemPtr<Te::Location::GM>(memory.Data()),
                              Te::MakeFrameLayout<Te::NDExtLayoutPtn>(8, 32));
    };
    RequireTwins(
        {.severity = Severity::Warning, .part = "the 8 x 32 elements of src, but dst has 8 x 24", .chips = {3510}},
        [&](bool faulty) {
            const auto tile = Te::MakeTensor(Te::MakeMemPtr<Te::Location::UB, float>(0), matrix().Layout());
            // 27 columns round up to 32.
            Te::Copy(Te::MakeCopy(Te::CopyGM2UB{}), tile.Slice(Te::MakeCoord(0, 0), Te::MakeShape(8, faulty ? 24 : 27)),
                     matrix());
        });
}

TEST_CASE("a tensor lives from AllocTensor to FreeTensor")
{
    const Gm<float> out = Ones(kCount);
    struct Queued {
        Queued() { pipe.InitBuffer(queue, 1, kBytes); }

        TPipe pipe;
        TQue<TPosition::VECOUT, 1> queue;
    };
    RequireTwins({Severity::Warning, "Duplicate writes its destination after FreeTensor", FindingKind::Lifetime},
                 [](bool faulty) {
                     Queued owner;
                     const auto tile = owner.queue.AllocTensor<float>();
                     faulty ? void() : Duplicate(tile[8], 1.0F, 8);
                     owner.queue.FreeTensor(tile);
                     faulty ? Duplicate(tile[8], 1.0F, 8) : void();
                 });
    RequireTwins({Severity::Error, "AllocTensor has handed it out again here", FindingKind::Lifetime},
                 [&](bool faulty) {
                     Queued owner;
                     const auto old = owner.queue.AllocTensor<float>();
                     Duplicate(old, 1.0F, kCount);
                     owner.queue.FreeTensor(old);
                     const auto fresh = owner.queue.AllocTensor<float>();
                     Duplicate(fresh, 2.0F, kCount);
                     Store(out, faulty ? old : fresh);
                     owner.queue.FreeTensor(fresh);
                 });
    RequireTwins({Severity::Warning, "a VECOUT queue that is never freed", FindingKind::Lifetime}, [](bool faulty) {
        Queued owner;
        const auto tile = owner.queue.AllocTensor<float>();
        faulty ? void() : owner.queue.FreeTensor(tile);
    });
    RequireTwins({Severity::Error, "free already", FindingKind::Parameter}, [](bool faulty) {
        Queued owner;
        const auto tile = owner.queue.AllocTensor<float>();
        owner.queue.FreeTensor(tile);
        faulty ? owner.queue.FreeTensor(tile) : void();
    });
}
