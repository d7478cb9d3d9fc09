// Programs rely on the standard headers that the vendor's host headers happen to include.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>
#include <type_traits>
#include <vector>

#include <fractile/runtime/secure_memory.hpp>
