// Lowers the classic Mmad, on which the C API's products are built too.
#include <fractile/classic/cube.hpp>

#include <fractile/ops/cube.hpp>

#include "lower/classic/operands.hpp"
#include "lower/classic/rules.hpp"

namespace fractile::classic {
namespace {

using Start = isa::Mmad::Start;

Start StartOf(const View* bias, const AscendC::MmadParams& params)
{
    if (bias != nullptr) {
        return bias->Where() == Space::Bias ? Start::BiasRow : Start::Matrix;
    }
    if (params.cmatrixInitVal && !params.isBias) {
        return Start::Zero;
    }
    return params.cmatrixSource ? Start::BiasRow : Start::Accumulate;
}

// The cube orders two products into one C by itself only if the first is long enough.
bool IsShortProduct(const AscendC::MmadParams& params)
{
    return params.m / kFractalLines * (params.n / kFractalLines) < 10;
}

} // namespace

void Multiply(const char* call, Factors factors, const View& dst, const View& left, const View& right, const View* bias,
              const AscendC::MmadParams& params)
{
    if (!Performs(call, CoreKind::Cube) || params.m == 0 || params.n == 0 ||
        !IsOperand(call, "dst", dst, {Space::L0C})) {
        return;
    }
    if (params.k == 0) { // nothing is read, but IssueMmad marks the sums that are not cleared
        ops::IssueMmad(call, {.c = dst.address,
                              .a = {},
                              .b = {},
                              .m = static_cast<uint32_t>(params.m),
                              .n = static_cast<uint32_t>(params.n),
                              .start = StartOf(bias, params)});
        return;
    }
    if (!IsOperand(call, "fm", left, {Space::L0A}) || !IsOperand(call, "filter", right, {Space::L0B}) ||
        (bias != nullptr && !IsOperand(call, "bias", *bias, {Space::Bias, Space::L0C}))) {
        return;
    }
    const bool sparse = factors == Factors::SparseRight;
    isa::Mmad mmad{.c = dst.address,
                   .a = left.address,
                   .b = right.address,
                   .aType = left.type,
                   .bType = right.type,
                   .m = static_cast<uint32_t>(params.m),
                   .n = static_cast<uint32_t>(params.n),
                   .k = static_cast<uint32_t>(params.k),
                   .left = sparse ? isa::Mmad::Left::ZZ : ops::LeftFormatFor(params.m, params.disableGemv),
                   .start = StartOf(bias, params),
                   .bias = bias != nullptr ? bias->address : isa::Address{Space::Bias, 0},
                   .scaled = factors == Factors::Scaled,
                   .unitFlag = static_cast<isa::UnitFlag>(params.unitFlag),
                   .sparse = sparse,
                   .needsBarrier = IsShortProduct(params) && !report::IsOfCApi(call)};
    if (sparse && params.kDirectionAlign) {
        Reject("{}: kDirectionAlign is true, but a sparse product needs false", call);
        return;
    }
    if (params.kDirectionAlign && mmad.left == isa::Mmad::Left::ZZ) {
        mmad.left = isa::Mmad::Left::ZZAligned16;
    }
    if (!Obeys(call, FindingKind::Alignment, CheckMmadAddresses(mmad, dst.type, call)) || !ops::IssueMmad(call, mmad)) {
        return;
    }
    if (sparse && params.m == 1) {
        MarkWrong(WrittenBy(mmad), Say("{}: m is 1, which asks for a product with a vector, and that has no sparse "
                                       "form; pass 16, and copy out the first row",
                                       call));
    } else if (bias != nullptr && StartOf(nullptr, params) == Start::Zero) {
        MarkWrong(
            WrittenBy(mmad),
            Say("{}: cmatrixInitVal is true, which starts C from 0 and not from the bias; set it to false", call));
    }
}

} // namespace fractile::classic
