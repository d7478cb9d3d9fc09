// Quantisation on the way out of L0C: which mode a pair of types has, and the parameters for it. It needs no linking.
#pragma once

#include <fractile/arch/predicates.hpp>
#include <fractile/arch/quant_choice.hpp>
#include <fractile/arch/quant_parameter.hpp>
