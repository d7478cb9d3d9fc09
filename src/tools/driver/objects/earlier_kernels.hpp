// Lets a new object, which only declares its kernels, take them from the object of an earlier build.
#pragma once

#include "tools/driver/objects/object_file.hpp"

namespace fractile::driver {

// After this `earlier` exports the kernels that `host` calls, and nothing that `host` defines itself. False if it lacks
// one, or if one shares a variable with the host's code.
bool ExportOnlyKernels(ObjectFile& earlier, const ObjectFile& host, const std::vector<std::string>& kernelNames);

} // namespace fractile::driver
