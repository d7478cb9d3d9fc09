// Two rings that are declared apart cannot see each other at compile time. So on a CPU each ring holds a Claim on its
// bytes and flag ids while it lives, and one that overlaps another is refused. On a card a Claim does nothing.
#pragma once

#include <fractile/kernel/budget.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {
namespace detail {

#if FRACTILE_ON_CARD

struct Claim {
    template <class Part>
    FRACTILE_AICORE Claim(const Part* /*part*/, const Placement& /*start*/)
    {
    }
};

#else

class Claim {
public:
    template <class Part>
    Claim(const Part* /*part*/, const Placement& start)
    {
        using LinkType = typename Part::LinkType;
        // The pools of ids are numbered after the memories.
        entry_ = AddEntry({{{SpaceOf<MemoryAt<LinkType, 0>>(), start.bytes[0], Part::kBytes[0]},
                            {SpaceOf<MemoryAt<LinkType, 1>>(), start.bytes[1], Part::kBytes[1]},
                            {kSpaceCount + LinkType::kPool, start.id, Part::kIds}}});
    }
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim() { entry_->isLive = false; }

private:
    struct Interval {
        uint64_t resource;
        uint64_t first;
        uint64_t count;
    };

    struct Entry {
        Interval intervals[3];
        bool isLive = false;
    };

    template <class Memory>
    static constexpr uint64_t SpaceOf()
    {
        return static_cast<uint64_t>(kSpaceOf<Memory>);
    }

    static void RequireApart(const Interval& mine, const Interval& other)
    {
        const uint64_t first = mine.first < other.first ? other.first : mine.first;
        const auto end = static_cast<uint64_t>(Smaller(mine.first + mine.count, other.first + other.count));
        if (first < end) {
            const bool bytes = mine.resource < kSpaceCount;
            Refuse("Stages: a live ring already owns %s %s %lld..%lld; declare both rings in one Plan",
                   bytes ? NameOf(static_cast<Space>(mine.resource)) : "this link's", bytes ? "bytes" : "ids",
                   Printable(first), Printable(end - 1));
        }
    }

    // A core stays on one thread until it ends, so a table for each thread is one for each core.
    [[gnu::noinline]] static Entry* AddEntry(const Entry& wanted)
    {
        constexpr int kMostRings = 32;
        static thread_local Entry entries[kMostRings] = {};
        static thread_local int used = 0; // no later entry has been live
        Entry* vacant = entries + used;
        for (Entry* entry = entries; entry != entries + used; ++entry) {
            if (!entry->isLive) {
                vacant = entry;
                continue;
            }
            for (const Interval& mine : wanted.intervals) {
                for (const Interval& other : entry->intervals) {
                    if (mine.resource == other.resource) {
                        RequireApart(mine, other);
                    }
                }
            }
        }
        if (vacant == entries + kMostRings) {
            Refuse("Stages: a core may have at most %d live rings", kMostRings);
        }
        used += vacant == entries + used ? 1 : 0;
        *vacant = wanted;
        vacant->isLive = true;
        return vacant;
    }

    Entry* entry_;
};

#endif

} // namespace detail
} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel
