// The C API: the asc_* calls on plain pointers and, on 3510, on registers.
#pragma once

#include <fractile/c_api/cube.hpp>
#include <fractile/c_api/cube_moves.hpp>
#include <fractile/c_api/loads.hpp>
#include <fractile/c_api/registers.hpp>
#include <fractile/c_api/scalar.hpp>
#include <fractile/c_api/sync.hpp>
#include <fractile/c_api/system.hpp>
#include <fractile/c_api/ub_moves.hpp>
#include <fractile/c_api/vector.hpp>
#include <fractile/c_api/vector_arrangements.hpp>
#include <fractile/c_api/vector_casts.hpp>
