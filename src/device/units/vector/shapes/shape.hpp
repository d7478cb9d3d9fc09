// A shape is one way in which the vector unit goes through UB: a plain struct that holds an instruction's operands, and
// says once which bytes it touches, how it passes taints on, what it costs and what it does.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <new>
#include <optional>
#include <type_traits>

#include "device/report/message.hpp"
#include "device/units/execute.hpp"
#include "device/units/footprint.hpp"
#include "device/units/vector/shapes/taints.hpp"

namespace fractile::units {

inline constexpr size_t kMostShapeBytes = 224;

// The text of an error, or nothing if the call is right.
using MaybeError = std::optional<report::Message>;

// A shape may also have:
//
//   MaybeError OverlapError(const char* call) const
//       Its rule on overlapping operands. What it returns is an error, and the instruction runs all the same.
//   MaybeError DescribeReach(const char* call, const Context&, Footprint&) const
//       Adds the accesses that depend on data. It is called as the instruction runs, and may read what Describe named.
//       What it returns is an error too. If an access is out of bounds, the instruction is skipped.
//   static constexpr bool kAlwaysPassesTaints = true
//       PassTaints is called even if all that it reads of UB is written: it keeps taints in a register, or makes some.
template <class Type>
concept Shape = std::is_trivially_copyable_v<Type> &&
                sizeof(Type) <= kMostShapeBytes&& requires(const Type& shape, Footprint& footprint,
                                                           const Context& context, Taints& taints)
{
    // Adds exactly the bytes that it reads and writes. With none, the instruction does nothing.
    shape.Describe(footprint);
    // Before Execute, if it reads a tainted byte: sets the taint of every byte that it writes.
    shape.PassTaints(context, taints);
    shape.Execute(context);
    {
        shape.Cycles(context.architecture)
        } -> std::convertible_to<uint64_t>;
};

template <class Type>
concept AlwaysPassingTaints = Type::kAlwaysPassesTaints;

// A shape that keeps only offsets has lost the isa::Address::owner of its tensors. These stand in for them.
struct Owners {
    uint32_t written = 0;
    uint32_t read = 0;
    uint32_t reached = 0; // by the addresses that depend on data
};

// An instruction of any shape, as the pipes and the checker hold it.
class AnyShape {
public:
    // `kept` is what the shape points to, if it needs more room than its fields have.
    template <Shape Type>
    explicit AnyShape(const Type& shape, std::shared_ptr<const void> kept = {})
        : functions_(&kFunctionsOf<Type>), kept_(std::move(kept))
    {
        new (fields_) Type(shape);
    }

    void Describe(Footprint& footprint) const { functions_->describe(fields_, footprint); }
    bool ReachDependsOnData() const { return functions_->describeReach != nullptr; }
    MaybeError DescribeReach(const char* call, const Context& context, Footprint& footprint) const
    {
        return functions_->describeReach(fields_, call, context, footprint);
    }
    bool AlwaysPassesTaints() const { return functions_->alwaysPassesTaints; }
    void PassTaints(const Context& context, Taints& taints) const { functions_->passTaints(fields_, context, taints); }
    void Execute(const Context& context) const { functions_->execute(fields_, context); }
    uint64_t Cycles(const Architecture& architecture) const { return functions_->cycles(fields_, architecture); }

    // Null unless it is of that shape.
    template <Shape Type>
    const Type* As() const
    {
        return functions_ == &kFunctionsOf<Type> ? &Fields<Type>(fields_) : nullptr;
    }

    Owners owners;

private:
    struct Functions {
        void (*describe)(const void*, Footprint&);
        MaybeError (*describeReach)(const void*, const char*, const Context&, Footprint&);
        void (*passTaints)(const void*, const Context&, Taints&);
        void (*execute)(const void*, const Context&);
        uint64_t (*cycles)(const void*, const Architecture&);
        bool alwaysPassesTaints;
    };

    template <class Type>
    static const Type& Fields(const void* fields)
    {
        return *std::launder(static_cast<const Type*>(fields));
    }

    template <class Type>
    static constexpr auto ReachOf() -> decltype(Functions::describeReach)
    {
        if constexpr (requires { &Type::DescribeReach; }) {
            return [](const void* fields, const char* call, const Context& context, Footprint& footprint) {
                return Fields<Type>(fields).DescribeReach(call, context, footprint);
            };
        } else {
            return nullptr;
        }
    }

    template <class Type>
    static constexpr Functions kFunctionsOf = {
        [](const void* fields, Footprint& footprint) { Fields<Type>(fields).Describe(footprint); },
        ReachOf<Type>(),
        [](const void* fields, const Context& context, Taints& taints) {
            Fields<Type>(fields).PassTaints(context, taints);
        },
        [](const void* fields, const Context& context) { Fields<Type>(fields).Execute(context); },
        [](const void* fields, const Architecture& architecture) -> uint64_t {
            return Fields<Type>(fields).Cycles(architecture);
        },
        AlwaysPassingTaints<Type>};

    const Functions* functions_;
    std::shared_ptr<const void> kept_;
    alignas(uint64_t) std::byte fields_[kMostShapeBytes];
};

inline Footprint FootprintOf(const AnyShape& shape)
{
    Footprint footprint;
    shape.Describe(footprint);
    if ((shape.owners.written | shape.owners.read) != 0) {
        footprint.GiveOwners(0, shape.owners.written, shape.owners.read);
    }
    return footprint;
}

inline void Execute(const Context& context, const AnyShape& shape) { shape.Execute(context); }

} // namespace fractile::units
