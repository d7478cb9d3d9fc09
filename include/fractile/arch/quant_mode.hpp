// What a copy out of L0C may do to a value.
#pragma once

#include <cstdint>

// The vendor's compiler supplies this enum and publishes only its names: do not rely on the numbers.
enum QuantMode_t : uint8_t {
    NoQuant = 0,
    F322F16 = 1,
    VREQ8 = 2,
    REQ8 = 3,
    VDEQF16 = 4,
    DEQF16 = 5,
    F322BF16 = 16,
    VQF322B8_PRE = 23,
    QF322B8_PRE = 24,
    QF322HIF8_PRE = 25,
    QF322FP8_PRE = 26,
    QF322F32_PRE = 27,
    VQF322HIF8_PRE = 28,
    QF322F16_PRE = 32,
    VQF322F16_PRE = 33,
    QF322BF16_PRE = 34,
    QS322BF16_PRE = 35,
    VQF322BF16_PRE = 36,
    VQF322FP8_PRE = 37,
    VQF322F32_PRE = 38,
    VQS322BF16_PRE = 39,
    QF322HIF8_PRE_HYBRID = 40,
    VQF322HIF8_PRE_HYBRID = 41,
};
