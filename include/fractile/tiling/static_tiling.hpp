// Tilings that are fixed, in whole or in part, at compile time.
#pragma once

#include <cstdint>

#include <fractile/tiling/matmul_type.hpp>
#include <fractile/tiling/tile_size.hpp>

// A field other than -1 overrides that of the run-time tiling.
struct MatmulApiStaticTiling {
#define FRACTILE_FIELD(name) int32_t name = fractile::kUnsetField;
#define FRACTILE_NO_FIELD(name)
    FRACTILE_TILING_FIELDS(FRACTILE_FIELD, FRACTILE_NO_FIELD)
#undef FRACTILE_FIELD
    MatmulConfig cfg = CFG_NORM;
};

namespace fractile {

constexpr void Configure(TilingCase& product, const MatmulConfig& config) { product.config = config; }

constexpr void Configure(TilingCase& product, const MatmulApiStaticTiling& fixed)
{
    product.config = fixed.cfg;
    product.staticTiling = true;
#define FRACTILE_FIELD(name) product.tiling.name = fixed.name;
    FRACTILE_TILING_FIELDS(FRACTILE_FIELD, FRACTILE_NO_FIELD)
#undef FRACTILE_FIELD
#undef FRACTILE_NO_FIELD
}

// What template arguments tell of a product. Each field of its tiling that they leave open is kUnsetField.
template <class A, class B, class C, class Bias, class Config>
constexpr TilingCase DescribeProduct(uint32_t architecture, const Config& config,
                                     PolicyKind policy = PolicyKind::Default)
{
    TilingCase product;
    product.architecture = architecture;
    product.a = DescribeOperand<A>();
    product.b = DescribeOperand<B>();
    product.c = DescribeOperand<C>();
    product.bias = DescribeOperand<Bias>();
    product.policy = policy;
    product.tiling = UnsetTiling();
    Configure(product, config);
    return product;
}

namespace detail {

constexpr MatmulApiStaticTiling MakeStaticTiling(TilingCase product, int64_t l1Bytes)
{
    const MatmulConfig& config = product.config;
    MatmulApiStaticTiling fixed;
    fixed.cfg = config;
    if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) {
        return fixed;
    }
    TCubeTiling& tiling = product.tiling;
    const int64_t l0Bytes = product.Chip().BytesOf(Space::L0A);
    fixed.baseM = tiling.baseM = static_cast<int32_t>(config.basicM);
    fixed.baseN = tiling.baseN = static_cast<int32_t>(config.basicN);
    fixed.baseK = tiling.baseK = static_cast<int32_t>(config.basicK);
    fixed.isBias = tiling.isBias = config.enableSetBias ? 1 : 0;
    fixed.dbL0A = BuffersThatFit(TileSizeOf(product.a, true).Bytes(fixed.baseM, fixed.baseK), l0Bytes);
    fixed.dbL0B = BuffersThatFit(TileSizeOf(product.b, false).Bytes(fixed.baseN, fixed.baseK), l0Bytes);
    if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) {
        return fixed;
    }

    fixed.M = fixed.singleCoreM = static_cast<int32_t>(config.singleCoreM);
    fixed.N = fixed.singleCoreN = static_cast<int32_t>(config.singleCoreN);
    fixed.Ka = fixed.Kb = fixed.singleCoreK = tiling.singleCoreK = static_cast<int32_t>(config.singleCoreK);
    fixed.iterateOrder = tiling.iterateOrder = config.iterateOrder == IterateOrder::ORDER_N ? 1 : 0;
    ChooseMNSteps(product);
    ChooseKSteps(product, (l1Bytes - BiasAndQuantBytes(product)) / 2);
    fixed.stepM = tiling.stepM;
    fixed.stepN = tiling.stepN;
    fixed.stepKa = tiling.stepKa;
    fixed.stepKb = tiling.stepKb;
    fixed.depthA1 = tiling.depthA1;
    fixed.depthB1 = tiling.depthB1;
    fixed.dbL0C = 1;
    fixed.transLength = fixed.shareMode = fixed.shareL1Size = fixed.shareL0CSize = fixed.shareUbSize = 0;
    if (product.Scaled()) {
        fixed.mxTypePara = kUnitScaleFactors;
    }
    return fixed;
}

} // namespace detail
} // namespace fractile

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

// Fixes as much of a tiling as the shapes in `config` allow.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config,
                                                   int32_t l1Bytes = fractile::kTarget.BytesOf(fractile::Space::L1))
{
    return fractile::detail::MakeStaticTiling(
        fractile::DescribeProduct<A, B, C, Bias>(fractile::kTarget.version, config), l1Bytes);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC
