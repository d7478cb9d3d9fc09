#pragma once

#include <fractile/dialect.hpp>

#include <fractile/runtime/host_headers.hpp>
#include <fractile/tiling/host_tiling.hpp>
#include <fractile/tiling/tiling_data.hpp>
