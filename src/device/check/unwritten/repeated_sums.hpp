// A loop over K that runs no step leaves the last tile's sums in L0C, and the copy out that follows repeats them.
#pragma once

#include <vector>

#include "device/check/clock.hpp"
#include "device/report/drafts.hpp"
#include "device/units/overlap.hpp"

namespace fractile::check {

class RepeatedSums {
public:
    // Something writes these bytes of L0C.
    void NoteWrite(const units::Range& written)
    {
        std::erase_if(copies_, [&](const Copy& copy) {
            return copy.data.src.offset < written.start.offset + written.span &&
                   written.start.offset < copy.data.src.offset + copy.span;
        });
    }

    // `known` is the clock of the copy's pipe. A kernel that stores one result twice on purpose has no need to wait for
    // the cube in between, so only a copy that has waited again is suspect; and it is only a warning.
    void CopyOut(const units::Issued& issued, const isa::Fixpipe& data, const units::Range& source, const Ticks& known,
                 report::Drafts& drafts);

private:
    struct Copy {
        isa::Fixpipe data;
        uint64_t span; // of its source
        const report::Site* site;
        Tick tick;
        Tick awaitedOfCube;
    };

    std::vector<Copy> copies_; // the latest, of sums that nothing has written since
};

} // namespace fractile::check
