// The host's side of the high-level calls: their tilings and scratch sizes.
#pragma once

#include <fractile/highlevel/broadcast_host.hpp>
#include <fractile/highlevel/filter_host.hpp>
#include <fractile/highlevel/host_types.hpp>
#include <fractile/highlevel/maths_host.hpp>
#include <fractile/highlevel/normalization_host.hpp>
#include <fractile/highlevel/pad_host.hpp>
#include <fractile/highlevel/quantization_host.hpp>
#include <fractile/highlevel/reduce_host.hpp>
#include <fractile/highlevel/softmax_host.hpp>
#include <fractile/highlevel/sort_host.hpp>
#include <fractile/highlevel/transpose_host.hpp>
