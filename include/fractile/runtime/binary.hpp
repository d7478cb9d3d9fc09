// `fractile c++ --binary` includes this before each source.
#pragma once

#include <fractile/runtime/kernel_entry.hpp>

namespace fractile::detail {

// In a unit that has this name, the rewriter defines one of these after each kernel that is no template.
using OfferedKernel = KernelSymbol;

} // namespace fractile::detail
