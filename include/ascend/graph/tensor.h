#pragma once

#include <fractile/highlevel/host_types.hpp>
