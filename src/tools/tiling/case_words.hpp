// The keys and words of the case format, for its reader and its writer. None of them may ever change its meaning.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <nlohmann/json.hpp>

#include <fractile/tiling/case.hpp>

namespace fractile {

using Json = nlohmann::ordered_json;

// On one line. A string keeps its quotes.
inline std::string Dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

// Where several words mean one value, the first is the one to write.
template <class Enum>
using Word = std::pair<std::string_view, Enum>;

template <class Enum>
inline constexpr std::array<Word<Enum>, 0> kWords = {};

// clang-format off
template <> inline constexpr auto kWords<DataType> = std::to_array<Word<DataType>>({
    {"fp32", DataType::Float}, {"fp16", DataType::Half}, {"bf16", DataType::BFloat16}, {"int32", DataType::Int32},
    {"int8", DataType::Int8}, {"uint8", DataType::UInt8}, {"int4", DataType::Int4}, {"hif8", DataType::HiFloat8},
    {"fp8_e4m3", DataType::Fp8E4M3}, {"fp8_e5m2", DataType::Fp8E5M2}, {"fp4_e2m1", DataType::Fp4E2M1},
    {"fp4_e1m2", DataType::Fp4E1M2}});

template <> inline constexpr auto kWords<PolicyKind> = std::to_array<Word<PolicyKind>>({
    {"MatmulPolicy", PolicyKind::Default}, {"MatmulWithScalePolicy", PolicyKind::WithScale},
    {"NBuffer33MatmulPolicy", PolicyKind::NBuffer33}, {"TrianUpperMatmulPolicy", PolicyKind::TrianUpper},
    {"TrianLowerMatmulPolicy", PolicyKind::TrianLower}, {"SplitMMatmulPolicy", PolicyKind::SplitM},
    {"SplitNMatmulPolicy", PolicyKind::SplitN}});

#define W(Enum, name) {#name, Enum::name}
template <> inline constexpr auto kWords<AscendC::TPosition> = std::to_array<Word<AscendC::TPosition>>({
    W(AscendC::TPosition, GM), W(AscendC::TPosition, A1), W(AscendC::TPosition, A2), W(AscendC::TPosition, B1),
    W(AscendC::TPosition, B2), W(AscendC::TPosition, C1), W(AscendC::TPosition, C2), W(AscendC::TPosition, CO1),
    W(AscendC::TPosition, CO2), W(AscendC::TPosition, VECIN), W(AscendC::TPosition, VECOUT),
    W(AscendC::TPosition, VECCALC), W(AscendC::TPosition, LCM), W(AscendC::TPosition, SPM), W(AscendC::TPosition, SHM),
    W(AscendC::TPosition, TSCM)});
template <> inline constexpr auto kWords<CubeFormat> = std::to_array<Word<CubeFormat>>({
    W(CubeFormat, ND), W(CubeFormat, NZ), W(CubeFormat, ZN), W(CubeFormat, ZZ), W(CubeFormat, NN),
    W(CubeFormat, ND_ALIGN), W(CubeFormat, SCALAR), W(CubeFormat, VECTOR), W(CubeFormat, COLUMN_MAJOR),
    W(CubeFormat, ROW_MAJOR)});
template <> inline constexpr auto kWords<LayoutMode> = std::to_array<Word<LayoutMode>>({
    W(LayoutMode, NONE), W(LayoutMode, BSNGD), W(LayoutMode, SBNGD), W(LayoutMode, BNGS1S2), W(LayoutMode, NORMAL)});
template <> inline constexpr auto kWords<BatchMode> = std::to_array<Word<BatchMode>>({
    W(BatchMode, NONE), W(BatchMode, BATCH_LESS_THAN_L1), W(BatchMode, BATCH_LARGE_THAN_L1),
    W(BatchMode, SINGLE_LARGE_THAN_L1)});
template <> inline constexpr auto kWords<IterateOrder> = std::to_array<Word<IterateOrder>>({
    W(IterateOrder, ORDER_M), W(IterateOrder, ORDER_N), W(IterateOrder, UNDEF)});
template <> inline constexpr auto kWords<ScheduleType> = std::to_array<Word<ScheduleType>>({
    W(ScheduleType, INNER_PRODUCT), W(ScheduleType, OUTER_PRODUCT)});
template <> inline constexpr auto kWords<BatchOutMode> = std::to_array<Word<BatchOutMode>>({
    W(BatchOutMode, SINGLE_BATCH), W(BatchOutMode, MULTI_BATCH), W(BatchOutMode, DYNAMIC)});
template <> inline constexpr auto kWords<DecompressionMode> = std::to_array<Word<DecompressionMode>>({
    W(DecompressionMode, DECOMP_NONE)});
template <> inline constexpr auto kWords<IterateMode> = std::to_array<Word<IterateMode>>({
    W(IterateMode, ITERATE_MODE_DEFAULT), W(IterateMode, ITERATE_MODE_NORMAL), W(IterateMode, ITERATE_MODE_ALL),
    W(IterateMode, ITERATE_MODE_BATCH), W(IterateMode, ITERATE_MODE_N_BATCH)});
#undef W

// Calls visit(key, field) for each key of a case that holds one value of its product.
template <class Case, class Visit>
void ForEachCaseKey(Case& product, Visit visit)
{
    visit("arch", product.architecture);
    visit("a", product.a.type); visit("b", product.b.type); visit("c", product.c.type); visit("bias", product.bias.type);
}

// The same for each key of "config". For a scalePosition the field is the whole operand.
template <class Case, class Visit>
void ForEachConfigKey(Case& product, Visit visit)
{
#define K(name) visit(#name, product.config.name);
    K(doNorm) K(doBasicBlock) K(doMultiDataLoad) K(doSpecialBasicBlock) K(doSpecialMDL) K(doIBShareNorm)
    K(basicM) K(basicN) K(basicK) K(singleCoreM) K(singleCoreN) K(singleCoreK) K(stepM) K(stepN) K(baseMN)
    K(singleCoreMN) K(iterateOrder) K(scheduleType) K(batchMode) K(isNBatch) K(isBiasBatch) K(bmmOutMode) K(enableRelu)
    K(isPartialOutput) K(isEnableChannelSplit) K(enableKdimReorderLoad) K(enUnitFlag) K(enableInit) K(enableEnd)
    K(enableGetTensorC) K(enableSetOrgShape) K(enableSetBias) K(enableSetTail) K(enableQuantVector)
    K(enableSetDefineData) K(enableReuse) K(enableUBReuse) K(intrinsicsCheck) K(enVecND2NZ)
    K(doMTE2Preload) K(enableL1CacheUB) K(enableDoubleCache) K(enableStaticPadZeros) K(enableMixDualMaster)
    K(isA2B2Shared) K(enableL1BankConflictOptimise) K(isPerTensor) K(hasAntiQuantOffset) K(intraBlockPartSum)
    K(isCO1Shared) K(sharedCO1BufferSize) K(decompMode)
#undef K
    auto iterateMode = static_cast<IterateMode>(product.config.iterateMode);
    visit("iterateMode", iterateMode);
    if constexpr (!std::is_const_v<Case>) { product.config.iterateMode = iterateMode; }
#define K(prefix, operand)                                                                                             \
    visit(prefix ".pos", (operand).position); visit(prefix ".format", (operand).format);                               \
    visit(prefix ".isTrans", (operand).transposed); visit(prefix ".layout", (operand).layout);                         \
    visit(prefix ".ibShare", (operand).ibShare); visit(prefix ".scalePosition", operand);
    K("A", product.a) K("B", product.b) K("C", product.c) K("Bias", product.bias)
#undef K
    visit("staticTiling", product.staticTiling);
    visit("policy", product.policy);
    visit("coreNum", product.coreCount);
}
// clang-format on

// What a case has for each key that it leaves out.
constexpr TilingCase OmittedCase()
{
    TilingCase product;
    TCubeTiling& t = product.tiling;
    t.M = t.N = t.Ka = t.Kb = t.singleCoreM = t.singleCoreN = t.singleCoreK = t.transLength = 1024;
    t.baseM = t.baseN = t.baseK = 64;
    t.usedCoreNum = t.depthA1 = t.depthB1 = t.stepM = t.stepN = t.stepKa = t.stepKb = t.dbL0A = t.dbL0B = t.dbL0C = 1;
    t.mxTypePara = kUnitScaleFactors;
    product.coreCount = 32;
    return product;
}

inline bool EqualIgnoringCase(std::string_view a, std::string_view b)
{
    return std::ranges::equal(a, b,
                              [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

template <class Enum>
std::optional<Enum> ValueOfWord(std::string_view text)
{
    for (const auto& [word, value] : kWords<Enum>) {
        if (EqualIgnoringCase(word, text)) {
            return value;
        }
    }
    return std::nullopt;
}

template <class Enum>
std::string_view WordOf(Enum value)
{
    const auto* found = std::ranges::find(kWords<Enum>, value, &Word<Enum>::second);
    return found == kWords<Enum>.end() ? "" : found->first;
}

template <class Enum>
std::string ListWords()
{
    std::string list;
    for (const auto& entry : kWords<Enum>) {
        list.append(list.empty() ? "" : ", ").append(entry.first);
    }
    return list;
}

inline std::string ListArchitectures()
{
    std::string list;
    for (const Architecture& architecture : kArchitectures) {
        list.append(list.empty() ? "" : ", ").append(std::to_string(architecture.version));
    }
    return list;
}

} // namespace fractile
