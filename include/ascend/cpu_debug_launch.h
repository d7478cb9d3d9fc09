#pragma once

#include <acl/acl.h>
#include <tikicpulib.h>
