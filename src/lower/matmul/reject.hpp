// How a Matmul object refuses a call.
#pragma once

#include <fractile/matmul/context.hpp>

#include "device/cores/mistakes.hpp"

namespace fractile {

// A `parameter` error of the call that the kernel is making. Returns false.
template <class... Values>
bool Reject(const MatmulContext& context, fmt::format_string<const Values&...> form, const Values&... values)
{
    return Reject("{}: {}", context.call, report::Say<Values...>(form, values...));
}

} // namespace fractile
