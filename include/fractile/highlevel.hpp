// The vendor's high-level calls on the vector unit, a header for each group.
#pragma once

#include <fractile/highlevel/scratch.hpp>
