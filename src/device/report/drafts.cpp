// Merges repeats of a mistake.
#include "device/report/drafts.hpp"

#include <algorithm>

namespace fractile::report {

void Drafts::Add(Draft draft)
{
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

} // namespace fractile::report
