// A kernel's stack as it once was. A __VEC_SCOPE__ block refers to variables and members where they lie, but a device
// gives it the values that they had when scalar code passed it; so one that has queued runs with that stack put back.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace fractile::device {

class KernelFrames {
public:
    // Copies this thread's stack between two frame addresses.
    KernelFrames(const void* innermost, const void* outermost);

    // On the same thread, and only once. Meanwhile the present frames are out of reach, so neither this object nor
    // anything that `body` refers to may lie in them.
    void Revisit(const std::function<void()>& body);

private:
    void RunBelow(const std::function<void()>& body);
    void Exchange();

    uint8_t* start_;
    std::vector<uint8_t> bytes_;
};

} // namespace fractile::device
