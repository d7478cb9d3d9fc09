// One slot of a ring, held by its producer or by its consumer. It passes to the other when its scope ends.
#pragma once

#include <fractile/kernel/copy.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {
namespace detail {

// Lets a class derive from several parts, of which some have one type.
template <size_t Index, class Part>
struct Numbered : Part {
    template <class Argument>
    FRACTILE_AICORE Numbered(int /*notACopy*/, Argument&& argument) : Part(static_cast<Argument&&>(argument))
    {
    }
};

template <size_t Index, class Part>
FRACTILE_AICORE Part& PartAt(Numbered<Index, Part>& part)
{
    return part;
}

template <size_t Index, class Part>
FRACTILE_AICORE const Part& PartAt(const Numbered<Index, Part>& part)
{
    return part;
}

template <class Indices, class... Parts>
struct NumberedParts;

template <size_t... Indices, class... Parts>
struct NumberedParts<std::index_sequence<Indices...>, Parts...> : Numbered<Indices, Parts>... {
    template <class... Arguments>
    FRACTILE_AICORE explicit NumberedParts(int /*notACopy*/, Arguments&&... arguments)
        : Numbered<Indices, Parts>(0, static_cast<Arguments&&>(arguments))...
    {
    }

    template <size_t Index>
    FRACTILE_AICORE auto& get()
    {
        return detail::PartAt<Index>(*this);
    }

    template <size_t Index>
    FRACTILE_AICORE const auto& get() const
    {
        return detail::PartAt<Index>(*this);
    }
};

// The parts side by side, for a structured binding.
template <class... Parts>
using PartList = NumberedParts<std::index_sequence_for<Parts...>, Parts...>;

template <size_t Index, class Whole>
using PartType = std::remove_reference_t<decltype(std::declval<Whole&>().template get<Index>())>;

enum class Owner : uint8_t { Producer, Consumer, Nobody };

} // namespace detail

// A slot of one tile is that tile's matrix. A slot of several gives them to a structured binding.
template <class SlotFlags, class... Matrices>
class [[nodiscard]] Slot : public detail::PartList<Matrices...> {
    using Tiles = detail::PartList<Matrices...>;

public:
    FRACTILE_AICORE Slot(SlotFlags& flags, uint32_t index, detail::Owner owner, Matrices&&... matrices)
        : Tiles(0, static_cast<Matrices&&>(matrices)...), flags_(flags), index_(index), owner_(owner)
    {
    }

    FRACTILE_AICORE Slot(Slot&& other) noexcept
        : Tiles(static_cast<Tiles&&>(other)), flags_(other.flags_), index_(other.index_), owner_(other.owner_)
    {
        other.owner_ = detail::Owner::Nobody;
    }

    FRACTILE_AICORE ~Slot() { Release(); }

    FRACTILE_AICORE uint32_t Index() const { return index_; }
    FRACTILE_AICORE bool IsBeingProduced() const { return owner_ == detail::Owner::Producer; }

    // What the end of the scope does: a producer says that the slot is full, and a consumer that it is free.
    FRACTILE_AICORE void Release() const
    {
        if (owner_ == detail::Owner::Producer) {
            flags_.Fill(index_);
        } else if (owner_ == detail::Owner::Consumer) {
            flags_.Free(index_);
        }
        owner_ = detail::Owner::Nobody;
    }

    // The producer has finished, and the owner of this object goes on as the consumer.
    FRACTILE_AICORE void HandOver() const
    {
        static_assert(!SlotFlags::kCrossesCores,
                      "Load, Store, HandOver: the two ends of this ring are on different cores; call Produce or Fill "
                      "on one, and Consume on the other");
        if (!IsBeingProduced()) {
            detail::Refuse("Store, HandOver: the slot is not its producer's; one from Produce is handed over once");
        }
        if (flags_.NextToConsume() != index_) {
            detail::Refuse("Load, Store, HandOver: an earlier slot of the ring is still waiting; Consume it first");
        }
        flags_.Fill(index_);
        flags_.AwaitFull();
        owner_ = detail::Owner::Consumer;
    }

    // Hands over, copies the tile to `dst` as Copy does, and frees the slot.
    template <class Holder = void, class Dst, class... Quant>
    FRACTILE_AICORE void Store(const Dst& dst, const Quant&... quant) const
    {
        static_assert(sizeof...(Matrices) == 1, "Store: the slot must have one tile; call HandOver, and Copy each");
        HandOver();
        kernel::Copy<Holder>(dst, this->template get<0>(), quant...);
        Release();
    }

private:
    SlotFlags& flags_;
    uint32_t index_;
    mutable detail::Owner owner_;
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel

template <class SlotFlags, class... Matrices>
struct std::tuple_size<fractile::kernel::Slot<SlotFlags, Matrices...>> {
    static constexpr size_t value = sizeof...(Matrices);
};

template <size_t Index, class SlotFlags, class... Matrices>
struct std::tuple_element<Index, fractile::kernel::Slot<SlotFlags, Matrices...>> {
    using type = fractile::kernel::detail::PartType<Index, fractile::kernel::Slot<SlotFlags, Matrices...>>;
};
