// The vendor's names for what a reduction does, on tensors and on registers.
#pragma once

#include <fractile/isa/arrangement.hpp>

namespace AscendC {

enum class ReduceType { SUM, MAX, MIN };
enum class ReduceOrder { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

} // namespace AscendC

namespace fractile::isa {

constexpr Fold FoldOf(AscendC::ReduceType type) { return static_cast<Fold>(type); }
constexpr Outcome OutcomeOf(AscendC::ReduceOrder order) { return static_cast<Outcome>(order); }

} // namespace fractile::isa
