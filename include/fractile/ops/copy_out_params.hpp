// What configures a copy out of L0C: a trait at compile time, and parameters at run time.
#pragma once

#include <cstdint>

namespace AscendC::Te {

// HYBRID is for hifloat8_t results.
enum class RoundMode : uint8_t { DEFAULT = 0, HYBRID };

enum DualDstMode : uint8_t { DUAL_DST_DISABLE = 0, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

} // namespace AscendC::Te

namespace fractile::detail {

struct CopyOutTrait {
    constexpr CopyOutTrait() = default;
    constexpr CopyOutTrait(AscendC::Te::RoundMode rounding, bool relu, bool channelSplit)
        : roundMode(rounding), enableRelu(relu), enableChannelSplit(channelSplit)
    {
    }

    AscendC::Te::RoundMode roundMode = AscendC::Te::RoundMode::DEFAULT;
    bool enableRelu = false;
    bool enableChannelSplit = false;
};

struct SplittingCopyOutTrait : CopyOutTrait {
    constexpr SplittingCopyOutTrait() = default;
    constexpr SplittingCopyOutTrait(AscendC::Te::RoundMode rounding, bool relu, bool channelSplit,
                                    AscendC::Te::DualDstMode split)
        : CopyOutTrait(rounding, relu, channelSplit), dualDstCtl(split)
    {
    }

    AscendC::Te::DualDstMode dualDstCtl = AscendC::Te::DUAL_DST_DISABLE;
};

} // namespace fractile::detail

namespace AscendC::Te {

struct CopyL0C2GMTrait : fractile::detail::CopyOutTrait {
    using CopyOutTrait::CopyOutTrait;
};

struct CopyL0C2L1Trait : fractile::detail::CopyOutTrait {
    using CopyOutTrait::CopyOutTrait;
};

struct CopyL0C2UBTrait : fractile::detail::SplittingCopyOutTrait {
    using SplittingCopyOutTrait::SplittingCopyOutTrait;
};

// The older name, which no operation asks for.
struct FixpipeTrait : fractile::detail::SplittingCopyOutTrait {
    using SplittingCopyOutTrait::SplittingCopyOutTrait;
};

inline constexpr CopyL0C2GMTrait DEFAULT_COPY_L0C2GM_TRAIT = {};
inline constexpr CopyL0C2L1Trait DEFAULT_COPY_L0C2L1_TRAIT = {};
inline constexpr CopyL0C2UBTrait DEFAULT_COPY_L0C2UB_TRAIT = {};

struct CopyL0C2GMTraitDefault {
    using TraitType = CopyL0C2GMTrait;
    static constexpr const TraitType value = DEFAULT_COPY_L0C2GM_TRAIT;
};

struct CopyL0C2L1TraitDefault {
    using TraitType = CopyL0C2L1Trait;
    static constexpr const TraitType value = DEFAULT_COPY_L0C2L1_TRAIT;
};

struct CopyL0C2UBTraitDefault {
    using TraitType = CopyL0C2UBTrait;
    static constexpr const TraitType value = DEFAULT_COPY_L0C2UB_TRAIT;
};

struct FixpipeParams {
    constexpr FixpipeParams() = default;
    constexpr FixpipeParams(uint8_t flag, bool secondVectorCore = false) : unitFlag(flag), subBlockId(secondVectorCore)
    {
    }

    uint8_t unitFlag = 0;
    bool subBlockId = false; // whose UB receives a copy that is not split
};

inline constexpr FixpipeParams DEFAULT_FIXPIPE_PARAMS = {};

} // namespace AscendC::Te
