#pragma once

#include <fractile/tiling/tiling_key.hpp>
