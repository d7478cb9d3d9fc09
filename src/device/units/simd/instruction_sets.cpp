// Which instruction sets this CPU can run.
#include <cstddef>
#include <initializer_list>

#include <fractile/runtime/options.hpp>

namespace fractile {

const char* NameOf(InstructionSet set)
{
    constexpr const char* names[] = {"reference", "avx2", "avx512", "neon"};
    return names[static_cast<size_t>(set)];
}

// Highway could tell, but only through its library, which calibrates a timer whenever a program loads it.
bool IsAvailable(InstructionSet set)
{
    switch (set) {
    case InstructionSet::Reference: return true;
#if defined(__x86_64__)
    case InstructionSet::Avx2:
        __builtin_cpu_init(); // this may run before the constructors
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    case InstructionSet::Avx512:
        return IsAvailable(InstructionSet::Avx2) && __builtin_cpu_supports("avx512vl") &&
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
