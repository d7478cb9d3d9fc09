// A compiler's arguments, sorted into ours, those for each source, and those for the linker.
#pragma once

#include <fractile/arch/table.hpp>

#include "tools/driver/arguments.hpp"
#include "tools/driver/files.hpp"

namespace fractile::driver {

// The constructor throws for an option or an input that is wrong or out of scope.
struct CommandLine {
    explicit CommandLine(const Words& words, uint32_t usualArchitecture = kDefaultArchitecture);

    void AddFlag(const Words& flag); // an option, and its value if that is a word of its own
    void AddInput(const std::string& path);
    bool Has(std::initializer_list<std::string_view> spellings) const;
    Words DependencyFlagsFor(const std::string& source) const;

    Words preprocess;            // the flags for each source
    Words dependencies;          // -MD and its kin
    Words compile;               // every flag and input, in order
    std::vector<size_t> sources; // their places in `compile`
    size_t inputs = 0;
    bool inputsAreSources = false; // after -x c++
    bool mustBePortable = false;
    bool compilerMayFallBack = false;
    std::string autoSyncMacro; // the last such option counts
    std::string output;
    std::string compiler = Variable("CXX");
    uint32_t architecture;
};

} // namespace fractile::driver
