#pragma once

#include <fractile/dialect.hpp>

#include <fractile/c_api.hpp>
