// Judges an access that leaves its buffer, or uses one that has been freed. Kernels round sizes up and over-read on
// purpose, so it is an error only if another buffer's data is used, or is changed and then used.
#pragma once

#include <map>
#include <tuple>

#include "device/check/extents/extents.hpp"
#include "device/check/extents/trespasses.hpp"

namespace fractile::check {

struct Overrun {
    const char* call;
    const report::Site* site;
    const units::Access& access;
    units::Tick tick;
    const units::Instruction* instruction = nullptr; // null for scalar code and for registers
    bool isScalar = false;                           // so no size was rounded up
    bool isLate = false; // judged as it runs, when scalar code may have gone on to free the buffer
};

class OverrunJudge {
public:
    OverrunJudge(const Extents& extents, report::Drafts& drafts) : extents_(extents), drafts_(drafts) {}

    // Warns at once of what is wrong whatever follows, and adds the rest to `trespasses`.
    void Judge(const Overrun& overrun, Trespasses& trespasses);
    void Judge(const Overrun& overrun, const Extent& own, Trespasses& trespasses);

private:
    void JudgeOnChip(const Overrun& overrun, const Extent& own, Trespasses& trespasses);
    void JudgeInGm(const Overrun& overrun, const Extent& own, Trespasses& trespasses);
    void JudgeFreed(const Overrun& overrun, const Extent& own, Trespasses& trespasses);
    void AddTrespass(const Overrun& overrun, const Extent& own, const Extent& other, Severity severity,
                     Trespasses& trespasses);
    std::shared_ptr<const Cause> CauseFor(const Overrun& overrun, const Extent& own, const Extent* other, bool writes,
                                          Severity severity);
    void Report(const Cause& cause) { drafts_.Add(cause.ToDraft()); }

    const Extents& extents_;
    report::Drafts& drafts_;
    std::map<std::tuple<const report::Site*, uint32_t, uint32_t, bool, Severity>, std::shared_ptr<const Cause>> causes_;
};

} // namespace fractile::check
