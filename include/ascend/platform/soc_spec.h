#pragma once

#include <fractile/runtime/platform.hpp>
