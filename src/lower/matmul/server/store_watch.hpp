// One cube core stores the results of both vector cores, so the checker sees those stores in order. But which request
// a device takes first is chance. Unless the vector cores order the two, they must leave the same bytes.
#pragma once

#include <functional>
#include <vector>

#include "device/cores/service.hpp"
#include "device/units/footprint.hpp"

namespace fractile {

class StoreWatch {
public:
    void Begin(uint8_t vectorCore, const device::Request& request);

    // Calls `store`, which writes `range` of GM.
    void Watch(const units::Range& range, bool atomic, const std::function<void()>& store);

private:
    struct Stored {
        units::Range range;
        bool atomic;
        const char* call;
        uint64_t tick; // of the request
    };

    std::array<std::vector<Stored>, 2> stored_; // that the other vector core does not know of yet
    uint8_t core_ = 0;
    const char* call_ = "";
    uint64_t tick_ = 0;
};

} // namespace fractile
