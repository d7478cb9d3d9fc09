// A vector function is one instruction of the V pipe. Its body is the kernel's own code, which runs in that pipe's
// turn.
#pragma once

#include <cstdint>

#include <fractile/runtime/issue.hpp>

namespace fractile::registers {

enum class Turn : uint8_t { Now, Later, Never };

// What a body needs in order to run later.
enum class Needs : uint8_t {
    ItsCopies, // it has copied all that it uses
    TheFrames, // it refers to its callers' variables
    ToRunNow,  // it is no closure, so scalar code stalls
};

// After Now the caller runs the body and calls EndFunction. Later means that the V pipe is waiting. A core that is not
// a vector core gets Never.
FRACTILE_KEEP_CALL_SITE Turn BeginFunction(const char* call, Needs needs);
void EndFunction();

// After Later. The pipe owns `body` from now on.
FRACTILE_KEEP_CALL_SITE void QueueFunction(const char* call, void* body, void (*run)(void*), void (*destroy)(void*));
// The same for a body on the stack. The pipe keeps a copy of the kernel's frames.
FRACTILE_KEEP_CALL_SITE void QueueWithFrames(const char* call, const void* body, void (*run)(const void*));

// While one lives, the code around it is a vector function.
class FunctionScope {
public:
    explicit FunctionScope(const char* call, Needs needs = Needs::ToRunNow) : turn(BeginFunction(call, needs)) {}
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
    const FunctionScope scope(call, Needs::ItsCopies);
    if (scope.Runs()) {
        body();
    } else if (scope.turn == Turn::Later) {
        QueueFunction(
            call, new Body(static_cast<Body&&>(body)), [](void* copy) { (*static_cast<Body*>(copy))(); },
            [](void* copy) { delete static_cast<Body*>(copy); });
    }
}

// `body` holds references. It sees the values that they have now, whenever it runs.
template <class Body>
void CallInFrames(const char* call, const Body& body)
{
    const FunctionScope scope(call, Needs::TheFrames);
    if (scope.Runs()) {
        body();
    } else if (scope.turn == Turn::Later) {
        QueueWithFrames(call, &body, [](const void* same) { (*static_cast<const Body*>(same))(); });
    }
}

} // namespace fractile::registers
