// What the library does for a typed copy: check its run-time values, and issue the instructions.
#pragma once

#include <fractile/ops/operand.hpp>
#include <fractile/runtime/issue.hpp>

namespace fractile::ops {

enum class Transfer : uint8_t {
    None,
    GmToFractals,
    GmToScaleFractals,
    GmToL1Strips,
    GmToL1Rows,
    GmToChannelGroups,
    GmToL1Image,
    L1ToL0,
    L1ToScaleBuffer,
    L1ToPatches,
    L1ToBiasTable,
    L1ToFixpipeBuffer,
    GmToUb,
    UbToGm,
    BetweenUbAndL1,
    UbToUb,
};

// The window of an img2col load, and the type in which its pad value was given.
struct PatchWindow {
    isa::WindowAxis height;
    isa::WindowAxis width;
    uint32_t m = 0;
    uint32_t k = 0;
    bool transpose = false;
    bool fMatrixCtrl = false;
    DataType padType = DataType::Other;
    uint64_t padValue = 0;
};

// On the other kind of core these do nothing, and check nothing.
FRACTILE_KEEP_CALL_SITE void IssueCopy(const char* call, Transfer transfer, const Operand& dst, const Operand& src);
FRACTILE_KEEP_CALL_SITE void IssueCopyFrom(const char* call, Transfer transfer, const Operand& dst, const Operand& src,
                                           int64_t row, int64_t column);
FRACTILE_CUBE_WORK void IssuePatches(const char* call, const Operand& dst, const Operand& src,
                                     const PatchWindow& window);

} // namespace fractile::ops
