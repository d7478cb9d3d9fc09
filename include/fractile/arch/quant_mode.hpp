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

namespace fractile {

constexpr const char* NameOf(QuantMode_t mode)
{
    switch (mode) {
    case NoQuant: return "NoQuant";
    case F322F16: return "F322F16";
    case VREQ8: return "VREQ8";
    case REQ8: return "REQ8";
    case VDEQF16: return "VDEQF16";
    case DEQF16: return "DEQF16";
    case F322BF16: return "F322BF16";
    case VQF322B8_PRE: return "VQF322B8_PRE";
    case QF322B8_PRE: return "QF322B8_PRE";
    case QF322HIF8_PRE: return "QF322HIF8_PRE";
    case QF322FP8_PRE: return "QF322FP8_PRE";
    case QF322F32_PRE: return "QF322F32_PRE";
    case VQF322HIF8_PRE: return "VQF322HIF8_PRE";
    case QF322F16_PRE: return "QF322F16_PRE";
    case VQF322F16_PRE: return "VQF322F16_PRE";
    case QF322BF16_PRE: return "QF322BF16_PRE";
    case QS322BF16_PRE: return "QS322BF16_PRE";
    case VQF322BF16_PRE: return "VQF322BF16_PRE";
    case VQF322FP8_PRE: return "VQF322FP8_PRE";
    case VQF322F32_PRE: return "VQF322F32_PRE";
    case VQS322BF16_PRE: return "VQS322BF16_PRE";
    case QF322HIF8_PRE_HYBRID: return "QF322HIF8_PRE_HYBRID";
    case VQF322HIF8_PRE_HYBRID: return "VQF322HIF8_PRE_HYBRID";
    }
    return "an unknown mode";
}

} // namespace fractile
