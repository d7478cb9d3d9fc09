// Merges repeats of a mistake.
#include "device/report/drafts.hpp"

#include <algorithm>
#include <utility>

namespace fractile::report {

void Drafts::Add(Draft draft)
{
    // An overrun or a use after FreeTensor is a warning as it happens, and becomes an error if it reaches a result.
    if (draft.kind == FindingKind::Extent || draft.kind == FindingKind::Lifetime) {
        if (draft.severity == Severity::Error) {
            DropWarnings(draft.site, draft.kind);
        } else if (Has(draft.site, Severity::Error, draft.kind)) {
            return;
        }
    }
    const auto [position, isNew] =
        positions_.try_emplace({draft.site, draft.severity, draft.kind, draft.message.topic}, drafts_.size());
    if (isNew) {
        drafts_.push_back(std::move(draft));
    } else {
        drafts_[position->second].count += draft.count;
    }
}

void Drafts::Add(const Drafts& others)
{
    for (const Draft& draft : others.drafts_) {
        Add(draft);
    }
}

bool Drafts::HasErrors() const { return std::ranges::count(drafts_, Severity::Error, &Draft::severity) != 0; }

bool Drafts::Has(const Site* site, Severity severity, FindingKind kind) const
{
    return positions_.lower_bound({site, severity, kind, 0}) !=
           positions_.upper_bound({site, severity, kind, UINT64_MAX});
}

void Drafts::DropWarnings(const Site* site, FindingKind kind)
{
    if (!Has(site, Severity::Warning, kind)) {
        return;
    }
    positions_.clear();
    for (Draft& draft : std::exchange(drafts_, {})) {
        if (draft.site != site || draft.severity != Severity::Warning || draft.kind != kind) {
            Add(std::move(draft));
        }
    }
}

} // namespace fractile::report
