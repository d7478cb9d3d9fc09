#pragma once

#include <acl/acl.h>
#include <fractile/runtime/acl/overloads.hpp>
