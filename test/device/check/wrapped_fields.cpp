// Values that a device would wrap into the narrow fields of the parameter structs.
#include <type_traits>

#include "support/classic.hpp"

using namespace AscendC;
using namespace fractile::test;
using fractile::KernelKind;

namespace {

constexpr int kWraps = 65536 + 1;

// Kernels build parameters at compile time, from one another's fields, and compute with them.
constexpr DataCopyParams kBlocks = {2, 3, 4, 5};
constexpr DataCopyExtParams kBytes = {kBlocks.blockCount, kBlocks.blockLen, kBlocks.srcGap, kBlocks.dstGap, 0};
static_assert(kBytes.blockLen == 3 && std::is_trivially_copyable_v<DataCopyParams>);
static_assert(std::is_same_v<decltype(kBlocks.blockLen * 32), decltype(uint16_t{} * 32)>);

// The parameters are right as they are. Each field in turn is assigned a value that would wrap to 1.
template <class Params, class Call>
void RequireFields(uint32_t chip, KernelKind core, const Params& params, Call call,
                   std::initializer_list<std::pair<const char*, int32_t Params::*>> fields)
{
    RunCleanOn(chip, core, [&] { call(params); });
    for (const auto& [name, field] : fields) {
        Params wrapped = params;
        wrapped.*field = kWraps;
        RequireRefusal(chip, core, std::string(name) + " is 65537", [&] { call(wrapped); });
    }
}

#define FIELD(Params, name)                                                                                            \
    {                                                                                                                  \
#name, &Params::name                                                                                           \
    }

} // namespace

TEST_CASE("a field of a copy that would wrap is an error, unless nothing steps by it")
{
    const Gm<half> memory(std::vector<half>(1024, half(1)));
    const auto in = [&] { return Bound<half>(memory); };
    const auto ub = At<half>(TPosition::VECIN);
    for (const uint32_t chip : kBothArchitectures) {
        using Blocks = DataCopyParams;
        RequireFields(
            chip, KernelKind::Vector, Blocks(2, 1, 1, 1), [&](auto& params) { DataCopy(ub, in(), params); },
            {FIELD(Blocks, blockCount), FIELD(Blocks, blockLen), FIELD(Blocks, srcGap), FIELD(Blocks, dstGap)});
        RequireFields(chip, KernelKind::Vector, Blocks(2, 32, 2, 1),
                      [&](auto& params) { DataCopyPad(ub, in(), params, {}); },
                      {FIELD(Blocks, blockLen), FIELD(Blocks, srcStride), FIELD(Blocks, dstStride)});
        RequireRefusal(
            chip, KernelKind::Vector,
            "srcGap is -1; it must be in 0..65535, since its field has 16 bits, and a device would take 65535",
            [&] { DataCopy(ub, in(), Blocks(2, 1, -1, 0)); });
        RequireRefusal(chip, KernelKind::Vector, "rightPadding is 257", [&] {
            DataCopyPad(ub, in(), {1, 30, 0, 0, 0}, DataCopyPadExtParams<half>(true, 0, 257, half(0)));
        });
        RunCleanOn(chip, KernelKind::Vector, [&] { DataCopy(ub, in(), Blocks(1, 1, kWraps, -1)); });
    }
    RequireRefusal(2201, KernelKind::Vector, "srcStride is 4294967296", [&] {
        DataCopyPad(ub, in(), {2, 32, int64_t{1} << 32, 0, 0}, DataCopyPadExtParams<half>());
    });
    const auto toNz = [&](int rows) {
        DataCopy(At<half>(TPosition::A1), in(), Nd2NzParams(1, rows, 16, 0, kWraps, 1, 1, 0));
    };
    RequireRefusal(2201, KernelKind::Cube, "srcDValue is 65537", [&] { toNz(2); });
    RunCleanOn(2201, KernelKind::Cube, [&] { toNz(1); });
}

TEST_CASE("a field of a load, a product or a copy out that would wrap is an error")
{
    const auto l1 = At<half>(TPosition::A1), left = At<half>(TPosition::A2), right = At<half>(TPosition::B2);
    const auto sums = At<float>(TPosition::CO1);
    const auto require =
        [](const auto& params, auto call,
           std::initializer_list<std::pair<const char*, int32_t std::decay_t<decltype(params)>::*>> fields) {
            RequireFields(3510, KernelKind::Cube, params, call, fields);
        };
    using Run = LoadData2DParams;
    require(Run(0, 2, 1, 0, 0, false, 0), [&](auto& params) { LoadData(left, l1, params); },
            {FIELD(Run, startIndex), FIELD(Run, repeatTimes), FIELD(Run, srcStride), FIELD(Run, dstGap)});
    using Matrix = LoadData2DParamsV2;
    require(Matrix(0, 0, 2, 2, 2, 2, false, 0), [&](auto& params) { LoadData(left, l1, params); },
            {FIELD(Matrix, mStep), FIELD(Matrix, kStep), FIELD(Matrix, dstStride)});
    using Squares = LoadData2dTransposeParams;
    require(
        Squares(0, 2, 1, 0, 0), [&](auto& params) { LoadDataWithTranspose(right, l1, params); },
        {FIELD(Squares, startIndex), FIELD(Squares, repeatTimes), FIELD(Squares, srcStride), FIELD(Squares, dstGap)});
    using Window = LoadData3DParamsV2<half>;
    Window window;
    window.l1H = 1;
    window.l1W = window.channelSize = window.kExtension = window.mExtension = 16;
    require(window, [&](auto& params) { LoadData(left, l1, params); },
            {FIELD(Window, channelSize), FIELD(Window, mExtension), FIELD(Window, kStartPt), FIELD(Window, filterW)});
    using Constant = InitConstValueParams<half>;
    require(Constant(2, 1, 0, half(0)), [&](auto& params) { Fill(l1, params); },
            {FIELD(Constant, repeatTimes), FIELD(Constant, blockNum), FIELD(Constant, dstGap)});
    require(MmadParams(16, 16, 16, 0, false, true), [&](auto& params) { Mmad(sums, left, right, params); },
            {FIELD(MmadParams, m), FIELD(MmadParams, n), FIELD(MmadParams, k)});
    using Out = FixpipeParamsV220;
    require(Out(32, 16, 16, 32, false), [&](auto& params) { Fixpipe(At<float>(TPosition::A1), sums, params); },
            {FIELD(Out, nSize), FIELD(Out, mSize), FIELD(Out, srcStride)});
    RequireRefusal(3510, KernelKind::Cube, "SetM: the value is 65537", [] { MmadBitModeParams().SetM(kWraps); });
}
