// Copies from GM to L1.
#pragma once

#include <fractile/ops/copy_traits.hpp>
#include <fractile/ops/routing.hpp>

namespace fractile::ops {

// clang-format off
using GmToL1Routes = RoutingTable<Space::GM, Space::L1,
    Route<Pattern::ND,       Pattern::NZ,      Transfer::GmToFractals,      Elements::Packed>,
    Route<Pattern::NDExt,    Pattern::NZ,      Transfer::GmToFractals,      Elements::Packed>,
    Route<Pattern::DN,       Pattern::NZ,      Transfer::GmToFractals,      Elements::Standard>,
    Route<Pattern::DNExt,    Pattern::NZ,      Transfer::GmToFractals,      Elements::Standard>,
    Route<Pattern::DN,       Pattern::ZN,      Transfer::GmToFractals,      Elements::Packed>,
    Route<Pattern::DNExt,    Pattern::ZN,      Transfer::GmToFractals,      Elements::Packed>,
    Route<Pattern::ND,       Pattern::ZN,      Transfer::GmToFractals,      Elements::Standard>,
    Route<Pattern::NDExt,    Pattern::ZN,      Transfer::GmToFractals,      Elements::Standard>,
    Route<Pattern::NZ,       Pattern::NZ,      Transfer::GmToL1Strips,      Elements::All>,
    Route<Pattern::ZN,       Pattern::ZN,      Transfer::GmToL1Strips,      Elements::All>,
    Route<Pattern::ND,       Pattern::ND,      Transfer::GmToL1Rows,        Elements::All>,
    Route<Pattern::NDExt,    Pattern::NDExt,   Transfer::GmToL1Rows,        Elements::All>,
    Route<Pattern::ScaleAND, Pattern::ZZ,      Transfer::GmToScaleFractals, Elements::Scales>,
    Route<Pattern::ScaleADN, Pattern::ZZ,      Transfer::GmToScaleFractals, Elements::Scales>,
    Route<Pattern::ScaleBND, Pattern::NN,      Transfer::GmToScaleFractals, Elements::Scales>,
    Route<Pattern::ScaleBDN, Pattern::NN,      Transfer::GmToScaleFractals, Elements::Scales>,
    Route<Pattern::ZZ,       Pattern::ZZ,      Transfer::GmToL1Strips,      Elements::Scales>,
    Route<Pattern::NN,       Pattern::NN,      Transfer::GmToL1Strips,      Elements::Scales>,
    Route<Pattern::NHWC,     Pattern::NC1HWC0, Transfer::GmToChannelGroups, Elements::Standard>,
    Route<Pattern::NCHW,     Pattern::NC1HWC0, Transfer::GmToChannelGroups, Elements::Standard>,
    Route<Pattern::NC1HWC0,  Pattern::NC1HWC0, Transfer::GmToL1Image,       Elements::Standard>>;
// clang-format on

} // namespace fractile::ops

namespace AscendC::Te {
inline namespace FRACTILE_ARCH_NAMESPACE {

struct CopyGM2L1 {
    using DefaultHolder = CopyGM2L1TraitDefault;
    using Routes = fractile::ops::GmToL1Routes;

    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        FRACTILE_ROUTE_COPY("CopyGM2L1", false, "two tensors, dst and src", "GM", "L1",
                            "ND, NDExt, DN or DNExt -> NZ or ZN; ScaleAND or ScaleADN -> ZZ; ScaleBND or ScaleBDN -> "
                            "NN; NHWC or NCHW -> NC1HWC0; or twice the same of ND, NDExt, NZ, ZN, ZZ, NN and NC1HWC0",
                            "fp8_e8m0_t into ZZ and NN, and otherwise another number type of 8, 16 or 32 bits; 4 bits "
                            "need ND -> NZ, DN -> ZN or two equal patterns, and 64 bits two equal patterns")
    }
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC::Te
