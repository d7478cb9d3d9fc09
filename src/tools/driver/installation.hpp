// Where Fractile's own files are. They are found from the place of the running command, so a prefix may be moved.
#pragma once

#include "tools/driver/files.hpp"

namespace fractile::driver {

struct Installation {
    Path library;
    Path includes; // holds fractile/ and ascend/
    Path data;     // holds gdb/
};

const Installation& ThisInstallation();

} // namespace fractile::driver
