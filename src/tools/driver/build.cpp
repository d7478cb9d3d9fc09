// Joins the compiler to the cache.
#include "tools/driver/build.hpp"

#include "tools/driver/installation.hpp"
#include "tools/driver/unit.hpp"

namespace fractile::driver {
namespace {

// Libraries, objects and files of options that these words name, as in -Wl,@FILE. Headers are the preprocessor's.
std::string DigestOfOperands(const Words& words)
{
    std::string digests;
    for (size_t at = 0; at < words.size(); ++at) {
        if (words[at] == "-include" || words[at] == "-imacros") {
            ++at;
        } else if (!words[at].starts_with("-D")) {
            for (const std::string& part : SplitAt(words[at], ",=@")) {
                digests += DigestOfFile(part);
            }
        }
    }
    return digests;
}

// So that the compiler takes it for neither an option nor a file of options.
Path AsOperand(const Path& source)
{
    return source.string().starts_with('-') || source.string().starts_with('@') ? "." / source : source;
}

// Whatever besides the contents of sources can change the program.
std::string KeyOf(const Compiler& compiler, const BuildRequest& request, const Words& flags)
{
    Words parts = {compiler.Identity(), ThisInstallation().library, std::filesystem::current_path(), request.source,
                   std::to_string(request.architecture)};
    for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX"}) {
        parts.push_back(Variable(name));
    }
    Words options = compiler.Command();
    std::erase_if(options, [](const std::string& word) { return FindProgram(word) && !word.ends_with(".so"); });
    Append(parts, {request.epilogue, DigestOfOperands(options), DigestOfOperands(flags)});
    Append(parts, flags);
    for (const auto& [definition, value] : request.redefinitions) {
        Append(parts, {definition.name, definition.file, std::to_string(definition.line), value});
    }
    std::string text;
    for (const std::string& part : parts) {
        text += part + '\0';
    }
    return DigestOf(text);
}

// It lies in the cache because its path shows in the preprocessed text, and so must not vary.
std::optional<Program> EpilogueFile(const Cache& cache, const std::string& text)
{
    if (text.empty()) {
        return {};
    }
    return cache.GetOrMake(DigestOf(text), "epilogue.asc", [&](const Path& file) { WriteFile(file, text + '\n'); });
}

} // namespace

Program Build(const BuildRequest& request)
{
    ReadFile(request.source); // for a plain message if it cannot be read
    Compiler compiler;
    Words flags = {"-O2"};
    Append(flags, ExpandResponseFiles(request.flags));
    const Cache cache;
    const std::string key = KeyOf(compiler, request, flags);
    return cache.GetOrBuild(key, request.source.stem(), [&](const Path& program) {
        const ScratchFolder scratch(program.parent_path());
        const Path object = scratch.Get() / "unit.o";
        const std::optional<Program> epilogue = EpilogueFile(cache, request.epilogue);
        Path source = AsOperand(request.source);
        if (epilogue) {
            Append(flags, {"-include", source});
            source = epilogue->path;
        }
        Reuse reuse(cache, key, program.filename());
        Rewritten unit = CompileUnit(compiler, {.source = source,
                                                .architecture = request.architecture,
                                                .flags = flags,
                                                .output = object,
                                                .scratch = scratch.Get(),
                                                .reuse = &reuse,
                                                .redefinitions = request.redefinitions});
        std::erase_if(unit.inputs, [&](const InputFile& input) { return epilogue && input.path == epilogue->path; });
        if (request.needsMain && !unit.hasMain) {
            throw std::invalid_argument("'" + request.source.string() + "' has no main function; run the file that " +
                                        "launches its kernels, or join several files with `fractile c++`");
        }
        if (reuse.FoundProgram()) {
            std::filesystem::copy_file(reuse.FoundProgram()->path, program);
        } else {
            Words words = {"-o", program, object};
            if (std::filesystem::exists(scratch.Get() / kEarlierKernels)) {
                words.push_back(scratch.Get() / kEarlierKernels);
            }
            Append(words, flags);
            compiler.LinkQuickly(words);
            reuse.KeepProgram(program);
        }
        Append(flags, compiler.Command());
        return Inputs(unit.inputs, flags);
    });
}

std::string Preprocess(const BuildRequest& request, std::initializer_list<CoreKind> kinds)
{
    ReadFile(request.source);
    Compiler compiler;
    std::string text;
    for (const CoreKind kind : kinds) {
        Words words = ForPreprocessing(request.architecture, kind, ExpandResponseFiles(request.flags));
        Append(words, {"-x", "c++", AsOperand(request.source)});
        text += compiler.Call(words).output;
    }
    return text;
}

} // namespace fractile::driver
