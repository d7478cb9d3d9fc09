// The signals that a terminal, `kill` and `timeout` send.
#include "tools/tune/interrupts.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>

namespace fractile::tune {
namespace {

std::atomic<int> notedSignal = 0;

} // namespace

void NoteInterrupts()
{
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action = {};
        sigaction(number, nullptr, &action);
        if (action.sa_handler != SIG_IGN) {
            action.sa_handler = [](int arrived) { notedSignal = arrived; };
            action.sa_flags = SA_RESTART;
            sigaction(number, &action, nullptr);
        }
    }
}

bool IsInterrupted() { return notedSignal != 0; }

void EndIfInterrupted()
{
    if (IsInterrupted()) {
        std::fflush(stdout);
        std::signal(notedSignal, SIG_DFL);
        std::raise(notedSignal);
    }
}

} // namespace fractile::tune
