// What one build takes from earlier ones, and leaves for later ones. Each piece lies in the cache under a digest of the
// very text that it was compiled from, so none can be stale.
#pragma once

#include "tools/driver/cache.hpp"
#include "tools/driver/compiler.hpp"

namespace fractile::driver {

class Reuse {
public:
    // `key` stands for the compiler and its options.
    Reuse(const Cache& cache, std::string key, Path programName);

    // Whether the program of a unit with this preprocessed text is known. If not, KeepProgram will file it under that.
    bool FindProgram(const Compiler& compiler, std::string_view preprocessed);
    const std::optional<Program>& FoundProgram() const { return program_; }
    void KeepProgram(const Path& program) const;

    // Compiles a text with its preamble precompiled. `stem` starts the names of scratch files. Several threads may call
    // this at once.
    Outcome Compile(Compiler& compiler, const Words& flags, const PartedText& text, const Path& stem,
                    const Path& object) const;

    // The object of a unit that differed from these halves in host functions alone.
    std::optional<Program> FindKernels(const Compiler& compiler, const std::vector<Rewritten>& halves) const;
    void KeepKernels(const Compiler& compiler, const std::vector<Rewritten>& halves, const Path& object) const;

    // False for a small cache, since precompiled headers and objects are much larger than their program.
    bool KeepsPieces() const { return keepsPieces_; }
    void GiveUpPieces() { keepsPieces_ = false; }

private:
    std::string KeyOfKernels(const Compiler& compiler, const std::vector<Rewritten>& halves) const;

    const Cache& cache_;
    std::string key_;
    Path programName_;
    bool keepsPieces_;
    std::string programKey_;
    std::optional<Program> program_;
};

} // namespace fractile::driver
