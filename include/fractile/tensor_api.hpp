// The Tensor API: layouts, tensors, and the operations on tiles.
#pragma once

#include <fractile/classic/intrinsics.hpp>
#include <fractile/layout.hpp>
#include <fractile/ops/copy_atom.hpp>
#include <fractile/ops/copy_out.hpp>
#include <fractile/ops/mmad.hpp>
#include <fractile/ops/operand.hpp>
#include <fractile/ops/transform.hpp>
