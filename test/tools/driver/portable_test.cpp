// `fractile c++ --portable`.
#include <fmt/format.h>

#include "tools/driver/portable/extensions.hpp"
#include "tools/driver/workspace.hpp"

using namespace fractile;
using test::Contains;
using test::kSources;
using test::Workspace;

TEST_CASE_FIXTURE(Workspace, "--portable reports each use in device code at its line, and nothing else")
{
    constexpr std::string_view kMark = "// error: ";
    const std::string source = kSources / "test/tools/driver/programs/not_portable.asc";
    std::vector<std::string> expected;
    int number = 0;
    for (const std::string& line : driver::SplitAt(driver::ReadFile(source), "\n")) {
        if (++number; line.find(kMark) != std::string::npos) {
            expected.push_back(fmt::format("{}:{}: {}", source, number, line.substr(line.find(kMark) + 3)));
        }
    }
    expected.emplace_back("fractile: error: compilation failed");
    for (const char* compiler : {"g++", "clang++"}) {
        if (!driver::FindProgram(compiler)) {
            continue;
        }
        const driver::Outcome outcome = Fractile({"c++", "--cxx", compiler, "--portable", "-w", "-c", source});
        INFO(compiler, " gave\n", outcome.errors);
        CHECK(outcome.status == 2);
        CHECK_FALSE(std::filesystem::exists("not_portable.o"));
        const std::vector<std::string> errors = driver::SplitAt(outcome.errors, "\n");
        REQUIRE(errors.size() == expected.size() + 1);
        CHECK(errors.back().empty());
        for (size_t index = 0; index < expected.size(); ++index) {
            CHECK(errors[index].starts_with(expected[index]));
        }
    }
}

TEST_CASE_FIXTURE(Workspace, "--portable takes the kernel layer, but only for the chip that has the Tensor API")
{
    const std::string source = kSources / "examples/matmul.asc";
    Output({"c++", "--portable", "-fsyntax-only", source});
    ExpectRefusal({"c++", "--portable", "--npu-arch=dav-2201", "-fsyntax-only", source}, "is Fractile's own on 2201");
}

TEST_CASE_FIXTURE(Workspace,
                  "--portable builds what passes, sees into libraries, and never passes for want of warnings")
{
    Write("fine.asc", "__global__ __vector__ void K() {}\nint main() { return fractile::kLineBytes - 32; }");
    Output({"c++", "--portable", "-Wall", "-Werror", "fine.asc", "-o", "fine"});
    CHECK(Execute({"./fine"}).status == 0);

    Write("library/library.h", "inline int Host() { return 1; }\n__aicore__ inline int F() { return Host(); }");
    Write("k.asc", "#include <library.h>");
    ExpectRefusal({"c++", "--portable", "-isystem", "library", "-c", "k.asc"}, "library/library.h:2: error: 'Host'");

    Write("broken.asc", "int main() { return missing; }");
    ExpectRefusal({"c++", "--portable", "-c", "broken.asc"}, "missing");
    ExpectRefusal({"c++", "--portable", fmt::format("--cxx={} -w", FRACTILE_TEST_CXX), "-c", "fine.asc"}, "take -w");
}

// A new name in AscendC::Te must come from the vendor, go to the card, or have FRACTILE_ONLY.
TEST_CASE("each name in the Tensor API's namespace is the vendor's, or portable, or known to --portable")
{
    using namespace driver;
    const Path includes = kSources / "include";
    Compiler compiler(FRACTILE_TEST_CXX);
    Words words = {"-E",
                   "-DFRACTILE_REWRITING",
                   fmt::format("-DFRACTILE_ONLY=[[deprecated({})]]", kExtensionLiteral),
                   "-I",
                   includes,
                   "-I",
                   includes / "ascend",
                   "-include",
                   includes / "fractile/dialect.hpp"};
    for (const auto& entry : std::filesystem::directory_iterator(includes / "fractile")) {
        Append(words, entry.is_directory() ? Words{} : Words{"-include", entry.path()});
    }
    Append(words, {"-x", "c++", "/dev/null"});
    const std::string text = compiler.Call(words).output;
    const Tokens tokens(text);
    const std::vector<Declared> outline = OutlineOf(tokens);
    const PortableNames portable(compiler, includes);
    std::set<const Declared*> known;
    for (const Extension& extension : ExtensionsIn(tokens, outline, portable, ArchitectureOf(3510))) {
        known.insert(extension.declared);
    }

    std::set<std::string> others;
    for (const Declared& declared : outline) {
        if (declared.space == "AscendC::Te::" && !declared.owner && declared.attributePlace != kNoToken &&
            tokens[declared.name] != "operator" && !known.contains(&declared) && !portable.Has(tokens, declared.name)) {
            others.emplace(tokens[declared.name].text);
        }
    }
    CHECK(others.contains("MakeFrameLayout"));
    for (const std::string& name : SplitWords(ReadFile(FRACTILE_TEST_DATA "/tensor-api-names.txt"))) {
        others.erase(name);
    }
    CHECK(fmt::format("{}", fmt::join(others, " ")) == "");
}
