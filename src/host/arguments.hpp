// What the launches by handle need of a kernel's parameters and arguments.
#pragma once

#include "host/call.hpp"

namespace fractile::host {

// Each fails the call if it returns null.
Function* FunctionOf(Call& call, const void* handle);
Arguments* ArgumentsOf(Call& call, aclrtArgsHandle handle);

// The offset of each parameter in a struct of them all, and then that of the last one's end.
std::vector<size_t> OffsetsOf(const detail::KernelEntry& entry);

} // namespace fractile::host
