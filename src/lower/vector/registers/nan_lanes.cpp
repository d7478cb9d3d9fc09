// NaNs and infinities in registers.
#include "lower/vector/registers/nan_lanes.hpp"

#include <fractile/vector/registers/transform.hpp>

namespace fractile::registers {
namespace {

// Calls operandsOf(lane) for each of `count` results that is untainted and not finite. That returns the operands
// as text if they are finite, and the lane is then reported.
template <class OperandsOf>
void ReportFirstNonFinite(const char* call, const RegisterOperation& operation, const LaneArray& result, uint32_t count,
                          const OperandsOf& operandsOf)
{
    device::VectorFunction& function = *device::VectorFunction::RunningOrNull();
    check::NanTrap& trap = *function.NanTrap();
    // A 4-bit type, whose lanes are pairs, has no NaN and never overflows a wider one.
    if (!trap.IsArmed() || !check::MayLeaveFinite(operation.op, operation.dstType) ||
        operation.elements != operation.lanes) {
        return;
    }
    function.Loops().Clear(); // a loop that is remembered would next take the short path, which has no trap
    const check::NanTrap::Call made = {call, function.Site()};
    trap.CountCall(made, function.OwnCall().issued.tick);
    for (uint32_t lane = 0; trap.IsArmed() && lane < count; ++lane) {
        const check::Number number = check::Number::At(result.Bytes(), lane, operation.dstType);
        if (number.IsFinite() || result.TaintOf(lane, operation.dst.bytes) != check::kWritten) {
            continue;
        }
        if (const std::optional<std::string> operands = operandsOf(lane)) {
            trap.ReportFirst(made, number, trap.PlaceOfLane(made, lane), *operands);
        }
    }
}

} // namespace

void TrapLanes(const char* call, const RegisterOperation& operation, const LaneArray& result,
               const LaneOperands& operands, const LaneMask& selection)
{
    using check::Number;
    ReportFirstNonFinite(call, operation, result, operation.lanes, [&](uint32_t lane) {
        check::Operands numbers;
        numbers.Add(Number::At(operands.a.Bytes(), lane, operation.srcType));
        if (operands.b != nullptr) {
            numbers.Add(Number::At(operands.b->Bytes(), lane, operation.srcType));
        } else if (operands.scalar != nullptr) {
            numbers.Add(Number::At(operands.scalar, 0, operation.srcType));
        }
        if (operands.old != nullptr) {
            numbers.Add(Number::At(operands.old->Bytes(), lane, operation.dstType), "dst");
        }
        const bool counts = selection.Has(lane) && selection.TaintOf(lane) == check::kWritten && numbers.AreFinite();
        return counts ? std::optional(numbers.Text()) : std::nullopt;
    });
}

void TrapSums(const char* call, const RegisterOperation& operation, const LaneArray& result, uint32_t sums,
              const LaneArray& source, const LaneMask& selection)
{
    const uint32_t inGroup = operation.src.Capacity() / sums;
    ReportFirstNonFinite(call, operation, result, sums, [&](uint32_t sum) {
        check::Operands terms;
        for (uint32_t lane = sum * inGroup; lane < (sum + 1) * inGroup; ++lane) {
            if (selection.Has(lane)) {
                terms.Add(check::Number::At(source.Bytes(), lane, operation.srcType));
            }
        }
        return terms.AreFinite() ? std::optional(terms.TextOfMany()) : std::nullopt;
    });
}

std::string ElementAtOffset(const FlatTensor& tensor, int64_t offset)
{
    std::vector<int64_t> coordinate;
    int64_t weight = 1;
    for (size_t leaf = 0; leaf < tensor.leaves; ++leaf) {
        if ((tensor.firstLeaves >> leaf & 1) != 0) {
            coordinate.push_back(0);
            weight = 1;
        }
        if (tensor.strides[leaf] > 0) {
            coordinate.back() += offset / tensor.strides[leaf] % tensor.extents[leaf] * weight;
        }
        weight *= tensor.extents[leaf];
    }
    return check::NameOfElement(coordinate) + " of dst";
}

} // namespace fractile::registers
