// An empty folder with a cache of its own, in which tests run the `fractile` command as a user would.
#pragma once

#include <doctest/doctest.h>

#include "support/text.hpp"
#include "tools/driver/files.hpp"
#include "tools/driver/process.hpp"

namespace fractile::test {

inline const driver::Path kSources = FRACTILE_SOURCES;

class Workspace {
public:
    // The compiler is a script that logs its calls, runs `hook.sh` if there is one, and hands on to the real one.
    Workspace()
    {
        std::filesystem::current_path(folder_.Get());
        Write("cxx", "#!/bin/sh\necho \"$*\" >>\"$0.log\"\n[ ! -f hook.sh ] || . ./hook.sh\nexec " FRACTILE_TEST_CXX
                     " \"$@\"\n");
        std::filesystem::permissions("cxx", std::filesystem::perms::owner_all);
        variables = {{"CXX", folder_.Get() / "cxx"}, {"FRACTILE_CACHE_DIR", "cache"}, {"FRACTILE_CACHE_MIB", "128"}};
    }
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace() { std::filesystem::current_path(outer_); }

    static void Write(const driver::Path& path, const std::string& text)
    {
        std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
        driver::WriteFile(path, text);
    }

    driver::Outcome Execute(const driver::Words& words) const
    {
        return driver::Execute({words, variables, true, true});
    }

    driver::Outcome Fractile(driver::Words words) const
    {
        words.insert(words.begin(), FRACTILE_COMMAND);
        return Execute(words);
    }

    // The output of a command that must succeed.
    std::string Output(const driver::Words& words) const
    {
        const driver::Outcome outcome = Fractile(words);
        INFO(outcome.errors);
        CHECK(outcome.status == 0);
        return outcome.output;
    }

    void ExpectRefusal(const driver::Words& words, const std::string& message) const
    {
        const driver::Outcome outcome = Fractile(words);
        INFO(outcome.errors);
        CHECK(outcome.status == 2);
        CHECK(Contains(outcome.errors, message));
    }

    // The compiler's arguments, a line for each call since this or Compiled was last asked.
    static std::string Calls()
    {
        std::string calls = driver::ReadIfPresent("cxx.log").value_or("");
        std::filesystem::remove("cxx.log");
        return calls;
    }

    static bool Compiled() { return !Calls().empty(); }

    std::map<std::string, std::string> variables;

private:
    driver::Path outer_ = std::filesystem::current_path();
    driver::ScratchFolder folder_;
};

} // namespace fractile::test
