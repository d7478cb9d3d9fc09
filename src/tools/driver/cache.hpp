// The folder of compiled programs.
//
// KEY.inputs lists what the last build with that key read, and KEY-FINGERPRINT/ holds the program built from one
// state of those files. Both appear by a rename, so a kill or a full disk leaves nothing half made under these names.
// The digest beside the program shows any later damage.
#pragma once

#include <functional>

#include "tools/driver/inputs.hpp"

namespace fractile::driver {

// A program, or another file in the cache. While this lives, the cache will not remove it.
struct Program {
    Path path;
    Descriptor lock;
    std::set<std::string> sources; // every file that its build read
};

class Cache {
public:
    // Throws if the folder cannot be made, or is someone else's.
    Cache();

    // `build` writes a program to the given path and says what it read. It is called only if the cache has no program
    // for this key whose inputs are unchanged.
    Program GetOrBuild(const std::string& key, const Path& name,
                       const std::function<Inputs(const Path& program)>& build) const;

    // The same for a file that depends on nothing but its key. `make` may be called from within a `build`.
    Program GetOrMake(const std::string& key, const Path& name,
                      const std::function<void(const Path& file)>& make) const;

    std::optional<Program> Find(const std::string& key, const Path& name) const;
    uintmax_t Limit() const { return limit_; }

private:
    Program Add(const std::string& key, const Path& name, const std::function<Inputs(const Path&)>& build) const;
    static std::optional<Program> Open(const Path& entry, const Path& name, const Inputs& inputs);
    void Trim() const;

    Path folder_;
    uintmax_t limit_; // bytes
};

} // namespace fractile::driver
