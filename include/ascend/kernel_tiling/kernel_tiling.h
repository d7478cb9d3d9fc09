#pragma once

#include <fractile/tiling/cube_tiling.hpp>
