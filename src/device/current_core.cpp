// The core that this thread is running. The printers for gdb read it too.
#include <fractile/runtime/core.hpp>

__thread fractile::CoreState* fractile::detail::currentCore = nullptr;
