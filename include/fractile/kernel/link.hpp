// A link is a memory, the pipe that writes it and the pipe that reads it. Its flags follow from those.
#pragma once

#include <fractile/kernel/prelude.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {

// L0A and L0B as one memory: the first tile of a slot lies in L0A, the second in L0B, and one flag guards both.
struct L0 {};

namespace detail {

// Whether this end of a link is on the cube core. Both kinds of core have MTE2 and S, so for those the memory decides,
// or in GM the `other` end, since a link in GM always joins the two kinds.
template <class Memory>
FRACTILE_AICORE constexpr bool IsOnCube(pipe_t pipe, pipe_t other)
{
    if (pipe == PIPE_MTE2 || pipe == PIPE_S) {
        return std::is_same_v<Memory, GM> ? other == PIPE_V || other == PIPE_MTE3 : !std::is_same_v<Memory, UB>;
    }
    return pipe != PIPE_V && pipe != PIPE_MTE3;
}

// On a card the macro is no expression, and only fits after an `if`.
FRACTILE_AICORE bool RunsOnCube()
{
    bool onCube = false;
    if ASCEND_IS_AIC {
        onCube = true;
    }
    return onCube;
}

inline constexpr uint32_t kEventIds = 6;      // of 8 for each pair of pipes; the vendor keeps the last two
inline constexpr uint32_t kCrossCoreIds = 11; // SyncAll uses those from 11 on
inline constexpr uint32_t kCrossCorePool = UINT32_MAX;

} // namespace detail

template <class MemoryType, pipe_t Producer, pipe_t Consumer>
struct Link {
    using Memory = MemoryType;
    static constexpr pipe_t kProducer = Producer;
    static constexpr pipe_t kConsumer = Consumer;
    static constexpr bool kCubeProduces = detail::IsOnCube<Memory>(Producer, Consumer);
    static constexpr bool kCubeConsumes = detail::IsOnCube<Memory>(Consumer, Producer);
    static constexpr bool kCrossesCores = kCubeProduces != kCubeConsumes;

    // Links between the same two pipes share their flag ids, and so do all links between cores. This number names that
    // pool of ids. A slot uses its id in both directions.
    static constexpr uint32_t kPool = kCrossesCores         ? detail::kCrossCorePool
                                      : Producer < Consumer ? Producer * 256U + Consumer
                                                            : Consumer * 256U + Producer;

    static_assert(Std::is_one_of_v<Memory, GM, UB, L1, L0, L0A, L0B, L0C, BIAS>,
                  "Stages, Link: the memory must be GM, UB, L1, L0, L0A, L0B, L0C or BIAS");
    static_assert(Producer != PIPE_ALL && Consumer != PIPE_ALL, "Link: each pipe must be a single one, not PIPE_ALL");
    static_assert(kCrossesCores || !std::is_same_v<Memory, GM>,
                  "Stages, Link: a ring in GM leads from one kind of core to the other; name it CubeToVector or "
                  "VectorToCube");
};

using UbIn = Link<UB, PIPE_MTE2, PIPE_V>;
using UbOut = Link<UB, PIPE_V, PIPE_MTE3>;
using UbScratch = Link<UB, PIPE_V, PIPE_V>;        // one pipe is in order, so it has no flags
using L1ToFixpipe = Link<L1, PIPE_MTE2, PIPE_FIX>; // for quantisation parameters
using CubeToVector = Link<GM, PIPE_FIX, PIPE_MTE2>;
using VectorToCube = Link<GM, PIPE_MTE3, PIPE_MTE2>;
using CubeToUb = Link<UB, PIPE_FIX, PIPE_V>;       // on 3510
using VectorToL1 = Link<L1, PIPE_MTE3, PIPE_MTE1>; // on 3510

namespace detail {

// A bare memory stands for its usual link.
template <class Memory>
struct UsualLink {
    static constexpr bool kFetched = Std::is_one_of_v<Memory, L1, UB>;
    static constexpr bool kSummed = std::is_same_v<Memory, L0C>;
    static constexpr pipe_t kReader = std::is_same_v<Memory, UB> ? PIPE_V : PIPE_MTE1;
    using type = Link<Memory,
                      kFetched  ? PIPE_MTE2
                      : kSummed ? PIPE_M
                                : PIPE_MTE1,
                      kFetched  ? kReader
                      : kSummed ? PIPE_FIX
                                : PIPE_M>;
};

template <class Memory, pipe_t Producer, pipe_t Consumer>
struct UsualLink<Link<Memory, Producer, Consumer>> {
    using type = Link<Memory, Producer, Consumer>;
};

template <class Where>
using LinkOf = typename UsualLink<Where>::type;

// The flags of a ring. Each slot has one that says "full" and one that says "free", and all start out free.
template <class LinkType, uint32_t Count>
class SlotFlags {
public:
    static constexpr bool kCrossesCores = LinkType::kCrossesCores;

    FRACTILE_AICORE explicit SlotFlags(uint32_t firstId) : firstId_(firstId)
    {
        if (RunsOnCube() == LinkType::kCubeConsumes) {
            for (uint32_t slot = 0; slot < Count; ++slot) {
                Free(slot);
            }
        }
    }

    SlotFlags(const SlotFlags&) = delete;
    SlotFlags& operator=(const SlotFlags&) = delete;

    // A flag that is left set would be found by the next kernel.
    FRACTILE_AICORE ~SlotFlags()
    {
        if (RunsOnCube() == LinkType::kCubeProduces) {
            for (uint32_t slot = 0; slot < Count; ++slot) {
                Wait<kConsumer, kProducer>(slot);
            }
        }
    }

    FRACTILE_AICORE uint32_t AwaitFree()
    {
        RequireKind(LinkType::kCubeProduces, "produces");
        Wait<kConsumer, kProducer>(toProduce_);
        return Advance(toProduce_);
    }

    FRACTILE_AICORE uint32_t AwaitFull()
    {
        RequireKind(LinkType::kCubeConsumes, "consumes");
        Wait<kProducer, kConsumer>(toConsume_);
        return Advance(toConsume_);
    }

    FRACTILE_AICORE void Fill(uint32_t slot) { Set<kProducer, kConsumer>(slot); }
    FRACTILE_AICORE void Free(uint32_t slot) { Set<kConsumer, kProducer>(slot); }

    FRACTILE_AICORE uint32_t NextToConsume() const { return toConsume_; }

private:
    static constexpr pipe_t kProducer = LinkType::kProducer;
    static constexpr pipe_t kConsumer = LinkType::kConsumer;
    static constexpr uint8_t kWithinBlock = 2; // the mode of a cross-core flag between a cube core and its vector cores

    FRACTILE_AICORE static uint32_t Advance(uint32_t& cursor)
    {
        const uint32_t slot = cursor;
        cursor = (slot + 1) % Count;
        return slot;
    }

    FRACTILE_AICORE static void RequireKind([[maybe_unused]] bool cube, [[maybe_unused]] CallName verb)
    {
        if constexpr (LinkType::kCrossesCores) {
            if (RunsOnCube() != cube) {
                Refuse("Stages: a %s core %s a slot, which in this ring is the other kind's work; put the call under "
                       "`if ASCEND_IS_%s`",
                       cube ? "vector" : "cube", verb, cube ? "AIC" : "AIV");
            }
        }
    }

    template <pipe_t From, pipe_t To>
    FRACTILE_AICORE void Set([[maybe_unused]] uint32_t slot) const
    {
        if constexpr (LinkType::kCrossesCores) {
            AscendC::CrossCoreSetFlag<kWithinBlock, From>(firstId_ + slot);
        } else if constexpr (From != To) {
            AscendC::TQueSync<From, To>().SetFlag(firstId_ + slot);
        }
    }

    template <pipe_t From, pipe_t To>
    FRACTILE_AICORE void Wait([[maybe_unused]] uint32_t slot) const
    {
        if constexpr (LinkType::kCrossesCores) {
            AscendC::CrossCoreWaitFlag<kWithinBlock, To>(firstId_ + slot);
        } else if constexpr (From != To) {
            AscendC::TQueSync<From, To>().WaitFlag(firstId_ + slot);
        }
    }

    uint32_t firstId_;
    uint32_t toProduce_ = 0;
    uint32_t toConsume_ = 0;
};

} // namespace detail
} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel
