// Bytes that a call drops, misplaces or leaves unspecified. They are an error at that call only if they reach a result.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "device/report/drafts.hpp"
#include "device/units/footprint.hpp"

namespace fractile::check {

struct Cause {
    const report::Site* site;
    report::Message message;
    int64_t rightAtStripStep = 0; // the bytes are sums, and right for a copy out of L0C whose strips lie this far apart
    FindingKind kind = FindingKind::Parameter;
    std::vector<report::DraftNote> notes = {};
    bool isUnwrittenGm = false; // that the call read. It may go back to GM, where it is followed further
    Severity severity = Severity::Error;
    uint32_t overrunner = 0; // the tensor that has written these bytes past its buffer, and for which they are right

    report::Draft ToDraft() const { return {severity, kind, site, message, notes}; }
};

struct Mark {
    std::shared_ptr<const Cause> cause;
    std::vector<units::Range> ranges;
    std::optional<isa::Address> dropped = {}; // where on the chip the bytes of its one range should have come from
};

// The bytes of one allocation that one core has marked. They are a result already, unless something still writes them.
class GmMarks {
public:
    // Bytes that an earlier store has given the values `meant` are not wrong. Zeros prove nothing: new memory has them.
    void Add(uint64_t address, uint64_t bytes, const std::shared_ptr<const Cause>& cause, const uint8_t* meant);
    void Clear(const units::Range& written);
    bool IsEmpty() const { return runs_.empty(); }
    std::vector<units::Range> Ranges() const;

    // When the launch has ended.
    void Report(uint64_t allocationStart, report::Drafts& drafts) const;

private:
    struct Run {
        std::string bytes; // as they were marked: a store through a raw pointer shows only as a change
        std::shared_ptr<const Cause> cause;
    };

    void Clear(uint64_t begin, uint64_t end);

    std::map<uint64_t, Run> runs_;
};

} // namespace fractile::check
