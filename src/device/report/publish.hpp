// Where findings end up: the log of a Device or a FindingCapture, or else the program's, which is also printed.
#pragma once

#include <mutex>

#include "device/report/drafts.hpp"

struct fractile::detail::FindingLog {
    std::vector<Finding> Copy();
    bool HasErrors();

    std::mutex mutex;
    std::vector<Finding> findings;
    void (*onNews)() = nullptr; // called, with no lock held, after findings on new lines
};

namespace fractile::report {

using Log = detail::FindingLog;

Log& ProgramLog();

// Sends this thread's findings to `log`, or to the program's if it is null. Returns where they went before.
Log* Redirect(Log* log);

void Publish(const Drafts& drafts);

// Publishes one finding at the host code that called into Fractile.
void PublishFromHost(Severity severity, FindingKind kind, Message message);

} // namespace fractile::report
