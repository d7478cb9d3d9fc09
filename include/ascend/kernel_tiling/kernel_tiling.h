#pragma once

#include <fractile/dialect.hpp>

#include <fractile/tiling/cube_tiling.hpp>
