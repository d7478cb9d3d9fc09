// What the user's parameters are in the source: macros, or definitions whose values are replaced.
#pragma once

#include "tools/driver/build.hpp"

namespace fractile::tune {

struct Parameter {
    std::string label; // NAME, or NAME@PLACE, where PLACE is LINE or FILE:LINE
    driver::Words values;
    std::optional<driver::Definition> definition = {}; // none for a macro
    bool isAssumedMacro = false;                       // the source neither defines the name nor tests it with #if

    std::string Name() const { return label.substr(0, label.find('@')); }
};

// At the commas outside brackets and template arguments.
driver::Words SplitValues(const std::string& list);

// Finds each one's definition. Throws if one is ambiguous, or if the source can be seen to ignore it.
void FindInSource(std::vector<Parameter>& parameters, const driver::BuildRequest& request);

// With one value for each parameter.
driver::BuildRequest RequestFor(driver::BuildRequest request, const std::vector<Parameter>& parameters,
                                const driver::Words& values);

} // namespace fractile::tune
