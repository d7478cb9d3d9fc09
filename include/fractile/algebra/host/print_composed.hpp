// Swizzled layouts and identity layouts as text.
#pragma once

#include <fractile/algebra/host/print.hpp>
#include <fractile/algebra/swizzle.hpp>

namespace AscendC::Te {

template <class Traits, int Bits, int Base, int Shift>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, Swizzle<Bits, Base, Shift>)
{
    return stream << "Swizzle<" << Bits << "," << Base << "," << Shift << ">";
}

} // namespace AscendC::Te

namespace fractile {
namespace algebra {

template <class Traits, class Second, class First>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const Chain<Second, First>& chain)
{
    return stream << chain.second << " o " << chain.first;
}

template <class Traits, class Profile>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, ToCoordinate<Profile>)
{
    return stream << "Coord";
}

} // namespace algebra

// The function must be printable too. A static offset of 0 is left out.
template <class Traits, class Outer, class Offset, class Inner>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const ComposedLayout<Outer, Offset, Inner>& layout)
{
    stream << layout.outer << " o ";
    if constexpr (!std::is_same_v<Offset, Te::_0>) {
        algebra::Write(stream, layout.offset);
        stream << " + ";
    }
    return stream << layout.inner;
}

} // namespace fractile
