// The tuner's flags, one on each line, select operations or are refused.
#include <sstream>

#include "fuzz/target.hpp"
#include "tools/tune/config_pool.hpp"

void Fuzz(std::string_view input)
try {
    // The whole search space takes long to list, so it starts small. A later flag overrides an earlier one.
    std::vector<std::string> words = {"--l1_m=64", "--l1_n=64", "--l1_k=64"};
    std::istringstream lines{std::string(input)};
    for (std::string word; std::getline(lines, word);) {
        words.push_back(word);
    }
    fractile::tune::Flags flags(words);
    flags.Integer("device", INT32_MIN, INT32_MAX, 0);
    flags.OutputFile();
    fractile::tune::SelectOperations(flags, flags.ArchitectureVersion());
    flags.Warnings();
} catch (const std::invalid_argument&) {
}
