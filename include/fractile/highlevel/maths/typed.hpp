// From the typed arguments of an elementwise high-level call to the library's, with one compile error for a type or a
// config that the chip lacks.
#pragma once

#include <fractile/highlevel/element_types.hpp>
#include <fractile/highlevel/maths/configs.hpp>
#include <fractile/highlevel/maths/table.hpp>
#include <fractile/highlevel/scratch.hpp>

namespace fractile::highlevel::maths {

// The count of a call that was given none: the size of its first source tensor.
inline constexpr int64_t kWholeSource = INT64_MIN;

// A source of a call. FirstElement is a tensor that stands for a scalar.
struct Input {
    enum class Kind : uint8_t { Absent, Tensor, FirstElement, Number };

    Kind kind = Kind::Absent;
    const char* name = nullptr;
    View tensor = {};    // of a number, only the type
    uint64_t number = 0; // its bits
};

struct Invocation {
    Function function;
    bool isReuseSource = false;
    uint32_t refinement = 0; // the terms of Exp, the iterations of Fmod, or 1 for any other second algorithm
};

FRACTILE_VECTOR_WORK void Evaluate(Invocation call, const View& dst, Scratch scratch, int64_t count, const Input& a,
                                   const Input& b = {}, const Input& c = {});
FRACTILE_VECTOR_WORK void EvaluateSinCos(const View& sines, const View& cosines, const View& src, Scratch scratch,
                                         int64_t count);

// A tensor, or a number that becomes an Element.
template <class Element, class Argument>
Input InputOf(const char* name, const Argument& argument)
{
    if constexpr (classic::kIsLocalTensor<Argument>) {
        static_assert(std::is_same_v<typename classic::ElementsOf<Argument>::Type, AscendC::PrimT<Element>>,
                      "a high-level call: each source tensor must have the element type of dst");
        return {Input::Kind::Tensor, name, argument.Untyped()};
    } else {
        return {Input::Kind::Number, name, classic::ElementsAt<Element>(AscendC::TPosition::MAX, 0, 0),
                fractile::detail::ScalarBits(static_cast<AscendC::PrimT<Element>>(argument))};
    }
}

// An operand of LogicalAnds or LogicalOrs, whose type need not be the other's.
template <bool isScalar, class Argument>
Input LogicalInputOf(const char* name, const Argument& argument)
{
    if constexpr (classic::kIsLocalTensor<Argument>) {
        return {isScalar ? Input::Kind::FirstElement : Input::Kind::Tensor, name, argument.Untyped()};
    } else {
        return InputOf<bool>(name, static_cast<double>(argument) != 0);
    }
}

template <class Dst, class Src>
constexpr void RequireTestResult()
{
    static_assert(kIsAmong<Dst, bool, int8_t, uint8_t, AscendC::PrimT<Src>>,
                  "IsNan, IsInf, IsFinite: dst must hold bool, or the type of src");
}

template <class Dst>
constexpr void RequireBoolDst()
{
    static_assert(kIsAmong<Dst, bool>, "a logical call: dst must be a LocalTensor<bool>");
}

inline namespace FRACTILE_ARCH_NAMESPACE {

template <Chips chips, Accepts takes, class Element>
constexpr void RequireChipAndType()
{
    constexpr bool is3510 = classic::kIsBuiltOnRegisters<Element>;
    constexpr bool isHalfOrFloat = kIsHalfOrFloat<Element>;
    constexpr bool isLongOn3510 = is3510 && kIsAmong<Element, int64_t>;
    if constexpr (chips == Chips::Only3510 && !is3510) {
        static_assert(is3510,
                      "only 3510 has this high-level call; docs/reference/high-level-maths.md lists those of 2201");
    } else {
        static_assert(takes != Accepts::HalfOrFloat || isHalfOrFloat, "this high-level call takes half or float");
        static_assert(takes != Accepts::WideFloats || kIsWideFloat<Element>,
                      "this high-level call takes half, bfloat16_t or float");
        static_assert(takes != Accepts::OfSign || isHalfOrFloat || isLongOn3510,
                      "Sign takes half or float, and on 3510 also int64_t");
        static_assert(takes != Accepts::OfPower || isHalfOrFloat || kIsAmong<Element, int32_t> ||
                          (is3510 && kIsOrdinaryNumber<Element> && sizeof(AscendC::PrimT<Element>) <= 4),
                      "Power takes half, float or int32_t, and on 3510 also bfloat16_t and integers of up to 32 bits");
        static_assert(takes != Accepts::OfXor || kIsAmong<Element, int16_t, uint16_t>,
                      "Xor takes int16_t or uint16_t; ReinterpretCast other tensors");
        static_assert(takes != Accepts::Integers || kIsInteger<Element>,
                      "a bitwise call takes integers of 8 to 64 bits");
        static_assert(takes != Accepts::Numbers || kIsOrdinaryNumber<Element>,
                      "this high-level call takes half, bfloat16_t, float or integers of 8 to 64 bits");
        static_assert(takes != Accepts::NumbersAndBool || kIsOrdinaryNumber<Element> || kIsAmong<Element, bool>,
                      "this high-level call takes bool, half, bfloat16_t, float or integers of 8 to 64 bits");
        static_assert(takes != Accepts::OfArange || isHalfOrFloat || kIsAmong<Element, int16_t, int32_t> ||
                          isLongOn3510,
                      "Arange takes int16_t, half, int32_t or float, and on 3510 also int64_t");
    }
}

template <Function function, class Element>
constexpr Invocation InvocationOf(bool isReuseSource = false, uint32_t refinement = 0)
{
    constexpr struct {
        Chips chips;
        Accepts takes;
    } rows[] = {
#define FRACTILE_MATHS(Name, Form, Host, chips, takes, ...) {Chips::chips, Accepts::takes},
#include <fractile/highlevel/maths/calls.def>
    };
    constexpr auto row = rows[static_cast<size_t>(function)];
    RequireChipAndType<row.chips, row.takes, Element>();
    return {function, isReuseSource, refinement};
}

// For a call with a choice of algorithms.
template <Function function, class Element, const auto& config>
constexpr Invocation InvocationWithAlgo(bool isReuseSource)
{
    constexpr bool isSecond = static_cast<int>(config.algo) != 0;
    uint32_t refinement = isSecond ? 1 : 0;
    if constexpr (!classic::kIsBuiltOnRegisters<Element>) {
        static_assert(!isSecond, "only 3510 has a choice of algorithm; on 2201 leave the config out");
    } else if constexpr (function == Function::Atan) {
        static_assert(!isSecond || !kIsAmong<Element, half>, "Atan: POLYNOMIAL_APPROXIMATION takes only float");
    } else if constexpr (function == Function::Power) {
        static_assert(isSecond ? !std::is_integral_v<AscendC::PrimT<Element>> : !kIsAmong<Element, bfloat16_t>,
                      "Power: integers need PowerAlgo::INTRINSIC, and bfloat16_t needs DOUBLE_FLOAT_TECH");
    } else if constexpr (function == Function::Fmod && isSecond) {
        static_assert(!kIsAmong<Element, half> && config.iterationNum >= 1 &&
                          config.iterationNum <= AscendC::FMOD_ITERATION_NUM_MAX,
                      "Fmod: ITERATION_COMPENSATION takes only float, and an iterationNum of 1 to 11");
        refinement = config.iterationNum;
    }
    return InvocationOf<function, Element>(isReuseSource, refinement);
}

// LogicalAnds and LogicalOrs.
template <Function function, int scalarIndex, class Dst, class Left, class Right>
void EvaluateLogicalWithScalar(const AscendC::LocalTensor<Dst>& dst, const Left& src0, const Right& src1, int64_t count)
{
    constexpr bool isLeftTensor = classic::kIsLocalTensor<Left>;
    constexpr bool isRightTensor = classic::kIsLocalTensor<Right>;
    constexpr bool isSound = (isLeftTensor || isRightTensor) && (scalarIndex == 0 || scalarIndex == 1);
    static_assert(isSound, "LogicalAnds, LogicalOrs: one source must be a LocalTensor, and scalarTensorIndex 0 or 1");
    if constexpr (isSound) {
        constexpr bool isLeftScalar = isRightTensor && (!isLeftTensor || scalarIndex == 0);
        using Element = typename classic::ElementsOf<std::conditional_t<isLeftScalar, Right, Left>>::Type;
        RequireBoolDst<Dst>();
        Evaluate(InvocationOf<function, Element>(), dst.Untyped(), {}, count,
                 LogicalInputOf<isLeftScalar>("src0", src0), LogicalInputOf<!isLeftScalar>("src1", src1));
    }
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::highlevel::maths
