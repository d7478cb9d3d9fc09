// The host's helpers for half values that it keeps as plain bits.
#include <fractile/numeric.hpp>
#include <fractile/runtime/acl.hpp>

float aclFloat16ToFloat(aclFloat16 bits) { return half::FromBits(bits); }

aclFloat16 aclFloatToFloat16(float value) { return half(value).bits; }
