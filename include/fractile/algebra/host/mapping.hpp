// A layout as a layout policy of mdspan: one index for each mode. The names are the standard's.
#pragma once

#include <fractile/algebra/host/predicates.hpp>

namespace fractile {

// Stands in for std::dextents<int64_t, Rank> where there is no <mdspan>.
template <size_t Rank>
struct ModeSizes {
    using index_type = int64_t;
    using size_type = uint64_t;
    using rank_type = size_t;

    static constexpr rank_type rank() { return Rank; }
    constexpr index_type extent(rank_type mode) const { return sizes[mode]; }

    index_type sizes[Rank];
};

template <class Layout>
struct MappedBy {
    template <class Extents = ModeSizes<Layout::rank>>
    class mapping {
        static_assert(Extents::rank() == Layout::rank,
                      "MappedBy: the extents must have one entry for each mode of the layout");

    public:
        using extents_type = Extents;
        using index_type = typename Extents::index_type;
        using size_type = typename Extents::size_type;
        using rank_type = typename Extents::rank_type;
        using layout_type = MappedBy;

        constexpr explicit mapping(const Layout& layout = {})
            : mapping(layout, std::make_index_sequence<Layout::rank>{})
        {
        }

        constexpr const Extents& extents() const { return extents_; }
        constexpr index_type required_span_size() const
        {
            return static_cast<index_type>(AscendC::Te::Cosize(layout_));
        }

        template <class... Indices>
        constexpr index_type operator()(Indices... indices) const
        {
            return static_cast<index_type>(layout_(detail::TupleOf(static_cast<index_type>(indices)...)));
        }

        static constexpr bool is_always_unique() { return false; }
        static constexpr bool is_always_exhaustive() { return false; }
        static constexpr bool is_always_strided() { return Layout::depth == Layout::rank; }

        constexpr bool is_unique() const { return IsEmpty() || algebra::IsInjective(layout_); }
        constexpr bool is_exhaustive() const { return IsEmpty() || algebra::IsExhaustive(layout_); }

        constexpr bool is_strided() const
        {
            bool strided = true;
            for (rank_type mode = 0; mode < Layout::rank && !IsEmpty(); ++mode) {
                strided = strided && Coalesced(mode).count == 1;
            }
            return strided;
        }

        constexpr index_type stride(rank_type mode) const
        {
            const algebra::Tree leaves = Coalesced(mode);
            if (leaves.count != 1) {
                detail::Refuse("stride(%zu): that mode is %s, which has no single stride; ask is_strided() first",
                               static_cast<size_t>(mode), algebra::ShortText(leaves.Root()).Get());
            }
            return static_cast<index_type>(leaves.Root()->stride);
        }

        friend constexpr bool operator==(const mapping& a, const mapping& b) { return a.layout_ == b.layout_; }
        friend constexpr bool operator!=(const mapping& a, const mapping& b) { return !(a == b); }

    private:
        template <size_t... Modes>
        constexpr mapping(const Layout& layout, std::index_sequence<Modes...>)
            : layout_(layout), extents_{static_cast<index_type>(layout.template Size<Modes>())...}
        {
            const size_t largest = AscendC::Std::max(AscendC::Te::Cosize(layout), layout.Size());
            if (largest >> (8 * sizeof(index_type) - 1) >> std::is_unsigned_v<index_type> != 0) {
                detail::Refuse("MappedBy: %s counts up to %zu, which needs an index type wider than %zu bits",
                               algebra::ShortText(layout).Get(), largest, 8 * sizeof(index_type));
            }
        }

        constexpr bool IsEmpty() const { return layout_.Size() == 0; }

        // A single leaf stays as it is, so that it keeps its stride even with an extent of 1.
        constexpr algebra::Tree Coalesced(rank_type mode) const
        {
            const algebra::Tree leaves = DynamicLayout(layout_).Mode(static_cast<int>(mode)).Nodes();
            return leaves.count == 1 ? leaves
                                     : algebra::EvaluateKnown(algebra::LayoutOp::Coalesce, leaves, algebra::Tree{});
        }

        Layout layout_;
        Extents extents_;
    };
};

template <class Shape, class Stride, class Info>
constexpr auto MakeMapping(const AscendC::Te::Layout<Shape, Stride, Info>& layout)
{
    return typename MappedBy<AscendC::Te::Layout<Shape, Stride, Info>>::template mapping<>(layout);
}

} // namespace fractile
