// Tells a high-level call, which the checker gets as one instruction, from the other vector instructions.
#pragma once

#include "device/units/vector/routines/program.hpp"
#include "device/units/vector/shapes/shape.hpp"

namespace fractile::check {

// Null for any other shape.
inline const routines::Program* RoutineOf(const units::AnyShape& shape)
{
    if (const auto* call = shape.As<routines::RoutineCall<true>>()) {
        return call->program;
    }
    const auto* call = shape.As<routines::RoutineCall<false>>();
    return call != nullptr ? call->program : nullptr;
}

} // namespace fractile::check
