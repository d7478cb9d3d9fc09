// Vector calls on the first `count` elements of classic tensors. They run on V, and do nothing on a cube core.
#pragma once

#include <cstdint>

#include <fractile/classic/tensors.hpp>
#include <fractile/ops/vector.hpp>

namespace fractile::classic {

using detail::VectorOp;

// `b` is null where the operation takes `scalar`, or nothing, as its second operand.
FRACTILE_KEEP_CALL_SITE void Compute(const char* call, VectorOp op, const View& dst, const View& a, const View* b,
                                     uint64_t scalar, int64_t count);
FRACTILE_KEEP_CALL_SITE void Convert(const View& dst, const View& src, AscendC::RoundMode mode, int64_t count);
FRACTILE_KEEP_CALL_SITE void Reduce(const char* call, VectorOp op, const View& dst, const View& src,
                                    const View& scratch, int64_t count);
FRACTILE_KEEP_CALL_SITE void FillElements(const char* call, Space space, const View& dst, uint64_t value,
                                          int64_t count);
FRACTILE_KEEP_CALL_SITE void BroadcastAxis(const View& dst, const View& src, const uint32_t* dstShape,
                                           const uint32_t* srcShape, int32_t rank, int32_t axis);

// The right-hand side of `dst = a + b`.
template <class Element>
struct Pending {
    const char* call;
    VectorOp op;
    View a;
    View b;

    void StoreIn(const View& dst) const { Compute(call, op, dst, a, &b, 0, static_cast<int64_t>(dst.size)); }
};

} // namespace fractile::classic

// Calls of this form set their own mask, so `isSetMask` changes nothing.
#define FRACTILE_UNARY_CALL(Name, Op)                                                                                  \
    template <class Element, bool isSetMask = true>                                                                    \
    void Name(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const int32_t& count)                  \
    {                                                                                                                  \
        using fractile::classic::VectorOp;                                                                             \
        fractile::detail::RequireVectorType<VectorOp::Op, Element>();                                                  \
        fractile::classic::Compute(#Name, VectorOp::Op, dst.Untyped(), src.Untyped(), nullptr, 0, count);              \
    }

#define FRACTILE_BINARY_CALL(Name, Op)                                                                                 \
    template <class Element, bool isSetMask = true>                                                                    \
    void Name(const LocalTensor<Element>& dst, const LocalTensor<Element>& a, const LocalTensor<Element>& b,           \
              const int32_t& count)                                                                                    \
    {                                                                                                                  \
        using fractile::classic::VectorOp;                                                                             \
        fractile::detail::RequireVectorType<VectorOp::Op, Element>();                                                  \
        fractile::classic::Compute(#Name, VectorOp::Op, dst.Untyped(), a.Untyped(), &b.Untyped(), 0, count);           \
    }

#define FRACTILE_SCALAR_CALL(Name, Op)                                                                                 \
    template <class Element, bool isSetMask = true>                                                                    \
    void Name(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const PrimT<Element>& scalar,          \
              const int32_t& count)                                                                                    \
    {                                                                                                                  \
        using fractile::classic::VectorOp;                                                                             \
        fractile::detail::RequireVectorType<VectorOp::Op, Element>();                                                  \
        fractile::classic::Compute(#Name, VectorOp::Op, dst.Untyped(), src.Untyped(), nullptr,                         \
                                   fractile::detail::ScalarBits(scalar), count);                                       \
    }

#define FRACTILE_OPERATOR(symbol, Op)                                                                                  \
    template <class Element, class = typename LocalTensor<Element>::PrimType>                                          \
    fractile::classic::Pending<Element> operator symbol(const LocalTensor<Element>& a, const LocalTensor<Element>& b)  \
    {                                                                                                                  \
        using fractile::classic::VectorOp;                                                                             \
        fractile::detail::RequireVectorType<VectorOp::Op, Element>();                                                  \
        return {"operator" #symbol, VectorOp::Op, a.Untyped(), b.Untyped()};                                           \
    }

namespace AscendC {

FRACTILE_UNARY_CALL(Abs, Abs)
FRACTILE_UNARY_CALL(Exp, Exp)
FRACTILE_UNARY_CALL(Ln, Ln)
FRACTILE_UNARY_CALL(Not, Not)
FRACTILE_UNARY_CALL(Relu, Relu)
FRACTILE_UNARY_CALL(Sqrt, Sqrt)

FRACTILE_BINARY_CALL(Add, Add)
FRACTILE_BINARY_CALL(Sub, Sub)
FRACTILE_BINARY_CALL(Mul, Mul)
FRACTILE_BINARY_CALL(Div, Div)
FRACTILE_BINARY_CALL(Max, Max)
FRACTILE_BINARY_CALL(Min, Min)
FRACTILE_BINARY_CALL(And, And)
FRACTILE_BINARY_CALL(Or, Or)
FRACTILE_BINARY_CALL(MulAddDst, Axpy)   // dst + a * b
FRACTILE_BINARY_CALL(FusedMulAdd, Madd) // dst * a + b

FRACTILE_SCALAR_CALL(Adds, Add)
FRACTILE_SCALAR_CALL(Muls, Mul)
FRACTILE_SCALAR_CALL(Maxs, Max)
FRACTILE_SCALAR_CALL(Mins, Min)
FRACTILE_SCALAR_CALL(ShiftLeft, ShiftLeft)
FRACTILE_SCALAR_CALL(ShiftRight, ShiftRight)
FRACTILE_SCALAR_CALL(LeakyRelu, Prelu) // src > 0 ? src : src * scalar
FRACTILE_SCALAR_CALL(Axpy, Axpy)       // dst + src * scalar

FRACTILE_OPERATOR(+, Add)
FRACTILE_OPERATOR(-, Sub)
FRACTILE_OPERATOR(*, Mul)
FRACTILE_OPERATOR(/, Div)

#undef FRACTILE_UNARY_CALL
#undef FRACTILE_BINARY_CALL
#undef FRACTILE_SCALAR_CALL
#undef FRACTILE_OPERATOR

// Between floats of one type it rounds to a whole number. A narrower dst may start where src does.
template <class To, class From>
void Cast(const LocalTensor<To>& dst, const LocalTensor<From>& src, const RoundMode& mode, uint32_t count)
{
    if constexpr (fractile::detail::RequireVectorType<fractile::classic::VectorOp::Convert, To>()) {
        fractile::detail::RequireVectorType<fractile::classic::VectorOp::Convert, From>();
    }
    fractile::classic::Convert(dst.Untyped(), src.Untyped(), mode, count);
}

template <class Element, bool isSetMask = true>
void ReduceSum(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const LocalTensor<Element>& scratch,
               int32_t count)
{
    using fractile::classic::VectorOp;
    fractile::detail::RequireVectorType<VectorOp::ReduceSum, Element>();
    fractile::classic::Reduce("ReduceSum", VectorOp::ReduceSum, dst.Untyped(), src.Untyped(), scratch.Untyped(), count);
}

// With `withIndex`, dst[1] receives the index of the first maximum, as the bits of an integer.
template <class Element>
void ReduceMax(const LocalTensor<Element>& dst, const LocalTensor<Element>& src, const LocalTensor<Element>& scratch,
               int32_t count, bool withIndex = false)
{
    using fractile::classic::VectorOp;
    fractile::detail::RequireVectorType<VectorOp::ReduceMax, Element>();
    fractile::classic::Reduce("ReduceMax", withIndex ? VectorOp::ArgMax : VectorOp::ReduceMax, dst.Untyped(),
                              src.Untyped(), scratch.Untyped(), count);
}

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

template <class Element, bool isSetMask = true>
void Duplicate(const LocalTensor<Element>& dst, const PrimT<Element>& value, const int32_t& count)
{
    fractile::classic::FillElements("Duplicate", fractile::Space::UB, dst.Untyped(),
                                    fractile::detail::ScalarBits(value), count);
}

// These two run on MTE3.
template <class Element>
void Fill(const GlobalTensor<Element>& dst, uint64_t count, PrimT<Element> value)
{
    fractile::classic::FillElements("Fill", fractile::Space::GM, dst.Untyped(), fractile::detail::ScalarBits(value),
                                    static_cast<int64_t>(count));
}

template <class Element>
void InitOutput(const GlobalTensor<Element>& dst, uint32_t count, PrimT<Element> value = 0)
{
    fractile::classic::FillElements("InitOutput", fractile::Space::GM, dst.Untyped(),
                                    fractile::detail::ScalarBits(value), count);
}

} // namespace AscendC
