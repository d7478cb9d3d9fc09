// The calls with which the vendor's older test programs run a kernel on a CPU. Here they are an ordinary launch.
#pragma once

#include <cstddef>
#include <cstdint>

#include <fractile/runtime/dialect_support.hpp>

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE };

namespace fractile::detail {

// Runs the staged kernel on the cores that SetKernelMode chose, and waits for it.
void RunInKernelMode(int64_t blocks);

void RequireTilingKey(uint64_t key, uint64_t compiledFor);

template <class... Parameters, class... Arguments>
void RunOnCpu(void (*kernel)(Parameters...), int64_t blocks, Arguments... arguments)
{
    {
        const Chevrons launch(blocks);
        kernel(arguments...);
    }
    RunInKernelMode(blocks);
}

} // namespace fractile::detail

namespace AscendC {

// GM that the host may use as well.
void* GmAlloc(size_t bytes);
void GmFree(void* pointer);

// Narrows the mixed kernels that ICPU_RUN_KF runs to one kind of core.
void SetKernelMode(KernelMode mode);

} // namespace AscendC

#define ICPU_RUN_KF(...) ::fractile::detail::RunOnCpu(__VA_ARGS__)

// A kernel is compiled for one key.
#ifdef TILING_KEY_VAR
#define ICPU_SET_TILING_KEY(key) ::fractile::detail::RequireTilingKey(key, TILING_KEY_VAR)
#else
#define ICPU_SET_TILING_KEY(key)                                                                                       \
    static_assert(sizeof(key) == 0, "ICPU_SET_TILING_KEY: compile this file and the kernel with "                      \
                                    "-DTILING_KEY_VAR=" #key)
#endif
