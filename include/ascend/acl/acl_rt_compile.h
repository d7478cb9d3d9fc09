#pragma once

#include <acl/acl.h>
#include <fractile/runtime/acl/compilation.hpp>
