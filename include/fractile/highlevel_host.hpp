// The host's side of the high-level calls: their tilings and scratch sizes.
#pragma once

#include <fractile/highlevel/host_types.hpp>
