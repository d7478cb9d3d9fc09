// A comparison must cover whole repeats, padding included, so its taints are kept bit by bit.
#include "device/units/vector/shapes/comparison.hpp"

#include <algorithm>

#include "device/units/vector/shapes/lane_taints.hpp"

namespace fractile::units {
namespace {

using RepeatBits = std::array<uint8_t, isa::kRepeatBytes / 8>;

// Those of lanes 8 * byte onwards that take part.
uint8_t LanesOfByte(const isa::VectorLanes& lanes, uint32_t leading, uint32_t byte)
{
    const uint64_t holes = byte < 16 ? lanes.holes[byte / 8] >> byte % 8 * 8 : 0;
    return static_cast<uint8_t>(isa::VectorLanes::LowBits(leading - std::min(leading, 8 * byte)) & ~holes);
}

RepeatBits CompareRepeat(const LaneLoop& loop, Sources& sources, const isa::VectorLanes& lanes, uint64_t repeat)
{
    const uint32_t leading = lanes.LeadingOf(repeat);
    RepeatBits bits = {};
    loop(bits.data(), sources.A(repeat, leading), sources.B(repeat, leading), nullptr, leading);
    for (uint32_t byte = 0; lanes.HasHoles() && byte * 8 < leading; ++byte) {
        bits[byte] &= LanesOfByte(lanes, leading, byte);
    }
    return bits;
}

// The taint of each byte of one repeat's bits.
RepeatBits TaintsOfRepeat(Taints& taints, const isa::Vector& vector, uint64_t repeat)
{
    const uint32_t leading = vector.lanes.LeadingOf(repeat);
    Sources sources(taints.ub, vector, 0);
    std::array<Taint, isa::kRepeatBytes> ofLanes = {};
    const LaneTaints rule{.dstBits = 8,
                          .srcBits = vector.a.bits,
                          .walksA = vector.WalksA(),
                          .walksB = vector.WalksB(),
                          .ofScalar = TaintOfScalar(taints, vector)};
    rule.Pass(ofLanes.data(), sources.A(repeat, leading), sources.B(repeat, leading), leading);

    RepeatBits ofBytes = {};
    for (uint32_t byte = 0; byte * 8 < leading; ++byte) {
        uint64_t eight = 0;
        std::memcpy(&eight, &ofLanes[size_t{byte} * 8], sizeof eight);
        uint8_t tainted = 0;
        Taint cause = 0;
        for (uint32_t bit = 1; eight != 0; eight >>= 8, bit *= 2) {
            if (static_cast<Taint>(eight) != 0) {
                tainted |= bit;
                cause = static_cast<Taint>(eight);
            }
        }
        ofBytes[byte] = tainted == 0 ? 0 : taints.InBits(cause, tainted & LanesOfByte(vector.lanes, leading, byte));
    }
    return ofBytes;
}

uint64_t BytesOfBits(const isa::Vector& vector)
{
    const isa::VectorLanes& lanes = vector.lanes;
    return (lanes.IsContiguous() ? lanes.count : lanes.Repeats() * lanes.width) / 8;
}

} // namespace

void Comparison::Describe(Footprint& footprint) const
{
    DescribeSources(footprint, vector);
    footprint.Add("destination", Use::Write, Range::Of(vector.dst.Start(), BytesOfBits(vector)));
}

void Comparison::PassTaints(const Context& /*context*/, Taints& taints) const
{
    const isa::Vector repeated = InRepeats(vector);
    const uint32_t bytes = repeated.lanes.width / 8;
    for (uint64_t repeat = 0; repeat < repeated.lanes.Repeats(); ++repeat) {
        const RepeatBits ofBytes = TaintsOfRepeat(taints, repeated, repeat);
        std::memcpy(taints.ub + vector.dst.offset + repeat * bytes, ofBytes.data(), bytes);
    }
}

void Comparison::Execute(const Context& context) const
{
    const isa::VectorLanes& lanes = vector.lanes;
    const LaneLoop loop(context, vector, vector.a.type);
    Sources sources(UbOf(context), vector, vector.scalar);
    uint8_t* dst = UbOf(context) + vector.dst.offset;
    if (lanes.IsContiguous()) {
        loop(dst, sources.A(0, 0), sources.B(0, 0), nullptr, lanes.count);
        return;
    }
    for (uint64_t repeat = 0; repeat < lanes.Repeats(); ++repeat, dst += lanes.width / 8) {
        std::memcpy(dst, CompareRepeat(loop, sources, lanes, repeat).data(), lanes.width / 8);
    }
}

void ComparisonToRegister::PassTaints(const Context& /*context*/, Taints& taints) const
{
    const RepeatBits fresh = TaintsOfRepeat(taints, vector, 0);
    for (uint32_t byte = 0; byte < isa::CompareRegister::kBytes; ++byte) {
        Taint& held = target->taints[byte];
        const uint8_t kept = taints.BitsOf(held) & ~LanesOfByte(vector.lanes, vector.lanes.LeadingOf(0), byte);
        held = taints.InBits(fresh[byte] != 0 ? fresh[byte] : held, kept | taints.BitsOf(fresh[byte]));
    }
}

void ComparisonToRegister::Execute(const Context& context) const
{
    Sources sources(UbOf(context), vector, vector.scalar);
    const RepeatBits bits = CompareRepeat(LaneLoop(context, vector, vector.a.type), sources, vector.lanes, 0);
    for (uint32_t byte = 0; byte < isa::CompareRegister::kBytes; ++byte) {
        uint8_t& held = target->bits[byte];
        held = (held & ~LanesOfByte(vector.lanes, vector.lanes.LeadingOf(0), byte)) | bits[byte];
    }
}

void CompareRegisterMove::Describe(Footprint& footprint) const
{
    constexpr uint32_t kBytes = isa::CompareRegister::kBytes;
    footprint.Add(toUb ? "destination" : "source", toUb ? Use::Write : Use::Read,
                  Range::Of({Space::UB, offset}, kBytes), kBytes);
}

void CompareRegisterMove::PassTaints(const Context& /*context*/, Taints& taints) const
{
    Taint* inUb = taints.ub + offset;
    if (toUb) {
        std::ranges::copy(held->taints, inUb);
    } else {
        std::transform(inUb, inUb + isa::CompareRegister::kBytes, held->taints,
                       [&](Taint taint) { return taints.Carried(taint); });
    }
}

void CompareRegisterMove::Execute(const Context& context) const
{
    uint8_t* inUb = UbOf(context) + offset;
    std::memcpy(toUb ? inUb : held->bits, toUb ? held->bits : inUb, isa::CompareRegister::kBytes);
}

} // namespace fractile::units
