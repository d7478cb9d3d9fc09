// gdb stops at the user's line, names the core and shows Fractile's types.
#include <algorithm>
#include <sstream>

#include "tools/driver/workspace.hpp"

using namespace fractile;
using test::Contains;
using test::Workspace;

TEST_CASE_FIXTURE(Workspace, "a breakpoint in a kernel shows its core and its variables")
{
    const std::string source = driver::ReadFile(test::kSources / "test/tools/driver/programs/debugged.asc");
    const auto line = 1 + std::count(source.begin(), source.begin() + source.find("// the breakpoint"), '\n');
    Write("k.asc", source);
    std::istringstream readings(Output({"run", "-g", "k.asc", "--exe-dir", "."}));

    Write("commands", "break k.asc:" + std::to_string(line) +
                          " if $core() == 2\nset environment FRACTILE_THREADS 1\nrun >/dev/null\ninfo locals\n"
                          "set print elements 0\nset print repeats 0\n"
                          "print halves\nprint brains\nprint e4m3\nprint e5m2\nprint e8m0\nprint hifloats\n");
    const std::string printers = test::kSources / "packaging/gdb/fractile_printers.py";
    const driver::Outcome gdb = Execute({"gdb", "-nx", "-batch", "-x", printers, "-x", "commands", "k"});
    INFO(gdb.output, gdb.errors);
    for (const char* shown : {"// the breakpoint", "[vector core 2, block 2 of 4]", "rows = 3",
                              "tensor = float at UB+96, layout (3,(_2,4)):(_8,(4,_1))",
                              "classic = 32 x half at UB+1024", "pair = {1.5, -6}"}) {
        CAPTURE(std::string(shown));
        CHECK(Contains(gdb.output, shown));
    }
    for (const char* elements :
         {"(4,_1))\n[[  ?,   ?,   ?,   ?,   ?,   ?,   ?,   ?],\n [  ?,   ?, 2.5,   ?,",
          "UB+1024\n[7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7,\n ?, ?,", "derived = 2 x float at UB+2048\n[?, ?]",
          "(8,1)\n[[7, 7],\n [7, 7],\n [?, ?]]", "(2,1)\n[[0, 1],\n [3, 2]]", " [0, 1],\n ...,\n [0, 1],",
          "(_2,_2):(_16,_1)\n[[7, 7],\n [?, ?]]", "(1):(_1)\n[-]", "\n[?, 0, ?]", "\n[0, ?, -]"}) {
        CAPTURE(std::string(elements));
        CHECK(Contains(gdb.output, elements));
    }
    int formats = 0;
    for (std::string reading; std::getline(readings, reading); ++formats) {
        CHECK(Contains(gdb.output, reading));
    }
    CHECK(formats == 6);
}
