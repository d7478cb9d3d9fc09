#pragma once

#include <fractile/runtime/acl/errors.hpp>
