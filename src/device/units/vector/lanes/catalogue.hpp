// The loops of one instruction set, by operation and types.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device/units/vector/lanes/lanes.hpp"

namespace fractile::lanes {

class Catalogue {
public:
    constexpr void Add(vector::Op op, DataType dst, DataType src, Loop loop)
    {
        if (IndexOf(op, dst, src) == 0) {
            uint16_t& first = first_[static_cast<size_t>(op)][static_cast<size_t>(src)];
            entries_[++count_] = {loop, dst, first};
            first = count_;
        }
    }

    constexpr Loop Find(vector::Op op, DataType dst, DataType src) const
    {
        return entries_[IndexOf(op, dst, src)].loop;
    }

private:
    // Those of one operation and source form a list, which ends at the empty entry 0.
    struct Entry {
        Loop loop = nullptr;
        DataType dst = DataType::Other;
        uint16_t next = 0;
    };

    constexpr size_t IndexOf(vector::Op op, DataType dst, DataType src) const
    {
        size_t index = first_[static_cast<size_t>(op)][static_cast<size_t>(src)];
        while (index != 0 && entries_[index].dst != dst) {
            index = entries_[index].next;
        }
        return index;
    }

    uint16_t first_[vector::kOpCount][kDataTypeCount] = {};
    Entry entries_[10 * vector::kOpCount] = {};
    uint16_t count_ = 0;
};

} // namespace fractile::lanes
