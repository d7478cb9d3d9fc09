// The one way in which a matrix lies in L0C.
#pragma once

#include <fractile/ops/operand.hpp>

namespace fractile::detail {

// NZ with strips of 16 columns, although its 32-bit elements would give C0 = 8 elsewhere.
template <class Tensor>
constexpr bool HasAccumulatorLayout()
{
    if constexpr (kFactsOf<Tensor>.pattern == Pattern::NZ && kFactsOf<Tensor>.wellFormed) {
        return std::is_same_v<EntryType<EntryType<ShapeOf<MatrixType<typename Tensor::layoutType>>, 1>, 0>, Std::_16>;
    } else {
        return false;
    }
}

} // namespace fractile::detail
