// Finds the library, headers and data that belong to this command.
#include "tools/driver/installation.hpp"

#include "tools/driver/configuration.hpp"

namespace fractile::driver {
namespace {

Installation Locate()
{
    const Path folder = std::filesystem::canonical("/proc/self/exe").parent_path();

    // In a build folder, a file that is not installed leads back to the sources.
    if (const std::optional<std::string> root = ReadIfPresent(folder / "../driver/source-root")) {
        return {folder.parent_path().parent_path() / Path(kLibraryFile).filename(), Path(*root) / "include",
                Path(*root) / "packaging"};
    }
    const auto moved = [&](const Path& installed) {
        return (folder / installed.lexically_relative(kCommandFolder)).lexically_normal();
    };
    const Path includes = moved(kIncludeFolder);
    if (!std::filesystem::exists(includes / "fractile/dialect.hpp")) {
        throw std::runtime_error("Fractile's headers are not in '" + includes.string() + "'; install it again");
    }
    return {moved(kLibraryFile), includes, moved(kDataFolder)};
}

} // namespace

const Installation& ThisInstallation()
{
    static const Installation kInstallation = Locate();
    return kInstallation;
}

} // namespace fractile::driver
