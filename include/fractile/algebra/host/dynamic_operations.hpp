// What the operations of the algebra do when an operand is a DynamicLayout or a DynamicTiler.
#pragma once

#include <fractile/algebra/host/dynamic_layout.hpp>
#include <fractile/algebra/modes.hpp>

namespace fractile::algebra {

// `part` is null where nothing takes the place of the range.
constexpr DynamicLayout EditedLayout(Edit how, size_t begin, size_t end, const DynamicLayout& a, const Node* part)
{
    const auto rank = static_cast<size_t>(a.Rank());
    begin = begin == kEnd ? rank : begin;
    end = end == kEnd ? rank : end;
    if (begin > end || end > rank || (how == Edit::Splice ? part == nullptr && end - begin == rank : begin == end)) {
        detail::Refuse("the modes [%zu, %zu) of %s: " FRACTILE_RANGE_RULE, begin, end,
                       ShortText(a.Nodes().Root()).Get());
    }
    const Node* root = a.Nodes().Root();
    const Node* first = ModeOf(root, static_cast<int>(begin));
    const Node* last = ModeOf(root, static_cast<int>(end));
    Tree result{};
    const int tuple = result.Open();
    if (how == Edit::Take) {
        result.AddRange(first, last);
    } else {
        result.AddRange(FirstMode(root), first);
        if (how == Edit::Group) {
            const int group = result.Open();
            result.AddRange(first, last);
            result.Close(group);
        } else if (part != nullptr) {
            result.AddCopy(part);
        }
        result.AddRange(last, Next(root));
    }
    result.Close(tuple);
    return DynamicLayout(result);
}

template <class... Operands>
struct DynamicAlgebra {
    static constexpr DynamicLayout Evaluate(LayoutOp call, const DynamicLayout& a, Nothing)
    {
        return DynamicLayout(EvaluateKnown(call, a.Nodes(), Tree{}));
    }

    static constexpr DynamicLayout Evaluate(LayoutOp call, const DynamicLayout& a, const DynamicTiler& b)
    {
        return DynamicLayout(EvaluateKnown(call, a.Nodes(), b.Nodes()));
    }
};

template <class... Operands>
struct DynamicModes {
    static constexpr DynamicLayout Edited(Edit how, size_t begin, size_t end, const DynamicLayout& a)
    {
        return EditedLayout(how, begin, end, a, nullptr);
    }

    static constexpr DynamicLayout Edited(Edit how, size_t begin, size_t end, const DynamicLayout& a,
                                          const DynamicLayout& part)
    {
        return EditedLayout(how, begin, end, a, part.Nodes().Root());
    }

    static constexpr DynamicLayout Extended(size_t place, size_t rank, DynamicLayout a, const DynamicLayout& mode)
    {
        if (static_cast<size_t>(a.Rank()) > rank) {
            detail::Refuse("Append<%zu> or Prepend<%zu> got %s; the rank must not be above that already", rank, rank,
                           ShortText(a.Nodes().Root()).Get());
        }
        while (static_cast<size_t>(a.Rank()) < rank) {
            a = Edited(Edit::Splice, place, place, a, mode);
        }
        return a;
    }

    template <class Coord>
    static constexpr DynamicLayout Picked(detail::Pick which, const Coord& coord, const DynamicLayout& a)
    {
        return DynamicLayout(PickedTree(which, CoordinateTree(coord), a.Nodes()));
    }

    template <class... Path>
    static constexpr DynamicLayout ModeAt(DynamicLayout a, Path... path)
    {
        ((a = a.Mode(static_cast<int>(path))), ...);
        return a;
    }

    template <class... Modes>
    static constexpr DynamicLayout Concatenated(const Modes&... modes)
    {
        Tree result{};
        const int tuple = result.Open();
        (result.AddCopy(DynamicLayout(modes).Nodes().Root()), ...);
        result.Close(tuple);
        return DynamicLayout(result);
    }

    // The leaves in arrays of extents and strides. The rest of the arrays adds nothing to an offset.
    template <class List>
    static constexpr List Leaves(const DynamicLayout& a)
    {
        List list{};
        for (int i = 0; i < kMaxLayoutNodes; ++i) {
            list.extents[i] = i < a.Nodes().count ? a.Nodes().nodes[i].extent : 1;
            list.strides[i] = i < a.Nodes().count ? a.Nodes().nodes[i].stride : 0;
        }
        return list;
    }
};

} // namespace fractile::algebra

namespace AscendC::Te {

template <class... Modes,
          Std::enable_if_t<
              fractile::detail::kAnyIsDynamic<Modes...> && (fractile::algebra::kIsPlainLayout<Modes> && ...), int> = 0>
constexpr fractile::DynamicLayout MakeLayout(const Modes&... modes)
{
    return fractile::algebra::DynamicModes<>::Concatenated(modes...);
}

} // namespace AscendC::Te

namespace AscendC {
using Te::MakeLayout;
} // namespace AscendC
