// The instructions that first read unwritten bytes, each known by a taint.
#pragma once

#include <algorithm>
#include <vector>

#include "device/check/unwritten/shadow.hpp"
#include "device/report/site.hpp"

namespace fractile::check {

struct Origin {
    const report::Site* site;
    const char* call;
    Space space;
    bool padding = false; // rows that Mmad leaves unspecified, rather than bytes that it read

    bool operator==(const Origin&) const = default;
};

class Origins {
public:
    // A 4-bit transpose moves the nibbles of a taint apart, so neither may be 0.
    Taint TaintFor(const Origin& origin)
    {
        const size_t index = std::ranges::find(origins_, origin) - origins_.begin();
        if (index >= kCapacity) {
            return kUnknown;
        }
        if (index == origins_.size()) {
            origins_.push_back(origin);
        }
        return static_cast<Taint>((index / kDigits + 1) << 4 | (index % kDigits + 1));
    }

    // Null if the origin is not known.
    const Origin* Find(Taint taint) const
    {
        const size_t index = ((taint >> 4) - 1U) * kDigits + ((taint & 0xF) - 1U);
        return index < origins_.size() ? &origins_[index] : nullptr;
    }

private:
    static constexpr size_t kDigits = 15;
    static constexpr size_t kCapacity = kDigits * kDigits - 2;
    static constexpr Taint kUnknown = 0xFE;

    std::vector<Origin> origins_;
};

} // namespace fractile::check
