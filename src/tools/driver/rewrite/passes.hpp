// The steps of the rewriter, in the order in which they run.
#pragma once

#include "tools/driver/rewrite/editor.hpp"
#include "tools/driver/rewrite/rewrite.hpp"

namespace fractile::driver {

// On-chip arrays become references, and MakeMemPtr gains the location of its argument.
void RewriteMemory(Editor& editor, const Tokens& tokens);

// Keeps the vendor's choice between overloads for the host and the device.
void RewriteOverloads(Editor& editor, const Tokens& tokens);

// A kernel's body becomes a closure that the function stages.
CoreUse RewriteKernels(Editor& editor, const Tokens& tokens);

// `<<<...>>>` becomes a call. This moves text, so it comes last.
void RewriteLaunches(Editor& editor, const Tokens& tokens);

} // namespace fractile::driver
