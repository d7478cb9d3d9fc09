// Gives findings their source lines, and delivers each once per line and kind.
#include "device/report/publish.hpp"

#include <algorithm>
#include <cstdio>
#include <mutex>

namespace fractile {
namespace {

thread_local FindingCapture* innermostCapture = nullptr;

std::mutex publishedMutex;

// Never destroyed: the exit status is decided after static objects have gone.
std::vector<Finding>& Published()
{
    static auto& findings = *new std::vector<Finding>;
    return findings;
}

SourceLine InnermostLine(const report::Site* site)
{
    const std::vector<SourceLine> lines = report::SourceLinesOf(site);
    return lines.empty() ? SourceLine{} : lines.front();
}

Finding Resolve(const report::Draft& draft)
{
    Finding finding{draft.severity, draft.kind,           {}, draft.message.text, report::SourceLinesOf(draft.site), {},
                    draft.count,    {draft.message.topic}};
    if (!finding.callers.empty()) {
        finding.where = finding.callers.front();
        finding.callers.erase(finding.callers.begin());
    }
    for (const report::DraftNote& note : draft.notes) {
        finding.notes.push_back({InnermostLine(note.site), note.text});
    }
    return finding;
}

// Adds to the finding of the same line and kind, if there is one. Another mistake on that line becomes a note.
bool MergeInto(std::vector<Finding>& findings, const Finding& added)
{
    const auto same = std::ranges::find_if(findings, [&](const Finding& finding) {
        return finding.kind == added.kind && finding.severity == added.severity &&
               finding.where.line == added.where.line && finding.where.file == added.where.file;
    });
    if (same == findings.end()) {
        findings.push_back(added);
        return false;
    }
    const auto known = std::ranges::find(same->topics, added.topics.front());
    if (known == same->topics.begin()) {
        same->count += added.count;
    } else if (known == same->topics.end()) {
        same->topics.insert(same->topics.end(), added.topics.begin(), added.topics.end());
        same->notes.push_back({added.where, added.text});
        same->notes.insert(same->notes.end(), added.notes.begin(), added.notes.end());
    }
    return true;
}

} // namespace

class FindingSink {
public:
    static void Deliver(const std::vector<Finding>& findings)
    {
        const std::lock_guard lock(publishedMutex);
        for (const Finding& finding : findings) {
            if (innermostCapture != nullptr) {
                MergeInto(innermostCapture->findings_, finding);
            } else if (!MergeInto(Published(), finding)) {
                std::fputs(ToText(finding).c_str(), stderr);
            }
        }
    }
};

FindingCapture::FindingCapture() : outer_(innermostCapture) { innermostCapture = this; }

FindingCapture::~FindingCapture() { innermostCapture = outer_; }

size_t FindingCapture::Count(FindingKind kind, Severity severity) const
{
    return std::ranges::count_if(
        findings_, [&](const Finding& finding) { return finding.kind == kind && finding.severity == severity; });
}

std::string FindingCapture::Text() const
{
    std::string text;
    for (const Finding& finding : findings_) {
        text += ToText(finding);
    }
    return text;
}

void report::Publish(const Drafts& drafts)
{
    std::vector<Finding> findings;
    for (const Draft& draft : drafts.All()) {
        MergeInto(findings, Resolve(draft));
    }
    FindingSink::Deliver(findings);
}

void report::PublishFromHost(Severity severity, FindingKind kind, Message message)
{
    FindingSink::Deliver({Resolve({severity, kind, UnwindSite(), std::move(message)})});
}

std::vector<Finding> report::PublishedFindings()
{
    const std::lock_guard lock(publishedMutex);
    return Published();
}

} // namespace fractile
