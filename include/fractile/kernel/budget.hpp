// The bytes and the flag ids that a chip has, and the compile errors of rings that need more.
#pragma once

#include <fractile/kernel/link.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {
namespace detail {

// Where the bytes and the ids of a ring start. Only the link L0 has a second memory.
struct Placement {
    uint64_t bytes[2];
    uint32_t id;
};

// The memory of tile `Which` of a slot.
template <class LinkType, size_t Which>
using MemoryAt = std::conditional_t<std::is_same_v<typename LinkType::Memory, L0>,
                                    std::conditional_t<Which == 0, L0A, L0B>, typename LinkType::Memory>;

// The sizes are 0 while the vendor's compiler reads a file for the host.
template <class Memory>
inline constexpr uint64_t kCapacity = ASC_L1_SIZE == 0              ? UINT64_MAX
                                      : std::is_same_v<Memory, UB>  ? ASC_UB_SIZE
                                      : std::is_same_v<Memory, L1>  ? ASC_L1_SIZE
                                      : std::is_same_v<Memory, L0A> ? ASC_L0A_SIZE
                                      : std::is_same_v<Memory, L0B> ? ASC_L0B_SIZE
                                      : std::is_same_v<Memory, L0C> ? ASC_L0C_SIZE
                                                                    : ASC_BT_SIZE;

// The text of a static_assert is a literal, so the figures are arguments, which compilers print with the comparison.
template <class Memory, uint64_t BytesNeeded, uint64_t BytesOnChip = kCapacity<Memory>>
FRACTILE_AICORE constexpr auto RequireBytes()
{
#define FRACTILE_REQUIRE_BYTES(Name)                                                                                   \
    if constexpr (std::is_same_v<Memory, Name>) {                                                                      \
        static_assert(BytesNeeded <= BytesOnChip,                                                                      \
                      "Stages: the tiles need more bytes than " #Name " has; take smaller tiles or fewer slots");      \
    }
    FRACTILE_REQUIRE_BYTES(UB)
    FRACTILE_REQUIRE_BYTES(L1)
    FRACTILE_REQUIRE_BYTES(L0A)
    FRACTILE_REQUIRE_BYTES(L0B)
    FRACTILE_REQUIRE_BYTES(L0C)
    FRACTILE_REQUIRE_BYTES(BIAS)
#undef FRACTILE_REQUIRE_BYTES
}

template <uint32_t Pool, uint32_t IdsNeeded, uint32_t IdsOnChip = Pool == kCrossCorePool ? kCrossCoreIds : kEventIds>
FRACTILE_AICORE constexpr auto RequireIds()
{
    static_assert(IdsNeeded <= IdsOnChip,
                  "Stages: the slots need more ids than there are, which is 6 between two pipes and 11 between cores; "
                  "take fewer slots, or put several tiles into one");
}

// `Part` is anything with a LinkType, kBytes for each of its two memories, and kIds.
template <class Part, class Memory>
inline constexpr uint64_t kBytesIn = std::is_same_v<Memory, MemoryAt<typename Part::LinkType, 0>>   ? Part::kBytes[0]
                                     : std::is_same_v<Memory, MemoryAt<typename Part::LinkType, 1>> ? Part::kBytes[1]
                                                                                                    : 0;

template <class Part, uint32_t Pool>
inline constexpr uint32_t kIdsIn = Part::LinkType::kPool == Pool ? Part::kIds : 0;

template <class... Parts>
struct Budget {
    template <class Memory>
    static constexpr uint64_t kBytes = (kBytesIn<Parts, Memory> + ... + 0);
    template <uint32_t Pool>
    static constexpr uint32_t kIds = (kIdsIn<Parts, Pool> + ... + 0);

    FRACTILE_AICORE static constexpr auto Check()
    {
        (RequireBytes<MemoryAt<typename Parts::LinkType, 0>, kBytes<MemoryAt<typename Parts::LinkType, 0>>>(), ...);
        RequireBytes<L0B, kBytes<L0B>>();
        (RequireIds<Parts::LinkType::kPool, kIds<Parts::LinkType::kPool>>(), ...);
    }

    FRACTILE_AICORE static constexpr uint64_t NoWorkspace()
    {
        static_assert(kBytes<GM> == 0, "Stages, Plan: a ring in GM needs a workspace as the constructor's argument, "
                                       "with kWorkspaceBytes for each block");
        return 0;
    }

    template <class T>
    FRACTILE_AICORE static uint64_t ShareOfBlock(T* workspace)
    {
        return reinterpret_cast<uint64_t>(workspace) + AscendC::GetBlockIdx() / AscendC::GetSubBlockNum() * kBytes<GM>;
    }
};

} // namespace detail
} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel
