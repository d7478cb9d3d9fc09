// The limits on a Matmul object's options, tiling, tensors and batches.
#include "lower/matmul/client/limits.hpp"

#include <algorithm>
#include <array>

#include <fractile/tiling/rules.hpp>

#include "lower/matmul/reject.hpp"
#include "lower/matmul/storage.hpp"
#include "lower/tiling/describe.hpp"

namespace fractile {
namespace {

// No address space holds more, and offsets within it cannot overflow.
constexpr int64_t kLargestMatrixElements = int64_t{1} << 48;

constexpr const char* kInputNames[kMatmulInputCount] = {"A", "B", "ScaleA", "ScaleB"};

// Of the rules that a static tiling gets past, those without which a device reads the wrong data.
constexpr TilingRule kRulesOfLoads[] = {TilingRule::T67, TilingRule::T68, TilingRule::T69,
                                        TilingRule::T71, TilingRule::T74, TilingRule::T77};

bool HasNeededFields(const MatmulContext& context)
{
    using T = TCubeTiling;
    for (const TilingField field :
         {&T::M, &T::N, &T::Ka, &T::Kb, &T::singleCoreM, &T::singleCoreN, &T::singleCoreK, &T::baseM, &T::baseN,
          &T::baseK, &T::depthA1, &T::depthB1, &T::stepM, &T::stepN, &T::stepKa, &T::stepKb}) {
        if (context.Tiling().*field == kUnsetField) {
            return Reject(context,
                          "the tiling is null, and the config does not fix {}; pass a TCubeTiling, or give "
                          "GetMatmulApiTiling both the single-core and the basic shape",
                          NameOf(field));
        }
    }
    return true;
}

bool IsReadable(const MatmulContext& context, MatmulInput input)
{
    const char* name = kInputNames[static_cast<size_t>(input)];
    const BoundTensor& tensor = context.Tensor(input);
    if (!tensor.IsBound()) {
        return Reject(context, "{0} is not set; call SetTensor{0} first", name);
    }
    if (tensor.kind == BoundTensor::Kind::Scalar || context.CallbackFor(input) != nullptr) {
        return true;
    }
    const StoredMatrix matrix = StoredInput(context, input);
    const bool strips = matrix.order == StoredMatrix::Order::Strips;
    if (!strips && tensor.address.space == Space::L1) {
        return Reject(context, "{} is in L1, so its format must be NZ", name);
    }
    if (matrix.pitch * matrix.bits % 8 != 0) {
        return Reject(context, "a stored row of {} has {} 4-bit elements; it must have an even number", name,
                      matrix.pitch);
    }
    const auto storedColumns = [&](int64_t width, int64_t depth) {
        return StoredWindowOf(context, input, {.width = width, .depth = depth}).columns;
    };
    const int64_t tile = storedColumns(context.TileWidth(input), context.Tiling().baseK);
    const int64_t line = strips || tensor.address.space == Space::UB ? kLineBytes * 8 / matrix.bits : 1;
    return tile % line == 0 || storedColumns(context.BlockWidth(input), context.Tiling().singleCoreK) <= tile ||
           Reject(context, "the tiles of {} are {} stored columns wide; as NZ or in UB they must be a multiple of {}",
                  name, tile, line);
}

// The BasicBlock templates take the tile from the config, and have no code for a tail.
bool HasWholeTiles(const MatmulContext& context)
{
    const MatmulConfig& config = context.product.config;
    const TCubeTiling& t = context.Tiling();
    const auto whole = [](int64_t basic, int64_t base, int64_t block) { return basic == base && block % base == 0; };
    return !(config.doBasicBlock || config.doSpecialBasicBlock) ||
           (whole(config.basicM, t.baseM, t.singleCoreM) && whole(config.basicN, t.baseN, t.singleCoreN) &&
            whole(config.basicK, t.baseK, t.singleCoreK)) ||
           Reject(context,
                  "a BasicBlock config needs a block of whole {} x {} x {} tiles, but gets {} x {} x {} in tiles of "
                  "{} x {} x {}; use CFG_NORM",
                  config.basicM, config.basicN, config.basicK, t.singleCoreM, t.singleCoreN, t.singleCoreK, t.baseM,
                  t.baseN, t.baseK);
}

bool IsConvertible(const MatmulContext& context)
{
    const TilingCase& product = context.product;
    const char* from = NameOf(context.SumType());
    const char* to = NameOf(product.c.type);
    if (NeedsQuant(product) && !context.quant.IsBound()) {
        return Reject(context,
                      "sums of {} need a quantisation parameter to become {}; call SetQuantScalar or SetQuantVector "
                      "first",
                      from, to);
    }
    const bool ofByteFloats = BitsOf(product.a.type) == 8 && !HasIntegerInputs(product) && !product.Scaled();
    if (context.quant.IsBound() && !NeedsQuant(product) && !ofByteFloats) {
        return Reject(context,
                      "a product of {} into {} has no use for a quantisation parameter; set none, or give C a "
                      "quantised type",
                      NameOf(product.a.type), to);
    }
    return HasQuantMode(ArchitectureOf(product.architecture), context.QuantMode()) ||
           Reject(context, "{} cannot quantise sums of {} to {}; give C another type", product.architecture, from, to);
}

// A device keeps a whole batch in L1, unless the config says that one product, or not even that, fits.
bool FitsL1(const MatmulContext& context, const BatchCall& batch)
{
    const BatchMode mode = context.product.config.batchMode;
    const auto bytesOf = [&](MatmulInput input, int64_t count) {
        return WideInteger{mode == BatchMode::BATCH_LARGE_THAN_L1 ? 1 : count} *
               context.TileSizeOf(input).Bytes(context.BlockWidth(input), context.Tiling().singleCoreK);
    };
    const WideInteger bytes = bytesOf(MatmulInput::A, batch.countOfA) + bytesOf(MatmulInput::B, batch.countOfB);
    const uint32_t room = ArchitectureOf(context.product.architecture).BytesOf(Space::L1);
    return mode == BatchMode::SINGLE_LARGE_THAN_L1 || bytes <= room ||
           Reject(context,
                  "the config's batchMode keeps {} bytes of A and B in L1, which has {}; make the batch smaller or, "
                  "with the NORMAL layout, use BATCH_LARGE_THAN_L1 or SINGLE_LARGE_THAN_L1",
                  bytes, room);
}

} // namespace

const char* ObjectionToOptions(const TilingCase& product, bool mixed)
{
    const MatmulConfig& config = product.config;
    const Architecture& chip = ArchitectureOf(product.architecture);
    const auto anyIs = [&](CubeFormat format) {
        return product.a.format == format || product.b.format == format || product.c.format == format;
    };
    const std::pair<bool, const char*> objections[] = {
        {config.isPerTensor || config.hasAntiQuantOffset,
         "isPerTensor and hasAntiQuantOffset are for a half A with an int8_t B, which only 2002 multiplies; clear "
         "them"},
        {config.intraBlockPartSum, "neither 2201 nor 3510 has intraBlockPartSum; clear it, and add with enAtomic 1"},
        {config.isCO1Shared, "isCO1Shared is not supported; clear it, and call GetTensorC after each Iterate"},
        {config.decompMode != DecompressionMode::DECOMP_NONE, "decompMode is not supported; set it to DECOMP_NONE"},
        {config.bmmOutMode != SINGLE_BATCH, "bmmOutMode is reserved; set it to SINGLE_BATCH"},
        {config.isPartialOutput && !config.doMultiDataLoad, "isPartialOutput needs MDL; start from CFG_MDL"},
        {config.enableRelu && (!chip.Has(Quirk::MatmulRelu) || product.Scaled()),
         "enableRelu needs 3510 and inputs without scales; clear it, and call Relu on a vector core"},
        {anyIs(CubeFormat::COLUMN_MAJOR) && (!chip.cube.storesColumnMajor || product.Scaled()),
         "COLUMN_MAJOR needs 3510 and inputs without scales; use ND, with isTrans for an input"},
        {product.a.type == DataType::Int4 && product.a.transposed, "an int4b_t A cannot be transposed; store it M x K"},
        {config.enableMixDualMaster && (!product.a.InGm() || !product.b.InGm()),
         "enableMixDualMaster needs A and B in GM; move them, or clear it"},
        {mixed && product.policy == PolicyKind::NBuffer33,
         "NBuffer33MatmulPolicy is for a cube-only kernel; define ASCENDC_CUBE_ONLY"},
        {mixed && product.OuterProduct() && !product.Batched(),
         "OUTER_PRODUCT is for a cube-only kernel or a batch; use INNER_PRODUCT"}};
    const auto* found = std::ranges::find(objections, true, &std::pair<bool, const char*>::first);
    return found == std::end(objections) ? nullptr : found->second;
}

bool KeepsRules(const MatmulContext& context, bool mixed, bool complete)
{
    if (const char* objection = ObjectionToOptions(context.product, mixed)) {
        return Reject(context, "{}", objection);
    }
    if (!complete && !HasNeededFields(context)) {
        return false;
    }
    TilingCase product = context.product;
    product.coreCount = static_cast<int32_t>(ArchitectureOf(product.architecture).cubeCores) * (mixed ? 2 : 1);
    Violations violations = complete ? CheckTiling(product) : CheckKnownFields(product);

    // Which blocks a core takes is the kernel's affair: the object never reads usedCoreNum.
    Violation* items = violations.items;
    const auto isT55 = [](const Violation& violation) { return violation.rule == TilingRule::T55; };
    violations.count = std::remove_if(items, items + violations.count, isT55) - items;
    const bool fatal = violations.HasErrorInKernel() ||
                       std::ranges::find_first_of(violations, kRulesOfLoads, {}, &Violation::rule) != violations.end();
    if (violations.count != 0) {
        Report(fatal ? Severity::Error : Severity::Warning, FindingKind::Parameter,
               report::Say("{}: the tiling breaks {}", context.call,
                           violations.count == 1 ? Describe(items[0]) : "these rules:" + Describe(violations)));
    } else if (violations.unfitAsStatic) {
        Report(Severity::Warning, FindingKind::Parameter, report::Say("{}: {}", context.call, kUnfitAsStaticText));
    }
    return !fatal;
}

bool SuitsItsType(const MatmulContext& context, MatmulInput input)
{
    const OperandType& type = context.TypeOf(input);
    const BoundTensor& tensor = context.Tensor(input);
    const AscendC::TPosition declared = IsScale(input) ? type.scalePosition : type.position;
    if (tensor.address.space != SpaceOf(declared)) {
        return Reject(context, "the tensor is in {}, but its MatmulType has the position {}; make them agree",
                      NameOf(tensor.address.space), NameOf(declared));
    }
    if (IsScale(input) && type.scaleFormat == CubeFormat::NZ) {
        return tensor.transposed != IsLeft(input) ||
               Reject(context, "the second argument is {}; for NZ scales leave it out", tensor.transposed);
    }
    const bool mayTranspose = IsScale(input) ? type.scaleTransposed : type.transposed;
    const bool sameEitherWay = IsScale(input) || BitsOf(type.type) == 16 || type.format == CubeFormat::VECTOR;
    if (tensor.transposed == mayTranspose || (mayTranspose && sameEitherWay)) {
        return true;
    }
    // A 16-bit tile takes the same room in L1 either way, and the vendor's own programs rely on that.
    const bool harmless = sameEitherWay && !IsScale(input);
    Report(harmless ? Severity::Warning : Severity::Error, FindingKind::Parameter,
           report::Say("{}: the second argument is {}, but the MatmulType has {} {}; make them agree", context.call,
                       tensor.transposed, IsScale(input) ? "isScaleTrans" : "isTrans", mayTranspose));
    return harmless;
}

bool HasReadableInputs(const MatmulContext& context)
{
    const TCubeTiling& tiling = context.Tiling();
    const int64_t m = std::max(tiling.M, tiling.singleCoreM);
    const int64_t n = std::max({tiling.N, tiling.singleCoreN, context.outputPitch});
    const int64_t k = std::max({tiling.Ka, tiling.Kb, tiling.singleCoreK});
    if (std::max({m * k, k * n, m * n}) > kLargestMatrixElements) {
        return Reject(context, "a product of {} x {} x {} is too large; no matrix may have more than 2^48 elements", m,
                      n, k);
    }
    for (size_t input = 0; input < (context.product.Scaled() ? kMatmulInputCount : 2); ++input) {
        if (!IsReadable(context, static_cast<MatmulInput>(input))) {
            return false;
        }
    }
    return HasWholeTiles(context) && (!context.product.config.isPartialOutput || !context.bias.IsBound() ||
                                      Reject(context, "with isPartialOutput there can be no bias; call DisableBias"));
}

bool IsWritable(const MatmulContext& context, const MatmulOutput& output)
{
    const OperandType& c = context.product.c;
    const bool inUb = output.address.space == Space::UB;
    const bool storesToUb = ArchitectureOf(context.product.architecture).cube.storesToUb;
    if (output.atomic != isa::Atomic::None && (inUb || (BitsOf(c.type) == 8 && c.type != DataType::Int8))) {
        return Reject(context, "enAtomic is {}, but there are no atomics of {} in {}; pass 0",
                      static_cast<int>(output.atomic), NameOf(c.type), NameOf(output.address.space));
    }
    if (inUb && context.SharesProduct() && !storesToUb) {
        return Reject(context, "on {} a product that two vector cores share cannot go to UB; pass a GlobalTensor",
                      context.product.architecture);
    }
    const int64_t columns = context.Tiling().singleCoreN;
    if (inUb && c.format == CubeFormat::ND && (storesToUb || context.product.Batched()) &&
        columns % ElementsPerLine(c.type) != 0) {
        return Reject(context, "an ND C in UB needs rows of whole 32-byte lines, but has {} columns; use ND_ALIGN",
                      columns);
    }
    return IsConvertible(context);
}

bool IsBatch(const MatmulContext& context, const BatchCall& batch)
{
    const TilingCase& product = context.product;
    const TCubeTiling& t = product.tiling;
    const auto interleaves = [](const OperandType& type) {
        return type.layout == LayoutMode::BSNGD || type.layout == LayoutMode::SBNGD;
    };
    const bool interleavesFractals = std::ranges::any_of(std::array{product.a, product.b, product.c}, [&](auto& type) {
        return interleaves(type) && type.format == CubeFormat::NZ;
    });
    const std::pair<bool, const char*> objections[] = {
        {!product.Batched() || !product.config.doNorm,
         "a batch needs the Norm config, and A and B with a LayoutMode other than NONE"},
        {context.quant.IsBound(), "a batch cannot be quantised; give C a type that needs no parameter, and set none"},
        {product.a.type == DataType::Int4, "a batch cannot be of int4b_t; call IterateAll for each product"},
        {interleavesFractals, "a BSNGD or SBNGD array cannot be NZ; use ND"},
        {batch.sequential && interleaves(product.c), "enSequentialWrite is true; for a BSNGD or SBNGD C pass false"},
        {batch.strideOfC != 0 && batch.strideOfC != int64_t{t.singleCoreM} * t.singleCoreN,
         "matrixStrideC is reserved, and a device need not obey it; pass 0"},
        {product.a.layout != LayoutMode::NORMAL && t.CLayoutInfoG == 1 && std::max(t.ALayoutInfoG, t.BLayoutInfoG) > 1,
         "C has a G axis of 1 and an input a longer one, but a sum over G is not supported; give C that axis"}};
    for (const auto& [holds, objection] : objections) {
        if (holds) {
            return Reject(context, "{}", objection);
        }
    }
    return InRange(context.call, "batchA", batch.countOfA, 1, INT32_MAX) &&
           InRange(context.call, "batchB", batch.countOfB, 1, INT32_MAX) &&
           (batch.Products() % std::min(batch.countOfA, batch.countOfB) == 0 ||
            Reject(context, "batchA is {} and batchB {}; one must divide the other", batch.countOfA, batch.countOfB)) &&
           FitsL1(context, batch);
}

} // namespace fractile
