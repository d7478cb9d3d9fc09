// A ring of slots in one memory. It owns its bytes and its flags, and hands each slot from one pipe to another.
#pragma once

#include <fractile/kernel/claims.hpp>
#include <fractile/kernel/slot.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {
namespace detail {

template <class... Sizes>
inline constexpr bool kAreRowsAndColumns = sizeof...(Sizes) == 2 && ((std::is_same_v<Sizes, Span> ||
                                                                      std::is_convertible_v<Sizes, int64_t>)&&...);

FRACTILE_AICORE void RequireRoom(size_t tile, Extents size, Extents room)
{
    if (static_cast<uint64_t>(size.rows) > static_cast<uint64_t>(room.rows) ||
        static_cast<uint64_t>(size.columns) > static_cast<uint64_t>(room.columns)) {
        Refuse("Stages: tile %d of the slot is given %lld x %lld, but its TileOf is %lld x %lld; cut the matrix with "
               "Steps or MyTiles",
               static_cast<int>(tile), Printable(size.rows), Printable(size.columns), Printable(room.rows),
               Printable(room.columns));
    }
}

template <class Link, uint32_t Count, class Indices, class... Tiles>
class Ring;

template <class Link, uint32_t Count, size_t... Indices, class... Tiles>
class Ring<Link, Count, std::index_sequence<Indices...>, Tiles...> {
    static constexpr bool kIsPair = std::is_same_v<typename Link::Memory, L0>; // one tile in L0A, and one in L0B
    // The UB of each vector core holds half of the rows.
    static constexpr bool kIsHalved = Link::kCrossesCores && std::is_same_v<typename Link::Memory, UB>;
    static_assert(Count > 0, "Stages: a ring needs at least one slot");
    static_assert(!kIsPair || sizeof...(Tiles) == 2, "Stages: a slot of L0 has two tiles, one for L0A and one for L0B");
    static_assert(!kIsHalved || (Link::kCubeProduces && ((Tiles::kRows % 2 == 0) && ...)),
                  "Stages: a ring in UB between cores leads from the cube core, and its tiles have an even row count");

    // In one slot, of the tiles with an index in [First, Last).
    template <size_t First, size_t Last>
    static constexpr uint64_t kBytesOf =
        ((Indices >= First && Indices < Last ? Frame<MemoryAt<Link, Indices>, Tiles>::kBytes : 0) + ... + 0) /
        (kIsHalved ? 2 : 1);
    static constexpr size_t kTilesInFirstMemory = kIsPair ? 1 : sizeof...(Tiles);
    static constexpr uint64_t kFirstSlotBytes = kBytesOf<0, kTilesInFirstMemory>;
    static constexpr uint64_t kSecondSlotBytes = kBytesOf<kTilesInFirstMemory, sizeof...(Tiles)>;

public:
    using LinkType = Link;
    static constexpr uint64_t kBytes[2] = {(Count * kFirstSlotBytes), (Count * kSecondSlotBytes)};
    static constexpr uint32_t kIds = Link::kProducer == Link::kConsumer ? 0 : Count;

    FRACTILE_AICORE explicit Ring(const Placement& start) : claim_(this, start), flags_(start.id), start_(start)
    {
        (Frame<MemoryAt<Link, Indices>, Tiles>::Check(), ...);
    }

    // Waits until the next slot is free, and gives its tiles to write. The sizes are none, for whole tiles; the rows
    // and the columns of every tile, as counts or spans; or for each tile a shape, or a matrix of that shape.
    template <class... Sizes>
    FRACTILE_AICORE auto Produce(const Sizes&... sizes)
    {
        const SlotSizes wanted = SizesFrom(sizes...);
        const uint32_t slot = flags_.AwaitFree();
        produced_[slot] = wanted;
        return SlotFor(slot, Owner::Producer, View<Indices, Tiles, true>(slot, wanted.ofTile[Indices])...);
    }

    // Waits until the oldest slot is full, and gives its tiles to read. Only another core must be told their sizes.
    template <class... Sizes>
    FRACTILE_AICORE auto Consume(const Sizes&... sizes)
    {
        static_assert(Link::kCrossesCores || sizeof...(Sizes) == 0,
                      "Consume: the ring knows the sizes that Produce was given on the same core; pass none");
        const uint32_t slot = flags_.AwaitFull();
        [[maybe_unused]] const SlotSizes known = Link::kCrossesCores ? SizesFrom(sizes...) : produced_[slot];
        return SlotFor(slot, Owner::Consumer, View<Indices, Tiles, false>(slot, known.ofTile[Indices])...);
    }

    // Produces a slot by copying a matrix into each tile, for a later Consume.
    template <class... Sources>
    FRACTILE_AICORE void Fill(const Sources&... sources)
    {
        static_assert(Link::kCubeProduces || !Link::kCrossesCores,
                      "Fill: a vector core has only its part of the rows; call Produce with the sizes of the whole");
        if constexpr (TakesSources<Sources...>()) {
            const auto slot = Produce(sources...);
            (kernel::Copy(slot.template get<Indices>(), sources), ...);
        }
    }

    // Fill and Consume in one. A tile with no pattern of its own gets the one that suits its source.
    template <class... Sources>
    FRACTILE_AICORE auto Load(const Sources&... sources)
    {
        if constexpr (TakesSources<Sources...>()) {
            const SlotSizes wanted = SizesFrom(sources...);
            const uint32_t index = flags_.AwaitFree();
            auto slot = SlotFor(index, Owner::Producer,
                                View<Indices, Tiles, true, PatternOf<Sources>>(index, wanted.ofTile[Indices])...);
            (kernel::Copy(slot.template get<Indices>(), sources), ...);
            slot.HandOver();
            return slot;
        } else {
            return Produce(); // never runs, but keeps the failed static_assert the only error
        }
    }

private:
    struct SlotSizes {
        Extents ofTile[sizeof...(Tiles) + 1]; // one more, since a ring may have no tiles
    };

    template <class... Sources>
    FRACTILE_AICORE static constexpr bool TakesSources()
    {
        constexpr bool takes = sizeof...(Sources) == sizeof...(Tiles) && (kIsTensor<Sources> && ...);
        static_assert(takes, "Load, Fill: pass one matrix for each tile of the slot");
        return takes;
    }

    template <class... Sizes>
    FRACTILE_AICORE static SlotSizes SizesFrom(const Sizes&... sizes)
    {
        SlotSizes wanted = {{{Tiles::kRows, Tiles::kColumns}...}};
        if constexpr (kAreRowsAndColumns<Sizes...>) {
            const Extents each = {detail::SpanOf(sizes).size...};
            ((wanted.ofTile[Indices] = each), ...);
        } else if constexpr (sizeof...(Sizes) == sizeof...(Tiles)) {
            ((wanted.ofTile[Indices] = detail::ExtentsOf(sizes)), ...);
        } else {
            static_assert(sizeof...(Sizes) == 0,
                          "Produce, Consume: pass nothing, or rows and columns, or a shape or a matrix for each tile");
        }
        (RequireRoom(Indices, wanted.ofTile[Indices], {Tiles::kRows, Tiles::kColumns}), ...);
        return wanted;
    }

    template <class... Matrices>
    FRACTILE_AICORE auto SlotFor(uint32_t slot, Owner owner, Matrices&&... matrices)
    {
        return Slot<SlotFlags<Link, Count>, Matrices...>(flags_, slot, owner, static_cast<Matrices&&>(matrices)...);
    }

    // At a link between cores, each vector core sees its own part of the rows.
    template <size_t Index, class Tile, bool Produces, class Source = Te::NDExtLayoutPtn>
    FRACTILE_AICORE auto View(uint32_t slot, Extents size) const
    {
        using Memory = MemoryAt<Link, Index>;
        using Place = Frame<Memory, Tile, Source>;
        constexpr size_t which = kIsPair ? Index : 0;
        constexpr uint64_t slotBytes = kBytes[which] / Count;
        constexpr bool onCube = Produces ? Link::kCubeProduces : Link::kCubeConsumes;
        const uint64_t at = start_.bytes[which] + slot * slotBytes + kBytesOf<which, Index>;
        if constexpr (kIsHalved && onCube) {
            static_assert(std::is_same_v<typename Place::Pattern, Te::NDExtLayoutPtn>,
                          "CubeToUb: its tiles are row-major");
            auto tensor = Place::TensorAt(at, size.rows + size.rows % 2, size.columns); // the hardware halves evenly
            return SharedTile<decltype(tensor)>{{tensor, size.rows, size.columns}};
        } else if constexpr (kIsHalved) {
            if (AscendC::GetSubBlockNum() != 2) {
                Refuse("Stages: CubeToUb shares each tile between two vector cores; mark the kernel __mix__(1, 2)");
            }
            return Place::MatrixAt(at, kernel::MyPart(size.rows).size, size.columns);
        } else if constexpr (Link::kCrossesCores && !onCube) {
            return Place::MatrixAt(at, size.rows, size.columns)(kernel::MyPart(size.rows), _);
        } else if constexpr (std::is_same_v<Memory, L0C> && Produces) {
            return kernel::MakeAccumulator(Place::MatrixAt(at, size.rows, size.columns));
        } else {
            return Place::MatrixAt(at, size.rows, size.columns);
        }
    }

    Claim claim_;
    SlotFlags<Link, Count> flags_;
    Placement start_;
    SlotSizes produced_[Count] = {};
};

} // namespace detail

// `Count` slots, each with one of every tile. `Where` is a Link, or a memory for its usual link.
// Alone, a ring starts at byte 0 of its memory and at id 0. Rings that would meet there belong in one Plan.
template <class Where, uint32_t Count, class... Tiles>
class Stages : public detail::Ring<detail::LinkOf<Where>, Count, std::index_sequence_for<Tiles...>, Tiles...> {
    using Ring = detail::Ring<detail::LinkOf<Where>, Count, std::index_sequence_for<Tiles...>, Tiles...>;
    using Budget = detail::Budget<Ring>;

public:
    static constexpr uint64_t kWorkspaceBytes = Budget::template kBytes<GM>; // for each block

    FRACTILE_AICORE Stages() : Ring({{Budget::NoWorkspace(), 0}, 0}) { Budget::Check(); }

    template <class T>
    FRACTILE_AICORE explicit Stages(T* workspace) : Ring({{Budget::ShareOfBlock(workspace), 0}, 0})
    {
        static_assert(std::is_same_v<typename Ring::LinkType::Memory, GM>,
                      "Stages: only a ring in GM takes a workspace");
        Budget::Check();
    }

    FRACTILE_AICORE explicit Stages(const detail::Placement& start) : Ring(start) {}
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel
