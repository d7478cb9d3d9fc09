// Calls that repeat a row, a column or one value, which the vendor's library builds from simpler ones. They do nothing
// on a cube core.
#pragma once

#include <cstdint>

#include <fractile/classic/tensors.hpp>
#include <fractile/ops/vector.hpp>

namespace fractile::classic {

FRACTILE_VECTOR_WORK void FillElements(const char* call, const View& dst, uint64_t value, int64_t count);
FRACTILE_VECTOR_WORK void BroadcastAxis(const View& dst, const View& src, const uint32_t* dstShape,
                                        const uint32_t* srcShape, int32_t rank, int32_t axis);

} // namespace fractile::classic

namespace AscendC {

// Repeats the dense row-major `src` along `axis`, where its extent is 1.
template <class Element, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const uint32_t* dstShape,
               const uint32_t* srcShape, const LocalTensor<uint8_t>& /*scratch*/ = {})
{
    static_assert((dim == 1 || dim == 2) && axis >= 0 && axis < dim && fractile::classic::kElementBits<Element> >= 8 &&
                      sizeof(Element) <= 8,
                  "Broadcast: dim must be 1 or 2, axis less than dim, and the elements 8 to 64 bits wide");
    fractile::classic::BroadcastAxis(dst.Untyped(), src.Untyped(), dstShape, srcShape, dim, axis);
}

template <class Element, int32_t dim, int32_t axis, bool isReuseSource = false>
void BroadCast(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const uint32_t* dstShape,
               const uint32_t* srcShape, const LocalTensor<uint8_t>& scratch = {})
{
    Broadcast<Element, dim, axis>(dst, src, dstShape, srcShape, scratch);
}

// These two run on MTE3.
template <class Element>
void Fill(const GlobalTensor<Element>& dst, uint64_t count, PrimT<Element> value)
{
    fractile::classic::FillElements("Fill", dst.Untyped(), fractile::detail::ScalarBits(value),
                                    static_cast<int64_t>(count));
}

template <class Element>
void InitOutput(const GlobalTensor<Element>& dst, uint32_t count, PrimT<Element> value = 0)
{
    fractile::classic::FillElements("InitOutput", dst.Untyped(), fractile::detail::ScalarBits(value), count);
}

} // namespace AscendC
