// The narrow fields of the vendor's parameters. Here they are wider, so that a call can report a value that would wrap
// on a device, however it got there. Arithmetic promotes the vendor's types to this one, so expressions keep their
// type.
#pragma once

#include <cstdint>

namespace fractile {

using Field8 = int32_t;  // for uint8_t
using Field16 = int32_t; // for uint16_t

} // namespace fractile
