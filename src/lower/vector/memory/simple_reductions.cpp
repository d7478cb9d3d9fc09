// Reductions as one step after another.
#include <fractile/vector/memory/simple_reductions.hpp>

#include <algorithm>

#include "lower/vector/memory/binding.hpp"

namespace fractile::classic {
namespace {

struct SimpleReduction {
    isa::Vector vector;
    bool withIndex;

    uint64_t Bytes() const { return vector.a.BytesOf(1); }
    uint64_t Cycles(const Architecture& architecture) const { return units::CyclesOf(vector, architecture); }

    void Describe(units::Footprint& footprint) const
    {
        units::AddLanes(footprint, "source", units::Use::Read, vector.a, vector.lanes);
        units::AddLanes(footprint, "destination", units::Use::Write, vector.dst, {withIndex ? 2U : 1U}, Bytes());
    }

    void Spread(const units::Context& /*context*/, units::Taints& taints) const
    {
        const units::Taint* src = taints.ub + vector.a.offset;
        std::fill_n(taints.ub + vector.dst.offset, Bytes() * (withIndex ? 2 : 1),
                    units::Taint{*std::max_element(src, src + vector.lanes.count * Bytes())});
    }

    void Execute(const units::Context& context) const
    {
        const uint8_t* src = units::UbOf(context) + vector.a.offset;
        const units::LaneLoop step(context, vector, vector.a.type);
        uint64_t result[2] = {};
        std::memcpy(result, src, Bytes());
        for (uint64_t index = 1; index < vector.lanes.count; ++index) {
            const uint64_t before = result[0];
            step(result, result, src + index * Bytes(), nullptr, 1);
            result[1] = result[0] != before ? index : result[1];
        }
        for (int part = 0; part < (withIndex ? 2 : 1); ++part) {
            std::memcpy(units::UbOf(context) + vector.dst.offset + part * Bytes(), &result[part], Bytes());
        }
    }
};

} // namespace

void Reduce(const char* call, vector::Op op, const View& dst, const View& src, int64_t count, bool withIndex)
{
    isa::Vector vector{op};
    if (Performs(call, CoreKind::Vector) && BindOperands(call, vector, dst, Source::Of(src), {}) &&
        BindLanes(call, vector, Extent::Count(count), kNoStrides)) {
        IssueShape(call, SimpleReduction{vector, withIndex});
    }
}

} // namespace fractile::classic
