// Rules T01 to T77. This one copy serves the compiler, Matmul::Init, the planner and the command line.
#pragma once

#include <fractile/tiling/case.hpp>
#include <fractile/tiling/rule_recorder.hpp>

namespace fractile {
namespace detail {

class RuleCheck : RuleRecorder {
public:
    constexpr RuleCheck(const TilingCase& product, bool unsetIsUnknown)
        : RuleRecorder(product.tiling, unsetIsUnknown), case_(product), config_(product.config), a_(product.a),
          b_(product.b), architecture_(product.Chip())
    {
    }

    constexpr Violations Run()
    {
        if (CheckSigns()) {
            CheckL0Capacities();
            CheckLoads();
            CheckOuterProduct();
            CheckOptions();
            CheckShapes();
            CheckBuffers();
            CheckFormat(R::T65, a_, &T::M, &T::singleCoreM, &T::Ka, !a_.transposed);
            CheckFormat(R::T66, b_, &T::N, &T::singleCoreN, &T::Kb, b_.transposed);
            CheckScales();
            CheckPolicy();
        }
        return SortedViolations();
    }

private:
    using R = TilingRule;
    using T = TCubeTiling;

    constexpr bool Has(Quirk quirk) const { return architecture_.Has(quirk); }
    constexpr bool IsOldChip() const { return Has(Quirk::ResultsInUb); } // 1001 and 2002
    constexpr bool Unscaled() const { return !case_.Scaled(); }
    constexpr bool HasSupportedScales() const { return case_.Scaled() && Has(Quirk::ScaledMatmul); }
    constexpr bool NormOrMdl() const { return config_.doNorm || config_.doMultiDataLoad; }
    constexpr bool NormLike() const { return config_.doNorm || case_.BasicBlock(); }
    constexpr bool NeedsWholeLoads() const { return !IsOldChip() && case_.LoadsManyTiles(); }
    constexpr Exact Capacity(Space space) const { return architecture_.BytesOf(space); }
    constexpr Exact KTiles() const { return Get(&T::singleCoreK).DividedUp(Get(&T::baseK)); }
    constexpr Exact TilesInLoadOfA() const { return Get(&T::stepM) * Get(&T::stepKa); }
    constexpr Exact TilesInLoadOfB() const { return Get(&T::stepN) * Get(&T::stepKb); }
    constexpr Exact TileBytes(Exact width, DataType type) const { return width * Get(&T::baseK) * BitsOf(type) / 8; }
    constexpr Exact BiasBytes() const
    {
        return Get(&T::isBias).IfKnown(Get(&T::isBias) == 1 ? Get(&T::baseN) * BitsOf(case_.bias.type) / 8 : 0);
    }

    // False if a size, a step or a depth is not positive: the other rules divide by those.
    constexpr bool CheckSigns()
    {
        AtLeast(R::T01, &T::depthA1, 1);
        AtLeast(R::T02, &T::depthB1, 1);
        AtLeast(R::T03, &T::stepM, 1);
        AtLeast(R::T04, &T::stepN, 1);
        for (const TilingField field : {&T::M, &T::N, &T::Ka, &T::Kb, &T::singleCoreM, &T::singleCoreN, &T::singleCoreK,
                                        &T::baseM, &T::baseN, &T::baseK, &T::stepKa, &T::stepKb}) {
            AtLeast(R::T53, field, 1);
        }
        const bool positive = NoneBroken();
        AtLeast(R::T05, &T::isBias, 0);
        if (IsOldChip()) {
            AtLeast(R::T06, &T::transLength, 1);
            if (!config_.enableUBReuse) {
                AtMost(R::T07, &T::transLength, Capacity(Space::UB) / 4);
            }
        }
        AtLeast(R::T08, &T::iterateOrder, 0);
        AtLeast(R::T09, &T::shareMode, 0);
        AtLeast(R::T10, &T::shareL1Size, 0);
        AtLeast(R::T11, &T::shareL0CSize, 0);
        AtLeast(R::T12, &T::shareUbSize, 0);
        return positive;
    }

    // These follow the vendor's check, which counts B at the size of A's elements, and two buffers in L0A and L0B only
    // if both have two. T60 and T61 count exactly.
    constexpr void CheckL0Capacities()
    {
        const Exact mostBuffers = Has(Quirk::SingleL0Buffers) ? 1 : 2;
        const Exact bothDouble = (Get(&T::dbL0A) - 1) & (Get(&T::dbL0B) - 1);
        const Exact inputBuffers = bothDouble.IfKnown(bothDouble != 0 ? mostBuffers : 1);
        const Exact outputBuffers = Get(&T::dbL0C).IfKnown(Get(&T::dbL0C) == mostBuffers ? mostBuffers : 1);
        const Exact a = TileBytes(Get(&T::baseM), a_.type);
        const Exact b = TileBytes(Get(&T::baseN), a_.type);
        const Exact c = Get(&T::baseM) * Get(&T::baseN) * BitsOf(AccumulatorOf(a_.type, architecture_.version)) / 8;
        const bool isStatic = case_.staticTiling;

        if (Unscaled() || HasSupportedScales() || isStatic) {
            Fits(R::T13, a * inputBuffers, Capacity(Space::L0A), &T::baseM, &T::baseK);
            Fits(R::T14, b * inputBuffers, Capacity(Space::L0B), &T::baseN, &T::baseK);
            Fits(R::T15, c * outputBuffers, Capacity(Space::L0C), &T::baseM, &T::baseN);
        }
        if (config_.isA2B2Shared && NormOrMdl() && (isStatic || (Unscaled() && Has(Quirk::ChecksSharedL0)))) {
            Fits(R::T16, a, Capacity(Space::L0A) / mostBuffers, &T::baseM, &T::baseK);
            Fits(R::T17, b, Capacity(Space::L0B) / mostBuffers, &T::baseN, &T::baseK);
        }
        if (Get(&T::shareMode) == 1) {
            if (Unscaled() || isStatic) {
                Fits(R::T18, a, Capacity(Space::L0A) / 2, &T::baseM, &T::baseK);
                Fits(R::T19, b, Capacity(Space::L0B) / 2, &T::baseN, &T::baseK);
            }
            if (Unscaled()) {
                Fits(R::T20, c, Capacity(Space::L0C) / 2, &T::baseM, &T::baseN);
            }
            if (isStatic) {
                Fits(R::T21, c * outputBuffers, Capacity(Space::L0C) / 2, &T::baseM, &T::baseN);
            } else if (c * outputBuffers > Capacity(Space::L0C) / 2) {
                NoteUnfitAsStatic();
            }
        }
        if (HasSupportedScales()) {
            const Exact depth = Get(&T::baseK);
            const Exact group = kElementsPerScale;
            Fits(R::T22, Get(&T::baseM) * depth / group * inputBuffers, Capacity(Space::ScaleA), &T::baseM, &T::baseK);
            Fits(R::T23, Get(&T::baseN) * depth / group * inputBuffers, Capacity(Space::ScaleB), &T::baseN, &T::baseK);
        }
    }

    constexpr void CheckDepth(R whole, R atMostTwo, TilingField field, Exact load)
    {
        const Exact depth = Get(field);
        const Exact nearestValid = depth < 2 * load ? load : 2 * load;
        if (NeedsWholeLoads()) {
            Compare(whole, NameOf(field), depth, Relation::MultipleOf, load, field, nearestValid);
            if (depth / load > 2) {
                AtMost(atMostTwo, field, 2 * load);
            }
        } else {
            Equals(R::T63, field, nearestValid);
        }
    }

    constexpr void CheckLoads()
    {
        CheckDepth(R::T24, R::T26, &T::depthA1, TilesInLoadOfA());
        CheckDepth(R::T25, R::T27, &T::depthB1, TilesInLoadOfB());
        if (!IsOldChip() && config_.doSpecialMDL && Get(&T::singleCoreK) / Get(&T::baseK) > Get(&T::stepKb)) {
            AtMost(R::T28, &T::stepN, 2);
        }
        if (!config_.doMultiDataLoad) {
            return;
        }
        if (KTiles() > Get(&T::stepKa)) {
            AtMost(R::T68, &T::stepM, 1);
        }
        if (KTiles() > Get(&T::stepKb)) {
            AtMost(R::T68, &T::stepN, 1);
        }
        const Exact loadsOfA = KTiles().DividedUp(Get(&T::stepKa));
        const Exact loadsOfB = KTiles().DividedUp(Get(&T::stepKb));
        if (loadsOfA > loadsOfB) {
            Compare(R::T69, "the number of loads of A", loadsOfA, Relation::MultipleOf, loadsOfB, &T::stepKb,
                    Get(&T::stepKa));
        } else {
            Compare(R::T69, "the number of loads of B", loadsOfB, Relation::MultipleOf, loadsOfA, &T::stepKa,
                    Get(&T::stepKb));
        }
    }

    constexpr void CheckOuterProduct()
    {
        if (!case_.OuterProduct()) {
            return;
        }
        const bool chipHasIt = Has(Quirk::OuterProduct);
        const bool unscaledMdl = Unscaled() && case_.LoadsManyTiles();
        Require(R::T35, !unscaledMdl || chipHasIt);
        if (HasSupportedScales() || (chipHasIt && (unscaledMdl || (Unscaled() && case_.Batched() && config_.doNorm)))) {
            AtMost(R::T36, &T::singleCoreK, Get(&T::baseK));
        }
        if (HasSupportedScales() || (chipHasIt && unscaledMdl)) {
            Require(R::T37, config_.iterateOrder != IterateOrder::UNDEF);
        }
        if (chipHasIt && unscaledMdl && config_.iterateOrder == IterateOrder::ORDER_M) {
            AtLeast(R::T38, &T::stepN, 2);
        }
        if (chipHasIt && unscaledMdl && config_.iterateOrder == IterateOrder::ORDER_N) {
            AtLeast(R::T39, &T::stepM, 2);
        }
        Require(R::T40, !HasSupportedScales() || config_.doMultiDataLoad);
    }

    constexpr void CheckOptions()
    {
        const OperandType& c = case_.c;
        const bool mdl = case_.LoadsManyTiles();
        const bool singleLarge = config_.batchMode == BatchMode::SINGLE_LARGE_THAN_L1;
        if (Unscaled()) {
            const bool byteRows = c.format == CubeFormat::ND && (c.type == DataType::Int8 || c.type == DataType::UInt8);
            if (Has(Quirk::WholeLinesOfC) && c.format == CubeFormat::ND) {
                MultipleOf(R::T30, &T::N, ElementsPerLine(c.type));
            }
            Require(R::T31, case_.Batched() || config_.isBiasBatch);
            Require(R::T32, !(config_.doNorm && case_.Batched() && singleLarge) || config_.isBiasBatch);
            Require(R::T33, !(IsOldChip() && (NormLike() || mdl) && byteRows) || config_.enVecND2NZ);
            Require(R::T34, !(mdl && Has(Quirk::NoMdl)));
            if (config_.doIBShareNorm) {
                Require(a_.ibShare ? R::T41 : R::T43, a_.ibShare != b_.ibShare);
                Require(a_.ibShare ? R::T42 : R::T44, !(a_.ibShare ? a_ : b_).InL1());
            }
            Require(R::T45, NormLike() || mdl || config_.doIBShareNorm);
        }
        if (!IsOldChip()) {
            const bool floats =
                c.type == DataType::Float && AccumulatorOf(a_.type, architecture_.version) == DataType::Float;
            const bool normal =
                a_.layout == LayoutMode::NORMAL && b_.layout == LayoutMode::NORMAL && c.layout == LayoutMode::NORMAL;
            Require(R::T46, !config_.isEnableChannelSplit || (c.InGm() && c.format == CubeFormat::NZ && floats));
            Require(R::T47, !(singleLarge || config_.batchMode == BatchMode::BATCH_LARGE_THAN_L1) || normal);
            Require(R::T48, !(config_.doSpecialMDL && config_.doMultiDataLoad));
        }
        if (Has(Quirk::AvoidsL1BankConflicts) && config_.enableL1BankConflictOptimise) {
            Require(R::T49, config_.doMultiDataLoad);
            Require(R::T50, a_.InGm() && b_.InGm() && case_.bias.InGm());
            Require(R::T51, !a_.scaled || a_.scalePosition == AscendC::TPosition::GM);
            Require(R::T52, !b_.scaled || b_.scalePosition == AscendC::TPosition::GM);
        }
    }

    constexpr void CheckShapes()
    {
        AtLeast(R::T54, &T::usedCoreNum, 1);
        AtMost(R::T54, &T::usedCoreNum, case_.coreCount);
        const Exact depth = Get(&T::Kb) < Get(&T::Ka) ? Get(&T::Kb) : Get(&T::Ka);
        const Exact blocksOfC = Get(&T::M).DividedUp(Get(&T::singleCoreM)) * Get(&T::N).DividedUp(Get(&T::singleCoreN));
        // With a block shorter than K, either the cores split K, or each covers its own block of C.
        if (!case_.Batched() && Get(&T::usedCoreNum) != blocksOfC) {
            Equals(R::T55, &T::usedCoreNum, blocksOfC * depth.DividedUp(Get(&T::singleCoreK)));
        }
        AtMost(R::T56, &T::singleCoreM, Get(&T::M));
        AtMost(R::T56, &T::singleCoreN, Get(&T::N));
        AtMost(R::T56, &T::singleCoreK, depth);
        AtMost(R::T57, &T::isBias, 1);
        AtMost(R::T57, &T::iterateOrder, 1);
        for (const TilingField field : {&T::dbL0A, &T::dbL0B, &T::dbL0C}) {
            AtLeast(R::T57, field, 1);
            AtMost(R::T57, field, 2);
        }
        MultipleOf(R::T58, &T::baseM, kFractalLines);
        MultipleOf(R::T58, &T::baseN, kFractalLines);
        MultipleOf(R::T59, &T::baseK, case_.KUnit());
    }

    constexpr void CheckBuffers()
    {
        const Exact m = Get(&T::baseM);
        const Exact n = Get(&T::baseN);
        Fits(R::T60, TileBytes(m, a_.type) * Get(&T::dbL0A), Capacity(Space::L0A), &T::baseM, &T::baseK);
        Fits(R::T61, TileBytes(n, b_.type) * Get(&T::dbL0B), Capacity(Space::L0B), &T::baseN, &T::baseK);
        if (Capacity(Space::Bias) > 0) {
            Fits(R::T62, BiasBytes(), Capacity(Space::Bias), &T::baseN, nullptr);
        }
        const Exact rows = a_.transposed ? m.RoundedUp(ElementsPerLine(a_.type)) : m;
        const Exact columns = b_.transposed ? n : n.RoundedUp(ElementsPerLine(b_.type));
        const Exact inputs =
            TileBytes(rows * Get(&T::depthA1), a_.type) + TileBytes(columns * Get(&T::depthB1), b_.type);
        Fits(R::T64, inputs + BiasBytes(), Capacity(Space::L1), nullptr, &T::baseK, BiasBytes());
    }

    // `alongK` tells whether a stored row of the input runs along K.
    constexpr void CheckFormat(R fractals, const OperandType& input, TilingField width, TilingField blockWidth,
                               TilingField depth, bool alongK)
    {
        if (input.format == CubeFormat::NZ) {
            MultipleOf(fractals, width, kFractalLines);
            MultipleOf(fractals, blockWidth, kFractalLines);
            MultipleOf(fractals, depth, ElementsPerLine(input.type));
            MultipleOf(fractals, &T::singleCoreK, ElementsPerLine(input.type));
        }
        if (!Has(Quirk::LongRows) && !config_.intrinsicsCheck && input.format == CubeFormat::ND) {
            const TilingField row = alongK ? depth : width;
            Compare(R::T67, NameOf(row), Get(row), Relation::AtMost, UINT16_MAX, nullptr, {});
        }
        if (BitsOf(input.type) == 4) {
            MultipleOf(R::T73, alongK ? &T::singleCoreK : blockWidth, 2);
        }
    }

    constexpr Exact ScaleFactor(int byte) const
    {
        return Get(&T::mxTypePara).IfKnown(static_cast<uint32_t>(case_.tiling.mxTypePara) >> 8 * byte & 0xFF);
    }

    constexpr void CheckScales()
    {
        if (Unscaled()) {
            return;
        }
        if (config_.doMultiDataLoad) {
            if (Has(Quirk::ScaledMatmul)) {
                AtLeast(R::T29, &T::mxTypePara, kUnitScaleFactors);
            }
            constexpr const char* bytes[] = {"byte 0", "byte 1", "byte 2", "byte 3"};
            for (int byte = 0; byte < 4; ++byte) {
                Compare(R::T70, bytes[byte], ScaleFactor(byte), Relation::AtLeast, 1, nullptr, {});
                Compare(R::T70, bytes[byte], ScaleFactor(byte), Relation::AtMost, INT8_MAX, nullptr, {});
            }
            if (ScaleFactor(2) > 1) {
                Compare(R::T71, "stepKa x byte 0", Get(&T::stepKa) * ScaleFactor(0), Relation::AtLeast, KTiles(),
                        nullptr, {});
            }
            if (ScaleFactor(3) > 1) {
                Compare(R::T71, "stepKb x byte 1", Get(&T::stepKb) * ScaleFactor(1), Relation::AtLeast, KTiles(),
                        nullptr, {});
            }
        }
        if (!a_.InGm() || !b_.InGm()) {
            const Exact k = Get(&T::singleCoreK);
            Compare(R::T72, "the number of scales along K", k.DividedUp(kElementsPerScale), Relation::MultipleOf, 2,
                    &T::singleCoreK, k.RoundedUp(TilingCase::kScaleLineElements));
        }
    }

    constexpr void CheckPolicy()
    {
        switch (case_.policy) {
        case PolicyKind::Default: break;
        case PolicyKind::NBuffer33:
            Require(R::T74, config_.doMultiDataLoad && a_.InGm() && b_.InGm());
            AtMost(R::T74, &T::stepM, 3);
            AtMost(R::T74, &T::singleCoreK, 3 * Get(&T::baseK));
            Equals(R::T74, &T::stepKa, KTiles());
            Equals(R::T74, &T::stepKb, KTiles());
            break;
        case PolicyKind::WithScale:
        case PolicyKind::TrianUpper:
        case PolicyKind::TrianLower: Require(R::T75, NormOrMdl()); break;
        case PolicyKind::SplitN:
            Equals(R::T77, &T::singleCoreM, Get(&T::baseM));
            Equals(R::T77, &T::singleCoreN, Get(&T::baseN));
            Equals(R::T77, &T::singleCoreK, Get(&T::baseK));
            [[fallthrough]];
        case PolicyKind::SplitM:
            Require(R::T76, SpaceOf(case_.c.position) == Space::UB && a_.ibShare && b_.ibShare);
            break;
        }
    }

    const TilingCase& case_;
    const MatmulConfig& config_;
    const OperandType& a_;
    const OperandType& b_;
    const Architecture& architecture_;
};

} // namespace detail

constexpr Violations CheckTiling(const TilingCase& product) { return detail::RuleCheck(product, false).Run(); }

// For a static tiling: skips the rules that read a field left at -1.
constexpr Violations CheckKnownFields(const TilingCase& product) { return detail::RuleCheck(product, true).Run(); }

} // namespace fractile
