// Carries out an elementwise call: loads its sources, applies its formula, and checks their overlaps as calls.def says.
#include <string_view>

#include <fractile/highlevel/maths/typed.hpp>

#include "lower/highlevel/maths/formulas.hpp"
#include "lower/highlevel/maths/sizes.hpp"

namespace fractile::highlevel::maths {
namespace {

struct CallRow {
    const char* name;
    Array (*formula)(const Sources&);
    SourceUse sourceUse;

    bool WorksInPlace() const { return sourceUse == SourceUse::InPlace || sourceUse == SourceUse::InPlaceAndReuse; }
    bool ReusesSource() const { return sourceUse == SourceUse::Reuse || sourceUse == SourceUse::InPlaceAndReuse; }
};

constexpr CallRow kCallRows[] = {
#define FRACTILE_MATHS(Name, Form, Host, chips, takes, use, sourceUse) {#Name, Name##Of, SourceUse::sourceUse},
#include <fractile/highlevel/maths/calls.def>
};

Array LoadInput(Routine& routine, const Input& input, int64_t count)
{
    const View tensor = WithBytesForBools(input.tensor);
    if (input.kind == Input::Kind::Number) {
        return routine.Element(tensor.type, input.number, input.name);
    }
    if (input.kind == Input::Kind::Tensor) {
        return routine.Load(input.name, tensor, {count});
    }
    const auto [block, place] = FromItsBlock(tensor);
    return routine.Load(input.name, block, {1}, place).Reshaped({});
}

// The count of a call that was given none, or 0 after a finding.
int64_t WholeCount(const char* call, Function function, const Input& a, const Input& b)
{
    const bool needsEqualSizes = function == Function::Fmod || function == Function::Hypot || function == Function::Xor;
    if (needsEqualSizes && a.tensor.size != b.tensor.size) {
        Reject("{} has no count, but src0 has {} elements and src1 {}; make them equal, or pass a count", call,
               a.tensor.size, b.tensor.size);
        return 0;
    }
    return static_cast<int64_t>(std::min<uint64_t>((a.kind == Input::Kind::Tensor ? a : b).tensor.size, INT64_MAX));
}

bool IsWork(const char* call, int64_t count) { return InRange(call, "count", count, 0, UINT32_MAX) && count != 0; }

} // namespace

void Evaluate(Invocation call, const View& dst, Scratch scratch, int64_t count, const Input& a, const Input& b,
              const Input& c)
{
    const CallRow& row = kCallRows[static_cast<size_t>(call.function)];
    Routine routine(row.name);
    if (!routine.Runs()) {
        return;
    }
    if (count == kWholeSource) {
        count = WholeCount(row.name, call.function, a, b);
    }
    if (!IsWork(row.name, count)) {
        return;
    }
    Sources sources{{}, call.refinement};
    for (const Input* input : {&a, &b, &c}) {
        if (input->kind != Input::Kind::Absent) {
            sources.arrays.push_back(LoadInput(routine, *input, count));
        }
    }
    const View stored = WithBytesForBools(dst);
    const Array result = row.formula(sources).BroadcastTo({count});
    routine.Store("dst", stored, result.Bits() == 1 ? Where(result, routine.Number(stored.type, 1), 0) : result);
    for (const Input* input : {&a, &b, &c}) {
        // Axpy reads dst too.
        if (input->kind != Input::Kind::Absent && std::string_view(input->name) != "dst") {
            routine.RequireApart("dst", input->name, row.WorksInPlace());
        }
    }
    if (call.isReuseSource && row.ReusesSource() && a.tensor.type == DataType::Float) {
        routine.Spoil(a.name, a.tensor, {count});
    }
    IssueWithScratch(routine, ScratchUseOf(call.function), scratch, count, a.tensor.bits / 8);
}

void EvaluateSinCos(const View& sines, const View& cosines, const View& src, Scratch scratch, int64_t count)
{
    Routine routine("SinCos");
    if (!routine.Runs() || !IsWork(routine.Call(), count)) {
        return;
    }
    const auto [sine, cosine] = SinesAndCosinesOf(routine.Load("src", src, {count}));
    routine.Store("dst0", sines, sine);
    routine.Store("dst1", cosines, cosine);
    routine.RequireApart("dst0", "src");
    routine.RequireApart("dst1", "src");
    routine.RequireApart("dst0", "dst1");
    IssueWithScratch(routine, ScratchUse::Optional, scratch, count, src.bits / 8);
}

} // namespace fractile::highlevel::maths
