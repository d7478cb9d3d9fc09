// The C API's stores.
#pragma once

#include <cstdint>

#include <fractile/c_api/register_loads.hpp>

// Offsets count elements.
#define FRACTILE_STORE(name, updatingName, ...)                                                                        \
    template <class T, class Element>                                                                                  \
    void name(T* dst, const fractile::registers::Vector<Element>& src, fractile::registers::MoveOffset offset,         \
              const vector_bool& mask)                                                                                 \
    {                                                                                                                  \
        using Dist = fractile::isa::StoreDist;                                                                         \
        fractile::registers::Store(#name, offset.Past(#name, dst), src, mask,                                          \
                                   fractile::registers::ModeFor<T, Element, __VA_ARGS__>());                           \
    }                                                                                                                  \
    template <class T, class Element>                                                                                  \
    void name(T* dst, const fractile::registers::Vector<Element>& src, const vector_bool& mask)                        \
    {                                                                                                                  \
        name(dst, src, 0, mask);                                                                                       \
    }                                                                                                                  \
    template <class T, class Element>                                                                                  \
    void updatingName(T*& dst, const fractile::registers::Vector<Element>& src, int32_t offset,                        \
                      const vector_bool& mask)                                                                         \
    {                                                                                                                  \
        using Dist = fractile::isa::StoreDist;                                                                         \
        fractile::registers::Store(#updatingName, fractile::registers::PostUpdate(dst, offset), src, mask,             \
                                   fractile::registers::ModeFor<T, Element, __VA_ARGS__>());                           \
    }

// clang-format off
FRACTILE_STORE(asc_storealign, asc_storealign_postupdate, 1, Dist::DIST_NORM_B8, Dist::DIST_NORM_B16, Dist::DIST_NORM_B32)
FRACTILE_STORE(asc_storealign_pack, asc_storealign_pack_postupdate, 2, Dist::DIST_PACK_B16, Dist::DIST_PACK_B32, Dist::DIST_PACK_B64)
FRACTILE_STORE(asc_storealign_pack_quarter, asc_storealign_pack_quarter_postupdate, 4, Dist::DIST_PACK4_B32)
FRACTILE_STORE(asc_storealign_pack_v2, asc_storealign_pack_postupdate_v2, 4, Dist::DIST_PACK4_B32) // older names
// clang-format on
#undef FRACTILE_STORE

template <class T, class Element>
void asc_storealign_1st(T* dst, const fractile::registers::Vector<Element>& src,
                        fractile::registers::MoveOffset offset = {})
{
    fractile::registers::StoreFirst("asc_storealign_1st", offset.Past("asc_storealign_1st", dst), src,
                                    fractile::registers::ModeFor<T, Element, 1, 1, 2, 4>());
}

template <class T, class Element>
void asc_storealign_1st_postupdate(T*& dst, const fractile::registers::Vector<Element>& src, int32_t offset)
{
    fractile::registers::StoreFirst("asc_storealign_1st_postupdate", fractile::registers::PostUpdate(dst, offset), src,
                                    fractile::registers::ModeFor<T, Element, 1, 1, 2, 4>());
}

template <class T, class Element>
void asc_storealign_intlv(T* dst, const fractile::registers::Vector<Element>& src0,
                          const fractile::registers::Vector<Element>& src1, fractile::registers::MoveOffset offset = {})
{
    fractile::registers::StorePair("asc_storealign_intlv", offset.Past("asc_storealign_intlv", dst), src0, src1,
                                   fractile::registers::ModeFor<T, Element, 1, 1, 2, 4>(), nullptr);
}

// Both strides count 32-byte blocks.
template <class T, class Element>
void asc_storealign(T* dst, const fractile::registers::Vector<Element>& src, int64_t block_stride,
                    int64_t repeat_stride, const vector_bool& mask)
{
    using namespace fractile::registers;
    StoreBlocks("asc_storealign", StartOfBlocks("asc_storealign", dst, repeat_stride, false), src, block_stride, mask,
                ModeFor<T, Element, 1, 1, 2, 4>());
}

template <class T, class Element>
void asc_storealign_postupdate(T*& dst, const fractile::registers::Vector<Element>& src, int64_t block_stride,
                               int64_t repeat_stride, const vector_bool& mask)
{
    using namespace fractile::registers;
    constexpr const char* kCall = "asc_storealign_postupdate";
    StoreBlocks(kCall, StartOfBlocks(kCall, dst, repeat_stride, true), src, block_stride, mask,
                ModeFor<T, Element, 1, 1, 2, 4>());
}

// The offsets of masks count bytes.
#define FRACTILE_MASK_STORE(name, dist)                                                                                \
    template <class T>                                                                                                 \
    void name(T* dst, const vector_bool& src, fractile::registers::MoveOffset offset = {})                             \
    {                                                                                                                  \
        fractile::registers::StoreMask(#name, offset.Past(#name, dst, 1), src, fractile::isa::MaskDist::dist);         \
    }                                                                                                                  \
    template <class T>                                                                                                 \
    void name##_postupdate(T*& dst, const vector_bool& src, int32_t offset)                                            \
    {                                                                                                                  \
        fractile::registers::StoreMask(#name "_postupdate", fractile::registers::PostUpdate(dst, offset, 1), src,      \
                                       fractile::isa::MaskDist::dist);                                                 \
    }

FRACTILE_MASK_STORE(asc_storealign, DIST_NORM)
FRACTILE_MASK_STORE(asc_storealign_pack, DIST_PACK)
#undef FRACTILE_MASK_STORE

template <class T, class Element>
void asc_storeunalign(T* dst, vector_store_unalign& src0, const fractile::registers::Vector<Element>& src1,
                      uint32_t count)
{
    using namespace fractile::registers;
    RequireSameElements<T, Vector<Element>>();
    StoreUnaligned("asc_storeunalign", dst, PartsOf<const Register>(src1), src0, count);
}

template <class T, class Element>
void asc_storeunalign_postupdate(T*& dst, vector_store_unalign& src0, const fractile::registers::Vector<Element>& src1,
                                 uint32_t count)
{
    using namespace fractile::registers;
    RequireSameElements<T, Vector<Element>>();
    StoreUnaligned("asc_storeunalign_postupdate", PostUpdate(dst, count), PartsOf<const Register>(src1), src0, count);
}

// Stores as many elements as the address register's innermost stride.
template <class T, class Element>
void asc_storeunalign_postupdate(T* dst, vector_store_unalign& src0, const fractile::registers::Vector<Element>& src1,
                                 addr_reg& count)
{
    using namespace fractile::registers;
    constexpr const char* kCall = "asc_storeunalign_postupdate";
    RequireSameElements<T, Vector<Element>>();
    StoreUnaligned(kCall, Advanced(kCall, dst, count), PartsOf<const Register>(src1), src0, count.step / sizeof(T));
}

// Stores what the last squeeze kept, at the offset in AR.
template <class T, class Element>
void asc_storeunalign_postupdate(T* dst, vector_store_unalign& src0, const fractile::registers::Vector<Element>& src1)
{
    using namespace fractile::registers;
    RequireSameElements<T, Vector<Element>>();
    StoreSqueezed("asc_storeunalign_postupdate", dst, PartsOf<const Register>(src1), src0, true);
}

// Stores one bit for each lane of T.
template <class T>
void asc_storeunalign_postupdate(T*& dst, vector_store_unalign& src0, const vector_bool& src1)
{
    using namespace fractile::registers;
    StoreMaskUnaligned("asc_storeunalign_postupdate", PostUpdate(dst, fractile::kLineBytes / sizeof(T), 1), src1, src0,
                       ModeFor<T, T, 1, 1, 2, 4>());
}

template <class T>
void asc_storeunalign_post(T* dst, vector_store_unalign& src)
{
    fractile::registers::EndSqueezedStores("asc_storeunalign_post", dst, src);
}

// The stores have stopped `offset` elements past `dst`.
template <class T>
void asc_storeunalign_post(T* dst, vector_store_unalign& src, int32_t offset)
{
    fractile::registers::EndUnalignedStores("asc_storeunalign_post",
                                            fractile::registers::Advanced(dst, offset * int64_t{sizeof(T)}), src);
}

template <class T>
void asc_storeunalign_post(T* /*dst*/, vector_store_unalign& src, const addr_reg& /*offset*/)
{
    fractile::registers::EndUnalignedStores("asc_storeunalign_post", nullptr, src);
}

template <class T>
void asc_storeunalign_post_postupdate(T*& dst, vector_store_unalign& src, int32_t offset)
{
    fractile::registers::EndUnalignedStores("asc_storeunalign_post_postupdate",
                                            fractile::registers::PostUpdate(dst, offset), src);
}

template <class T, class Element>
void asc_store(T* dst, const fractile::registers::Vector<Element>& src,
               uint32_t count = fractile::isa::kRegisterBytes / sizeof(T))
{
    using namespace fractile::registers;
    RequireSameElements<T, Vector<Element>>();
    StoreAnywhere("asc_store", dst, PartsOf<const Register>(src), count);
}

// Of an 8-bit type it stores the even elements.
template <class T, class Element, class Index>
void asc_scatter(T* dst, const fractile::registers::Vector<Element>& src,
                 const fractile::registers::Vector<Index>& index, const vector_bool& mask)
{
    using namespace fractile::registers;
    RequireSameElements<T, Vector<Element>>();
    static_assert(sizeof(T) <= 4 && IsIndexFor<Index>(sizeof(T)),
                  "asc_scatter takes uint16_t indices for types of 8 or 16 bits, and uint32_t ones for 32");
    ScatterElements("asc_scatter", dst, PartsOf<const Register>(src), PartsOf<const Register>(index), mask);
}

// The older order.
template <class T, class Element, class Index>
void asc_scatter(const fractile::registers::Vector<Element>& src, T* dst,
                 const fractile::registers::Vector<Index>& index, const vector_bool& mask)
{
    asc_scatter(dst, src, index, mask);
}
