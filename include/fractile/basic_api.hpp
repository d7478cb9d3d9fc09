// Synchronisation, indices, modes, utilities, the classic API and the vector calls.
#pragma once

#include <fractile/classic/constants.hpp>
#include <fractile/classic/copy.hpp>
#include <fractile/classic/copy_shapes.hpp>
#include <fractile/classic/cube.hpp>
#include <fractile/classic/intrinsics.hpp>
#include <fractile/classic/limits.hpp>
#include <fractile/classic/load.hpp>
#include <fractile/classic/pools.hpp>
#include <fractile/classic/print.hpp>
#include <fractile/classic/queues.hpp>
#include <fractile/classic/scalar.hpp>
#include <fractile/classic/scalar_memory.hpp>
#include <fractile/classic/system.hpp>
#include <fractile/classic/tensor_list.hpp>
#include <fractile/classic/utilities.hpp>
#include <fractile/classic/vector.hpp>
#include <fractile/classic/workspace.hpp>
#include <fractile/classic/workspace_sync.hpp>
#include <fractile/layout/layout.hpp>
#include <fractile/ops/indices.hpp>
#include <fractile/ops/modes.hpp>
#include <fractile/ops/sync.hpp>
#include <fractile/registers.hpp>
