// MakeFrameLayout for a pattern that is named at run time.
#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include <fractile/layout/frames.hpp>

#include "tools/layout/calculator.hpp"

namespace fractile::layout {
namespace {

using Extents = std::span<const int64_t>;

// In the order of Pattern.
constexpr std::array kNames = {"NZ",       "ZN",       "ZZ",       "NN",       "ND",   "DN",   "NDExt",  "DNExt",
                               "ScaleAND", "ScaleADN", "ScaleBND", "ScaleBDN", "NCHW", "NHWC", "NC1HWC0"};
static_assert(kNames.size() == static_cast<size_t>(Pattern::None));

template <Pattern Kind>
DynamicLayout MatrixFrame(size_t c0, Extents extents)
{
    if (extents.size() == 2) {
        return detail::MatrixFrame<Kind>(c0, extents[0], extents[1]);
    }
    return detail::MatrixFrame<Kind, AscendC::Std::ignore_t>(c0, extents[0], extents[1], extents[2]);
}

template <size_t... Kinds>
constexpr std::array<DynamicLayout (*)(size_t, Extents), sizeof...(Kinds)> MatrixFrames(std::index_sequence<Kinds...>)
{
    return {MatrixFrame<static_cast<Pattern>(Kinds)>...};
}

DynamicLayout ImageFrame(Extents extents)
{
    using namespace AscendC::Te;
    if (extents.size() == 4) {
        return MakeFrameLayout<NCHWLayoutPtn>(extents[0], extents[1], extents[2], extents[3]);
    }
    return MakeFrameLayout<NC1HWC0LayoutPtn>(extents[0], extents[1], extents[2], extents[3], extents[4]);
}

} // namespace

DynamicLayout Frame(const std::string& pattern, size_t c0, Extents extents)
{
    const auto* name = std::ranges::find_if(kNames, [&](const std::string& next) {
        return SameName(pattern, next) || SameName(pattern, next + "LayoutPtn");
    });
    if (name == kNames.end()) {
        throw std::invalid_argument(
            fmt::format("PATTERN got '{}'; it takes one of {}", pattern, fmt::join(kNames, ", ")));
    }
    const auto kind = static_cast<Pattern>(name - kNames.begin());
    if (IsImagePattern(kind)) {
        const size_t rank = kind == Pattern::NC1HWC0 ? 5 : 4;
        if (extents.size() != rank) {
            throw std::invalid_argument(fmt::format("{} takes {} extents, but got {}", *name, rank, extents.size()));
        }
        if (c0 != 0 && (rank != 5 || std::cmp_not_equal(c0, extents.back()))) {
            throw std::invalid_argument(fmt::format("{} takes its extents alone; leave out --dtype and --c0", *name));
        }
        return ImageFrame(extents);
    }
    if (extents.size() != 2 && extents.size() != 3) {
        throw std::invalid_argument(
            fmt::format("{} takes ROWS COLUMNS or BATCHES ROWS COLUMNS, but got {} extents", *name, extents.size()));
    }
    if (c0 != 0 && c0 != DefaultC0(kind) && HoldsOnlyPairs(kind)) {
        detail::Refuse("%s holds scales in pairs, so its C0 is 2, not %zu; leave out --dtype and --c0", *name, c0);
    }
    constexpr auto kFrames = MatrixFrames(std::make_index_sequence<static_cast<size_t>(Pattern::NCHW)>{});
    return kFrames[static_cast<size_t>(kind)](c0 == 0 ? DefaultC0(kind) : c0, extents);
}

} // namespace fractile::layout
