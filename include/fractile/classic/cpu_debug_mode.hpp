// What a kernel's macros mean in a build for the vendor's CPU debug library. Other headers may come first.
#pragma once

#ifdef FRACTILE_ABSENT_CHIP
#include <fractile/arch/target.hpp>

#define FRACTILE_ERROR(...) FRACTILE_PRAGMA(GCC error #__VA_ARGS__)
#define FRACTILE_REFUSE_CHIP(chip)                                                                                     \
    FRACTILE_ERROR(Fractile runs no kernels for chip; link tikicpulib::Ascend910B1 or tikicpulib::Ascend950PR_9599)
FRACTILE_REFUSE_CHIP(FRACTILE_ABSENT_CHIP)
#endif

#ifndef ASCENDC_CPU_DEBUG
#define ASCENDC_CPU_DEBUG 1
#endif

// Kernels and tests lean on these, which the vendor's library happens to include.
#include <math.h> // NOLINT(modernize-deprecated-headers): it alone has the float overloads outside std
#include <unistd.h>

#include <algorithm>
#include <limits>

#include <fractile/classic/assert_macros.hpp>
#include <fractile/classic/retired_calls.hpp>
#include <fractile/classic/tiling_data.hpp>
#include <fractile/runtime/cpu_debug.hpp>
#include <fractile/runtime/host_headers.hpp>

#if defined(FRACTILE_REWRITING) && __NPU_ARCH__ == 3510
#include <fractile/classic/absent_simt.hpp>
#endif

// One build serves every key.
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR g_tilingKey
#endif

#undef KERNEL_TASK_TYPE
#define KERNEL_TASK_TYPE(key, type)                                                                                    \
    do {                                                                                                               \
        if (TILING_KEY_IS(key) && ::fractile::detail::RestartsAs(::fractile::detail::KindOfTask(type))) {              \
            return;                                                                                                    \
        }                                                                                                              \
    } while (false)

namespace fractile::classic {

// Takes the place of fractileKernelLog in the action of an ASCENDC_ASSERT, so that the finding has its message.
struct FailingLog {
    template <class... Values>
    [[noreturn]] void operator()(const char* /*level*/, const char* format, Values... values) const
    {
        Fail(assertion, format, values...);
    }

    Assertion assertion;
};

} // namespace fractile::classic

template <class... Values>
void fractileKernelLog(const char* level, const char* format, Values... values)
{
    AscendC::printf("[%s] ", level);
    AscendC::printf(format, values...);
    AscendC::printf("\n");
}

#ifndef KERNEL_LOG
#define KERNEL_LOG(level, ...) fractileKernelLog(#level, __VA_ARGS__)
#endif

#undef FRACTILE_DEBUG_ASSERT
#define FRACTILE_DEBUG_ASSERT(text, ...)                                                                               \
    (static_cast<bool>((__VA_ARGS__)) ? void()                                                                         \
                                      : ::fractile::classic::Fail({text, __FILE__, __LINE__, __PRETTY_FUNCTION__}))

// The action is a block of statements, or a string.
#undef FRACTILE_DEBUG_ASSERT_OR
#define FRACTILE_DEBUG_ASSERT_OR(text, condition, ...)                                                                 \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wunused-value\"")                        \
                _Pragma("GCC diagnostic ignored \"-Wshadow\"");                                                        \
            const ::fractile::classic::FailingLog fractileKernelLog{{text, __FILE__, __LINE__, __PRETTY_FUNCTION__}};  \
            __VA_ARGS__;                                                                                               \
            _Pragma("GCC diagnostic pop");                                                                             \
            fractileKernelLog("", "%s", #__VA_ARGS__[0] == '"' ? #__VA_ARGS__ : "");                                   \
        }                                                                                                              \
    } while (false)
