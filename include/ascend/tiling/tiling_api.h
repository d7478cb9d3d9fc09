#pragma once

#include <fractile/dialect.hpp>

#include <fractile/highlevel_host.hpp>
#include <fractile/runtime/host_headers.hpp>
#include <fractile/tiling/host_planner.hpp>
#include <fractile/tiling/tiling_data.hpp>
