// Writes a file so that a failed or interrupted run leaves the old one as it was.
#pragma once

#include <string>
#include <string_view>

namespace fractile::report {

// Throws with the path and the cause.
void WriteFileAtomically(const std::string& path, std::string_view text);

// Throws as that would if the folder is missing or closed, so that a long run can fail before it starts.
void RequireWritable(const std::string& path);

} // namespace fractile::report
