// The device's number types and their codecs. Nothing here needs linking.
#pragma once

#include <fractile/numeric/codec.hpp>
#include <fractile/numeric/integer.hpp>
#include <fractile/numeric/limits.hpp>
#include <fractile/numeric/types.hpp>
