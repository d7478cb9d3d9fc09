// Which steps of a program must be ordered, found byte by byte. Mutants of a program share this.
#pragma once

#include <set>

#include "device/mutation/program.hpp"

namespace fractile::mutation {

struct Conflicts {
    // All by Step::number.
    std::vector<std::vector<uint32_t>> rivals; // the lower numbers that touch a byte of this step, one of them writing
    std::vector<std::set<uint32_t>> sources;   // those of them that write a byte which this step reads
    std::vector<std::set<uint64_t>> l0cBlocks; // the 512-byte blocks whose unit flags concern this step
};

// Numbers the steps that touch bytes, core by core.
Conflicts FindConflicts(Program& program);

} // namespace fractile::mutation
