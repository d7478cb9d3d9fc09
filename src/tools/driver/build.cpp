// Joins the compiler to the cache.
#include "tools/driver/build.hpp"

#include "tools/driver/installation.hpp"

namespace fractile::driver {
namespace {

// Whatever besides the contents of files can change the program.
std::string KeyOf(const Compiler& compiler, const BuildRequest& request)
{
    Words parts = {compiler.Identity(), ThisInstallation().library, std::filesystem::current_path(), request.source,
                   std::to_string(request.architecture)};
    for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX"}) {
        parts.push_back(Variable(name));
    }
    Append(parts, request.flags);
    std::string text;
    for (const std::string& part : parts) {
        text += part + '\0';
    }
    return DigestOf(text);
}

} // namespace

Program Build(const BuildRequest& request)
{
    ReadFile(request.source); // for a plain message if it cannot be read
    Compiler compiler;
    return Cache().Get(KeyOf(compiler, request), request.source.stem(), [&](const Path& program) {
        Words flags = {"-O2"};
        Append(flags, request.flags);
        const bool looksLikeFlag = request.source.string().starts_with('-') || request.source.string().starts_with('@');
        const Rewritten unit =
            compiler.Translate(looksLikeFlag ? "." / request.source : request.source, request.architecture, flags);

        const Path translated = program.string() + ".ii";
        WriteFile(translated, unit.text);
        Words words = {translated, "-o", program};
        Append(words, flags);
        if (!unit.hasMain) {
            words.emplace_back("-fsyntax-only"); // its own mistakes come first
        }
        compiler.Run(words, unit.hasMain);
        if (!unit.hasMain) {
            throw std::invalid_argument("'" + request.source.string() + "' has no main function; run the file that " +
                                        "launches its kernels, or join several files with `fractile c++`");
        }
        std::filesystem::remove(translated);

        Append(flags, compiler.Command());
        return Inputs(unit.inputs, flags);
    });
}

} // namespace fractile::driver
