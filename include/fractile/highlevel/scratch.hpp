// The scratch space of a high-level call: the caller's sharedTmpBuffer, or else what the TPipe has left of UB.
#pragma once

#include <fractile/classic/tensors.hpp>

namespace fractile::highlevel {

using classic::View;

struct Scratch {
    Scratch() = default;
    template <class Element>
    Scratch(const AscendC::LocalTensor<Element>& sharedTmpBuffer) : tensor(sharedTmpBuffer.Untyped()), isGiven(true)
    {
    }

    View tensor;
    bool isGiven = false;
};

} // namespace fractile::highlevel
