// The stores of a vector function that no LocalMemBar has yet put before its later loads and stores.
#pragma once

#include <algorithm>
#include <vector>

#include "device/report/site.hpp"
#include "device/units/vector/registers/bit_runs.hpp"

namespace fractile::check {

// One load or store of a vector function, or all that one line makes.
struct RegisterAccess {
    const char* call;
    const report::Site* site;
    const void* name; // of the register: the hardware keeps the moves of one register in order
};

class UnfencedStores {
public:
    explicit UnfencedStores(uint64_t bufferBytes) : bits_(bufferBytes / 64 + 1) {}

    // False if a load of these bytes surely overtakes nothing.
    [[gnu::always_inline]] bool MayOvertake(uint32_t begin, uint32_t end)
    {
        if (fencedForLoads_ != 0) [[unlikely]] {
            DropFenced();
        }
        return begin < end_ && begin_ < end && units::AnyBit(bits_.data(), begin, end);
    }

    // After MayOvertake. Calls overtakes(store, begin, end, reversed) for the bytes that the load may read before that
    // store has written them. `reversed` says that a barrier of the other direction lies between; it then counts as a
    // right one.
    template <class Overtakes>
    void Load(const RegisterAccess& load, uint32_t begin, uint32_t end, Overtakes&& overtakes)
    {
        ForEachLatest(begin, end, [&](size_t index, uint32_t first, uint32_t last) {
            if (stores_[index].access.name == load.name) {
                units::ClearBits(bits_.data(), first, last); // the load has waited, and so has all that uses it
            } else {
                const bool reversed = index < reversedFor_;
                fencedForLoads_ = reversed ? reversedFor_ : fencedForLoads_;
                overtakes(stores_[index].access, first, last, reversed);
            }
        });
    }

    // For a store: calls overtakes(earlier, begin, end) for the unfenced bytes that it overwrites, and logs it.
    // `previous` is for the caller to keep with the store's line, so that its runs merge.
    template <class Overtakes>
    [[gnu::always_inline]] void Store(const RegisterAccess& store, uint32_t begin, uint32_t end, size_t& previous,
                                      Overtakes&& overtakes)
    {
        if (begin < end_ && begin_ < end && units::AnyBit(bits_.data(), begin, end)) [[unlikely]] {
            ForEachLatest(begin, end, [&](size_t index, uint32_t first, uint32_t last) {
                if (index >= fencedForStores_ && stores_[index].access.name != store.name) {
                    overtakes(stores_[index].access, first, last);
                }
            });
        }
        units::SetBits(bits_.data(), begin, end);
        begin_ = std::min(begin_, begin);
        end_ = std::max(end_, end);
        if (previous >= firstGrowing_ && previous < stores_.size() && stores_[previous].end == begin &&
            stores_[previous].access.site == store.site && stores_[previous].access.name == store.name) {
            stores_[previous].end = end;
        } else {
            previous = stores_.size();
            stores_.push_back({store, begin, end});
        }
    }

    // Later loads, or later stores, wait for all stores so far.
    void Fence(bool loads, bool stores);
    void NoteReversedFence() { reversedFor_ = firstGrowing_ = stores_.size(); }
    void Clear();

private:
    struct Run {
        RegisterAccess access;
        uint32_t begin, end;
    };

    // Calls visit(index, first, last) for each stretch of unfenced bytes, with the latest run that holds it.
    template <class Visit>
    [[gnu::noinline]] void ForEachLatest(uint32_t begin, uint32_t end, Visit&& visit)
    {
        units::ForEachRunOfBits(bits_.data(), begin, end, [&](uint32_t first, uint32_t last) {
            while (first < last) {
                uint32_t stop = last;
                size_t index = stores_.size() - 1;
                for (; stores_[index].begin > first || stores_[index].end <= first; --index) {
                    stop = stores_[index].begin > first ? std::min(stop, stores_[index].begin) : stop;
                }
                stop = std::min(stop, stores_[index].end);
                firstGrowing_ = std::max(firstGrowing_, index + 1);
                visit(index, first, stop);
                first = stop;
            }
        });
    }
    void DropFenced();

    std::vector<uint64_t> bits_; // one for each byte of UB; some run holds each byte whose bit is set
    std::vector<Run> stores_;    // oldest first
    uint32_t begin_ = UINT32_MAX;
    uint32_t end_ = 0;
    size_t fencedForLoads_ = 0; // so many of the runs
    size_t fencedForStores_ = 0;
    size_t reversedFor_ = 0;
    size_t firstGrowing_ = 0; // an earlier run must not grow: it is fenced, or a later one would hide its new bytes
};

} // namespace fractile::check
