// A core's modes outlast a kernel. So one that a kernel leaves on reaches the next block on that core, of this launch
// or of a later one, unless that block chooses the mode itself.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include <fractile/runtime/core.hpp>

#include "device/memory/card.hpp"
#include "device/report/drafts.hpp"
#include "device/units/grid.hpp"

namespace fractile::device {

// What one core of a launch did with one LastingMode.
struct ModeUse {
    const char* call = nullptr; // the first that depended on the mode before the kernel had chosen it
    const report::Site* site = nullptr;
    bool chosen = false;
    bool leftOn = false;
};

class LeftModes {
public:
    LeftModes(const units::Grid& grid, memory::Card& card) : grid_(grid), card_(card), cores_(grid.Cores()) {}

    // Each core calls these for itself. Saturation is taken from the launch before, with no finding, since it matters
    // only to an overflow. It does not pass between the blocks of one launch: a later block may start here before the
    // earlier one of its core has ended, and the manual does not say which core of a device gets it.
    void Start(uint32_t core, CoreState& state) const;
    void End(uint32_t core, const CoreState& state);
    ModeUse& UseOf(uint32_t core, LastingMode mode) { return cores_[core].uses[static_cast<size_t>(mode)]; }

    // When the launch has ended: hands the modes on from block to block, and then to the card.
    void Finish(report::Drafts& drafts);

private:
    struct OfCore {
        std::array<ModeUse, 2> uses;
        std::optional<bool> saturates; // if the block chose
    };

    memory::Card::CoreModes& PlaceOf(uint32_t core) const;

    const units::Grid& grid_;
    memory::Card& card_;
    std::vector<OfCore> cores_;
};

} // namespace fractile::device
