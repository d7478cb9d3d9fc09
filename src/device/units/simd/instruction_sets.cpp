// Which instruction sets this CPU can run.
#include <cstddef>
#include <initializer_list>

#include <fractile/runtime/options.hpp>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace fractile {

#ifdef __x86_64__
namespace {

// clang 14 has no name for F16C. The answer is kept, since a virtual machine traps the question.
bool ConvertsHalves()
{
    static const bool kConverts = [] {
        unsigned words[4] = {};
        return __get_cpuid(1, &words[0], &words[1], &words[2], &words[3]) != 0 && (words[2] & bit_F16C) != 0;
    }();
    return kConverts;
}

} // namespace
#endif

const char* NameOf(InstructionSet set)
{
    constexpr const char* names[] = {"reference", "avx2", "avx512", "neon"};
    return names[static_cast<size_t>(set)];
}

// Highway could tell, but only through its library, which calibrates a timer whenever a program loads it. So this asks
// for all that its targets let the compiler use: a virtual machine may hide any one of them.
bool IsAvailable(InstructionSet set)
{
    switch (set) {
    case InstructionSet::Reference: return true;
#if defined(__x86_64__)
    case InstructionSet::Avx2:
        __builtin_cpu_init(); // this may run before the constructors
        return __builtin_cpu_supports("sse3") && __builtin_cpu_supports("ssse3") && __builtin_cpu_supports("sse4.1") &&
               __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("avx") &&
               __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2") && ConvertsHalves();
    case InstructionSet::Avx512:
        return IsAvailable(InstructionSet::Avx2) && __builtin_cpu_supports("avx512f") &&
               __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
#elif defined(__aarch64__)
    case InstructionSet::Neon: return true;
#endif
    default: return false;
    }
}

InstructionSet BestInstructionSet()
{
    for (const InstructionSet set : {InstructionSet::Avx512, InstructionSet::Avx2, InstructionSet::Neon}) {
        if (IsAvailable(set)) {
            return set;
        }
    }
    return InstructionSet::Reference;
}

} // namespace fractile
