#pragma once

#include <fractile/runtime/acl/log.hpp>
