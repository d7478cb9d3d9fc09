// Turns preprocessed source in the vendor's dialect into plain C++, keeping every file name and line number.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <fractile/arch/hardware.hpp>

namespace fractile::driver {

inline constexpr std::string_view kNoSimt =
    "SIMT kernels are out of Fractile's scope; it runs cube and SIMD vector kernels";
inline constexpr std::string_view kNoAiCpu = "AI CPU kernels are out of Fractile's scope; do that work in host code";

// The static variable that each kernel gains, a detail::KernelRecord.
inline constexpr std::string_view kRecordName = "fractileKernelRecord";

struct RewriteOptions {
    CoreKind kind = CoreKind::Cube;
    bool macrosChooseCode = false; // the preprocessor gives the other kind of core another text
    bool asksAtRunTime = false;    // g_coreType stays a run-time value wherever no constant is needed
    bool keepsMain = true;         // otherwise main only serves to instantiate kernels
    bool announcesAccesses = true; // device code tells the checker of its accesses through raw pointers
    bool makesPieces = false;      // see Pieces
};

struct KernelsOfUnit {
    bool onCube = false;
    bool onVector = false;
    bool someAreUnmarked = false;
    bool allAreMarkedMixed = true;
};

// How a unit's own code learns the kind of core.
enum class KindUse : uint8_t { None, AtRunTime, Constant };

struct InputFile {
    std::string path;
    bool isSystem = false;
};

// `rest` is a unit of its own, to be compiled after the preamble, which may be empty.
struct PartedText {
    std::string preamble;
    std::string rest;
};

// A unit in the forms that let a build reuse the work of an earlier one.
struct Pieces {
    PartedText whole;
    PartedText host;                      // in which kernels are only declared
    std::vector<std::string> kernelNames; // none if the kernels cannot be compiled apart from the host's code
    std::string sourceOfKernels;          // all that their code depends on
};

struct Rewritten {
    std::string text;
    Pieces pieces;                 // if they were asked for
    std::vector<InputFile> inputs; // which CompileUnit fills in
    KernelsOfUnit kernels;
    KindUse kindUse = KindUse::None;
    bool hasMain = false;
    bool announcesAccesses = false;
    bool specialisesInClass = false; // which g++ refuses
};

// Throws SourceError for a misuse of the dialect. Other mistakes are left for the compiler to find.
Rewritten Rewrite(std::string_view preprocessed, const RewriteOptions& options = {});

std::vector<InputFile> FilesReadFor(std::string_view preprocessed);

} // namespace fractile::driver
