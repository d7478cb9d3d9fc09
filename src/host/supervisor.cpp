// Keeps a kernel's crash, exit or endless loop from the thread that waits for it.
#include <fractile/runtime/supervisor.hpp>

#include <execinfo.h>
#include <semaphore.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <thread>

#include <fractile/runtime/core.hpp>

#include "device/pipes/thread_pool.hpp"
#include "host/endings.hpp"
#include "host/host.hpp"

namespace fractile {

enum class WorkPhase : uint8_t { Idle, Working, Halted };

struct detail::Supervision {
    explicit Supervision(Device own) : device(std::move(own)), host(HostOf(device)) { sem_init(&ended, 0, 0); }

    static Host& HostOf(Device& owner)
    {
        const Device::Scope scope(owner);
        return *host::ScopedHost();
    }

    Device device;
    Host& host;
    WorkPhase phase = WorkPhase::Idle;
    sem_t ended; // unlike a condition variable, it serves in a signal handler, and a signal ends its wait
    std::exception_ptr exception;
    std::atomic<int> cause = 0; // from the first core that crashes or exits
    std::array<void*, 32> frames = {};
    size_t depth = 0;
};

namespace host {
namespace {

using detail::Supervision;

// All Supervisors, by their device's GM, which is all that a core knows of its device.
struct Supervised {
    std::mutex mutex;
    std::map<const memory::GlobalMemory*, std::weak_ptr<Supervision>> byMemory;
};

// Never destroyed, since a kernel may call exit.
Supervised& AllSupervised()
{
    static auto& all = *new Supervised;
    return all;
}

// To sleep and be woken on an idle CPU takes longer than a small launch.
void SpinBriefly(sem_t& ended)
{
    const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(150);
    for (int posts = 0; sem_getvalue(&ended, &posts) == 0 && posts == 0 && std::chrono::steady_clock::now() < until;) {
        std::this_thread::yield();
    }
}

void ReportEnding(const Supervision& state)
{
    const int cause = state.cause;
    report::Publish({Severity::Error, FindingKind::Unfinished, report::SiteOf({state.frames.data(), state.depth}),
                     cause == kExit
                         ? report::Message("the kernel calls exit; to stop a core, return or call Trap")
                         : report::Say("the kernel is ended by SIG{} ({})", sigabbrev_np(cause), sigdescr_np(cause))},
                    /*wasCutShort=*/true);
}

} // namespace

void HaltIfSupervised(int cause, std::span<void* const> frames)
{
    if (!InKernel()) {
        return;
    }
    Supervised& all = AllSupervised();
    std::unique_lock lock(all.mutex);
    const auto found = all.byMemory.find(&memory::Card::Current().gm);
    const std::shared_ptr<Supervision> state = found != all.byMemory.end() ? found->second.lock() : nullptr;
    lock.unlock();
    if (state == nullptr) {
        return;
    }
    if (int none = 0; state->cause.compare_exchange_strong(none, cause)) {
        // The heap may be broken, so the thread that waits makes the site.
        auto& kept = state->frames;
        state->depth = frames.empty() ? backtrace(kept.data(), kept.size()) : std::min(frames.size(), kept.size());
        std::ranges::copy(frames.first(std::min(frames.size(), kept.size())), kept.begin());
        sem_post(&state->ended);
    }
    state->host.launches.AskToHalt(false);
    state->host.launches.Halt();
}

} // namespace host

Supervisor::Supervisor(Device device) : state_(std::make_shared<detail::Supervision>(std::move(device)))
{
    state_->host.isSupervised = true;
    state_->host.launches.prepareThread = host::PrepareThread;
    host::Supervised& all = host::AllSupervised();
    const std::lock_guard lock(all.mutex);
    std::erase_if(all.byMemory, [](const auto& entry) { return entry.second.expired(); });
    all.byMemory[&state_->host.gm] = state_;
}

Supervisor::~Supervisor() { state_->host.launches.AskToHalt(false); }

Device& Supervisor::Supervised() { return state_->device; }

void Supervisor::Start(std::function<void()> work)
{
    if (state_->phase != WorkPhase::Idle) {
        throw std::logic_error(HasHalted() ? "this device has halted; use a new one" : "this device is still at work");
    }
    device::RunOnPooledThread([state = state_, work = std::move(work)] {
        try {
            const Device::Scope scope(state->device);
            work();
        } catch (...) {
            state->exception = std::current_exception();
        }
        sem_post(&state->ended);
    });
    state_->phase = WorkPhase::Working;
}

bool Supervisor::Await(std::chrono::milliseconds patience)
{
    if (state_->phase != WorkPhase::Working) {
        return true;
    }
    host::SpinBriefly(state_->ended);
    const auto [seconds, nanoseconds] =
        std::lldiv(std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch() + patience).count(),
                   std::nano::den);
    const timespec deadline = {seconds, nanoseconds};
    if (sem_clockwait(&state_->ended, CLOCK_MONOTONIC, &deadline) != 0) {
        return false;
    }
    if (state_->cause != 0) {
        Halt();
        const Device::Scope scope(state_->device);
        host::ReportEnding(*state_);
        return true;
    }
    state_->phase = WorkPhase::Idle;
    if (state_->exception) {
        std::rethrow_exception(std::exchange(state_->exception, nullptr));
    }
    return true;
}

void Supervisor::Halt()
{
    if (state_->phase == WorkPhase::Working) {
        state_->phase = WorkPhase::Halted;
        const Device::Scope scope(state_->device);
        state_->host.launches.AskToHalt(false);
        state_->host.launches.PublishSoFar();
    }
}

bool Supervisor::HasHalted() const { return state_->phase == WorkPhase::Halted; }

} // namespace fractile
