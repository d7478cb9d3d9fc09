#pragma once

#include <fractile/runtime/acl.hpp>
#include <fractile/runtime/host_headers.hpp>
