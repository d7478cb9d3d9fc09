// Passes the taints of unwritten and wrong bytes through a routine, with one taint for each element of each step.
#include <algorithm>
#include <cstring>

#include "device/units/vector/routines/evaluation.hpp"

namespace fractile::routines {
namespace {

using units::GreatestTaintOf;
using units::Taint;
using ElementTaints = std::vector<Taint>;

bool ReadsTaints(const Program& program, const Taint* ub)
{
    bool found = false;
    for (const units::Access& access : program.accesses) {
        if (access.use == units::Use::Read) {
            // All bytes are 0 if the first is, and each equals the next.
            access.range.ForEachRun([&](uint64_t start) {
                found = found || ub[start] != 0 || std::memcmp(ub + start, ub + start + 1, access.range.bytes - 1) != 0;
            });
        }
    }
    return found;
}

void Overwrite(Taint* ub, const std::vector<units::Range>& ranges, Taint taint)
{
    for (const units::Range& range : ranges) {
        range.FillIn(ub, taint);
    }
}

class StepTaints {
public:
    StepTaints(const Program& program, const units::Context& context, units::Taints& taints)
        : program_(program), taints_(taints), values_(program, context)
    {
        for (StepIndex index = 0; index < std::ssize(program.steps); ++index) {
            results_.push_back(Follow(program.steps[index]));
            values_.Compute(index);
        }
    }

    const ElementTaints& Of(StepIndex index) const { return results_[index]; }

private:
    Taint Loaded(const Step& step, int64_t element) const
    {
        const Taint* first = taints_.ub + step.scalar + element * step.bits / 8;
        const Taint taint = GreatestTaintOf(first, DivideUp(step.bits, 8U));
        return step.bits == 1 && (taints_.BitsOf(taint) >> element % 8 & 1) == 0 ? 0 : taint;
    }

    // A scalar has one element for every lane.
    Taint InLane(StepIndex source, int64_t lane) const
    {
        return source == kNoStep ? 0 : Of(source)[Of(source).size() == 1 ? 0 : lane];
    }

    Taint OfLane(const Step& step, int64_t lane) const
    {
        auto [a, b, c] = step.sources;
        if (step.op == vector::Op::Select) {
            ((values_.ResultOf(c)[lane / 8] >> lane % 8 & 1) != 0 ? b : a) = kNoStep;
        }
        return std::max({InLane(a, lane), InLane(b, lane), InLane(c, lane)});
    }

    // For the steps that compute each element of the result from elements of the first source.
    Taint OfElement(const Step& step, const ElementTaints& result, int64_t element) const
    {
        const ElementTaints& a = Of(step.sources[0]);
        const Dims& extents = step.walk.extents;
        switch (step.action) {
        case Action::Reinterpret: {
            const uint32_t sourceBits = program_.steps[step.sources[0]].bits;
            return GreatestTaintOf(&a[element * step.bits / sourceBits], DivideUp(step.bits, sourceBits));
        }
        case Action::Fold: {
            const int64_t first = element / extents[2] * extents[1] * extents[2] + element % extents[2];
            Taint worst = 0;
            Walk{{extents[1]}, {extents[2]}, first}.ForEach([&](int64_t at) { worst = std::max(worst, a[at]); });
            return worst;
        }
        case Action::Scan: return std::max<Taint>(a[element], element < extents[1] ? 0 : result[element - extents[1]]);
        case Action::Order:
            return element % extents[1] == 0 ? GreatestTaintOf(&a[element], extents[1]) : result[element - 1];
        case Action::Take:
            return std::max(Of(step.sources[1])[element],
                            a[TakenElement(step, values_.ResultOf(step.sources[1]), element)]);
        default: return OfLane(step, element);
        }
    }

    ElementTaints Follow(const Step& step) const
    {
        ElementTaints result(step.count);
        if (step.action == Action::Load) {
            step.walk.ForEach([&, next = result.begin()](int64_t at) mutable { *next++ = Loaded(step, at); });
        } else if (step.action == Action::Rearrange) {
            CopyAlong(result.data(), Walk::Dense(step.walk.extents), Of(step.sources[0]).data(), step.walk, 8);
        } else if (step.sources[0] != kNoStep) {
            for (int64_t element = 0; element < step.count; ++element) {
                result[element] = OfElement(step, result, element);
            }
        }
        return result;
    }

    const Program& program_;
    units::Taints& taints_;
    Evaluation values_; // which say what Select and Take choose
    std::vector<ElementTaints> results_;
};

} // namespace

void Program::PassTaints(const units::Context& context, units::Taints& taints) const
{
    std::optional<StepTaints> followed;
    if (ReadsTaints(*this, taints.ub)) {
        followed.emplace(*this, context, taints);
    }
    if (!spoilt.empty()) {
        Overwrite(taints.ub, spoilt, taints.Unspecified());
    }
    for (const Store& store : stores) {
        const uint32_t bits = steps[store.source].bits;
        Overwrite(taints.ub, RangesOf(store.offset, store.walk, bits), 0);
        if (followed) {
            store.walk.ForEach([&, next = followed->Of(store.source).begin()](int64_t at) mutable {
                if (const Taint taint = *next++; taint != 0) {
                    std::memset(taints.ub + store.offset + at * bits / 8, taint, DivideUp(bits, 8U));
                }
            });
        }
    }
}

} // namespace fractile::routines
