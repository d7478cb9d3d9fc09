// `fractile tune`, in its two forms. Each throws for bad input, and returns false if what it ran was wrong. `output`
// names a CSV file, or is empty.
#pragma once

#include "tools/driver/build.hpp"
#include "tools/tune/operations.hpp"

namespace fractile::tune {

struct GemmRun {
    Problem problem;
    int64_t deviceId = 0;
    size_t winners = 10;
};

// Times built-in kernels, and checks the fastest.
bool TuneGemm(const std::vector<TiledKernel>& selected, uint32_t architecture, const GemmRun& run,
              const std::string& output);

struct Parameter {
    std::string name; // of a macro
    driver::Words values;
};

struct Sweep {
    driver::BuildRequest request;
    std::vector<Parameter> parameters;
    driver::Words arguments; // for the program
};

// Builds the user's program with each combination of its parameters' values, and ranks those that pass.
bool TuneProgram(const Sweep& sweep, const std::string& output);

} // namespace fractile::tune
