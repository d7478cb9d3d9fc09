// From typed layouts and tilers to the algebra's trees. A run-time leaf becomes the next input of the tape.
#pragma once

#include <fractile/algebra/engine/tree.hpp>
#include <fractile/layout/layout.hpp>

namespace fractile::algebra {

namespace Std = AscendC::Std;
namespace Te = AscendC::Te;

inline constexpr Number kRunTime = -1;

template <class Integer>
struct Code {
    static constexpr Number value = kRunTime;
};

template <class T, T Value>
struct Code<Std::integral_constant<T, Value>> {
    static constexpr bool fits = static_cast<uint64_t>(Value) <= INT64_MAX;
    static_assert(fits, "layout algebra: a static integer must be from 0 to 2^63 - 1");
    static constexpr Number value = fits ? static_cast<Number>(Value) : 1;
};

constexpr void DescribeLeaf(Tree& tree, int& inputs, Number extent, Number stride)
{
    extent = extent == kRunTime ? ~Number{inputs++} : extent;
    stride = stride == kRunTime ? ~Number{inputs++} : stride;
    tree.AddLeaf(extent, stride);
}

// In each of these, Describe numbers the inputs in the order in which Load stores them.
template <class Extent, class Step>
struct Mode {
    static constexpr int inputs = (Code<Extent>::value == kRunTime) + (Code<Step>::value == kRunTime);

    static constexpr void Describe(Tree& tree, int& count)
    {
        DescribeLeaf(tree, count, Code<Extent>::value, Code<Step>::value);
    }

    [[gnu::always_inline]] static constexpr void Load([[maybe_unused]] Number*& next, [[maybe_unused]] Extent extent,
                                                      [[maybe_unused]] Step step)
    {
        if constexpr (Code<Extent>::value == kRunTime) {
            *next++ = static_cast<Number>(extent);
        }
        if constexpr (Code<Step>::value == kRunTime) {
            *next++ = static_cast<Number>(step);
        }
    }
};

template <class... Extents, class... Steps>
struct Mode<Std::tuple<Extents...>, Std::tuple<Steps...>> {
    static constexpr int inputs = (Mode<Extents, Steps>::inputs + ...);

    static constexpr void Describe(Tree& tree, int& count)
    {
        const int tuple = tree.Open();
        (Mode<Extents, Steps>::Describe(tree, count), ...);
        tree.Close(tuple);
    }

    template <size_t... Indices>
    [[gnu::always_inline]] static constexpr void
    Load(Number*& next, const detail::storage::Entries<std::index_sequence<Indices...>, Extents...>& shape,
         const Std::tuple<Steps...>& stride)
    {
        (Mode<Extents, Steps>::Load(next, detail::storage::At<Indices>(shape), detail::storage::At<Indices>(stride)),
         ...);
    }
};

// Stands for the second operand of a unary operation.
struct Nothing {};

// An integer n is the layout n:1.
template <class Integer>
struct Operand : Mode<Integer, Std::_1> {
    [[gnu::always_inline]] static constexpr void Load(Number*& next, Integer extent)
    {
        Mode<Integer, Std::_1>::Load(next, extent, {});
    }
};

template <>
struct Operand<Nothing> {
    static constexpr int inputs = 0;
    static constexpr void Describe(Tree&, int&) {}
    static constexpr void Load(Number*&, Nothing) {}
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
struct Operand<Index<Integer>> : Mode<Std::_1, Integer> {
    [[gnu::always_inline]] static constexpr void Load(Number*& next, Index<Integer> index)
    {
        Mode<Std::_1, Integer>::Load(next, {}, index.value);
    }
};

template <class Shape, class Stride, class Info>
struct Operand<Te::Layout<Shape, Stride, Info>> {
    static constexpr int inputs = Mode<Shape, Stride>::inputs;

    // A typed layout needs a tuple, so (8):(1) is how it holds 8:1.
    static constexpr void Describe(Tree& tree, int& count)
    {
        if constexpr (detail::kIsFlat<Shape> && detail::kRankOf<Shape> == 1) {
            Mode<detail::EntryType<Shape, 0>, detail::EntryType<Stride, 0>>::Describe(tree, count);
        } else {
            Mode<Shape, Stride>::Describe(tree, count);
        }
    }

    [[gnu::always_inline]] static constexpr void Load(Number*& next, const Te::Layout<Shape, Stride, Info>& layout)
    {
        Mode<Shape, Stride>::Load(next, layout.Shape(), layout.Stride());
    }
};

template <class... Entries>
struct Operand<Std::tuple<Entries...>> {
    static constexpr int inputs = (Operand<Entries>::inputs + ...);

    static constexpr void Describe(Tree& tree, int& count)
    {
        const int tuple = tree.Open(Kind::ByMode);
        (Operand<Entries>::Describe(tree, count), ...);
        tree.Close(tuple);
    }

    template <size_t... Indices>
    [[gnu::always_inline]] static constexpr void
    Load(Number*& next, const detail::storage::Entries<std::index_sequence<Indices...>, Entries...>& tiler)
    {
        (Operand<Entries>::Load(next, detail::storage::At<Indices>(tiler)), ...);
    }
};

} // namespace fractile::algebra
