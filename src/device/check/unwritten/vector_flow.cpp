// Unwritten bytes in the vector unit, where each shape says how they spread.
#include "device/check/unwritten/flow.hpp"
#include "device/units/vector/shapes/elementwise.hpp"

namespace fractile::check {

class Flow::UbTaints final : public units::Taints {
public:
    UbTaints(Flow& flow, const Shadow& shadow) : Taints(shadow.Taints()), flow_(flow), origins_(flow.block_.origins) {}

    Taint Carried(Taint taint) override { return taint == kNeverWritten ? flow_.OwnTaint(Space::UB) : taint; }
    Taint Unspecified() override { return origins_.TaintFor({flow_.site_, flow_.call_, Space::UB, true}); }

    Taint InBits(Taint taint, uint8_t bits) override
    {
        return bits == 0 ? kWritten : origins_.InBits(Carried(taint), bits);
    }
    uint8_t BitsOf(Taint taint) const override { return origins_.BitsOf(taint); }

private:
    Flow& flow_;
    Origins& origins_;
};

void Flow::PassOn(const isa::Vector& vector, const units::Footprint& footprint)
{
    PassOn(units::AnyShape(units::Elementwise{vector}), footprint);
}

void Flow::PassOn(const units::AnyShape& shape, const units::Footprint& footprint)
{
    Shadow& shadow = ShadowAt({Space::UB});
    for (const units::Access& access : footprint) {
        access.use == units::Use::Read ? shadow.PrepareToRead(access.range) : shadow.BeginChange(access.range);
    }
    UbTaints taints(*this, shadow);
    shape.PassTaints(context_, taints);

    // Only bytes that were read unwritten can have left kNeverWritten in the results.
    const Taint own = OwnTaint(Space::UB);
    for (const units::Access& access : footprint) {
        if (access.use != units::Use::Read) {
            shadow.NameFirstReader(access.range, own);
            shadow.EndChange(access.range);
        }
    }
}

} // namespace fractile::check
