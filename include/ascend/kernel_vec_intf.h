#pragma once

#include <fractile/dialect.hpp>

#include <fractile/basic_api.hpp>
