// The limits on a Matmul object's tensors and batches.
#include "lower/matmul/client/limits.hpp"

#include <algorithm>
#include <array>

#include <fractile/tiling/exact.hpp>

#include "lower/matmul/reject.hpp"
#include "lower/matmul/storage.hpp"

namespace fractile {
namespace {

// No address space holds more, and offsets within it cannot overflow.
constexpr int64_t kLargestMatrixElements = int64_t{1} << 48;

constexpr const char* kInputNames[kMatmulInputCount] = {"A", "B", "ScaleA", "ScaleB"};

bool HasNoObjection(const MatmulContext& context, std::initializer_list<Objection> objections)
{
    const char* objection = FirstOf(objections);
    return objection == nullptr || Reject(context, "{}", objection);
}

// Rule T67, for a pitch that is not the tiling's.
bool IsPitchInRange(const MatmulContext& context, const char* name, int64_t pitch)
{
    return pitch <= UINT16_MAX || context.product.Chip().Has(Quirk::LongRows) ||
           context.product.config.intrinsicsCheck ||
           Reject(context, "the stored rows of {} lie {} elements apart; beyond 65535 set the config's intrinsicsCheck",
                  name, pitch);
}

bool HasSparseIndices(const MatmulContext& context)
{
    const TCubeTiling& t = context.Tiling();
    if (!context.indices.IsBound()) {
        return Reject(context, "B is sparse, and its indices are not set; call SetSparseIndex first");
    }
    return (t.singleCoreK % 4 == 0 && (t.baseK % TilingCase::kSparseLineElements == 0 || context.KTiles() == 1)) ||
           Reject(context,
                  "singleCoreK is {} and baseK {}; a sparse B needs multiples of 4 and of 64, so call SetSparse(true) "
                  "before GetTiling",
                  t.singleCoreK, t.baseK);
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
    const OperandType& type = context.TypeOf(input);
    if (type.format == CubeFormat::ND && type.InGm() && !IsScale(input) &&
        !IsPitchInRange(context, name, matrix.pitch)) {
        return false;
    }
    if (matrix.pitch * matrix.bits % 8 != 0) {
        return Reject(context, "a stored row of {} has {} 4-bit elements; it must have an even number", name,
                      matrix.pitch);
    }
    const auto storedColumns = [&](int64_t width, int64_t depth) {
        return StoredWindowOf(context, input, {.width = width, .depth = depth}).columns;
    };
    const int64_t tile = storedColumns(context.TileWidth(input), context.Tiling().baseK);
    const int64_t line = strips || tensor.address.space == Space::UB ? ElementsPerLine(matrix.bits) : 1;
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
    return !context.product.BasicBlock() ||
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
    return HasQuantMode(product.Chip(), context.QuantMode()) ||
           Reject(context, "{} cannot quantise sums of {} to {}; give C another type", product.architecture, from, to);
}

// For a layout with B, N and G axes. One that the tiling leaves out counts as 1.
bool MatchesBatchAxes(const MatmulContext& context, const BatchCall& batch)
{
    const TCubeTiling& t = context.Tiling();
    const LayoutMode layout = context.product.a.layout;
    const auto suits = [&](const char* name, int64_t count, int64_t b, int64_t n, int64_t g, int64_t d) {
        const int64_t side = std::max<int64_t>(n, 1) * std::max<int64_t>(g, 1);
        if (layout == LayoutMode::BSNGD && side % count != 0) {
            return Reject(context, "batch{} is {}, but in BSNGD it must divide N x G, which is {}; loop over the rest",
                          name, count, side);
        }
        const WideInteger pitch = WideInteger{layout == LayoutMode::SBNGD ? b : 1} * side * d;
        return layout == LayoutMode::BNGS1S2 ||
               IsPitchInRange(context, name, static_cast<int64_t>(std::min<WideInteger>(pitch, INT64_MAX)));
    };
    const int64_t ofA = std::max(t.ALayoutInfoG, 1);
    const int64_t ofB = std::max(t.BLayoutInfoG, 1);
    const bool differInGAlone = t.ALayoutInfoB == t.BLayoutInfoB && t.ALayoutInfoN == t.BLayoutInfoN;
    if (std::max(ofA, ofB) % std::min(ofA, ofB) != 0 ||
        (differInGAlone && ofA * batch.countOfB != ofB * batch.countOfA)) {
        return Reject(context,
                      "the G axes are {} and {}, and the batches {} and {}; one axis must divide the other, and each "
                      "batch take the same share of its own",
                      ofA, ofB, batch.countOfA, batch.countOfB);
    }
    if (batch.Products() % context.ProductsPerSum() != 0) {
        return Reject(context,
                      "C has a G axis of 1, so it sums {0} products each, but the call has {1}; pass a multiple of {0}",
                      context.ProductsPerSum(), batch.Products());
    }
    return suits("A", batch.countOfA, t.ALayoutInfoB, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD) &&
           suits("B", batch.countOfB, t.BLayoutInfoB, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD);
}

// A device keeps a whole batch in L1, unless the config says that one product, or not even that, fits.
bool BatchFitsL1(const MatmulContext& context, const BatchCall& batch)
{
    const BatchMode mode = context.product.config.batchMode;
    const auto bytesOf = [&](MatmulInput input, int64_t count) {
        return WideInteger{mode == BatchMode::BATCH_LARGE_THAN_L1 ? 1 : count} *
               context.TileSizeOf(input).Bytes(context.BlockWidth(input), context.Tiling().singleCoreK);
    };
    const WideInteger bytes = bytesOf(MatmulInput::A, batch.countOfA) + bytesOf(MatmulInput::B, batch.countOfB);
    const uint32_t room = context.product.Chip().BytesOf(Space::L1);
    return mode == BatchMode::SINGLE_LARGE_THAN_L1 || bytes <= room ||
           Reject(context,
                  "the config's batchMode keeps {} bytes of A and B in L1, which has {}; make the batch smaller or, "
                  "with the NORMAL layout, use BATCH_LARGE_THAN_L1 or SINGLE_LARGE_THAN_L1",
                  bytes, room);
}

} // namespace

bool MatchesItsMatmulType(const MatmulContext& context, MatmulInput input)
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
    return (!context.product.b.sparse || HasSparseIndices(context)) && HasWholeTiles(context) &&
           (!context.product.config.isPartialOutput || !context.bias.IsBound() ||
            Reject(context, "with isPartialOutput there can be no bias; call DisableBias"));
}

bool IsUsableBias(const MatmulContext& context, const isa::Address& bias)
{
    const TilingCase& product = context.product;
    const Architecture& chip = context.product.Chip();
    if (!SupportsBias(product)) {
        return Reject(context, "got {}, but " FRACTILE_MATMUL_BIASES, NameOf(product.bias.type));
    }
    const bool inL1 = bias.space == Space::L1;
    return HasNoObjection(
        context,
        {{product.bias.type == DataType::BFloat16 && !chip.Has(Quirk::WidensBFloat16Bias),
          "a bfloat16_t bias needs 3510; use float or half"},
         {inL1 && !chip.Has(Quirk::MatmulOnChip), "a bias in L1 needs 3510; pass it from GM or UB"},
         {inL1 && BitsOf(product.bias.type) == 32 && bias.offset % (2 * kLineBytes) != 0,
          "the bias starts at an odd line of L1; one of float or int32_t must start at a multiple of 64 bytes"},
         {product.config.enableMixDualMaster && bias.space != Space::GM,
          "with enableMixDualMaster the bias must be in GM; pass a GlobalTensor"}});
}

bool MayIterateByTile(const MatmulContext& context, bool mixed)
{
    const TilingCase& product = context.product;
    return HasNoObjection(context,
                          {{mixed && context.SharesProduct() && !context.product.Chip().cube.storesToUb,
                            "on 2201 a product that two vector cores share yields no single tiles; call IterateAll"},
                           {product.OuterProduct() && product.config.doMultiDataLoad,
                            "OUTER_PRODUCT with MDL yields no single tiles; call IterateAll, or use Norm"}});
}

bool IsWritable(const MatmulContext& context, const MatmulOutput& output)
{
    const TilingCase& product = context.product;
    const OperandType& c = product.c;
    const Space space = output.address.space;
    const bool inUb = space == Space::UB;
    const CubeUnit& cube = context.product.Chip().cube;
    const bool storesToUb = cube.storesToUb;
    if (output.atomic != isa::Atomic::None &&
        (space != Space::GM || (BitsOf(c.type) == 8 && c.type != DataType::Int8))) {
        return Reject(context, "enAtomic is {}, but there are no atomics of {} in {}; pass 0",
                      static_cast<int>(output.atomic), NameOf(c.type), NameOf(space));
    }
    const bool splits = product.HasSplitPolicy();
    const bool isHalved = inUb && context.SharesProduct();
    if (!HasNoObjection(
            context,
            {{c.position == AscendC::TPosition::CO1,
              "C is in CO1; pass a tensor there to Iterate, and store it with Fixpipe"},
             {isHalved && !storesToUb,
              "on 2201 a product that two vector cores share cannot go to UB; pass a GlobalTensor"},
             {isHalved && !splits && (c.type != DataType::Float || !product.config.doNorm),
              "a product that two vector cores share goes to UB only as float, and with Norm; change it, or pass a "
              "GlobalTensor"},
             {splits && !inUb, "a split policy stores to UB alone; pass a LocalTensor, or use MatmulPolicy"},
             {space != Space::GM && (c.format == CubeFormat::COLUMN_MAJOR || product.OuterProduct()),
              "with COLUMN_MAJOR or OUTER_PRODUCT, C must go to GM; pass a GlobalTensor"},
             {space == Space::L1 && (c.format != CubeFormat::NZ || (BitsOf(c.type) > 16 && !cube.storesAnythingToL1)),
              "a C in L1 must be NZ and, on 2201, of at most 16 bits; change its MatmulType"}})) {
        return false;
    }
    const int64_t columns = context.Tiling().singleCoreN;
    if (inUb && c.format == CubeFormat::ND && (storesToUb || context.product.Batched()) &&
        columns % ElementsPerLine(c.type) != 0) {
        return Reject(context, "an ND C in UB needs rows of whole 32-byte lines, but has {} columns; use ND_ALIGN",
                      columns);
    }
    return IsConvertible(context);
}

bool IsValidBatch(const MatmulContext& context, const BatchCall& batch)
{
    const TilingCase& product = context.product;
    const TCubeTiling& t = product.tiling;
    const bool interleavesFractals = std::ranges::any_of(std::array{product.a, product.b, product.c}, [&](auto& type) {
        return type.IsInterleaved() && type.format == CubeFormat::NZ;
    });
    const auto eitherIn = [&](Space space) {
        return SpaceOf(product.a.position) == space || SpaceOf(product.b.position) == space;
    };
    const bool hasRefusedOnChipInput =
        product.Chip().Has(Quirk::MatmulOnChip) &&
        (eitherIn(Space::UB) || (eitherIn(Space::L1) && product.a.layout != LayoutMode::NORMAL));
    if (!HasNoObjection(
            context,
            {{!product.Batched() || !product.config.doNorm,
              "a batch needs the Norm config, and A and B with a LayoutMode other than NONE"},
             {context.quant.IsBound(),
              "a batch cannot be quantised; give C a type that needs no parameter, and set none"},
             {product.a.type == DataType::Int4, "a batch cannot be of int4b_t; call IterateAll for each product"},
             {interleavesFractals, "a BSNGD or SBNGD array cannot be NZ; use ND"},
             {batch.sequential && product.c.IsInterleaved(),
              "enSequentialWrite is true; for a BSNGD or SBNGD C pass false"},
             {batch.strideOfC != 0 && batch.strideOfC != int64_t{t.singleCoreM} * t.singleCoreN,
              "matrixStrideC is reserved, and a device need not obey it; pass 0"},
             {hasRefusedOnChipInput,
              "on 3510 a batch takes no input from UB, and from L1 only with the NORMAL layout; put A and B in GM"}})) {
        return false;
    }
    if (!InRange(context.call, "batchA", batch.countOfA, 1, INT32_MAX) ||
        !InRange(context.call, "batchB", batch.countOfB, 1, INT32_MAX)) {
        return false;
    }
    if (batch.Products() % std::min(batch.countOfA, batch.countOfB) != 0) {
        return Reject(context, "batchA is {} and batchB {}; one must divide the other", batch.countOfA, batch.countOfB);
    }
    return (product.a.layout == LayoutMode::NORMAL || MatchesBatchAxes(context, batch)) && BatchFitsL1(context, batch);
}

bool IsValidOutputOfBatch(const MatmulContext& context, const BatchCall& batch, const MatmulOutput& output)
{
    const bool inUb = output.address.space == Space::UB;
    return HasNoObjection(
        context,
        {{inUb && context.product.Chip().Has(Quirk::MatmulOnChip) && context.product.a.layout != LayoutMode::BSNGD,
          "on 3510 only a BSNGD batch can go to UB; pass a GlobalTensor"},
         {!inUb && batch.sequential && context.TileCount() > 1,
          "enSequentialWrite is true, which a device obeys tile by tile; for a C in GM pass false"}});
}

} // namespace fractile
