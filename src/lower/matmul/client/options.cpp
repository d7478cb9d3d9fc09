// The limits on a Matmul object's template arguments and its tiling.
#include <algorithm>

#include <fractile/tiling/rules.hpp>

#include "lower/matmul/client/limits.hpp"
#include "lower/matmul/reject.hpp"
#include "lower/matmul/server/held_sums.hpp"
#include "lower/tiling/describe.hpp"

namespace fractile {
namespace {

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

const char* ObjectionToOperands(const TilingCase& product, bool mixed)
{
    const Architecture& chip = product.Chip();
    const OperandType &a = product.a, &b = product.b, &c = product.c;
    const bool columnMajor = a.format == CubeFormat::COLUMN_MAJOR || b.format == CubeFormat::COLUMN_MAJOR ||
                             c.format == CubeFormat::COLUMN_MAJOR;
    const bool intoL0C = c.position == AscendC::TPosition::CO1;
    return FirstOf(
        {{columnMajor && (!chip.cube.storesColumnMajor || product.Scaled()),
          "COLUMN_MAJOR needs 3510 and inputs without scales; use ND, with isTrans for an input"},
         {a.type == DataType::Int4 && a.transposed, "an int4b_t A cannot be transposed; store it M x K"},
         {b.sparse && (!chip.cube.multipliesSparse || mixed || !product.config.doMultiDataLoad),
          "a sparse B needs 2201, ASCENDC_CUBE_ONLY and MDL; use those, or store B whole"},
         {b.sparse && (b.type != DataType::Int8 || !b.InGm() || !b.transposed || b.ibShare || product.Batched()),
          "a sparse B must be of int8_t, in GM and stored N x K / 2, without a LayoutMode or ibShare; declare it so, "
          "with isTrans true"},
         {intoL0C && (!chip.Has(Quirk::MatmulIntoCallersL0C) || mixed),
          "C in CO1 needs 2201 and ASCENDC_CUBE_ONLY; give C the position GM or VECIN"},
         {intoL0C && (c.format != CubeFormat::NZ || c.type != AccumulatorOf(a.type)),
          "C in CO1 holds the sums as they are; make it NZ, and of float or, for integer inputs, int32_t"}});
}

const char* ObjectionToConfig(const TilingCase& product, bool mixed)
{
    const MatmulConfig& config = product.config;
    const Architecture& chip = product.Chip();
    const uint32_t parts = config.sharedCO1BufferSize / HeldSums::kSmallestBuffer;
    return FirstOf(
        {{config.intraBlockPartSum, "neither 2201 nor 3510 has intraBlockPartSum; clear it, and add with enAtomic 1"},
         {config.decompMode != DecompressionMode::DECOMP_NONE, "decompMode is not documented; set it to DECOMP_NONE"},
         {config.bmmOutMode != SINGLE_BATCH, "bmmOutMode is reserved; set it to SINGLE_BATCH"},
         {config.doMTE2Preload > 2, "doMTE2Preload is too large; set it to 0, to 1 for M or to 2 for N"},
         {config.isCO1Shared &&
              (!chip.Has(Quirk::MatmulSharesL0C) || product.Scaled() || !(config.doNorm || config.doIBShareNorm)),
          "isCO1Shared needs 3510, Norm or IBShare, and inputs without scales; clear it, and call GetTensorC after "
          "each Iterate"},
         {config.isCO1Shared &&
              (config.sharedCO1BufferSize % HeldSums::kSmallestBuffer != 0 || (parts != 1 && parts != 2 && parts != 4)),
          "sharedCO1BufferSize has no such value; make it 32, 64 or 128 KiB"},
         {config.isPartialOutput && !config.doMultiDataLoad, "isPartialOutput needs MDL; start from CFG_MDL"},
         {config.enableRelu && (!chip.Has(Quirk::MatmulRelu) || product.Scaled()),
          "enableRelu needs 3510 and inputs without scales; clear it, and call Relu on a vector core"},
         {product.BasicBlock() && (!kWideFloats.Has(product.a.type) || product.a.IsOneRow() || product.OuterProduct()),
          "a BasicBlock config needs a matrix A of half, bfloat16_t or float, and INNER_PRODUCT; use CFG_NORM"},
         {config.doIBShareNorm && !mixed, "the IBShare config is for a mixed kernel with one master; use CFG_NORM"},
         {config.enableMixDualMaster && (!product.a.InGm() || !product.b.InGm() || product.Scaled() ||
                                         !(config.doNorm || config.doMultiDataLoad)),
          "enableMixDualMaster needs Norm or MDL, and A and B in GM without scales; change them, or clear it"},
         {product.HasSplitPolicy() && !chip.cube.storesToUb, "the split policies need 3510; use MatmulPolicy"},
         {mixed && product.policy == PolicyKind::NBuffer33,
          "NBuffer33MatmulPolicy is for a cube-only kernel; define ASCENDC_CUBE_ONLY"},
         {mixed && product.OuterProduct() && !product.Batched(),
          "OUTER_PRODUCT is for a cube-only kernel or a batch; use INNER_PRODUCT"}});
}

// What the options ask of a tiling besides the numbered rules.
bool TilingFitsOptions(const MatmulContext& context, bool complete)
{
    const TilingCase& product = context.product;
    const MatmulConfig& config = product.config;
    const TCubeTiling& t = product.tiling;
    const int64_t sumBytes = context.TileElements() * kBytesOfSum;
    if (config.isCO1Shared && sumBytes > config.sharedCO1BufferSize) {
        return Reject(context,
                      "a tile of sums has {} bytes, and sharedCO1BufferSize is {}; raise it, or lower baseM or baseN",
                      sumBytes, config.sharedCO1BufferSize);
    }
    if (product.Batched() && !complete) {
        return Reject(context, "the tiling is null, but a batch needs its axes at run time; pass a TCubeTiling");
    }
    if (config.doNorm && product.OuterProduct() && !product.Batched() &&
        (config.iterateOrder == IterateOrder::UNDEF ||
         (config.iterateOrder == IterateOrder::ORDER_M ? t.stepN : t.stepM) < 2)) {
        Warn(FindingKind::Parameter,
             "{}: on a device OUTER_PRODUCT needs ORDER_M in the config with a stepN above 1, or ORDER_N with such a "
             "stepM; stepM is {} and stepN {}",
             context.call, t.stepM, t.stepN);
    }
    const bool alongM = config.doMTE2Preload == 1;
    const int64_t step = alongM ? t.stepKa : t.stepKb;
    if (config.doMultiDataLoad && config.doMTE2Preload != 0 && t.singleCoreK / t.baseK > step) {
        Warn(FindingKind::Parameter,
             "{}: on a device doMTE2Preload {} needs one load to cover K, but {} is {} of {} tiles; raise it",
             context.call, config.doMTE2Preload, alongM ? "stepKa" : "stepKb", step, context.KTiles());
    }
    return true;
}

} // namespace

const char* FirstOf(std::initializer_list<Objection> objections)
{
    const auto* found = std::ranges::find(objections, true, &Objection::holds);
    return found == objections.end() ? nullptr : found->text;
}

const char* ObjectionToOptions(const TilingCase& product, bool mixed)
{
    const char* objection = ObjectionToOperands(product, mixed);
    return objection != nullptr ? objection : ObjectionToConfig(product, mixed);
}

bool IsUsableTiling(const MatmulContext& context, bool mixed, bool complete)
{
    if (const char* objection = ObjectionToOptions(context.product, mixed)) {
        return Reject(context, "{}", objection);
    }
    if (!complete && !HasNeededFields(context)) {
        return false;
    }
    TilingCase product = context.product;
    product.coreCount = static_cast<int32_t>(product.Chip().cubeCores) * (mixed ? 2 : 1);
    const auto check = complete ? CheckTiling : CheckKnownFields;
    Violations violations = check(product);

    // T64 is ignored if only the bias breaks it: the kernel may never set one. If it does, the pipeline reports that L1
    // overflows.
    product.tiling.isBias = 0;
    const auto isIgnored = [&](const Violation& violation) {
        return !IsCheckedInKernel(violation.rule) ||
               (violation.rule == TilingRule::T64 &&
                std::ranges::count(check(product), violation.rule, &Violation::rule) == 0);
    };
    Violation* items = violations.items;
    violations.count = std::remove_if(items, items + violations.count, isIgnored) - items;
    const bool fatal =
        violations.HasErrorInKernel() || std::ranges::any_of(violations, ReadsWrongData, &Violation::rule);
    if (violations.count != 0) {
        Report(fatal ? Severity::Error : Severity::Warning, FindingKind::Parameter,
               report::Say("{}: the tiling breaks {}", context.call,
                           violations.count == 1 ? Describe(items[0]) : "these rules:" + Describe(violations)));
    } else if (violations.unfitAsStatic) {
        Warn(FindingKind::Parameter, "{}: {}", context.call, kUnfitAsStaticText);
    }
    return !fatal && TilingFitsOptions(context, complete);
}

} // namespace fractile
