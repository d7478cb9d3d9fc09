// The one list of the kinds of finding. Reports and suppressions know the kinds only from here.
#pragma once

#include <span>

namespace fractile::report {

struct KindFacts {
    const char* name;
    const char* meaning;
    bool cutsRunShort = false; // then it cannot be suppressed
};

// In the order of FindingKind.
std::span<const KindFacts> AllKinds();

} // namespace fractile::report
