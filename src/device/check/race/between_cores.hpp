// Races in GM between the cores of a launch. They are sought when it ends, so that no schedule can hide one.
#pragma once

#include <map>
#include <vector>

#include "device/check/race/race_reports.hpp"
#include "device/check/unwritten/marks.hpp"

namespace fractile::check {

// What the cores of a launch did to one allocation.
struct AllocationUse {
    std::vector<Touch> touches;

    // For each store site of a vector core, a hash of where it stored which values: if its block has two vector cores,
    // or the allocation is small.
    std::map<std::pair<uint32_t, const report::Site*>, uint64_t> digests;

    std::map<uint32_t, GmMarks> marks; // by core
};

// By the allocation's start.
using GmUse = std::map<uint64_t, AllocationUse>;

void FindRacesBetweenCores(AllocationUse& use, const units::Grid& grid, RaceReports& reports);

// Marked bytes that another core stores are not wrong: the shares of cores often overlap at their ends.
void ReportMarks(GmUse& use, report::Drafts& drafts);

} // namespace fractile::check
