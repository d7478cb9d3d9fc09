// The three pieces: a program for a preprocessed text, a precompiled header for a preamble, and an object for kernels.
#include "tools/driver/reuse.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace fractile::driver {
namespace {

// g++ writes some 50 MiB for a preamble.
constexpr uintmax_t kSmallestCacheForPieces = uintmax_t{256} << 20;

constexpr const char* kKernels = "kernels.o";

bool HasRawString(std::string_view text)
{
    for (size_t at = 0; (at = text.find("R\"", at + 1)) != text.npos;) {
        if (std::isupper(static_cast<unsigned char>(text[at - 1])) == 0 || text[at - 1] == 'U' || text[at - 1] == 'L') {
            const size_t end = text.find_first_of("(\"\n", at + 2);
            if (end != text.npos && text[end] == '(') {
                return true;
            }
        }
    }
    return false;
}

// After preprocessing, a comment at the start of a line shows only as indentation. Without that, an edit to the comment
// compiles nothing. It stays if a raw string or a column number could let the program see it.
std::string WithoutIndentation(std::string_view text)
{
    if (HasRawString(text) || text.find("__builtin_COLUMN") != text.npos ||
        text.find("__builtin_source_location") != text.npos) {
        return std::string(text);
    }
    std::string lines;
    for (size_t at = 0, end = 0; (at = text.find_first_not_of(' ', end)) != text.npos;) {
        end = std::min(text.find('\n', at), text.size() - 1) + 1;
        lines += text.substr(at, end - at);
    }
    return lines;
}

// Preprocessed text needs no macros or folders, so programs that differ in those may share a preamble.
std::string KeyOfPreamble(const Compiler& compiler, const Words& flags, std::string_view preamble)
{
    std::string key = compiler.Identity() + DigestOf(preamble);
    for (size_t at = 0; at < flags.size(); ++at) {
        const std::string& flag = flags[at];
        if (flag == "-D" || flag == "-I" || flag == "-include") {
            ++at;
        } else if (!flag.starts_with("-D") && !flag.starts_with("-I") && !flag.starts_with("-Wno-")) {
            key += flag + '\0';
        }
    }
    return DigestOf(key);
}

void Copy(const Path& from, const Path& to) { std::filesystem::copy_file(from, to); }

} // namespace

Reuse::Reuse(const Cache& cache, std::string key, Path programName)
    : cache_(cache), key_(std::move(key)), programName_(std::move(programName)),
      keepsPieces_(cache.Limit() >= kSmallestCacheForPieces)
{
}

bool Reuse::FindProgram(const Compiler& compiler, std::string_view preprocessed)
{
    programKey_ = DigestOf(key_ + compiler.Identity() + DigestOf(WithoutIndentation(preprocessed)));
    if (std::optional<Program> found = cache_.Find(programKey_, programName_)) {
        program_.emplace(std::move(*found));
    }
    return program_.has_value();
}

void Reuse::KeepProgram(const Path& program) const
{
    cache_.GetOrMake(programKey_, programName_, [&](const Path& kept) { Copy(program, kept); });
}

Outcome Reuse::Compile(Compiler& compiler, const Words& flags, const PartedText& text, const Path& stem,
                       const Path& object) const
{
    Outcome outcome;
    const auto call = [&](const std::string& contents, const Words& options, const Path& output) {
        const Path source = Path(stem) += output == object ? ".ii" : ".preamble.ii";
        WriteFile(source, contents);
        Words words = flags;
        Append(words, options);
        Append(words, {source, "-o", output});
        const std::string earlier = outcome.errors;
        outcome = compiler.Call(words);
        outcome.errors.insert(0, earlier);
    };
    const auto precompile = [&](const Path& output) {
        // The header's source is not kept, so clang must neither look for it nor need it.
        const Words ofClang = {
            "-Xclang", "-emit-pch", "-Xclang", "-fpch-instantiate-templates", "-Xclang", "-fmodules-embed-all-files"};
        call(text.preamble, compiler.IsClang() ? ofClang : Words{"-fpreprocessed", "-x", "c++-header"}, output);
        if (outcome.status != 0) {
            throw CompileError();
        }
    };
    if (text.preamble.empty()) {
        call(text.rest, {}, object);
        return outcome;
    }
    try {
        const Program header = cache_.GetOrMake(KeyOfPreamble(compiler, flags, text.preamble), "preamble", precompile);
        if (compiler.IsClang()) {
            call(text.rest, {"-Xclang", "-fno-validate-pch", "-Xclang", "-include-pch", "-Xclang", header.path},
                 object);
        } else {
            const std::string pragma = fmt::format("#pragma GCC pch_preprocess \"{}\"\n", header.path.string());
            call(std::string(text.rest).insert(text.rest.find('\n') + 1, pragma), {}, object);
        }
    } catch (const CompileError&) { // `outcome` holds the failure
    }
    return outcome;
}

std::string Reuse::KeyOfKernels(const Compiler& compiler, const std::vector<Rewritten>& halves) const
{
    std::string text = key_ + compiler.Identity();
    for (const Rewritten& half : halves) {
        text += DigestOf(half.pieces.sourceOfKernels);
    }
    return DigestOf(text);
}

std::optional<Program> Reuse::FindKernels(const Compiler& compiler, const std::vector<Rewritten>& halves) const
{
    return cache_.Find(KeyOfKernels(compiler, halves), kKernels);
}

void Reuse::KeepKernels(const Compiler& compiler, const std::vector<Rewritten>& halves, const Path& object) const
{
    cache_.GetOrMake(KeyOfKernels(compiler, halves), kKernels, [&](const Path& kept) { Copy(object, kept); });
}

} // namespace fractile::driver
