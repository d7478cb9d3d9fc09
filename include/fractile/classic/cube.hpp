// The classic Mmad and Fixpipe. They do nothing on a vector core.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/arch/cube_types.hpp>
#include <fractile/arch/target.hpp>
#include <fractile/classic/cube_params.hpp>
#include <fractile/classic/tensors.hpp>

namespace fractile::classic {

// Either parameter struct of Fixpipe, in the units of the newer one.
struct CopyOut {
    AscendC::FixpipeConfig config;
    AscendC::FixpipeParamsArch3510<AscendC::CO2Layout::NZ> fields;
    AscendC::Nz2DnParams matrices = {1, 0, 0, 1}; // one matrix, with consecutive rows
};

template <AscendC::CO2Layout format>
CopyOut CopyOutOf(const AscendC::FixpipeConfig& config, const AscendC::FixpipeParamsArch3510<format>& params)
{
    CopyOut copy{config, {params.nSize, params.mSize, params.srcStride, params.dstStride}};
    copy.fields.preReluMode = params.preReluMode;
    copy.fields.preClipReluMode = params.preClipReluMode;
    copy.fields.quantPre = params.quantPre;
    copy.fields.deqScalar = params.deqScalar;
    copy.fields.reluEn = params.reluEn;
    copy.fields.unitFlag = params.unitFlag;
    copy.fields.dualDstCtl = params.dualDstCtl;
    copy.fields.subBlockId = params.subBlockId;
    copy.fields.isChannelSplit = params.isChannelSplit;
    if constexpr (format == AscendC::CO2Layout::ROW_MAJOR) {
        copy.matrices = {params.params.ndNum, params.params.srcNdStride, params.params.dstNdStride, 1};
    } else if constexpr (format == AscendC::CO2Layout::COLUMN_MAJOR) {
        copy.matrices = params.params;
    }
    return copy;
}

enum class Factors : uint8_t { Plain, Scaled, SparseRight };

// `bias` and `quant` are null where the call has none.
FRACTILE_CUBE_WORK void Multiply(const char* call, Factors factors, const View& dst, const View& left,
                                 const View& right, const View* bias, const AscendC::MmadParams& params);
FRACTILE_CUBE_WORK void CopySums(const View& dst, const View& src, const View* quant, const CopyOut& copy);
FRACTILE_CUBE_WORK void CopySumsV220(const View& dst, const View& src, const View* quant,
                                     const AscendC::FixpipeConfig& config, const AscendC::FixpipeParamsV220& params);
FRACTILE_CUBE_WORK void CopySumsByRegisters(const View& dst, const View& src,
                                            const AscendC::DataCopyCO12DstParams& params);
FRACTILE_KEEP_CALL_SITE void UseQuantParameters(const View& parameters, bool clearsUnitFlags);

// A tensor of one of these types stands for data with scales.
template <class Element>
inline constexpr bool kImpliesScales =
    std::is_same_v<Element, mx_fp8_e4m3_t> || std::is_same_v<Element, mx_fp8_e5m2_t> ||
    std::is_same_v<Element, fp4x2_e2m1_t> || std::is_same_v<Element, fp4x2_e1m2_t>;

constexpr Factors FactorsFor(bool scaled) { return scaled ? Factors::Scaled : Factors::Plain; }

template <uint32_t version, bool scaled, class Sum, class Left, class Right, class Bias = void>
constexpr void RequireProduct()
{
    constexpr DataType left = kDataTypeOf<Left>;
    constexpr bool hasBias = !std::is_void_v<Bias>;
    if constexpr (!CanMultiply(ArchitectureOf(version), left, kDataTypeOf<Right>, scaled)) {
        static_assert(!scaled, "MmadMx: fm and filter must both hold fp8 or both fp4, and it exists on 3510 only");
        static_assert(scaled, "Mmad: fm and filter must both hold int8_t, half, bfloat16_t or float; on 2201 also "
                              "int4b_t; on 3510 also fp8, fp4 or hifloat8_t");
    } else if constexpr (hasBias && left == DataType::Int4) {
        static_assert(!hasBias, "Mmad: a product of int4b_t takes no bias");
    } else {
        static_assert(kDataTypeOf<Sum> == AccumulatorOf(left) && (!hasBias || std::is_same_v<Bias, Sum>),
                      "Mmad: dst and bias must hold int32_t for a product of integers, and float for any other");
    }
}

constexpr bool HasConversion(const Architecture& architecture, DataType src, DataType dst)
{
    return HasQuantMode(architecture, QuantModeFor(src, dst, QuantKind::None)) ||
           HasQuantMode(architecture, QuantModeFor(src, dst, QuantKind::Scalar));
}

template <uint32_t version, class Dst, class Sum, const AscendC::FixpipeConfig& config, bool newerParams>
constexpr void RequireCopyOut()
{
    if constexpr (!ArchitectureOf(version).cube.storesToUb &&
                  (newerParams || config.isToUB || config.format == AscendC::CO2Layout::COLUMN_MAJOR)) {
        static_assert(sizeof(Dst) == 0, "Fixpipe: FixpipeParamsArch3510, isToUB and CFG_COLUMN_MAJOR exist on 3510 "
                                        "only; on 2201 use FixpipeParamsV220 with CFG_ROW_MAJOR or CFG_NZ");
    } else if constexpr (!newerParams && config.format == AscendC::CO2Layout::COLUMN_MAJOR) {
        static_assert(sizeof(Dst) == 0,
                      "Fixpipe: CFG_COLUMN_MAJOR needs FixpipeParamsArch3510<CO2Layout::COLUMN_MAJOR>");
    } else {
        static_assert(
            HasConversion(ArchitectureOf(version), kDataTypeOf<Sum>, kDataTypeOf<Dst>),
            "Fixpipe: int32_t becomes int32_t, half, int8_t or uint8_t, and on 3510 bfloat16_t; float becomes "
            "float, half, bfloat16_t, int8_t or uint8_t, and on 3510 fp8_e4m3fn_t or hifloat8_t");
    }
}

} // namespace fractile::classic

namespace AscendC {

// Where a Fixpipe with a vector mode, but no tensor of parameters, finds them in the fixpipe buffer.
template <class Element, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<Element>& parameters, bool clearsUnitFlags = false)
{
    static_assert(!setRelu, "SetFixPipeConfig: a ReLU slope for each column is not supported; use reluEn");
    fractile::classic::UseQuantParameters(parameters.Untyped(), clearsUnitFlags);
}

// No copy reads the slopes, which may be an empty tensor.
template <class Element>
void SetFixPipeConfig(const LocalTensor<Element>& /*slopes*/, const LocalTensor<Element>& parameters,
                      bool clearsUnitFlags = false)
{
    fractile::classic::UseQuantParameters(parameters.Untyped(), clearsUnitFlags);
}

// These two serve DataCopy out of L0C. `srcStride` counts 16 lines on 2201, and lines on 3510.
inline void SetFixpipePreQuantFlag(uint64_t scalar) { fractile::CurrentCore().quantScalar = scalar; }
inline void SetFixpipeNz2ndFlag(fractile::Field16 matrices, fractile::Field16 srcStride, uint32_t dstStride)
{
    const char* call = "SetFixpipeNz2ndFlag";
    if (fractile::InRange(call, "ndNum", matrices, 0, UINT16_MAX) &&
        (matrices <= 1 || fractile::InRange(call, "srcNdStride", srcStride, 0, UINT16_MAX))) {
        fractile::CurrentCore().ndMatrices = {static_cast<uint64_t>(matrices), dstStride, srcStride};
    }
}

inline namespace FRACTILE_ARCH_NAMESPACE {

template <class Dst, class Sum, template <class> class Destination>
void DataCopy(const Destination<Dst>& dst, const LocalTensor<Sum>& src, const DataCopyCO12DstParams& params)
{
    fractile::classic::RequireCopyOut<fractile::kTarget.version, Dst, Sum, CFG_NZ, false>();
    fractile::classic::CopySumsByRegisters(dst.Untyped(), src.Untyped(), params);
}

template <class Sum, class Left, class Right>
void Mmad(const LocalTensor<Sum>& dst, const LocalTensor<Left>& fm, const LocalTensor<Right>& filter,
          const MmadParams& params)
{
    constexpr bool scaled = fractile::classic::kImpliesScales<Left>;
    fractile::classic::RequireProduct<fractile::kTarget.version, scaled, Sum, Left, Right>();
    fractile::classic::Multiply(scaled ? "MmadMx" : "Mmad", fractile::classic::FactorsFor(scaled), dst.Untyped(),
                                fm.Untyped(), filter.Untyped(), nullptr, params);
}

template <class Sum, class Left, class Right, class Bias>
void Mmad(const LocalTensor<Sum>& dst, const LocalTensor<Left>& fm, const LocalTensor<Right>& filter,
          const LocalTensor<Bias>& bias, const MmadParams& params)
{
    constexpr bool scaled = fractile::classic::kImpliesScales<Left>;
    fractile::classic::RequireProduct<fractile::kTarget.version, scaled, Sum, Left, Right, Bias>();
    fractile::classic::Multiply(scaled ? "MmadMx" : "Mmad", fractile::classic::FactorsFor(scaled), dst.Untyped(),
                                fm.Untyped(), filter.Untyped(), bias.Untyped().AsOptional(), params);
}

// The scales are those that LoadData put behind `fm` and `filter`.
template <class Sum, class Left, class Right>
void MmadMx(const LocalTensor<Sum>& dst, const LocalTensor<Left>& fm, const LocalTensor<Right>& filter,
            const MmadParams& params)
{
    fractile::classic::RequireProduct<fractile::kTarget.version, true, Sum, Left, Right>();
    fractile::classic::Multiply("MmadMx", fractile::classic::Factors::Scaled, dst.Untyped(), fm.Untyped(),
                                filter.Untyped(), nullptr, params);
}

template <class Sum, class Left, class Right, class Bias>
void MmadMx(const LocalTensor<Sum>& dst, const LocalTensor<Left>& fm, const LocalTensor<Right>& filter,
            const LocalTensor<Bias>& bias, const MmadParams& params)
{
    fractile::classic::RequireProduct<fractile::kTarget.version, true, Sum, Left, Right, Bias>();
    fractile::classic::Multiply("MmadMx", fractile::classic::Factors::Scaled, dst.Untyped(), fm.Untyped(),
                                filter.Untyped(), bias.Untyped().AsOptional(), params);
}

// `filter` is what LoadDataWithSparse has loaded: k / 2 rows, for an A of k columns.
template <class Sum = int32_t, class Element = int8_t>
void MmadWithSparse(const LocalTensor<Sum>& dst, const LocalTensor<Element>& fm, const LocalTensor<Element>& filter,
                    const MmadParams& params)
{
    static_assert(fractile::kTarget.cube.multipliesSparse && std::is_same_v<PrimT<Element>, int8_t> &&
                      std::is_same_v<PrimT<Sum>, int32_t>,
                  "MmadWithSparse exists on 2201 only; fm and filter must hold int8_t, and dst int32_t");
    fractile::classic::Multiply("MmadWithSparse", fractile::classic::Factors::SparseRight, dst.Untyped(), fm.Untyped(),
                                filter.Untyped(), nullptr, params);
}

// `dst` is a GlobalTensor, or a LocalTensor in L1 or UB. `quant` lies in L1, and has one parameter for each column.
template <class Dst, class Sum, const FixpipeConfig& config = CFG_ROW_MAJOR, template <class> class Destination>
void Fixpipe(const Destination<Dst>& dst, const LocalTensor<Sum>& src, const FixpipeParamsV220& params)
{
    fractile::classic::RequireCopyOut<fractile::kTarget.version, Dst, Sum, config, false>();
    fractile::classic::CopySumsV220(dst.Untyped(), src.Untyped(), nullptr, config, params);
}

template <class Dst, class Sum, const FixpipeConfig& config = CFG_ROW_MAJOR, class Parameter = uint64_t,
          template <class> class Destination>
void Fixpipe(const Destination<Dst>& dst, const LocalTensor<Sum>& src, const LocalTensor<Parameter>& quant,
             const FixpipeParamsV220& params)
{
    static_assert(std::is_same_v<PrimT<Parameter>, uint64_t>, "Fixpipe: the tensor of parameters must hold uint64_t");
    fractile::classic::RequireCopyOut<fractile::kTarget.version, Dst, Sum, config, false>();
    fractile::classic::CopySumsV220(dst.Untyped(), src.Untyped(), quant.Untyped().AsOptional(), config, params);
}

template <class Dst, class Sum, const FixpipeConfig& config = CFG_ROW_MAJOR, template <class> class Destination>
void Fixpipe(const Destination<Dst>& dst, const LocalTensor<Sum>& src,
             const FixpipeParamsArch3510<config.format>& params)
{
    fractile::classic::RequireCopyOut<fractile::kTarget.version, Dst, Sum, config, true>();
    fractile::classic::CopySums(dst.Untyped(), src.Untyped(), nullptr, fractile::classic::CopyOutOf(config, params));
}

template <class Dst, class Sum, const FixpipeConfig& config = CFG_ROW_MAJOR, template <class> class Destination>
void Fixpipe(const Destination<Dst>& dst, const LocalTensor<Sum>& src, const LocalTensor<uint64_t>& quant,
             const FixpipeParamsArch3510<config.format>& params)
{
    fractile::classic::RequireCopyOut<fractile::kTarget.version, Dst, Sum, config, true>();
    fractile::classic::CopySums(dst.Untyped(), src.Untyped(), quant.Untyped().AsOptional(),
                                fractile::classic::CopyOutOf(config, params));
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC
