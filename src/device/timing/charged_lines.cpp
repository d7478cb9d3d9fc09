// Builds the tree of calls from the sites of a launch, and finds in each chain the first line outside the helpers.
#include "device/timing/charged_lines.hpp"

#include <map>
#include <set>

namespace fractile::timing {
namespace {

using Place = std::pair<std::string, int>;
using Chain = std::vector<Place>; // innermost first

class CallTree {
public:
    void Add(const Chain& chain, bool movesData)
    {
        for (auto line = chain.begin(); line != chain.end(); ++line) {
            std::set<Place>& working = workingLinesOf_[Chain(line + 1, chain.end())];
            if (movesData) {
                working.insert(*line);
            }
            if (line + 1 != chain.end()) {
                callersOf_[*line].insert(line[1]);
            }
        }
    }

    Place ChargedOf(const Chain& chain) const
    {
        for (auto line = chain.begin(); line != chain.end(); ++line) {
            const std::set<Place>& working = workingLinesOf_.at(Chain(line + 1, chain.end()));
            const bool wraps =
                line + 1 != chain.end() && working.size() == 1 && callersOf_.at(*working.begin()).size() > 1;
            if (!working.empty() && !wraps) {
                return *line;
            }
        }
        return chain.empty() ? Place{} : chain.front();
    }

private:
    // For each call of a function, known by the lines that lead to it: those of its lines that do more than
    // synchronise.
    std::map<Chain, std::set<Place>> workingLinesOf_;
    std::map<Place, std::set<Place>> callersOf_;
};

} // namespace

ChargedLines::ChargedLines(const Recording& recording)
{
    std::unordered_map<const report::Site*, bool> movesData;
    for (const CoreRecording& core : recording.cores) {
        for (size_t index = 0; index < core.origins.size(); ++index) {
            movesData[core.origins[index].site] |= core.events[index].MovesData();
        }
    }
    CallTree tree;
    std::unordered_map<const report::Site*, Chain> chains;
    for (const auto& [site, moves] : movesData) {
        Chain& chain = chains[site];
        for (const SourceLine& line : report::SourceLinesOf(site)) {
            chain.emplace_back(line.file, line.line);
        }
        tree.Add(chain, moves);
    }
    for (const auto& [site, chain] : chains) {
        auto [file, line] = tree.ChargedOf(chain);
        lines_[site] = {std::move(file), line};
    }
}

std::string ChargedLines::NameOf(const report::Site* site) const
{
    const SourceLine& line = Of(site);
    return line.file.empty() ? "unknown line" : line.file + ":" + std::to_string(line.line);
}

} // namespace fractile::timing
