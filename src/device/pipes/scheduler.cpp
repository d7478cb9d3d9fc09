// Hands out turns, and notices when no core can take one.
#include "device/pipes/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "device/pipes/thread_pool.hpp"

namespace fractile::device {
namespace {

// After this many reads in a row that nothing changed, polling counts as waiting.
constexpr uint64_t kReadsOfWaiting = uint64_t{1} << 16;

} // namespace

Scheduler::Scheduler(const units::Grid& grid, uint32_t threads, std::function<void(uint32_t)> runCore)
    : grid_(grid), threads_(std::max(threads, 1U)), runCore_(std::move(runCore))
{
}

void Scheduler::Run()
{
    std::unique_lock lock(mutex_);
    const uint32_t first = Start();
    Dispatch();
    lock.unlock();
    Work(first);
    lock.lock();
    allEnded_.Sleep(lock);
}

bool Scheduler::CanStart() const
{
    return !deadlocked_ && nextCore_ < grid_.Cores() &&
           (nextCore_ % grid_.CoresPerBlock() != 0 || liveBlocks_ < grid_.BlocksAtOnce());
}

uint32_t Scheduler::Start()
{
    liveBlocks_ += nextCore_ % grid_.CoresPerBlock() == 0 ? 1 : 0;
    ++running_;
    live_[nextCore_];
    return nextCore_++;
}

void Scheduler::Work(uint32_t core)
{
    for (std::optional<uint32_t> next = core; next; next = Finish(*next)) {
        runCore_(*next);
    }
}

// Returns the core that this thread runs next. Without one, the launch may be gone once the lock is released.
std::optional<uint32_t> Scheduler::Finish(uint32_t core)
{
    const std::lock_guard lock(mutex_);
    live_.erase(core);
    --running_;
    const uint32_t blockStart = grid_.BlockOf(core) * grid_.CoresPerBlock();
    const uint32_t blockEnd = blockStart + grid_.CoresPerBlock();
    if (nextCore_ >= blockEnd && live_.lower_bound(blockStart) == live_.lower_bound(blockEnd)) {
        --liveBlocks_;
    }
    const auto next = ready_.empty() && CanStart() ? std::optional(Start()) : std::nullopt;
    Sleeper* successor = Dispatch(/*leavesCpu=*/!next);
    if (successor = live_.empty() ? &allEnded_ : successor; successor != nullptr) {
        successor->BringToThisCpu();
        successor->Wake();
    }
    return next;
}

void Scheduler::MakeReady(LiveCore& core)
{
    core.state = State::Ready;
    ready_.push_back(&core);
}

bool Scheduler::StartOtherWork()
{
    bool any = false;
    for (auto& [index, core] : live_) {
        if (core.state == State::Blocked && std::exchange(core.hasOtherWork, false)) {
            MakeReady(core);
            any = true;
        }
    }
    return any;
}

// Cores that have begun come first, to keep few of them live; but a polling one may be waiting for one that has not.
// A caller that `leavesCpu` must itself wake the core that is returned, if any.
Sleeper* Scheduler::Dispatch(bool leavesCpu)
{
    if (running_ == 0 && ready_.empty() && !CanStart() && !StartOtherWork()) {
        deadlocked_ = !live_.empty() || deadlocked_;
        for (auto& [index, core] : live_) {
            MakeReady(core);
        }
    }
    Sleeper* successor = nullptr;
    while (running_ < threads_) {
        if (!ready_.empty() && !(ready_.front()->polling && CanStart())) {
            ++running_;
            ready_.front()->state = State::Running;
            if (std::exchange(leavesCpu, false)) {
                successor = &ready_.front()->turn;
            } else {
                ready_.front()->turn.Wake();
            }
            ready_.pop_front();
        } else if (CanStart()) {
            RunOnPooledThread([this, core = Start()] { Work(core); }, std::exchange(leavesCpu, false));
        } else {
            break;
        }
    }
    return successor;
}

void Scheduler::Suspend(std::unique_lock<std::mutex>& lock, LiveCore& core)
{
    --running_;
    core.turn.Sleep(lock, Dispatch(/*leavesCpu=*/true));
}

// False if no woken core of the block has an errand.
bool Scheduler::RunErrandIn(uint32_t block, std::unique_lock<std::mutex>& lock)
{
    const auto end = live_.lower_bound((block + 1) * grid_.CoresPerBlock());
    const auto found = std::find_if(live_.lower_bound(block * grid_.CoresPerBlock()), end, [](const auto& entry) {
        return entry.second.state == State::Ready && entry.second.woken && entry.second.errand != nullptr;
    });
    if (found == end) {
        return false;
    }
    LiveCore& other = found->second;
    std::erase(ready_, &other);
    other.state = State::Served;
    other.woken = false;
    const auto handBack = [&](bool needsThread) {
        lock.lock();
        other.state = State::Blocked;
        if (needsThread || other.woken) {
            MakeReady(other);
            Dispatch();
        }
    };
    lock.unlock();
    bool needsThread = true;
    try {
        needsThread = (*other.errand)();
    } catch (...) {
        handBack(true);
        throw;
    }
    handBack(needsThread);
    return true;
}

bool Scheduler::Block(uint32_t core, const Errand& errand)
{
    std::unique_lock lock(mutex_);
    LiveCore& self = live_.at(core);
    while (!self.woken && !deadlocked_ && RunErrandIn(grid_.BlockOf(core), lock)) {
    }
    if (!self.woken && !deadlocked_) {
        self.state = State::Blocked;
        self.errand = errand ? &errand : nullptr;
        Suspend(lock, self);
        self.errand = nullptr;
    }
    self.woken = false;
    return !deadlocked_;
}

bool Scheduler::BlockWhileOthersRun(uint32_t core)
{
    std::unique_lock lock(mutex_);
    LiveCore& self = live_.at(core);
    self.hasOtherWork = true;
    if (!self.woken) {
        self.state = State::Blocked;
        Suspend(lock, self);
    }
    self.woken = false;
    return std::exchange(self.hasOtherWork, false);
}

void Scheduler::Wake(uint32_t core)
{
    const std::lock_guard lock(mutex_);
    const auto found = live_.find(core);
    if (found == live_.end()) {
        return;
    }
    found->second.woken = true;
    if (found->second.state == State::Blocked) {
        MakeReady(found->second);
        Dispatch();
    }
}

uint64_t Scheduler::Yield(uint32_t core, uint64_t reads)
{
    std::unique_lock lock(mutex_);
    LiveCore& self = live_.at(core);
    self.polling = true;
    const bool othersWork = CanStart() || std::ranges::any_of(live_, [](const auto& entry) {
                                return entry.second.state != State::Blocked && !entry.second.polling;
                            });
    fruitlessReads_ = othersWork ? 0 : fruitlessReads_ + reads;
    if (fruitlessReads_ > kReadsOfWaiting && StartOtherWork()) {
        fruitlessReads_ = 0;
    }
    MakeReady(self);
    Suspend(lock, self);
    return fruitlessReads_;
}

bool Scheduler::IsWorking(uint32_t core)
{
    const std::lock_guard lock(mutex_);
    const auto found = live_.find(core);
    return found != live_.end() && found->second.state == State::Running && !found->second.polling;
}

void Scheduler::StopPolling(uint32_t core)
{
    const std::lock_guard lock(mutex_);
    live_.at(core).polling = false;
    fruitlessReads_ = 0;
}

} // namespace fractile::device
