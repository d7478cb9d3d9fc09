// The compile cache never serves a stale program, and survives other runs, kills and damage.
#include <algorithm>
#include <future>

#include "tools/driver/workspace.hpp"

using namespace fractile;
namespace fs = std::filesystem;

namespace {

struct CachedProgram : test::Workspace {
    CachedProgram()
    {
        Write("k.asc", "#include \"sub/value.h\"\n#if __has_include(\"extra.h\")\n#define VALUE2 9\n#endif\n"
                       "#ifndef VALUE2\n#define VALUE2 0\n#endif\nint main() { return VALUE + VALUE2; }\n");
        Write("far/sub/value.h", "#define VALUE 10\n");
    }

    int Run(const std::string& definition = "UNUSED") const
    {
        return Fractile({"run", "k.asc", "-O0", "-Inear", "-Ifar", "-D", definition}).status;
    }

    // The cache holds a program twice: under its inputs, and under its preprocessed text.
    static std::vector<fs::path> Entries(fs::file_type type)
    {
        std::vector<fs::path> entries;
        for (const auto& entry : fs::directory_iterator("cache/programs")) {
            if (entry.status().type() == type) {
                entries.push_back(entry.path());
            }
        }
        return entries;
    }
};

} // namespace

TEST_CASE_FIXTURE(CachedProgram, "a program is compiled again exactly when it could differ")
{
    CHECK(Run() == 10);
    CHECK(Compiled());
    Write("output.bin", "a result");
    Write("far/sub/value.h", "#define VALUE 10\n");
    CHECK(Run() == 10);
    CHECK_FALSE(Compiled());

    const auto time = fs::last_write_time("far/sub/value.h");
    Write("far/sub/value.h", "#define VALUE 11\n");
    fs::last_write_time("far/sub/value.h", time);
    CHECK(Run() == 11);
    CHECK(Run("VALUE2=1") == 12);

    Write("near/sub/value.h", "#define VALUE 20\n");
    CHECK(Run() == 20);
    Write("extra.h", "");
    CHECK(Run() == 29);

    Write("cxx", driver::ReadFile("cxx") + "# a new release\n");
    Compiled();
    CHECK(Run() == 29);
    CHECK(Compiled());
}

TEST_CASE_FIXTURE(CachedProgram, "a header that a macro names is found once it exists")
{
    Write("k.asc", "#define WANTED \"late/value.h\"\n#if __has_include(WANTED)\nint main() { return 2; }\n#else\n"
                   "int main() { return 1; }\n#endif\n");
    CHECK(Run() == 1);
    Compiled();
    CHECK(Run() == 1);
    CHECK_FALSE(test::Contains(Calls(), " -c "));
    Write("far/late/value.h", "");
    CHECK(Run() == 2);
}

TEST_CASE_FIXTURE(CachedProgram, "the empty last entry of CPATH is the current folder")
{
    variables["CPATH"] = "absent:";
    Write("src/k.asc", "int main() {\n#if __has_include(<extra.h>)\nreturn 5;\n#endif\n}\n");
    CHECK(Fractile({"run", "src/k.asc", "-O0"}).status == 0);
    Write("extra.h", "");
    CHECK(Fractile({"run", "src/k.asc", "-O0"}).status == 5);
}

TEST_CASE_FIXTURE(CachedProgram, "a file of options counts with its contents, and those of the files that it names")
{
    variables["CXX"] += " @outer";
    Write("outer", "@inner\r\n");
    Write("inner", "-DVALUE2=1");
    CHECK(Run() == 11);
    Write("inner", "-DVALUE2=2");
    CHECK(Run() == 12);
    Write("inner", "@outer");
    ExpectRefusal({"run", "k.asc"}, "does one name itself?");
}

TEST_CASE_FIXTURE(CachedProgram, "an edit to a comment is compiled only if it moves a line")
{
    Write("k.asc", "// one\n/* two */ int main() { return __LINE__; } // three\n");
    CHECK(Run() == 2);
    Compiled();
    Write("k.asc", "// four\n/* and five */ int main() { return __LINE__; }\n");
    CHECK(Run() == 2);
    CHECK_FALSE(test::Contains(Calls(), " -o "));
    Write("k.asc", "// four\n// and\n/* five */ int main() { return __LINE__; }\n");
    CHECK(Run() == 3);

    for (const int spaces : {1, 2}) {
        Write("k.asc", "int main() { return sizeof(R\"(\n" + std::string(spaces, ' ') + ")\"); }\n");
        CHECK(Run() == spaces + 2);
    }
}

TEST_CASE_FIXTURE(CachedProgram, "a header saved during the build is not taken for what was compiled")
{
    Write("hook.sh", "case \"$*\" in *.ii*) echo '#define VALUE 30' >far/sub/value.h;; esac");
    CHECK(Run() == 10);
    fs::remove("hook.sh");
    CHECK(Run() == 30);
}

TEST_CASE_FIXTURE(CachedProgram, "a kill, a failed write and a damaged list leave a cache that works")
{
    Write("hook.sh", "case \"$*\" in *.ii*) kill -KILL $PPID; exit 1;; esac");
    CHECK(Run() == 128 + 9);
    fs::remove("hook.sh");
    const std::vector<fs::path> abandoned = Entries(fs::file_type::directory);
    REQUIRE(abandoned.size() == 1);
    fs::last_write_time(abandoned[0], fs::file_time_type::clock::now() - std::chrono::hours(1));

    // As on a full disk, the linker leaves part of its output and fails.
    Write("hook.sh", "for word; do [ \"$last\" != -o ] || { echo part >\"$word\"; exit 1; }; last=$word; done");
    CHECK(Run() == 2);
    CHECK(fs::is_empty("cache/programs"));
    fs::remove("hook.sh");

    CHECK(Run() == 10);
    for (const fs::path& list : Entries(fs::file_type::regular)) {
        fs::resize_file(list, 40);
    }
    Write("far/sub/value.h", "#define VALUE 11\n");
    CHECK(Run() == 11);
}

TEST_CASE_FIXTURE(CachedProgram, "a damaged program is compiled again, once")
{
    CHECK(Run() == 10);
    const std::vector<fs::path> entries = Entries(fs::file_type::directory);
    std::string flipped = driver::ReadFile(entries.at(0) / "k");
    flipped[flipped.size() / 2] ^= 1;
    const std::function<void(const fs::path&)> damages[] = {
        [&](const fs::path& entry) { fs::resize_file(entry / "k", 5000); },
        [&](const fs::path& entry) { Write(entry / "k", flipped); },
        [&](const fs::path& entry) { fs::remove_all(entry), Write(entry, "a file"); },
        [&](const fs::path&) {
            const fs::path list = Entries(fs::file_type::regular).at(0);
            fs::remove(list), Write(list / "file", "in a folder");
        },
    };
    for (const auto& damage : damages) {
        std::ranges::for_each(entries, damage);
        Compiled();
        CHECK(Run() == 10);
        CHECK(Compiled());
        CHECK(Run() == 10);
        CHECK_FALSE(Compiled());
    }
}

TEST_CASE_FIXTURE(CachedProgram, "concurrent runs all succeed, even when the cache may keep nothing")
{
    variables["FRACTILE_CACHE_MIB"] = "0";
    std::vector<std::future<int>> runs(4);
    for (size_t run = 0; run < runs.size(); ++run) {
        runs[run] = std::async(std::launch::async, [=, this] { return Run("VALUE2=" + std::to_string(run % 2)); });
    }
    for (size_t run = 0; run < runs.size(); ++run) {
        CHECK(runs[run].get() == 10 + run % 2);
    }
    // A run whose rival took the entry first has used its own scratch folder, which goes once it is old.
    for (const fs::path& folder : Entries(fs::file_type::directory)) {
        fs::last_write_time(folder, fs::file_time_type::clock::now() - std::chrono::hours(48));
    }
    CHECK(Run("VALUE2=5") == 15);
    CHECK(Entries(fs::file_type::directory).size() == 1);
}

TEST_CASE_FIXTURE(CachedProgram, "the cache is its user's alone")
{
    Write("k.asc", "#error nothing needs to be built");
    Run();
    CHECK(fs::status("cache/programs").permissions() == fs::perms::owner_all);
    fs::permissions("cache/programs", fs::perms::all);
    ExpectRefusal({"run", "k.asc"}, "is not a folder that only you can write");
    variables["FRACTILE_CACHE_DIR"] = "k.asc";
    ExpectRefusal({"run", "k.asc"}, "choose another folder with FRACTILE_CACHE_DIR");
    variables["FRACTILE_CACHE_MIB"] = "-1";
    ExpectRefusal({"run", "k.asc"}, "FRACTILE_CACHE_MIB is '-1'");
}
