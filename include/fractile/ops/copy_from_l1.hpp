// Loads from L1 to the buffers of the cube unit: operands, their scales, the bias and the quantisation parameters.
#pragma once

#include <fractile/isa/fields.hpp>
#include <fractile/ops/copy_traits.hpp>
#include <fractile/ops/routing.hpp>
#include <fractile/ops/scalar_bits.hpp>
#include <fractile/runtime/report.hpp>

namespace AscendC::Te {

// The patch matrix of an image has a row for each output pixel. Its columns run over (C1, filter row, filter column,
// C0).
template <class T>
struct Img2ColParams {
    fractile::Field16 mExtension = 0;
    fractile::Field16 kExtension = 0;
    uint8_t padList[4] = {}; // left, right, top, bottom
    uint8_t strideW = 1;
    uint8_t strideH = 1;
    uint8_t filterW = 1;
    uint8_t filterH = 1;
    uint8_t dilationFilterW = 1;
    uint8_t dilationFilterH = 1;
    bool filterSizeW = false; // adds 256 to filterW
    bool filterSizeH = false;
    bool transpose = false;
    bool fMatrixCtrl = false;
    T padValue = {};
};

} // namespace AscendC::Te

namespace fractile::ops {

// clang-format off
using L1ToL0ARoutes = RoutingTable<Space::L1, Space::L0A,
    Route<Pattern::NZ,      Pattern::NZ, Transfer::L1ToL0,      Elements::Packed>,
    Route<Pattern::ZN,      Pattern::NZ, Transfer::L1ToL0,      Elements::Packed>,
    Route<Pattern::NC1HWC0, Pattern::NZ, Transfer::L1ToPatches, Elements::Standard>,
    Route<Pattern::NZ,      Pattern::ZZ, Transfer::L1ToL0,      Elements::Packed>,
    Route<Pattern::ZN,      Pattern::ZZ, Transfer::L1ToL0,      Elements::Packed>,
    Route<Pattern::NC1HWC0, Pattern::ZZ, Transfer::L1ToPatches, Elements::Standard>>;

using L1ToL0BRoutes = RoutingTable<Space::L1, Space::L0B,
    Route<Pattern::ZN, Pattern::ZN, Transfer::L1ToL0, Elements::Packed>,
    Route<Pattern::NZ, Pattern::ZN, Transfer::L1ToL0, Elements::Packed>>;

using L1ToScaleARoutes = RoutingTable<Space::L1, Space::ScaleA,
    Route<Pattern::ZZ, Pattern::ZZ, Transfer::L1ToScaleBuffer, Elements::Scales>>;

using L1ToScaleBRoutes = RoutingTable<Space::L1, Space::ScaleB,
    Route<Pattern::NN, Pattern::NN, Transfer::L1ToScaleBuffer, Elements::Scales>>;

using L1ToBiasRoutes = RoutingTable<Space::L1, Space::Bias,
    Route<Pattern::ND,    Pattern::ND,    Transfer::L1ToBiasTable, Elements::Bias>,
    Route<Pattern::ND,    Pattern::NDExt, Transfer::L1ToBiasTable, Elements::Bias>,
    Route<Pattern::NDExt, Pattern::ND,    Transfer::L1ToBiasTable, Elements::Bias>,
    Route<Pattern::NDExt, Pattern::NDExt, Transfer::L1ToBiasTable, Elements::Bias>>;

using L1ToFixpipeRoutes = RoutingTable<Space::L1, Space::FixBuffer,
    Route<Pattern::ND,    Pattern::ND,    Transfer::L1ToFixpipeBuffer, Elements::Parameter>,
    Route<Pattern::NDExt, Pattern::NDExt, Transfer::L1ToFixpipeBuffer, Elements::Parameter>>;
// clang-format on

template <class... Args>
inline constexpr bool kEndsInWindow = false;
template <class Dst, class Src, class T>
inline constexpr bool kEndsInWindow<Dst, Src, Te::Img2ColParams<T>> = true;

template <class Dst, class Src, class T>
FRACTILE_KEEP_CALL_SITE void Move(Transfer transfer, const Dst& dst, const Src& src, const Te::Img2ColParams<T>& params)
{
    if (transfer != Transfer::L1ToPatches) {
        ops::Move(transfer, dst, src);
        return;
    }
    const uint8_t* pads = params.padList;
    const auto extent = [](const char* name, int64_t value) {
        return InRange("Copy", name, value, 0, UINT16_MAX) ? static_cast<uint32_t>(value) : 0;
    };
    const uint32_t filterH = params.filterH + (params.filterSizeH ? 256U : 0U);
    const uint32_t filterW = params.filterW + (params.filterSizeW ? 256U : 0U);
    IssuePatches("Copy", fractile::OperandOf(dst), fractile::OperandOf(src),
                 {{0, filterH, params.strideH, params.dilationFilterH, pads[2], pads[3]},
                  {0, filterW, params.strideW, params.dilationFilterW, pads[0], pads[1]},
                  extent("mExtension", params.mExtension),
                  extent("kExtension", params.kExtension),
                  params.transpose,
                  params.fMatrixCtrl,
                  kDataTypeOf<T>,
                  detail::ScalarBits(params.padValue)});
}

} // namespace fractile::ops

namespace AscendC::Te {
inline namespace FRACTILE_ARCH_NAMESPACE {

struct CopyL12L0A {
    using DefaultHolder = CopyL12L0ATraitDefault;
    using Routes = fractile::ops::L1ToL0ARoutes;

    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        FRACTILE_ROUTE_COPY("CopyL12L0A",
                            fractile::ops::kEndsInOrigin<Args...> || fractile::ops::kEndsInWindow<Args...>,
                            "two tensors, dst and src, and at most an origin (row, column) in a matrix src", "L1",
                            "L0A", "NZ, ZN or NC1HWC0 -> NZ, or -> ZZ on 2201",
                            "a number type of 8, 16 or 32 bits other than fp8_e8m0_t, or of 4 bits in a matrix")
    }
};

struct CopyL12L0AWith : CopyL12L0A {};

struct CopyL12L0B {
    using DefaultHolder = CopyL12L0BTraitDefault;
    using Routes = fractile::ops::L1ToL0BRoutes;

    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        FRACTILE_ROUTE_COPY("CopyL12L0B", fractile::ops::kEndsInOrigin<Args...>,
                            "two tensors, dst and src, and at most an origin (row, column) in src", "L1", "L0B",
                            "ZN or NZ -> ZN", "a number type of 4, 8, 16 or 32 bits other than fp8_e8m0_t")
    }
};

struct CopyL12L0ScaleA {
    using DefaultHolder = CopyL12L0ScaleATraitDefault;
    using Routes = fractile::ops::L1ToScaleARoutes;

    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        FRACTILE_ROUTE_COPY("CopyL12L0ScaleA", fractile::ops::kEndsInOrigin<Args...>,
                            "two tensors, dst and src, and at most an origin (row, column) in src", "L1", "L0ScaleA",
                            "ZZ -> ZZ", "fp8_e8m0_t")
    }
};

struct CopyL12L0ScaleB {
    using DefaultHolder = CopyL12L0ScaleBTraitDefault;
    using Routes = fractile::ops::L1ToScaleBRoutes;

    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        FRACTILE_ROUTE_COPY("CopyL12L0ScaleB", fractile::ops::kEndsInOrigin<Args...>,
                            "two tensors, dst and src, and at most an origin (row, column) in src", "L1", "L0ScaleB",
                            "NN -> NN", "fp8_e8m0_t")
    }
};

struct CopyL12BT {
    using DefaultHolder = CopyL12BTTraitDefault;
    using Routes = fractile::ops::L1ToBiasRoutes;

    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        FRACTILE_ROUTE_COPY("CopyL12BT", false, "two tensors, dst and src", "L1", "BIAS", "ND or NDExt -> ND or NDExt",
                            "half, bfloat16_t or float for a dst of float, and int32_t for a dst of int32_t")
    }
};

struct CopyL12FB {
    using DefaultHolder = CopyL12FBTraitDefault;
    using Routes = fractile::ops::L1ToFixpipeRoutes;

    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        FRACTILE_ROUTE_COPY("CopyL12FB", false, "two tensors, dst and src", "L1", "FIXBUF",
                            "ND -> ND or NDExt -> NDExt", "uint64_t")
    }
};

} // namespace FRACTILE_ARCH_NAMESPACE

template <class Holder, class T>
struct CopyTraits<CopyL12L0AWith, Holder, T>
    : fractile::detail::BoundCopyTraits<CopyL12L0AWith, Holder, Img2ColParams<T>> {
    using fractile::detail::BoundCopyTraits<CopyL12L0AWith, Holder, Img2ColParams<T>>::BoundCopyTraits;
};

template <class Holder>
struct CopyTraits<CopyL12L0A, Holder> : fractile::detail::HeldCopyTraits<CopyL12L0A, Holder> {
    template <class... Args>
    constexpr CopyTraits with(const Args&... /*args*/) const
    {
        static_assert(sizeof...(Args) == 0, "with: CopyL12L0A takes nothing, or one Img2ColParams");
        return {};
    }

    template <class T>
    constexpr CopyTraits<CopyL12L0AWith, Holder, T> with(const Img2ColParams<T>& params) const
    {
        return {params};
    }
};

} // namespace AscendC::Te
