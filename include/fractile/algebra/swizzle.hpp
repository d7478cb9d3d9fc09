// XOR swizzles, and layouts whose offsets pass through one.
#pragma once

#include <fractile/algebra/print.hpp>

#define FRACTILE_SWIZZLE_RULE "needs B >= 0, M >= 0, abs(S) >= B and B + M + abs(S) <= 63"

namespace fractile::algebra {

// The bit of weight 2^63 is a sign, so a swizzle stays below it.
constexpr bool IsSwizzle(int64_t bits, int64_t base, int64_t shift)
{
    const int64_t distance = shift < 0 ? -shift : shift;
    return bits >= 0 && base >= 0 && distance >= bits && bits + base + distance <= 63;
}

constexpr uint64_t Swizzled(uint64_t offset, int bits, int base, int shift)
{
    const uint64_t moved = offset & ((uint64_t{1} << bits) - 1) << (base + (shift > 0 ? shift : 0));
    return offset ^ (shift > 0 ? moved >> shift : moved << -shift);
}

} // namespace fractile::algebra

namespace AscendC::Te {

// XORs `Bits` bits into those `Shift` places below them (above, if negative), and keeps the low `Base` bits. It is its
// own inverse.
template <int Bits, int Base, int Shift>
struct Swizzle {
    static constexpr bool valid = fractile::algebra::IsSwizzle(Bits, Base, Shift);
    static_assert(valid, "Swizzle<B, M, S>: " FRACTILE_SWIZZLE_RULE);

    template <size_t Offset>
    constexpr auto operator()(Int<Offset>) const
    {
        return Int<Swizzle{}(Offset)>{};
    }

    // The result has 64 bits, since a negative shift can set a bit that a narrower type lacks.
    template <class Integer>
    constexpr auto operator()(Integer offset) const
    {
        using Result = Std::conditional_t<std::is_signed_v<Integer>, int64_t, uint64_t>;
        return static_cast<Result>(valid ? fractile::algebra::Swizzled(offset, Bits, Base, Shift) : 0);
    }
};

} // namespace AscendC::Te

namespace fractile {

// Has the shape of `Inner`, and maps c to swizzle(inner(c)). It has no strides.
template <class Swizzle, class Inner>
struct SwizzledLayout {
    template <size_t... Modes>
    constexpr auto Shape() const
    {
        return inner.template Shape<Modes...>();
    }

    template <size_t... Path>
    constexpr auto Rank() const
    {
        return inner.template Rank<Path...>();
    }

    template <size_t... Path>
    constexpr auto Size() const
    {
        return inner.template Size<Path...>();
    }

    template <class Coord>
    constexpr auto operator()(const Coord& coord) const
    {
        return Swizzle{}(inner(coord));
    }

    Inner inner;
};

template <class Traits, int Bits, int Base, int Shift, class Inner>
std::basic_ostream<char, Traits>&
operator<<(std::basic_ostream<char, Traits>& stream,
           const SwizzledLayout<AscendC::Te::Swizzle<Bits, Base, Shift>, Inner>& layout)
{
    return stream << "Swizzle<" << Bits << "," << Base << "," << Shift << "> o " << layout.inner;
}

} // namespace fractile

namespace AscendC::Te {

template <int Bits, int Base, int Shift, class ShapeType, class StrideType, class Info>
constexpr auto Composition(Swizzle<Bits, Base, Shift>, const Layout<ShapeType, StrideType, Info>& layout)
{
    return fractile::SwizzledLayout<Swizzle<Bits, Base, Shift>, Layout<ShapeType, StrideType>>{
        {layout.Shape(), layout.Stride()}};
}

template <size_t... Modes, class Function, class Inner>
constexpr auto GetShape(const fractile::SwizzledLayout<Function, Inner>& layout)
{
    return layout.template Shape<Modes...>();
}

template <size_t... Path, class Function, class Inner>
constexpr auto Rank(const fractile::SwizzledLayout<Function, Inner>& layout)
{
    return layout.template Rank<Path...>();
}

template <size_t... Path, class Function, class Inner>
constexpr auto Size(const fractile::SwizzledLayout<Function, Inner>& layout)
{
    return layout.template Size<Path...>();
}

} // namespace AscendC::Te
