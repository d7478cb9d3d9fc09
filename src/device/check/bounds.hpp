// Keeps every access inside its buffer or allocation. It runs with checks off too, as it protects the host's memory.
#pragma once

#include <array>

#include <fractile/arch/table.hpp>

#include "device/memory/global_memory.hpp"
#include "device/report/drafts.hpp"
#include "device/units/footprint.hpp"

namespace fractile::check {

class Bounds {
public:
    Bounds(const Architecture& architecture, report::Drafts& drafts) : architecture_(architecture), drafts_(drafts) {}

    // False if the access must not be carried out. A misaligned one is reported, but harmless here.
    bool Allows(const char* call, const report::Site* site, const units::Access& access);

private:
    bool AllowsInGm(const char* call, const report::Site* site, const units::Access& access);

    const Architecture& architecture_;
    report::Drafts& drafts_;
    std::array<memory::Allocation, 8> recent_ = {};
    size_t replaced_ = 0;
};

} // namespace fractile::check
