// The checks that every classic call makes of its core and its tensors.
#pragma once

#include <fractile/arch/table.hpp>
#include <fractile/classic/view.hpp>
#include <fractile/runtime/report.hpp>

#include "device/cores/mistakes.hpp"

namespace fractile::classic {

inline const Architecture& CurrentArchitecture() { return *CurrentCore().architecture; }

// Each of these gives a finding, and false, unless what its name says is so.
bool IsBound(const char* call, const char* name, const View& tensor);
bool IsOperand(const char* call, const char* name, const View& tensor, EnumSet<Space> spaces);

} // namespace fractile::classic
