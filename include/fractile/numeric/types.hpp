// The device's number types, for kernels and host code alike.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/numeric/codec.hpp>
#include <fractile/numeric/forward.hpp>

// A namespace of its own, because argument-dependent look-up searches the namespaces of a type's bases.
namespace fractile::number {

template <class Value>
inline constexpr bool kIsBuiltIn = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

// A floating-point number that converts from any arithmetic type and to float. Arithmetic on two of one type gives that
// type, rounded once; in any other mixture it acts as a float.
template <class Self, DataType kType>
struct Float {
    using Bits = std::conditional_t<BitsOf(kType) == 16, uint16_t, uint8_t>;

    Bits bits;

    Float() = default;

    template <class Value, std::enable_if_t<kIsBuiltIn<Value>, int> = 0>
    constexpr Float(Value value) : bits(static_cast<Bits>(Encode(kType, ForRounding(value))))
    {
    }

    // From another of these types, or anything else that reads as a float.
    template <class Other, std::enable_if_t<!kIsBuiltIn<Other> && !std::is_base_of_v<Float, Other> &&
                                                std::is_convertible_v<const Other&, float>,
                                            int> = 0>
    constexpr explicit Float(const Other& other) : Float(static_cast<float>(other))
    {
    }

    static constexpr Self FromBits(Bits code) { return BitCast<Self>(code); }

    constexpr operator float() const { return Decode(kType, bits); }

    // clang-format off
    template <class Value> constexpr Self& operator+=(Value value) { return Assign(float{*this} + value); }
    template <class Value> constexpr Self& operator-=(Value value) { return Assign(float{*this} - value); }
    template <class Value> constexpr Self& operator*=(Value value) { return Assign(float{*this} * value); }
    template <class Value> constexpr Self& operator/=(Value value) { return Assign(float{*this} / value); }
    // clang-format on

    constexpr Self& operator++() { return *this += 1; }
    constexpr Self& operator--() { return *this -= 1; }
    constexpr Self operator++(int) { return Exchange(float{*this} + 1); }
    constexpr Self operator--(int) { return Exchange(float{*this} - 1); }
    constexpr Self operator+() const { return FromBits(bits); }
    constexpr Self operator-() const { return Self(-float{*this}); }

private:
    constexpr Self& Assign(Self value) { return static_cast<Self&>(*this) = value; }

    constexpr Self Exchange(Self value)
    {
        const Self old = FromBits(bits);
        Assign(value);
        return old;
    }
};

// Both operands deduce Self, so that `h + 1` finds the built-in operator alone.
// clang-format off
template <class Self, DataType kType>
constexpr Self operator+(Float<Self, kType> a, Float<Self, kType> b) { return Self(float{a} + float{b}); }
template <class Self, DataType kType>
constexpr Self operator-(Float<Self, kType> a, Float<Self, kType> b) { return Self(float{a} - float{b}); }
template <class Self, DataType kType>
constexpr Self operator*(Float<Self, kType> a, Float<Self, kType> b) { return Self(float{a} * float{b}); }
template <class Self, DataType kType>
constexpr Self operator/(Float<Self, kType> a, Float<Self, kType> b) { return Self(float{a} / float{b}); }
// clang-format on

// Two 4-bit floats, the even-indexed one in the low nibble. As a single number it is that one.
template <class Self, DataType kType>
struct FloatPair : Float<Self, kType> {
    using Float<Self, kType>::Float;

    FloatPair() = default;
    constexpr FloatPair(float even, float odd) : Float<Self, kType>(even) { this->bits |= Encode(kType, odd) << 4; }

    constexpr float Even() const { return Decode(kType, this->bits); }
    constexpr float Odd() const { return Decode(kType, this->bits >> 4); }
};

} // namespace fractile::number

struct half : fractile::number::Float<half, fractile::DataType::Half> {
    using Float::Float;
};

struct bfloat16_t : fractile::number::Float<bfloat16_t, fractile::DataType::BFloat16> {
    using Float::Float;
};

struct fp8_e4m3fn_t : fractile::number::Float<fp8_e4m3fn_t, fractile::DataType::Fp8E4M3> {
    using Float::Float;
};

struct fp8_e5m2_t : fractile::number::Float<fp8_e5m2_t, fractile::DataType::Fp8E5M2> {
    using Float::Float;
};

struct fp8_e8m0_t : fractile::number::Float<fp8_e8m0_t, fractile::DataType::Fp8E8M0> {
    using Float::Float;
};

struct hifloat8_t : fractile::number::Float<hifloat8_t, fractile::DataType::HiFloat8> {
    using Float::Float;
};

// The two fp8 formats again, as the element types that ask Mmad for MX scaling.
struct mx_fp8_e4m3_t : fractile::number::Float<mx_fp8_e4m3_t, fractile::DataType::Fp8E4M3> {
    using Float::Float;
};

struct mx_fp8_e5m2_t : fractile::number::Float<mx_fp8_e5m2_t, fractile::DataType::Fp8E5M2> {
    using Float::Float;
};

struct fp4x2_e2m1_t : fractile::number::FloatPair<fp4x2_e2m1_t, fractile::DataType::Fp4E2M1> {
    using FloatPair::FloatPair;
};

struct fp4x2_e1m2_t : fractile::number::FloatPair<fp4x2_e1m2_t, fractile::DataType::Fp4E1M2> {
    using FloatPair::FloatPair;
};

// -8..7. Construction keeps an integer's low 4 bits. A tensor packs two to a byte.
struct int4b_t {
    uint8_t bits;

    int4b_t() = default;
    constexpr int4b_t(int64_t value) : bits(static_cast<uint8_t>(value & 0xF)) {}

    constexpr operator int() const { return static_cast<int>(fractile::DecodeInteger(fractile::DataType::Int4, bits)); }
};

// One byte of a tensor of int4b_t.
struct int4x2_t {
    uint8_t bits;

    int4x2_t() = default;
    constexpr int4x2_t(int4b_t even, int4b_t odd) : bits(static_cast<uint8_t>((even & 0xF) | (odd & 0xF) << 4)) {}

    constexpr int4b_t Even() const { return bits; }
    constexpr int4b_t Odd() const { return bits >> 4; }
};

namespace AscendC {
using ::fp8_e8m0_t;
using ::int4b_t;
using ::mx_fp8_e4m3_t;
using ::mx_fp8_e5m2_t;

template <class Part>
struct Complex {
    Part real;
    Part imag;

    Complex() = default;
    constexpr Complex(Part realPart, Part imaginaryPart) : real(realPart), imag(imaginaryPart) {}

    template <class Value, std::enable_if_t<std::is_convertible_v<Value, Part>, int> = 0>
    constexpr Complex(Value realPart) : real(static_cast<Part>(realPart)), imag(0)
    {
    }
};

template <class T>
struct SizeOfBits {
    static constexpr uint32_t value = fractile::BitsOf(fractile::kDataTypeOf<T>) == 4 ? 4 : 8 * sizeof(T);
};
} // namespace AscendC
