// Vectors of at most 32 bytes, one line of a fractal, loaded from and stored to bytes of any alignment. AVX-512 thus
// runs the very code that AVX2 does.
#if defined(FRACTILE_EXEC_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef FRACTILE_EXEC_LANES_INL
#undef FRACTILE_EXEC_LANES_INL
#else
#define FRACTILE_EXEC_LANES_INL
#endif

#include <cstdint>

#include <hwy/highway.h>

#include <fractile/arch/hardware.hpp>

HWY_BEFORE_NAMESPACE();
namespace fractile::units::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Lane>
using Tag = hn::CappedTag<Lane, kLineBytes / sizeof(Lane)>;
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
    for (int64_t part = 0; part < kLineBytes; part += kVectorBytes) {
        Put(dst + part, Get<uint8_t>(src + part));
    }
}

} // namespace fractile::units::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
