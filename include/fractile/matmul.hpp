// The Matmul object, its policies and the classic API that its tensors come from.
#pragma once

#include <fractile/basic_api.hpp>
#include <fractile/classic/matmul_utilities.hpp>
#include <fractile/matmul/register.hpp>
#include <fractile/numeric.hpp>
