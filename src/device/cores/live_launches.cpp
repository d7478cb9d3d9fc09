// Brings running cores to rest.
#include "device/cores/live_launches.hpp"

#include <unistd.h>

#include <thread>

namespace fractile::device {

LiveLaunches::Entry::Entry(LiveLaunches& all, LiveLaunch& launch) : all_(all), launch_(launch)
{
    const std::lock_guard lock(all_.mutex_);
    all_.launches_.push_back(&launch_);
}

LiveLaunches::Entry::~Entry()
{
    const std::lock_guard lock(all_.mutex_);
    std::erase(all_.launches_, &launch_);
}

void LiveLaunches::Halt()
{
    ++halted_;
    while (true) {
        pause();
    }
}

void LiveLaunches::PublishSoFar()
{
    // A core that takes longer is in scalar code or in one long instruction, neither of which changes the checker.
    constexpr int kPatienceMilliseconds = 500;
    const std::lock_guard lock(mutex_);
    for (int waited = 0; waited < kPatienceMilliseconds; ++waited) {
        const uint32_t halted = halted_;
        uint32_t running = 0;
        for (LiveLaunch* launch : launches_) {
            running += launch->RunningCores();
        }
        if (running <= halted) {
            break;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    for (LiveLaunch* launch : launches_) {
        launch->PublishSoFar();
    }
}

} // namespace fractile::device
