// The core's mask, which a vector call obeys if its isSetMask is false, and the mode in which every mask is read.
#pragma once

#include <fractile/ops/modes.hpp>
#include <fractile/vector/memory/untyped.hpp>

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };

// From now on a mask is the number of elements in all, and repeat counts are ignored.
inline void SetMaskCount() { fractile::detail::TurnCounterModeOn(); }
inline void SetMaskNorm() { fractile::CurrentCore().vector.counterMode = false; }
inline void ResetMask() { fractile::CurrentCore().vector.ResetMask(); }

template <class Element, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow)
{
    fractile::classic::SetMaskWords(maskHigh, maskLow, mode == MaskMode::COUNTER);
}

template <class Element, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int64_t len)
{
    fractile::classic::SetMaskLength("SetVectorMask", len, mode == MaskMode::COUNTER);
}

} // namespace AscendC
