// Runs a target, without libFuzzer, on each file in a folder.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "fuzz/target.hpp"

int main(int /*count*/, char** words)
{
    for (const auto& file : std::filesystem::directory_iterator(words[1])) {
        std::cerr << file.path() << '\n';
        std::ostringstream input;
        input << std::ifstream(file.path(), std::ios::binary).rdbuf();
        Fuzz(input.str());
    }
}
