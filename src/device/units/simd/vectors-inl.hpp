// Vectors of at most 32 bytes, one line of a fractal, loaded from and stored to bytes of any alignment. AVX-512 thus
// runs the very code that AVX2 does. A file whose loops suit any width defines FRACTILE_WIDE_VECTORS, and gets up
// to 64.
#if defined(FRACTILE_UNITS_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_UNITS_VECTORS_INL
#undef FRACTILE_UNITS_VECTORS_INL
#else
#define FRACTILE_UNITS_VECTORS_INL
#endif

#include <cstdint>

#include <hwy/highway.h>

#include <fractile/arch/hardware.hpp>

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The linker must not take one width's functions for the other's.
#ifdef FRACTILE_WIDE_VECTORS
inline namespace wide {
inline constexpr size_t kMostVectorBytes = 64;
#else
inline namespace narrow {
inline constexpr size_t kMostVectorBytes = kLineBytes;
#endif

template <class Lane>
using Tag = hn::CappedTag<Lane, kMostVectorBytes / sizeof(Lane)>;
template <class Lane>
using Lanes = hn::Vec<Tag<Lane>>;

inline constexpr int64_t kVectorBytes = hn::MaxLanes(Tag<uint8_t>());
template <class Lane>
inline constexpr int64_t kLanesOf = kVectorBytes / sizeof(Lane);

template <class Lane>
HWY_INLINE Lanes<Lane> Splat(Lane value)
{
    return hn::Set(Tag<Lane>(), value);
}

template <class Lane, class V>
HWY_INLINE Lanes<Lane> As(V vector)
{
    return hn::BitCast(Tag<Lane>(), vector);
}

template <class Lane, class D = Tag<Lane>>
HWY_INLINE hn::Vec<D> Get(const uint8_t* src)
{
    return hn::BitCast(D(), hn::LoadU(hn::Repartition<uint8_t, D>(), src));
}

template <class V>
HWY_INLINE void Put(uint8_t* dst, V vector)
{
    const hn::Repartition<uint8_t, hn::DFromV<V>> bytes;
    hn::StoreU(hn::BitCast(bytes, vector), bytes, dst);
}

// As many Narrow elements as a vector has Wide lanes.
template <class Wide, class Narrow>
HWY_INLINE Lanes<Wide> GetWidened(const uint8_t* src)
{
    return hn::PromoteTo(Tag<Wide>(), Get<Narrow, hn::Rebind<Narrow, Tag<Wide>>>(src));
}

// The low bits of each unsigned lane.
template <class Narrow, class V>
HWY_INLINE void PutNarrowed(uint8_t* dst, V vector)
{
    Put(dst, hn::TruncateTo(hn::Rebind<Narrow, hn::DFromV<V>>(), vector));
}

HWY_INLINE void CopyLine(uint8_t* dst, const uint8_t* src)
{
    using Line = hn::CappedTag<uint8_t, kLineBytes>;
    for (size_t part = 0; part < kLineBytes; part += hn::MaxLanes(Line())) {
        Put(dst + part, Get<uint8_t, Line>(src + part));
    }
}

} // namespace

} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
