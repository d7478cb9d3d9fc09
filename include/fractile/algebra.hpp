// The typed layout algebra, on layouts and tensors. These headers stand on the vendor's public names alone, so they
// can also follow the vendor's own tensor_api/tensor.h.
#pragma once

#include <fractile/algebra/runs.hpp>
#include <fractile/tensor/local_tile.hpp>
#include <fractile/tensor/views.hpp>
