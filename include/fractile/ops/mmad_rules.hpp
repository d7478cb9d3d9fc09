// Which calls of the Tensor API's Mmad compile, and the one error that each of the others gives.
#pragma once

#include <fractile/arch/cube_types.hpp>
#include <fractile/ops/operand.hpp>

namespace fractile::detail {

// What the types of a call tell.
struct MmadFacts {
    TensorFacts c;
    bool cIsAccumulator;
    TensorFacts a;
    TensorFacts b;
    bool hasBias;
    TensorFacts bias;
    bool mx;
};

enum class MmadFault : uint8_t {
    None,
    NoMmad,
    CLocation,
    ALocation,
    BLocation,
    CLayout,
    ANotNz,
    ANotZz,
    BPattern,
    NoMx,
    MxTypes,
    NeedsMx,
    TypesOf2201,
    TypesOf3510,
    Types,
    CType,
    BiasLocation,
    BiasPattern,
    BiasType,
    BiasOfInt4,
};

constexpr MmadFault FaultInInputTypes(const Architecture& architecture, const MmadFacts& call)
{
    using Fault = MmadFault;
    const DataType a = call.a.type;
    const DataType b = call.b.type;
    if (CanMultiply(architecture, a, b, call.mx)) {
        return Fault::None;
    }
    if (call.mx) {
        return HasMxScales(architecture) ? Fault::MxTypes : Fault::NoMx;
    }
    if (CanMultiply(architecture, a, b, true)) {
        return Fault::NeedsMx;
    }
    if (CanMultiply(ArchitectureOf(2201), a, b, false)) {
        return Fault::TypesOf2201;
    }
    const bool on3510 = CanMultiply(ArchitectureOf(3510), a, b, false) || CanMultiply(ArchitectureOf(3510), a, b, true);
    return on3510 ? Fault::TypesOf3510 : Fault::Types;
}

constexpr MmadFault FaultInBias(const MmadFacts& call)
{
    using Fault = MmadFault;
    const TensorFacts& bias = call.bias;
    if (bias.space != Space::Bias && bias.space != Space::L0C) {
        return Fault::BiasLocation;
    }
    const bool isRow = bias.pattern == Pattern::ND || bias.pattern == Pattern::NDExt;
    if (!bias.wellFormed || !(isRow || (bias.space == Space::L0C && bias.pattern == Pattern::NZ))) {
        return Fault::BiasPattern;
    }
    if (bias.type != call.c.type) {
        return Fault::BiasType;
    }
    return call.a.type == DataType::Int4 ? Fault::BiasOfInt4 : Fault::None;
}

constexpr MmadFault FaultIn(const Architecture& architecture, const MmadFacts& call)
{
    using Fault = MmadFault;
    if (!architecture.RunsKernels()) {
        return Fault::NoMmad;
    }
    if (call.c.space != Space::L0C) {
        return Fault::CLocation;
    }
    if (call.a.space != Space::L0A) {
        return Fault::ALocation;
    }
    if (call.b.space != Space::L0B) {
        return Fault::BLocation;
    }
    if (const Fault fault = FaultInInputTypes(architecture, call); fault != Fault::None) {
        return fault;
    }
    if (call.c.type != AccumulatorOf(call.a.type)) {
        return Fault::CType;
    }
    if (!call.cIsAccumulator) {
        return Fault::CLayout;
    }
    const bool zz = architecture.l0aFormat == LeftFormat::ZZ;
    if (!call.a.wellFormed || call.a.pattern != (zz ? Pattern::ZZ : Pattern::NZ)) {
        return zz ? Fault::ANotZz : Fault::ANotNz;
    }
    if (!call.b.wellFormed || call.b.pattern != Pattern::ZN) {
        return Fault::BPattern;
    }
    return call.hasBias ? FaultInBias(call) : Fault::None;
}

// `Operands` only makes each faulty call an instantiation of its own, so that each is reported.
template <MmadFault fault, class... Operands>
constexpr void Diagnose()
{
    using Fault = MmadFault;
    static_assert(fault != Fault::NoMmad, "Mmad: the Tensor API has it on 2201 and 3510 only");
    static_assert(fault != Fault::CLocation, "Mmad: dst (C) must be a tensor in Location::L0C");
    static_assert(fault != Fault::ALocation, "Mmad: fm (A) must be a tensor in Location::L0A");
    static_assert(fault != Fault::BLocation, "Mmad: filter (B) must be a tensor in Location::L0B");
    static_assert(fault != Fault::CLayout,
                  "Mmad: dst (C) must have NZLayoutPtn with C0 = 16, as from MakeFrameLayout<NZLayoutPtn>(m, n)");
    static_assert(fault != Fault::ANotNz, "Mmad: fm (A) must have NZLayoutPtn, as from MakeFrameLayout<NZLayoutPtn, "
                                          "T>(m, k); ZZLayoutPtn is for 2201 only");
    static_assert(fault != Fault::ANotZz, "Mmad: fm (A) must have ZZLayoutPtn, as from MakeFrameLayout<ZZLayoutPtn, "
                                          "T>(m, k); NZLayoutPtn is for 3510 only");
    static_assert(fault != Fault::BPattern,
                  "Mmad: filter (B) must have ZNLayoutPtn, as from MakeFrameLayout<ZNLayoutPtn, T>(k, n)");
    static_assert(fault != Fault::NoMx, "Mmad: MmadType::MX exists on 3510 only");
    static_assert(fault != Fault::MxTypes, "Mmad: with MmadType::MX, fm and filter must each hold fp8_e4m3fn_t or "
                                           "fp8_e5m2_t, or each fp4x2_e2m1_t or fp4x2_e1m2_t");
    static_assert(fault != Fault::NeedsMx,
                  "Mmad: fp4 inputs need scales; give the atom a holder whose MmadTrait has MmadType::MX");
    static_assert(fault != Fault::TypesOf2201, "Mmad: int4b_t inputs exist on 2201 only");
    static_assert(fault != Fault::TypesOf3510, "Mmad: fp8, hifloat8_t and fp4 inputs exist on 3510 only");
    static_assert(fault != Fault::Types,
                  "Mmad: fm and filter must both hold int8_t, half, bfloat16_t, float, hifloat8_t (3510) or int4b_t "
                  "(2201), or each fp8_e4m3fn_t or fp8_e5m2_t (3510)");
    static_assert(fault != Fault::CType,
                  "Mmad: dst (C) must hold int32_t for integer inputs, and float for all others");
    static_assert(fault != Fault::BiasLocation, "Mmad: bias must be a tensor in Location::BIAS or Location::L0C");
    static_assert(fault != Fault::BiasPattern,
                  "Mmad: bias must have NDLayoutPtn or NDExtLayoutPtn, or in L0C also NZLayoutPtn");
    static_assert(fault != Fault::BiasType,
                  "Mmad: bias must hold the type of dst (C); CopyL12BT widens half and bfloat16_t to float");
    static_assert(fault != Fault::BiasOfInt4, "Mmad: int4b_t inputs take no bias");
}

} // namespace fractile::detail
