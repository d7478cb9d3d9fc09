#pragma once

#include <fractile/numeric/host_types.hpp>
