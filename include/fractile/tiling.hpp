// Tiling data, the rules that it must keep, and the host classes that plan it.
#pragma once

#include <fractile/tiling/host_planner.hpp>
#include <fractile/tiling/rules.hpp>
#include <fractile/tiling/static_tiling.hpp>
