#pragma once

#include <fractile/runtime/host_headers.hpp>
#include <fractile/runtime/platform.hpp>
