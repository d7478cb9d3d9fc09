// The instructions that first read unwritten bytes, and the calls that marked bytes as wrong, each known by a taint.
#pragma once

#include <algorithm>
#include <vector>

#include "device/check/unwritten/marks.hpp"
#include "device/check/unwritten/shadow.hpp"

namespace fractile::check {

struct Origin {
    const report::Site* site;
    const char* call;
    Space space;
    bool padding = false;                    // bytes that it leaves unspecified, rather than bytes that it read
    std::shared_ptr<const Cause> cause = {}; // of a mark
    bool isRegister = false;                 // that nothing had written, rather than bytes of `space`
    uint8_t bits = 0xFF;                     // of the byte that are tainted; fewer only in results of comparisons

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

    // While there is room, a mistake that is made again with other values gets another taint, so that its
    // finding shows those values.
    Taint TaintFor(const std::shared_ptr<const Cause>& cause)
    {
        const auto same = std::ranges::find_if(origins_, [&](const Origin& known) {
            return known.cause && known.bits == 0xFF && known.site == cause->site &&
                   known.cause->message.topic == cause->message.topic &&
                   known.cause->rightAtStripStep == cause->rightAtStripStep &&
                   known.cause->severity == cause->severity && known.cause->overrunner == cause->overrunner &&
                   (known.cause->message.text == cause->message.text || origins_.size() >= kCapacity / 2);
        });
        return TaintFor(same != origins_.end() ? *same : Origin{cause->site, "", Space::GM, false, cause});
    }

    // The same origin, for a byte of which only these bits are tainted.
    Taint InBits(Taint taint, uint8_t bits)
    {
        const Origin* known = Find(taint);
        if (known == nullptr || known->bits == bits) {
            return taint;
        }
        Origin origin = *known;
        origin.bits = bits;
        return TaintFor(origin);
    }

    uint8_t BitsOf(Taint taint) const
    {
        const Origin* origin = Find(taint);
        return taint == kWritten ? 0 : origin != nullptr ? origin->bits : 0xFF;
    }

    bool HasMarks() const
    {
        return std::ranges::any_of(origins_, [](const Origin& origin) { return origin.cause != nullptr; });
    }

    // Null unless the bytes come from unwritten GM.
    const Cause* ReadOfGm(Taint taint) const
    {
        const Cause* cause = CauseOf(taint);
        return cause != nullptr && cause->isUnwrittenGm ? cause : nullptr;
    }

    // Null unless the taint is a mark.
    const Cause* CauseOf(Taint taint) const
    {
        const Origin* origin = Find(taint);
        return origin != nullptr ? origin->cause.get() : nullptr;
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
