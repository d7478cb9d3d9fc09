// From the typed arguments of a vector call to the untyped ones.
#pragma once

#include <fractile/classic/tensors.hpp>
#include <fractile/ops/scalar_bits.hpp>
#include <fractile/vector/memory/params.hpp>
#include <fractile/vector/memory/untyped.hpp>
#include <fractile/vector/table/require.hpp>

namespace fractile::classic {

constexpr CallStrides StridesOf(const AscendC::UnaryRepeatParams& params)
{
    const Strides src{params.srcBlkStride, params.srcRepStride};
    const Halves halves = params.halfBlock ? Halves::High : params.wasGivenHalfBlock ? Halves::Low : Halves::Unnamed;
    return {{params.dstBlkStride, params.dstRepStride}, src, src, UINT16_MAX, UINT8_MAX, halves};
}

constexpr CallStrides StridesOf(const AscendC::BinaryRepeatParams& params)
{
    return {{params.dstBlkStride, params.dstRepStride},
            {params.src0BlkStride, params.src0RepStride},
            {params.src1BlkStride, params.src1RepStride}};
}

// The elements of a LocalTensor, and void for any other type.
template <class Argument>
struct ElementsOf {
    using Type = void;
};
template <class Element>
struct ElementsOf<AscendC::LocalTensor<Element>> {
    using Type = AscendC::PrimT<Element>;
};

template <class Argument>
inline constexpr bool kIsLocalTensor = !std::is_void_v<typename ElementsOf<Argument>::Type>;

// Keeps the View that a Source points to, until the call that it is an argument of returns.
struct TensorSource {
    View tensor;

    operator Source() const { return Source::Of(tensor); }
};

template <class Element, class Argument>
auto SourceOf(const Argument& argument)
{
    if constexpr (kIsLocalTensor<Argument>) {
        return TensorSource{argument.Untyped()};
    } else {
        return Source::Scalar(detail::ScalarBits(static_cast<Element>(argument)));
    }
}

template <class Element>
View ViewOfElements(const AscendC::TBuffAddr& place)
{
    return ViewOfPlace(place, kElementBits<Element>, kDataTypeOf<Element>);
}

inline namespace FRACTILE_ARCH_NAMESPACE {

// True on 3510. The unused parameter puts off a static_assert of this until its template is instantiated.
template <class Dependent>
inline constexpr bool kIsBuiltOnRegisters = kTarget.Has(Quirk::VectorRegisters);

// Two sources of which one is a scalar: a number or, of two tensors, the first element of the one that `index` names.
// `Named` is the type that the call spells out, if any.
template <class Left, class Right, int index, class Named = AscendC::BinaryDefaultType>
struct WithScalar {
    static constexpr bool kBothTensors = kIsLocalTensor<Left> && kIsLocalTensor<Right>;
    static constexpr bool kIsFirst = kBothTensors ? index == 0 : !kIsLocalTensor<Left>;
    using Element = typename ElementsOf<std::conditional_t<kIsFirst, Right, Left>>::Type;

    static constexpr vector::Choices kChoices = {kIsFirst ? vector::Scalar::First : vector::Scalar::Second};

    static constexpr bool Require()
    {
        constexpr bool hasTensor = !std::is_void_v<Element> && (index == 0 || index == 1);
        constexpr bool tensorsAgree =
            !kBothTensors || std::is_same_v<typename ElementsOf<Left>::Type, typename ElementsOf<Right>::Type>;
        constexpr bool nameAgrees =
            std::is_same_v<Named, AscendC::BinaryDefaultType> || std::is_same_v<AscendC::PrimT<Named>, Element>;
        constexpr bool agree = tensorsAgree && nameAgrees;
        constexpr bool isOffered = kIsBuiltOnRegisters<Left> || (!kIsFirst && !kBothTensors);
        static_assert(hasTensor, "a vector call with a scalar: one source must be a LocalTensor, and "
                                 "scalarTensorIndex 0 or 1");
        static_assert(!hasTensor || agree, "a vector call with a scalar: the sources must have one element type");
        static_assert(!hasTensor || !agree || isOffered,
                      "a vector call with a scalar: on 2201 the tensor comes first, and the scalar is a number; read "
                      "an element with GetValue");
        return hasTensor && agree && isOffered;
    }
};

template <class Config, const Config& config>
constexpr vector::Choices ChoicesOf()
{
    static_assert(kIsBuiltOnRegisters<Config> || config.algo == Config().algo,
                  "only 3510 has a choice of algorithm; on 2201 leave the config out");
    vector::Choices choices;
    choices.keepsSubnormals = vector::KeepsSubnormals(config.algo);
    return choices;
}

// On 2201, And and Or with a count accept 32-bit integers, but count 16-bit units.
template <vector::Op op, vector::Form form, class Element>
inline constexpr bool kCounts16BitUnits =
    !kIsBuiltOnRegisters<Element> && form == vector::Form::Count && (op == vector::Op::And || op == vector::Op::Or) &&
    std::is_integral_v<Element> && sizeof(Element) == 4;

// `b` is `a` again for an operation of one source.
template <vector::Op op, vector::Form form, class Dst, class Src = Dst>
void OnTensors(const char* call, vector::Choices choices, const AscendC::TBuffAddr& dst, const AscendC::TBuffAddr& a,
               const AscendC::TBuffAddr& b, const Extent& extent, const CallStrides& strides = kNoStrides)
{
    using Result = AscendC::PrimT<Dst>;
    using Element = AscendC::PrimT<Src>;
    if constexpr (kCounts16BitUnits<op, form, Element>) {
        OnTensors<op, form, uint16_t>(call, choices, dst, a, b, extent);
    } else if constexpr (!vector::Require<op, form, Result, Element>()) {
        return;
    } else if constexpr (form == vector::Form::Count && op != vector::Op::AddDeqRelu) {
        ComputeOfTensors({call, op, choices, kDataTypeOf<Result>, kDataTypeOf<Element>}, dst, a, b, extent.count);
    } else {
        constexpr bool hasTwoSources = HasTwoSources(vector::Entry<op>::kRow.shape);
        Compute({call, op, choices}, ViewOfElements<Result>(dst), Source::Of(ViewOfElements<Element>(a)),
                hasTwoSources ? Source::Of(ViewOfElements<Element>(b)) : Source(), extent, strides);
    }
}

template <vector::Op op, vector::Form form, class Dst, int index = 1, class Named = AscendC::BinaryDefaultType,
          class Left, class Right>
void OnScalar(const char* call, const AscendC::TBuffAddr& dst, const Left& left, const Right& right,
              const Extent& extent, const CallStrides& strides = kNoStrides)
{
    using Sources = WithScalar<Left, Right, index, Named>;
    using Result = AscendC::PrimT<Dst>;
    using Element = typename Sources::Element;
    if constexpr (Sources::Require()) {
        if constexpr (vector::Require<op, form, Result, Element>()) {
            if constexpr (form == vector::Form::Count && !Sources::kBothTensors && !Sources::kIsFirst &&
                          vector::Entry<op>::kRow.shape != vector::Shape::ScalarShift) {
                if (extent.setsMask) {
                    ComputeWithScalar({call, op, Sources::kChoices, kDataTypeOf<Result>, kDataTypeOf<Element>}, dst,
                                      left.address_, SourceOf<Element>(right).scalar, extent.count);
                    return;
                }
            }
            Compute({call, op, Sources::kChoices}, ViewOfElements<Result>(dst), SourceOf<Element>(left),
                    SourceOf<Element>(right), extent, strides);
        }
    }
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::classic

// The two forms of a call. `Define` gets the call's name and row, the form, what the form adds to the template's
// parameters, its own parameters, and its arguments for the library. A count form that takes isSetMask says so itself.
#define FRACTILE_COUNT_FORM(Define, op, Name)                                                                          \
    Define(op, Name, fractile::vector::Form::Count, (), (int64_t count), (fractile::classic::Extent::Count(count)))
#define FRACTILE_REPEAT_FORM(Define, op, Name, Params)                                                                 \
    Define(op, Name, fractile::vector::Form::Repeats, (, bool isSetMask = true),                                       \
           (fractile::classic::MaskArgument mask, int64_t repeatTime, const Params& params),                           \
           (fractile::classic::Extent::Repeats(mask, repeatTime, isSetMask), fractile::classic::StridesOf(params)))
#define FRACTILE_BOTH_FORMS(Define, op, Name, Params)                                                                  \
    FRACTILE_COUNT_FORM(Define, op, Name) FRACTILE_REPEAT_FORM(Define, op, Name, Params)
#define FRACTILE_UNPACK(...) __VA_ARGS__
