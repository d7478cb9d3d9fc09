// Reads the tab-separated files in test/data.
#pragma once

#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace fractile::test {

// Cells by column name; an empty cell is an empty string.
using Row = std::map<std::string, std::string>;

inline std::vector<Row> ReadVectors(const std::string& name)
{
    std::ifstream file(std::string(FRACTILE_TEST_DATA) + "/" + name);
    std::string header;
    if (!std::getline(file, header)) {
        throw std::runtime_error("cannot read the vectors in " + name);
    }
    std::vector<Row> rows;
    for (std::string line; std::getline(file, line);) {
        std::istringstream columns(header);
        std::istringstream cells(line);
        Row& row = rows.emplace_back();
        for (std::string column; std::getline(columns, column, '\t');) {
            std::getline(cells, row[column], '\t');
        }
    }
    return rows;
}

} // namespace fractile::test
