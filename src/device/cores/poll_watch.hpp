// Notices scalar code that reads the same values over and over: it may be waiting for another core to change one.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace fractile::device {

class PollWatch {
public:
    // Whether this address was read lately, with this value.
    bool IsRepeat(const void* address, size_t bytes)
    {
        const Read read{address, Glimpse(address, bytes)};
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

    // Another core may be storing these bytes. A torn value counts as a change, which it is.
    __attribute__((no_sanitize("thread"))) static uint64_t Glimpse(const void* address, size_t bytes)
    {
        uint64_t value = 0;
        for (size_t index = 0; index < bytes && index < sizeof value; ++index) {
            value = value << 8 | static_cast<const volatile uint8_t*>(address)[index];
        }
        return value;
    }

    std::array<Read, 8> recent_ = {};
    size_t replaced_ = 0;
};

} // namespace fractile::device
