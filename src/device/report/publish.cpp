// Gives findings their source lines, and delivers each once per line and kind.
#include "device/report/publish.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "device/report/output_file.hpp"

namespace fractile {
namespace {

thread_local report::Log* threadsLog = nullptr;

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

// The release builds of projects for the vendor's toolkit often strip their programs.
void ExplainMissingLines()
{
    static std::once_flag once;
    std::call_once(once, [] {
        report::Print("fractile: note: no source line is known; if the program is stripped, link it without -s\n");
    });
}

} // namespace

FindingCapture::FindingCapture() : log_(std::make_unique<report::Log>()), outer_(report::Redirect(log_.get())) {}

FindingCapture::~FindingCapture() { report::Redirect(outer_); }

const std::vector<Finding>& FindingCapture::Findings() const { return log_->findings; }

size_t FindingCapture::Count(FindingKind kind, Severity severity) const
{
    return std::ranges::count_if(
        Findings(), [&](const Finding& finding) { return finding.kind == kind && finding.severity == severity; });
}

std::string FindingCapture::Text() const
{
    std::string text;
    for (const Finding& finding : Findings()) {
        text += ToText(finding);
    }
    return text;
}

void report::Publish(const Drafts& drafts)
{
    std::vector<Finding> findings;
    bool lacksLines = false;
    for (const Draft& draft : drafts.All()) {
        const Finding finding = Resolve(draft);
        lacksLines = lacksLines || (draft.site != nullptr && finding.where.file.empty());
        MergeInto(findings, finding);
    }
    if (findings.empty()) {
        return;
    }
    Log& log = threadsLog != nullptr ? *threadsLog : ProgramLog();
    std::unique_lock lock(log.mutex);
    const size_t known = log.findings.size();
    for (const Finding& finding : findings) {
        if (!MergeInto(log.findings, finding) && threadsLog == nullptr) {
            Print(ToText(finding));
        }
    }
    if (lacksLines && threadsLog == nullptr) {
        ExplainMissingLines();
    }
    const auto onNews = log.findings.size() != known ? log.onNews : nullptr;
    lock.unlock();
    if (onNews != nullptr) {
        onNews();
    }
}

void report::PublishFromHost(Severity severity, FindingKind kind, Message message)
{
    Drafts drafts;
    drafts.Add({severity, kind, UnwindSite(), std::move(message)});
    Publish(drafts);
}

// Never destroyed: the exit status is decided after static objects have gone.
report::Log& report::ProgramLog()
{
    static auto& log = *new Log;
    return log;
}

report::Log* report::Redirect(Log* log) { return std::exchange(threadsLog, log); }

std::vector<Finding> detail::FindingLog::Copy()
{
    const std::lock_guard lock(mutex);
    return findings;
}

bool detail::FindingLog::HasErrors() { return std::ranges::count(Copy(), Severity::Error, &Finding::severity) != 0; }

} // namespace fractile
