// The host calls of the vendor's runtime. A call that fails says why on standard error.
#pragma once

#include <fractile/runtime/acl/data_types.hpp>
#include <fractile/runtime/acl/devices.hpp>
#include <fractile/runtime/acl/kernels.hpp>
#include <fractile/runtime/acl/log.hpp>
#include <fractile/runtime/acl/memory.hpp>
#include <fractile/runtime/acl/streams.hpp>

extern "C" {

// In the dialect, _exit and _Exit are these. They write the report first, and exit with 3 after an error finding.
[[noreturn]] void fractile_exit(int status);     // NOLINT(readability-identifier-naming)
[[noreturn]] void fractile_exit_now(int status); // NOLINT(readability-identifier-naming)

} // extern "C"
