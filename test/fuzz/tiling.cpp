// A file of tilings is read and checked, or refused. What is read can be written, and then reads back the same.
#include <stdexcept>

#include <fractile/tiling/rules.hpp>

#include "fuzz/target.hpp"
#include "lower/tiling/describe.hpp"
#include "tools/tiling/case_file.hpp"

using namespace fractile;

void Fuzz(std::string_view input)
{
    std::vector<NamedCase> cases;
    try {
        cases = ParseCases(input, "input");
    } catch (const std::exception&) {
        return;
    }
    for (const NamedCase& read : cases) {
        Describe(CheckTiling(read.product));
        const std::string written = WriteCase(read.name, read.product);
        Require(WriteCase(read.name, ParseCases(written, "output").at(0).product) == written);
    }
}
