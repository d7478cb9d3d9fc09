// The lane loops that a vector function has used. Its modes do not change while it runs, so each is looked up once.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>

#include <fractile/isa/register_operation.hpp>

#include "device/report/site.hpp"
#include "device/units/execute.hpp"
#include "device/units/vector/lanes/lanes.hpp"

namespace fractile::units {

class RecentLoops {
public:
    struct Found {
        lanes::Loop loop;
        lanes::Mode mode;
    };

    void Clear() { keys_ = {}; }

    // Null unless it is remembered.
    [[gnu::always_inline]] const Found* Recall(const isa::RegisterOperation& operation) const
    {
        const uint64_t key = KeyOf(operation);
        return keys_[SlotOf(key)] == key ? &found_[SlotOf(key)] : nullptr;
    }

    const Found& Find(const isa::RegisterOperation& operation, const Context& context)
    {
        if (const Found* found = Recall(operation)) {
            return *found;
        }
        const uint64_t key = KeyOf(operation);
        keys_[SlotOf(key)] = key;
        return found_[SlotOf(key)] = {
                   lanes::Find(context.instructionSet, operation.op, operation.dstType, operation.srcType),
                   lanes::ModeOf(operation.choices, context.modes, context.architecture)};
    }

private:
    static constexpr int kSlotBits = 6;

    // The operation, its types and its choices. That is never 0, since only Cast takes int4b_t.
    static uint64_t KeyOf(const isa::RegisterOperation& operation)
    {
        uint64_t key = 0;
        static_assert(offsetof(isa::RegisterOperation, choices) + sizeof operation.choices == sizeof key);
        std::memcpy(&key, &operation, sizeof key);
        return key;
    }
    static size_t SlotOf(uint64_t key) { return key * report::kHashFactor >> (64 - kSlotBits); }

    std::array<uint64_t, 1 << kSlotBits> keys_ = {};
    std::array<Found, 1 << kSlotBits> found_ = {};
};

} // namespace fractile::units
