// The vendor's high-level calls on the vector unit, a header for each group.
#pragma once

#include <fractile/highlevel/broadcast.hpp>
#include <fractile/highlevel/filter.hpp>
#include <fractile/highlevel/maths.hpp>
#include <fractile/highlevel/normalization.hpp>
#include <fractile/highlevel/pad.hpp>
#include <fractile/highlevel/quantization.hpp>
#include <fractile/highlevel/reduce.hpp>
#include <fractile/highlevel/scratch.hpp>
#include <fractile/highlevel/sequences.hpp>
#include <fractile/highlevel/softmax.hpp>
#include <fractile/highlevel/sort.hpp>
#include <fractile/highlevel/trans_data.hpp>
#include <fractile/highlevel/transpose.hpp>
