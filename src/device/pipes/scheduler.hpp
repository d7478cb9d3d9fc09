// Runs the cores of one launch over threads. A core keeps its turn until it ends, blocks or yields.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "device/pipes/sleeper.hpp"
#include "device/units/grid.hpp"

namespace fractile::device {

class Scheduler {
public:
    Scheduler(const units::Grid& grid, uint32_t threads, std::function<void(uint32_t core)> runCore);

    // Starts on the calling thread, and returns when every core has ended.
    void Run();

    // An errand is the part of a woken core's work that any thread can do: running its queued instructions. It returns
    // true if the core then needs its own thread.
    using Errand = std::function<bool()>;

    // Sleeps until Wake, or returns at once if one came since the last call. False if no core is left to call it.
    // A change of threads costs as much as dozens of instructions. So a core first runs the errands of the woken cores
    // of its block, which may bring what it waits for; and while it sleeps they may run its own, if it has one.
    bool Block(uint32_t core, const Errand& errand = {});
    void Wake(uint32_t core);

    // For a core that has something else to do: as Block, but false as soon as no core can go on without it.
    bool BlockWhileOthersRun(uint32_t core);

    // Lets others run while `core` polls memory. Returns how many reads have been spent since a core that was not
    // polling last ran, `reads` included.
    uint64_t Yield(uint32_t core, uint64_t reads);
    void StopPolling(uint32_t core);

    // Whether the core has its turn, and is not polling.
    bool IsWorking(uint32_t core);

    // How many cores have their turn.
    uint32_t Running()
    {
        const std::lock_guard lock(mutex_);
        return running_;
    }

private:
    enum class State : uint8_t { Running, Ready, Blocked, Served }; // the last while another thread runs its errand

    struct LiveCore {
        Sleeper turn;
        State state = State::Running;
        bool woken = false;
        bool polling = false;
        bool hasOtherWork = false;
        const Errand* errand = nullptr;
    };

    bool CanStart() const;
    uint32_t Start();
    void Work(uint32_t core);
    std::optional<uint32_t> Finish(uint32_t core);
    void MakeReady(LiveCore& core);
    bool StartOtherWork();
    bool RunErrandIn(uint32_t block, std::unique_lock<std::mutex>& lock);
    Sleeper* Dispatch(bool leavesCpu = false);
    void Suspend(std::unique_lock<std::mutex>& lock, LiveCore& core);

    const units::Grid& grid_;
    uint32_t threads_;
    std::function<void(uint32_t)> runCore_;

    std::mutex mutex_;
    Sleeper allEnded_;
    std::map<uint32_t, LiveCore> live_;
    std::deque<LiveCore*> ready_;
    uint32_t nextCore_ = 0;
    uint32_t liveBlocks_ = 0;
    uint32_t running_ = 0;
    uint64_t fruitlessReads_ = 0;
    bool deadlocked_ = false;
};

} // namespace fractile::device
