// Lowers the copy of narrow rows to bursts.
#include "lower/tensor/narrow_rows.hpp"

#include <fractile/runtime/issue.hpp>

namespace fractile::ops {

void IssueNarrowRows(const char* call, const isa::NdToNz& copy)
{
    const int64_t size = copy.elementBytes;
    const int64_t rowBytes = kSmallC0 * size;
    const auto columns = static_cast<int64_t>(copy.columns);
    const int64_t width = copy.columnMajor ? 1 : columns; // of what lies side by side in the source
    for (int64_t first = 0; first < columns; first += width) {
        isa::Burst burst{.dst = copy.dst + first * size,
                         .src = copy.src + first * copy.srcPitch,
                         .bytes = static_cast<uint64_t>(width * size),
                         .lines = {copy.rows, rowBytes, copy.columnMajor ? size : copy.srcPitch},
                         .batches = copy.matrices,
                         .unaligned = first != 0};
        if (first + width == columns) {
            const uint64_t matrixBytes = copy.rows * rowBytes;
            burst.padding.right = rowBytes - columns * size;
            burst.padding.tail = RoundUp(matrixBytes, kLineBytes) - matrixBytes;
        }
        Issue(call, burst);
    }
}

} // namespace fractile::ops
