// The program's own devices, and its exit path: however it ends, findings are printed and files are written.
#include <execinfo.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <thread>

#include <fractile/runtime/core.hpp>

#include "device/report/exit_status.hpp"
#include "device/report/format.hpp"
#include "device/report/output_file.hpp"
#include "host/endings.hpp"
#include "host/faults.hpp"
#include "host/host.hpp"

namespace fractile::host {
namespace {

constexpr int32_t kProgramCards = 8; // as in a server
constexpr int kInterruptions[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};

// A broken heap, or a lock that a crashed thread holds, must not turn a crash into a hang.
constexpr time_t kSecondsToConclude = 20;

// A signal handler may do next to nothing, and has little stack. So it fills this in, and wakes the ending thread,
// which concludes the run: it prints the last findings and writes the files.
struct Ending {
    std::atomic<Host*> host = nullptr;
    pid_t process = 0;          // a forked child has no ending thread
    std::atomic<int> cause = 0; // a signal or kExit, from the first thread that ends the program
    std::atomic<bool> exitingInKernel = false;
    std::atomic<bool> concluded = false;
    sem_t asked;
    sem_t done;
    std::array<void*, 32> frames;
    int depth = 0;
    std::atomic<int> status = 0; // the program's own, until the run is concluded
    std::mutex filesMutex;
} ending;

bool IsFault(int signal) { return std::ranges::count(kFaults, signal) != 0; }

void PrintError(const std::exception& error) { report::Print(fmt::format("fractile: error: {}\n", error.what())); }

// Until the run is concluded, the report holds the findings so far and an `unfinished` error. So it is right also after
// SIGKILL.
void WriteInterimReport()
try {
    const std::lock_guard lock(ending.filesMutex);
    const char* file = ending.host.load()->options.reportFile;
    if (file != nullptr && !ending.concluded && !report::IsStream(file)) {
        std::vector<Finding> findings = report::ProgramLog().Copy();
        findings.push_back(
            {Severity::Error, FindingKind::Unfinished, {}, "the program has not reached its end", {}, {}});
        report::WriteFileAtomically(file,
                                    report::ToReport(file, findings, report::ProgramLog().CopySuppressed().size()));
    }
} catch (const std::exception&) { // the last write says what is wrong
}

// Returns the exit status, if it is not the program's to choose, and otherwise 0.
int Conclude()
try {
    Host& host = *ending.host;
    report::StopAskingTestFrameworks();
    host.launches.AskToHalt(false);
    host.launches.PublishSoFar();
    if (ending.cause != kExit) {
        report::Publish(
            {Severity::Error, FindingKind::Unfinished, report::SiteOf({ending.frames.data(), size_t(ending.depth)}),
             report::Say("the program is ended by SIG{} ({})", sigabbrev_np(ending.cause), sigdescr_np(ending.cause))});
    }
    const std::lock_guard lock(ending.filesMutex);
    ending.concluded = true;
    if (const size_t count = host.log.CopySuppressed().size(); count != 0) {
        report::Print(
            fmt::format("fractile: note: {} {} suppressed\n", count, count == 1 ? "finding was" : "findings were"));
    }
    host.WriteFiles(ending.status != 0);
    return host.badEnvironment ? kExitUsage : host.log.hasPrintedErrors ? kExitFinding : 0;
} catch (const std::exception& error) {
    PrintError(error);
    return kExitUsage;
}

void DieOf(int signal)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
    raise(signal);
}

void RunEndingThread()
{
    TEMP_FAILURE_RETRY(sem_wait(&ending.asked));
    std::signal(SIGALRM, SIG_DFL);
    alarm(kSecondsToConclude);
    if (ending.cause != kExit && ftrylockfile(stdout) == 0) {
        std::fflush(stdout);
        funlockfile(stdout);
    }
    if (const int status = Conclude(); status != 0) {
        ending.status = status;
    }
    if (ending.cause != kExit && !IsFault(ending.cause)) {
        DieOf(ending.cause);
    }
    sem_post(&ending.done); // a debugger or a core file should show the thread that was at fault
}

// Asks all cores to halt. Only the first thread to end the program gets true. `staysHere` says that the caller will not
// go back to its own code.
bool ClaimEnding(int cause, bool staysHere)
{
    ending.host.load()->launches.AskToHalt(staysHere && InKernel());
    int none = 0;
    return ending.cause.compare_exchange_strong(none, cause);
}

[[noreturn]] void AwaitTheEnd()
{
    while (true) {
        pause();
    }
}

void OnSignal(int signal, siginfo_t* details, void* /*context*/)
{
    if (HandleWatchedPage(signal, *details, __builtin_return_address(0))) {
        return;
    }
    if (getpid() != ending.process || ending.cause == kExit) {
        return DieOf(signal);
    }
    // Unwinding a broken stack faults too, and comes back here.
    thread_local bool unwound = false;
    decltype(ending.frames) frames = {};
    const bool isFault = IsFault(signal);
    const int depth = isFault && !std::exchange(unwound, true) ? backtrace(frames.data(), frames.size()) : 0;
    // Lines are looked up just before each return address, but frame 2 is the faulting instruction itself.
    frames[2] = static_cast<char*>(frames[2]) + (depth > 2 ? 1 : 0);
    const bool first = ClaimEnding(signal, isFault);
    if (first) {
        ending.frames = frames;
        ending.depth = depth;
        sem_post(&ending.asked);
    }
    if (isFault) {
        if (first) {
            TEMP_FAILURE_RETRY(sem_wait(&ending.done));
        } else {
            sleep(kSecondsToConclude);
        }
        DieOf(signal);
    } else if (!InKernel()) {
        // The host should not go on, but it may hold a lock that the ending thread needs.
        // A core goes on until it halts.
        sleep(1);
    }
}

// exit runs this before any exit handler. If two cores got past it, one would end the process under the other.
void OnThreadExit()
{
    HaltIfSupervised(kExit);
    if (!InKernel() || ending.host == nullptr) {
        return;
    }
    device::LiveLaunches& launches = ending.host.load()->launches;
    if (ending.exitingInKernel.exchange(true)) {
        launches.Halt();
    }
    launches.AskToHalt(true);
    launches.PublishSoFar();
}

// A signal that the program, an interpreter or a sanitizer handles or ignores stays theirs.
void WatchForSignals()
{
    ending.process = getpid();
    PageWatch::SetFaultHandler(OnSignal);
    sem_init(&ending.asked, 0, 0);
    sem_init(&ending.done, 0, 0);
    backtrace(ending.frames.data(), 1); // its first call loads a library
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    std::thread(RunEndingThread).detach();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);

    for (const std::span<const int> signals : {std::span<const int>(kFaults), {kInterruptions}}) {
        for (const int signal : signals) {
            struct sigaction action = {};
            if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
                action.sa_sigaction = OnSignal;
                action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
                sigaction(signal, &action, nullptr);
            }
        }
    }
}

Host* NewProgramHost()
{
    auto* host = new Host({}, 0, kProgramCards, report::ProgramLog());
    try {
        host->options = OptionsFromEnvironment();
        host->log.UseOptions(host->options);
    } catch (const std::exception& error) {
        PrintError(error);
        host->badEnvironment = true;
    }
    // The program may change its folder before the files are written.
    for (const char** file : {&host->options.reportFile, &host->options.traceFile}) {
        *file = *file == nullptr ? nullptr : strdup(std::filesystem::absolute(*file).c_str());
    }
    host->profiles.arePrinted = true;
    host->launches.prepareThread = PrepareThread;
    ending.host = host;
    on_exit([](int status, void*) { ending.status = status; }, nullptr);
    WatchForSignals();
    WriteInterimReport();
    const std::lock_guard lock(host->log.mutex);
    host->log.onNewFindings = WriteInterimReport;
    return host;
}

// Runs after the program's own exit handlers and static destructors, which may still launch or free.
[[gnu::destructor]] void OnExit()
{
    if (ending.host == nullptr) {
        return;
    }
    ProgramHost(); // waits if another thread is still making it
    if (getpid() != ending.process) {
        ending.cause = kExit;
    } else if (!ClaimEnding(kExit, false)) {
        AwaitTheEnd();
    }
    std::cout.flush();
    std::fflush(nullptr);
    if (const int status = Conclude(); status != 0) {
        _exit(status);
    }
}

void OnQuickExit()
{
    if (!ending.concluded && InKernel()) {
        std::at_quick_exit(OnQuickExit); // or the next core to get here would find no handler, and end the process
        OnThreadExit();
    }
    if (!ending.concluded) {
        OnExit();
    }
}

// The first handler to be registered is the last to run.
[[gnu::constructor]] void WatchForQuickExit() { std::at_quick_exit(OnQuickExit); }

// A finding can come before any host call, and the options say what becomes of it.
[[gnu::constructor]] void WatchForFindings()
{
    report::ProgramLog().prepare = [] {
        if (ending.host == nullptr) {
            ProgramHost();
        }
    };
}

} // namespace

void PrepareThread()
{
    thread_local struct Preparation {
        Preparation()
        {
            stack_t old = {};
            sigaltstack(nullptr, &old);
            if (old.ss_flags == SS_DISABLE) {
                constexpr size_t kBytes = 128 << 10;
                spare = std::make_unique_for_overwrite<char[]>(kBytes);
                const stack_t stack = {.ss_sp = spare.get(), .ss_flags = 0, .ss_size = kBytes};
                sigaltstack(&stack, nullptr);
            }
        }
        ~Preparation()
        {
            OnThreadExit();
            const stack_t none = {.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
            if (spare) {
                sigaltstack(&none, nullptr);
            }
        }

        std::unique_ptr<char[]> spare;
    } preparation;
}

Host& ProgramHost()
{
    static Host* host = NewProgramHost();
    PrepareThread();
    return *host;
}

} // namespace fractile::host

// Signal handlers call this, so it leaves the work to the ending thread.
void fractile_exit(int status)
{
    using namespace fractile::host;
    HaltIfSupervised(kExit);
    if (getpid() == ending.process && !ending.concluded) {
        if (!ClaimEnding(kExit, true)) {
            AwaitTheEnd();
        }
        ending.status = status;
        sem_post(&ending.asked);
        TEMP_FAILURE_RETRY(sem_wait(&ending.done));
        status = ending.status;
    }
    _exit(status);
}

void fractile_exit_now(int status) { fractile_exit(status); }
