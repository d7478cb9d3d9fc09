// `fractile run` and `fractile c++` from the outside.
#include <fractile/runtime/options.hpp>

#include "tools/driver/compiler.hpp"
#include "tools/driver/workspace.hpp"

using namespace fractile;
using test::Contains;
using test::Workspace;

TEST_CASE_FIXTURE(Workspace, "help has examples, and bad usage says what is wrong")
{
    CHECK(Output({"--version"}).starts_with("fractile 0."));
    CHECK(Contains(Output({"--help"}), "Examples:\n  fractile run "));
    CHECK(Contains(Output({"run", "--help"}), "Examples:\n  fractile run "));
    CHECK(Contains(Output({"c++", "--help"}), "Examples:\n  fractile c++ "));

    Write("k.asc", "int main() {}");
    ExpectRefusal({}, "Subcommands");
    ExpectRefusal({"walk"}, "walk");
    ExpectRefusal({"run"}, "FILE is required");
    ExpectRefusal({"run", "k.asc", "--fast"}, "--fast");
    ExpectRefusal({"run", "k.asc", "64"}, "64");
    ExpectRefusal({"run", "absent.asc"}, "cannot read 'absent.asc': No such file");
    ExpectRefusal({"run", "."}, "cannot read '.': Is a directory");
    ExpectRefusal({"run", "k.asc", "--threads", "0"}, "--threads got '0'; it takes a whole number from 1");
    ExpectRefusal({"run", "k.asc", "--arch", "9"}, "--arch got '9'; it takes N or dav-N, where N is one of 1001,");
    ExpectRefusal({"run", "k.asc", "--isa", "mmx"}, "--isa got 'mmx'; here it takes reference");
    ExpectRefusal({"run", "k.asc", "--isa", IsAvailable(InstructionSet::Neon) ? "avx2" : "neon"}, "this CPU lacks");
    ExpectRefusal({"c++", "absent.asc"}, "cannot read 'absent.asc'");
    ExpectRefusal({"c++", "--npu-arch=dav-1", "k.asc"}, "--npu-arch got 'dav-1'");
    ExpectRefusal(
        {"-Wfractile=c++", "-Weditor-start", "-xcuda", "-Weditor-end", "-Wfractile=--npu-arch=dav-2", "k.asc"},
        "--npu-arch got 'dav-2'");
    ExpectRefusal({"c++", "-D__NPU_ARCH__=3", "k.asc"}, "--npu-arch got '3'");
    ExpectRefusal({"c++", "k.asc", "-o"}, "-o needs a value");
    ExpectRefusal({"c++", "k.asc", "-o", "./k.asc"}, "-o names the source file");
    ExpectRefusal({"c++", "--enable-simt", "k.asc"}, "SIMT kernels are out of Fractile's scope");
    Write("k.aicpu", "");
    ExpectRefusal({"c++", "k.aicpu"}, "AI CPU kernels are out of Fractile's scope");
    CHECK_FALSE(Compiled());

    for (const std::string header : {"simt_api/asc_fp16.h", "aicpu_api.h", "adv_api/hccl/hccl.h"}) {
        Write("other.asc", "#include <" + header + ">\nint main() {}");
        ExpectRefusal({"run", "other.asc"}, "are out of Fractile's scope");
    }

    Write("kernel.asc", "__global__ void Kernel() {}");
    ExpectRefusal({"run", "kernel.asc"}, "'kernel.asc' has no main function");

    variables["CXX"] = "no-such-compiler -O1";
    ExpectRefusal({"run", "k.asc"}, "cannot find the C++ compiler 'no-such-compiler'");
}

TEST_CASE_FIXTURE(Workspace, "odd paths, CRLF and a BOM work; options, arguments and the status pass through")
{
    const std::string folder = "a \"b\" 'c' $(d),é\\";
    const std::string source = folder + "/核 k.asc";
    variables["LC_ALL"] = "xx_XX.not-installed";
    Write(folder + "/sub/k.h", "\xEF\xBB\xBF#define START(k) \\\r\n  k<<<1, 0, nullptr>>>()\r\n"
                               "__global__ __cube__ void Kernel()\r\n{\r\n  std::printf(\"%d \", __LINE__);\r\n}\r\n");
    Write(source,
          "\xEF\xBB\xBF#include <cstdio>\r\n#include <cstdlib>\r\n#include <unistd.h>\r\n#include \"k.h\"\r\n"
          "int main(int count, char** words)\r\n{\r\n  START(Kernel);\r\n"
          "  std::printf(\"%d %s\", __NPU_ARCH__, TEXT);\r\n"
          "  for (int i = 1; i < count; ++i)\r\n"
          "    std::printf(\"|%s\", std::getenv(words[i]) ? std::getenv(words[i]) : words[i]);\r\n"
          "  char self[4096] = {};\r\n  if (readlink(\"/proc/self/exe\", self, 4095)) std::fputs(self, stderr);\r\n"
          "  return 7;\r\n}\r\n");
    const auto run = [&](const driver::Words& more) {
        driver::Words words = {"run", "-I", folder + "/sub", source, "-DTEXT=\"[a, b]\"", "--arch=2201", "-O0"};
        driver::Append(words, more);
        return Fractile(words);
    };
    const driver::Outcome first = run({"--", "x y", "--help", "", "--"});
    INFO(first.errors);
    CHECK(first.output == "5 2201 [a, b]|x y|--help||--");
    CHECK(first.status == 7);
    CHECK(Compiled());

    const driver::Outcome second = run({"--no-check", "--threads", "3", "--isa", "Reference", "--exe-dir", "out/bin",
                                        "--", "FRACTILE_CHECK", "FRACTILE_THREADS", "FRACTILE_ISA"});
    CHECK(second.output == "5 2201 [a, b]|0|3|reference");
    CHECK(second.errors.ends_with("/out/bin/核 k"));
    CHECK_FALSE(Compiled());
}

TEST_CASE_FIXTURE(Workspace, "a compile error shows the user's file, line and text")
{
    Write("k.h", "__global__ void Kernel(__gm__ int* p)\n{\n    __cbuf__ int x[4]; x[0] = misspelt;\n}\n");
    Write("k.asc", "#include \"k.h\"\nint main()\n{\n    Kernel<<<1,\n        absent>>>(nullptr);\n}\n");
    const driver::Outcome outcome = Fractile({"run", "k.asc"});
    INFO(outcome.errors);
    CHECK(outcome.status == 2);
    CHECK(Contains(outcome.errors, "k.h:3:31: error"));
    CHECK(Contains(outcome.errors, "x[0] = misspelt;"));
    CHECK(Contains(outcome.errors, "k.asc:5:9: error"));

    Write("k.asc", "int main()\n{\n    Kernel<<<1>>(nullptr);\n}\n");
    ExpectRefusal({"run", "k.asc"}, "k.asc:3: error: malformed launch");
}

TEST_CASE("the first error of a compiler is found without the colours that a terminal gets")
{
    CHECK(driver::FirstErrorLine("k.asc:1:2: warning: odd\nk.asc:3:4: error: wrong\nk.asc:5:6: error: too") ==
          "k.asc:3:4: error: wrong");
    CHECK(driver::FirstErrorLine("\033[01m\033[Kk.asc:3:4:\033[m\033[K \033[01;31m\033[Kerror: \033[m\033[Kwrong\n") ==
          "k.asc:3:4: error: wrong");
    CHECK(driver::FirstErrorLine("Killed\nagain") == "Killed");
}

TEST_CASE_FIXTURE(Workspace, "a stripped program says once why its findings have no lines")
{
    Write("k.asc", "#include <kernel_operator.h>\n"
                   "__global__ __vector__ void Kernel() { AscendC::SetFlag<AscendC::HardEvent::V_MTE2>(0); }\n"
                   "int main() { Kernel<<<1>>>(); Kernel<<<1>>>(); }\n");
    const std::string advice = "link it without -s";
    Output({"c++", "-c", "k.asc"});
    Output({"c++", "k.o", "-o", "whole"});
    const std::string whole = Execute({"./whole"}).errors;
    CHECK(Contains(whole, "k.asc:2: error: SetFlag"));
    CHECK(!Contains(whole, advice));

    Output({"c++", "-s", "k.o", "-o", "stripped"});
    const driver::Outcome stripped = Execute({"./stripped"});
    CHECK(stripped.status == 3);
    CHECK(Contains(stripped.errors, "fractile: error: SetFlag"));
    CHECK(Contains(stripped.errors, advice));
    CHECK(stripped.errors.find(advice) == stripped.errors.rfind(advice));
}

TEST_CASE_FIXTURE(Workspace, "c++ compiles and links in separate steps, and writes dependency files")
{
    Write("src/k.h", "__global__ __vector__ void Kernel(int n);\n");
    Write("src/k.asc", "#include <cstdio>\n#include \"k.h\"\n__global__ void Kernel(int n)\n{\n"
                       "#ifdef __DAV_CUBE__\n    std::printf(\"cube\");\n#elif defined(__DAV_VEC__)\n"
                       "    std::printf(\"vector %d\", n);\n#endif\n}\n");
    Write("main.txt", "#include <k.h>\nint main() { Kernel<<<1, 0, nullptr>>>(N); }\n");
    Write("flags", "-I 'src' \"-DN=4 + 1\"");
    Output({"c++", "-c", "-MMD", "-Wall", "-Werror", "src/k.asc"});
    CHECK(driver::ReadFile("k.d").starts_with("k.o: src/k.asc"));
    CHECK(Contains(driver::ReadFile("k.d"), "src/k.h"));
    Output({"c++", "@flags", "-x", "asc", "main.txt", "-xnone", "k.o", "-lm", "-lplatform", "-oprogram"});
    CHECK(Execute({"./program"}).output == "vector 5");
    CHECK(Contains(Output({"c++", "-E", "src/k.asc"}), "{::fractile::KernelKind::Vector"));
}

TEST_CASE_FIXTURE(Workspace, "files for different kinds of core share inline functions, and call one another's")
{
    Write("k.h",
          "#include <cstdio>\n__aicore__ void Outside();\n"
          "__aicore__ inline void Say() { if ASCEND_IS_AIC { std::printf(\"c\"); } else { std::printf(\"v\"); } }\n"
          "template <int> __global__ __mix__(1, 1) void Mixed();\n");
    Write("vector.h", "");
    Write("cube.asc", "#include \"k.h\"\n__global__ __cube__ void Cube() { Say(); Outside(); }\n");
    Write("mixed.asc", "#include \"k.h\"\n#ifdef __DAV_VEC__\n#include \"vector.h\"\n#endif\n"
                       "template <int> __global__ void Mixed() { Say(); Outside(); }\n"
                       "template __global__ void Mixed<1>();\n");
    Write("outside.asc", "#include \"k.h\"\n__aicore__ void Outside() { Say(); }\n");
    Write("main.asc", "#include \"k.h\"\n__global__ void Cube();\n__global__ __vector__ void Vector() { Say(); }\n"
                      "int main() { Cube<<<1>>>(); Vector<<<1>>>(); Mixed<1><<<1>>>(); }\n");
    Output({"c++", "-dc", "-MMD", "-fPIC", "cube.asc", "mixed.asc", "outside.asc"});
    CHECK(Contains(driver::ReadFile("mixed.d"), "vector.h"));
    Output({"c++", "main.asc", "cube.o", "mixed.o", "outside.o", "-o", "program"});
    variables["FRACTILE_THREADS"] = "1";
    CHECK(Execute({"./program"}).output == "ccvccvv");
    ExpectRefusal({"c++", "-S", "mixed.asc"}, "use -c");
}

TEST_CASE_FIXTURE(Workspace, "a mixed kernel is compiled twice only if its branches cannot share one body")
{
    Write("hook.sh", "case \"$*\" in *1.ii*) touch twice;; esac");
    Write("k.asc", "#include <cstdio>\n"
                   "__aicore__ inline auto Pick() { if ASCEND_IS_AIC { return 'c'; } else { return OTHER; } }\n"
                   "__global__ __mix__(1, 1) void Kernel() { std::printf(\"%d:%zu \", g_coreType, sizeof Pick()); }\n"
                   "int main() { Kernel<<<1>>>(); }\n");
    CHECK(Output({"run", "k.asc", "--threads=1", "-DOTHER='v'"}) == "1:1 2:1 ");
    CHECK_FALSE(std::filesystem::exists("twice"));
    const driver::Outcome apart = Fractile({"run", "k.asc", "--threads=1", "-DOTHER=0.5"});
    CHECK(apart.output == "1:1 2:8 ");
    CHECK(apart.errors == "");
    CHECK(std::filesystem::exists("twice"));
}

TEST_CASE_FIXTURE(Workspace, "a kernel is compiled with only the rows of the vector table that it may use")
{
    Write("k.asc", "#include <fractile/kernel.hpp>\nusing namespace fractile::kernel;\n"
                   "__global__ __vector__ void Kernel() { Stages<UB, 1, TileOf<float, 1, 8>> in; "
                   "const auto x = in.Produce(); AscendC::Exp(x.Flat(), x.Flat(), 8); }\n");
    const std::string text = Output({"c++", "-E", "k.asc"});
    CHECK(Contains(text, "Entry<Op::Exp>"));
    CHECK_FALSE(Contains(text, "Entry<Op::Sqrt>"));
}

TEST_CASE_FIXTURE(Workspace, "a kernel's two halves must agree on its signature")
{
    Write("k.asc", "struct Plan { char bytes[g_coreType]; };\n__global__ __mix__(1, 1) void Kernel(Plan plan) {}\n");
    ExpectRefusal({"c++", "-c", "k.asc"}, "the kernel 'Kernel(Plan)' has parameters of different sizes");
    Write("k.asc", "template <int> __global__ __mix__(1, 1) void Kernel() {}\n"
                   "void Launch() { Kernel<g_coreType><<<1>>>(); }\n");
    ExpectRefusal({"c++", "-c", "k.asc"}, "runs on vector cores, but is not compiled for them");
}

TEST_CASE_FIXTURE(Workspace, "the toolkit's options and libraries are taken, unless they would change what runs")
{
    Write("k.asc", "int main() { return STATUS; }\n");
    Output({"c++", "k.asc", "-mllvm", "-cce-aicore-stack-size=0x8000", "-Xhost-start", "-DSTATUS=7", "-Xhost-end",
            "--cce-enable-print", "--cce-auto-sync=off", "-lruntime", "-l", "c_sec", "-o", "k"});
    CHECK(Execute({"./k"}).status == 7);
}

TEST_CASE_FIXTURE(Workspace, "automatic synchronisation is turned on and off in each spelling, and the last one counts")
{
    Write("k.asc", "int setting = FRACTILE_AUTO_SYNC;\n");
    const auto gives = [&](const char* value, const driver::Words& options) {
        driver::Words words = {"c++", "-E", "k.asc"};
        driver::Append(words, options);
        return Output(words).find(std::string("setting = ") + value) != std::string::npos;
    };
    CHECK(gives("0", {"--cce-auto-sync", "--cce-auto-sync=False", "--cce-auto-sync-log=sync.txt"}));
    CHECK(gives("0", {"-mllvm", "-cce-auto-sync=0"}));
    CHECK(gives("1", {"--cce-auto-sync", "off", "--cce-auto-sync"}));
    ExpectRefusal({"c++", "-c", "k.asc", "--cce-auto-sync=never"}, "it takes on, true or 1");
    ExpectRefusal({"run", "k.asc", "--cce-auto-sync=never"}, "it takes on, true or 1");
}

TEST_CASE_FIXTURE(Workspace,
                  "clang is the default, g++ takes what clang refuses, and a source that needs clang says so")
{
    const std::string source = test::kSources / "test/tools/driver/programs/clang_only.asc";
    variables["CXX"] = "g++";
    ExpectRefusal({"c++", "-c", source}, "needs clang");
    if (!driver::FindProgram("clang++")) {
        return;
    }
    Output({"c++", "--prefer-cxx=g++", "-c", source});
    Write("k.asc", "#ifndef __clang__\n#error no\n#endif\n");
    Output({"c++", "--prefer-cxx=g++", "-c", "k.asc"});
    Write("k.asc", "#ifdef __clang__\nint byClang;\n#endif\n");
    CHECK_FALSE(Contains(Output({"c++", "--prefer-cxx=g++", "-E", "k.asc"}), "byClang"));
    variables["CXX"] = "";
    Output({"c++", "-c", source});
    Write("k.asc", "struct Half { short bits; };\nHalf Narrow(int wide) { return {wide}; }\n");
    const driver::Outcome narrowing = Fractile({"c++", "-c", "k.asc"});
    CHECK(narrowing.status == 0);
    CHECK(Contains(narrowing.errors, "k.asc: note: g++ compiled this, since clang refuses it"));
    Write("wide.asc", std::string("\xFF\xFEi\0n\0t\0", 8));
    ExpectRefusal({"run", "wide.asc"}, "UTF-16");
}

// One private name of ours that is also another's can drag it in, which costs every kernel a fifth more time.
TEST_CASE_FIXTURE(Workspace, "a kernel is compiled without the whole table of vector operations")
{
    Write("k.asc", "#include \"kernel_operator.h\"\n"
                   "__aicore__ void F(AscendC::LocalTensor<float> x) { Gelu(x, x, 8); Add(x, x, x, 8); }\n");
    const std::string text = Output({"c++", "-E", "k.asc"});
    CHECK(Contains(text, "void Gelu("));
    CHECK_FALSE(Contains(text, "kEveryRow"));
}
