// The simplest synchronisation, for examples that are about something else. matmul_kernel.hpp overlaps its pipes.
#pragma once

#include "kernel_basic_intf.h"

namespace example {

// Makes the event's second pipe wait for all earlier work on its first.
template <AscendC::HardEvent Event>
__aicore__ inline void Order()
{
    AscendC::SetFlag<Event>(0);
    AscendC::WaitFlag<Event>(0);
}

} // namespace example
