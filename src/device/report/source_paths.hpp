// How a finding names a source, and where that file is.
#pragma once

#include <cstdint>
#include <string>

namespace fractile::report {

// For a file that the line table gives for `code`. One under the current folder is named as the user would type it.
std::string NameOfSource(const char* file, uintptr_t code);

// Of a file with such a name, also if the program has since changed its folder.
std::string FullPathOf(const std::string& name);

} // namespace fractile::report
