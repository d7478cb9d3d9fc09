#pragma once

#include <fractile/c_api/types.hpp>
