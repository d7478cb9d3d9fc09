// The Tensor API's matrix product: C = A x B, added to zero, to a bias or to C.
#pragma once

#include <fractile/arch/target.hpp>
#include <fractile/ops/accumulator.hpp>
#include <fractile/ops/copy_atom.hpp>
#include <fractile/ops/mmad_params.hpp>
#include <fractile/ops/mmad_rules.hpp>

namespace fractile::ops {

// The steps in bytes that the layouts give: between strips of NZ and ZN, and between rows of fractals of ZZ.
struct MmadSteps {
    int64_t c;
    int64_t a;
    int64_t b;
};

// The hardware gets only three addresses, m, n and k, and assumes dense operands. Where the layouts have other steps,
// the sums that come out wrong are marked.
FRACTILE_CUBE_WORK void MultiplyTensors(const isa::Mmad& mmad, const MmadSteps& steps);

} // namespace fractile::ops

namespace fractile::detail {

struct NoBias {};

template <class Tensor>
isa::Address StartOf(const Tensor& tensor)
{
    return AddressOf(kFactsOf<Tensor>.space, detail::RawPointer(tensor.Data()));
}

template <class Tensor>
int64_t OuterStepOf(const Tensor& tensor)
{
    constexpr TensorFacts facts = kFactsOf<Tensor>;
    const auto matrix = detail::MatrixOf(tensor.Layout());
    constexpr size_t mode = facts.pattern == Pattern::NZ ? 1 : 0;
    return detail::AxisOf<mode>(matrix.Shape(), matrix.Stride()).stride * facts.elementBits / 8;
}

template <uint32_t version, const Te::MmadTrait& trait, class C, class A, class B, class Bias>
void LowerMmad(const C& c, const A& a, const B& b, const Bias& bias, const Te::MmadParams& params)
{
    using Start = isa::Mmad::Start;
    constexpr MmadFacts call = {
        kFactsOf<C>,    HasAccumulatorLayout<C>(),         kFactsOf<A>, kFactsOf<B>, !std::is_same_v<Bias, NoBias>,
        kFactsOf<Bias>, trait.mmadType == Te::MmadType::MX};
    constexpr MmadFault fault = FaultIn(ArchitectureOf(version), call);
    if constexpr (fault != MmadFault::None) {
        Diagnose<fault, C, A, B, Bias>();
    } else {
        isa::Mmad mmad = {detail::StartOf(c),
                          detail::StartOf(a),
                          detail::StartOf(b),
                          call.a.type,
                          call.b.type,
                          static_cast<uint32_t>(params.m),
                          static_cast<uint32_t>(params.n),
                          static_cast<uint32_t>(params.k)};
        // 2201 always reads an A of one row as a vector. So disableGemv asks for the format of an A of 16 rows.
        mmad.left = ops::LeftFormatFor(params.m == 1 && trait.disableGemv ? kFractalLines : params.m, false);
        mmad.scaled = call.mx;
        mmad.unitFlag = static_cast<isa::UnitFlag>(params.unitFlag);
        if constexpr (call.hasBias) {
            mmad.start = call.bias.space == Space::Bias ? Start::BiasRow : Start::Matrix;
            mmad.bias = detail::StartOf(bias);
        } else if (params.cmatrixInitVal) {
            mmad.start = Start::Zero;
        } else if (trait.cmatrixSource) {
            mmad.start = Start::BiasRow;
            mmad.bias = {Space::Bias, 0};
        }
        ops::MultiplyTensors(mmad, {detail::OuterStepOf(c), detail::OuterStepOf(a), detail::OuterStepOf(b)});
    }
}

} // namespace fractile::detail

namespace AscendC::Te {
inline namespace FRACTILE_ARCH_NAMESPACE {

struct MmadOperation {
    // The arguments are C, A, B, an optional bias, and MmadParams.
    template <class Trait, const Trait& trait, class... Args>
    static void Mmad(const Args&... args)
    {
        constexpr bool hasFields = Std::is_same_v<Trait, MmadTrait>;
        constexpr size_t paramsAt = fractile::detail::PositionAmong<MmadParams, Args...>();
        constexpr bool complete = paramsAt + 1 == sizeof...(Args) && (paramsAt == 3 || paramsAt == 4);
        static_assert(hasFields, "Mmad: the holder's TraitType must be MmadTrait");
        static_assert(!hasFields || complete, "Mmad: the call must be Mmad(atom.with(MmadParams), dst, fm, filter[, "
                                              "bias]) or atom.Call(dst, fm, filter[, bias], MmadParams)");
        if constexpr (hasFields && complete) {
            FillInBias<trait>(args...);
        }
    }

private:
    template <const MmadTrait& trait, class C, class A, class B, class Bias>
    static void FillInBias(const C& c, const A& a, const B& b, const Bias& bias, const MmadParams& params)
    {
        fractile::detail::LowerMmad<FRACTILE_TARGET_ARCH, trait>(c, a, b, bias, params);
    }

    template <const MmadTrait& trait, class C, class A, class B>
    static void FillInBias(const C& c, const A& a, const B& b, const MmadParams& params)
    {
        fractile::detail::LowerMmad<FRACTILE_TARGET_ARCH, trait>(c, a, b, fractile::detail::NoBias{}, params);
    }
};

// Marks an atom whose parameters are bound.
struct MmadOpWith : MmadOperation {};

} // namespace FRACTILE_ARCH_NAMESPACE

// Kernels specialise this, to choose the holder that applies after with().
template <class Op, class... Rest>
struct MmadTraits {
};

// A holder is any struct with `TraitType = MmadTrait` and a static constexpr `value` of that type.
template <class Op, class Holder, class OpWith, class HolderWith>
struct MmadTraits<Op, Holder, OpWith, HolderWith> {
    using TraitType = typename Holder::TraitType;
    static constexpr const TraitType defaultTrait = Holder::value;

    template <class... Args>
    constexpr auto with(const Args&... args) const
    {
        return MmadTraits<OpWith, HolderWith>{args...};
    }

    template <const TraitType& trait = defaultTrait, class... Args>
    void MmadUnpack(const Args&... args) const
    {
        Op::template Mmad<TraitType, trait, Args...>(args...);
    }
};

template <class Holder>
struct MmadTraits<MmadOperation, Holder> : MmadTraits<MmadOperation, Holder, MmadOpWith, Holder> {
};

template <>
struct MmadTraits<MmadOperation> : MmadTraits<MmadOperation, MmadTraitDefault> {
};

template <class Holder>
struct MmadTraits<MmadOpWith, Holder> {
    using TraitType = typename Holder::TraitType;
    static constexpr const TraitType defaultTrait = Holder::value;

    constexpr MmadTraits(const MmadParams& bound = {}) : params(bound) {}

    constexpr MmadTraits with(const MmadParams& other) const { return other; }

    template <const TraitType& trait = defaultTrait, class... Args>
    void MmadUnpack(const Args&... args) const
    {
        MmadOpWith::Mmad<TraitType, trait>(args..., params);
    }

    MmadParams params;
};

template <class... Args>
struct MmadAtom : MmadAtom<MmadTraits<Args...>> {
    using MmadAtom<MmadTraits<Args...>>::MmadAtom;
};

template <class... Args>
struct MmadAtom<MmadTraits<Args...>> : MmadTraits<Args...> {
    using MmadTraitType = MmadTraits<Args...>;
    using TraitType = typename MmadTraitType::TraitType;
    static constexpr const TraitType defaultTrait = MmadTraitType::defaultTrait;

    constexpr MmadAtom() = default;
    constexpr MmadAtom(const MmadTraitType& traits) : MmadTraitType(traits) {}

    template <const TraitType& trait = defaultTrait, class... Params>
    void Call(const Params&... params) const
    {
        MmadTraitType::template MmadUnpack<trait>(params...);
    }

    // The parameter's type is named, so that with({m, n, k, unitFlag, startFromZero}) works too.
    [[nodiscard]] constexpr auto with(const MmadParams& params) const
    {
        return MmadAtom<decltype(MmadTraitType::with(params))>(MmadTraitType::with(params));
    }
};

// The arguments are an operation and, optionally, a holder. Only their types matter.
template <class Op, class... Holder>
constexpr auto MakeMmad(const Op& /*op*/, const Holder&... /*holder*/)
{
    constexpr bool known = fractile::detail::kHasTraitType<
        Std::conditional_t<(fractile::detail::kHasTraitType<Holder> && ...), MmadTraits<Op, Holder...>, void>>;
    static_assert(known, "MakeMmad: the operation must be MmadOperation or have a specialisation of MmadTraits, and a "
                         "holder after it must have a TraitType and a static constexpr value");
    return MmadAtom<Std::conditional_t<known, MmadTraits<Op, Holder...>, MmadTraits<MmadOperation>>>{};
}

// Mmad(atom, dst, fm, filter[, bias]).
template <class... Args, class... Params>
void Mmad(const MmadAtom<Args...>& atom, const Params&... params)
{
    atom.Call(params...);
}

template <class Trait, const Trait& trait, class... Args, class... Params>
void Mmad(const MmadAtom<Args...>& atom, const Params&... params)
{
    atom.template Call<trait>(params...);
}

} // namespace AscendC::Te
