// The one table of architectures. Everything that differs between them is read from here.
#pragma once

#include <cstdint>
#include <cstdio>
#include <exception>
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
    friend constexpr EnumSet operator|(EnumSet set, EnumSet more)
    {
        set.bits_ |= more.bits_;
        return set;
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

// The pattern of the left operand in L0A.
enum class LeftFormat : uint8_t { Unknown, ZZ, NZ };

struct CubeUnit {
    EnumSet<DataType> types; // of Mmad's inputs
    EnumSet<DataType> mxTypes;
    bool gemvIsOptional = false; // otherwise m = 1 always reads A as a vector
    bool storesColumnMajor = false;
    bool storesToUb = false;
    bool storesAnythingToL1 = false; // otherwise only NZ, of at most 16 bits
    bool multipliesSparse = false;
    uint32_t fixBufferPoolKiB = 0; // a TPipe hands out this much, although scales fit only in the first part
};

// Consecutive blocks of 32 bytes in UB lie in consecutive groups of banks. In one cycle a bank serves one block, and a
// group takes one write or `readsOfGroup` reads.
struct UbBanks {
    uint32_t groups = 0;
    uint32_t banksInGroup = 0;
    uint32_t bytesBeforeNextBank = 0; // of UB, after which each group turns to its next bank
    uint32_t readsOfGroup = 0;
};

// What only some architectures do. Code asks for one of these, and never compares an architecture's number.
enum class Quirk : uint8_t {
    // The hardware
    ResultsInUb,           // one core has both units, and keeps bias and results in UB
    SumsHalfInHalf,        // products of half are summed in half, and not in float
    SumsHalfInInt32,       // or in int32_t
    ShiftsIntegerSums,     // a quantisation parameter holds a shift
    WideTableUnits,        // copies into the bias table and the fixpipe buffer count in units twice as long
    WidensBFloat16Bias,    // on the way into the bias table
    LoadsL0FromGm,         // without passing through L1
    LoadsColumnMajor,      // Dn2NzParams
    LoadsMatrices,         // LoadData2DParamsV2 and LoadData2dTransposeParamsV2
    TransposesIntoL0A,     // LoadDataWithTranspose, which otherwise fills L0B alone
    TransposesByteWindows, // a 3D load transposes 8-bit types too
    WrapsImages,           // SetLoadDataBoundary
    LongRows,              // a row in GM may have more than 65535 elements
    SignalsOneVectorCore,  // cross-core mode 4
    WaitsOnOnePipe,        // CrossCoreWaitFlag obeys its mode and its pipe, and otherwise holds back every pipe
    ShortCubeQueues,       // those of MTE1 and M hold 32 instructions
    StoresL1ToGm,          // on an MTE3 pipe of the cube core
    ScalarAtomics,         // AtomicAdd and its kin
    LoopedCopies,          // loop mode and NDDMA
    Mutexes,               // Mutex::Lock and Unlock; without them each freed buffer of a queue holds a flag
    // Its vector unit
    VectorRegisters,   // which AscendC::Reg names, and from which the calls on tensors are made
    FlushesSubnormals, // in Exp, Ln, Sqrt, Div and their kin, unless a call asks otherwise
    NaNIsNeverUnequal, // CMPMODE::NE is false for it, as every other comparison is
    RoundsProducts,    // before it adds to them, in Axpy, MulAddDst and their kin
    ResetsControl,     // it has ResetCtrlSpr and control bit 60, and InitSocState resets the control register
    // The vendor's classic API
    AlwaysObeysIsPad,       // DataCopyPad fills with paddingValue also if it has no left or right pad
    PadsAllocations,        // aclrtMalloc adds 32 bytes to the size, which it has rounded up to 32
    NoAscSizes,             // the ASC_*_SIZE constants are 0
    KeepsBufferEnds,        // 256 bytes of UB and of L1
    KeepsTenKiBOfUb,        // out of TOTAL_UB_SIZE
    IgnoresTransposedStart, // startIndex, in a transposed load to L0B
    AlignsWindowStart,      // a 3D load starts at a multiple of 16 rows (rule L23)
    ShortWindowStart,       // a 3D load starts at row 32767 at most (rule L24)
    // The vendor's Tensor API
    TensorOperations, // it has Te::Copy and Te::Mmad, which elsewhere are ours
    // The vendor's Matmul object
    SingleL0Buffers,       // L0A and L0B are never double-buffered
    NoMdl,                 // it has no MDL template
    WholeLinesOfC,         // a row of a row-major C is a multiple of 32 bytes
    OuterProduct,          // ScheduleType::OUTER_PRODUCT
    ChecksSharedL0,        // the limits of isA2B2Shared hold for a run-time tiling too
    ScaledMatmul,          // it takes MX scales
    AvoidsL1BankConflicts, // enableL1BankConflictOptimise
    MatmulRelu,            // enableRelu
    MatmulIntoCallersL0C,  // C in CO1
    MatmulSharesL0C,       // isCO1Shared
    MatmulOnChip,          // operands pass between the cores without going through GM, which has rules of its own
};

struct Architecture {
    uint32_t version; // the value of __NPU_ARCH__
    const char* products;
    BufferSizes kib;
    LeftFormat l0aFormat;
    QuantModes quantModes;
    EnumSet<Quirk> quirks;

    // Set only where Fractile runs kernels.
    uint32_t cubeCores = 0;
    uint32_t l2MiB = 0;
    uint32_t usableUbKiB = 0;
    uint32_t hf32MantissaBits = 0;
    CubeUnit cube = {};
    UbBanks ubBanks = {};

    constexpr bool Has(Quirk quirk) const { return quirks.Has(quirk); }
    constexpr bool RunsKernels() const { return cubeCores != 0; }

    constexpr uint32_t BytesOf(Space space) const
    {
        const uint32_t mailbox = kib.scale != 0 ? 3 : 0; // its size is not published, so 3 KiB is our choice
        const uint32_t sparseIndex = cube.multipliesSparse ? kib.l0ab / 4 : 0;
        // In the order of Space. GM has no fixed size.
        const uint32_t sizes[kSpaceCount] = {0,        kib.ub,        kib.l1,    kib.l0ab,  kib.l0ab, kib.l0c,
                                             kib.bias, kib.fixBuffer, kib.scale, kib.scale, mailbox,  sparseIndex};
        return sizes[static_cast<size_t>(space)] * 1024;
    }
};

namespace detail {

// The vendor's predicates hold for NoQuant alone on every architecture but 2201 and 3510.
inline constexpr QuantModes kOtherModes = {{NoQuant}, {NoQuant}, {NoQuant}};
inline constexpr QuantModes kModes2201 = {
    {DEQF16, QF322B8_PRE, REQ8}, {VDEQF16, VQF322B8_PRE, VREQ8}, {F322F16, F322BF16}};
inline constexpr QuantModes kModes3510 = {{DEQF16, QF322B8_PRE, REQ8, QS322BF16_PRE, QF322F16_PRE, QF322BF16_PRE,
                                           QF322FP8_PRE, QF322HIF8_PRE, QF322HIF8_PRE_HYBRID, QF322F32_PRE},
                                          {VDEQF16, VQF322B8_PRE, VREQ8, VQS322BF16_PRE, VQF322F16_PRE, VQF322BF16_PRE,
                                           VQF322FP8_PRE, VQF322HIF8_PRE, VQF322HIF8_PRE_HYBRID, VQF322F32_PRE},
                                          {F322F16, F322BF16}};

inline constexpr CubeUnit kCube2201 = {
    {DataType::Int4, DataType::Int8, DataType::Half, DataType::BFloat16, DataType::Float},
    /*mxTypes=*/{},
    /*gemvIsOptional=*/false,
    /*storesColumnMajor=*/false,
    /*storesToUb=*/false,
    /*storesAnythingToL1=*/false,
    /*multipliesSparse=*/true,
    /*fixBufferPoolKiB=*/7};
inline constexpr CubeUnit kCube3510 = {{DataType::Int8, DataType::Half, DataType::BFloat16, DataType::Float,
                                        DataType::Fp8E4M3, DataType::Fp8E5M2, DataType::HiFloat8},
                                       {DataType::Fp8E4M3, DataType::Fp8E5M2, DataType::Fp4E2M1, DataType::Fp4E1M2},
                                       /*gemvIsOptional=*/true,
                                       /*storesColumnMajor=*/true,
                                       /*storesToUb=*/true,
                                       /*storesAnythingToL1=*/true,
                                       /*multipliesSparse=*/false,
                                       /*fixBufferPoolKiB=*/16};

inline constexpr UbBanks kBanks2201 = {16, 3, 65536, 1};
inline constexpr UbBanks kBanks3510 = {8, 2, 256, 2};

using Q = Quirk;
using Quirks = EnumSet<Quirk>;
inline constexpr Quirks kQuirks1001 = {Q::ResultsInUb, Q::LoadsL0FromGm, Q::SingleL0Buffers, Q::NoMdl};
inline constexpr Quirks kQuirks2002 = {Q::ResultsInUb, Q::LoadsL0FromGm, Q::AlignsWindowStart, Q::WholeLinesOfC};
inline constexpr Quirks kQuirks2201 = {
    Q::MatmulIntoCallersL0C, Q::ShiftsIntegerSums, Q::WideTableUnits,    Q::LoadsL0FromGm,  Q::TransposesIntoL0A,
    Q::KeepsBufferEnds,      Q::ShortWindowStart,  Q::WrapsImages,       Q::OuterProduct,   Q::ChecksSharedL0,
    Q::ShortCubeQueues,      Q::StoresL1ToGm,      Q::NaNIsNeverUnequal, Q::RoundsProducts, Q::PadsAllocations};
inline constexpr Quirks kQuirksKirin = {Q::SumsHalfInHalf, Q::KeepsTenKiBOfUb};
inline constexpr Quirks kQuirks3101 = {Q::LoadsColumnMajor, Q::LoadsMatrices};
inline constexpr Quirks kQuirks3510 = {Q::WidensBFloat16Bias,
                                       Q::LoadsColumnMajor,
                                       Q::LoadsMatrices,
                                       Q::TransposesByteWindows,
                                       Q::LongRows,
                                       Q::ScalarAtomics,
                                       Q::LoopedCopies,
                                       Q::Mutexes,
                                       Q::IgnoresTransposedStart,
                                       Q::OuterProduct,
                                       Q::ChecksSharedL0,
                                       Q::ScaledMatmul,
                                       Q::AvoidsL1BankConflicts,
                                       Q::MatmulRelu,
                                       Q::MatmulSharesL0C,
                                       Q::MatmulOnChip,
                                       Q::SignalsOneVectorCore,
                                       Q::WaitsOnOnePipe,
                                       Q::VectorRegisters,
                                       Q::FlushesSubnormals,
                                       Q::ResetsControl,
                                       Q::AlwaysObeysIsPad,
                                       Q::TensorOperations};
inline constexpr Quirks kQuirks5102 = {Q::SumsHalfInInt32, Q::LoadsColumnMajor, Q::LoadsMatrices, Q::NoAscSizes,
                                       Q::OuterProduct};

} // namespace detail

// clang-format off
inline constexpr Architecture kArchitectures[] = {
    //                               L1    L0AB L0C  UB   BT FB scale
    {1001, "Ascend 910",            {1024, 64,  256, 256, 0, 0, 0}, LeftFormat::ZZ,      detail::kOtherModes, detail::kQuirks1001},
    {2002, "Ascend 310P, 610",      {1024, 64,  256, 256, 0, 0, 0}, LeftFormat::ZZ,      detail::kOtherModes, detail::kQuirks2002},
    {2201, "Atlas A2 (910B), A3",   {512,  64,  128, 192, 1, 2, 0}, LeftFormat::ZZ,      detail::kModes2201,  detail::kQuirks2201, 24, 192, 192, 11, detail::kCube2201, detail::kBanks2201},
    {3002, "Ascend 310B",           {1024, 64,  128, 248, 1, 0, 0}, LeftFormat::ZZ,      detail::kOtherModes, {}},
    {3003, "Kirin X90",             {1024, 64,  128, 128, 1, 6, 0}, LeftFormat::Unknown, detail::kOtherModes, detail::kQuirksKirin},
    {3101, "earlier name of 3510",  {512,  64,  256, 256, 4, 4, 4}, LeftFormat::NZ,      detail::kOtherModes, detail::kQuirks3101},
    {3102, "Ascend 610 Lite",       {1024, 64,  128, 256, 0, 0, 0}, LeftFormat::Unknown, detail::kOtherModes, {Quirk::NoAscSizes}},
    {3113, "Kirin 9030",            {512,  32,  64,  128, 1, 7, 0}, LeftFormat::Unknown, detail::kOtherModes, detail::kQuirksKirin},
    {3510, "Ascend 950PR, 950DT",   {512,  64,  256, 256, 4, 4, 4}, LeftFormat::NZ,      detail::kModes3510,  detail::kQuirks3510, 32, 128, 248, 10, detail::kCube3510, detail::kBanks3510},
    {5102, "MC62CM12A",             {1024, 64,  256, 248, 0, 0, 0}, LeftFormat::NZ,      detail::kOtherModes, detail::kQuirks5102},
};
// clang-format on

inline constexpr uint32_t kDefaultArchitecture = 3510;

class UnknownArchitecture : public std::exception {
public:
    explicit UnknownArchitecture(uint32_t version)
    {
        int length = std::snprintf(text_, sizeof text_, "there is no architecture %u; take one of", version);
        for (const Architecture& known : kArchitectures) {
            length += std::snprintf(text_ + length, sizeof text_ - length, " %u", known.version);
        }
    }
    const char* what() const noexcept override { return text_; }

private:
    char text_[64 + 8 * sizeof kArchitectures / sizeof(Architecture)] = {};
};

constexpr bool IsArchitecture(uint32_t version)
{
    bool found = false;
    for (const Architecture& architecture : kArchitectures) {
        found = found || architecture.version == version;
    }
    return found;
}

// An unknown version is a compile error in a constant expression, and an exception elsewhere.
constexpr const Architecture& ArchitectureOf(uint32_t version)
{
    for (const Architecture& architecture : kArchitectures) {
        if (architecture.version == version) {
            return architecture;
        }
    }
    throw UnknownArchitecture(version);
}

} // namespace fractile
