#pragma once

#include <fractile/dialect.hpp>

#include <fractile/matmul.hpp>
