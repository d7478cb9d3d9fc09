// The loads and stores of registers without their types. The C++ API and the C API both end here.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/isa/distributions.hpp>
#include <fractile/runtime/issue.hpp>
#include <fractile/runtime/report.hpp>
#include <fractile/vector/registers/types.hpp>

namespace fractile::registers {

using isa::MaskRegister;
using isa::Register;
using isa::UnalignedRegister;
using Source = const volatile void*;
using Target = volatile void*;

// One register, or the two that hold the low and the high halves of its elements.
template <class Part>
struct Parts {
    Part* low;
    Part* high; // null for one register
    uint32_t elementBytes;

    uint32_t Bytes() const { return high != nullptr ? 2 * isa::kRegisterBytes : isa::kRegisterBytes; }
};
using Loaded = Parts<Register>;
using Stored = Parts<const Register>;

FRACTILE_KEEP_CALL_SITE void Load(const char* call, Register& dst, Source src, isa::LoadDist dist);
FRACTILE_KEEP_CALL_SITE void Store(const char* call, Target dst, const Register& src, const MaskRegister& mask,
                                   isa::StoreDist dist, uint32_t elementBytes = 1);
FRACTILE_KEEP_CALL_SITE void StoreFirst(const char* call, Target dst, const Register& src, uint32_t bytes);

// Elements of `partBytes` alternate in UB. A pair of lanes is stored if the mask selects either, or is null.
FRACTILE_KEEP_CALL_SITE void LoadPair(const char* call, Register& even, Register& odd, Source src, uint32_t partBytes);
FRACTILE_KEEP_CALL_SITE void StorePair(const char* call, Target dst, const Register& even, const Register& odd,
                                       uint32_t partBytes, const MaskRegister* mask);

// The eight blocks lie `blockStride` blocks apart.
FRACTILE_KEEP_CALL_SITE void LoadBlocks(const char* call, Register& dst, Source src, int64_t blockStride,
                                        const MaskRegister& mask, uint32_t elementBytes);
FRACTILE_KEEP_CALL_SITE void StoreBlocks(const char* call, Target dst, const Register& src, int64_t blockStride,
                                         const MaskRegister& mask, uint32_t elementBytes);

FRACTILE_KEEP_CALL_SITE void LoadMask(const char* call, MaskRegister& dst, Source src, isa::MaskDist dist);
FRACTILE_KEEP_CALL_SITE void StoreMask(const char* call, Target dst, const MaskRegister& src, isa::MaskDist dist);

// An unaligned load leaves its register ready for the one that starts `step` bytes later, or for any.
inline constexpr int64_t kAnyStep = -1;
FRACTILE_KEEP_CALL_SITE void StartUnalignedLoads(const char* call, UnalignedRegister& state, Source src);
FRACTILE_KEEP_CALL_SITE void LoadUnaligned(const char* call, const Loaded& dst, UnalignedRegister& state, Source src,
                                           int64_t step);
FRACTILE_KEEP_CALL_SITE void StoreUnaligned(const char* call, Target dst, const Stored& src, UnalignedRegister& state,
                                            int64_t count);
FRACTILE_KEEP_CALL_SITE void StoreMaskUnaligned(const char* call, Target dst, const MaskRegister& src,
                                                UnalignedRegister& state, uint32_t elementBytes);
// `end` is null if the call does not say where the stores have stopped.
FRACTILE_KEEP_CALL_SITE void EndUnalignedStores(const char* call, Target end, UnalignedRegister& state);

// What the last Squeeze kept goes AR bytes past `base`.
FRACTILE_KEEP_CALL_SITE void StoreSqueezed(const char* call, Target base, const Stored& src, UnalignedRegister& state,
                                           bool advancesAr);
FRACTILE_KEEP_CALL_SITE void EndSqueezedStores(const char* call, Target base, UnalignedRegister& state);
FRACTILE_KEEP_CALL_SITE void ClearAr(const char* call);
FRACTILE_KEEP_CALL_SITE int64_t ReadAr(const char* call); // in scalar code

// At any address, with no state.
FRACTILE_KEEP_CALL_SITE void LoadAnywhere(const char* call, Register& dst, Source src);
FRACTILE_KEEP_CALL_SITE void StoreAnywhere(const char* call, Target dst, const Stored& src, int64_t count);

// Indices count elements. A lane is as wide as an element or an index, whichever is wider.
FRACTILE_KEEP_CALL_SITE void GatherElements(const char* call, const Loaded& dst, Source base, const Stored& indices,
                                            const MaskRegister& mask);
FRACTILE_KEEP_CALL_SITE void ScatterElements(const char* call, Target base, const Stored& src, const Stored& indices,
                                             const MaskRegister& mask);
// The first eight indices are the offsets of blocks, in bytes. A null mask selects them all.
FRACTILE_KEEP_CALL_SITE void GatherBlocks(const char* call, Register& dst, Source base, const Register& indices,
                                          const MaskRegister* mask);

// Later loads, or later stores, wait for the stores so far.
FRACTILE_KEEP_CALL_SITE void Fence(const char* call, bool loads, bool stores);

// Later stores wait for the loads so far, as they always do here. Kernels also write it where they mean the reverse.
FRACTILE_KEEP_CALL_SITE void FenceLoads(const char* call);

FRACTILE_KEEP_CALL_SITE [[gnu::cold]] void ReportUnsetAddress(const char* call);
FRACTILE_KEEP_CALL_SITE [[gnu::cold]] void ReportUncountedLoop(const char* call, int depth);

// What the typed calls share.

template <class Part, class Typed>
Parts<Part> PartsOf(Typed& typed, uint32_t elementBytes = sizeof(typename Typed::ActualT))
{
    if constexpr (std::is_base_of_v<Register, Typed>) {
        return {&typed, nullptr, elementBytes};
    } else {
        return {&typed.reg[0], Typed::REG_NUM == 2 ? &typed.reg[Typed::REG_NUM - 1] : nullptr, elementBytes};
    }
}

template <class Typed>
Register& RegisterOf(Typed& typed)
{
    return const_cast<Register&>(*PartsOf<const Register>(typed).low);
}

// Kernels also make pointers of small integers, on which C++ allows no arithmetic.
template <class T>
T* Advanced(T* pointer, int64_t bytes)
{
    return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(pointer) + bytes);
}

template <class T>
T* Advanced(const char* call, T* pointer, const isa::AddressRegister& address)
{
    if (!address.isSet) {
        ReportUnsetAddress(call);
    }
    return Advanced(pointer, address.offset);
}

// Returns the pointer as it was.
template <class T>
T* PostUpdate(T*& pointer, int64_t steps, int64_t stepBytes = sizeof(T))
{
    T* const before = pointer;
    pointer = Advanced(pointer, steps * stepBytes);
    return before;
}

// The address at which a move of blocks starts. Its repeat stride either is an offset, or updates the pointer.
template <class T>
T* StartOfBlocks(const char* call, T*& pointer, int64_t repeatStride, bool updates)
{
    InRange(call, "the repeat stride", repeatStride, 0, UINT16_MAX);
    return updates ? PostUpdate(pointer, repeatStride, kLineBytes) : Advanced(pointer, repeatStride * kLineBytes);
}

// int4b_t names the bytes of int4x2_t in memory.
template <class T, class Element, class Plain = std::remove_cv_t<T>>
inline constexpr bool kHolds = std::is_same_v<Plain, Element> ||
                               (std::is_same_v<Plain, int4b_t> && std::is_same_v<Element, int4x2_t>);

template <class T, class Typed>
constexpr void RequireSameElements()
{
    static_assert(kHolds<T, typename Typed::ActualT>,
                  "a load or store of a register: the pointer and the register must have one element type; cast the "
                  "pointer, or a reference to the register");
}

template <class Index>
constexpr bool IsIndexFor(uint32_t elementBytes)
{
    return elementBytes <= 2
               ? std::is_same_v<Index, uint16_t>
               : std::is_same_v<Index, uint32_t> || (elementBytes == 8 && std::is_same_v<Index, uint64_t>);
}

} // namespace fractile::registers
