// The cube core of a mixed kernel serves the Matmul objects of its block's vector cores.
#pragma once

#include <span>

#include <fractile/matmul/modules.hpp>

namespace fractile {

// The cube core's own instance of an object.
struct ServedObject {
    MatmulModules modules;
    MatmulCallbacks callbacks;
};

// Returns when the vector cores have no more to ask.
void Serve(std::span<const ServedObject> objects);

} // namespace fractile
