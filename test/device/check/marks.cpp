// A call that gets bytes wrong is an error, at its own line, exactly if one of them reaches a result.
#include <fractile/tensor_api.hpp>

#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Te;
using namespace Location;
using AscendC::TPosition;
using ND = NDExtLayoutPtn;
using NZ = NZLayoutPtn;
using ZN = ZNLayoutPtn;

constexpr KernelKind kCube = KernelKind::Cube;
constexpr KernelKind kVector = KernelKind::Vector;
constexpr auto kFetch = MakeCopy(CopyGM2L1{});
constexpr auto kLoadA = MakeCopy(CopyL12L0A{});
constexpr auto kLoadB = MakeCopy(CopyL12L0B{});
constexpr auto kOut = MakeCopy(CopyL0C2GM{});

const Gm<uint8_t>& Memory()
{
    static const Gm<uint8_t> memory(size_t{1} << 20);
    return memory;
}

template <class Where, class Element, class Layout>
auto Laid(uint64_t byte, const Layout& layout)
{
    const uint64_t base = std::is_same_v<Where, GM> ? reinterpret_cast<uintptr_t>(Memory().Data()) : 0;
    return MakeTensor(MakeMemPtr<Where, Element>(base + byte), layout);
}

template <class Where, class Tag, class Element = half, class... Extents>
auto In(uint64_t byte, Extents... extents)
{
    using C0 = std::conditional_t<std::is_same_v<Where, L0C>, half, Element>;
    return Laid<Where, Element>(byte, MakeFrameLayout<Tag, C0>(int64_t{extents}...));
}

template <class Tensor>
auto Part(const Tensor& tensor, int64_t row, int64_t rows, int64_t columns)
{
    return tensor.Slice(MakeCoord(row, int64_t{0}), MakeShape(rows, columns));
}

// Leaves stale but written bytes everywhere, as earlier tiles would.
void WriteEverything()
{
    const bool cube = CurrentCore().kind == CoreKind::Cube;
    for (const Space space :
         {Space::UB, Space::L1, Space::L0A, Space::L0B, Space::L0C, Space::Bias, Space::FixBuffer}) {
        if ((space != Space::UB) == cube) {
            Plant(space, Bytes(std::min<size_t>(CurrentCore().architecture->BytesOf(space), 65536)));
        }
    }
}

void ReadByte(Space space, uint64_t offset)
{
    AscendC::PipeBarrier<PIPE_ALL>();
    ScalarAccess("the test", space, PointerTo({space, offset}), 1, ScalarUse::Read);
}

void RequireErrorAt(int line, const std::string& part, const Outcome& outcome)
{
    INFO("wanted at line ", line, ": ", part, "\ngot: ", outcome.text);
    REQUIRE(outcome.findings.size() == 1);
    CHECK(outcome.Has(FindingKind::Parameter, part));
    CHECK(std::abs(outcome.findings[0].where.line - line) <= 3);
    CHECK(outcome.findings[0].notes.size() == 1);
}

// The call leaves byte `right` of the buffer as its layouts say, and byte `wrong` not.
void CheckMarks(const std::string& part, Space space, int64_t right, uint64_t wrong, const Body& call,
                int line = __builtin_LINE())
{
    const auto thenRead = [&](const Body& use) {
        return RunOn(3510, space == Space::UB ? kVector : kCube, [&] {
            WriteEverything();
            call();
            use();
        });
    };
    INFO(part);
    CHECK(thenRead([&] { right < 0 ? void() : ReadByte(space, right); }).text == "");
    CHECK(thenRead([&] {
              Plant(space, Bytes(1), wrong);
              ReadByte(space, wrong);
          }).text == "");
    RequireErrorAt(line, part, thenRead([&] { ReadByte(space, wrong); }));
}

constexpr int64_t kNoByte = -1;

TEST_CASE("copies from GM mark what they misplace")
{
    CheckMarks("has C0 = 16, but the device moves float with C0 = 8", Space::L1, kNoByte, 0,
               [] { Copy(kFetch, Laid<L1, float>(0, MakeFrameLayout<NZ>(16, 16)), In<GM, ND, float>(0, 16, 16)); });
    CheckMarks("a single column moves as one run of 8", Space::L1, 1, 2,
               [] { Copy(kFetch, In<L1, ND>(0, 8, 1), Part(In<GM, ND>(0, 8, 8), 0, 8, 1)); });
    CheckMarks("each matrix of a batch moves as one run", Space::L1, 256, 64,
               [] { Copy(kFetch, In<L1, ND>(0, 2, 4, 32), In<GM, ND>(0, 2, 4, 16)); });
    CheckMarks("follows on from the last strip", Space::L1, 511, 1024,
               [] { Copy(kFetch, In<L1, NZ>(0, 2, 16, 32), In<GM, NZ>(0, 2, 16, 16)); });
    using Image = NC1HWC0LayoutPtn;
    CheckMarks("only the first moves", Space::L1, 511, 512,
               [] { Copy(kFetch, In<L1, Image>(0, 2, 1, 4, 4, 16), In<GM, NHWCLayoutPtn>(0, 2, 4, 4, 16)); });
    CheckMarks("is stored with no gap", Space::L1, 127, 160,
               [] { Copy(kFetch, In<L1, Image>(0, 1, 1, 4, 5, 16), In<GM, NHWCLayoutPtn>(0, 1, 4, 4, 16)); });
}

TEST_CASE("a mark names the mode that breaks the run")
{
    using Image = NC1HWC0LayoutPtn;
    CheckMarks("mode 0 of src, its rows, breaks the run with a stride of 8 where 1 would", Space::L1, 1, 2,
               [] { Copy(kFetch, In<L1, ND>(0, 8, 1), Part(In<GM, ND>(0, 8, 8), 0, 8, 1)); });
    CheckMarks("mode (1,0) of dst, its rows, breaks the run with a stride of 32 where 16 would", Space::L1, 256, 64,
               [] { Copy(kFetch, In<L1, ND>(0, 2, 4, 32), In<GM, ND>(0, 2, 4, 16)); });
    CheckMarks("mode 0 of src, its matrices, breaks the run with a stride of 512 where 256 would", Space::L0B, 511, 512,
               [] { Copy(kLoadB, In<L0B, ZN>(0, 2, 16, 16), In<L1, ZN>(0, 2, 32, 16)); });
    CheckMarks("mode 2 of dst, its rows, breaks the run with a stride of 80 where 64 would", Space::L1, 127, 160,
               [] { Copy(kFetch, In<L1, Image>(0, 1, 1, 4, 5, 16), In<GM, NHWCLayoutPtn>(0, 1, 4, 4, 16)); });
    const auto everyOther = MakePatternLayout<Image, _16>(MakeShape(1, 1, 1, 4, 16), MakeStride(128, 128, 128, 32, 1));
    CheckMarks("mode 3 of src, its columns, breaks the run with a stride of 32 where 16 would", Space::L1, 128, 32,
               [&] { Copy(kFetch, In<L1, Image>(0, 1, 1, 1, 4, 16), Laid<GM, half>(0, everyOther)); });
}

TEST_CASE("loads from L1 mark what they misplace")
{
    CheckMarks("dst is a batch of 3", Space::L0B, 1023, 1024,
               [] { Copy(kLoadB, In<L0B, ZN>(0, 3, 16, 16), In<L1, ZN>(0, 2, 16, 16)); });
    CheckMarks("each matrix follows on", Space::L0B, 511, 512,
               [] { Copy(kLoadB, In<L0B, ZN>(0, 2, 16, 16), In<L1, ZN>(0, 2, 32, 16)); });
    CheckMarks("so the load starts at (0, 16)", Space::L0A, kNoByte, 0,
               [] { Copy(kLoadA, In<L0A, NZ>(0, 16, 16), In<L1, NZ>(0, 16, 64), MakeCoord(0, 20)); });
    CheckMarks("also shortens", Space::L0B, 1023, 1024,
               [] { Copy(kLoadB, In<L0B, ZN, int8_t>(0, 64, 32), In<L1, NZ, int8_t>(0, 128, 32), MakeCoord(32, 0)); });
    CheckMarks("with C0 = 8", Space::L0A, 511, 512, [] {
        Copy(kLoadA, Laid<L0A, float>(0, MakeFrameLayout<NZ>(16, 16)), Laid<L1, float>(0, MakeFrameLayout<NZ>(16, 16)));
    });
    const auto image = [] { return In<L1, NC1HWC0LayoutPtn>(0, 1, 1, 4, 4, 16); };
    CheckMarks("the atom has no window", Space::L0A, 512, 511,
               [&] { Copy(kLoadA.with(), In<L0A, NZ>(0, 16, 16), image()); });
    const Img2ColParams<float> window = {.mExtension = 16, .kExtension = 16, .padList = {1, 0, 0, 0}, .padValue = 1};
    CheckMarks("use Img2ColParams<half>", Space::L0A, 512, 0,
               [&] { Copy(kLoadA.with(window), In<L0A, NZ>(0, 16, 16), image()); });
    CheckMarks("the device steps by 256 and 160", Space::FixBuffer, 135, 136,
               [] { Copy(MakeCopy(CopyL12FB{}), In<FIXBUF, ND, uint64_t>(0, 2, 17), In<L1, ND, uint64_t>(0, 2, 17)); });
    CheckMarks("the device steps by 128 and 128", Space::Bias, 79, 80,
               [] { Copy(MakeCopy(CopyL12BT{}), In<BIAS, ND, float>(0, 2, 20), In<L1, ND, float>(0, 2, 20)); });
}

TEST_CASE("copies within UB mark what the vendor's library leaves out")
{
    static constexpr auto within = MakeCopy(CopyUB2UB{});
    CheckMarks("so only 32 move", Space::UB, 31, 39,
               [] { Copy(within, In<UB, ND>(0, 1, 20), In<UB, ND>(512, 1, 20)); });
    CheckMarks("each pitch for a gap", Space::UB, 31, 32,
               [] { Copy(within, In<UB, ND>(0, 2, 16), In<UB, ND>(512, 2, 16)); });
}

TEST_CASE("classic calls mark what they drop or leave unspecified")
{
    const auto gm = Bound<half>(Memory());
    const auto ub = At<half>(TPosition::VECIN);
    CheckMarks("80 bytes, so only 64 move", Space::UB, 80, 79, [&] { AscendC::DataCopy(ub, gm, 40); });
    CheckMarks("2 bytes, so only 0 move", Space::UB, 2, 0, [&] { AscendC::DataCopy(ub, gm, 1); });
    CheckMarks("isPad is false", Space::UB, 9, 31, [&] {
        AscendC::DataCopyPad(ub, gm, {1, 10, 0, 0, 0}, {false, 0, 2, 0});
    });
    CheckMarks("startIndex is 1", Space::L0B, 512, 0, [] {
        AscendC::LoadData(At<half>(TPosition::B2), At<half>(TPosition::B1), {1, 1, 1, 0, 0, true, 0});
    });
    const AscendC::MmadParams fromZero(16, 16, 16, 0, false, true);
    const auto sums = At<float>(TPosition::CO1);
    CheckMarks("cmatrixInitVal is true", Space::L0C, 1024, 0, [&] {
        AscendC::Mmad(sums, At<half>(TPosition::A2), At<half>(TPosition::B2), At<float>(TPosition::C2), fromZero);
    });
}

TEST_CASE("a view past the end of its tensor is an error only where its bytes are used")
{
    static constexpr auto in = MakeCopy(CopyGM2UB{});
    CheckMarks("Slice asks for 4 elements from 9 on, along an extent of 8", Space::UB, 128, 127,
               [] { Copy(in, In<UB, ND>(0, 4, 16), In<GM, ND>(0, 8, 16).Slice(MakeCoord(9, 0), MakeShape(4, 16))); });
    CheckMarks("asks for matrix 2 of a batch of 2", Space::UB, 128, 0,
               [] { Copy(in, In<UB, ND>(0, 4, 16), MakeSingleBatchSubTensor(In<GM, ND>(0, 2, 4, 16), 2)); });
    const auto store = [](int64_t row, bool stores) {
        return RunOn(3510, kVector, [=] {
            WriteEverything();
            const auto share = Part(In<GM, ND>(0, 8, 16), row, 4, 16);
            if (stores) {
                Copy(MakeCopy(CopyUB2GM{}), share, Part(In<UB, ND>(0, 4, 16), 0, row < 8 ? 4 : row - 8, 16));
            }
        });
    };
    CHECK(store(12, false).text == "");
    CHECK(store(8, true).text == "");
    CHECK(store(12, true).Has(FindingKind::Parameter, "Copy stores to GM through that view"));
}

TEST_CASE("a mark travels through arithmetic, and waits with its pipe")
{
    const auto gm = Bound<float>(Memory());
    const auto twice = [&](uint32_t stored) {
        return RunOn(2201, kVector, [&] {
            WriteEverything();
            const auto in = At<float>(TPosition::VECIN);
            const auto out = At<float>(TPosition::VECOUT, 512);
            AscendC::WaitFlag<AscendC::HardEvent::V_MTE2>(0);
            AscendC::DataCopy(in, gm, 20);
            AscendC::Duplicate(in, 1.0F, 24);
            AscendC::SetFlag<AscendC::HardEvent::V_MTE2>(0);
            AscendC::PipeBarrier<PIPE_ALL>();
            AscendC::Add(out, in, in, 24);
            AscendC::PipeBarrier<PIPE_ALL>();
            AscendC::DataCopy(gm[64], out, stored);
        });
    };
    CHECK(twice(16).text == "");
    const Outcome outcome = twice(24);
    REQUIRE(outcome.Has(FindingKind::Parameter, "count is 20"));
    CHECK(outcome.findings[0].notes.at(0).where.line == outcome.findings[0].where.line + 6);
    CHECK(outcome.findings[0].notes.at(0).text ==
          "DataCopy stores to GM a value that is wrong because of that, at UB byte 576");
}

TEST_CASE("bytes of GM that a store drops are wrong unless something writes them afterwards, or another core does")
{
    const auto gm = Bound<float>(Memory());
    const auto store = [&](int64_t blocks, const Body& before, const Body& after) {
        std::fill_n(Memory().Data(), 256, 0);
        const Body body = [&] {
            WriteEverything();
            before();
            AscendC::PipeBarrier<PIPE_ALL>();
            const bool last = AscendC::GetBlockIdx() == 1;
            AscendC::DataCopy(gm[last ? 16 : 0], At<float>(TPosition::VECOUT), last ? 8 : 20);
            AscendC::PipeBarrier<PIPE_ALL>();
            after();
        };
        return RunOn(3510, kVector, body, blocks);
    };
    const auto tail = [&](uint32_t bytes) {
        return [=] { AscendC::DataCopyPad(gm[16], At<float>(TPosition::VECOUT), {1, bytes, 0, 0, 0}); };
    };
    const Body nothing = [] {};
    CHECK(store(1, nothing, nothing).Has(FindingKind::Parameter, "GM bytes 64..79 are still wrong"));
    CHECK(store(1, tail(16), nothing).Has(FindingKind::Parameter, "GM bytes 64..79"));
    const auto sameTail = [&] {
        Plant(Space::UB, Bytes(96, 7));
        tail(16)();
    };
    CHECK(store(1, sameTail, nothing).text == "");
    CHECK(store(1, nothing, tail(12)).Has(FindingKind::Parameter, "GM bytes 76..79"));
    CHECK(store(1, nothing, tail(16)).text == "");
    CHECK(store(1, nothing, [] { std::fill_n(Memory().Data() + 64, 16, 1); }).text == "");
    CHECK(store(2, nothing, nothing).text == "");
}

TEST_CASE("copies out of L0C mark overlapping strips, ignored batch strides and processing in a split")
{
    const auto found = [](const char* part, const Body& copy) {
        const Outcome outcome = RunOn(3510, kCube, [&] {
            WriteEverything();
            copy();
        });
        CHECK_MESSAGE(outcome.Has(FindingKind::Parameter, part), outcome.text);
    };
    found("strips hold 256 elements but start 128 apart",
          [] { Copy(kOut, In<GM, NZ, float>(0, 16, 32), In<L0C, NZ, float>(0, 16, 32)); });
    found("the batch strides of dst and src are 1024 and 512", [] {
        const auto wide = Laid<GM, float>(0, MakeFrameLayout<NZ>(2, 16, 64));
        Copy(kOut, wide.Slice(MakeCoord(0, MakeCoord(0, 0)), MakeShape(2, MakeShape(16, 32))),
             In<L0C, NZ, float>(0, 2, 16, 32));
    });
    static constexpr CopyL0C2UBTrait kSplit = {RoundMode::DEFAULT, false, false, DUAL_DST_SPLIT_M};
    const auto split = [](bool reads) {
        return RunOn(3510, KernelKind::MixTwoVectors, [=] {
            if (CurrentCore().kind == CoreKind::Cube) {
                WriteEverything();
                MakeCopy(CopyL0C2UB{}).Call<kSplit>(In<UB, NDLayoutPtn>(0, 16, 16), In<L0C, NZ, float>(0, 16, 16));
            }
            AscendC::SyncAll<false>();
            if (reads && CurrentCore().subBlock == 1) {
                ReadByte(Space::UB, 0);
            }
        });
    };
    CHECK(split(false).text == "");
    CHECK(split(true).Has(FindingKind::Parameter, "takes no conversion"));
}

// A product of `m` rows, whose tensors were loaded and are copied out with `laid` rows, and handed to Mmad with
// `stated`.
Outcome Product(int64_t m, int64_t n, int64_t k, int64_t laid, int64_t stated)
{
    return RunOn(3510, kCube, [=] {
        WriteEverything();
        Copy(kLoadA, In<L0A, NZ>(0, laid, k), In<L1, NZ>(0, laid, k));
        AscendC::PipeBarrier<PIPE_ALL>();
        Mmad(MakeMmad(MmadOperation{}).with(MmadParams(m, n, k, 0, true)), In<L0C, NZ, float>(0, stated, n),
             In<L0A, NZ>(0, stated, k), In<L0B, ZN>(0, k, n));
        AscendC::PipeBarrier<PIPE_ALL>();
        Copy(kOut, In<GM, ND, float>(0, m, n), In<L0C, NZ, float>(0, laid, n));
    });
}

TEST_CASE("Mmad is held to the layouts of its tensors")
{
    CHECK(Product(20, 32, 32, 20, 20).text == "");
    CHECK(Product(20, 16, 16, 64, 64).text == "");
    CHECK(Product(20, 32, 32, 20, 64).text == "");
    CHECK(Product(20, 16, 32, 64, 64)
              .Has(FindingKind::Parameter,
                   "with m = 20 the hardware takes the fractals of fm to step by 1024 bytes, but its layout has 2048"));
    CHECK(Product(20, 32, 16, 64, 64)
              .Has(FindingKind::Parameter, "fractals of dst to step by 2048 bytes, but its layout has 4096"));
    CheckMarks("with n = 16", Space::L0C, 1024, 0, [] {
        Mmad(MakeMmad(MmadOperation{}).with(MmadParams(16, 16, 32, 0, true)), In<L0C, NZ, float>(0, 16, 16),
             In<L0A, NZ>(0, 16, 32), In<L0B, ZN>(0, 32, 64));
    });
}

TEST_CASE("a copy that overwrites itself is an error, whatever becomes of its bytes")
{
    const auto refused = [](KernelKind kind, const char* part, const Body& copy) {
        RequireRefusal(3510, kind, part, copy);
    };
    for (const Body& copy : {Body([] { Copy(kFetch, In<L1, NZ>(0, 16, 32), In<GM, NZ>(0, 64, 32)); }),
                             Body([] { Copy(kFetch, In<L1, NZ>(0, 16, 32), In<GM, ND>(0, 17, 32)); })}) {
        const Outcome outcome = RunOn(3510, kCube, copy);
        CHECK(outcome.findings.size() == 2);
        CHECK(outcome.Has(FindingKind::Parameter, "its own destination in L1"));
        CHECK(outcome.Has(FindingKind::Extent, "writes past dst in L1", Severity::Warning));
    }
    const auto gm = Bound<half>(Memory());
    const auto l1 = At<half>(TPosition::A1);
    refused(kCube, "its own destination in L1", [&] { AscendC::DataCopy(l1, gm, {2, 16, 32, 512, 32, 32, 1, 128}); });
    RunCleanOn(3510, kCube, [&] { AscendC::DataCopy(l1, gm, {2, 16, 32, 512, 32, 32, 1, 256}); });
    const auto ub = At<half>(TPosition::VECIN);
    refused(kVector, "its own source in UB", [&] { AscendC::DataCopy(ub[16], ub, 32); });
    RunCleanOn(3510, kVector, [&] {
        AscendC::DataCopy(ub, ub, 32);
        AscendC::DataCopy(ub[32], ub, 32);
    });
}

TEST_CASE("Transform refuses tensors whose elements the hardware would not pair as their layouts do")
{
    const auto add = [](const auto& dst, const auto& src) {
        return RunOn(3510, kVector,
                     [&] { Transform<Inst::AddScalar>(Laid<UB, float>(0, dst), Laid<UB, float>(4096, src), 1.0F); });
    };
    const auto layout = [](int rows, int columns, int rowStride, int columnStride) {
        return MakeLayout(MakeShape(rows, columns), MakeStride(rowStride, columnStride));
    };
    const auto dense = layout(4, 16, 16, 1);
    CHECK(add(layout(4, 16, 32, 1), dense)
              .Has(FindingKind::Parameter, "dst has the leaves (4,16):(32,1), which leave gaps"));
    CHECK(add(dense, layout(4, 16, 32, 1)).Has(FindingKind::Parameter, "tensor 2 has the leaves (4,16):(32,1)"));
    CHECK(add(dense, layout(4, 16, 1, 4)).Has(FindingKind::Parameter, "tensor 2"));
    CHECK(add(dense, layout(2, 16, 16, 1)).Has(FindingKind::Parameter, "tensor 2"));
    CHECK(add(layout(4, 16, 1, 4), layout(4, 16, 1, 4)).text == "");
    CHECK(add(layout(1, 16, 32, 1), layout(1, 16, 64, 1)).text == "");
    CHECK(add(dense, layout(8, 16, 16, 1)).text == "");
    CHECK(add(dense, layout(2, 32, 32, 1)).text == "");
    CHECK(add(dense, MakeFrameLayout<ND>(1, 100)).text == "");
}

} // namespace
} // namespace fractile::test
