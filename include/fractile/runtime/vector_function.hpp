// A vector function is one instruction of the V pipe. Its body is the kernel's own code, which runs in that pipe's
// turn.
#pragma once

#include <cstdint>

#include <fractile/runtime/issue.hpp>

namespace fractile::registers {

enum class Turn : uint8_t { Now, Later, Never };

// After Now the caller runs the body and calls EndFunction. Later means that the V pipe is waiting; unless the body
// `canQueue`, scalar code stalls instead. A core that is not a vector core gets Never.
FRACTILE_KEEP_CALL_SITE Turn BeginFunction(const char* call, bool canQueue);
void EndFunction();

// After Later. The pipe owns `body` from now on.
FRACTILE_KEEP_CALL_SITE void QueueFunction(const char* call, void* body, void (*run)(void*), void (*destroy)(void*));

// While one lives, the code around it is a vector function.
class FunctionScope {
public:
    explicit FunctionScope(const char* call, bool canQueue = false) : turn(BeginFunction(call, canQueue)) {}
    FunctionScope(const FunctionScope&) = delete;
    FunctionScope& operator=(const FunctionScope&) = delete;
    ~FunctionScope()
    {
        if (Runs()) {
            EndFunction();
        }
    }

    bool Runs() const { return turn == Turn::Now; }

    const Turn turn;
};

// `body` must hold its own copies of its arguments.
template <class Body>
void CallFunction(const char* call, Body body)
{
    const FunctionScope scope(call, true);
    if (scope.Runs()) {
        body();
    } else if (scope.turn == Turn::Later) {
        QueueFunction(
            call, new Body(static_cast<Body&&>(body)), [](void* copy) { (*static_cast<Body*>(copy))(); },
            [](void* copy) { delete static_cast<Body*>(copy); });
    }
}

} // namespace fractile::registers
