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
        const SourceLine where = InnermostLine(note.site);
        if (where.line != 0 || note.site != report::SiteOfLaunch()) { // an interpreter's launch has no line
            finding.notes.push_back({where, note.text});
        }
    }
    return finding;
}

// True if the finding is suppressed. Otherwise it may gain a note, and a warning may become an error.
bool ApplySuppressions(report::Log& log, Finding& finding, bool wasCutShort, std::vector<Finding>& syntaxErrors)
{
    const bool isWarning = finding.severity == Severity::Warning;
    if (log.suppressions.Cover(finding, syntaxErrors)) {
        if (isWarning || !wasCutShort) {
            return true;
        }
        finding.notes.push_back({finding.where, "this is not suppressed, since the work did not run to its end"});
    }
    if (isWarning && log.options != nullptr && log.options->warningsAsErrors) {
        finding.severity = Severity::Error;
        finding.notes.push_back({finding.where, "this warning is an error because of --warnings-as-errors"});
    }
    return false;
}

// Prints the program's findings, and returns those that are to fail the test instead.
std::vector<Finding> PrintOrCollectFailures(report::Log& log, const report::FindingList& shown,
                                            const report::RunningTest& test)
{
    if (std::exchange(log.test, test.id) != test.id) {
        log.printed = {};
    }
    std::vector<Finding> failures;
    for (const Finding& finding : shown.All()) {
        const bool isError = finding.severity == Severity::Error;
        if (isError && test) {
            failures.push_back(finding);
        } else if (log.printed.Add(finding)) {
            log.hasPrintedErrors = log.hasPrintedErrors || isError;
            report::Print(ToText(finding));
        }
    }
    return failures;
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

bool report::FindingList::Add(const Finding& added)
{
    const auto [position, isNew] =
        positions_.try_emplace({added.where.line, added.kind, added.severity, added.where.file}, findings_.size());
    if (isNew) {
        findings_.push_back(added);
        return true;
    }
    Finding* same = &findings_[position->second];
    const auto known = std::ranges::find(same->topics, added.topics.front());
    if (known == same->topics.begin()) {
        same->count += added.count;
    } else if (known == same->topics.end()) {
        same->topics.insert(same->topics.end(), added.topics.begin(), added.topics.end());
        same->notes.push_back({added.where, added.text});
        same->notes.insert(same->notes.end(), added.notes.begin(), added.notes.end());
    }
    return false;
}

FindingCapture::FindingCapture() : log_(std::make_unique<report::Log>()), outer_(report::Redirect(log_.get())) {}

FindingCapture::~FindingCapture() { report::Redirect(outer_); }

const std::vector<Finding>& FindingCapture::Findings() const { return log_->findings.All(); }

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

void report::Publish(const Drafts& drafts, bool wasCutShort)
{
    if (drafts.All().empty()) {
        return;
    }
    Log& log = threadsLog != nullptr ? *threadsLog : ProgramLog();
    if (log.prepare != nullptr) {
        log.prepare();
    }
    std::vector<Finding> resolved;
    bool lacksLines = false;
    for (const Draft& draft : drafts.All()) {
        const Finding& finding = resolved.emplace_back(Resolve(draft));
        lacksLines = lacksLines || (draft.site != nullptr && finding.where.file.empty());
    }

    const RunningTest test = TestOfThisThread();
    std::unique_lock lock(log.mutex);
    FindingList shown;
    std::vector<Finding> syntaxErrors;
    for (Finding& finding : resolved) {
        const bool isSuppressed = ApplySuppressions(log, finding, wasCutShort, syntaxErrors);
        (isSuppressed ? log.suppressed : shown).Add(finding);
    }
    for (const Finding& error : syntaxErrors) {
        shown.Add(error);
    }
    const size_t known = log.findings.All().size();
    for (const Finding& finding : shown.All()) {
        log.findings.Add(finding);
    }
    const std::vector<Finding> failures =
        threadsLog == nullptr ? PrintOrCollectFailures(log, shown, test) : std::vector<Finding>();
    if (lacksLines && threadsLog == nullptr) {
        ExplainMissingLines();
    }
    const auto onNewFindings = log.findings.All().size() != known ? log.onNewFindings : nullptr;
    lock.unlock();
    if (onNewFindings != nullptr) {
        onNewFindings();
    }
    for (const Finding& finding : failures) {
        test.Fail(finding);
    }
}

report::RunningTest report::TestOfThisThread() { return threadsLog == nullptr ? RunningTest::Find() : RunningTest(); }

void report::Publish(Draft draft, bool wasCutShort)
{
    Drafts drafts;
    drafts.Add(std::move(draft));
    Publish(drafts, wasCutShort);
}

void report::PublishFromHost(Severity severity, FindingKind kind, Message message)
{
    const bool isRefusedLaunch = kind == FindingKind::Parameter;
    Publish({severity, kind, UnwindSite(), std::move(message)}, /*wasCutShort=*/isRefusedLaunch);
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
    return findings.All();
}

std::vector<Finding> detail::FindingLog::CopySuppressed()
{
    const std::lock_guard lock(mutex);
    return suppressed.All();
}

void detail::FindingLog::UseOptions(const Options& chosen)
{
    const std::lock_guard lock(mutex);
    options = &chosen;
    if (chosen.suppressionFile != nullptr) {
        suppressions.rules = report::ReadSuppressionFile(chosen.suppressionFile);
    }
}

bool detail::FindingLog::HasErrors() { return std::ranges::count(Copy(), Severity::Error, &Finding::severity) != 0; }

} // namespace fractile
