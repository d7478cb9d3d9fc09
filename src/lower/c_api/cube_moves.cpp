// Lowers the C API's moves of a cube core that do not work in fractals.
#include <fractile/c_api/cube_moves.hpp>

#include "lower/c_api/bursts.hpp"
#include "lower/tensor/narrow_rows.hpp"

namespace fractile::c_api {
namespace {

// The bytes of data in each block of 32, for each pad mode.
constexpr int64_t kDataBytes[] = {32, 1, 2, 4, 8, 16, 4, 8, 16};

constexpr bool FillsBlocks(int64_t mode) { return mode >= 1 && mode <= 5; }

isa::Address BiasAt(uint64_t dst)
{
    // The vendor's manual passes a pointer divided by 16. On a device that divides the offset; here it would divide a
    // host address, so the division is undone and made again on the offset.
    const isa::Address address = AddressFromInteger(Space::Bias, dst);
    const isa::Address undivided = AddressFromInteger(Space::Bias, dst * 16);
    const bool isDivided = address.offset > detail::kLargestOffset && undivided.offset <= detail::kLargestOffset;
    return isDivided ? isa::Address{Space::Bias, undivided.offset / 16} : address;
}

// The pitches count 32 bytes. The side that a mode pads from, or cuts down to, is packed and ignores its pitch.
void IssueInPadMode(const char* call, const void* dst, const void* src, const Bursts& bursts, int64_t mode)
{
    const int64_t data = kDataBytes[mode];
    const auto count = static_cast<uint64_t>(bursts.count);
    const auto length = static_cast<uint64_t>(bursts.length);
    isa::Burst burst{AddressOf(Space::L1, dst), AddressOf(Space::GM, src), static_cast<uint64_t>(data)};
    if (mode == 0) {
        burst.bytes *= length;
        burst.lines = {count, bursts.dstStep * kLineBytes, bursts.srcStep * kLineBytes};
    } else if (FillsBlocks(mode)) {
        burst.lines = {count * length, bursts.dstStep * kLineBytes, data};
        burst.padding = {.right = static_cast<uint32_t>(kLineBytes - data),
                         .elementBytes = static_cast<uint8_t>(mode == 1 ? 1 : 2),
                         .value = CurrentCore().convolutionPadValue};
    } else {
        burst.lines = {length, data, kLineBytes};
        burst.batches = {count, bursts.length * data, bursts.srcStep * kLineBytes};
    }
    Issue(call, burst);
}

// A stride that nothing steps by may be anything, and kernels pass 0 there.
bool HasNzStrides(const char* call, const isa::NdToNz& copy, const char* stripStride, const char* rowStride)
{
    return Fit(call, {{stripStride, copy.dstStripStep / kLineBytes, isa::kMostNzLines,
                       copy.columns * copy.elementBytes > kLineBytes ? 1 : 0},
                      {rowStride, copy.dstRowStep / kLineBytes, isa::kMostNzLines, copy.rows > 1 ? 1 : 0}});
}

} // namespace

void SetNzDestination(uint64_t config) { device::CurrentSettings().nzDestination = config; }
void SetL1PadValue(uint32_t bits) { device::CurrentSettings().l1PadValue = bits; }

namespace on_cube {

void CopyBytes(const char* call, Space to, uint64_t dst, Space from, const void* src, int64_t size)
{
    if (Performs(call, CoreKind::Cube)) {
        IssueBytes(call, to == Space::Bias ? BiasAt(dst) : AddressFromInteger(to, dst), AddressOf(from, src), size);
    }
}

void CopyGapped(const char* call, Space to, const void* dst, Space from, const void* src, const Bursts& bursts,
                bool secondVectorCore)
{
    if (Performs(call, CoreKind::Cube)) {
        isa::Address start = AddressOf(to, dst);
        start.vectorCore = secondVectorCore ? 1 : 0;
        IssueGapped(call, start, AddressOf(from, src), bursts, classic::CopyUnitOf(to));
    }
}

void LoadBias(const char* call, uint64_t dst, Pointer src, int64_t widens, const Bursts& bursts)
{
    const int64_t unit = classic::CopyUnitOf(Space::Bias);
    if (!Performs(call, CoreKind::Cube) || !InRange(call, "conv_control", widens, 0, 1) || !FitGaps(call, bursts) ||
        (widens == 0 && !IsMultiple(call, "len_burst", bursts.length, int64_t{2} * kLineBytes / unit))) {
        return;
    }
    const isa::Address from = AddressOf(Space::L1, src.address);
    const DataType type = src.type == DataType::Other ? DataType::Half : src.type;
    if (widens == 0) {
        IssueGapped(call, BiasAt(dst), from, bursts, unit);
    } else if (classic::CanWidenBias(type)) {
        Issue(call, isa::Widen{BiasAt(dst), from, type, static_cast<uint64_t>(bursts.length * unit * 8 / BitsOf(type)),
                               classic::StepsOfBlocks(AsBlocks(bursts), unit, 2)});
    } else {
        Reject("{}: conv_control is 1 for {}; only half becomes float, and on 3510 bfloat16_t", call, NameOf(type));
    }
}

void FetchBlocks(const char* call, const void* dst, const void* src, const Bursts& bursts, int64_t mode)
{
    const bool hasPitches = ChipHas(Quirk::LoopedCopies);
    if (!Performs(call, CoreKind::Cube) ||
        !(hasPitches ? Fit(call, {{"n_burst", bursts.count, MaxOfBits(17)},
                                  {"len_burst", bursts.length, MaxOfBits(17)},
                                  {"pad_func_mode", mode, std::size(kDataBytes) - 1},
                                  {"src_stride", bursts.srcStep, MaxOfBits(35)},
                                  {"dst_stride", bursts.dstStep, MaxOfBits(17)}})
                     : FitGaps(call, bursts)) ||
        (FillsBlocks(mode) && !InRange(call, "len_burst, in a mode that pads,", bursts.length, 0, 1))) {
        return;
    }
    const int64_t beforeGap = hasPitches ? 0 : bursts.length;
    IssueInPadMode(call, dst, src,
                   {bursts.count, bursts.length, beforeGap + bursts.srcStep, beforeGap + bursts.dstStep}, mode);
}

void FetchBytesAsBlocks(const char* call, const void* dst, const void* src, int64_t size, int64_t mode)
{
    if (Performs(call, CoreKind::Cube) && InRange(call, "size", size, 0, isa::kLongestGmLine) &&
        IsMultiple(call, "size", size, kLineBytes)) {
        IssueInPadMode(call, dst, src, {1, size / kLineBytes, 0, 1}, mode);
    }
}

void FetchPitched(const char* call, Pointer dst, const void* src, const Bursts& bursts, const Pads& pads,
                  CacheHint hint)
{
    const Filler filler{pads, BitsOf(dst.type) / 8, device::CurrentSettings().l1PadValue, "asc_set_gm2l1_pad"};
    if (Performs(call, CoreKind::Cube) && IsHint(call, "l2_cache_ctl", hint) &&
        Fit(call, {{"n_burst", bursts.count, MaxOfBits(21)},
                   {"len_burst", bursts.length, isa::kLongestGmLine},
                   {"left_padding_count", pads.left, kLineBytes / filler.elementBytes},
                   {"right_padding_count", pads.right, kLineBytes / filler.elementBytes},
                   {"burst_src_stride", bursts.srcStep, MaxOfBits(40)},
                   {"burst_dst_stride", bursts.dstStep, MaxOfBits(21)}}) &&
        IsMultiple(call, "len_burst, which counts bytes,", bursts.length, filler.elementBytes) &&
        IsPitchOnChip(call, "burst_dst_stride", bursts, bursts.dstStep, filler.Around(bursts.length))) {
        IssuePadded(call, AddressOf(Space::L1, dst.address), src, bursts, filler, hint);
    }
}

void FetchToNz(const char* call, Pointer dst, const void* src, const NdMatrices& matrices)
{
    const int64_t size = BitsOf(dst.type) / 8;
    if (!Performs(call, CoreKind::Cube) ||
        !Fit(call, {{"nd_num", matrices.count, isa::kLargestCount},
                    {"n_value", matrices.rows, isa::kMostNzLines},
                    {"d_value", matrices.columns, UINT16_MAX},
                    {"src_nd_matrix_stride", matrices.srcMatrixStride, UINT16_MAX},
                    {"src_d_value", matrices.srcRowStride, UINT16_MAX, matrices.rows > 1 ? 1 : 0},
                    {"dst_nz_c0_stride", matrices.nzStripStride, UINT16_MAX},
                    {"dst_nz_n_stride", matrices.nzRowStride, UINT16_MAX},
                    {"dst_nz_matrix_stride", matrices.dstMatrixStride, UINT16_MAX}}) ||
        (matrices.count > 1 &&
         !IsMultiple(call, "dst_nz_matrix_stride", matrices.dstMatrixStride, kLineBytes / size))) {
        return;
    }
    const isa::NdToNz copy{.dst = AddressOf(Space::L1, dst.address),
                           .src = AddressOf(Space::GM, src),
                           .elementBytes = static_cast<uint32_t>(size),
                           .rows = static_cast<uint64_t>(matrices.rows),
                           .columns = static_cast<uint64_t>(matrices.columns),
                           .srcPitch = matrices.srcRowStride * size,
                           .dstStripStep = matrices.nzStripStride * kLineBytes,
                           .dstRowStep = matrices.nzRowStride * kLineBytes,
                           .matrices = {static_cast<uint64_t>(matrices.count), matrices.dstMatrixStride * size,
                                        matrices.srcMatrixStride * size}};
    if (HasNzStrides(call, copy, "dst_nz_c0_stride", "dst_nz_n_stride")) {
        Issue(call, copy);
    }
}

void FetchToNz(const char* call, Pointer dst, const void* src, const SourceMatrices& matrices, CacheHint hint)
{
    const std::optional<uint64_t> config = device::CurrentSettings().nzDestination;
    if (!Performs(call, CoreKind::Cube) || !IsHint(call, "l2_cache_ctl", hint) ||
        !Fit(call, {{"loop1_src_stride", matrices.lineStride, MaxOfBits(40)},
                    {"n_value", matrices.rows, UINT16_MAX},
                    {"d_value", matrices.columns, MaxOfBits(21)},
                    {"loop4_src_stride", matrices.matrixStride, MaxOfBits(40)}})) {
        return;
    }
    if (!config) {
        RejectUnset(call, "it takes the strides of dst", "asc_set_gm2l1_nz_para");
        return;
    }
    const auto field = [&](int first) { return static_cast<int64_t>(*config >> first & UINT16_MAX); };
    const isa::NdToNz copy{
        .dst = AddressOf(Space::L1, dst.address),
        .src = HintedAddress(src, hint),
        .elementBytes = BitsOf(dst.type) / 8,
        .rows = static_cast<uint64_t>(matrices.rows),
        .columns = static_cast<uint64_t>(matrices.columns),
        .columnMajor = matrices.columnMajor,
        .srcPitch = matrices.lineStride,
        .dstStripStep = field(32) * kLineBytes,
        .dstRowStep = field(16) * kLineBytes,
        .matrices = {static_cast<uint64_t>(field(0)), field(48) * kLineBytes, matrices.matrixStride}};
    if (matrices.smallC0 && copy.columns <= ops::kSmallC0) {
        ops::IssueNarrowRows(call, copy);
    } else if (HasNzStrides(call, copy, "the stride of strips, in bits 32-47 of asc_set_gm2l1_nz_para,",
                            "the stride of rows, in bits 16-31 of asc_set_gm2l1_nz_para,")) {
        Issue(call, copy);
    }
}

} // namespace on_cube
} // namespace fractile::c_api
