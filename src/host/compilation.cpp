// Run-time compilation. The library holds no compiler, so it runs the `fractile` command that was installed with it.
#include <fractile/runtime/acl/compilation.hpp>

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <span>
#include <sstream>

#include "device/report/child_process.hpp"
#include "host/call.hpp"
#include "host/configuration.hpp"

namespace fractile::host {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFileOfNames = "aclrtcAddNameExpr"; // in the #line of each name expression

struct Source {
    std::string name;
    std::string text;
};

struct Program {
    void* handle = nullptr;
    Source source;
    std::vector<Source> headers = {};
    std::map<std::string, std::string> loweredNames = {}; // by expression
    std::string log = {};
    std::string binary = {}; // empty until it has been compiled
};

// A program belongs to no device, and needs no set-up. Threads may compile different ones at once.
struct Programs : Handles<Program> {
    std::mutex mutex;
};

Programs& AllPrograms()
{
    static auto& programs = *new Programs;
    return programs;
}

// Runs `work` on a program, unless an argument is wrong.
template <class Work>
aclError WithProgram(const char* name, aclrtcProg handle, bool hasItsPointers, Work&& work)
{
    Call call(name);
    call.lock.unlock();
    std::unique_lock lock(AllPrograms().mutex);
    Program* program = AllPrograms().Find(handle);
    lock.unlock();
    if (program == nullptr) {
        return call.Fail(ACL_ERROR_RTC_INVALID_PROG,
                         "got a program that aclrtcCreateProg did not make, or that is destroyed");
    }
    return hasItsPointers ? work(call, *program) : call.Fail(ACL_ERROR_RTC_INVALID_INPUT, "got a null pointer");
}

bool HasNoNulls(const char** texts, int count)
{
    return count == 0 || (count > 0 && texts != nullptr && std::count(texts, texts + count, nullptr) == 0);
}

fs::path CommandBesideLibrary()
{
    Dl_info library = {};
    dladdr(reinterpret_cast<void*>(&CommandBesideLibrary), &library);
    const fs::path folder = fs::canonical(library.dli_fname).parent_path();
    const bool isInBuild = fs::exists(folder / kCommandInBuild);
    return folder / (isInBuild ? kCommandInBuild : fs::path(kCommandFile).lexically_relative(kLibraryFolder));
}

std::string TextOf(const fs::path& path)
{
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return std::move(text).str();
}

// Findings and the compiler's messages then give the name that the program chose.
void WriteSource(const fs::path& path, const Source& source)
{
    fs::create_directories(path.parent_path());
    std::ofstream file(path);
    if (!(file << "#line 1 " << std::quoted(source.name) << '\n' << source.text << std::flush)) {
        throw std::runtime_error("cannot write " + path.string());
    }
}

// Leaves the log, and the binary if there is one.
void Compile(Program& program, std::span<const char*> options)
{
    std::string pattern = fs::temp_directory_path() / "fractile-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), "cannot make a folder like " + pattern);
    }
    const auto remove = [](const char* folder) {
        std::error_code ignored;
        fs::remove_all(folder, ignored);
    };
    const std::unique_ptr<const char, decltype(remove)> removal(pattern.c_str());
    const fs::path folder = pattern;

    for (const Source& header : program.headers) {
        WriteSource(folder / "include" / header.name, header);
    }
    Source source = program.source;
    for (size_t count = 0; const auto& [expression, lowered] : program.loweredNames) {
        source.text += fmt::format("\n#line 1 \"{0}\"\nstatic const ::fractile::detail::OfferedKernel fractileNamed{1}"
                                   "({2}, R\"name({2})name\");",
                                   kFileOfNames, count++, expression);
    }
    WriteSource(folder / "source.asc", source);

    std::vector<std::string> words = {CommandBesideLibrary(), "c++", "--binary", "-O2", "-I", folder / "include"};
    words.insert(words.end(), options.begin(), options.end());
    words.insert(words.end(), {folder / "source.asc", "-o", folder / "binary"});
    program.log = report::OutputOf(words, environ, report::StandardError::Included);
    program.binary = TextOf(folder / "binary");
}

// Compilers have one exit status for every failure, so only their words tell which it was.
aclError CauseOfFailure(const std::string& log)
{
    const auto says = [&](std::string_view words) { return log.find(words) != std::string::npos; };
    if (log.empty() || says("cannot find the C++ compiler")) {
        return ACL_ERROR_RTC_FAILURE;
    }
    if (!says("compilation failed") || says("unknown argument") || says("unsupported option") ||
        says("unrecognized command-line option")) {
        return ACL_ERROR_RTC_INVALID_OPTION;
    }
    if (says("undefined reference") || says("undefined symbol")) {
        return ACL_ERROR_RTC_LINKING;
    }
    const std::string_view start = std::string_view(log).substr(0, log.find("error"));
    return start.substr(start.rfind('\n') + 1).starts_with(kFileOfNames) ? ACL_ERROR_RTC_NAME_EXPR_NOT_VALID
                                                                         : ACL_ERROR_RTC_COMPILATION;
}

aclError RequireBinary(Call& call, const Program& program, aclError code = ACL_ERROR_RTC_INVALID_PROG)
{
    return !program.binary.empty() ? ACL_SUCCESS : call.Fail(code, "needs aclrtcCompileProg to have succeeded first");
}

} // namespace
} // namespace fractile::host

using namespace fractile::host;

aclError aclrtcCreateProg(aclrtcProg* program, const char* source, const char* name, int headerCount,
                          const char** headers, const char** headerNames)
{
    Call call("aclrtcCreateProg");
    if (program == nullptr || source == nullptr || !HasNoNulls(headers, headerCount) ||
        !HasNoNulls(headerNames, headerCount)) {
        return call.Fail(ACL_ERROR_RTC_INVALID_INPUT, "got a null pointer, or a negative count of headers");
    }
    Program created = {.source = {name != nullptr && *name != '\0' ? name : "default_program", source}};
    for (int index = 0; index < headerCount; ++index) {
        const fs::path path = fs::path(headerNames[index]).lexically_normal();
        if (!path.has_filename() || path.is_absolute() || *path.begin() == "..") {
            return call.Fail(ACL_ERROR_RTC_INVALID_INPUT,
                             "got the header name '{}'; it must be a file's relative path, "
                             "without ..",
                             path.string());
        }
        created.headers.push_back({path, headers[index]});
    }
    const std::lock_guard lock(AllPrograms().mutex);
    return call.Return(program, AllPrograms().Create(std::move(created)).handle);
}

aclError aclrtcDestroyProg(aclrtcProg* program)
{
    return WithProgram("aclrtcDestroyProg", program != nullptr ? *program : nullptr, true, [&](Call&, Program&) {
        const std::lock_guard lock(AllPrograms().mutex);
        AllPrograms().erase(std::exchange(*program, nullptr));
        return ACL_SUCCESS;
    });
}

aclError aclrtcAddNameExpr(aclrtcProg program, const char* expression)
{
    return WithProgram("aclrtcAddNameExpr", program, expression != nullptr, [&](Call& call, Program& found) {
        if (!found.binary.empty()) {
            return call.Fail(ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION, "must come before aclrtcCompileProg");
        }
        found.loweredNames.emplace(expression, expression);
        return ACL_SUCCESS;
    });
}

aclError aclrtcCompileProg(aclrtcProg program, int optionCount, const char** options)
{
    return WithProgram("aclrtcCompileProg", program, HasNoNulls(options, optionCount), [&](Call& call, Program& found) {
        try {
            found.binary.clear();
            Compile(found, {options, static_cast<size_t>(optionCount)});
            if (found.binary.empty()) {
                return call.Fail(CauseOfFailure(found.log), "cannot compile '{}'; aclrtcGetCompileLog says why",
                                 found.source.name);
            }
            for (auto& [expression, lowered] : found.loweredNames) {
                const std::string mangled = MangledNameOf(LoadKernels(found.binary).at(expression));
                lowered = mangled.empty() ? expression : mangled;
            }
            return ACL_SUCCESS;
        } catch (const std::exception& fault) {
            return call.Fail(ACL_ERROR_RTC_FAILURE, "failed: {}", std::string(fault.what()));
        }
    });
}

aclError aclrtcGetLoweredName(aclrtcProg program, const char* expression, const char** name)
{
    const bool hasPointers = expression != nullptr && name != nullptr;
    return WithProgram("aclrtcGetLoweredName", program, hasPointers, [&](Call& call, const Program& found) {
        if (RequireBinary(call, found, ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION) != ACL_SUCCESS) {
            return call.error;
        }
        const auto lowered = found.loweredNames.find(expression);
        return lowered != found.loweredNames.end()
                   ? call.Return(name, lowered->second.c_str())
                   : call.Fail(ACL_ERROR_RTC_NAME_EXPR_NOT_VALID,
                               "got '{}'; it must be, letter for letter, what aclrtcAddNameExpr got",
                               std::string(expression));
    });
}

aclError aclrtcGetBinDataSize(aclrtcProg program, size_t* bytes)
{
    return WithProgram("aclrtcGetBinDataSize", program, bytes != nullptr, [&](Call& call, const Program& found) {
        *bytes = found.binary.size();
        return RequireBinary(call, found);
    });
}

aclError aclrtcGetBinData(aclrtcProg program, char* data)
{
    return WithProgram("aclrtcGetBinData", program, data != nullptr, [&](Call& call, const Program& found) {
        std::ranges::copy(found.binary, data);
        return RequireBinary(call, found);
    });
}

aclError aclrtcGetCompileLogSize(aclrtcProg program, size_t* bytes)
{
    return WithProgram("aclrtcGetCompileLogSize", program, bytes != nullptr,
                       [&](Call& call, const Program& found) { return call.Return(bytes, found.log.size() + 1); });
}

aclError aclrtcGetCompileLog(aclrtcProg program, char* log)
{
    return WithProgram("aclrtcGetCompileLog", program, log != nullptr, [&](Call&, const Program& found) {
        std::memcpy(log, found.log.c_str(), found.log.size() + 1);
        return ACL_SUCCESS;
    });
}
