// How launches run. A program starts with the values of the FRACTILE_* variables.
#pragma once

#include <cstdint>

namespace fractile {

// Every instruction set gives the same bits.
enum class InstructionSet : uint8_t { Reference, Avx2, Avx512, Neon };
inline constexpr InstructionSet kInstructionSets[] = {InstructionSet::Reference, InstructionSet::Avx2,
                                                      InstructionSet::Avx512, InstructionSet::Neon};

const char* NameOf(InstructionSet set);
bool IsAvailable(InstructionSet set);
InstructionSet BestInstructionSet();

inline constexpr uint32_t kMostThreads = 4096;

// How many CPUs this process may use.
uint32_t AvailableCpus();

struct Options {
    bool check = true;
    uint32_t threads = AvailableCpus();
    InstructionSet instructionSet = BestInstructionSet();
    bool profile = false;
    bool timingOnly = false;
    const char* reportFile = nullptr; // SARIF if it ends in .sarif or .sarif.json, and otherwise JSON
    const char* traceFile = nullptr;
    bool warningsAsErrors = false;
    const char* suppressionFile = nullptr; // read once, as the device is made
    bool trapNan = false;
    bool waitsForPipes = false;  // scalar code does not run ahead of a pipe that other cores can release; for debuggers
    bool profilesSource = false; // a profile ends with the source, and the figures of each line

    bool Estimates() const { return profile || timingOnly || traceFile != nullptr; }
};

// Those of this thread's device. Each launch reads them as it starts, so change them between launches only.
Options& CurrentOptions();

// Throws if a variable has a bad value, or names a file that may not be written, or a malformed suppression file.
Options OptionsFromEnvironment();

} // namespace fractile
