// The vendor's host classes that plan a tiling.
//
// Programs open `matmul_tiling`, whose enums have the names of the kernel's global ones, so this header must not
// include those.
#pragma once

#include <cstdint>

#include <fractile/runtime/platform.hpp>
#include <fractile/tiling/host_tiling.hpp>

namespace matmul_tiling {

// clang-format off
enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX
};
enum class DataType : int32_t {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64, DT_DOUBLE,
    DT_BOOL, DT_STRING, DT_DUAL_SUB_INT8, DT_DUAL_SUB_UINT8, DT_COMPLEX64, DT_COMPLEX128, DT_QINT8, DT_QINT16, DT_QINT32,
    DT_QUINT8, DT_QUINT16, DT_RESOURCE, DT_STRING_REF, DT_DUAL, DT_VARIANT, DT_BF16, DT_UNDEFINED, DT_INT4, DT_UINT1,
    DT_INT2, DT_UINT2, DT_BFLOAT16, DT_HIFLOAT8, DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0,
    DT_FLOAT4_E1M2, DT_MAX
};
// clang-format on
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct MatmulConfigParams {
    // A type of 0 is Norm, and 1 is MDL.
    MatmulConfigParams(int32_t type = 1, bool cacheUbInL1 = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse order = MatrixTraverse::NOSET, bool convertOnVectorCore = false)
        : mmConfigType(type), enableL1CacheUB(cacheUbInL1), scheduleType(schedule), traverse(order),
          enVecND2NZ(convertOnVectorCore)
    {
    }

    int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
};

// A chip, for a program that has no PlatformAscendC. A size of 0 is the chip's own.
struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size = 0;
    uint64_t l0CSize = 0;
    uint64_t ubSize = 0;
    uint64_t l0ASize = 0;
    uint64_t l0BSize = 0;
};

// The bytes that a plan takes of each memory.
struct SysTilingTempBufSize {
    int32_t ubSize = 0;
    int32_t l1Size = 0;
    int32_t l0cSize = 0;
};

} // namespace matmul_tiling

namespace fractile {

struct PlanRequest;

} // namespace fractile

namespace matmul_tiling {

// Each setter returns 0, or says what is wrong on standard error and returns -1. An argument of -1 means "choose".
class MatmulApiTilingBase {
public:
    explicit MatmulApiTilingBase(const fractile::Architecture& architecture = fractile::kTarget);
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform)
        : MatmulApiTilingBase(platform.Architecture())
    {
    }
    explicit MatmulApiTilingBase(const PlatformInfo& platform);
    MatmulApiTilingBase(const MatmulApiTilingBase& other);
    MatmulApiTilingBase& operator=(const MatmulApiTilingBase& other);
    virtual ~MatmulApiTilingBase();

    int32_t SetAType(TPosition position, CubeFormat format, DataType type, bool transposed = false);
    int32_t SetBType(TPosition position, CubeFormat format, DataType type, bool transposed = false);
    int32_t SetCType(TPosition position, CubeFormat format, DataType type);
    int32_t SetBiasType(TPosition position, CubeFormat format, DataType type);
    int32_t SetScaleAType(TPosition position, CubeFormat format, bool transposed = false);
    int32_t SetScaleBType(TPosition position, CubeFormat format, bool transposed = true);
    int32_t SetMadType(MatrixMadType type);
    int32_t SetDequantType(DequantType type);
    int32_t SetSparse(bool sparse = false);
    int32_t EnableBias(bool enable = false);
    int32_t SetBias(bool enable = false) { return EnableBias(enable); }

    int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
    int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb);
    int32_t SetShape(int32_t m, int32_t n, int32_t k);
    int32_t SetFixSplit(int32_t baseM = -1, int32_t baseN = -1, int32_t baseK = -1);
    int32_t SetSplitRange(int32_t mostM = -1, int32_t mostN = -1, int32_t mostK = -1, int32_t leastM = -1,
                          int32_t leastN = -1, int32_t leastK = -1);
    int32_t SetDoubleBuffer(bool a, bool b, bool c, bool bias, bool toFractals = true, bool toRows = true);
    int32_t SetTraverse(MatrixTraverse traverse);
    int32_t SetBufferSpace(int32_t l1Bytes = -1, int32_t l0cBytes = -1, int32_t ubBytes = -1, int32_t btBytes = -1);

    int32_t SetMatmulConfigParams(const MatmulConfigParams& parameters);
    int32_t SetMatmulConfigParams(int32_t type = 1, bool enableL1CacheUB = false,
                                  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT,
                                  MatrixTraverse traverse = MatrixTraverse::NOSET, bool enVecND2NZ = false)
    {
        return SetMatmulConfigParams(MatmulConfigParams(type, enableL1CacheUB, scheduleType, traverse, enVecND2NZ));
    }

    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
    int32_t SetBatchNum(int32_t count);
    int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k);

    // 0, or -1 after saying on standard error why no tiling exists.
    int64_t GetTiling(::TCubeTiling& tiling);
    int64_t GetTiling(optiling::TCubeTiling& tiling);

    // Of the last plan. Before GetTiling they give a message, and -1 or false.
    int32_t GetBaseM() const;
    int32_t GetBaseN() const;
    int32_t GetBaseK() const;
    bool EnableL1BankConflictOptimise() const;

protected:
    bool HasPlan(const char* call) const;
    int32_t CountBlocks(int32_t& cores, int32_t& alongM, int32_t& alongN) const;

    fractile::PlanRequest* request_; // owned
    ::TCubeTiling planned_;
};

} // namespace matmul_tiling

namespace fractile::detail {

class MultiCorePlanner : public matmul_tiling::MatmulApiTilingBase {
public:
    int32_t SetDim(int32_t cores);
    int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1);
    int32_t SetSingleRange(int32_t mostM = -1, int32_t mostN = -1, int32_t mostK = -1, int32_t leastM = -1,
                           int32_t leastN = -1, int32_t leastK = -1);
    int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k);
    int32_t EnableMultiCoreSplitK(bool enable);
    int32_t SetSplitK(bool enable) { return EnableMultiCoreSplitK(enable); }

    // The block that GetTiling chose, and how many there are.
    int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const;
    int32_t GetCoreNum(int32_t& cores, int32_t& alongM, int32_t& alongN) const
    {
        return CountBlocks(cores, alongM, alongN);
    }

protected:
    template <class Chip>
    explicit MultiCorePlanner(const Chip& chip) : MatmulApiTilingBase(chip)
    {
        SetDim(-1);
    }
};

} // namespace fractile::detail

namespace matmul_tiling {
inline namespace FRACTILE_ARCH_NAMESPACE {

class MatmulApiTiling : public MatmulApiTilingBase {
public:
    MatmulApiTiling() : MatmulApiTilingBase(fractile::kTarget) {}
    explicit MatmulApiTiling(const platform_ascendc::PlatformAscendC& platform) : MatmulApiTilingBase(platform) {}
    explicit MatmulApiTiling(const PlatformInfo& platform) : MatmulApiTilingBase(platform) {}
};

class BatchMatmulTiling : public MatmulApiTiling {
public:
    using MatmulApiTiling::MatmulApiTiling;

    // The plan is for one core, which takes the whole batch.
    int32_t GetCoreNum(int32_t& cores, int32_t& alongM, int32_t& alongN, int32_t& alongBatchOfA,
                       int32_t& alongBatchOfB) const
    {
        alongBatchOfA = alongBatchOfB = 1;
        return CountBlocks(cores, alongM, alongN);
    }
};

class MultiCoreMatmulTiling : public fractile::detail::MultiCorePlanner {
public:
    MultiCoreMatmulTiling() : MultiCorePlanner(fractile::kTarget) {}
    explicit MultiCoreMatmulTiling(const platform_ascendc::PlatformAscendC& platform) : MultiCorePlanner(platform) {}
    explicit MultiCoreMatmulTiling(const PlatformInfo& platform) : MultiCorePlanner(platform) {}
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace matmul_tiling

// Each gives 0 and the sizes that GetTiling noted in the tiling, or a message and -1.
int32_t MatmulGetTmpBufSize(const optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes);
int32_t MatmulGetTmpBufSizeV2(const TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes);
int32_t MultiCoreMatmulGetTmpBufSize(const optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes);
int32_t MultiCoreMatmulGetTmpBufSizeV2(const TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes);
int32_t BatchMatmulGetTmpBufSize(const optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes);
int32_t BatchMatmulGetTmpBufSizeV2(const TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& sizes);
