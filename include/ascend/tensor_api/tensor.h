#pragma once

#include <fractile/dialect.hpp>

#include <fractile/tensor_api.hpp>
