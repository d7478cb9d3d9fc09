// The steps of the rewriter, in the order in which they run.
#pragma once

#include <optional>

#include "tools/driver/rewrite/editor.hpp"
#include "tools/driver/rewrite/rewrite.hpp"

namespace fractile::driver {

// `[aicore]`, `__attribute__((aic))` and their kin become the usual markers. True if the text must be read again.
bool RespellMarkers(Editor& editor, const Tokens& tokens);

// In a build for the CPU debug library SIMT functions lose their bodies. True if the text must be read again.
bool EmptySimtFunctions(Editor& editor, const Tokens& tokens);

// SIMT kernels, AI CPU kernels and collectives are a SourceError.
void RefuseWhatIsOutOfScope(const Tokens& tokens);

// In device code g_coreType becomes a constant.
KindUse RewriteCoreType(Editor& editor, const Tokens& tokens, const RewriteOptions& options);

// On-chip arrays become references, MakeMemPtr gains the location of its argument, and tables in GM are noted.
void RewriteMemory(Editor& editor, const Tokens& tokens);

// Keeps the vendor's choice between overloads for the host and the device.
void RewriteOverloads(Editor& editor, const Tokens& tokens);

// Overloads that differ only in address spaces, and their calls, gain a first parameter that tells them apart.
void RewriteSpaceOverloads(Editor& editor, const Tokens& tokens);

// The body of a __simd_vf__ function, or of a __VEC_SCOPE__ block, becomes one instruction.
void RewriteVectorFunctions(Editor& editor, const Tokens& tokens);

// Where scalar code follows a __ubuf__ pointer, one that is only an offset becomes real. Device code also announces
// its raw accesses to the checker, if asked to; the result is whether it has any.
bool RewriteDereferences(Editor& editor, const Tokens& tokens, bool announcesAccesses);

// __aicore__, __gm__ and the other markers become spaces, and so does `#pragma unroll`.
void EraseMarkers(Editor& editor, const Tokens& tokens);
void EraseUnrollPragmas(Editor& editor, const Tokens& tokens);

// A kernel's body becomes a closure that the function stages. Given `onlyKind`, other kinds' kernels lose their bodies.
KernelsOfUnit RewriteKernels(Editor& editor, const Tokens& tokens, std::optional<CoreKind> onlyKind,
                             const RewriteOptions& options);

// A kernel that is cast to void*, and each one of a binary or a module, is noted for launches by handle.
void RewriteKernelSymbols(Editor& editor, const Tokens& tokens);

// `<<<...>>>` becomes a call. This moves text, so it comes after all other changes.
void RewriteLaunches(Editor& editor, const Tokens& tokens);

// Our own headers lose the declarations that neither the unit nor the changes to it name.
void OmitUnnamed(Editor& editor, const Tokens& tokens);

} // namespace fractile::driver
