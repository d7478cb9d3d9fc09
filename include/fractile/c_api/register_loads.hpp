// The C API's loads. Each name stands for a mode, and the element type picks its width.
#pragma once

#include <cstdint>
#include <initializer_list>

#include <fractile/vector/registers/moves.hpp>

namespace fractile::registers {

// The optional offset of an aligned move: a number, or an address register.
class MoveOffset {
public:
    MoveOffset(int32_t steps = 0) : steps_(steps) {}
    MoveOffset(const isa::AddressRegister& address) : address_(address) {}

    template <class T>
    T* Past(const char* call, T* pointer, int64_t stepBytes = sizeof(T)) const
    {
        return Advanced(call, Advanced(pointer, steps_ * stepBytes), address_);
    }

private:
    int64_t steps_ = 0;
    isa::AddressRegister address_ = {0, 0, true};
};

// `modes` are those for elements of `kNarrowest` bytes, of twice as many, and so on.
template <class T, class Element, unsigned kNarrowest, auto... modes>
constexpr auto ModeFor()
{
    RequireSameElements<T, Vector<Element>>();
    constexpr unsigned kIndex = __builtin_ctz(sizeof(T)) - __builtin_ctz(kNarrowest);
    static_assert(kIndex < sizeof...(modes),
                  "this load or store has no form for elements of this width; cast the pointer "
                  "and the register to a width that it has");
    return std::initializer_list<std::common_type_t<decltype(modes)...>>{modes...}.begin()[kIndex % sizeof...(modes)];
}

} // namespace fractile::registers

// Offsets count elements.
#define FRACTILE_LOAD(name, updatingName, ...)                                                                         \
    template <class Element, class T>                                                                                  \
    void name(fractile::registers::Vector<Element>& dst, T* src, fractile::registers::MoveOffset offset = {})          \
    {                                                                                                                  \
        using Dist = fractile::isa::LoadDist;                                                                          \
        fractile::registers::Load(#name, dst, offset.Past(#name, src),                                                 \
                                  fractile::registers::ModeFor<T, Element, __VA_ARGS__>());                            \
    }                                                                                                                  \
    template <class Element, class T>                                                                                  \
    void updatingName(fractile::registers::Vector<Element>& dst, T*& src, int32_t offset)                              \
    {                                                                                                                  \
        using Dist = fractile::isa::LoadDist;                                                                          \
        fractile::registers::Load(#updatingName, dst, fractile::registers::PostUpdate(src, offset),                    \
                                  fractile::registers::ModeFor<T, Element, __VA_ARGS__>());                            \
    }

// clang-format off
FRACTILE_LOAD(asc_loadalign, asc_loadalign_postupdate, 1, Dist::DIST_NORM, Dist::DIST_NORM, Dist::DIST_NORM, Dist::DIST_NORM)
FRACTILE_LOAD(asc_loadalign_brc_elem, asc_loadalign_brc_elem_postupdate, 1, Dist::DIST_BRC_B8, Dist::DIST_BRC_B16, Dist::DIST_BRC_B32)
FRACTILE_LOAD(asc_loadalign_brc_datablock, asc_loadalign_brc_datablock_postupdate, 1, Dist::DIST_BLK, Dist::DIST_BLK, Dist::DIST_BLK)
FRACTILE_LOAD(asc_loadalign_brc_elem2datablock, asc_loadalign_brc_elem2datablock_postupdate, 2, Dist::DIST_E2B_B16, Dist::DIST_E2B_B32)
FRACTILE_LOAD(asc_loadalign_upsample, asc_loadalign_upsample_postupdate, 1, Dist::DIST_US_B8, Dist::DIST_US_B16)
FRACTILE_LOAD(asc_loadalign_downsample, asc_loadalign_downsample_postupdate, 1, Dist::DIST_DS_B8, Dist::DIST_DS_B16)
FRACTILE_LOAD(asc_loadalign_unpack, asc_loadalign_unpack_postupdate, 1, Dist::DIST_UNPACK_B8, Dist::DIST_UNPACK_B16, Dist::DIST_UNPACK_B32)
FRACTILE_LOAD(asc_loadalign_unpack4, asc_loadalign_unpack4_postupdate, 1, Dist::DIST_UNPACK4_B8)
// Older names.
FRACTILE_LOAD(asc_loadalign_brc, asc_loadalign_brc_postupdate, 1, Dist::DIST_BRC_B8, Dist::DIST_BRC_B16, Dist::DIST_BRC_B32)
FRACTILE_LOAD(asc_loadalign_brc_v2, asc_loadalign_brc_postupdate_v2, 1, Dist::DIST_BLK, Dist::DIST_BLK, Dist::DIST_BLK)
FRACTILE_LOAD(asc_loadalign_brc_v3, asc_loadalign_brc_postupdate_v3, 2, Dist::DIST_E2B_B16, Dist::DIST_E2B_B32)
FRACTILE_LOAD(asc_loadalign_unpack_v2, asc_loadalign_unpack_postupdate_v2, 1, Dist::DIST_UNPACK4_B8)
// clang-format on
#undef FRACTILE_LOAD

template <class Element, class T>
void asc_loadalign_deintlv(fractile::registers::Vector<Element>& dst0, fractile::registers::Vector<Element>& dst1,
                           T* src, fractile::registers::MoveOffset offset = {})
{
    fractile::registers::LoadPair("asc_loadalign_deintlv", dst0, dst1, offset.Past("asc_loadalign_deintlv", src),
                                  fractile::registers::ModeFor<T, Element, 1, 1, 2, 4>());
}

template <class Element, class T>
void asc_loadalign_deintlv_postupdate(fractile::registers::Vector<Element>& dst0,
                                      fractile::registers::Vector<Element>& dst1, T*& src, int32_t offset)
{
    fractile::registers::LoadPair("asc_loadalign_deintlv_postupdate", dst0, dst1,
                                  fractile::registers::PostUpdate(src, offset),
                                  fractile::registers::ModeFor<T, Element, 1, 1, 2, 4>());
}

// Both strides count 32-byte blocks.
template <class Element, class T>
void asc_loadalign(fractile::registers::Vector<Element>& dst, T* src, int64_t block_stride, int64_t repeat_stride,
                   const vector_bool& mask)
{
    using namespace fractile::registers;
    RequireSameElements<T, Vector<Element>>();
    LoadBlocks("asc_loadalign", dst, StartOfBlocks("asc_loadalign", src, repeat_stride, false), block_stride, mask,
               sizeof(T));
}

template <class Element, class T>
void asc_loadalign_postupdate(fractile::registers::Vector<Element>& dst, T*& src, int64_t block_stride,
                              int64_t repeat_stride, const vector_bool& mask)
{
    using namespace fractile::registers;
    constexpr const char* kCall = "asc_loadalign_postupdate";
    RequireSameElements<T, Vector<Element>>();
    LoadBlocks(kCall, dst, StartOfBlocks(kCall, src, repeat_stride, true), block_stride, mask, sizeof(T));
}

// The offsets of masks count bytes.
#define FRACTILE_MASK_LOAD(name, dist)                                                                                 \
    inline void name(vector_bool& dst, const uint32_t* src, fractile::registers::MoveOffset offset = {})               \
    {                                                                                                                  \
        fractile::registers::LoadMask(#name, dst, offset.Past(#name, src, 1), fractile::isa::MaskDist::dist);          \
    }                                                                                                                  \
    inline void name##_postupdate(vector_bool& dst, uint32_t*& src, int32_t offset)                                    \
    {                                                                                                                  \
        fractile::registers::LoadMask(#name "_postupdate", dst, fractile::registers::PostUpdate(src, offset, 1),       \
                                      fractile::isa::MaskDist::dist);                                                  \
    }

FRACTILE_MASK_LOAD(asc_loadalign, DIST_NORM)
FRACTILE_MASK_LOAD(asc_loadalign_upsample, DIST_US)
FRACTILE_MASK_LOAD(asc_loadalign_downsample, DIST_DS)
#undef FRACTILE_MASK_LOAD

template <class T>
void asc_loadunalign_pre(vector_load_unalign& dst, T* src, const addr_reg& offset = {0, 0, true})
{
    fractile::registers::StartUnalignedLoads("asc_loadunalign_pre", dst,
                                             fractile::registers::Advanced("asc_loadunalign_pre", src, offset));
}

template <class Element, class T>
void asc_loadunalign(fractile::registers::Vector<Element>& dst, vector_load_unalign& src0, T* src1)
{
    using namespace fractile::registers;
    RequireSameElements<T, Vector<Element>>();
    LoadUnaligned("asc_loadunalign", PartsOf<Register>(dst), src0, src1, fractile::isa::kRegisterBytes);
}

template <class Element, class T>
void asc_loadunalign_postupdate(fractile::registers::Vector<Element>& dst, vector_load_unalign& src0, T*& src1,
                                uint32_t count)
{
    using namespace fractile::registers;
    RequireSameElements<T, Vector<Element>>();
    LoadUnaligned("asc_loadunalign_postupdate", PartsOf<Register>(dst), src0, PostUpdate(src1, count),
                  count * sizeof(T));
}

template <class Element, class T>
void asc_loadunalign_postupdate(fractile::registers::Vector<Element>& dst, vector_load_unalign& src0, T* src1,
                                addr_reg& offset, uint32_t inc)
{
    using namespace fractile::registers;
    constexpr const char* kCall = "asc_loadunalign_postupdate";
    RequireSameElements<T, Vector<Element>>();
    LoadUnaligned(kCall, PartsOf<Register>(dst), src0, Advanced(kCall, src1, offset), kAnyStep);
    offset.offset += inc * sizeof(T);
}

template <class Element, class T>
void asc_load(fractile::registers::Vector<Element>& dst, T* src)
{
    fractile::registers::RequireSameElements<T, fractile::registers::Vector<Element>>();
    fractile::registers::LoadAnywhere("asc_load", dst, src);
}

// An element that is narrower than its index fills the low part of a lane as wide as that.
template <class Element, class T, class Index>
void asc_gather(fractile::registers::Vector<Element>& dst, T* src, const fractile::registers::Vector<Index>& index,
                const vector_bool& mask)
{
    using namespace fractile::registers;
    constexpr bool kWidens = sizeof(T) == 1 && std::is_integral_v<T>;
    static_assert(
        (kWidens ? sizeof(Element) == 2 : kHolds<T, Element>)&&sizeof(T) <= 4 &&
            (IsIndexFor<Index>(sizeof(T)) || (sizeof(T) == 2 && std::is_same_v<Index, uint32_t>)),
        "asc_gather takes 8-bit integers into 16-bit ones and other types of up to 32 bits into their own, with "
        "uint16_t indices for up to 16 bits, or uint32_t ones for 16 and 32");
    GatherElements("asc_gather", PartsOf<Register>(dst, sizeof(T)), src, PartsOf<const Register>(index), mask);
}

template <class Element, class T>
void asc_gather_datablock(fractile::registers::Vector<Element>& dst, T* src, const vector_uint32_t& index,
                          const vector_bool& mask)
{
    fractile::registers::RequireSameElements<T, fractile::registers::Vector<Element>>();
    fractile::registers::GatherBlocks("asc_gather_datablock", dst, src, index, &mask);
}

template <class Element, class T>
void asc_gather_datablock(fractile::registers::Vector<Element>& dst, T* src, const vector_uint32_t& index)
{
    fractile::registers::RequireSameElements<T, fractile::registers::Vector<Element>>();
    fractile::registers::GatherBlocks("asc_gather_datablock", dst, src, index, nullptr);
}
