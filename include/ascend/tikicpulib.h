#pragma once

#include <kernel_operator.h>

#include <fractile/runtime/cpu_debug.hpp>
#include <fractile/runtime/host_headers.hpp>
