// What configures a Tensor API Mmad: a trait at compile time, and parameters at run time.
#pragma once

#include <fractile/isa/fields.hpp>
#include <fractile/ops/cube.hpp>
#include <fractile/runtime/report.hpp>

namespace fractile::detail {

// An extent that the 16-bit field cannot hold is reported here, where its value is still known.
constexpr Field16 MmadExtent(const char* field, int64_t value)
{
    if (value < 0 || value > UINT16_MAX) {
        ReportRange("MmadParams", field, value, 0, isa::kLargestCount, nullptr);
        return 0;
    }
    return static_cast<Field16>(value);
}

} // namespace fractile::detail

namespace AscendC::Te {

enum class MmadType : uint8_t { NORMAL = 0, MX = 1 };

struct MmadTrait {
    constexpr MmadTrait() = default;
    constexpr MmadTrait(int32_t offset, bool alignK, bool fromBiasTable, bool noGemv, MmadType type)
        : fmOffset(offset), kDirectionAlign(alignK), cmatrixSource(fromBiasTable), disableGemv(noGemv), mmadType(type)
    {
    }

    int32_t fmOffset = 0;         // reserved by the vendor, with no effect
    bool kDirectionAlign = false; // likewise
    bool cmatrixSource = false;   // start each row of C from the beginning of the bias table
    bool disableGemv = true;      // if false, m = 1 reads A as k consecutive elements
    MmadType mmadType = MmadType::NORMAL;
};

inline constexpr MmadTrait DEFAULT_MMAD_TRAIT = {};

struct MmadTraitDefault {
    using TraitType = MmadTrait;
    static constexpr const TraitType value = DEFAULT_MMAD_TRAIT;
};

struct MmadParams {
    constexpr MmadParams() = default;
    constexpr MmadParams(int64_t rows, int64_t columns, int64_t depth, uint8_t flag, bool startFromZero)
        : m(fractile::detail::MmadExtent("m", rows)), n(fractile::detail::MmadExtent("n", columns)),
          k(fractile::detail::MmadExtent("k", depth)), unitFlag(flag), cmatrixInitVal(startFromZero)
    {
    }

    fractile::Field16 m = 0;
    fractile::Field16 n = 0;
    fractile::Field16 k = 0;
    uint8_t unitFlag = 0;
    bool cmatrixInitVal = false;
};

} // namespace AscendC::Te
