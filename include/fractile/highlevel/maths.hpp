// The elementwise calls of the high-level library: mathematics, logic and activations. They run on V, and
// docs/reference/high-level-maths.md has their formulas.
#pragma once

#include <fractile/highlevel/maths/typed.hpp>

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)

// One overload. `head` is its template's parameters, `parameters` those after dst, and the rest its body.
#define FRACTILE_OVERLOAD(Name, head, parameters, ...)                                                                 \
    template <FRACTILE_UNPACK head>                                                                                    \
    void Name(const LocalTensor<T>& dst, FRACTILE_UNPACK parameters)                                                   \
    {                                                                                                                  \
        namespace maths = fractile::highlevel::maths;                                                                  \
        __VA_ARGS__;                                                                                                   \
    }
#define FRACTILE_NO_SCRATCH(Name, head, sources, count_, call, ...)                                                    \
    FRACTILE_OVERLOAD(Name, head, (FRACTILE_UNPACK sources, count_),                                                   \
                      maths::Evaluate(call, dst.Untyped(), {}, count, __VA_ARGS__))
#define FRACTILE_WITH_SCRATCH(Name, head, sources, count_, call, ...)                                                  \
    FRACTILE_OVERLOAD(Name, head, (FRACTILE_UNPACK sources, const LocalTensor<uint8_t>& sharedTmpBuffer, count_),      \
                      maths::Evaluate(call, dst.Untyped(), sharedTmpBuffer, count, __VA_ARGS__))
#define FRACTILE_EITHER_SCRATCH(Name, head, sources, count_, call, ...)                                                \
    FRACTILE_NO_SCRATCH(Name, head, sources, count_, (call), __VA_ARGS__)                                              \
    FRACTILE_WITH_SCRATCH(Name, head, sources, count_, (call), __VA_ARGS__)

// The pieces that most calls have in common.
#define FRACTILE_COUNT int64_t count
#define FRACTILE_ANY_COUNT int64_t count = fractile::highlevel::maths::kWholeSource
#define FRACTILE_CONFIG(Name) const Name##Config& config = fractile::vector::kDefaultConfig<Name##Config>
#define FRACTILE_REUSE_HEAD (class T, bool isReuseSource = false)
#define FRACTILE_ALGO_HEAD(Name) (class T, bool isReuseSource = false, FRACTILE_CONFIG(Name))
#define FRACTILE_CALL(Name, Element, ...) (maths::InvocationOf<maths::Function::Name, Element>(__VA_ARGS__))
#define FRACTILE_ALGO_CALL(Name) (maths::InvocationWithAlgo<maths::Function::Name, T, config>(isReuseSource))
#define FRACTILE_ONE(Element) (const LocalTensor<Element>& src)
#define FRACTILE_TWO(Element) (const LocalTensor<Element>& src0, const LocalTensor<Element>& src1)
#define FRACTILE_IN(name) maths::InputOf<T>(#name, name)

// The second column of calls.def.
#define FRACTILE_FORM_Own(Name)
#define FRACTILE_FORM_NoScratch(Name)                                                                                  \
    FRACTILE_NO_SCRATCH(Name, FRACTILE_REUSE_HEAD, FRACTILE_ONE(T), FRACTILE_ANY_COUNT, FRACTILE_CALL(Name, T, ),      \
                        FRACTILE_IN(src))
#define FRACTILE_FORM_Unary(Name)                                                                                      \
    FRACTILE_EITHER_SCRATCH(Name, FRACTILE_REUSE_HEAD, FRACTILE_ONE(T), FRACTILE_ANY_COUNT, FRACTILE_CALL(Name, T, ),  \
                            FRACTILE_IN(src))
#define FRACTILE_FORM_Counted(Name)                                                                                    \
    FRACTILE_EITHER_SCRATCH(Name, FRACTILE_REUSE_HEAD, FRACTILE_ONE(T), FRACTILE_COUNT,                                \
                            FRACTILE_CALL(Name, T, isReuseSource), FRACTILE_IN(src))
#define FRACTILE_FORM_WithAlgo(Name)                                                                                   \
    FRACTILE_EITHER_SCRATCH(Name, FRACTILE_ALGO_HEAD(Name), FRACTILE_ONE(T), FRACTILE_ANY_COUNT,                       \
                            FRACTILE_ALGO_CALL(Name), FRACTILE_IN(src))
#define FRACTILE_FORM_Binary(Name)                                                                                     \
    FRACTILE_EITHER_SCRATCH(Name, FRACTILE_REUSE_HEAD, FRACTILE_TWO(T), FRACTILE_ANY_COUNT, FRACTILE_CALL(Name, T, ),  \
                            FRACTILE_IN(src0), FRACTILE_IN(src1))
#define FRACTILE_ALGO_BINARY(Name, sources)                                                                            \
    FRACTILE_EITHER_SCRATCH(Name, FRACTILE_ALGO_HEAD(Name), sources, FRACTILE_ANY_COUNT, FRACTILE_ALGO_CALL(Name),     \
                            FRACTILE_IN(src0), FRACTILE_IN(src1))
#define FRACTILE_FORM_BinaryWithAlgo(Name) FRACTILE_ALGO_BINARY(Name, FRACTILE_TWO(T))
#define FRACTILE_FORM_Gelu(Name)                                                                                       \
    FRACTILE_EITHER_SCRATCH(Name, (class T, bool highPrecision = false, bool highPerformance = false),                 \
                            FRACTILE_ONE(T), FRACTILE_COUNT, FRACTILE_CALL(Name, T, ), FRACTILE_IN(src))
#define FRACTILE_FORM_Limit(Name)                                                                                      \
    FRACTILE_NO_SCRATCH(Name, FRACTILE_REUSE_HEAD, (const LocalTensor<T>& src, PrimT<T> scalar), FRACTILE_COUNT,       \
                        FRACTILE_CALL(Name, T, ), FRACTILE_IN(src), FRACTILE_IN(scalar))                               \
    FRACTILE_OVERLOAD(Name, FRACTILE_REUSE_HEAD,                                                                       \
                      (const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer, PrimT<T> scalar,        \
                       FRACTILE_COUNT),                                                                                \
                      maths::Evaluate(FRACTILE_CALL(Name, T, ), dst.Untyped(), sharedTmpBuffer, count,                 \
                                      FRACTILE_IN(src), FRACTILE_IN(scalar)))
#define FRACTILE_FORM_Test(Name)                                                                                       \
    FRACTILE_EITHER_SCRATCH(Name, (FRACTILE_CONFIG(Name), class T, class U), FRACTILE_ONE(U), FRACTILE_COUNT,          \
                            (maths::RequireTestResult<T, U>(), FRACTILE_CALL(Name, U, )), maths::InputOf<U>("src", src))
#define FRACTILE_FORM_Logical(Name)                                                                                    \
    FRACTILE_NO_SCRATCH(Name, (FRACTILE_CONFIG(Name), class T, class U), FRACTILE_TWO(U), FRACTILE_COUNT,              \
                        (maths::RequireBoolDst<T>(), FRACTILE_CALL(Name, U, )), maths::InputOf<U>("src0", src0),       \
                        maths::InputOf<U>("src1", src1))
#define FRACTILE_FORM_Bitwise(Name)                                                                                    \
    FRACTILE_NO_SCRATCH(Name, (FRACTILE_CONFIG(Name), class T), FRACTILE_TWO(T), FRACTILE_COUNT,                       \
                        FRACTILE_CALL(Name, T, ), FRACTILE_IN(src0), FRACTILE_IN(src1))

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

#define FRACTILE_MATHS(Name, Form, ...) FRACTILE_FORM_##Form(Name)
#include <fractile/highlevel/maths/calls.def>

FRACTILE_EITHER_SCRATCH(Exp, (class T, uint8_t taylorExpandLevel, bool isReuseSource = false), FRACTILE_ONE(T),
                        FRACTILE_COUNT, FRACTILE_CALL(Exp, T, isReuseSource, taylorExpandLevel), FRACTILE_IN(src))

FRACTILE_ALGO_BINARY(Power, FRACTILE_TWO(T))
FRACTILE_ALGO_BINARY(Power, (const LocalTensor<T>& src0, const PrimT<T>& src1))
FRACTILE_ALGO_BINARY(Power, (const PrimT<T>& src0, const LocalTensor<T>& src1))

FRACTILE_EITHER_SCRATCH(Rint, (FRACTILE_CONFIG(Rint), class T), FRACTILE_ONE(T), FRACTILE_COUNT,
                        FRACTILE_CALL(Rint, T, ), FRACTILE_IN(src))

FRACTILE_EITHER_SCRATCH(Fma, (FRACTILE_CONFIG(Fma), class T),
                        (const LocalTensor<T>& src0, const LocalTensor<T>& src1, const LocalTensor<T>& src2),
                        FRACTILE_COUNT, FRACTILE_CALL(Fma, T, ), FRACTILE_IN(src0), FRACTILE_IN(src1),
                        FRACTILE_IN(src2))

// Each limit is a tensor or a number.
FRACTILE_NO_SCRATCH(Clamp, (FRACTILE_CONFIG(Clamp), class T, class U, class S),
                    (const LocalTensor<T>& src, const U& min, const S& max), FRACTILE_COUNT, FRACTILE_CALL(Clamp, T, ),
                    FRACTILE_IN(src), FRACTILE_IN(min), FRACTILE_IN(max))

FRACTILE_NO_SCRATCH(LogicalNot, (FRACTILE_CONFIG(LogicalNot), class T, class U), FRACTILE_ONE(U), FRACTILE_COUNT,
                    (maths::RequireBoolDst<T>(), FRACTILE_CALL(LogicalNot, U, )), maths::InputOf<U>("src", src))

FRACTILE_OVERLOAD(LogicalAnds,
                  (const LogicalAndsConfig& config = DEFAULT_LOGICAL_ANDS_CONFIG, class T, class U, class S),
                  (const U& src0, const S& src1, FRACTILE_COUNT),
                  maths::EvaluateLogicalWithScalar<maths::Function::LogicalAnds, config.scalarTensorIndex>(
                      dst, src0, src1, count))

FRACTILE_OVERLOAD(LogicalOrs, (const LogicalOrsConfig& config = DEFAULT_LOGICAL_ORS_CONFIG, class T, class U, class S),
                  (const U& src0, const S& src1, FRACTILE_COUNT),
                  maths::EvaluateLogicalWithScalar<maths::Function::LogicalOrs, config.scalarTensorIndex>(
                      dst, src0, src1, count))

FRACTILE_NO_SCRATCH(BitwiseNot, (FRACTILE_CONFIG(BitwiseNot), class T), FRACTILE_ONE(T), FRACTILE_COUNT,
                    FRACTILE_CALL(BitwiseNot, T, ), FRACTILE_IN(src))

FRACTILE_NO_SCRATCH(Silu, FRACTILE_REUSE_HEAD, FRACTILE_ONE(T), FRACTILE_COUNT, FRACTILE_CALL(Silu, T, ),
                    FRACTILE_IN(src))

FRACTILE_OVERLOAD(Swish, FRACTILE_REUSE_HEAD, (const LocalTensor<T>& src, FRACTILE_COUNT, PrimT<T> beta),
                  maths::Evaluate(FRACTILE_CALL(Swish, T, ), dst.Untyped(), {}, count, FRACTILE_IN(src),
                                  FRACTILE_IN(beta)))

FRACTILE_EITHER_SCRATCH(SwiGLU, FRACTILE_REUSE_HEAD,
                        (const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta),
                        FRACTILE_ANY_COUNT, FRACTILE_CALL(SwiGLU, T, ), FRACTILE_IN(src0), FRACTILE_IN(src1),
                        maths::InputOf<float>("beta", beta))

FRACTILE_EITHER_SCRATCH(ReGlu, FRACTILE_REUSE_HEAD, FRACTILE_TWO(T), FRACTILE_COUNT, FRACTILE_CALL(ReGlu, T, ),
                        FRACTILE_IN(src0), FRACTILE_IN(src1))
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, PrimT<U> scalar,
          const LocalTensor<uint8_t>& sharedTmpBuffer, int64_t count)
{
    namespace maths = fractile::highlevel::maths;
    static_assert(fractile::highlevel::kIsAmong<T, float, PrimT<U>>, "Axpy: dst must hold float, or the type of src");
    maths::Evaluate(maths::InvocationOf<maths::Function::Axpy, U>(), dst.Untyped(), sharedTmpBuffer, count,
                    maths::InputOf<U>("src", src), maths::InputOf<U>("scalar", scalar), maths::InputOf<T>("dst", dst));
}

template <class T, class U>
void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, int64_t count)
{
    namespace maths = fractile::highlevel::maths;
    maths::RequireTestResult<U, T>();
    maths::Evaluate(maths::InvocationOf<maths::Function::IsFinite, T>(), dst.Untyped(), {}, count,
                    maths::InputOf<T>("src", src));
}

// Each source is a tensor or a number.
template <class T, class U, class S, class V>
void Where(const LocalTensor<T>& dst, const U& src0, const S& src1, const LocalTensor<V>& condition, int64_t count)
{
    namespace maths = fractile::highlevel::maths;
    static_assert(fractile::highlevel::kIsAmong<V, bool>,
                  "Where: condition must be a LocalTensor<bool>, with a byte for each element");
    maths::Evaluate(maths::InvocationOf<maths::Function::Where, T>(), dst.Untyped(), {}, count,
                    maths::InputOf<T>("src0", src0), maths::InputOf<T>("src1", src1),
                    maths::InputOf<V>("condition", condition));
}

template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, class T>
void SinCos(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,
            const LocalTensor<uint8_t>& sharedTmpBuffer, int64_t count)
{
    namespace maths = fractile::highlevel::maths;
    maths::RequireChipAndType<maths::Chips::Only3510, maths::Accepts::HalfOrFloat, T>();
    maths::EvaluateSinCos(dst0.Untyped(), dst1.Untyped(), src.Untyped(), sharedTmpBuffer, count);
}

template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, class T>
void SinCos(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src, int64_t count)
{
    namespace maths = fractile::highlevel::maths;
    maths::RequireChipAndType<maths::Chips::Only3510, maths::Accepts::HalfOrFloat, T>();
    maths::EvaluateSinCos(dst0.Untyped(), dst1.Untyped(), src.Untyped(), {}, count);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC

#undef FRACTILE_OVERLOAD
#undef FRACTILE_NO_SCRATCH
#undef FRACTILE_WITH_SCRATCH
#undef FRACTILE_EITHER_SCRATCH
#undef FRACTILE_COUNT
#undef FRACTILE_ANY_COUNT
#undef FRACTILE_CONFIG
#undef FRACTILE_REUSE_HEAD
#undef FRACTILE_ALGO_HEAD
#undef FRACTILE_CALL
#undef FRACTILE_ALGO_CALL
#undef FRACTILE_ONE
#undef FRACTILE_TWO
#undef FRACTILE_IN
#undef FRACTILE_FORM_Own
#undef FRACTILE_FORM_NoScratch
#undef FRACTILE_FORM_Unary
#undef FRACTILE_FORM_Counted
#undef FRACTILE_FORM_WithAlgo
#undef FRACTILE_FORM_Binary
#undef FRACTILE_ALGO_BINARY
#undef FRACTILE_FORM_BinaryWithAlgo
#undef FRACTILE_FORM_Gelu
#undef FRACTILE_FORM_Limit
#undef FRACTILE_FORM_Test
#undef FRACTILE_FORM_Logical
#undef FRACTILE_FORM_Bitwise
