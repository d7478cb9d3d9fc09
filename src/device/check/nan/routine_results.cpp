// NaNs and infinities in the results of high-level calls. Only what is stored counts: a formula may pass through an
// infinity on its way to a right result.
#include <algorithm>
#include <numeric>

#include "device/check/nan/trap.hpp"
#include "device/units/vector/routines/program.hpp"

namespace fractile::check {
namespace {

using routines::Action;
using routines::Step;

// Finds the results that depend on an operand which is not finite, by passing that on as if it were a taint.
class NotFiniteBytes final : public units::Taints {
public:
    explicit NotFiniteBytes(std::vector<units::Taint>& bytes) : Taints(bytes.data()) {}

    units::Taint Carried(units::Taint taint) override { return taint; }
    units::Taint Unspecified() override { return 1; }
    units::Taint InBits(units::Taint taint, uint8_t /*bits*/) override { return taint; }
    uint8_t BitsOf(units::Taint taint) const override { return taint != 0 ? UINT8_MAX : 0; }
};

bool HoldsFloats(const Step& step) { return step.bits >= 8 && !IsInteger(step.type) && step.type != DataType::Bool; }

// A call that only picks and moves elements passes on an infinity that it was given as a scalar.
bool ComputesFloats(const routines::Program& program)
{
    return std::ranges::any_of(program.steps, [&](const Step& step) {
        if (!HoldsFloats(step) || !MayLeaveFinite(step.op, step.type)) {
            return false;
        }
        return step.op != vector::Op::Cast || step.bits <= program.steps[step.sources[0]].bits;
    });
}

bool HasFiniteScalars(const routines::Program& program)
{
    return std::ranges::all_of(program.steps, [](const Step& step) {
        return step.argument == nullptr || Number{step.type, step.scalar}.IsFinite();
    });
}

std::vector<int64_t> CoordinateIn(const routines::Dims& extents, int64_t index)
{
    std::vector<int64_t> coordinate(extents.size());
    for (size_t axis = extents.size(); axis-- != 0; index /= extents[axis]) {
        coordinate[axis] = index % extents[axis];
    }
    return coordinate;
}

uint64_t OffsetAlong(const routines::Walk& walk, int64_t index, uint32_t bits)
{
    const std::vector<int64_t> coordinate = CoordinateIn(walk.extents, index);
    return std::inner_product(coordinate.begin(), coordinate.end(), walk.strides.begin(), walk.first) * bits / 8;
}

std::string OperandAt(const routines::Program& program, units::Use use, uint64_t offset)
{
    const auto found = std::ranges::find_if(program.accesses, [&](const units::Access& access) {
        return access.use == use && offset - access.range.start.offset < access.range.span;
    });
    return found != program.accesses.end() ? found->operand : "an operand";
}

// An operand with as many elements as the result is shown at the same index.
std::string OperandsOf(const routines::Program& program, const uint8_t* ub, int64_t count, int64_t index)
{
    std::vector<std::string> parts;
    for (const Step& step : program.steps) {
        if (step.argument != nullptr) {
            parts.push_back(fmt::format("{} = {}", step.argument, Number{step.type, step.scalar}.Text()));
        }
        if (step.action != Action::Load || step.bits < 8 || step.count == 0) {
            continue;
        }
        const bool isShown = step.count == count || step.count == 1;
        const uint64_t offset = step.scalar + OffsetAlong(step.walk, step.count == count ? index : 0, step.bits);
        const std::string name = OperandAt(program, units::Use::Read, offset);
        const std::string part =
            isShown ? name + " = " + Number::At(ub + offset, 0, step.type).Text() : "finite elements of " + name;
        if (std::ranges::count(parts, part) == 0) {
            parts.push_back(part);
        }
    }
    return Listed(parts);
}

} // namespace

void NanTrap::Execute(Call call, const routines::Program& program, const units::Footprint& footprint,
                      const units::Context& context)
{
    if (!ComputesFloats(program) || !HasFiniteScalars(program)) {
        program.Execute(context);
        return;
    }
    const uint8_t* operands = CopyOfOperands(footprint, context);
    std::vector<units::Taint> inherited(before_.size());
    for (const Step& step : program.steps) {
        if (step.action == Action::Load && HoldsFloats(step)) {
            step.walk.ForEach([&](int64_t at) {
                const uint64_t offset = step.scalar + at * step.bits / 8;
                inherited[offset] |= Number::At(operands + offset, 0, step.type).IsFinite() ? 0 : 1;
            });
        }
    }
    NotFiniteBytes spread(inherited);
    program.PassTaints(context, spread);
    program.Execute(context);

    for (const routines::Store& store : program.stores) {
        const Step& step = program.steps[store.source];
        if (!HoldsFloats(step)) {
            continue;
        }
        store.walk.ForEach([&, index = int64_t{-1}](int64_t at) mutable {
            ++index;
            const uint64_t offset = store.offset + at * step.bits / 8;
            const Number result = Number::At(units::UbOf(context) + offset, 0, step.type);
            if (isArmed_ && !result.IsFinite() && inherited[offset] == 0 &&
                IsSound(context, {Space::UB, offset}, step.type)) {
                ReportFirst(call, result,
                            fmt::format("{} of {}", NameOfElement(CoordinateIn(store.walk.extents, index)),
                                        OperandAt(program, units::Use::Write, offset)),
                            OperandsOf(program, operands, step.count, index));
            }
        });
    }
}

} // namespace fractile::check
