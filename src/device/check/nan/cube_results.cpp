// NaNs and infinities in products, in copies out of L0C, and in atomic sums in GM.
#include <cmath>
#include <mutex>
#include <optional>

#include "device/check/nan/trap.hpp"
#include "device/units/cube/fixpipe/rules.hpp"
#include "device/units/cube/mmad/reference.hpp"
#include "device/units/move/lines.hpp"

namespace fractile::check {
namespace {

using units::mmad::Factor;
using units::mmad::Product;

// Whether each row of a factor is finite. Rows are read only when asked about.
class FiniteRows {
public:
    FiniteRows(const Product& product, const Factor& factor, size_t rows)
        : product_(product), factor_(factor), known_(rows)
    {
    }

    bool Has(size_t row)
    {
        std::optional<bool>& isFinite = known_[row];
        if (!isFinite) {
            uint32_t p = 0;
            while (p < product_.depth && std::isfinite(ValueOf(product_, factor_, row, p))) {
                ++p;
            }
            isFinite = p == product_.depth;
        }
        return *isFinite;
    }

private:
    const Product& product_;
    const Factor& factor_;
    std::vector<std::optional<bool>> known_;
};

// The step along k at which the sum stops being finite.
std::string OverflowingStep(const Product& product, uint32_t row, uint32_t column, float sum)
{
    for (uint32_t p = 0;; ++p) {
        const double a = ValueOf(product, product.a, row, p);
        const double b = ValueOf(product, product.b, column, p);
        const auto next = static_cast<float>(sum + a * b);
        if (!std::isfinite(next) || p + 1 == product.depth) {
            return fmt::format("A({0}, {2}) = {3:g}, B({2}, {1}) = {4:g} and the sum so far = {5:g}", row, column, p, a,
                               b, sum);
        }
        sum = next;
    }
}

// One element that a copy stores.
struct StoredElement {
    isa::Address dst;
    isa::Address src;
    std::array<int64_t, 3> coordinate; // the batch, the row and the column
    std::optional<float> scale = {};
};

template <class Visit>
void ForEachStored(const isa::Fixpipe& whole, const units::Context& context, const Visit& visit)
{
    using Split = isa::Fixpipe::Split;
    const uint8_t halves = whole.split == Split::None ? 1 : 2;
    for (uint8_t half = 0; half < halves; ++half) {
        const isa::Fixpipe copy = whole.split == Split::None ? whole : whole.Half(half);
        const units::Quantisation how(context, copy);
        const int64_t firstRow = whole.split == Split::Rows ? half * copy.m : 0;
        const int64_t firstColumn = whole.split == Split::Columns ? half * copy.n : 0;
        for (int64_t cell = 0; cell < static_cast<int64_t>(copy.batches.count * copy.m * copy.n); ++cell) {
            const int64_t batch = cell / copy.n / copy.m;
            const int64_t row = cell / copy.n % copy.m;
            const int64_t column = cell % copy.n;
            const units::QuantParameter parameter{
                how.perColumn ? units::ReadElement(context.memory.At(copy.parameters), column, 64) : copy.scalar};
            visit(StoredElement{units::PlaceOf(copy, row, column) + batch * copy.batches.dstStep,
                                copy.src + (batch * copy.batches.srcStep + column / kFractalLines * copy.srcStripStep +
                                            row * copy.srcRowStep + column % kFractalLines * kBytesOfSum),
                                {batch, firstRow + row, firstColumn + column},
                                how.scaled ? std::optional(parameter.Scale()) : std::nullopt});
        }
    }
}

template <class Visit>
void ForEachStored(const isa::Burst& burst, const units::Context& context, const Visit& visit)
{
    const int64_t bytes = BitsOf(context.modes.atomicType) / 8;
    for (int64_t batch = 0; batch < static_cast<int64_t>(burst.batches.count); ++batch) {
        for (int64_t line = 0; line < static_cast<int64_t>(burst.lines.count); ++line) {
            const isa::Address dst = burst.dst + (batch * burst.batches.dstStep + line * burst.lines.dstStep);
            const isa::Address src = burst.src + (batch * burst.batches.srcStep + line * burst.lines.srcStep);
            for (int64_t index = 0; index < static_cast<int64_t>(burst.bytes) / bytes; ++index) {
                visit(StoredElement{dst + index * bytes, src + index * bytes, {batch, line, index}});
            }
        }
    }
}

bool AddsInGm(const units::Context& context, const isa::Address& dst)
{
    return units::IsAtomic(context, dst) && context.modes.atomic == isa::Atomic::Add;
}

// So that no other core adds between a look at GM and the next.
std::mutex atomicSums;

} // namespace

void NanTrap::Execute(Call call, const isa::Mmad& mmad, const units::Context& context)
{
    using Start = isa::Mmad::Start;
    if (!isArmed_ || IsInteger(mmad.aType)) {
        units::Execute(context, mmad);
        return;
    }
    // Prepare would copy a matrix that C starts from.
    isa::Mmad unstarted = mmad;
    unstarted.start = mmad.start == Start::Matrix ? Start::Accumulate : mmad.start;
    Product product = units::mmad::Prepare(context, unstarted);
    product.start.data = mmad.start == Start::Matrix ? context.memory.At(mmad.bias) : product.start.data;
    std::vector<Number> starts;
    for (uint32_t cell = 0; cell < mmad.m * mmad.n; ++cell) {
        starts.push_back(Number::At(product.start.At(cell / mmad.n, cell % mmad.n), 0, DataType::Float));
    }
    units::Execute(context, mmad);

    FiniteRows rows(product, product.a, mmad.m);
    FiniteRows columns(product, product.b, mmad.n);
    for (uint32_t cell = 0; isArmed_ && cell < mmad.m * mmad.n; ++cell) {
        const uint32_t row = cell / mmad.n;
        const uint32_t column = cell % mmad.n;
        const uint8_t* place = product.c.At(row, column);
        const Number result = Number::At(place, 0, DataType::Float);
        if (!result.IsFinite() && starts[cell].IsFinite() && rows.Has(row) && columns.Has(column) &&
            IsSound(context, mmad.c + (place - product.c.data), DataType::Float)) {
            ReportFirst(call, result, NameOfElement({row, column}) + " of C",
                        OverflowingStep(product, row, column, Decode(DataType::Float, starts[cell].bits)));
        }
    }
}

template <class Copy>
void NanTrap::ExecuteStore(Call call, const Copy& copy, DataType dstType, DataType srcType, size_t axes,
                           const units::Context& context)
{
    const auto at = [&](const isa::Address& address, DataType type) {
        return Number::At(context.memory.At(address), 0, type);
    };
    std::unique_lock lock(atomicSums, std::defer_lock);
    std::vector<Number> held;
    if (AddsInGm(context, copy.dst)) {
        lock.lock();
        ForEachStored(copy, context, [&](const StoredElement& element) { held.push_back(at(element.dst, dstType)); });
    }
    units::Execute(context, copy);

    size_t count = 0;
    ForEachStored(copy, context, [&](const StoredElement& element) {
        const Number result = at(element.dst, dstType);
        const size_t index = count++;
        if (!isArmed_ || result.IsFinite()) {
            return;
        }
        Operands operands;
        operands.Add(at(element.src, srcType));
        if (element.scale) {
            operands.Add(Number::Of(*element.scale), "the scale");
        }
        if (!held.empty()) {
            operands.Add(held[index], "the sum in GM");
        }
        if (operands.AreFinite() && IsSound(context, element.src, srcType)) {
            ReportFirst(call, result,
                        NameOfElement({element.coordinate.end() - axes, element.coordinate.end()}) + " of src",
                        operands.Text());
        }
    });
}

void NanTrap::Execute(Call call, const isa::Fixpipe& copy, const units::Context& context)
{
    const bool isWatched = units::IsAtomic(context, copy.dst) ? AddsInGm(context, copy.dst) : isArmed_;
    if (IsInteger(copy.dstType) || !isWatched) {
        units::Execute(context, copy);
    } else {
        ExecuteStore(call, copy, copy.dstType, copy.srcType, copy.batches.count > 1 ? 3 : 2, context);
    }
}

void NanTrap::Execute(Call call, const isa::Burst& burst, const units::Context& context)
{
    const DataType type = context.modes.atomicType;
    if (IsInteger(type) || !AddsInGm(context, burst.dst)) {
        units::Execute(context, burst);
    } else {
        ExecuteStore(call, burst, type, type, burst.batches.count > 1 ? 3 : burst.lines.count > 1 ? 2 : 1, context);
    }
}

} // namespace fractile::check
