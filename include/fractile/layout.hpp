// Layouts, their algebra and the architecture predicates. Nothing here needs linking.
#pragma once

#include <fractile/arch/predicates.hpp>
#include <fractile/layout/frames.hpp>
#include <fractile/layout/queries.hpp>
#include <fractile/layout/slice.hpp>
#include <fractile/layout/squeeze.hpp>
