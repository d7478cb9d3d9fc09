// Starting kernels on the virtual device.
#pragma once

#include <cstddef>
#include <cstdint>

#include <fractile/arch/target.hpp>

// 0 if the kernels of this translation unit are meant for --cce-auto-sync=off.
#ifndef FRACTILE_AUTO_SYNC
#define FRACTILE_AUTO_SYNC 1
#endif

namespace fractile {

// The cores of one block. The Mix kinds may use cross-core flags.
enum class KernelKind : uint8_t { Cube, Vector, MixCubeOnly, MixVectorOnly, MixOneVector, MixTwoVectors };

// The second argument of <<<...>>> is a size of dynamic UB, for which programs pass 0 or nullptr.
struct DynamicUb {
    constexpr DynamicUb(std::nullptr_t = nullptr) {}
    template <class Integer, class = decltype(Integer{} % 2)>
    constexpr DynamicUb(Integer size) : bytes(size)
    {
    }

    uint64_t bytes = 0;
};

struct LaunchConfig {
    constexpr LaunchConfig(int64_t blockCount, DynamicUb ubSize = {}, void* onStream = nullptr)
        : blocks(blockCount), ub(ubSize), stream(onStream)
    {
    }

    int64_t blocks;
    DynamicUb ub;
    void* stream;
};

namespace detail {

// The options that a kernel was compiled with, as far as the checker needs them.
struct KernelTraits {
    bool showsStores = false;       // it announces stores through raw pointers, so no store to GM goes unseen
    bool flushesDataCache = true;   // when it ends
    bool hasAutoSync = true;        // the barriers and flags that the vendor's compiler adds
    bool takesAnyFreeCores = false; // it is known not to be in batch mode
};

struct StagedKernel {
    KernelKind kind;
    uint32_t architecture;
    void* body; // owned
    void (*runCopy)(const void* body);
    void (*destroy)(void* body);
    KernelTraits traits = {};
};

extern __thread int openLaunches; // how many <<<...>>> this thread is evaluating

void StageErased(const StagedKernel& kernel);

// Each __global__ function has one. The driver edits it in the object file: it infers the kind of an unmarked kernel,
// and takes the record from the vector core's code if that is compiled apart.
struct KernelRecord {
    KernelKind kind;
    bool isUnmarked;
    uint32_t parameterBytes;
    void (*runOnVectorCore)(const void* body);
};

template <class Body>
void RunCopy(const void* body)
{
    Body copy = *static_cast<const Body*>(body);
    copy();
}

template <class Body>
void StageOn(uint32_t architecture, KernelKind kind, Body body, KernelTraits traits = {})
{
    StageErased({kind, architecture, new Body(static_cast<Body&&>(body)), RunCopy<Body>,
                 [](void* staged) { delete static_cast<Body*>(staged); }, traits});
}

} // namespace detail

// Runs the kernel that this thread staged last. It has ended on return, but as on a device its results are only
// ordered, and its errors only returned, by a synchronise call.
void Submit(const LaunchConfig& config);

inline namespace FRACTILE_ARCH_NAMESPACE {

// Keeps `body` for the next Submit. Each core will run a copy of its own.
template <class Body, bool kAutoSync = FRACTILE_AUTO_SYNC != 0>
void Stage(KernelKind kind, Body body)
{
    detail::KernelTraits traits;
    traits.hasAutoSync = kAutoSync;
    detail::StageOn(kTarget.version, kind, static_cast<Body&&>(body), traits);
}

// kernel<<<config>>>(...) for plain C++: Launch(KernelKind::Cube, 4, [=] { ... }).
template <class Body, bool kAutoSync = FRACTILE_AUTO_SYNC != 0>
void Launch(KernelKind kind, const LaunchConfig& config, Body body)
{
    Stage<Body, kAutoSync>(kind, static_cast<Body&&>(body));
    Submit(config);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile
