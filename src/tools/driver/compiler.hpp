// The C++ compiler behind the driver, with the flags that the dialect and the virtual device need.
#pragma once

#include <stdexcept>

#include <fractile/arch/hardware.hpp>

#include "tools/driver/files.hpp"
#include "tools/driver/process.hpp"

namespace fractile::driver {

// The reasons have already gone to standard error.
class CompileError : public std::runtime_error {
public:
    CompileError() : std::runtime_error("compilation failed") {}
};

// Likewise, but the reasons are only collected so far, since another way to compile the source may still work.
struct CompilerFailed : std::exception {};

// Adds a compiler's messages to `messages`, and returns its output. Throws CompilerFailed if it failed.
std::string TakeOutput(Outcome outcome, std::string& messages);

// The first line of a compiler's messages that reports an error, or else the first line, without its colours.
std::string FirstErrorLine(const std::string& messages);

// What --cce-no-dcache-flush stands for.
inline constexpr const char* kNoDcacheFlushMacro = "-DFRACTILE_NO_DCACHE_FLUSH";

// For a library of kernels that is loaded as the program runs: it must be complete, and call its own functions.
inline constexpr const char* kKernelLibraryLinkFlag = "-Wl,--no-undefined,-Bsymbolic-functions";

// The version that `3510` or `dav-3510` names. Throws, naming `option`, unless the table has it.
uint32_t ParseArchitecture(const std::string& option, const std::string& text);

// The -D option that a value of --cce-auto-sync stands for. Throws unless it says on or off.
std::string AutoSyncMacro(const std::string& value);

// The arguments that give the text which the rewriter takes for one kind of core. `flags` follow our own, and so
// override them.
Words ForPreprocessing(uint32_t architecture, CoreKind kind, const Words& flags);

// For clangd and other tools of clang's, which read a source with no rewriter. See fractile/editor.hpp.
Words EditorFlags(uint32_t architecture);

class Compiler {
public:
    // `chosen` may hold several words. If it is empty, the compiler is clang++, like the vendor's, or else `c++`.
    // Throws if there is no such program. With `mayFallBack`, clang compiles the sources that only it accepts.
    explicit Compiler(const std::string& chosen = Variable("CXX"), bool mayFallBack = false);

    const Words& Command() const { return command_; }
    bool IsUsersChoice() const { return isUsersChoice_; }
    bool IsClang();
    bool FallsBackToClang() { return mayFallBack_ && !IsClang() && FindProgram("clang++"); }

    // Changes when the compiler is replaced. Starts no process.
    std::string Identity() const;

    // Captures the output and the messages. Several threads may call this at once, after IsClang.
    Outcome Call(const Words& words);

    // Lets the compiler print its messages, and throws CompileError if it fails.
    void Run(const Words& words, bool links);

    // Links with mold or gold. If neither is installed, or it prints a message, this links as Run does.
    void LinkQuickly(const Words& words);

private:
    Words CommandWith(const Words& words);

    Words command_;
    bool isUsersChoice_ = true;
    bool mayFallBack_;
    std::optional<bool> isClang_;
};

} // namespace fractile::driver
