// From typed layouts and tilers to the algebra's trees. A run-time leaf becomes the next input of the tape.
#pragma once

#include <fractile/algebra/engine/tree.hpp>
#include <fractile/layout/parts.hpp>

#if !FRACTILE_ON_CARD
#include <fractile/layout/queries.hpp>
#endif

namespace fractile::algebra {

// An integer, a layout, or a tuple of tilers.
template <class T>
inline constexpr bool kIsTiler = detail::kIsInteger<T> || detail::LayoutParts<T>::isLayout;
template <class... Ts>
inline constexpr bool kIsTiler<Std::tuple<Ts...>> = sizeof...(Ts) != 0 && (kIsTiler<Ts> && ...);

// A stride that moves one entry of a coordinate, counted from 1, and not an offset.
template <int Axis, class Integer>
struct Along {
    Integer step;
};

inline constexpr Number kRunTime = -1;

// The value of a static integer, or kRunTime.
template <class Integer>
struct NumberOf {
    static constexpr Number value = kRunTime;
};

template <class T, T Value>
struct NumberOf<Std::integral_constant<T, Value>> {
    static constexpr bool fits = static_cast<uint64_t>(Value) <= INT64_MAX;
    static_assert(fits, "layout algebra: a static integer must be from 0 to 2^63 - 1");
    static constexpr Number value = fits ? static_cast<Number>(Value) : 1;
};

FRACTILE_AICORE constexpr void DescribeLeaf(Tree& tree, int& inputs, Number extent, Number stride, uint8_t axis)
{
    extent = extent == kRunTime ? ~Number{inputs++} : extent;
    stride = stride == kRunTime ? ~Number{inputs++} : stride;
    tree.AddLeaf(extent, stride, axis);
}

// Mode and Operand have the same three members. `inputs` counts the run-time values. Describe adds the nodes to a tree
// at compile time, and numbers those values as inputs of the tape. Load stores them at run time, in the same order.
template <class Extent, class Step>
struct Mode {
    static constexpr int inputs = (NumberOf<Extent>::value == kRunTime) + (NumberOf<Step>::value == kRunTime);

    static FRACTILE_AICORE constexpr void Describe(Tree& tree, int& count)
    {
        DescribeLeaf(tree, count, NumberOf<Extent>::value, NumberOf<Step>::value, 0);
    }

    [[gnu::always_inline]] static FRACTILE_AICORE constexpr void
    Load([[maybe_unused]] Number*& next, [[maybe_unused]] Extent extent, [[maybe_unused]] Step step)
    {
        if constexpr (NumberOf<Extent>::value == kRunTime) {
            *next++ = static_cast<Number>(extent);
        }
        if constexpr (NumberOf<Step>::value == kRunTime) {
            *next++ = static_cast<Number>(step);
        }
    }
};

template <class Extent, int Axis, class Step>
struct Mode<Extent, Along<Axis, Step>> : Mode<Extent, Step> {
    static FRACTILE_AICORE constexpr void Describe(Tree& tree, int& count)
    {
        DescribeLeaf(tree, count, NumberOf<Extent>::value, NumberOf<Step>::value, Axis);
    }

    [[gnu::always_inline]] static FRACTILE_AICORE constexpr void Load(Number*& next, Extent extent,
                                                                      Along<Axis, Step> stride)
    {
        Mode<Extent, Step>::Load(next, extent, stride.step);
    }
};

template <class... Extents, class... Steps>
struct Mode<Std::tuple<Extents...>, Std::tuple<Steps...>> {
    static constexpr int inputs = (Mode<Extents, Steps>::inputs + ...);

    static FRACTILE_AICORE constexpr void Describe(Tree& tree, int& count)
    {
        const int tuple = tree.Open();
        (Mode<Extents, Steps>::Describe(tree, count), ...);
        tree.Close(tuple);
    }

    template <size_t... Indices>
    [[gnu::always_inline]] static FRACTILE_AICORE constexpr void
    Load(Number*& next, const Std::tuple<Extents...>& shape, const Std::tuple<Steps...>& stride,
         std::index_sequence<Indices...> = {})
    {
        if constexpr (sizeof...(Indices) != 0) {
            (Mode<Extents, Steps>::Load(next, detail::At<Indices>(shape), detail::At<Indices>(stride)), ...);
        } else if constexpr (inputs != 0) {
            Load(next, shape, stride, std::index_sequence_for<Extents...>{});
        }
    }
};

// Stands for the second operand of a unary operation.
struct Nothing {};

// An integer n is the layout n:1.
template <class Integer>
struct Operand : Mode<Integer, Te::_1> {
    [[gnu::always_inline]] static FRACTILE_AICORE constexpr void Load(Number*& next, Integer extent)
    {
        Mode<Integer, Te::_1>::Load(next, extent, {});
    }
};

template <>
struct Operand<Nothing> {
    static constexpr int inputs = 0;
    static FRACTILE_AICORE constexpr void Describe(Tree&, int&) {}
    static FRACTILE_AICORE constexpr void Load(Number*&, Nothing) {}
};

// The first argument of Idx2Crd. Unlike an extent it may be 0, so it goes as a stride.
template <class Integer>
struct Index {
    Integer value;
};

template <class T>
inline constexpr bool kIsIndex = false;
template <class Integer>
inline constexpr bool kIsIndex<Index<Integer>> = true;

template <class Integer>
struct Operand<Index<Integer>> : Mode<Te::_1, Integer> {
    [[gnu::always_inline]] static FRACTILE_AICORE constexpr void Load(Number*& next, Index<Integer> index)
    {
        Mode<Te::_1, Integer>::Load(next, {}, index.value);
    }
};

template <class Shape, class Stride, class Info>
struct Operand<Te::Layout<Shape, Stride, Info>> {
    static constexpr int inputs = Mode<Shape, Stride>::inputs;

    // A typed layout needs a tuple, so (8):(1) is how it holds 8:1.
    static FRACTILE_AICORE constexpr void Describe(Tree& tree, int& count)
    {
        if constexpr (detail::kIsFlat<Shape> && detail::kRankOf<Shape> == 1) {
            Mode<detail::EntryType<Shape, 0>, detail::EntryType<Stride, 0>>::Describe(tree, count);
        } else {
            Mode<Shape, Stride>::Describe(tree, count);
        }
    }

    [[gnu::always_inline]] static FRACTILE_AICORE constexpr void Load(Number*& next,
                                                                      const Te::Layout<Shape, Stride, Info>& layout)
    {
        Mode<Shape, Stride>::Load(next, layout.Shape(), layout.Stride());
    }
};

template <class... Entries>
struct Operand<Std::tuple<Entries...>> {
    static constexpr int inputs = (Operand<Entries>::inputs + ...);

    static FRACTILE_AICORE constexpr void Describe(Tree& tree, int& count)
    {
        const int tuple = tree.Open(Kind::ByMode);
        (Operand<Entries>::Describe(tree, count), ...);
        tree.Close(tuple);
    }

    template <size_t... Indices>
    [[gnu::always_inline]] static FRACTILE_AICORE constexpr void
    Load(Number*& next, const Std::tuple<Entries...>& tiler, std::index_sequence<Indices...> = {})
    {
        if constexpr (sizeof...(Indices) != 0) {
            (Operand<Entries>::Load(next, detail::At<Indices>(tiler)), ...);
        } else if constexpr (inputs != 0) {
            Load(next, tiler, std::index_sequence_for<Entries...>{});
        }
    }
};

} // namespace fractile::algebra
