// The copy from ND to NZ in its mode for images of few channels.
#pragma once

#include <fractile/isa/moves.hpp>

namespace fractile::ops {

inline constexpr uint32_t kSmallC0 = 4;

// For at most kSmallC0 columns. Zeros fill each row up to that many elements and each matrix up to 32 bytes, and the
// rows follow one another whatever the copy's steps are.
void IssueNarrowRows(const char* call, const isa::NdToNz& copy);

} // namespace fractile::ops
