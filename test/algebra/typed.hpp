// Typed layouts and tilers from trees that are known at compile time, so that a test can write them as text.
#pragma once

#include <algorithm>

#include <fractile/layout.hpp>

namespace fractile::test {

// `Source::tree` gives the nesting and the static values. Bit 2i of `RunTime` leaves the extent of node i to `values`,
// and bit 2i + 1 its stride.
template <class Source, uint64_t RunTime, int Index, int Part>
constexpr auto TypedPart(const algebra::Tree& values)
{
    constexpr algebra::Node node = Source::tree.nodes[Index];
    if constexpr (node.kind != algebra::Kind::Leaf) {
        return [&]<int... Modes>(std::integer_sequence<int, Modes...>)
        {
            return detail::TupleOf(
                TypedPart<Source, RunTime, algebra::ModeIndex(Source::tree, Index, Modes), Part>(values)...);
        }
        (std::make_integer_sequence<int, algebra::EntryCount(Source::tree, Index)>{});
    } else if constexpr ((RunTime >> (2 * Index + Part) % 64 & 1) != 0) {
        return static_cast<int>(Part == 0 ? values.nodes[Index].extent : values.nodes[Index].stride);
    } else {
        return Te::Int<(Part == 0 ? node.extent : node.stride)>{};
    }
}

template <class Source, uint64_t RunTime = 0, int Index = 0>
constexpr auto Typed(const algebra::Tree& values = Source::tree)
{
    if constexpr (Source::tree.nodes[Index].kind == algebra::Kind::ByMode) {
        return [&]<int... Modes>(std::integer_sequence<int, Modes...>)
        {
            return Te::MakeTile(Typed<Source, RunTime, algebra::ModeIndex(Source::tree, Index, Modes)>(values)...);
        }
        (std::make_integer_sequence<int, algebra::EntryCount(Source::tree, Index)>{});
    } else {
        return Te::MakeLayout(detail::AsTuple(TypedPart<Source, RunTime, Index, 0>(values)),
                              detail::AsTuple(TypedPart<Source, RunTime, Index, 1>(values)));
    }
}

template <size_t Length>
struct Literal {
    constexpr Literal(const char (&source)[Length]) { std::copy_n(source, Length, text); }

    char text[Length] = {};
};

template <Literal Text>
struct Parsed {
    static constexpr algebra::Tree tree = algebra::Parser(Text.text).Tiler();
};

// "(2,3):(1,2)"_s is that layout with static integers, and "[2:1,3:1]"_s that tiler.
template <Literal Text>
constexpr auto operator""_s()
{
    return Typed<Parsed<Text>>();
}

// The same with run-time integers.
template <Literal Text>
constexpr auto operator""_r()
{
    return Typed<Parsed<Text>, ~uint64_t{0}>();
}

// With run-time extents and strides here and there.
template <Literal Text>
constexpr auto operator""_m()
{
    return Typed<Parsed<Text>, 0x9D39D39D39D39D39>();
}

} // namespace fractile::test
