// Copies to and from the UB of a vector core. They keep the pattern and the type, and move one matrix.
#pragma once

#include <fractile/ops/copy_traits.hpp>
#include <fractile/ops/routing.hpp>

namespace fractile::ops {

template <Space From, Space To, Transfer transfer, Elements elements, Pattern... Kept>
using KeepingPattern = RoutingTable<From, To, Route<Kept, Kept, transfer, elements>...>;

using GmToUbRoutes = KeepingPattern<Space::GM, Space::UB, Transfer::GmToUb, Elements::All, Pattern::NDExt,
                                    Pattern::DNExt, Pattern::NZ, Pattern::ZN>;
using UbToGmRoutes =
    KeepingPattern<Space::UB, Space::GM, Transfer::UbToGm, Elements::All, Pattern::NDExt, Pattern::DNExt, Pattern::NZ>;
using UbToL1Routes = KeepingPattern<Space::UB, Space::L1, Transfer::BetweenUbAndL1, Elements::All, Pattern::NDExt,
                                    Pattern::DNExt, Pattern::NZ, Pattern::ZN>;
using L1ToUbRoutes = KeepingPattern<Space::L1, Space::UB, Transfer::BetweenUbAndL1, Elements::Any, Pattern::ND,
                                    Pattern::NDExt, Pattern::DN, Pattern::DNExt, Pattern::NZ>;
using UbToUbRoutes = KeepingPattern<Space::UB, Space::UB, Transfer::UbToUb, Elements::All, Pattern::NDExt,
                                    Pattern::DNExt, Pattern::NZ, Pattern::ZN>;

} // namespace fractile::ops

namespace AscendC::Te {
inline namespace FRACTILE_ARCH_NAMESPACE {

struct CopyGM2UB {
    using DefaultHolder = CopyGM2UBTraitDefault;
    using Routes = fractile::ops::GmToUbRoutes;

    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        FRACTILE_ROUTE_COPY("CopyGM2UB", false, "two tensors, dst and src", "GM", "UB",
                            "twice the same of NDExt, DNExt, NZ and ZN",
                            "a number type of 4 to 64 bits other than fp8_e8m0_t")
    }
};

struct CopyUB2GM {
    using DefaultHolder = CopyUB2GMTraitDefault;
    using Routes = fractile::ops::UbToGmRoutes;

    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        FRACTILE_ROUTE_COPY("CopyUB2GM", false, "two tensors, dst and src", "UB", "GM",
                            "twice the same of NDExt, DNExt and NZ",
                            "a number type of 4 to 64 bits other than fp8_e8m0_t")
    }
};

struct CopyUB2L1 {
    using DefaultHolder = CopyUB2L1TraitDefault;
    using Routes = fractile::ops::UbToL1Routes;

    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        FRACTILE_ROUTE_COPY("CopyUB2L1", false, "two tensors, dst and src", "UB", "L1",
                            "twice the same of NDExt, DNExt, NZ and ZN",
                            "a number type of 4 to 64 bits other than fp8_e8m0_t")
    }
};

// The cube core issues this one, and it reaches the first vector core only.
struct CopyL12UB {
    using DefaultHolder = CopyL12UBTraitDefault;
    using Routes = fractile::ops::L1ToUbRoutes;

    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        FRACTILE_ROUTE_COPY("CopyL12UB", false, "two tensors, dst and src", "L1", "UB",
                            "twice the same of ND, NDExt, DN, DNExt and NZ", "any type")
    }
};

struct CopyUB2UB {
    using DefaultHolder = CopyUB2UBTraitDefault;
    using Routes = fractile::ops::UbToUbRoutes;

    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        FRACTILE_ROUTE_COPY("CopyUB2UB", false, "two tensors, dst and src", "UB", "UB",
                            "twice the same of NDExt, DNExt, NZ and ZN",
                            "a number type of 4 to 64 bits other than fp8_e8m0_t")
    }
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC::Te
