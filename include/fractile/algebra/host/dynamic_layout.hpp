// Layouts and tilers whose nesting is a run-time value. The algebra runs on them with every number known.
#pragma once

#include <fractile/algebra/engine/evaluate.hpp>
#include <fractile/algebra/host/dynamic_coordinate.hpp>

namespace fractile::algebra {

// The tree of a typed operand, with its present values.
template <class T>
constexpr Tree TreeOf([[maybe_unused]] const T& typed)
{
    Tree tree{};
    int inputs = 0;
    Operand<T>::Describe(tree, inputs);
    if constexpr (Operand<T>::inputs > 0) {
        Number values[Operand<T>::inputs] = {};
        Number* next = values;
        Operand<T>::Load(next, typed);
        for (int i = 0; i < tree.count; ++i) {
            Node& node = tree.nodes[i];
            node.extent = IsKnown(node.extent) ? node.extent : values[~node.extent];
            node.stride = IsKnown(node.stride) ? node.stride : values[~node.stride];
        }
    }
    return tree;
}

// `node` as a tree of its own. The typed form of 8:1, which is (8):(1), loses its tuple.
constexpr Tree TreeAt(const Node* node)
{
    Tree tree{};
    tree.AddCopy(node->span == 2 && node->kind == Kind::Tuple ? node + 1 : node);
    return tree;
}

constexpr Tree CheckedTree(const char* call, const Tree& tree)
{
    Tape tape;
    RequireRoom(tape, tree);
    for (int i = 0; i < tree.count; ++i) {
        tape.Require(tree.nodes[i].extent >= 1, Condition::Extent, tree.nodes[i].extent, 1);
        tape.Require(tree.nodes[i].stride >= 0, Condition::Sign, tree.nodes[i].stride, 0);
    }
    if (!tape.Failed() && tree.Root()->kind != Kind::ByMode) {
        RequireNoOverflow(tape, tree.Root());
    }
    if (tape.Failed()) {
        RefuseCall(call, ShortText(tree.Root()).Get(), "", tape.FirstFault());
    }
    return TreeAt(tree.Root());
}

// `b` is empty for a unary operation.
constexpr Tree EvaluateKnown(LayoutOp operation, const Tree& a, const Tree& b)
{
    Tape tape;
    Tree result{};
    Evaluate(result, tape, operation, a, b);
    if (tape.Failed()) {
        RefuseCall(NameOf(operation), ShortText(a.Root()).Get(), b.count > 0 ? ShortText(b.Root()).Get() : "",
                   tape.FirstFault());
    }
    return result;
}

} // namespace fractile::algebra

namespace fractile {

// Extents are at least 1, strides at least 0, and the size and cosize are below 2^63.
class DynamicLayout {
public:
    constexpr explicit DynamicLayout(const algebra::Tree& tree) : tree_(algebra::CheckedTree("Layout", tree)) {}

    template <class Shape, class Stride, class Info>
    constexpr DynamicLayout(const AscendC::Te::Layout<Shape, Stride, Info>& layout)
        : DynamicLayout(algebra::TreeOf(layout))
    {
    }

    constexpr int Rank() const { return algebra::RankOf(tree_.Root()); }

    constexpr int64_t Size() const { return algebra::SizeOf(tree_.Root()); }

    constexpr int64_t Cosize() const
    {
        algebra::Tape tape;
        return algebra::CosizeOf(tape, tree_.Root());
    }

    constexpr DynamicLayout Mode(int index) const
    {
        if (index < 0 || index >= Rank()) {
            detail::Refuse("Mode(%d) of %s: the index must be from 0 to %d", index,
                           algebra::ShortText(tree_.Root()).Get(), Rank() - 1);
        }
        return DynamicLayout(algebra::TreeAt(algebra::ModeOf(tree_.Root(), index)));
    }

    // Several arguments are the entries of one coordinate. With a mark, the result is the layout of the marked modes.
    template <class... Entries>
    constexpr auto operator()(const Entries&... entries) const
    {
        if constexpr ((detail::kHasMark<Entries> || ...)) {
            return DynamicLayout(algebra::PickedTree(detail::Pick::Marked,
                                                     algebra::CoordinateTree(detail::CoordFrom(entries...)), tree_));
        } else if constexpr (sizeof...(Entries) == 1 && !(detail::kIsTuple<Entries> || ...)) {
            const algebra::Node index = {algebra::Kind::Leaf, 0, 1, static_cast<int64_t>(entries)..., 0};
            return algebra::OffsetAt(&index, tree_.Root());
        } else {
            return algebra::OffsetAt(algebra::CoordinateTree(detail::CoordFrom(entries...)).Root(), tree_.Root());
        }
    }

    constexpr const algebra::Tree& Nodes() const { return tree_; }

    friend constexpr bool operator==(const DynamicLayout& a, const DynamicLayout& b)
    {
        bool same = a.tree_.count == b.tree_.count;
        for (int i = 0; same && i < a.tree_.count; ++i) {
            const algebra::Node& x = a.tree_.nodes[i];
            const algebra::Node& y = b.tree_.nodes[i];
            same = x.span == y.span && x.extent == y.extent && x.stride == y.stride;
        }
        return same;
    }

    friend constexpr bool operator!=(const DynamicLayout& a, const DynamicLayout& b) { return !(a == b); }

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                                        const DynamicLayout& layout)
    {
        algebra::Write(stream, layout.tree_.Root());
        return stream;
    }

private:
    algebra::Tree tree_;
};

// The second operand of a composition, a divide or a product: one layout, or one tiler for each leading mode.
class DynamicTiler {
public:
    constexpr explicit DynamicTiler(const algebra::Tree& tree) : tree_(algebra::CheckedTree("Tiler", tree)) {}
    constexpr DynamicTiler(const DynamicLayout& layout) : tree_(layout.Nodes()) {}

    template <class Tiler, std::enable_if_t<algebra::kIsTiler<Tiler>, int> = 0>
    constexpr DynamicTiler(const Tiler& tiler) : DynamicTiler(algebra::TreeOf(tiler))
    {
    }

    constexpr const algebra::Tree& Nodes() const { return tree_; }

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                                        const DynamicTiler& tiler)
    {
        algebra::Write(stream, tiler.tree_.Root());
        return stream;
    }

private:
    algebra::Tree tree_;
};

} // namespace fractile
