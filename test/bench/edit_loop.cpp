// What `fractile run` costs after each kind of edit to a copy of examples/matmul.asc.
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "bench/harness.hpp"
#include "tools/driver/files.hpp"
#include "tools/driver/process.hpp"

namespace fractile::bench {
namespace {

using driver::Path;

struct Edit {
    const char* label;
    const char* program;
    const char* file;
    const char* before;
    const char* after; // with a number that no earlier run had
};

constexpr Edit kEdits[] = {
    {"a comment", "matmul.asc", "matmul.asc", "// [launch]", "// {}"},
    {"a line of main", "matmul.asc", "matmul.asc", "-4, 4, 1)", "-4, 4, {})"},
    {"a line of the kernel", "matmul.asc", "matmul_kernel.hpp", "RowMajor(gmA, m, k)", "RowMajor(gmA, m + 0 * {}, k)"},
    {"an empty program with kernel_operator.h", "empty.asc", "empty.asc", "return 0", "return 0 * {}"},
};

const Benchmark kEditLoop("edit-loop", "a run after an edit, against a build that reuses nothing", [] {
    const Path examples = Path(FRACTILE_INCLUDE).parent_path() / "examples";
    for (const Edit& edit : kEdits) {
        const driver::ScratchFolder scratch;
        const Path& folder = scratch.Get();
        for (const char* name : {"matmul.asc", "matmul_kernel.hpp", "host.hpp"}) {
            std::filesystem::copy_file(examples / name, folder / name);
        }
        driver::WriteFile(folder / "empty.asc", "#include \"kernel_operator.h\"\nint main() { return 0; }\n");
        const std::string original = driver::ReadFile(folder / edit.file);
        Verify(original.find(edit.before) != std::string::npos, edit.before);

        int edits = 0;
        const auto editAndRun = [&](const char* mebibytes) {
            const std::string after = fmt::format(fmt::runtime(edit.after), ++edits);
            driver::WriteFile(folder / edit.file, boost::replace_first_copy(original, edit.before, after));
            const driver::Invocation run = {
                {FRACTILE_COMMAND, "run", folder / edit.program},
                {{"CXX", ""}, {"FRACTILE_CACHE_DIR", folder / mebibytes}, {"FRACTILE_CACHE_MIB", mebibytes}},
                true};
            Verify(driver::Execute(run).status == 0, edit.label);
        };
        const Task afresh = [&] {
            std::filesystem::remove_all(folder / "128");
            editAndRun("128");
        };
        editAndRun("512");
        const std::vector<double> seconds = Race({[&] { editAndRun("512"); }, afresh}, 3);
        ReportTimeRatio(edit.label, seconds[0], seconds[1]);
    }
});

} // namespace
} // namespace fractile::bench
