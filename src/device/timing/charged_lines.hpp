// The line of the user's kernel to which a profile charges each instruction.
#pragma once

#include <unordered_map>

#include "device/timing/recording.hpp"

namespace fractile::timing {

// That is the innermost line outside Fractile, unless its function is only a helper: one that does nothing but
// synchronise, or that works at a single line and is called from several. Then it is the line that calls the helper.
class ChargedLines {
public:
    // The recording must have its origins.
    explicit ChargedLines(const Recording& recording);

    // Its file is empty if the code has no line table.
    const SourceLine& Of(const report::Site* site) const { return lines_.at(site); }

    // As "matmul.asc:41".
    std::string NameOf(const report::Site* site) const;

private:
    std::unordered_map<const report::Site*, SourceLine> lines_;
};

} // namespace fractile::timing
