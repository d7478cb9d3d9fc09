// The checks that every classic call makes of its core and its tensors.
#pragma once

#include <string>

#include <fractile/arch/table.hpp>
#include <fractile/classic/copy_params.hpp>
#include <fractile/classic/view.hpp>
#include <fractile/runtime/report.hpp>

#include "device/cores/mistakes.hpp"
#include "device/report/spelling.hpp"

namespace fractile::classic {

using report::Spelt;

inline const Architecture& CurrentArchitecture() { return *CurrentCore().architecture; }
inline bool ChipHas(Quirk quirk) { return CurrentArchitecture().Has(quirk); }

// The names of the members among the first `count` values of the enum.
template <class Enum>
std::string NamesOf(EnumSet<Enum> members, size_t count, const char* separator)
{
    std::string names;
    for (size_t index = 0; index < count; ++index) {
        if (const auto member = static_cast<Enum>(index); members.Has(member)) {
            names.append(names.empty() ? "" : separator).append(NameOf(member));
        }
    }
    return names;
}

[[gnu::cold]] void RejectOperand(const char* call, const char* name, const View& tensor, EnumSet<Space> spaces);

// Each of these gives a finding, and false, unless what its name says is so.
bool IsBound(const char* call, const char* name, const View& tensor);
[[gnu::always_inline]] inline bool IsOperand(const char* call, const char* name, const View& tensor,
                                             EnumSet<Space> spaces)
{
    const bool fits = tensor.position != AscendC::TPosition::MAX && spaces.Has(tensor.Where()) && !tensor.oddNibble;
    if (!fits) {
        RejectOperand(call, name, tensor, spaces);
    }
    return fits;
}

// The largest value of an unsigned field.
constexpr int64_t MaxOfBits(int bits) { return (int64_t{1} << bits) - 1; }

// For a Field8 or a Field16: a finding, and false, if a device would wrap the value.
[[gnu::cold]] bool RejectWrapped(const char* call, const char* field, int64_t value, int bits);
inline bool FitsBits(const char* call, const char* field, int64_t value, int bits = 16)
{
    return static_cast<uint64_t>(value) >> bits == 0 || RejectWrapped(call, field, value, bits);
}

// A stride that nothing steps by may be anything.
inline bool StepFits(const char* call, const char* field, int64_t value, int64_t count, int bits = 16)
{
    return count <= 1 || FitsBits(call, field, value, bits);
}

// The finding for a call that reads a register which this block has not set.
inline bool RejectUnset(const char* call, const char* what, const char* setter)
{
    return Reject("{}: {} from a register that holds whatever an earlier kernel left; call {} first", call, what,
                  setter);
}

// The register that points into the fixpipe buffer counts 128 bytes. A tensor elsewhere passes.
bool CanHoldScales(const char* call, const char* name, const View& tensor);

// A finding, and false, if one of the core's on-chip arrays lies in these bytes.
bool AvoidsArrays(const char* call, Space space, uint64_t offset, uint64_t bytes);

// Whether `bytes` fit from `offset` on. A memory that this core lacks is never touched, so anything fits there.
bool Fits(const char* call, AscendC::TPosition position, uint64_t offset, uint64_t bytes);

} // namespace fractile::classic
