// The instructions that wait on one pipe.
#pragma once

#include <functional>
#include <list>

#include "device/pipes/synchroniser.hpp"

namespace fractile::device {

using FunctionBody = std::function<void(const units::Issued&)>;

struct Queued {
    units::Issued issued;
    units::Instruction instruction;
    Synchroniser::Claim claim;
    bool executes;
    std::vector<check::Mark> marks = {};            // to be made when it has run
    FunctionBody function = {};                     // of a FunctionCall
    std::vector<std::function<void()>> checks = {}; // to be made when it has run
};

struct PipeQueue {
    std::list<Queued> entries;
    size_t depth = 0;    // how many fit behind the one that waits
    size_t ofKernel = 0; // entries that are not a library's bookkeeping

    // Our libraries issue more instructions than the vendor's, so behind one of their waits a limit only bounds memory.
    bool IsFull() const
    {
        constexpr size_t kDepthOfLibrary = 4096;
        return entries.size() > kDepthOfLibrary ||
               (ofKernel > depth + 1 && !units::IsOfLibrary(entries.front().instruction));
    }
};

using PipeQueues = std::array<PipeQueue, kPipeCount>;

} // namespace fractile::device
