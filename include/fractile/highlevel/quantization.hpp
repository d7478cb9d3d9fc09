// Quantising (x * scale + offset), dequantising (x * scale) and anti-quantising ((x + offset) * scale).
#pragma once

#include <fractile/highlevel/element_types.hpp>
#include <fractile/highlevel/quantization_params.hpp>
#include <fractile/highlevel/scratch.hpp>

namespace fractile::highlevel::networks {

// Which elements share a scale, in the order of QuantizePolicy.
enum class Sharing : int32_t { PerTensor, PerChannel, PerToken, PerGroup };

// A scale or an offset.
struct QuantFactor {
    enum class Kind : uint8_t { Absent, Number, Tensor };

    Kind kind = Kind::Absent;
    float number = 0;
    View tensor = {};
    const AscendC::ShapeInfo* shapeInfo = nullptr; // if the kernel has called SetShapeInfo on the tensor
};

template <class Argument>
QuantFactor FactorOf(const Argument& argument)
{
    if constexpr (classic::kIsLocalTensor<Argument>) {
        return {QuantFactor::Kind::Tensor, 0, argument.Untyped(), argument.ShapeIfNoted()};
    } else {
        return {QuantFactor::Kind::Number, static_cast<float>(argument)};
    }
}

// A count that a call may leave out, to mean the whole tensor.
struct OptionalCount {
    OptionalCount() = default;
    OptionalCount(uint32_t count) : value(count), isGiven(true) {}

    int64_t Or(uint64_t whole) const { return static_cast<int64_t>(isGiven ? value : whole); }

    uint32_t value = 0;
    bool isGiven = false;
};

struct QuantCounts {
    OptionalCount elements;
    OptionalCount scales = {};
    OptionalCount offsets = {};
};

// The shape that a call with a policy is given. Those calls work in registers, and use no scratch space.
struct QuantMatrix {
    const char* call;
    uint32_t m;
    uint32_t n;
    uint32_t groupSize;
    int32_t groupAxis;
    OptionalCount elements = {};
};

struct QuantOperands {
    View dst;
    View src;
    QuantFactor scale;
    QuantFactor offset = {};
};

FRACTILE_VECTOR_WORK void RunQuantElements(const QuantOperands& operands, Scratch scratch, QuantCounts counts,
                                           const AscendC::AscendQuantConfig& config);
FRACTILE_VECTOR_WORK void RunQuantMatrix(const QuantOperands& operands, const QuantMatrix& matrix, Sharing sharing,
                                         AscendC::RoundMode mode, bool mayBeInPlace);
FRACTILE_VECTOR_WORK void RunDequantElements(const View& dst, const View& src, const QuantFactor& scale,
                                             Scratch scratch, OptionalCount count);
FRACTILE_VECTOR_WORK void RunDequantRows(const View& dst, const View& src, const QuantFactor& scale, Scratch scratch,
                                         AscendC::DequantParams params, AscendC::DeQuantMode mode);
FRACTILE_VECTOR_WORK void RunAntiQuantAlongK(const QuantOperands& operands, Scratch scratch, uint32_t k,
                                             bool isTransposed, const AscendC::AntiQuantShapeInfo& shapes);

// Dequantising is this with no offset.
FRACTILE_VECTOR_WORK void RunAntiQuantMatrix(const QuantOperands& operands, const QuantMatrix& matrix, Sharing sharing);

template <class Element>
inline constexpr bool kIsFp4 = kIsAmong<Element, fp4x2_e2m1_t, fp4x2_e1m2_t>;

template <class Element>
inline constexpr bool kIsQuantisedByte = kIsAmong<Element, int8_t, fp8_e4m3fn_t, fp8_e5m2_t, hifloat8_t>;

// The type of a tensor's elements, or of a number.
template <class Argument>
using FactorType =
    std::conditional_t<classic::kIsLocalTensor<Argument>, typename classic::ElementsOf<Argument>::Type, Argument>;

template <class Policy, Policy policy>
constexpr Sharing SharingOfPolicy()
{
    static_assert(policy == Policy::PER_TOKEN || policy == Policy::PER_GROUP,
                  "a quantiser with a config and a policy: the policy must be PER_TOKEN or PER_GROUP");
    return policy == Policy::PER_TOKEN ? Sharing::PerToken : Sharing::PerGroup;
}

template <class Dst, class Scale>
QuantFactor CheckedDequantScale(const Scale& scale)
{
    static_assert(std::is_same_v<Dst, half>
                      ? std::is_same_v<Scale, AscendC::LocalTensor<uint64_t>>
                      : kIsAmong<Dst, bfloat16_t, float> && kIsAmong<FactorType<Scale>, bfloat16_t, float>,
                  "dequantising by tensor or channel: dst and the scale must each be of bfloat16_t or float, or else "
                  "dst of half and the scale a tensor of uint64_t");
    return FactorOf(scale);
}

inline namespace FRACTILE_ARCH_NAMESPACE {

// Every call with a policy comes here, so this is also where its chip and the form of its scale are checked.
template <Sharing sharing, bool kHasOffset, class Scale, class Offset>
QuantFactor CheckedOffset(const Offset& offset)
{
    static_assert(classic::kIsBuiltOnRegisters<Scale>,
                  "only 3510 has Quantize, Dequantize, AntiQuantize, and scales for tokens and groups; on 2201 use "
                  "AscendQuant, AscendDequant or AscendAntiQuant, by tensor or by channel");
    static_assert(classic::kIsLocalTensor<Scale> == (sharing != Sharing::PerTensor),
                  "a quantiser: the scale must be a number for PER_TENSOR, and otherwise a LocalTensor");
    if constexpr (kHasOffset) {
        static_assert(!classic::kIsLocalTensor<Offset> || std::is_same_v<Offset, Scale>,
                      "a quantiser: an offset that is a tensor must have the type of the scale");
        return FactorOf(offset);
    } else {
        return {};
    }
}

template <class Dst, class Src, class Scale, class Offset>
void QuantiseElements(const AscendC::LocalTensor<Dst>& dst, const AscendC::LocalTensor<Src>& src, Scratch scratch,
                      const Scale& scale, const Offset& offset, const QuantCounts& counts,
                      const AscendC::AscendQuantConfig& config)
{
    static_assert(classic::kIsBuiltOnRegisters<Src> ? kIsQuantisedByte<Dst> && kIsWideFloat<Src>
                                                    : std::is_same_v<Dst, int8_t> && kIsHalfOrFloat<Src>,
                  "AscendQuant: src must be of half or float, and dst of int8_t; 3510 also takes bfloat16_t, and gives "
                  "the 8-bit floats");
    RunQuantElements({dst.Untyped(), src.Untyped(), FactorOf(scale), FactorOf(offset)}, scratch, counts, config);
}

template <Sharing sharing, bool kHasOffset, class Dst, class Src, class Scale, class Offset>
void QuantiseMatrix(const AscendC::LocalTensor<Dst>& dst, const AscendC::LocalTensor<Src>& src, const Scale& scale,
                    const Offset& offset, const QuantMatrix& matrix, AscendC::RoundMode mode, bool mayBeInPlace)
{
    static_assert(kIsWideFloat<Src> && kIsAmong<FactorType<Scale>, Src, float>,
                  "quantising: src must be of half, bfloat16_t or float, and the scale of the same type or float");
    static_assert(kIsQuantisedByte<Dst> || (kIsFp4<Dst> && sharing == Sharing::PerGroup),
                  "quantising: dst must be of int8_t or an 8-bit float, or for PER_GROUP a 4-bit float");
    constexpr bool kAddsOffset = kHasOffset && !kIsFp4<Dst>;
    RunQuantMatrix({dst.Untyped(), src.Untyped(), FactorOf(scale), CheckedOffset<sharing, kAddsOffset, Scale>(offset)},
                   matrix, sharing, mode, mayBeInPlace);
}

template <Sharing sharing, bool kHasOffset, class Dst, class Src, class Scale>
void DequantiseMatrix(const AscendC::LocalTensor<Dst>& dst, const AscendC::LocalTensor<Src>& src, const Scale& scale,
                      const QuantMatrix& matrix)
{
    static_assert(!kHasOffset, "dequantising has no offset; hasOffset must be false");
    QuantOperands operands = {dst.Untyped(), src.Untyped(), FactorOf(scale), CheckedOffset<sharing, false, Scale>(0)};
    if constexpr (sharing == Sharing::PerTensor || sharing == Sharing::PerChannel) {
        static_assert(std::is_same_v<Src, int32_t>, "dequantising by tensor or channel: src must be of int32_t");
        operands.scale = CheckedDequantScale<Dst>(scale);
    } else {
        static_assert(kIsAmong<Src, int32_t, float> && kIsWideFloat<Dst> && kIsAmong<FactorType<Scale>, Dst, float>,
                      "dequantising by token or group: src must be of int32_t or float, dst of half, bfloat16_t or "
                      "float, and the scale of dst's type or float");
    }
    RunAntiQuantMatrix(operands, matrix, sharing);
}

template <class Dst, class Src, class Scale>
void AntiQuantiseAlongK(const AscendC::LocalTensor<Dst>& dst, const AscendC::LocalTensor<Src>& src, const Scale& scale,
                        const QuantFactor& offset, Scratch scratch, uint32_t k, bool isTransposed,
                        const AscendC::AntiQuantShapeInfo& shapes)
{
    constexpr bool isMx = std::is_same_v<FactorType<Scale>, fp8_e8m0_t>;
    static_assert(kIsAmong<Dst, half, bfloat16_t>, "AscendAntiQuant: dst must be of half or bfloat16_t");
    static_assert(classic::kIsBuiltOnRegisters<Src> ? (isMx ? kIsFp4<Src> : kIsQuantisedByte<Src>)
                                                    : !isMx && kIsAmong<Src, int8_t, int4b_t>,
                  "AscendAntiQuant: on 2201 src must be of int8_t or int4b_t; on 3510 of int8_t or an 8-bit float, or "
                  "of a 4-bit float with a scale of fp8_e8m0_t");
    RunAntiQuantAlongK({dst.Untyped(), src.Untyped(), FactorOf(scale), offset}, scratch, k, isTransposed, shapes);
}

template <Sharing sharing, bool kHasOffset, class Dst, class Src, class Scale, class Offset>
void AntiQuantiseMatrix(const AscendC::LocalTensor<Dst>& dst, const AscendC::LocalTensor<Src>& src, const Scale& scale,
                        const Offset& offset, const QuantMatrix& matrix)
{
    using Number = FactorType<Scale>;
    if constexpr (kIsFp4<Src>) {
        static_assert(sharing == Sharing::PerGroup && std::is_same_v<Number, fp8_e8m0_t> &&
                          kIsAmong<Dst, half, bfloat16_t>,
                      "anti-quantising a 4-bit float: the policy must be PER_GROUP, the scale of fp8_e8m0_t, and dst "
                      "of half or bfloat16_t");
    } else if constexpr (sharing == Sharing::PerTensor || sharing == Sharing::PerChannel) {
        static_assert(kIsQuantisedByte<Src> && kIsAmong<Dst, half, bfloat16_t> && std::is_same_v<Number, Dst>,
                      "anti-quantising by tensor or channel: src must be of int8_t or an 8-bit float, and dst and the "
                      "scale both of half or both of bfloat16_t");
    } else {
        static_assert(kIsQuantisedByte<Src> && kIsWideFloat<Dst> && kIsAmong<Number, Dst, float>,
                      "anti-quantising by token or group: src must be of int8_t or an 8-bit float, dst of half, "
                      "bfloat16_t or float, and the scale of dst's type or float");
    }
    constexpr bool kAddsOffset = kHasOffset && !kIsFp4<Src>;
    RunAntiQuantMatrix(
        {dst.Untyped(), src.Untyped(), FactorOf(scale), CheckedOffset<sharing, kAddsOffset, Scale>(offset)}, matrix,
        sharing);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::highlevel::networks

namespace AscendC {
inline namespace FRACTILE_ARCH_NAMESPACE {

#define FRACTILE_CALLS "quantization_calls.def"
#include <fractile/highlevel/with_and_without_scratch.def>

template <class InputDataType, class OutputDataType, bool isTranspose>
void AscendAntiQuant(const LocalTensor<OutputDataType>& dst, const LocalTensor<InputDataType>& src,
                     const LocalTensor<OutputDataType>& scale, const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t k,
                     const AntiQuantShapeInfo& shapeInfo = {})
{
    fractile::highlevel::networks::AntiQuantiseAlongK(dst, src, scale, {}, sharedTmpBuffer, k, isTranspose, shapeInfo);
}

template <class InputDataType, class OutputDataType, bool isTranspose>
void AscendAntiQuant(const LocalTensor<OutputDataType>& dst, const LocalTensor<InputDataType>& src,
                     OutputDataType scale, const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t k,
                     const AntiQuantShapeInfo& shapeInfo = {})
{
    fractile::highlevel::networks::AntiQuantiseAlongK(dst, src, scale, {}, sharedTmpBuffer, k, isTranspose, shapeInfo);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC
