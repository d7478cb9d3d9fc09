// The traits of the copies that do not start in L0C, and their default holders. None changes what a copy does.
#pragma once

#include <fractile/layout/traits.hpp>

namespace fractile::detail {

template <class Trait, const Trait& Value>
struct HolderOf {
    using TraitType = Trait;
    static constexpr const TraitType value = Value;
};

} // namespace fractile::detail

namespace AscendC::Te {

struct DataCopyTrait {};

struct CopyGM2L1Trait {};
inline constexpr CopyGM2L1Trait DEFAULT_COPY_GM_TO_L1_TRAIT;
struct CopyGM2L1TraitDefault : fractile::detail::HolderOf<CopyGM2L1Trait, DEFAULT_COPY_GM_TO_L1_TRAIT> {};

struct CopyL12BTTrait {};
inline constexpr CopyL12BTTrait DEFAULT_COPY_L1_BT_TRAIT;
struct CopyL12BTTraitDefault : fractile::detail::HolderOf<CopyL12BTTrait, DEFAULT_COPY_L1_BT_TRAIT> {};

struct CopyL12FBTrait {};
inline constexpr CopyL12FBTrait DEFAULT_COPY_L1_FB_TRAIT;
struct CopyL12FBTraitDefault : fractile::detail::HolderOf<CopyL12FBTrait, DEFAULT_COPY_L1_FB_TRAIT> {};

struct CopyL12UBTrait {};
inline constexpr CopyL12UBTrait DEFAULT_COPY_L1_TO_UB_TRAIT;
struct CopyL12UBTraitDefault : fractile::detail::HolderOf<CopyL12UBTrait, DEFAULT_COPY_L1_TO_UB_TRAIT> {};

struct CopyGM2UBTrait {};
inline constexpr CopyGM2UBTrait DEFAULT_COPY_GM_TO_UB_TRAIT;
struct CopyGM2UBTraitDefault : fractile::detail::HolderOf<CopyGM2UBTrait, DEFAULT_COPY_GM_TO_UB_TRAIT> {};

struct CopyUB2GMTrait {};
inline constexpr CopyUB2GMTrait DEFAULT_COPY_UB_TO_GM_TRAIT;
struct CopyUB2GMTraitDefault : fractile::detail::HolderOf<CopyUB2GMTrait, DEFAULT_COPY_UB_TO_GM_TRAIT> {};

struct CopyUB2L1Trait {};
inline constexpr CopyUB2L1Trait DEFAULT_COPY_UB_TO_L1_TRAIT;
struct CopyUB2L1TraitDefault : fractile::detail::HolderOf<CopyUB2L1Trait, DEFAULT_COPY_UB_TO_L1_TRAIT> {};

struct CopyUB2UBTrait {};
inline constexpr CopyUB2UBTrait DEFAULT_COPY_UB_TO_UB_TRAIT;
struct CopyUB2UBTraitDefault : fractile::detail::HolderOf<CopyUB2UBTrait, DEFAULT_COPY_UB_TO_UB_TRAIT> {};

// Older kernels spell these four as LoadDataTrait, and give them a `transposed` flag.
using CopyL12L0ATrait = LoadDataTrait;
inline constexpr CopyL12L0ATrait DEFAULT_COPY_L1_TO_L0A_TRAIT;
struct CopyL12L0ATraitDefault : fractile::detail::HolderOf<CopyL12L0ATrait, DEFAULT_COPY_L1_TO_L0A_TRAIT> {};

using CopyL12L0BTrait = LoadDataTrait;
inline constexpr CopyL12L0BTrait DEFAULT_COPY_L1_TO_L0B_TRAIT;
struct CopyL12L0BTraitDefault : fractile::detail::HolderOf<CopyL12L0BTrait, DEFAULT_COPY_L1_TO_L0B_TRAIT> {};

using CopyL12L0ScaleATrait = LoadDataTrait;
inline constexpr CopyL12L0ScaleATrait DEFAULT_COPY_L1_TO_L0SCALEA_TRAIT;
struct CopyL12L0ScaleATraitDefault
    : fractile::detail::HolderOf<CopyL12L0ScaleATrait, DEFAULT_COPY_L1_TO_L0SCALEA_TRAIT> {};

using CopyL12L0ScaleBTrait = LoadDataTrait;
inline constexpr CopyL12L0ScaleBTrait DEFAULT_COPY_L1_TO_L0SCALEB_TRAIT;
struct CopyL12L0ScaleBTraitDefault
    : fractile::detail::HolderOf<CopyL12L0ScaleBTrait, DEFAULT_COPY_L1_TO_L0SCALEB_TRAIT> {};

} // namespace AscendC::Te
