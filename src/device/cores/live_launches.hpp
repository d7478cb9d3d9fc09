// The launches of a device that have not ended. If the program ends first, their cores halt and their findings are
// saved.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

namespace fractile::device {

class LiveLaunch {
public:
    virtual uint32_t RunningCores() = 0;

    // Publishes what the cores have found so far. They must be at rest.
    virtual void PublishSoFar() = 0;

protected:
    ~LiveLaunch() = default;
};

class LiveLaunches {
public:
    class Entry {
    public:
        Entry(LiveLaunches& all, LiveLaunch& launch);
        Entry(const Entry&) = delete;
        Entry& operator=(const Entry&) = delete;
        ~Entry();

    private:
        LiveLaunches& all_;
        LiveLaunch& launch_;
    };

    // A core calls this where the checker is not in the middle of anything.
    [[gnu::always_inline]] void HaltIfAsked()
    {
        if (asked_.load(std::memory_order_relaxed)) [[unlikely]] {
            Halt();
        }
    }
    [[noreturn]] void Halt();

    // For the thread that ends the program, also in a signal handler. `ownCore` is true if it was running a core, and
    // never will again.
    void AskToHalt(bool ownCore)
    {
        asked_ = true;
        halted_ += ownCore ? 1 : 0;
    }

    // Waits for the cores to halt, and publishes their findings.
    void PublishSoFar();

    // Called on each thread before it runs a core.
    void (*prepareThread)() = [] {};

private:
    std::atomic<bool> asked_ = false;
    std::atomic<uint32_t> halted_ = 0;
    std::mutex mutex_;
    std::vector<LiveLaunch*> launches_;
};

} // namespace fractile::device
