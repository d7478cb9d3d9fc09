// The table of architectures, and the predicates that read it. Every check here is a static_assert.
#include <utility>

#include <fractile/arch/predicates.hpp>
#include <fractile/arch/quant_choice.hpp>
#include <fractile/arch/routes.hpp>

namespace {

using namespace AscendC::Te;
using namespace fractile;
using Modes = EnumSet<QuantMode_t>;

template <uint32_t Version, size_t... Values>
constexpr bool HoldFor(Modes scalar, Modes vector, Modes direct, std::index_sequence<Values...> /*values*/)
{
    return ((IsScalarQuantMode<QuantMode_t{Values}, Version>::value == scalar.Has(QuantMode_t{Values}) &&
             IsVectorQuantMode<QuantMode_t{Values}, Version>::value == vector.Has(QuantMode_t{Values}) &&
             IsDirectQuantMode<QuantMode_t{Values}, Version>::value == direct.Has(QuantMode_t{Values})) &&
            ...);
}

// Whether the three predicates hold for exactly these modes.
template <uint32_t... Versions>
constexpr bool HoldFor(Modes scalar, Modes vector, Modes direct)
{
    return (HoldFor<Versions>(scalar, vector, direct, std::make_index_sequence<VQF322HIF8_PRE_HYBRID + 1>{}) && ...);
}

static_assert(HoldFor<2201>({DEQF16, QF322B8_PRE, REQ8}, {VDEQF16, VQF322B8_PRE, VREQ8}, {F322F16, F322BF16}));
static_assert(HoldFor<3510>({DEQF16, QF322B8_PRE, REQ8, QS322BF16_PRE, QF322F16_PRE, QF322BF16_PRE, QF322FP8_PRE,
                             QF322HIF8_PRE, QF322HIF8_PRE_HYBRID, QF322F32_PRE},
                            {VDEQF16, VQF322B8_PRE, VREQ8, VQS322BF16_PRE, VQF322F16_PRE, VQF322BF16_PRE, VQF322FP8_PRE,
                             VQF322HIF8_PRE, VQF322HIF8_PRE_HYBRID, VQF322F32_PRE},
                            {F322F16, F322BF16}));
static_assert(HoldFor<0, 1001, 2002, 3002, 3003, 3101, 3102, 3113, 5102>({NoQuant}, {NoQuant}, {NoQuant}));

// This file is compiled once for each value of __NPU_ARCH__, and once with none.
#ifdef __NPU_ARCH__
static_assert(CURRENT_ARCH_VERSION == __NPU_ARCH__ && kTarget.version == __NPU_ARCH__);
#else
static_assert(CURRENT_ARCH_VERSION == 0 && kTarget.version == 3510);
#endif
constexpr bool kIsKnown = CURRENT_ARCH_VERSION == ArchVersion::V2201 || CURRENT_ARCH_VERSION == ArchVersion::V3510;
static_assert(IsScalarQuantMode<REQ8>::value == kIsKnown && IsScalarQuantMode<NoQuant>::value != kIsKnown);
static_assert(IsVectorQuantMode<VREQ8>::value == kIsKnown && IsVectorQuantMode<NoQuant>::value != kIsKnown);
static_assert(IsDirectQuantMode<F322F16>::value == kIsKnown && IsDirectQuantMode<NoQuant>::value != kIsKnown);
static_assert(IsScalarQuantMode<QF322FP8_PRE>::value == (CURRENT_ARCH_VERSION == 3510));
static_assert(IsVectorQuantMode<VQF322FP8_PRE>::value == (CURRENT_ARCH_VERSION == 3510));

static_assert(IsScalarQuantMode_v<REQ8> == kIsKnown && IsVectorQuantMode_v<VREQ8> == kIsKnown);
static_assert(IsDirectQuantMode_v<F322F16, 2201> && !IsDirectQuantMode_v<REQ8, 2201>);
static_assert(IsScalarQuantMode_v<QF322FP8_PRE, 3510> && !IsScalarQuantMode_v<QF322FP8_PRE, 2201>);

static_assert(QuantModeOf<float, float>.mode == NoQuant && QuantModeOf<float, float>.WhyNot()[0] == 0);
static_assert(QuantModeOf<float, half, QuantKind::None, 2201>.mode == F322F16);
static_assert(QuantModeOf<int32_t, uint8_t, QuantKind::Vector, 2201>.mode == VREQ8);
static_assert(QuantModeOf<float, hifloat8_t, QuantKind::Scalar, 3510, true>.mode == QF322HIF8_PRE_HYBRID);
static_assert(QuantModeOf<float, half, QuantKind::Scalar, 3510, true>.obstacle == QuantObstacle::Hybrid);
static_assert(QuantModeOf<int32_t, bfloat16_t, QuantKind::Scalar, 2201>.obstacle == QuantObstacle::NotOnChip);
static_assert(QuantModeOf<int32_t, half>.obstacle == QuantObstacle::NeedsQuant);
static_assert(QuantModeOf<int32_t, int32_t, QuantKind::Scalar>.obstacle == QuantObstacle::TakesNoQuant);
static_assert(QuantModeOf<int32_t, float>.obstacle == QuantObstacle::TypePair);
static_assert(QuantModeOf<half, half>.obstacle == QuantObstacle::NotASum && QuantModeOf<half, half>.WhyNot()[0] != 0);
static_assert(HasQuantMode_v<int32_t, bfloat16_t, QuantKind::Scalar> == (kTarget.version == 3510));

// In KiB: L1, L0A and L0B, L0C, UB, and the bias table.
constexpr bool HasSizes(uint32_t version, uint32_t l1, uint32_t l0, uint32_t l0c, uint32_t ub, uint32_t bias)
{
    const Architecture& architecture = ArchitectureOf(version);
    return architecture.BytesOf(Space::L1) == l1 * 1024 && architecture.BytesOf(Space::L0A) == l0 * 1024 &&
           architecture.BytesOf(Space::L0B) == l0 * 1024 && architecture.BytesOf(Space::L0C) == l0c * 1024 &&
           architecture.BytesOf(Space::UB) == ub * 1024 && architecture.BytesOf(Space::Bias) == bias * 1024 &&
           architecture.RunsKernels() == (version == 2201 || version == 3510);
}
static_assert(HasSizes(1001, 1024, 64, 256, 256, 0) && HasSizes(2002, 1024, 64, 256, 256, 0));
static_assert(HasSizes(2201, 512, 64, 128, 192, 1) && HasSizes(3002, 1024, 64, 128, 248, 1));
static_assert(HasSizes(3003, 1024, 64, 128, 128, 1) && HasSizes(3101, 512, 64, 256, 256, 4));
static_assert(HasSizes(3102, 1024, 64, 128, 256, 0) && HasSizes(3113, 512, 32, 64, 128, 1));
static_assert(HasSizes(3510, 512, 64, 256, 256, 4) && HasSizes(5102, 1024, 64, 256, 248, 0));
static_assert(IsArchitecture(2201) && !IsArchitecture(2210) && !IsArchitecture(0));

constexpr const Architecture& kOlder = ArchitectureOf(2201);
constexpr const Architecture& kNewer = ArchitectureOf(3510);
static_assert(kOlder.l0aFormat == LeftFormat::ZZ && kNewer.l0aFormat == LeftFormat::NZ);
static_assert(kOlder.BytesOf(Space::FixBuffer) == 2048 && kNewer.BytesOf(Space::FixBuffer) == 4096);
static_assert(HasPath(kOlder, Space::GM, Space::UB) && HasPath(kOlder, Space::UB, Space::UB));
static_assert(!HasPath(kOlder, Space::UB, Space::L1) && HasPath(kNewer, Space::UB, Space::L1));
static_assert(!HasPath(kOlder, Space::L1, Space::ScaleB) && HasPath(kNewer, Space::L1, Space::ScaleB));
static_assert(HasElementType(kOlder, DataType::Int4) && !HasElementType(kNewer, DataType::Int4));
static_assert(!HasElementType(kOlder, DataType::Fp4E1M2) && HasElementType(kNewer, DataType::Fp4E1M2));
static_assert(HasElementType(kOlder, DataType::UInt64) && !HasElementType(kOlder, DataType::Fp8E8M0));

} // namespace
