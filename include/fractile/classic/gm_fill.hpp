// The calls that fill GM with one value. They do nothing on a cube core.
#pragma once

#include <cstdint>

#include <fractile/classic/tensors.hpp>
#include <fractile/ops/scalar_bits.hpp>

namespace fractile::classic {

FRACTILE_VECTOR_WORK void FillElements(const char* call, const View& dst, uint64_t value, int64_t count);

} // namespace fractile::classic

namespace AscendC {

// These three run on MTE3.
template <class Element>
void Fill(const GlobalTensor<Element>& dst, uint64_t count, PrimT<Element> value)
{
    fractile::classic::FillElements("Fill", dst.Untyped(), fractile::detail::ScalarBits(value),
                                    static_cast<int64_t>(count));
}

template <class Element>
void InitGlobalMemory(const GlobalTensor<Element>& dst, uint64_t count, PrimT<Element> value)
{
    fractile::classic::FillElements("InitGlobalMemory", dst.Untyped(), fractile::detail::ScalarBits(value),
                                    static_cast<int64_t>(count));
}

template <class Element>
void InitOutput(const GlobalTensor<Element>& dst, uint32_t count, PrimT<Element> value = 0)
{
    fractile::classic::FillElements("InitOutput", dst.Untyped(), fractile::detail::ScalarBits(value), count);
}

} // namespace AscendC
