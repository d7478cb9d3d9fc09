// The oracle's own account of where an instruction runs and what it touches. It shares no code with the checker.
#pragma once

#include <functional>
#include <optional>

#include "device/mutation/program.hpp"

namespace fractile::mutation {

// Nothing if this core ignores the step.
std::optional<Pipe> PipeOf(const Step& step, CoreKind core);

using VisitBytes = std::function<void(isa::Address start, uint64_t count, bool writes)>;

// Element by element, or line by line.
void ForEachTouch(const Action& action, const VisitBytes& visit);

} // namespace fractile::mutation
