// The setters of the vendor's host classes, which fill in a request to the planner.
#include <fractile/tiling/host_planner.hpp>

#include <algorithm>
#include <initializer_list>
#include <map>

#include <fmt/format.h>

#include "lower/tiling/planner.hpp"
#include "lower/tiling/rejected.hpp"

namespace {

namespace host = matmul_tiling;
using fractile::DataType;
using fractile::kChoose;
using fractile::RejectedOnHost;

// As many as a launch can have blocks, twice over for vector cores.
constexpr int32_t kMostCores = 2 * UINT16_MAX;

enum class MayChoose : bool { No, Yes }; // whether an argument may be -1, which leaves it to the planner

// Whether each value is positive and a multiple of `unit`. If not, it says so.
bool AreExtents(const char* call, std::initializer_list<int32_t> values, MayChoose mayChoose, int32_t unit = 1)
{
    const auto* bad = std::ranges::find_if(values, [&](int32_t value) {
        return !(value > 0 && value % unit == 0) && !(mayChoose == MayChoose::Yes && value == kChoose);
    });
    if (bad != values.end()) {
        RejectedOnHost(call, fmt::format("got {}; each argument must be {}{}", *bad,
                                         unit == 1 ? "positive" : fmt::format("a positive multiple of {}", unit),
                                         mayChoose == MayChoose::Yes ? ", or -1 to leave it open" : ""));
    }
    return bad == values.end();
}

// Whether `value` is one of the enum's names, the last of which is `last`. If not, it says so.
template <class Enum>
bool IsNamed(const char* call, const char* what, Enum value, Enum last)
{
    const bool named = value >= Enum{} && value <= last;
    if (!named) {
        RejectedOnHost(call, fmt::format("{} is no {}", static_cast<int32_t>(value), what));
    }
    return named;
}

bool IsPlacement(const char* call, host::TPosition position, host::CubeFormat format)
{
    return IsNamed(call, "TPosition", position, host::TPosition::TSCM) &&
           IsNamed(call, "CubeFormat", format, host::CubeFormat::COLUMN_MAJOR);
}

int32_t SetType(const char* call, fractile::OperandType& operand, host::TPosition position, host::CubeFormat format,
                host::DataType type, bool transposed)
{
    using enum host::DataType;
    static const std::map<host::DataType, DataType> types = {
        {DT_FLOAT, DataType::Float},         {DT_FLOAT16, DataType::Half},
        {DT_INT8, DataType::Int8},           {DT_INT32, DataType::Int32},
        {DT_UINT8, DataType::UInt8},         {DT_BF16, DataType::BFloat16},
        {DT_INT4, DataType::Int4},           {DT_BFLOAT16, DataType::BFloat16},
        {DT_HIFLOAT8, DataType::HiFloat8},   {DT_FLOAT8_E4M3FN, DataType::Fp8E4M3},
        {DT_FLOAT8_E5M2, DataType::Fp8E5M2}, {DT_FLOAT4_E2M1, DataType::Fp4E2M1},
        {DT_FLOAT4_E1M2, DataType::Fp4E1M2}};
    if (!IsPlacement(call, position, format)) {
        return -1;
    }
    if (!types.contains(type)) {
        return RejectedOnHost(call, fmt::format("{} is no DataType that Matmul takes", static_cast<int32_t>(type)));
    }
    operand.type = types.at(type);
    operand.position = static_cast<AscendC::TPosition>(position);
    operand.format = static_cast<CubeFormat>(format);
    operand.transposed = transposed;
    return 0;
}

int32_t SetScaleType(const char* call, fractile::OperandType& operand, host::TPosition position,
                     host::CubeFormat format, bool transposed)
{
    if (!IsPlacement(call, position, format)) {
        return -1;
    }
    operand.scaled = true;
    operand.scalePosition = static_cast<AscendC::TPosition>(position);
    operand.scaleFormat = static_cast<CubeFormat>(format);
    operand.scaleTransposed = transposed;
    return 0;
}

int32_t SetFields(const char* call, TCubeTiling& tiling, std::initializer_list<fractile::TilingField> fields,
                  std::initializer_list<int32_t> values, MayChoose mayChoose = MayChoose::No)
{
    if (!AreExtents(call, values, mayChoose)) {
        return -1;
    }
    const int32_t* value = values.begin();
    for (const fractile::TilingField field : fields) {
        tiling.*field = std::max(*value++, 0); // in a request, a field of 0 is left to the planner
    }
    return 0;
}

int32_t SetExtents(const char* call, fractile::Extents& extents, fractile::Extents values, int32_t unit = 1)
{
    if (!AreExtents(call, {values.m, values.n, values.k}, MayChoose::Yes, unit)) {
        return -1;
    }
    extents = values;
    return 0;
}

// A range whose least exceeds its most is refused.
int32_t SetRange(const char* call, fractile::Extents& most, fractile::Extents& least, fractile::Extents upper,
                 fractile::Extents lower)
{
    if (!AreExtents(call, {upper.m, upper.n, upper.k, lower.m, lower.n, lower.k}, MayChoose::Yes)) {
        return -1;
    }
    for (const auto& [high, low] : {std::pair{upper.m, lower.m}, {upper.n, lower.n}, {upper.k, lower.k}}) {
        if (high != kChoose && high < low) {
            return RejectedOnHost(
                call, fmt::format("got at most {} and at least {}; the three maxima come first", high, low));
        }
    }
    most = upper;
    least = lower;
    return 0;
}

} // namespace

namespace matmul_tiling {

using T = ::TCubeTiling;

MatmulApiTilingBase::MatmulApiTilingBase(const fractile::Architecture& architecture)
    : request_(new fractile::PlanRequest)
{
    fractile::TilingCase& product = request_->product;
    product.architecture = architecture.version;
    product.coreCount = 1;
    product.a.type = product.b.type = fractile::DataType::Half;
    product.config = CFG_MDL;
}

// An unknown chip has the number 0, for which GetTiling finds no plan.
MatmulApiTilingBase::MatmulApiTilingBase(const PlatformInfo& platform) : MatmulApiTilingBase(fractile::kTarget)
{
    using fractile::Space;
    const auto* chip = std::ranges::find(fractile::kArchitectures, platform.socVersion, [](const auto& architecture) {
        return platform_ascendc::PlatformAscendC(architecture).GetSocVersion();
    });
    const bool known = chip != std::end(fractile::kArchitectures) &&
                       platform.socVersion != platform_ascendc::SocVersion::RESERVED_VERSION;
    request_->product.architecture = known ? chip->version : 0;
    for (const auto& [space, bytes] : {std::pair{Space::L1, platform.l1Size},
                                       {Space::L0C, platform.l0CSize},
                                       {Space::UB, platform.ubSize},
                                       {Space::L0A, platform.l0ASize},
                                       {Space::L0B, platform.l0BSize}}) {
        request_->chipBytes[static_cast<size_t>(space)] = static_cast<int64_t>(std::min<uint64_t>(bytes, INT32_MAX));
    }
}

MatmulApiTilingBase::MatmulApiTilingBase(const MatmulApiTilingBase& other)
    : request_(new fractile::PlanRequest(*other.request_)), planned_(other.planned_)
{
}

MatmulApiTilingBase& MatmulApiTilingBase::operator=(const MatmulApiTilingBase& other)
{
    if (this != &other) {
        *request_ = *other.request_;
        planned_ = other.planned_;
    }
    return *this;
}

MatmulApiTilingBase::~MatmulApiTilingBase() { delete request_; }

int32_t MatmulApiTilingBase::SetAType(TPosition position, CubeFormat format, DataType type, bool transposed)
{
    return SetType("SetAType", request_->product.a, position, format, type, transposed);
}

int32_t MatmulApiTilingBase::SetBType(TPosition position, CubeFormat format, DataType type, bool transposed)
{
    return SetType("SetBType", request_->product.b, position, format, type, transposed);
}

int32_t MatmulApiTilingBase::SetCType(TPosition position, CubeFormat format, DataType type)
{
    return SetType("SetCType", request_->product.c, position, format, type, false);
}

int32_t MatmulApiTilingBase::SetBiasType(TPosition position, CubeFormat format, DataType type)
{
    return SetType("SetBiasType", request_->product.bias, position, format, type, false);
}

int32_t MatmulApiTilingBase::SetScaleAType(TPosition position, CubeFormat format, bool transposed)
{
    return SetScaleType("SetScaleAType", request_->product.a, position, format, transposed);
}

int32_t MatmulApiTilingBase::SetScaleBType(TPosition position, CubeFormat format, bool transposed)
{
    return SetScaleType("SetScaleBType", request_->product.b, position, format, transposed);
}

int32_t MatmulApiTilingBase::SetMadType(MatrixMadType type)
{
    if (!IsNamed("SetMadType", "MatrixMadType", type, MatrixMadType::MXMODE)) {
        return -1;
    }
    if (type == MatrixMadType::HF32) {
        return RejectedOnHost("SetMadType", "a tiling cannot turn HF32 on; call SetHF32 in the kernel");
    }
    request_->product.a.scaled = request_->product.b.scaled = type == MatrixMadType::MXMODE;
    return 0;
}

// Every plan that quantises leaves room for a vector of parameters.
int32_t MatmulApiTilingBase::SetDequantType(DequantType type)
{
    return IsNamed("SetDequantType", "DequantType", type, DequantType::TENSOR) ? 0 : -1;
}

int32_t MatmulApiTilingBase::SetSparse(bool sparse)
{
    request_->product.b.sparse = sparse;
    return 0;
}

int32_t MatmulApiTilingBase::EnableBias(bool enable)
{
    request_->product.tiling.isBias = enable ? 1 : 0;
    return 0;
}

int32_t MatmulApiTilingBase::SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb)
{
    return SetFields("SetOrgShape", request_->product.tiling, {&T::M, &T::N, &T::Ka, &T::Kb}, {m, n, ka, kb},
                     MayChoose::Yes);
}

int32_t MatmulApiTilingBase::SetShape(int32_t m, int32_t n, int32_t k)
{
    return SetExtents("SetShape", request_->shape, {m, n, k});
}

int32_t MatmulApiTilingBase::SetFixSplit(int32_t baseM, int32_t baseN, int32_t baseK)
{
    return SetExtents("SetFixSplit", request_->tile, {baseM, baseN, baseK}, fractile::kFractalLines);
}

int32_t MatmulApiTilingBase::SetSplitRange(int32_t mostM, int32_t mostN, int32_t mostK, int32_t leastM, int32_t leastN,
                                           int32_t leastK)
{
    return SetRange("SetSplitRange", request_->mostTile, request_->leastTile, {mostM, mostN, mostK},
                    {leastM, leastN, leastK});
}

// True only permits a second buffer. No plan has one for the bias, nor for C unless its schedule needs one.
int32_t MatmulApiTilingBase::SetDoubleBuffer(bool a, bool b, bool /*c*/, bool /*bias*/, bool /*toFractals*/,
                                             bool /*toRows*/)
{
    request_->mostBuffersOfA = a ? 2 : 1;
    request_->mostBuffersOfB = b ? 2 : 1;
    return 0;
}

int32_t MatmulApiTilingBase::SetTraverse(MatrixTraverse traverse)
{
    if (!IsNamed("SetTraverse", "MatrixTraverse", traverse, MatrixTraverse::FIRSTN)) {
        return -1;
    }
    request_->product.tiling.iterateOrder = traverse == MatrixTraverse::FIRSTN ? 1 : 0;
    return 0;
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1Bytes, int32_t l0cBytes, int32_t ubBytes, int32_t btBytes)
{
    if (const int32_t least = std::min({l1Bytes, l0cBytes, ubBytes, btBytes}); least < kChoose) {
        return RejectedOnHost("SetBufferSpace",
                              fmt::format("got {}; each argument must be a size, or -1 for all", least));
    }
    request_->l1Limit = l1Bytes;
    request_->l0cLimit = l0cBytes;
    request_->ubLimit = ubBytes;
    request_->biasLimit = btBytes;
    return 0;
}

int32_t MatmulApiTilingBase::SetMatmulConfigParams(const MatmulConfigParams& parameters)
{
    const char* call = "SetMatmulConfigParams";
    if (!IsNamed(call, "template; 0 is Norm and 1 is MDL", parameters.mmConfigType, 1) ||
        !IsNamed(call, "ScheduleType", parameters.scheduleType, ScheduleType::N_BUFFER_33) ||
        (parameters.traverse != MatrixTraverse::NOSET && SetTraverse(parameters.traverse) != 0)) {
        return -1;
    }
    fractile::TilingCase& product = request_->product;
    product.config = parameters.mmConfigType == 0 ? CFG_NORM : CFG_MDL;
    product.config.enableL1CacheUB = parameters.enableL1CacheUB;
    product.config.enVecND2NZ = parameters.enVecND2NZ;
    if (parameters.scheduleType == ScheduleType::OUTER_PRODUCT) {
        product.config.scheduleType = ::ScheduleType::OUTER_PRODUCT;
    }
    const bool nBuffer = parameters.scheduleType == ScheduleType::N_BUFFER_33;
    product.policy = nBuffer ? fractile::PolicyKind::NBuffer33 : fractile::PolicyKind::Default;
    return 0;
}

int32_t MatmulApiTilingBase::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
{
    return SetFields("SetALayout", request_->product.tiling,
                     {&T::ALayoutInfoB, &T::ALayoutInfoS, &T::ALayoutInfoN, &T::ALayoutInfoG, &T::ALayoutInfoD},
                     {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
{
    return SetFields("SetBLayout", request_->product.tiling,
                     {&T::BLayoutInfoB, &T::BLayoutInfoS, &T::BLayoutInfoN, &T::BLayoutInfoG, &T::BLayoutInfoD},
                     {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
{
    return SetFields("SetCLayout", request_->product.tiling,
                     {&T::CLayoutInfoB, &T::CLayoutInfoS1, &T::CLayoutInfoN, &T::CLayoutInfoG, &T::CLayoutInfoS2},
                     {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetBatchNum(int32_t count)
{
    return SetFields("SetBatchNum", request_->product.tiling, {&T::BatchNum}, {count});
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k)
{
    if (!AreExtents("SetBatchInfoForNormal", {batchA, batchB, m, n, k}, MayChoose::No)) {
        return -1;
    }
    const int32_t products = std::max(batchA, batchB);
    SetALayout(batchA, m, 1, 1, k);
    SetBLayout(batchB, n, 1, 1, k);
    SetCLayout(products, m, 1, 1, n);
    return SetBatchNum(products);
}

} // namespace matmul_tiling

namespace fractile::detail {

int32_t MultiCorePlanner::SetDim(int32_t cores)
{
    if (cores == kChoose) {
        const uint32_t chip = request_->product.architecture;
        cores = static_cast<int32_t>(std::max(IsArchitecture(chip) ? ArchitectureOf(chip).cubeCores : 0, 1U));
    }
    if (cores < 1 || cores > kMostCores) {
        return RejectedOnHost("SetDim", fmt::format("got {}; the number of cores must be 1 to {}", cores, kMostCores));
    }
    request_->product.coreCount = cores;
    return 0;
}

int32_t MultiCorePlanner::SetSingleShape(int32_t m, int32_t n, int32_t k)
{
    return SetExtents("SetSingleShape", request_->block, {m, n, k});
}

int32_t MultiCorePlanner::SetSingleRange(int32_t mostM, int32_t mostN, int32_t mostK, int32_t leastM, int32_t leastN,
                                         int32_t leastK)
{
    return SetRange("SetSingleRange", request_->mostBlock, request_->leastBlock, {mostM, mostN, mostK},
                    {leastM, leastN, leastK});
}

int32_t MultiCorePlanner::SetAlignSplit(int32_t m, int32_t n, int32_t k)
{
    const auto unit = [](int32_t given) { return given == 0 ? kChoose : given; };
    return SetExtents("SetAlignSplit", request_->blockUnit, {unit(m), unit(n), unit(k)});
}

int32_t MultiCorePlanner::EnableMultiCoreSplitK(bool enable)
{
    request_->splitK = enable;
    return 0;
}

} // namespace fractile::detail
