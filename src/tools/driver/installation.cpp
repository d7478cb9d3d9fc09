// Finds the headers and data that belong to the loaded library.
#include "tools/driver/installation.hpp"

#include <dlfcn.h>

#include <fractile/runtime/options.hpp>

#include "tools/driver/configuration.hpp"

namespace fractile::driver {
namespace {

Installation Locate()
{
    // The name is a string inside the library. A function's address might be a stub in the executable.
    Dl_info loaded = {};
    dladdr(NameOf(InstructionSet::Reference), &loaded);
    const Path library = std::filesystem::canonical(loaded.dli_fname);
    const Path folder = library.parent_path();

    // In a build folder, a file that is not installed leads back to the sources.
    if (const std::optional<std::string> root = ReadIfPresent(folder / "tools/driver/source-root")) {
        return {library, Path(*root) / "include", Path(*root) / "packaging"};
    }
    const auto moved = [&](const Path& installed) {
        return (folder / installed.lexically_relative(kLibraryFolder)).lexically_normal();
    };
    const Path includes = moved(kIncludeFolder);
    if (!std::filesystem::exists(includes / "fractile/dialect.hpp")) {
        throw std::runtime_error("Fractile's headers are not in '" + includes.string() + "'; install it again");
    }
    return {library, includes, moved(kDataFolder)};
}

} // namespace

const Installation& ThisInstallation()
{
    static const Installation kInstallation = Locate();
    return kInstallation;
}

} // namespace fractile::driver
