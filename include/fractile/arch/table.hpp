// The one table of architectures. Everything that differs between them is read from here.
#pragma once

#include <cstdint>
#include <initializer_list>

#include <fractile/arch/hardware.hpp>
#include <fractile/arch/quant_mode.hpp>
#include <fractile/numeric/data_type.hpp>

namespace fractile {

// A set of small enum values.
template <class Enum>
class EnumSet {
public:
    constexpr EnumSet() = default;
    constexpr EnumSet(std::initializer_list<Enum> members)
    {
        for (const Enum member : members) {
            bits_ |= uint64_t{1} << static_cast<unsigned>(member);
        }
    }
    constexpr bool Has(Enum member) const
    {
        return static_cast<unsigned>(member) < 64 && (bits_ >> static_cast<unsigned>(member) & 1) != 0;
    }

private:
    uint64_t bits_ = 0;
};

struct QuantModes {
    EnumSet<QuantMode_t> scalar;
    EnumSet<QuantMode_t> vector;
    EnumSet<QuantMode_t> direct;
};

// KiB per core; 0 where a buffer is absent or its size is not published.
struct BufferSizes {
    uint32_t l1, l0ab, l0c, ub, bias, fixBuffer, scale;
};

enum class LeftFormat : uint8_t { Unknown, ZZ, NZ };

struct CubeUnit {
    EnumSet<DataType> types; // of Mmad's inputs
    EnumSet<DataType> mxTypes;
    bool gemvIsOptional = false; // otherwise m = 1 always reads A as a vector
    bool storesColumnMajor = false;
    bool storesToUb = false;
};

struct Architecture {
    uint32_t version; // the value of __NPU_ARCH__
    const char* products;
    BufferSizes kib;
    LeftFormat l0aFormat;
    QuantModes quantModes;

    // Set only where Fractile runs kernels.
    uint32_t cubeCores = 0;
    uint32_t l2MiB = 0;
    uint32_t usableUbKiB = 0;
    uint32_t hf32MantissaBits = 0;
    CubeUnit cube = {};

    constexpr bool RunsKernels() const { return cubeCores != 0; }

    constexpr uint32_t BytesOf(Space space) const
    {
        // The size of the scalar mailbox is not published; 3 KiB is our choice.
        const uint32_t sizes[kSpaceCount] = {0,
                                             kib.ub,
                                             kib.l1,
                                             kib.l0ab,
                                             kib.l0ab,
                                             kib.l0c,
                                             kib.bias,
                                             kib.fixBuffer,
                                             kib.scale,
                                             kib.scale,
                                             kib.scale != 0 ? 3U : 0U};
        return sizes[static_cast<size_t>(space)] * 1024;
    }
};

namespace detail {

// The vendor's predicates hold for NoQuant alone on an architecture that they do not know.
inline constexpr QuantModes kOtherModes = {{NoQuant}, {NoQuant}, {NoQuant}};
inline constexpr QuantModes kModes2201 = {
    {DEQF16, QF322B8_PRE, REQ8}, {VDEQF16, VQF322B8_PRE, VREQ8}, {F322F16, F322BF16}};
inline constexpr QuantModes kModes3510 = {{DEQF16, QF322B8_PRE, REQ8, QS322BF16_PRE, QF322F16_PRE, QF322BF16_PRE,
                                           QF322FP8_PRE, QF322HIF8_PRE, QF322HIF8_PRE_HYBRID, QF322F32_PRE},
                                          {VDEQF16, VQF322B8_PRE, VREQ8, VQS322BF16_PRE, VQF322F16_PRE, VQF322BF16_PRE,
                                           VQF322FP8_PRE, VQF322HIF8_PRE, VQF322HIF8_PRE_HYBRID, VQF322F32_PRE},
                                          {F322F16, F322BF16}};

inline constexpr CubeUnit kCube2201 = {
    {DataType::Int4, DataType::Int8, DataType::Half, DataType::BFloat16, DataType::Float}, {}};
inline constexpr CubeUnit kCube3510 = {{DataType::Int8, DataType::Half, DataType::BFloat16, DataType::Float,
                                        DataType::Fp8E4M3, DataType::Fp8E5M2, DataType::HiFloat8},
                                       {DataType::Fp8E4M3, DataType::Fp8E5M2, DataType::Fp4E2M1, DataType::Fp4E1M2},
                                       true,
                                       true,
                                       true};

} // namespace detail

// clang-format off
inline constexpr Architecture kArchitectures[] = {
    //                               L1    L0AB L0C  UB   BT FB scale
    {1001, "Ascend 910",            {1024, 64,  256, 256, 0, 0, 0}, LeftFormat::ZZ,      detail::kOtherModes},
    {2002, "Ascend 310P, 610",      {1024, 64,  256, 256, 0, 0, 0}, LeftFormat::ZZ,      detail::kOtherModes},
    {2201, "Atlas A2 (910B), A3",   {512,  64,  128, 192, 1, 2, 0}, LeftFormat::ZZ,      detail::kModes2201, 24, 192, 192, 11, detail::kCube2201},
    {3002, "Ascend 310B",           {1024, 64,  128, 248, 1, 0, 0}, LeftFormat::ZZ,      detail::kOtherModes},
    {3003, "Kirin X90",             {1024, 64,  128, 128, 1, 6, 0}, LeftFormat::Unknown, detail::kOtherModes},
    {3101, "earlier name of 3510",  {512,  64,  256, 256, 4, 4, 4}, LeftFormat::NZ,      detail::kOtherModes},
    {3102, "Ascend 610 Lite",       {1024, 64,  128, 256, 0, 0, 0}, LeftFormat::Unknown, detail::kOtherModes},
    {3113, "Kirin 9030",            {512,  32,  64,  128, 1, 7, 0}, LeftFormat::Unknown, detail::kOtherModes},
    {3510, "Ascend 950PR, 950DT",   {512,  64,  256, 256, 4, 4, 4}, LeftFormat::NZ,      detail::kModes3510, 32, 128, 248, 10, detail::kCube3510},
    {5102, "MC62CM12A",             {1024, 64,  256, 248, 0, 0, 0}, LeftFormat::NZ,      detail::kOtherModes},
};
// clang-format on

inline constexpr Architecture kUnknownArchitecture = {0, "unknown", {}, LeftFormat::Unknown, detail::kOtherModes};
inline constexpr uint32_t kDefaultArchitecture = 3510;

// The row for `version`; its `version` is 0 if there is none.
constexpr const Architecture& ArchitectureOf(uint32_t version)
{
    for (const Architecture& architecture : kArchitectures) {
        if (architecture.version == version) {
            return architecture;
        }
    }
    return kUnknownArchitecture;
}

} // namespace fractile
