// Separates the host's plain functions from the rest of a unit, so that an edit to them need not compile the kernels
// again.
#pragma once

#include <vector>

#include "tools/driver/rewrite/editor.hpp"

namespace fractile::driver {

// The rewritten unit without the definitions that no kernel can depend on: main, and the functions that only such
// functions name. If they come to need another instance of a kernel, its mangled name shows that.
std::string WithoutHostFunctions(const Editor& editor, const Tokens& tokens);

// Turns each kernel's definition into a declaration, and returns their names. Does nothing if some kernel can only be
// defined in this unit.
std::vector<std::string> DeclareKernels(Editor& editor, const Tokens& tokens);

} // namespace fractile::driver
