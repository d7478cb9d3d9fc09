// The tuner's console and CSV formats. Scripts read both, so every later release must write the same.
#pragma once

#include <span>

#include "tools/tune/operations.hpp"

namespace fractile::tune {

struct Result {
    size_t caseId;
    double microseconds; // 0 if the operation cannot run
    int64_t deviceId;
    TiledKernel operation;
    Problem problem;
};

std::string CaseText(const Result& result);

// At most `count` of those that ran, the fastest first.
std::vector<Result> Fastest(std::vector<Result> results, size_t count);

std::string TopTenText(const std::vector<Result>& results);
std::string CsvText(const std::vector<Result>& results);

// Keeps any text in one cell, and keeps a spreadsheet from running it as a formula.
std::string CsvCell(const std::string& text);

// Makes the folders above `path`, and throws unless a file can then be written there.
void PrepareOutput(const std::string& path);

// Replaces the file, unless the search was interrupted and an earlier one has left its results there.
bool WriteResults(const std::string& file, const std::string& text);

} // namespace fractile::tune
