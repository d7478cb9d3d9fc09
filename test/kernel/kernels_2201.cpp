// The kernels for architecture 2201, linked into one program with those for 3510.
#define __NPU_ARCH__ 2201

#include "kernel/kernels.hpp"
