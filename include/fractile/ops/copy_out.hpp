// The copies out of L0C: to GM, to UB and to L1. The element types and the quant argument choose the conversion.
#pragma once

#include <fractile/arch/predicates.hpp>
#include <fractile/ops/accumulator.hpp>
#include <fractile/ops/copy_atom.hpp>
#include <fractile/ops/copy_out_rules.hpp>
#include <fractile/ops/cube.hpp>

namespace fractile::ops {

// `copy` has what the trait, the parameters and the mode decide. The operands give the rest.
FRACTILE_CUBE_WORK void CopyOut(isa::Fixpipe copy, const Operand& dst, const Operand& src, const Operand* quant);

} // namespace fractile::ops

namespace fractile::detail {

struct NoQuantArgument {};

template <class Quant>
inline constexpr QuantKind kQuantKindOf = kIsTensor<Quant>                  ? QuantKind::Vector
                                          : std::is_same_v<Quant, uint64_t> ? QuantKind::Scalar
                                                                            : QuantKind::None;

constexpr SplittingCopyOutTrait AsSplitting(const SplittingCopyOutTrait& trait) { return trait; }

constexpr SplittingCopyOutTrait AsSplitting(const CopyOutTrait& trait)
{
    return {trait.roundMode, trait.enableRelu, trait.enableChannelSplit, Te::DUAL_DST_DISABLE};
}

constexpr isa::Fixpipe FixpipeFor(const CopyOutFacts& call)
{
    using Split = isa::Fixpipe::Split;
    isa::Fixpipe copy;
    copy.format = call.Format();
    copy.mode = call.Mode();
    copy.relu = call.trait.enableRelu;
    copy.channelSplit = call.trait.enableChannelSplit;
    if (call.route == Space::UB && call.trait.dualDstCtl != Te::DUAL_DST_DISABLE) {
        copy.split = call.trait.dualDstCtl == Te::DUAL_DST_SPLIT_M ? Split::Rows : Split::Columns;
    }
    return copy;
}

template <Space route, uint32_t version>
struct CopyOutOperation {
    // The arguments are dst, src, an optional quant, and optional FixpipeParams.
    template <class Trait, const Trait& trait, class... Args>
    static void Copy(const Args&... args)
    {
        constexpr bool hasFields = std::is_base_of_v<CopyOutTrait, Trait>;
        static_assert(hasFields, "Copy from L0C: the holder's TraitType must be CopyL0C2GMTrait, CopyL0C2UBTrait or "
                                 "CopyL0C2L1Trait");
        constexpr size_t operands = PositionAmong<Te::FixpipeParams, Args...>();
        constexpr bool complete = (operands == 2 || operands == 3) && sizeof...(Args) <= operands + 1;
        static_assert(!hasFields || complete, "Copy from L0C: the arguments must be dst, src and an optional quant; "
                                              "FixpipeParams may follow, unless with() has bound them");
        if constexpr (hasFields && complete) {
            FillInDefaults<Trait, trait>(args...);
        }
    }

private:
    template <class Trait, const Trait& trait, class Dst, class Src>
    static void FillInDefaults(const Dst& dst, const Src& src, const Te::FixpipeParams& params = {})
    {
        Lower<Trait, trait>(dst, src, NoQuantArgument{}, params);
    }

    template <class Trait, const Trait& trait, class Dst, class Src, class Quant,
              std::enable_if_t<!std::is_same_v<Quant, Te::FixpipeParams>, int> = 0>
    static void FillInDefaults(const Dst& dst, const Src& src, const Quant& quant, const Te::FixpipeParams& params = {})
    {
        constexpr bool isQuant = kQuantKindOf<Quant> != QuantKind::None;
        static_assert(isQuant, "Copy from L0C: quant must be exactly uint64_t, or a tensor of them in L1");
        if constexpr (isQuant) {
            Lower<Trait, trait>(dst, src, quant, params);
        }
    }

    template <class Trait, const Trait& trait, class Dst, class Src, class Quant>
    static void Lower(const Dst& dst, const Src& src, const Quant& quant, const Te::FixpipeParams& params)
    {
        constexpr CopyOutFacts call = {route,
                                       kFactsOf<Dst>,
                                       kFactsOf<Src>,
                                       HasAccumulatorLayout<Src>(),
                                       kQuantKindOf<Quant>,
                                       kFactsOf<Quant>,
                                       detail::AsSplitting(trait)};
        constexpr CopyOutFault fault = FaultIn(ArchitectureOf(version), call);
        if constexpr (fault != CopyOutFault::None) {
            Diagnose<fault, Dst, Src, Quant>();
        } else {
            constexpr isa::Fixpipe configured = FixpipeFor(call);
            constexpr QuantMode_t mode = configured.mode;
            isa::Fixpipe copy = configured;
            copy.unitFlag = static_cast<isa::UnitFlag>(params.unitFlag);
            copy.dst.vectorCore = route == Space::UB && params.subBlockId ? 1 : 0;
            if constexpr (Te::IsVectorQuantMode_v<mode, version>) {
                const Operand parameters = fractile::OperandOf(quant);
                ops::CopyOut(copy, fractile::OperandOf(dst), fractile::OperandOf(src), &parameters);
            } else {
                if constexpr (Te::IsScalarQuantMode_v<mode, version>) {
                    copy.scalar = quant;
                } else {
                    static_assert(mode == NoQuant || Te::IsDirectQuantMode_v<mode, version>);
                }
                ops::CopyOut(copy, fractile::OperandOf(dst), fractile::OperandOf(src), nullptr);
            }
        }
    }
};

} // namespace fractile::detail

namespace AscendC::Te {
inline namespace FRACTILE_ARCH_NAMESPACE {

struct CopyL0C2GMWith;
struct CopyL0C2UBWith;
struct CopyL0C2L1With;

struct CopyL0C2GM : fractile::detail::CopyOutOperation<fractile::Space::GM, FRACTILE_TARGET_ARCH> {
    using DefaultHolder = CopyL0C2GMTraitDefault;
    using With = CopyL0C2GMWith;
};

struct CopyL0C2UB : fractile::detail::CopyOutOperation<fractile::Space::UB, FRACTILE_TARGET_ARCH> {
    using DefaultHolder = CopyL0C2UBTraitDefault;
    using With = CopyL0C2UBWith;
};

struct CopyL0C2L1 : fractile::detail::CopyOutOperation<fractile::Space::L1, FRACTILE_TARGET_ARCH> {
    using DefaultHolder = CopyL0C2L1TraitDefault;
    using With = CopyL0C2L1With;
};

struct CopyL0C2GMWith : CopyL0C2GM {};
struct CopyL0C2UBWith : CopyL0C2UB {};
struct CopyL0C2L1With : CopyL0C2L1 {};

} // namespace FRACTILE_ARCH_NAMESPACE

template <class Holder>
struct CopyTraits<CopyL0C2GMWith, Holder> : fractile::detail::BoundCopyTraits<CopyL0C2GMWith, Holder, FixpipeParams> {
    using fractile::detail::BoundCopyTraits<CopyL0C2GMWith, Holder, FixpipeParams>::BoundCopyTraits;
};

template <class Holder>
struct CopyTraits<CopyL0C2UBWith, Holder> : fractile::detail::BoundCopyTraits<CopyL0C2UBWith, Holder, FixpipeParams> {
    using fractile::detail::BoundCopyTraits<CopyL0C2UBWith, Holder, FixpipeParams>::BoundCopyTraits;
};

template <class Holder>
struct CopyTraits<CopyL0C2L1With, Holder> : fractile::detail::BoundCopyTraits<CopyL0C2L1With, Holder, FixpipeParams> {
    using fractile::detail::BoundCopyTraits<CopyL0C2L1With, Holder, FixpipeParams>::BoundCopyTraits;
};

} // namespace AscendC::Te
