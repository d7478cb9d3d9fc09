// Everything on disk that a compiled program depends on.
#pragma once

#include <ctime>
#include <set>

#include "tools/driver/arguments.hpp"
#include "tools/driver/files.hpp"
#include "tools/driver/rewrite/rewrite.hpp"

namespace fractile::driver {

// Sixteen hexadecimal digits.
std::string DigestOf(std::string_view text);

// The same of a file's contents, or the word "absent".
std::string DigestOfFile(const Path& file);

class Inputs {
public:
    // `flags` are searched for include folders.
    Inputs(const std::vector<InputFile>& files, const Words& flags);

    // Any text is accepted: a damaged list gives a fingerprint that no program has.
    explicit Inputs(std::string_view saved);
    std::string Save() const;

    // Changes with the contents of any file, and when a new header would be found in place of one.
    std::string Fingerprint() const;

    // False if the source asks __has_include for a header that only the preprocessor can name.
    bool AreComplete() const { return areComplete_; }

    const std::set<std::string>& Files() const { return files_; }
    bool ChangedAfter(const timespec& moment) const;

private:
    void AddNames(const Path& path);
    void AddHasIncludes(std::string_view text);
    void ListCandidates(std::string& state, const Path& folder, int depth) const;

    std::set<std::string> files_;
    std::set<std::string> folders_; // where the user's headers are looked for
    std::set<std::string> names_;   // every part of a path that was looked for
    bool areComplete_ = true;
};

} // namespace fractile::driver
