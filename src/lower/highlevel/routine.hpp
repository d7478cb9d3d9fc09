// Builds the routine of one high-level call, checks its operands, and issues it:
//
//     Routine routine("Softplus");
//     if (routine.Runs()) {
//         routine.Store("dst", dst, Ln(Exp(routine.Load("src", src, {count}).AsFloat()) + 1));
//         routine.RequireApart("dst", "src");
//         routine.Issue(scratch, ElementwiseScratch(count, src.bits / 8));
//     }
#pragma once

#include <initializer_list>
#include <memory>
#include <string>

#include <fmt/ranges.h>

#include <fractile/classic/view.hpp>
#include <fractile/highlevel/scratch.hpp>

#include "lower/classic/operands.hpp"
#include "lower/highlevel/array.hpp"

namespace fractile::highlevel {

// What a host call reports. A kernel that gives less than `least` is wrong, and up to `most` are overwritten.
struct ScratchSizes {
    uint64_t least = 0;
    uint64_t most = 0;
};

// One repeat at least, and one copy of the source at most. The vendor publishes no sizes for most calls. These are
// meant to be no more than its own, so that a kernel whose sizes suit a device draws no error.
ScratchSizes ElementwiseScratch(int64_t count, uint32_t elementBytes);

// For a call that does no better with more. It is rounded up to whole blocks.
ScratchSizes FixedScratch(int64_t bytes);

constexpr int64_t ElementsInBlock(const View& tensor) { return ElementsPerLine(tensor.bits); }

// How many elements a row of so many takes once it is padded to whole blocks.
constexpr int64_t PaddedToBlocks(int64_t elements, uint32_t bits) { return RoundUp(elements, ElementsPerLine(bits)); }

// No lane function takes bool.
constexpr View WithBytesForBools(const View& tensor)
{
    return tensor.type == DataType::Bool ? tensor.As<uint8_t>() : tensor;
}

// For findings: "[2, 3]".
template <class Extents>
std::string ShapeText(const Extents& extents)
{
    return fmt::format("[{}]", fmt::join(extents, ", "));
}

// Where an array lies in a tensor, in elements. Without strides it is dense.
struct Place {
    Dims strides = {};
    int64_t first = 0;
};

// For an operand that need not start a block: the tensor from the start of that block, and the operand's place in it.
std::pair<View, Place> FromItsBlock(View tensor);

// Names are the manual's, for findings, and must be string literals. After a finding about an operand, the call goes on
// as usual, and Issue does nothing.
class Routine {
public:
    explicit Routine(const char* call);
    Routine(const Routine&) = delete;
    Routine& operator=(const Routine&) = delete;

    // False on a cube core, where the operands may be unset and must not be looked at.
    bool Runs() const { return Performs(call_, CoreKind::Vector); }
    const char* Call() const { return call_; }

    // Strides of 0 repeat, and others may transpose. A mask has one bit for each element, whatever the tensor's type.
    Array Load(const char* name, const View& tensor, const Dims& extents, const Place& place = {});
    Array LoadMask(const char* name, const View& tensor, const Dims& extents, const Place& place = {});

    // These have no axes. A scalar that the caller gave has the name of its `argument`.
    Array Number(DataType type, long double value, const char* argument = nullptr);
    Array Element(DataType type, uint64_t bits, const char* argument = nullptr);

    // 0, 1, 2 and so on, as int32_t.
    Array Ramp(int64_t count);

    // An array of another type than the tensor's is converted, to the nearest value. A mask is stored as bits.
    void Store(const char* name, const View& tensor, const Array& array, const Place& place = {});

    // For elements that the call may overwrite with anything. Stores to the same bytes still count.
    void Spoil(const char* name, const View& tensor, const Dims& extents, const Place& place = {});

    // A finding if operands that have been loaded, stored or spoilt under these names overlap. With `mayBeSame` they
    // may start at the same byte, so that the call works in place.
    void RequireApart(const char* first, const char* second, bool mayBeSame = false);
    void RequireApartOrSame(const char* first, const char* second) { RequireApart(first, second, true); }
    void RequireEachApart(std::initializer_list<const char*> outputs, std::initializer_list<const char*> inputs);

    // The scratch space must lie apart from every operand.
    void Issue(Scratch scratch, ScratchSizes sizes);
    void Issue();

    // For Array.
    Array Add(routines::Step step, const Dims& extents);
    const routines::Step& StepAt(routines::StepIndex index) const { return program_->steps[index]; }

private:
    routines::Walk Touch(const char* name, units::Use use, const View& tensor, uint32_t bits, const Dims& extents,
                         const Place& place);
    bool Fits(const Dims& extents);
    std::optional<View> SpaceFor(Scratch scratch, uint64_t least) const;

    const char* call_;
    std::shared_ptr<routines::Program> program_ = std::make_shared<routines::Program>();
    bool isSound_ = true;
};

} // namespace fractile::highlevel
