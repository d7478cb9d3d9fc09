// Turns preprocessed source in the vendor's dialect into plain C++, keeping every file name and line number.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fractile::driver {

// The kinds of core that a unit's kernels run on.
struct CoreUse {
    bool cube = false;
    bool vector = false;
};

struct InputFile {
    std::string path;
    bool isSystem = false;
};

struct Rewritten {
    std::string text;
    std::vector<InputFile> inputs; // the files that the preprocessor read
    CoreUse cores;
    bool hasMain = false;
};

// Throws SourceError for a misuse of the dialect. Other mistakes are left for the compiler to find.
Rewritten Rewrite(std::string_view preprocessed);

} // namespace fractile::driver
