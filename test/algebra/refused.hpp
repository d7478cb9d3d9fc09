#pragma once

#include <doctest/doctest.h>

#include <fractile/layout/refusal.hpp>

#define CHECK_REFUSED(expression, text) CHECK_THROWS_WITH_AS(expression, doctest::Contains(text), fractile::LayoutError)
