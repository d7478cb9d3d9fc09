// Loads and stores at any address. The hardware moves whole blocks, and keeps the partly used one in an unaligned
// register, so a run of such moves must be started or ended, and must not jump.
#include "device/cores/core.hpp"
#include "lower/vector/registers/move_operands.hpp"

namespace fractile::registers {
namespace {

using LastUse = UnalignedRegister::Use;

constexpr uint64_t kAnyAddress = UINT64_MAX;

uint64_t ElementOffset(VectorFunction& function, const char* call, const char* operand, Source pointer,
                       uint32_t elementBytes)
{
    return AlignedOffset(function, call, operand, pointer, std::min<uint32_t>(elementBytes, sizeof(float)));
}

// Whether the register holds the bytes that come just before `offset`. If it holds others, that is a finding, and they
// are dropped.
bool ContinuesAt(VectorFunction& function, const char* call, UnalignedRegister& state, uint64_t offset)
{
    if (state.use != LastUse::Store || state.held == 0) {
        state.held = 0;
        return false;
    }
    function.Release(state.address);
    if (offset != state.address) {
        state.held = 0;
        return Reject("{} is at UB byte {}, but its unaligned register holds the bytes before byte {}, where the last "
                      "store stopped; go on from there, and end those stores there before starting others",
                      call, offset, state.address);
    }
    return true;
}

// The held bytes and the new ones go to UB as far as they fill blocks.
void Append(VectorFunction& function, const check::RegisterAccess& store, UnalignedRegister& state, uint64_t offset,
            const Image& image, uint32_t count)
{
    ContinuesAt(function, store.call, state, offset);
    std::array<uint8_t, kLineBytes + 2 * kRegisterBytes> bytes;
    std::array<check::Taint, kLineBytes + 2 * kRegisterBytes> taints;
    std::copy_n(image.bytes.begin(), count, std::copy_n(state.bytes, state.held, bytes.begin()));
    auto* const newTaints = std::copy_n(state.taints, state.held, taints.begin());
    image.isTainted ? std::copy_n(image.taints.begin(), count, newTaints)
                    : std::fill_n(newTaints, count, check::kWritten);

    const uint32_t total = state.held + count;
    const uint64_t end = offset + count;
    const uint32_t kept = std::min<uint32_t>(total, end % kLineBytes);
    if (total != kept) {
        function.Store(store, end - total, bytes.data(), total - kept, taints.data());
    }
    state.use = LastUse::Store;
    state.held = kept;
    state.address = end;
    std::copy_n(bytes.begin() + (total - kept), kept, state.bytes);
    std::copy_n(taints.begin() + (total - kept), kept, state.taints);
    function.Hold(store, end, kept);
    function.Timer().Store(store.name, count > kRegisterBytes ? 2 : 1);
}

void Flush(VectorFunction& function, const char* call, UnalignedRegister& state, uint64_t end)
{
    function.Timer().Store(nullptr, 1);
    if (ContinuesAt(function, call, state, end)) {
        const uint32_t held = std::exchange(state.held, 0);
        function.Store(function.AccessOf(call, state.name), end - held, state.bytes, held, state.taints);
    }
}

uint64_t ValueOfAr(VectorFunction& function, const char* call)
{
    if (!function.ar) {
        Warn(FindingKind::Uninitialised,
             "{} uses AR, which this kernel has not cleared, so on a device it has what an earlier one left; call "
             "ClearSpr, or asc_clear_ar_spr, first",
             call);
        function.ar = 0;
    }
    return *function.ar;
}

} // namespace

void StartUnalignedLoads(const char* call, UnalignedRegister& state, Source src)
{
    if (VectorFunction* function = VectorFunction::Running(call)) {
        function->Timer().Load(nullptr, 1, Pairing::Dual);
        state.use = LastUse::Load;
        state.address = function->OffsetOf(src);
    }
}

void LoadUnaligned(const char* call, const Loaded& dst, UnalignedRegister& state, Source src, int64_t step)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr) {
        return;
    }
    const uint32_t bytes = dst.Bytes();
    const uint64_t offset = ElementOffset(*function, call, "source", src, dst.elementBytes);
    Image image;
    image.Load(*function, function->AccessOf(call, dst.low->name), 0, offset, bytes, true);
    if (state.use != LastUse::Load) {
        Reject(
            "{} has an unaligned register that no load has started; first call LoadUnAlignPre, which the C API calls "
            "asc_loadunalign_pre",
            call);
    } else if (offset % kLineBytes != 0 && state.address != kAnyAddress &&
               state.address / kLineBytes != offset / kLineBytes) {
        image.Taint(
            0, kLineBytes - offset % kLineBytes,
            function->Mark(Say("{} does not start where the last load stopped, so its unaligned register has "
                               "another block, and its first bytes are wrong; after a jump call LoadUnAlignPre, "
                               "or asc_loadunalign_pre, again",
                               call)));
    }
    image.CopyTo(dst);
    state.use = LastUse::Load;
    state.address = step == kAnyStep ? kAnyAddress : offset + step;
    function->Timer().Load(dst.low->name, bytes / kRegisterBytes, Pairing::Dual);
    if (step > 0 && step < bytes) {
        function->NoteShortUse(step * kRegisterBytes / bytes);
    }
}

void StoreUnaligned(const char* call, Target dst, const Stored& src, UnalignedRegister& state, int64_t count)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function != nullptr && InRange(call, "the count of elements", count, 0, src.Bytes() / src.elementBytes)) {
        const uint32_t bytes = count * src.elementBytes;
        function->NoteShortUse(bytes * kRegisterBytes / src.Bytes());
        state.name = src.low->name;
        Append(*function, function->AccessOf(call, state.name), state,
               ElementOffset(*function, call, "destination", dst, src.elementBytes), Image(*function, call, src),
               bytes);
    }
}

void StoreMaskUnaligned(const char* call, Target dst, const MaskRegister& src, UnalignedRegister& state,
                        uint32_t elementBytes)
{
    if (VectorFunction* function = VectorFunction::Running(call)) {
        const uint32_t bytes = sizeof src.bits / elementBytes;
        const uint64_t offset = AlignedOffset(*function, call, "destination", dst, bytes);
        state.name = &src;
        Append(*function, function->AccessOf(call, state.name), state, offset,
               ImageOfMask(*function, call, src, elementBytes), bytes);
    }
}

void EndUnalignedStores(const char* call, Target end, UnalignedRegister& state)
{
    if (VectorFunction* function = VectorFunction::Running(call)) {
        Flush(*function, call, state, end != nullptr ? function->OffsetOf(end) : state.address);
    }
}

void StoreSqueezed(const char* call, Target base, const Stored& src, UnalignedRegister& state, bool advancesAr)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr) {
        return;
    }
    const uint64_t bytes = std::exchange(function->squeezedBytes, VectorFunction::kNothingSqueezed);
    if (bytes == VectorFunction::kNothingSqueezed) {
        Reject("{} without a count stores what Squeeze<T, GatherMaskMode::STORE_REG> has kept, and none has run since "
               "the last such store; let the two alternate, or give a count",
               call);
        return;
    }
    state.name = src.low->name;
    Append(*function, function->AccessOf(call, state.name), state,
           ElementOffset(*function, call, "destination", base, src.elementBytes) + ValueOfAr(*function, call),
           Image(*function, call, src), bytes);
    *function->ar += advancesAr ? bytes : 0;
    state.advancedAr = advancesAr;
}

void EndSqueezedStores(const char* call, Target base, UnalignedRegister& state)
{
    if (VectorFunction* function = VectorFunction::Running(call)) {
        Flush(*function, call, state,
              state.advancedAr ? function->OffsetOf(base) + ValueOfAr(*function, call) : state.address);
    }
}

void ClearAr(const char* call)
{
    if (VectorFunction* function = VectorFunction::Running(call)) {
        function->ar = 0;
    }
}

int64_t ReadAr(const char* call)
{
    if (!Performs(call, CoreKind::Vector)) {
        return 0;
    }
    device::Core& core = device::Core::Current();
    core.AwaitFunctions(call);
    return static_cast<int64_t>(ValueOfAr(core.Functions(), call));
}

void LoadAnywhere(const char* call, Register& dst, Source src)
{
    if (VectorFunction* function = VectorFunction::Running(call)) {
        Image image;
        function->Timer().Load(dst.name, 2, Pairing::Dual);
        image.Load(*function, function->AccessOf(call, dst.name), 0, function->OffsetOf(src), kRegisterBytes, true);
        image.CopyTo({&dst, nullptr, 1});
    }
}

void StoreAnywhere(const char* call, Target dst, const Stored& src, int64_t count)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function != nullptr && InRange(call, "count", count, 0, src.Bytes() / src.elementBytes) && count != 0) {
        const uint32_t bytes = count * src.elementBytes;
        const Image image(*function, call, src);
        function->Timer().Store(src.low->name, 1 + src.Bytes() / kRegisterBytes);
        function->NoteShortUse(bytes * kRegisterBytes / src.Bytes());
        function->Store(function->AccessOf(call, src.low->name),
                        ElementOffset(*function, call, "destination", dst, src.elementBytes), image.bytes.data(), bytes,
                        image.TaintsAt(0));
    }
}

} // namespace fractile::registers
