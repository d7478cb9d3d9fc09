// Which copies out of L0C compile, and the one error that each of the others gives.
#pragma once

#include <fractile/arch/quant_choice.hpp>
#include <fractile/isa/cube.hpp>
#include <fractile/ops/copy_out_params.hpp>
#include <fractile/ops/operand.hpp>

namespace fractile::detail {

// What the types of a call tell.
struct CopyOutFacts {
    Space route;
    TensorFacts dst;
    TensorFacts src;
    bool srcIsAccumulator;
    QuantKind quantKind;
    TensorFacts quant;
    SplittingCopyOutTrait trait;

    constexpr bool Hybrid() const { return trait.roundMode == Te::RoundMode::HYBRID; }
    constexpr QuantMode_t Mode() const { return QuantModeFor(src.type, dst.type, quantKind, Hybrid()); }

    constexpr isa::Fixpipe::Format Format() const
    {
        if (dst.pattern == Pattern::NZ || dst.pattern == Pattern::NC1HWC0) {
            return isa::Fixpipe::Format::NZ;
        }
        const bool rowMajor = EnumSet<Pattern>{Pattern::ND, Pattern::NDExt, Pattern::NHWC}.Has(dst.pattern);
        return rowMajor ? isa::Fixpipe::Format::ND : isa::Fixpipe::Format::DN;
    }
};

enum class CopyOutFault : uint8_t {
    None,
    NoRoute,
    NoRouteToUb,
    SrcLocation,
    SrcLayout,
    SrcType,
    NotInGm,
    NotInUb,
    NotInL1,
    GmPattern,
    UbPattern,
    L1Pattern,
    TooWideForL1,
    NoColumnMajor,
    QuantTensor,
    QuantOfImage,
    QuantBatch,
    Hybrid,
    NeedsQuant,
    TakesNoQuant,
    TypePair,
    NoMode,
    ChannelSplit,
    SplitPattern,
};

constexpr CopyOutFault FaultInDestination(const Architecture& architecture, const CopyOutFacts& call)
{
    using Fault = CopyOutFault;
    constexpr EnumSet<Pattern> matrices = {Pattern::ND, Pattern::NDExt, Pattern::DN, Pattern::DNExt, Pattern::NZ};
    const TensorFacts& dst = call.dst;
    if (!dst.isTensor || dst.space != call.route) {
        return call.route == Space::GM ? Fault::NotInGm : call.route == Space::UB ? Fault::NotInUb : Fault::NotInL1;
    }
    if (call.route == Space::GM && !(dst.wellFormed && (matrices.Has(dst.pattern) || IsImagePattern(dst.pattern)))) {
        return Fault::GmPattern;
    }
    if (call.route == Space::UB && !(dst.wellFormed && matrices.Has(dst.pattern))) {
        return Fault::UbPattern;
    }
    if (call.route == Space::L1 && !(dst.wellFormed && dst.pattern == Pattern::NZ)) {
        return Fault::L1Pattern;
    }
    if (call.Format() == isa::Fixpipe::Format::DN && !architecture.cube.storesColumnMajor) {
        return Fault::NoColumnMajor;
    }
    return Fault::None;
}

constexpr CopyOutFault FaultInQuant(const CopyOutFacts& call)
{
    using Fault = CopyOutFault;
    const TensorFacts& quant = call.quant;
    if (call.quantKind != QuantKind::None && (call.dst.pattern == Pattern::NHWC || call.dst.pattern == Pattern::NCHW)) {
        return Fault::QuantOfImage;
    }
    if (call.quantKind != QuantKind::Vector) {
        return Fault::None;
    }
    const bool isRow = quant.wellFormed && (quant.pattern == Pattern::ND || quant.pattern == Pattern::NDExt);
    if (quant.space != Space::L1 || quant.type != DataType::UInt64 || !isRow) {
        return Fault::QuantTensor;
    }
    const bool batchesAgree = call.src.batched == call.dst.batched && (call.src.batched || !quant.batched);
    return batchesAgree ? Fault::None : Fault::QuantBatch;
}

constexpr CopyOutFault FaultInConversion(const Architecture& architecture, const CopyOutFacts& call)
{
    using Fault = CopyOutFault;
    switch (ChooseQuantMode(architecture, call.src.type, call.dst.type, call.quantKind, call.Hybrid()).obstacle) {
    case QuantObstacle::None: return Fault::None;
    case QuantObstacle::NotASum: return Fault::SrcType;
    case QuantObstacle::NotOnChip: return Fault::NoMode;
    case QuantObstacle::Hybrid: return Fault::Hybrid;
    case QuantObstacle::NeedsQuant: return Fault::NeedsQuant;
    case QuantObstacle::TakesNoQuant: return Fault::TakesNoQuant;
    default: return Fault::TypePair;
    }
}

constexpr CopyOutFault FaultIn(const Architecture& architecture, const CopyOutFacts& call)
{
    using Fault = CopyOutFault;
    if (!architecture.RunsKernels()) {
        return Fault::NoRoute;
    }
    if (call.route == Space::UB && !architecture.cube.storesToUb) {
        return Fault::NoRouteToUb;
    }
    if (call.src.space != Space::L0C) {
        return Fault::SrcLocation;
    }
    if (!call.srcIsAccumulator) {
        return Fault::SrcLayout;
    }
    if (call.src.type != DataType::Float && call.src.type != DataType::Int32) {
        return Fault::SrcType;
    }
    for (const Fault fault :
         {FaultInDestination(architecture, call), FaultInQuant(call), FaultInConversion(architecture, call)}) {
        if (fault != Fault::None) {
            return fault;
        }
    }
    if (call.route == Space::L1 && BitsOf(call.dst.type) > 16 && !architecture.cube.storesAnythingToL1) {
        return Fault::TooWideForL1;
    }
    if (call.trait.enableChannelSplit &&
        (call.dst.type != DataType::Float || call.Format() != isa::Fixpipe::Format::NZ)) {
        return Fault::ChannelSplit;
    }
    const bool split = call.trait.dualDstCtl != Te::DUAL_DST_DISABLE;
    return split && call.Format() == isa::Fixpipe::Format::DN ? Fault::SplitPattern : Fault::None;
}

// `Operands` only makes each faulty call an instantiation of its own, so that each is reported.
template <CopyOutFault fault, class... Operands>
constexpr void Diagnose()
{
    using Fault = CopyOutFault;
    static_assert(fault != Fault::NoRoute, "Copy from L0C: the Tensor API has this route on 2201 and 3510 only");
    static_assert(fault != Fault::NoRouteToUb,
                  "CopyL0C2UB: the route from L0C to UB exists on 3510 only; go through GM");
    static_assert(fault != Fault::SrcLocation, "Copy from L0C: src must be a tensor in Location::L0C");
    static_assert(fault != Fault::SrcLayout,
                  "Copy from L0C: src must have NZLayoutPtn with C0 = 16, as from MakeFrameLayout<NZLayoutPtn>(m, n)");
    static_assert(fault != Fault::SrcType, "Copy from L0C: src must hold float or int32_t");
    static_assert(fault != Fault::NotInGm, "CopyL0C2GM: dst must be a tensor in Location::GM");
    static_assert(fault != Fault::NotInUb, "CopyL0C2UB: dst must be a tensor in Location::UB");
    static_assert(fault != Fault::NotInL1, "CopyL0C2L1: dst must be a tensor in Location::L1");
    static_assert(fault != Fault::GmPattern,
                  "CopyL0C2GM: dst must have the pattern ND, NDExt, DN, DNExt, NZ, NC1HWC0, NHWC or NCHW, with the "
                  "static inner extents and strides that MakeFrameLayout gives it");
    static_assert(fault != Fault::UbPattern, "CopyL0C2UB: dst must have the pattern ND, NDExt, DN, DNExt or NZ, with "
                                             "the static inner extents and strides that MakeFrameLayout gives it");
    static_assert(fault != Fault::L1Pattern, "CopyL0C2L1: dst must have the pattern NZ, with the static inner extents "
                                             "and strides that MakeFrameLayout gives it");
    static_assert(fault != Fault::TooWideForL1, "CopyL0C2L1: a float or int32_t dst exists on 3510 only; 2201 takes "
                                                "half, bfloat16_t or bytes, so convert the sums, or store them to GM");
    static_assert(fault != Fault::NoColumnMajor,
                  "CopyL0C2GM: a DN, DNExt or NCHW dst exists on 3510 only; 2201 takes ND, NDExt, NZ, NC1HWC0 or NHWC");
    static_assert(fault != Fault::QuantTensor, "Copy from L0C: a quant tensor must hold uint64_t in Location::L1, as "
                                               "ND or NDExt of shape (1, n) or (batch, 1, n)");
    static_assert(fault != Fault::QuantOfImage,
                  "CopyL0C2GM: an NHWC or NCHW dst takes no quant; use ND, DN or NC1HWC0");
    static_assert(fault != Fault::QuantBatch, "Copy from L0C: with a quant tensor, dst and src must both have a batch "
                                              "mode, or neither of them nor quant");
    static_assert(fault != Fault::Hybrid, "Copy from L0C: RoundMode::HYBRID is for float to hifloat8_t only");
    static_assert(
        fault != Fault::NeedsQuant,
        "Copy from L0C: these types need a quant argument, a uint64_t or a tensor of them in L1; without one, "
        "float goes to float, half or bfloat16_t, and int32_t to int32_t");
    static_assert(fault != Fault::TakesNoQuant, "Copy from L0C: int32_t to int32_t takes no quant argument");
    static_assert(fault != Fault::TypePair,
                  "Copy from L0C: dst must hold int32_t, half, bfloat16_t, int8_t or uint8_t for an int32_t src, and "
                  "float, half, bfloat16_t, int8_t, uint8_t, fp8_e4m3fn_t or hifloat8_t for a float src");
    static_assert(fault != Fault::NoMode, "Copy from L0C: this quant mode exists on 3510 only; 2201 quantises int32_t "
                                          "to half, and int32_t or float to int8_t or uint8_t");
    static_assert(fault != Fault::ChannelSplit,
                  "Copy from L0C: enableChannelSplit needs float in src and dst, and an NZ dst");
    static_assert(fault != Fault::SplitPattern,
                  "CopyL0C2UB: DUAL_DST_SPLIT_M and DUAL_DST_SPLIT_N need an ND, NDExt or NZ dst");
}

} // namespace fractile::detail
