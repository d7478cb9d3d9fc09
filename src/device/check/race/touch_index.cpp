// Sorts accesses by pitch, column and start, and bounds each subtree.
#include "device/check/race/touch_index.hpp"

#include <algorithm>
#include <numeric>

namespace fractile::check {

bool TouchIndex::Box::Meets(const Box& other) const
{
    if (begin >= other.end || other.begin >= end) {
        return false;
    }
    const uint64_t period = pitch == other.pitch ? pitch : std::gcd(pitch, other.pitch);
    if (period == 0) {
        return true;
    }
    const auto& [first, second] = left <= other.left ? std::tie(*this, other) : std::tie(other, *this);
    const uint64_t distance = (second.left - first.left) % period;
    return distance < first.right - first.left || period - distance < second.right - second.left;
}

void TouchIndex::Box::Include(const Box& other)
{
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
    *this = pitch == other.pitch ? Box{begin, end, pitch, std::min(left, other.left), std::max(right, other.right)}
                                 : Box{begin, end, 0, begin, end};
}

TouchIndex::Box TouchIndex::BoxOf(const units::Range& range) const
{
    const uint64_t begin = range.start.offset;
    const uint64_t pitch = std::gcd(range.loops[0].step, std::gcd(range.loops[1].step, range.loops[2].step));
    const uint64_t left = pitch == 0 || begin < origin_ ? begin : origin_ + (begin - origin_) % pitch;
    return {begin, begin + range.span, pitch, left, left + range.bytes};
}

std::tuple<uint64_t, uint64_t, uint64_t> TouchIndex::RankOf(const units::Range& range) const
{
    const Box box = BoxOf(range);
    return {box.pitch, box.left, box.begin};
}

TouchIndex::TouchIndex(std::span<const Touch> touches, const std::vector<uint32_t>& members)
{
    for (const uint32_t position : members) {
        origin_ = std::min(origin_, touches[position].range.start.offset);
    }
    std::vector<std::pair<const report::Site*, Effect>> sources;
    nodes_.reserve(members.size());
    for (const uint32_t position : members) {
        const Touch& touch = touches[position];
        const std::pair source(touch.site, touch.effect);
        const size_t bit = std::ranges::find(sources, source) - sources.begin();
        if (bit == sources.size() && uint64_t{1} << bit != kOtherSources) {
            sources.push_back(source);
        }
        nodes_.push_back({BoxOf(touch.range),
                          uint64_t{1} << bit,
                          uint64_t{1} << bit,
                          {touch.tick, touch.core, touch.core},
                          position});
    }
    std::ranges::sort(nodes_, {}, [](const Node& node) {
        return std::tuple(node.box.pitch, node.box.left, node.box.begin, node.position);
    });
    if (!nodes_.empty()) {
        Summarise(0, nodes_.size());
    }
}

const TouchIndex::Node& TouchIndex::Summarise(size_t first, size_t last)
{
    const size_t middle = (first + last) / 2;
    Node& node = nodes_[middle];
    for (const auto& [begin, end] : {std::pair(first, middle), std::pair(middle + 1, last)}) {
        if (begin != end) {
            const Node& child = Summarise(begin, end);
            node.box.Include(child.box);
            node.sourcesBelow |= child.sourcesBelow;
            node.summary = {std::max(node.summary.newest, child.summary.newest),
                            std::min(node.summary.lowestCore, child.summary.lowestCore),
                            std::max(node.summary.highestCore, child.summary.highestCore)};
        }
    }
    return node;
}

} // namespace fractile::check
