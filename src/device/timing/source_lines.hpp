// Names the user's line of each site, resolving it only once.
#pragma once

#include <string>
#include <unordered_map>

#include "device/report/site.hpp"

namespace fractile::timing {

class SourceLineNames {
public:
    // As "matmul.asc:41". The reference lasts as long as this object.
    const std::string& Of(const report::Site* site)
    {
        const auto [found, isNew] = names_.try_emplace(site);
        if (isNew) {
            const std::vector<SourceLine> lines = report::SourceLinesOf(site);
            found->second = lines.empty() ? "unknown line" : lines[0].file + ":" + std::to_string(lines[0].line);
        }
        return found->second;
    }

private:
    std::unordered_map<const report::Site*, std::string> names_;
};

} // namespace fractile::timing
