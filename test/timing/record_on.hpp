// Records a kernel of raw instructions on an architecture that is chosen at run time.
#pragma once

#include <fractile/runtime/launch.hpp>

#include "timing/estimate.hpp"

namespace fractile::test {

inline timing::Recording RecordOn(uint32_t architecture, KernelKind kind, int64_t blocks, std::function<void()> body)
{
    return timing::Record([&] {
        const auto run = [](const void* staged) { (*static_cast<const std::function<void()>*>(staged))(); };
        detail::StageErased({kind, architecture, &body, run, [](void*) {}});
        Submit(blocks);
    });
}

} // namespace fractile::test
