// C0, the number of elements in one 32-byte line of a fractal, and the traits that carry it.
#pragma once

#include <fractile/arch/hardware.hpp>
#include <fractile/layout/integer.hpp>

namespace fractile::detail {

// Shapes, strides and offsets count the two halves of a byte separately.
template <class T>
inline constexpr bool kIsFourBit = BitsOf(kDataTypeOf<T>) == 4;

// The device's number types need not be complete.
template <class T>
constexpr uint32_t BitsPerElement()
{
    if constexpr (kDataTypeOf<T> == DataType::Other) {
        return sizeof(T) * 8;
    } else {
        return BitsOf(kDataTypeOf<T>);
    }
}

template <class T>
constexpr size_t ElementsPerLine()
{
    static_assert(BitsPerElement<T>() != 4 || !std::is_const_v<T>,
                  "C0_ELEMENT: the vendor's library takes a const 4-bit type for an 8-bit one; remove the const");
    return kLineBytes * 8 / BitsPerElement<T>();
}

} // namespace fractile::detail

namespace AscendC::Te {

inline constexpr size_t FRACTAL_FIXED = fractile::kFractalLines;
inline constexpr size_t MX_SCALE_K0 = 2;
inline constexpr uint32_t BLOCK_CUBE = fractile::kFractalLines;

inline constexpr size_t TWO_DIM_DATA = 2;
inline constexpr size_t THREE_DIM_DATA = 3;
inline constexpr size_t FOUR_DIM_DATA = 4;
inline constexpr size_t FIVE_DIM_DATA = 5;

template <class T>
inline constexpr bool IsB4Type = Std::is_one_of_v<Std::remove_cv_t<T>, fp4x2_e2m1_t, fp4x2_e1m2_t>;

template <class T = Std::ignore_t>
inline constexpr size_t C0_SIZE = fractile::detail::kIsFourBit<T> ? 2 * fractile::kLineBytes : fractile::kLineBytes;

template <class T>
inline constexpr size_t C0_ELEMENT = fractile::detail::ElementsPerLine<T>();

template <class T, class C0>
struct LayoutTrait {
    using type = T;
    static constexpr C0 C0_ELEMENT = {};
};

template <class T = uint16_t, class C0 = Int<C0_ELEMENT<T>>>
struct LayoutTraitDefault : LayoutTrait<T, C0> {
};

struct LayoutTraitScale : LayoutTraitDefault<fp8_e8m0_t, Int<MX_SCALE_K0>> {};
struct LayoutTraitFP4 : LayoutTraitDefault<fp4x2_e2m1_t> {};

// No load reads `transposed`: the two patterns decide.
struct LoadDataTrait {
    constexpr LoadDataTrait() = default;
    constexpr LoadDataTrait(bool transpose) : transposed(transpose) {}
    constexpr LoadDataTrait(const LoadDataTrait&, bool transpose) : transposed(transpose) {}

    bool transposed = false;
};

template <const LoadDataTrait& Trait, bool Transpose>
inline constexpr LoadDataTrait TransTrait = LoadDataTrait(Trait, Transpose);

} // namespace AscendC::Te
