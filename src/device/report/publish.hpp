// Where findings end up: the log of a Device or a FindingCapture, or else the program's. Those of the program are also
// printed, except that an error in a test becomes a failure of that test.
#pragma once

#include <atomic>
#include <mutex>

#include <fractile/runtime/options.hpp>

#include "device/report/drafts.hpp"
#include "device/report/running_test.hpp"
#include "device/report/suppressions.hpp"

namespace fractile::report {

// One finding for each line, kind and severity, in order.
class FindingList {
public:
    // True if it is the first of its line and kind. Another mistake on a known line becomes a note.
    bool Add(const Finding& added);
    const std::vector<Finding>& All() const { return findings_; }

private:
    std::vector<Finding> findings_;
    std::map<std::tuple<int, FindingKind, Severity, std::string>, size_t> positions_;
};

} // namespace fractile::report

struct fractile::detail::FindingLog {
    std::vector<Finding> Copy();
    std::vector<Finding> CopySuppressed();
    bool HasErrors();

    // From now on the log obeys `chosen`, which must outlive it. Throws if their suppression file is malformed.
    void UseOptions(const Options& chosen);

    std::mutex mutex;
    report::FindingList findings;
    report::FindingList suppressed;
    report::FindingList printed; // since `test` began
    const void* test = nullptr;
    std::atomic<bool> hasPrintedErrors = false;
    report::Suppressions suppressions;
    const Options* options = nullptr;
    void (*prepare)() = nullptr;       // called, with no lock held, before findings are added
    void (*onNewFindings)() = nullptr; // the same, after findings on new lines
};

namespace fractile::report {

using Log = detail::FindingLog;

Log& ProgramLog();

// Sends this thread's findings to `log`, or to the program's if it is null. Returns where they went before.
Log* Redirect(Log* log);

// The test that this thread's errors fail. None if its findings are redirected.
RunningTest TestOfThisThread();

// No error is suppressed if the work that it comes from `wasCutShort`: it may be all that tells of that.
void Publish(const Drafts& drafts, bool wasCutShort = false);
void Publish(Draft draft, bool wasCutShort = false);

// Publishes one finding at the host code that called into Fractile.
void PublishFromHost(Severity severity, FindingKind kind, Message message);

} // namespace fractile::report
