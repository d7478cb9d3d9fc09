// Several rings, laid one after another in each memory and in each pool of ids, at compile time.
#pragma once

#include <fractile/kernel/stages.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {

// Bytes and ids that a plan leaves to the kernel's own code.
template <class Where, uint64_t Bytes, uint32_t Ids = 0>
class Reserved {
public:
    using LinkType = detail::LinkOf<Where>;

private:
    using Memory = typename LinkType::Memory;
    static constexpr uint64_t kUnit = Std::is_one_of_v<Memory, UB, L1> ? 32 : std::is_same_v<Memory, BIAS> ? 64 : 512;
    static constexpr uint64_t kRounded = (Bytes + kUnit - 1) / kUnit * kUnit;

public:
    static constexpr uint64_t kBytes[2] = {kRounded, std::is_same_v<Memory, L0> ? kRounded : 0};
    static constexpr uint32_t kIds = Ids;

    FRACTILE_AICORE explicit Reserved(const detail::Placement& start) : start_(start) {}

    // Of the link L0, the argument 1 asks about L0B.
    FRACTILE_AICORE uint64_t FirstByte(size_t which = 0) const { return start_.bytes[which]; }
    FRACTILE_AICORE int32_t FirstId() const { return static_cast<int32_t>(start_.id); }

private:
    detail::Placement start_;
};

// auto [first, second] = Plan<Stages<...>, Stages<...>>();
template <class... Parts>
class Plan : public detail::PartList<Parts...> {
    using Budget = detail::Budget<Parts...>;
    using Order = std::index_sequence_for<Parts...>;

public:
    static constexpr uint64_t kWorkspaceBytes = Budget::template kBytes<GM>; // for each block

    FRACTILE_AICORE Plan() : Plan(Order{}, Budget::NoWorkspace()) {}

    template <class T>
    FRACTILE_AICORE explicit Plan(T* workspace) : Plan(Order{}, Budget::ShareOfBlock(workspace))
    {
    }

private:
    template <size_t... Indices>
    FRACTILE_AICORE Plan(std::index_sequence<Indices...> order, uint64_t workspace)
        : detail::PartList<Parts...>(0, StartOf<Indices, typename Parts::LinkType>(order, workspace)...)
    {
        Budget::Check();
    }

    // What the parts before number `Index` have taken.
    template <size_t Index, class LinkType, size_t... Indices>
    FRACTILE_AICORE static detail::Placement StartOf(std::index_sequence<Indices...> /*order*/, uint64_t workspace)
    {
        using First = detail::MemoryAt<LinkType, 0>;
        constexpr uint64_t first = ((Indices < Index ? detail::kBytesIn<Parts, First> : 0) + ...);
        constexpr uint64_t second = ((Indices < Index ? detail::kBytesIn<Parts, L0B> : 0) + ...);
        constexpr uint32_t id = ((Indices < Index ? detail::kIdsIn<Parts, LinkType::kPool> : 0) + ...);
        return {{first + (std::is_same_v<First, GM> ? workspace : 0), second}, id};
    }
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel

template <class... Parts>
struct std::tuple_size<fractile::kernel::Plan<Parts...>> {
    static constexpr size_t value = sizeof...(Parts);
};

template <size_t Index, class... Parts>
struct std::tuple_element<Index, fractile::kernel::Plan<Parts...>> {
    using type = fractile::kernel::detail::PartType<Index, fractile::kernel::Plan<Parts...>>;
};
