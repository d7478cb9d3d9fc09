// Builds the tree of calls from the sites of a launch, and finds in each chain the first line outside the helpers.
#include "device/timing/charged_lines.hpp"

#include <map>
#include <set>

namespace fractile::timing {
namespace {

using Place = std::pair<std::string, int>;
using Chain = std::vector<Place>; // innermost first

// One call of a function, which is known by the lines that lead to it.
struct CalledFunction {
    std::set<Place> lines;
    bool movesData = false;
};

class CallTree {
public:
    void Add(const Chain& chain, bool movesData)
    {
        for (auto line = chain.begin(); line != chain.end(); ++line) {
            CalledFunction& call = calls_[Chain(line + 1, chain.end())];
            call.lines.insert(*line);
            call.movesData = call.movesData || movesData;
            if (line + 1 != chain.end()) {
                callersOf_[*line].insert(line[1]);
            }
        }
    }

    Place ChargedOf(const Chain& chain) const
    {
        for (auto line = chain.begin(); line != chain.end(); ++line) {
            const CalledFunction& call = calls_.at(Chain(line + 1, chain.end()));
            const bool wraps = line + 1 != chain.end() && call.lines.size() == 1 && callersOf_.at(*line).size() > 1;
            if (call.movesData && !wraps) {
                return *line;
            }
        }
        return chain.empty() ? Place{} : chain.front();
    }

private:
    std::map<Chain, CalledFunction> calls_;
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
