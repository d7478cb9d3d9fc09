// Loads and stores at aligned addresses: of whole registers, of pairs, of strided blocks and of masks; and the
// fences between them.
#include "device/units/vector/registers/distributions.hpp"
#include "lower/vector/registers/move_operands.hpp"

namespace fractile::registers {
namespace {

constexpr uint32_t kStridedCycles = 2;

// Of the modes that store lanes as they are, and 0 for the others.
constexpr uint32_t LaneBytesOfPlain(isa::StoreDist dist)
{
    return dist <= isa::StoreDist::DIST_NORM_B32 ? 1U << static_cast<int>(dist) : 0;
}

void StoreSome(VectorFunction& function, const check::RegisterAccess& store, uint64_t offset, const Register& src,
               const MaskRegister& mask, const units::StoreMode& mode)
{
    const bool isAsItIs = mode.pack == nullptr && src.content == isa::Content::Written && mask.taint == check::kWritten;
    if (const uint32_t bytes = isAsItIs ? BytesOfFirstLanes(mask, units::LaneBits(mode.laneBytes)) : 0; bytes != 0) {
        function.Store(store, offset, src.bytes, bytes, nullptr);
        return;
    }
    const Selection selection(function, store.call, mask, mode.laneBytes);
    if (isAsItIs) {
        selection.ForEachRun(0, kRegisterBytes, [&](uint32_t first, uint32_t last) {
            function.Store(store, offset + first, src.bytes + first, last - first, nullptr);
        });
        return;
    }
    Image image(function, store.call, {&src, nullptr, mode.laneBytes});
    selection.TaintUncertainLanes(image, mode.laneBytes);
    // An image has room for two registers, so the packed bytes go into its second half.
    const uint32_t start = mode.pack != nullptr ? kRegisterBytes : 0;
    if (mode.pack != nullptr) {
        mode.pack(&image.bytes[start], image.bytes.data());
        if (image.isTainted) {
            mode.pack(&image.taints[start], image.taints.data());
        }
    }
    const int shrink = std::countr_zero(mode.laneBytes) - std::countr_zero(mode.keptBytes);
    selection.ForEachRun(0, kRegisterBytes, [&](uint32_t first, uint32_t last) {
        const uint32_t begin = first >> shrink;
        function.Store(store, offset + begin, &image.bytes[start + begin], (last - first) >> shrink,
                       image.TaintsAt(start + begin));
    });
}

// The mode is null for DIST_NORM.
[[gnu::always_inline]] inline void LoadIn(const units::LoadMode* mode, VectorFunction& function, const char* call,
                                          Register& dst, Source src)
{
    const uint32_t count = mode != nullptr ? mode->bytes : kRegisterBytes;
    const uint64_t offset =
        AlignedOffset(function, call, "source", src, mode != nullptr ? mode->alignment : kLineBytes);
    function.Timer().Load(dst.name, 1, count > kRegisterBytes ? Pairing::Single : Pairing::Dual);
    std::array<check::Taint, 2 * kRegisterBytes> taints;
    const auto [bytes, isTainted] =
        function.Load(function.AccessOf(call, dst.name), offset, count, count > sizeof(float), taints.data());
    const auto spread = [mode](uint8_t* to, const uint8_t* from) {
        mode != nullptr ? mode->spread(to, from) : device::CopyWidely(to, from, kRegisterBytes);
    };
    spread(dst.bytes, bytes);
    dst.content = isTainted ? isa::Content::Mixed : isa::Content::Written;
    if (isTainted) {
        spread(dst.taints, taints.data());
    }
}

[[gnu::noinline]] void StoreIn(const units::StoreMode& mode, VectorFunction& function, const char* call, Target dst,
                               const Register& src, const MaskRegister& mask)
{
    if (mode.firstLaneOnly) {
        StoreFirst(call, dst, src, mode.laneBytes);
        return;
    }
    const uint64_t offset = AlignedOffset(function, call, "destination", dst);
    const check::RegisterAccess store = function.AccessOf(call, src.name);
    function.Timer().Store(src.name, 1);
    if (mode.pack == nullptr || src.content != isa::Content::Written || !SelectsAll(mask, mode.laneBytes)) {
        StoreSome(function, store, offset, src, mask, mode);
        return;
    }
    std::array<uint8_t, kRegisterBytes> packed;
    mode.pack(packed.data(), src.bytes);
    function.Store(store, offset, packed.data(), mode.keptBytes * kRegisterBytes >> std::countr_zero(mode.laneBytes),
                   nullptr);
}

// With a block stride of 0, all blocks go to one place. Marks those of the bytes from `first` to `last`, which lie in
// one block, for which an earlier block stores another value.
void MarkClashesWithEarlierBlocks(VectorFunction& function, const char* call, Image& image, const Selection& selection,
                                  uint32_t first, uint32_t last)
{
    for (uint32_t byte = first; byte < last; ++byte) {
        for (uint32_t earlier = byte % kLineBytes; earlier < byte; earlier += kLineBytes) {
            if (selection.Has(earlier) && image.bytes[earlier] != image.bytes[byte]) {
                image.Taint(byte, 1,
                            function.Mark(Say("{} has a block stride of 0, so its blocks overwrite one another in no "
                                              "fixed order; give it a stride of 1 or more",
                                              call)));
            }
        }
    }
}

} // namespace

// Whole registers have short paths of their own, in which every length is a constant.
void Load(const char* call, Register& dst, Source src, isa::LoadDist dist)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr) {
        return;
    }
    if (dist == isa::LoadDist::DIST_NORM) {
        LoadIn(nullptr, *function, call, dst, src);
    } else {
        LoadIn(&units::ModeOf(dist), *function, call, dst, src);
    }
}

void Store(const char* call, Target dst, const Register& src, const MaskRegister& mask, isa::StoreDist dist,
           uint32_t elementBytes)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr) {
        return;
    }
    const uint32_t laneBytes = dist == isa::StoreDist::DIST_NORM ? elementBytes : LaneBytesOfPlain(dist);
    if (laneBytes == 0 || src.content != isa::Content::Written || !SelectsAll(mask, laneBytes)) {
        StoreIn(units::ModeOf(dist, elementBytes), *function, call, dst, src, mask);
        return;
    }
    const uint64_t offset = AlignedOffset(*function, call, "destination", dst);
    function->Timer().Store(src.name, 1);
    function->Store(function->AccessOf(call, src.name), offset, src.bytes, kRegisterBytes, nullptr);
}

void StoreFirst(const char* call, Target dst, const Register& src, uint32_t bytes)
{
    if (VectorFunction* function = VectorFunction::Running(call)) {
        const Image image(*function, call, {&src, nullptr, bytes});
        function->Timer().Store(src.name, 1);
        function->NoteShortUse(bytes);
        function->Store(function->AccessOf(call, src.name), AlignedOffset(*function, call, "destination", dst, bytes),
                        image.bytes.data(), bytes, image.TaintsAt(0));
    }
}

void LoadPair(const char* call, Register& even, Register& odd, Source src, uint32_t partBytes)
{
    if (VectorFunction* function = VectorFunction::Running(call)) {
        Image image;
        function->Timer().Load(even.name, 1, Pairing::Single);
        function->Timer().Writes(odd.name);
        image.Load(*function, function->AccessOf(call, even.name), 0, AlignedOffset(*function, call, "source", src),
                   2 * kRegisterBytes, true);
        image.CopyTo({&even, &odd, 2 * partBytes});
    }
}

void StorePair(const char* call, Target dst, const Register& even, const Register& odd, uint32_t partBytes,
               const MaskRegister* mask)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr) {
        return;
    }
    const uint64_t offset = AlignedOffset(*function, call, "destination", dst);
    const check::RegisterAccess store = function->AccessOf(call, even.name);
    Image image(*function, call, {&even, &odd, 2 * partBytes});
    const auto storeLanes = [&](uint32_t first, uint32_t last) {
        const uint32_t begin = 2 * first;
        function->Store(store, offset + begin, &image.bytes[begin], 2 * (last - first), image.TaintsAt(begin));
    };
    function->Timer().Store(even.name, 2);
    if (mask == nullptr) {
        storeLanes(0, kRegisterBytes);
        return;
    }
    const Selection selection(*function, call, *mask, partBytes);
    selection.TaintUncertainLanes(image, 2 * partBytes);
    selection.ForEachRun(0, kRegisterBytes, storeLanes);
}

// A block with any selected lane is loaded whole. The others become zeros, and their addresses do not matter.
void LoadBlocks(const char* call, Register& dst, Source src, int64_t blockStride, const MaskRegister& mask,
                uint32_t elementBytes)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr || !InRange(call, "the block stride", blockStride, 0, UINT16_MAX)) {
        return;
    }
    const uint64_t offset = AlignedOffset(*function, call, "source", src);
    const check::RegisterAccess load = function->AccessOf(call, dst.name);
    const Selection selection(*function, call, mask, elementBytes);
    Image image;
    function->Timer().Load(dst.name, kStridedCycles, Pairing::Single, blockStride);
    for (uint32_t start = 0; start < kRegisterBytes; start += kLineBytes) {
        if (selection.HasAny(start, start + kLineBytes)) {
            image.Load(*function, load, start, offset + start * blockStride, kLineBytes);
        } else {
            std::fill_n(&image.bytes[start], kLineBytes, 0);
        }
    }
    selection.TaintUncertainLanes(image, elementBytes);
    image.CopyTo({&dst, nullptr, elementBytes});
}

void StoreBlocks(const char* call, Target dst, const Register& src, int64_t blockStride, const MaskRegister& mask,
                 uint32_t elementBytes)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr || !InRange(call, "the block stride", blockStride, 0, UINT16_MAX)) {
        return;
    }
    const uint64_t offset = AlignedOffset(*function, call, "destination", dst);
    const check::RegisterAccess store = function->AccessOf(call, src.name);
    const Selection selection(*function, call, mask, elementBytes);
    Image image(*function, call, {&src, nullptr, elementBytes});
    selection.TaintUncertainLanes(image, elementBytes);
    function->Timer().Store(src.name, kStridedCycles, blockStride);
    for (uint32_t start = 0; start < kRegisterBytes; start += kLineBytes) {
        selection.ForEachRun(start, start + kLineBytes, [&](uint32_t first, uint32_t last) {
            if (blockStride == 0) {
                MarkClashesWithEarlierBlocks(*function, call, image, selection, first, last);
            }
            function->Store(store, offset + start * blockStride + (first - start), &image.bytes[first], last - first,
                            image.TaintsAt(first));
        });
    }
}

void LoadMask(const char* call, MaskRegister& dst, Source src, isa::MaskDist dist)
{
    if (VectorFunction* function = VectorFunction::Running(call)) {
        const uint32_t step = dist == isa::MaskDist::DIST_DS ? 2 : 1;
        const uint32_t copies = dist == isa::MaskDist::DIST_US ? 2 : 1;
        const uint32_t bytes = sizeof dst.bits * step / copies;
        Image image;
        function->Timer().Load(nullptr, 1, Pairing::Dual);
        image.Load(*function, function->AccessOf(call, &dst), 0,
                   AlignedOffset(*function, call, "source", src, std::min<uint32_t>(bytes, kLineBytes)), bytes, true);
        CopyToMask(*function, dst, image, 0, step, copies);
    }
}

void StoreMask(const char* call, Target dst, const MaskRegister& src, isa::MaskDist dist)
{
    if (VectorFunction* function = VectorFunction::Running(call)) {
        const uint32_t step = dist == isa::MaskDist::DIST_PACK ? 2 : 1;
        const uint32_t bytes = sizeof src.bits / step;
        const Image image = ImageOfMask(*function, call, src, step);
        function->Timer().Store(nullptr, 1);
        function->Store(function->AccessOf(call, &src), AlignedOffset(*function, call, "destination", dst, bytes),
                        image.bytes.data(), bytes, image.TaintsAt(0));
    }
}

void FenceLoads(const char* call)
{
    if (VectorFunction* function = VectorFunction::Running(call)) {
        function->FenceLoads();
    }
}

void Fence(const char* call, bool loads, bool stores)
{
    if (VectorFunction* function = VectorFunction::Running(call)) {
        function->Fence(loads, stores);
    }
}

void ReportUnsetAddress(const char* call)
{
    Report(Severity::Error, FindingKind::Uninitialised,
           Say("{} has an address register that nothing has set; set it with CreateAddrReg, which the C API calls "
               "asc_update_addr_reg",
               call));
}

void ReportUncountedLoop(const char* call, int depth)
{
    Reject(
        "{}: stride {} belongs to no loop that the hardware can count; the strides go with the loops around the call, "
        "innermost first, and each must be like `for (uint16_t i = 0; i < n; ++i)`",
        call, depth);
}

} // namespace fractile::registers
