// The C API's calls on registers.
#pragma once

#include <fractile/c_api/register_casts.hpp>
#include <fractile/c_api/register_loads.hpp>
#include <fractile/c_api/register_masks.hpp>
#include <fractile/c_api/register_math.hpp>
#include <fractile/c_api/register_state.hpp>
#include <fractile/c_api/register_stores.hpp>
