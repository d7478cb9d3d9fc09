// Findings whose source lines are not yet resolved.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "device/report/message.hpp"
#include "device/report/site.hpp"

namespace fractile::report {

struct DraftNote {
    const Site* site;
    std::string text;
};

struct Draft {
    Severity severity;
    FindingKind kind;
    const Site* site;
    Message message;
    std::vector<DraftNote> notes = {};
    uint64_t count = 1;
};

// Keeps the first draft of each mistake, in order, and counts the repeats. An `extent` or `lifetime` error replaces the
// warnings of its site and kind.
class Drafts {
public:
    void Add(Draft draft);
    void Add(const Drafts& others);
    bool HasErrors() const;
    const std::vector<Draft>& All() const { return drafts_; }

private:
    bool Has(const Site* site, Severity severity, FindingKind kind) const;
    void DropWarnings(const Site* site, FindingKind kind);

    std::vector<Draft> drafts_;
    std::map<std::tuple<const Site*, Severity, FindingKind, uint64_t>, size_t> positions_;
};

} // namespace fractile::report
