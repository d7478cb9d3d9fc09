#pragma once

#include <fractile/runtime/secure_memory.hpp>
