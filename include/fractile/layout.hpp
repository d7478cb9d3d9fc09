// Layouts, their algebra and the architecture predicates. Nothing here needs linking.
#pragma once

#include <fractile/algebra/mapping.hpp>
#include <fractile/algebra/operations.hpp>
#include <fractile/algebra/parse.hpp>
#include <fractile/algebra/predicates.hpp>
#include <fractile/algebra/swizzle.hpp>
#include <fractile/arch/predicates.hpp>
#include <fractile/layout/frames.hpp>
#include <fractile/layout/queries.hpp>
#include <fractile/layout/slice.hpp>
#include <fractile/layout/squeeze.hpp>
