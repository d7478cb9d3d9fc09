// Finds, among many accesses, those that share a byte with a range, in time that grows with the logarithm.
#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "device/check/race/touch.hpp"
#include "device/units/overlap.hpp"

namespace fractile::check {

// A balanced tree in an array: each node is one access, and bounds the accesses of its subtree.
class TouchIndex {
public:
    // `members` are positions in `touches`. Their ranges must not change while the index lives.
    TouchIndex(std::span<const Touch> touches, const std::vector<uint32_t>& members);

    size_t Size() const { return nodes_.size(); }

    // The order in which accesses are visited. Those of equal rank come by position.
    std::tuple<uint64_t, uint64_t, uint64_t> RankOf(const units::Range& range) const;

    // Bounds on some members, as they were when the index was made.
    struct Summary {
        Tick newest;
        uint32_t lowestCore, highestCore;

        bool AreAllOf(uint32_t core) const { return lowestCore == core && highestCore == core; }
    };

    // Calls visit(position) for the members that share a byte with `range`. If that returns true, further members with
    // the same site and effect may be left out: thousands of blocks can race in one place, and make one finding.
    // So may any members for which matter(summary) is false.
    template <class Matter, class Visit>
    void ForEachOverlap(std::span<const Touch> touches, const units::Range& range, Matter&& matter, Visit&& visit) const
    {
        const Box box = BoxOf(range);
        uint64_t wanted = UINT64_MAX;
        const auto search = [&](const auto& self, size_t first, size_t last) -> void {
            for (size_t middle = 0; first != last; first = middle + 1) {
                middle = (first + last) / 2;
                const Node& node = nodes_[middle];
                if ((node.sourcesBelow & wanted) == 0 || !matter(node.summary) || !node.box.Meets(box)) {
                    return;
                }
                self(self, first, middle);
                if ((node.source & wanted) != 0 && units::Overlap(touches[node.position].range, range) &&
                    visit(node.position)) {
                    wanted &= ~node.source | kOtherSources;
                }
            }
        };
        search(search, 0, nodes_.size());
    }

private:
    static constexpr uint64_t kOtherSources = uint64_t{1} << 63;

    // Seen as a matrix whose rows are `pitch` apart, the bytes lie in the columns from `left` to `right`. That tells
    // tiles side by side apart, whose spans all overlap. With a pitch of 0 there is one row.
    struct Box {
        uint64_t begin, end;
        uint64_t pitch, left, right;

        bool Meets(const Box& other) const;
        void Include(const Box& other);
    };

    struct Node {
        Box box;
        uint64_t source; // a bit for each of the first pairs of site and effect, and kOtherSources for the rest
        uint64_t sourcesBelow;
        Summary summary;
        uint32_t position;
    };

    Box BoxOf(const units::Range& range) const;
    const Node& Summarise(size_t first, size_t last);

    uint64_t origin_ = UINT64_MAX; // columns count from here, so that no order depends on where an allocation lies
    std::vector<Node> nodes_;
};

} // namespace fractile::check
