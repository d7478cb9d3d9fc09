// Each limit of a copy is a finding that names the field, its value and its range.
#include "copy_trial.hpp"

namespace fractile::test {
namespace {

using namespace Location;
using ND = NDExtLayoutPtn;
using DN = DNExtLayoutPtn;
using NZ = NZLayoutPtn;
using ZN = ZNLayoutPtn;
using ZZ = ZZLayoutPtn;
using NN = NNLayoutPtn;
using Scales = fp8_e8m0_t;

template <class Where, class Element>
auto StartOf()
{
    static const Gm<uint8_t> gm(size_t{4} << 20);
    return MakeMemPtr<Where, Element>(std::is_same_v<Where, GM> ? reinterpret_cast<uintptr_t>(gm.Data()) : 0);
}

template <class Where, class Tag, class Element = half, class... Extents>
auto In(Extents... extents)
{
    return MakeTensor(StartOf<Where, Element>(), MakeFrameLayout<Tag, C0For<Element>>(int64_t{extents}...));
}

template <class Tensor>
auto Corner(const Tensor& tensor, int64_t rows, int64_t columns)
{
    return tensor.Slice(MakeCoord(int64_t{0}, int64_t{0}), MakeShape(rows, columns));
}

// `copy` must draw one finding of kind `parameter`.
void Refused(const std::string& field, int64_t value, const std::string& limit, const std::function<void()>& copy)
{
    const ScopedOptions options;
    options->check = false;
    const Outcome outcome = Run(KernelKind::MixOneVector, 1, copy);
    CAPTURE(outcome.text);
    CHECK(outcome.findings.size() == 1);
    for (const std::string& part : {"Copy: " + field, " " + std::to_string(value), limit}) {
        CAPTURE(part);
        CHECK(outcome.Has(FindingKind::Parameter, part));
    }
}

constexpr auto kFetch = MakeCopy(CopyGM2L1{});
constexpr auto kLoadA = MakeCopy(CopyL12L0A{});
constexpr auto kLoadB = MakeCopy(CopyL12L0B{});

TEST_CASE("limits of the copies from GM to L1")
{
    Refused("the row count of src", 20000, "0..16384",
            [] { Copy(kFetch, In<L1, NZ>(20000, 16), In<GM, ND>(20000, 16)); });
    Refused("the column count of src", 16385, "0..16384",
            [] { Copy(kFetch, In<L1, ZN>(16, 16), In<GM, DN>(16, 16385)); });
    Refused("the batch count of src", 4096, "0..4095",
            [] { Copy(kFetch, In<L1, NZ>(1, 1, 1), In<GM, ND>(4096, 1, 1)); });
    Refused("the strip stride of dst, in 32 bytes", 16400, "1..16384",
            [] { Copy(kFetch, In<L1, NZ>(16400, 16), In<GM, ND>(1, 1)); });
    Refused("the batch stride of dst, in 32 bytes", 65536, "0..65535",
            [] { Copy(kFetch, In<L1, NZ>(1, 1024, 1024), In<GM, ND>(1, 1, 1)); });
    Refused("the strip stride of dst, in elements", 65536, "0..65535",
            [] { Copy(kFetch, In<L1, NZ>(4096, 16), In<GM, DN>(1, 1)); });
    Refused("the strip stride of dst, in elements", 65536, "0..65535",
            [] { Copy(kFetch, In<L1, ZZ, Scales>(16, 4096), In<GM, ScaleANDLayoutPtn, Scales>(1, 2)); });
    Refused("the pitch of src", 65536, "0..65535",
            [] { Copy(kFetch, In<L1, NN, Scales>(2, 16), Corner(In<GM, ScaleBDNLayoutPtn, Scales>(65536, 2), 2, 2)); });
    Refused("H * W of src", 16385, "0..16384",
            [] { Copy(kFetch, In<L1, NC1HWC0LayoutPtn>(1, 1, 5, 3277, 16), In<GM, NHWCLayoutPtn>(1, 5, 3277, 16)); });
    Refused("the pitch of dst in bytes", 40, "multiple of 32",
            [] { Copy(kFetch, In<L1, ND>(4, 20), In<GM, ND>(4, 9)); });
    Refused("an extent of src", -1, "0..", [] {
        const auto layout = MakePatternLayout<NDLayoutPtn, _1>(MakeShape(-1, 4), MakeStride(4, _1{}));
        Copy(kFetch, In<L1, NZ>(16, 16), MakeTensor(StartOf<GM, half>(), layout));
    });
}

TEST_CASE("a refusal names the mode that breaks the run")
{
    Refused("the pitch of dst", 40, "mode 0 of dst, its rows, breaks the run with a stride of 20 where 9 would",
            [] { Copy(kFetch, In<L1, ND>(4, 20), In<GM, ND>(4, 9)); });
    Refused("the pitch of src", 40, "mode 1 of src, its columns, breaks the run with a stride of 20 where 9 would",
            [] { Copy(MakeCopy(CopyUB2GM{}), In<GM, DN>(9, 4), In<UB, DN>(20, 4)); });
    Refused("the innermost stride of src", 2, "mode 3 of src, its channels, breaks the run", [] {
        const auto layout = MakePatternLayout<NHWCLayoutPtn, _1>(MakeShape(1, 2, 2, 16), MakeStride(128, 64, 32, 2));
        Copy(kFetch, In<L1, NC1HWC0LayoutPtn>(1, 1, 2, 2, 16), MakeTensor(StartOf<GM, half>(), layout));
    });
}

TEST_CASE("4-bit lines and scales must come in pairs")
{
    using Nibbles = fp4x2_e2m1_t;
    Refused("src has lines of", 7, "must be even",
            [] { Copy(kFetch, In<L1, NZ, Nibbles>(16, 64), In<GM, ND, Nibbles>(1, 7)); });
    Refused("src has lines of 6 elements at a pitch of", 7, "must be even",
            [] { Copy(MakeCopy(CopyGM2UB{}), In<UB, ND, Nibbles>(2, 64), Corner(In<GM, ND, Nibbles>(2, 7), 2, 6)); });
    Refused("src has", 3, "scales move in pairs",
            [] { Copy(kFetch, In<L1, ZZ, Scales>(16, 4), In<GM, ScaleANDLayoutPtn, Scales>(16, 3)); });
}

TEST_CASE("limits of the loads from L1")
{
    Refused("the count of fractals along M or N", 256, "0..255",
            [] { Copy(kLoadA, In<L0A, NZ>(4096, 16), In<L1, NZ>(4096, 16)); });
    Refused("the count of fractals along K", 256, "0..255",
            [] { Copy(kLoadB, In<L0B, ZN>(16, 16), In<L1, NZ>(4096, 16)); });
    Refused("the count of fractals along K, over the whole batch", 256, "0..255",
            [] { Copy(kLoadB, In<L0B, ZN>(128, 32, 16), In<L1, ZN>(128, 32, 16)); });
    Refused("the strip stride of src, in fractals", 32768, "0..32767",
            [] { Copy(kLoadA, In<L0A, NZ>(16, 16), In<L1, NZ>(32768 * 16, 16)); });
    Refused("the count of pairs along K", 256, "0..255",
            [] { Copy(MakeCopy(CopyL12L0ScaleA{}), In<L0ScaleA, ZZ, Scales>(16, 512), In<L1, ZZ, Scales>(16, 512)); });
    Refused("the row of the origin", -16, "0..65535",
            [] { Copy(kLoadA, In<L0A, NZ>(16, 16), In<L1, NZ>(16, 16), MakeCoord(-16, 0)); });
    Refused("the pitch of dst", 16, "32..",
            [] { Copy(MakeCopy(CopyL12BT{}), In<BIAS, ND, float>(2, 16), In<L1, ND>(2, 32)); });
}

TEST_CASE("limits of img2col")
{
    const auto load = [](const Img2ColParams<half>& window) {
        return [=] { Copy(kLoadA.with(window), In<L0A, NZ>(64, 64), In<L1, NC1HWC0LayoutPtn>(1, 4, 8, 8, 16)); };
    };
    Refused("strideW", 64, "1..63", load({.mExtension = 16, .kExtension = 16, .strideW = 64}));
    Refused("strideH", 0, "1..63", load({.mExtension = 16, .kExtension = 16, .strideH = 0}));
    Refused("dilationFilterW", 0, "1..255", load({.mExtension = 16, .kExtension = 16, .dilationFilterW = 0}));
    Refused("fMatrixCtrl", 1, "0..0", load({.mExtension = 16, .kExtension = 16, .fMatrixCtrl = true}));
    Refused("mExtension", 20, "multiple of 16", load({.mExtension = 20, .kExtension = 16}));
    Refused("kExtension", 20, "multiple of 16", load({.mExtension = 16, .kExtension = 20}));
    const ScopedOptions options;
    options->check = false;
    RunClean(KernelKind::Cube, 1, load({.mExtension = 60, .kExtension = 50}));
    RunClean(KernelKind::Cube, 1, load({.mExtension = 20, .kExtension = 20, .filterW = 0}));
}

TEST_CASE("limits of the copies to and from UB")
{
    static constexpr auto in = MakeCopy(CopyGM2UB{});
    static constexpr auto out = MakeCopy(CopyUB2GM{});
    static constexpr auto up = MakeCopy(CopyUB2L1{});
    Refused("the line count of src", 4096, "0..4095", [] { Copy(in, In<UB, ND>(4096, 1), In<GM, ND>(4096, 1)); });
    Refused("the line count of src", 4096, "0..4095", [] { Copy(out, In<GM, DN>(1, 4096), In<UB, DN>(1, 4096)); });
    Refused("the length of a line in bytes", 2097152, "0..2097151",
            [] { Copy(in, In<UB, ND>(1, 1), In<GM, ND>(1, 1 << 20)); });
    Refused("the pitch of dst in bytes", 40, "multiple of 32", [] { Copy(in, In<UB, ND>(4, 20), In<GM, ND>(4, 9)); });
    Refused("the pitch of src in bytes", 40, "multiple of 32", [] { Copy(out, In<GM, ND>(4, 9), In<UB, ND>(4, 20)); });
    Refused("the length of a line, in 32 bytes", 65536, "0..65535",
            [] { Copy(up, In<L1, ND>(1, 1), In<UB, ND>(1, 1 << 20)); });
    Refused("the gap between lines of dst, in 32 bytes", 65536, "0..65535",
            [] { Copy(up, In<L1, ND>(2, 16 + (1 << 20)), In<UB, ND>(2, 16)); });
    Refused("the gap between lines of dst, in 32 bytes", -1, "0..65535",
            [] { Copy(MakeCopy(CopyL12UB{}), In<UB, ND>(2, 16), In<L1, ND>(2, 32)); });
    Refused("the pitch of dst in bytes", 40, "multiple of 32",
            [] { Copy(MakeCopy(CopyUB2UB{}), In<UB, ND>(2, 20), In<UB, ND>(2, 16)); });
}

TEST_CASE("an empty copy, or one on the other kind of core, does nothing and checks nothing")
{
    RunClean(KernelKind::MixTwoVectors, 1, [] {
        Copy(kFetch, In<L1, NZ>(0, 16), In<GM, ND>(0, 16));
        Copy(kFetch, In<L1, NZ>(16400, 16), In<GM, ND>(20000, 0));
        Copy(kFetch, In<L1, NZ>(0, 16, 16), In<GM, ND>(0, 16, 16));
        Copy(kLoadA, In<L0A, NZ>(0, 8192), In<L1, NZ>(16, 16));
        Copy(MakeCopy(CopyUB2GM{}), In<GM, ND>(5000, 0), In<UB, ND>(5000, 16));
    });
    RunClean(KernelKind::MixOneVector, 1, [] {
        if (ActsAs(CoreKind::Vector)) {
            Copy(kFetch, In<L1, NZ>(20000, 16), In<GM, ND>(20000, 16));
        } else {
            Copy(MakeCopy(CopyGM2UB{}), In<UB, ND>(4096, 1), In<GM, ND>(4096, 1));
        }
    });
}

TEST_CASE("a tile that does not fit, or is not aligned, is found at the line of its copy")
{
    const int line = __LINE__ + 1;
    const Outcome outcome = Run(KernelKind::Cube, 1, [] { Copy(kLoadB, In<L0B, ZN>(128, 512), In<L1, ZN>(128, 512)); });
    REQUIRE(outcome.Has(FindingKind::Capacity, "needs 131072 bytes, has 65536"));
    CHECK(outcome.findings[0].where.line == line);
    RunClean(KernelKind::Cube, 1, [] { Copy(kLoadB, In<L0B, ZN>(128, 256), In<L1, ZN>(128, 256)); });

    const auto misplaced = [] {
        Copy(kLoadA, MakeTensor(StartOf<L0A, half>() + 16, MakeFrameLayout<NZ>(16, 16)), In<L1, NZ>(16, 16));
    };
    CHECK(Run(KernelKind::Cube, 1, misplaced).Has(FindingKind::Alignment, "multiple of 512"));
    RunClean(KernelKind::Cube, 1, [] { Copy(kFetch, In<L1, NZ>(16384, 16), In<GM, ND>(16384, 16)); });
}

} // namespace
} // namespace fractile::test
