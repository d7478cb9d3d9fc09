// Programs fill these structs by position, so their fields stand in the vendor's order, with its types and defaults.
#include <doctest/doctest.h>

#include <cstddef>
#include <type_traits>

#include <fractile/tiling.hpp>

namespace fractile {
namespace {

template <class Struct, class... Fields>
bool AreInOrder(Fields Struct::*... fields)
{
    const Struct value = {};
    const void* addresses[] = {&(value.*fields)...};
    for (size_t index = 1; index < sizeof...(fields); ++index) {
        if (addresses[index - 1] >= addresses[index]) {
            return false;
        }
    }
    // Braces take exactly these fields.
    return requires { Struct{Fields{}...}; }
    &&!requires { Struct{Fields{}..., {}}; };
}

TEST_CASE("the fields of the config structs stand in the vendor's order")
{
    using C = MatmulConfig;
    CHECK(AreInOrder(&C::doNorm, &C::doBasicBlock, &C::doMultiDataLoad, &C::basicM, &C::basicN, &C::basicK,
                     &C::intrinsicsCheck, &C::isNBatch, &C::enVecND2NZ, &C::doSpecialBasicBlock, &C::doMTE2Preload,
                     &C::singleCoreM, &C::singleCoreN, &C::singleCoreK, &C::stepM, &C::stepN, &C::baseMN,
                     &C::singleCoreMN, &C::enUnitFlag, &C::isPerTensor, &C::hasAntiQuantOffset, &C::doIBShareNorm,
                     &C::doSpecialMDL, &C::enableInit, &C::batchMode, &C::enableEnd, &C::enableGetTensorC,
                     &C::enableSetOrgShape, &C::enableSetBias, &C::enableSetTail, &C::enableQuantVector,
                     &C::enableSetDefineData, &C::iterateMode, &C::enableReuse, &C::enableUBReuse, &C::enableL1CacheUB,
                     &C::intraBlockPartSum, &C::iterateOrder, &C::scheduleType, &C::enableDoubleCache, &C::isBiasBatch,
                     &C::enableStaticPadZeros, &C::isPartialOutput, &C::enableMixDualMaster, &C::isA2B2Shared,
                     &C::isEnableChannelSplit, &C::enableKdimReorderLoad, &C::isCO1Shared, &C::sharedCO1BufferSize,
                     &C::bmmOutMode, &C::enableL1BankConflictOptimise, &C::enableRelu, &C::decompMode));

    using F = MatmulFuncParams;
    CHECK(AreInOrder(&F::intrinsicsCheck, &F::enVecND2NZ, &F::enableDoubleCache, &F::enableL1CacheUB, &F::doMTE2Preload,
                     &F::iterateOrder, &F::scheduleType, &F::enableReuse, &F::enableUBReuse, &F::isPartialOutput,
                     &F::isA2B2Shared, &F::isEnableChannelSplit, &F::enableKdimReorderLoad,
                     &F::enableL1BankConflictOptimise, &F::enableRelu, &F::decompMode));

    using S = MatmulShapeParams;
    CHECK(AreInOrder(&S::singleCoreM, &S::singleCoreN, &S::singleCoreK, &S::basicM, &S::basicN, &S::basicK));
    using B = MatmulBatchParams;
    CHECK(AreInOrder(&B::isNBatch, &B::batchMode, &B::isBiasBatch, &B::bmmOutMode));
    CHECK(AreInOrder(&MatmulQuantParams::isPerTensor, &MatmulQuantParams::hasAntiQuantOffset));
}

constexpr MatmulConfig kByPosition = {false, false, true, 128, 256, 64};
static_assert(kByPosition.doMultiDataLoad && kByPosition.basicN == 256 && !MatmulConfig{}.doNorm);
static_assert(kByPosition.batchMode == BatchMode::NONE && !kByPosition.enableUBReuse && CFG_NORM.enableUBReuse);
static_assert(std::is_same_v<decltype(kByPosition.iterateMode), uint8_t> && kByPosition.iterateMode == 255);

static_assert(offsetof(MatmulApiStaticTiling, stepKa) == 88 && offsetof(MatmulApiStaticTiling, cfg) == 184);
static_assert(static_cast<int>(matmul_tiling::DataType::DT_INT8) == 2 &&
              static_cast<int>(matmul_tiling::DataType::DT_BF16) == 27 &&
              static_cast<int>(matmul_tiling::DataType::DT_FLOAT4_E1M2) == 39 &&
              static_cast<int>(CubeFormat::COLUMN_MAJOR) == 8);

} // namespace
} // namespace fractile
