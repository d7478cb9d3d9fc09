// The forms of an elementwise call that have masks and strides.
#include "lower/vector/memory/binding.hpp"

#include <algorithm>

namespace fractile::classic {
namespace {

// Two 4-bit lanes share a byte, and take part together or not at all.
bool HasWholeBytes(const char* call, const isa::VectorLanes& lanes)
{
    constexpr uint64_t kFirstOfPairs = 0x5555555555555555;
    const auto splitsPair = [](uint64_t holes) { return ((holes ^ holes >> 1) & kFirstOfPairs) != 0; };
    return (lanes.count % 2 == 0 && std::ranges::none_of(lanes.holes, splitsPair)) ||
           Reject("{}: two 4-bit elements share a byte, so a count or a mask must take both or neither", call);
}

} // namespace

bool BindSteps(const char* call, isa::Vector& vector, Extent::Form form, const CallStrides& strides)
{
    const auto bind = [&](isa::VectorOperand& operand, const Strides& own, const char* block, const char* repeat) {
        // The bits of a comparison have no strides.
        if (form == Extent::Form::Count || operand.bits == 1) {
            operand.repeatStep = operand.BytesOf(vector.lanes.width) * kLineBytes / operand.blockBytes;
            return true;
        }
        return TakeStrides(call, operand, own, {block, repeat, strides.mostBlock, strides.mostRepeat});
    };
    const bool hasTwo = vector.WalksB();
    return bind(vector.dst, strides.dst, "the block stride of dst", "the repeat stride of dst") &&
           (!vector.WalksA() ||
            bind(vector.a, strides.a, hasTwo ? "the block stride of src0" : "the block stride of src",
                 hasTwo ? "the repeat stride of src0" : "the repeat stride of src")) &&
           (!hasTwo || bind(vector.b, strides.b, "the block stride of src1", "the repeat stride of src1"));
}

bool BindRepeats(const char* call, isa::Vector& vector, const Extent& extent, const CallStrides& strides)
{
    const auto [narrowest, widest] = std::minmax(vector.dst.bits, vector.a.bits);
    const std::optional<isa::VectorLanes> lanes = LanesOf(call, extent, WidthFor(widest));
    if (!lanes || (narrowest == 4 && !HasWholeBytes(call, *lanes))) {
        return false;
    }
    vector.lanes = *lanes;
    return BindSteps(call, vector, extent.form, strides);
}

void FlattenIfDense(isa::Vector& vector)
{
    const isa::VectorLanes& lanes = vector.lanes;
    const bool isOneRepeat = lanes.count <= lanes.leading;
    const auto hasNoGaps = [&](const isa::VectorOperand& operand) {
        return operand.blockBytes == kLineBytes && operand.IsPacked() &&
               (isOneRepeat || operand.repeatStep == operand.BytesOf(lanes.width));
    };
    if (!lanes.HasHoles() && (isOneRepeat || lanes.leading == lanes.width) && hasNoGaps(vector.dst) &&
        (!vector.WalksA() || hasNoGaps(vector.a)) && (!vector.WalksB() || hasNoGaps(vector.b))) {
        vector.lanes = {lanes.count};
    }
}

bool BindScale(const char* call, isa::Vector& vector, isa::DeqKind wanted)
{
    constexpr const char* kSetters[] = {"", "SetDeqScale(half scale)", "SetDeqScale(scale, offset, signMode)",
                                        "SetDeqScale(vdeq, vdeqInfo), as isVecDeq is true"};
    constexpr const char* kSettersInC[] = {"", "asc_set_deq_scale(half scale)",
                                           "asc_set_deq_scale(scale, offset, sign_mode)",
                                           "asc_set_deq_scale with its three arrays"};
    const isa::VectorState& state = CurrentCore().vector;
    vector.scalar = state.deqScale;
    return state.deqKind == wanted ||
           Reject("{} from {} to {} applies the core's scale, which {}; first call {}", call, NameOf(vector.a.type),
                  NameOf(vector.dst.type),
                  state.deqKind == isa::DeqKind::Unset ? "this kernel has not set" : "is of another kind",
                  (report::IsOfCApi(call) ? kSettersInC : kSetters)[static_cast<size_t>(wanted)]);
}

void IssueAndCheckOverlap(const char* call, const isa::Vector& vector)
{
    const units::Elementwise shape{vector};
    const bool isTolerated = units::WidensShortRunInPlace(vector);
    if (isTolerated) {
        Issue(call, units::AnyShape(shape)); // the short path would overwrite lanes before it has read them
    } else {
        Issue(call, vector);
    }
    if (std::optional<report::Message> objection = shape.OverlapError(call)) {
        Report(isTolerated ? Severity::Warning : Severity::Error, FindingKind::Parameter, std::move(*objection));
    }
}

} // namespace fractile::classic
