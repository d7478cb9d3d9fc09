// Notices scalar code that reads the same values over and over: it may be waiting for another core to change one.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace fractile::device {

class PollWatch {
public:
    // Whether this address was read lately, with this value.
    bool IsRepeat(const void* address, size_t bytes)
    {
        Read read{address, 0};
        std::memcpy(&read.value, address, std::min(bytes, sizeof read.value));
        if (std::ranges::find(recent_, read) != recent_.end()) {
            return true;
        }
        recent_[replaced_++ % recent_.size()] = read;
        return false;
    }

private:
    struct Read {
        const void* address = nullptr;
        uint64_t value = 0;

        bool operator==(const Read&) const = default;
    };

    std::array<Read, 8> recent_ = {};
    size_t replaced_ = 0;
};

} // namespace fractile::device
