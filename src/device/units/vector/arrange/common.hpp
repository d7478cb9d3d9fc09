// What the shapes that work across lanes share.
#pragma once

#include <memory>

#include "device/units/vector/arrange/kernels.hpp"
#include "device/units/vector/lanes/lanes.hpp"
#include "device/units/vector/shapes/shape.hpp"
#include "device/units/vector/shapes/walk.hpp"

namespace fractile::units {

// What used scratch space holds. It is large in every type, so that it shows with checks off too.
inline constexpr uint8_t kSpoiltByte = 0x6B;

inline uint64_t UbBytesOf(const Context& context) { return context.architecture.BytesOf(Space::UB); }
inline const ArrayKernels& KernelsOf(const Context& context) { return ArrayKernelsFor(context.instructionSet); }
inline lanes::Mode ModeOf(const Context& context) { return lanes::ModeOf({}, context.modes, context.architecture); }
inline Range InUb(uint64_t offset, uint64_t bytes) { return Range::Of({Space::UB, offset}, bytes); }
inline Range InUb(uint64_t offset, uint64_t bytes, Loop inner, Loop outer = {})
{
    return Range::Of({Space::UB, offset}, bytes, {inner, outer, Loop{}});
}

// Completes a shape that only moves bytes, to places that depend on no data: its taints make the same move.
template <class Mover>
struct Moving : Mover {
    void PassTaints(const Context& context, Taints& taints) const { this->Move(context, taints.ub); }
    void Execute(const Context& context) const { this->Move(context, UbOf(context)); }
};
template <class Mover>
Moving(Mover) -> Moving<Mover>;

// Uninitialised room for results that may not go straight to UB, with a repeat to spare at its end.
class Staging {
public:
    explicit Staging(uint64_t bytes) : large_(bytes > kInPlace ? new uint8_t[bytes + isa::kRepeatBytes] : nullptr) {}

    uint8_t* Bytes() { return large_ ? large_.get() : small_; }
    uint32_t* Words() { return reinterpret_cast<uint32_t*>(Bytes()); }

private:
    static constexpr size_t kInPlace = 4096;

    alignas(64) uint8_t small_[kInPlace + isa::kRepeatBytes];
    std::unique_ptr<uint8_t[]> large_;
};

// The first of these taints that is not 0, or 0.
Taint FirstTaintOf(const Taint* taints, uint64_t bytes);

// Stores the lanes that take part. Lane number n is element n of `packed`.
void WriteLanes(uint8_t* ub, const isa::VectorOperand& operand, const isa::VectorLanes& lanes, const uint8_t* packed);

// Gathers runs of one length that come at even steps into one range.
class RunJoiner {
public:
    RunJoiner(Footprint& footprint, const char* name, Use use, uint32_t alignment, Loop repeats = {})
        : footprint_(footprint), name_(name), use_(use), alignment_(alignment), repeats_(repeats)
    {
    }

    void Add(uint64_t offset, uint64_t bytes);
    void Finish();

private:
    Footprint& footprint_;
    const char* name_;
    Use use_;
    uint32_t alignment_;
    Loop repeats_;
    uint64_t first_ = 0;
    uint64_t bytes_ = 0;
    Loop runs_ = {0, 0};
};

// What the vendor's library leaves in the scratch tensor of a call: nothing that a kernel may use.
struct UsedScratch {
    static constexpr bool kAlwaysPassesTaints = true;

    uint64_t offset;
    uint64_t bytes;
    uint64_t sparedOffset = 0; // the call's result, which may lie among them
    uint64_t sparedBytes = 0;

    void Describe(Footprint& footprint) const;
    void PassTaints(const Context& context, Taints& taints) const;
    void Execute(const Context& context) const;
    static uint64_t Cycles(const Architecture& /*architecture*/) { return 0; }

private:
    std::array<Range, 2> Parts() const;
    void Fill(uint8_t* ub, uint8_t value) const;
};

} // namespace fractile::units
