#pragma once

#include <fractile/dialect.hpp>

#include <fractile/basic_api.hpp>
#include <fractile/classic/assert_macros.hpp>
#include <fractile/highlevel.hpp>
