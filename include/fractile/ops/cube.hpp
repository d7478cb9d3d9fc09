// Mmad and the copy out of L0C once their types are known. Every API goes through these, so each limit is checked once.
// They do nothing on a vector core.
#pragma once

#include <fractile/runtime/core.hpp>
#include <fractile/runtime/issue.hpp>

namespace fractile::ops {

// How the current architecture reads an A of m rows.
inline isa::Mmad::Left LeftFormatFor(uint32_t m, bool disableGemv)
{
    const Architecture& architecture = *CurrentCore().architecture;
    if (m == 1 && !(disableGemv && architecture.cube.gemvIsOptional)) {
        return isa::Mmad::Left::Vector;
    }
    return architecture.l0aFormat == LeftFormat::ZZ ? isa::Mmad::Left::ZZ : isa::Mmad::Left::NZ;
}

inline constexpr int64_t kFractalsInL0 = sizeof CoreState::loadedSteps[0] / sizeof(int32_t);

// The outer step, in bytes, with which a load last laid out the operand that starts here in L0A or L0B.
inline int32_t& LoadedStepAt(const isa::Address& start)
{
    return CurrentCore().loadedSteps[start.space == Space::L0B ? 1 : 0][start.offset / kFractalBytes % kFractalsInL0];
}

// This and IssueFixpipe give a `parameter` finding, and issue nothing, if a field is outside its limits.
FRACTILE_KEEP_CALL_SITE bool IssueMmad(const char* call, const isa::Mmad& mmad);

// The 64-bit parameters of a vector mode, one for each column.
struct QuantRows {
    isa::Address address = {Space::FixBuffer, 0}; // from L1 they are first moved to the start of the fixpipe buffer
    int64_t batchStep = 0;                        // in bytes; 0 if the matrices share a row
};

FRACTILE_KEEP_CALL_SITE void IssueFixpipe(const char* call, const isa::Fixpipe& copy, const QuantRows& quant = {});

// M and N of a copy out of L0C, before they are narrowed to the instruction's fields.
bool FitsFixpipe(const char* call, int64_t rows, int64_t columns);

} // namespace fractile::ops
