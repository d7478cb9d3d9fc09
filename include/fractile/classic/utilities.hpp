// Small helpers for types and integers that kernels take from the vendor's headers.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/layout/type_traits.hpp>
#include <fractile/numeric/forward.hpp>
#include <fractile/numeric/integer.hpp>

namespace fractile::classic {

template <class T>
using UnsignedLike = std::conditional_t<
    sizeof(T) == 1, uint8_t,
    std::conditional_t<sizeof(T) == 2, uint16_t, std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

} // namespace fractile::classic

namespace AscendC {

template <class A, class B>
struct IsSameType : std::is_same<A, B> {
};

template <bool condition, class IfTrue, class IfFalse>
struct Conditional : std::conditional<condition, IfTrue, IfFalse> {
};

template <class Type, class... Candidates>
constexpr bool SupportType()
{
    return Std::is_one_of_v<Type, Candidates...>;
}

// Elements in 32 bytes, but 16 for the 64-bit types too.
template <class Element>
constexpr int32_t AuxGetC0Size()
{
    if (fractile::BitsOf(fractile::kDataTypeOf<Element>) == 4) {
        return 64;
    }
    return sizeof(Element) == 4 ? 8 : sizeof(Element) == 1 ? 32 : 16;
}

template <class Element, bool mx = false>
struct GetL0DataType {
    using Type = Element;
};

template <>
struct GetL0DataType<fp8_e4m3fn_t, true> {
    using Type = mx_fp8_e4m3_t;
};

template <>
struct GetL0DataType<fp8_e5m2_t, true> {
    using Type = mx_fp8_e5m2_t;
};

// The same bits as another type; by default, as an integer.
template <class From, class To = uint64_t>
constexpr To GetScalarBitcodeValue(From value)
{
    static_assert(sizeof(From) <= sizeof(uint64_t) && sizeof(To) <= sizeof(uint64_t),
                  "GetScalarBitcodeValue: both types must have at most 8 bytes");
    using fractile::classic::UnsignedLike;
    return __builtin_bit_cast(To, static_cast<UnsignedLike<To>>(__builtin_bit_cast(UnsignedLike<From>, value)));
}

constexpr uint32_t Ceil(uint32_t value, uint32_t divisor)
{
    return divisor == 0 ? 0 : fractile::DivideUp(value, divisor);
}

} // namespace AscendC
