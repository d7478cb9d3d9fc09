// How launches run. A program starts with the values of the FRACTILE_* variables.
#pragma once

#include <cstdint>

namespace fractile {

// Every instruction set gives the same bits.
enum class InstructionSet : uint8_t { Reference, Avx2, Avx512, Neon };

const char* NameOf(InstructionSet set);
bool IsAvailable(InstructionSet set);
InstructionSet BestInstructionSet();

struct Options {
    bool check = true;
    uint32_t threads = 1;
    InstructionSet instructionSet = InstructionSet::Reference;
    bool profile = false;
    bool timingOnly = false;
    const char* reportFile = nullptr;
    const char* traceFile = nullptr;

    bool Estimates() const { return profile || timingOnly || traceFile != nullptr; }
};

// Each launch reads these as it starts. Change them between launches only.
Options& CurrentOptions();

} // namespace fractile
