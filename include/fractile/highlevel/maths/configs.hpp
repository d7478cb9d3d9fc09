// The template arguments and parameters of the mathematical calls.
#pragma once

#include <cstdint>

namespace AscendC {

// clang-format off
#define FRACTILE_CHOICE(Name, kDefault, kFirst, kSecond)                                                               \
    enum class Name##Algo { kFirst, kSecond };                                                                         \
    struct Name##Config { Name##Algo algo = Name##Algo::kFirst; };                                                     \
    inline constexpr Name##Config kDefault = {};

FRACTILE_CHOICE(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
FRACTILE_CHOICE(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
FRACTILE_CHOICE(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
FRACTILE_CHOICE(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
FRACTILE_CHOICE(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
FRACTILE_CHOICE(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
#undef FRACTILE_CHOICE

// The vendor reserves isReuseSource in these, and it has no effect.
#define FRACTILE_RESERVED(Name, NAME)                                                                                  \
    struct Name##Config { bool isReuseSource; };                                                                       \
    inline constexpr Name##Config DEFAULT_##NAME##_CONFIG = {};

FRACTILE_RESERVED(SinCos, SINCOS)
FRACTILE_RESERVED(Rint, RINT)
FRACTILE_RESERVED(Fma, FMA)
FRACTILE_RESERVED(Clamp, CLAMP)
FRACTILE_RESERVED(IsNan, IS_NAN)
FRACTILE_RESERVED(IsInf, IS_INF)
FRACTILE_RESERVED(LogicalNot, LOGICAL_NOT)
FRACTILE_RESERVED(LogicalAnd, LOGICAL_AND)
FRACTILE_RESERVED(LogicalOr, LOGICAL_OR)
FRACTILE_RESERVED(LogicalXor, LOGICAL_XOR)
FRACTILE_RESERVED(BitwiseNot, BITWISE_NOT)
FRACTILE_RESERVED(BitwiseAnd, BITWISE_AND)
FRACTILE_RESERVED(BitwiseOr, BITWISE_OR)
FRACTILE_RESERVED(BitwiseXor, BITWISE_XOR)
#undef FRACTILE_RESERVED
// clang-format on

// Of two tensors, scalarTensorIndex names the one whose first element is the scalar.
struct LogicalAndsConfig {
    bool isReuseSource;
    int8_t scalarTensorIndex;
};
struct LogicalOrsConfig {
    bool isReuseSource;
    int8_t scalarTensorIndex;
};
inline constexpr LogicalAndsConfig DEFAULT_LOGICAL_ANDS_CONFIG = {false, 1};
inline constexpr LogicalOrsConfig DEFAULT_LOGICAL_ORS_CONFIG = {false, 1};

inline constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
    FmodAlgo algo = FmodAlgo::NORMAL;
    uint32_t iterationNum = FMOD_ITERATION_NUM_MAX; // each covers 24 bits of the quotient
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG = {};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
    bool isLastAxis = true;
    bool isReuseSource = false;
    bool outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
    uint32_t outter = 0;
    uint32_t inner = 0;
};

inline constexpr uint16_t PHILOX_KEY_SIZE = 2;
inline constexpr uint16_t PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

// `row` runs of `column` numbers, which start `stride` apart in the stream and lie side by side in dst.
struct PhiloxRandomParams {
    uint32_t stride;
    uint32_t row;
    uint32_t column;
};

} // namespace AscendC
