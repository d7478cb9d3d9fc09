// Writes a file so that a failed or interrupted run leaves the old one as it was.
#pragma once

#include <string>
#include <string_view>

namespace fractile::report {

// Throws with the path and the cause.
void WriteFileAtomically(const std::string& path, std::string_view text);

// Throws as that would if the folder is missing or closed, or if the file is a C++ source, so that a long run can fail
// before it starts.
void RequireWritable(const std::string& path);

// Throws if writing `path` would replace `other`, also through a link. Neither has to exist yet.
void RequireDistinct(const std::string& path, const std::string& other);

// A device, a pipe or an open descriptor, such as /dev/stdout: it is added to, and never replaced.
bool IsStream(const std::string& path);

// To standard error. It takes no lock that a crashed thread could hold, and failure is ignored.
void Print(std::string_view text);

} // namespace fractile::report
