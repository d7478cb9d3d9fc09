// The C++ compiler behind the driver, with the flags that the dialect and the virtual device need.
#pragma once

#include <stdexcept>

#include "tools/driver/files.hpp"
#include "tools/driver/process.hpp"
#include "tools/driver/rewrite/rewrite.hpp"

namespace fractile::driver {

// The reasons have already gone to standard error.
class CompileError : public std::runtime_error {
public:
    CompileError() : std::runtime_error("compilation failed") {}
};

// The version that `3510` or `dav-3510` names. Throws, naming `option`, unless the table has it.
uint32_t ParseArchitecture(const std::string& option, const std::string& text);

// For clangd and other tools that read a kernel's header as plain C++.
Words EditorFlags(uint32_t architecture);

class Compiler {
public:
    // `chosen` may hold several words; if it is empty, the compiler is `c++`. Throws if there is no such program.
    explicit Compiler(const std::string& chosen = Variable("CXX"));

    const Words& Command() const { return command_; }

    // Changes when the compiler is replaced. Starts no process.
    std::string Identity() const;

    // `flags` follow our own, and so override them.
    std::string Preprocess(const std::string& source, uint32_t architecture, const Words& flags);
    Rewritten Translate(const std::string& source, uint32_t architecture, const Words& flags);

    // Compiles or links; `words` name translated sources as .ii files.
    void Run(const Words& words, bool links);

private:
    Words BaseCommand();

    Words command_;
    std::optional<bool> isClang_;
};

} // namespace fractile::driver
