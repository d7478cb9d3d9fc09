// The kernel behind a C function, which takes and returns host memory.
#pragma once

#include <cstdint>

// C = A x B, with A and B as the bits of half. Returns false unless each side is from 1 to 128.
extern "C" bool Multiply(float* c, const uint16_t* a, const uint16_t* b, int m, int n, int k);
