// TCubeTiling: how a product is cut into blocks and tiles, and how they are buffered.
#pragma once

#include <cstdint>

// Kernels copy the struct word by word and scripts write it, so the order is fixed. `Reserved` marks the four fields
// that a static tiling lacks.
// clang-format off
#define FRACTILE_TILING_FIELDS(Field, Reserved)                                                                        \
    Field(usedCoreNum) Field(M) Field(N) Field(Ka) Field(Kb)                                                           \
    Field(singleCoreM) Field(singleCoreN) Field(singleCoreK) Field(baseM) Field(baseN) Field(baseK)                    \
    Field(depthA1) Field(depthB1) Field(stepM) Field(stepN) Field(isBias) Field(transLength) Field(iterateOrder)       \
    Field(shareMode) Field(shareL1Size) Field(shareL0CSize) Field(shareUbSize)                                         \
    Reserved(batchM) Reserved(batchN) Reserved(singleBatchM) Reserved(singleBatchN)                                    \
    Field(stepKa) Field(stepKb) Field(depthAL1CacheUB) Field(depthBL1CacheUB) Field(dbL0A) Field(dbL0B) Field(dbL0C)   \
    Field(ALayoutInfoB) Field(ALayoutInfoS) Field(ALayoutInfoN) Field(ALayoutInfoG) Field(ALayoutInfoD)                \
    Field(BLayoutInfoB) Field(BLayoutInfoS) Field(BLayoutInfoN) Field(BLayoutInfoG) Field(BLayoutInfoD)                \
    Field(CLayoutInfoB) Field(CLayoutInfoS1) Field(CLayoutInfoN) Field(CLayoutInfoG) Field(CLayoutInfoS2)              \
    Field(BatchNum) Field(mxTypePara)
// clang-format on

namespace AscendC::tiling {

struct TCubeTiling {
#define FRACTILE_FIELD(name) int32_t name = 0;
    FRACTILE_TILING_FIELDS(FRACTILE_FIELD, FRACTILE_FIELD)
#undef FRACTILE_FIELD
};

} // namespace AscendC::tiling

using TCubeTiling = AscendC::tiling::TCubeTiling;

namespace fractile {

using TilingField = int32_t TCubeTiling::*;

struct NamedTilingField {
    const char* name;
    TilingField field;
};

#define FRACTILE_FIELD(name) {#name, &TCubeTiling::name},
inline constexpr NamedTilingField kTilingFields[] = {FRACTILE_TILING_FIELDS(FRACTILE_FIELD, FRACTILE_FIELD)};
#undef FRACTILE_FIELD

constexpr const char* NameOf(TilingField field)
{
    for (const NamedTilingField& named : kTilingFields) {
        if (named.field == field) {
            return named.name;
        }
    }
    return "";
}

// The value of a static tiling's field that the run-time tiling supplies.
inline constexpr int32_t kUnsetField = -1;

constexpr TCubeTiling UnsetTiling()
{
    TCubeTiling tiling;
    for (const NamedTilingField& named : kTilingFields) {
        tiling.*named.field = kUnsetField;
    }
    return tiling;
}

// mxTypePara for scales that are loaded together with their data: a factor of 1 in each byte.
inline constexpr int32_t kUnitScaleFactors = 0x01010101;

} // namespace fractile
