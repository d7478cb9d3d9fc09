// Merges repeats of a mistake.
#include "device/report/drafts.hpp"

#include <cctype>

namespace fractile::report {

std::string TopicOf(const std::string& text)
{
    std::string topic;
    bool inName = false; // the digits of MTE2 or T07 are part of the topic
    for (const unsigned char letter : text) {
        const bool numeric = std::isdigit(letter) != 0 || letter == '-';
        inName = std::isalpha(letter) != 0 || (inName && numeric);
        if (inName || !numeric) {
            topic += static_cast<char>(letter);
        }
    }
    return topic;
}

void Drafts::Add(Draft draft)
{
    const auto [position, isNew] =
        positions_.try_emplace({draft.site, draft.severity, draft.kind, TopicOf(draft.text)}, drafts_.size());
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

} // namespace fractile::report
