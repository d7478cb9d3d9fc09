// The one table of vector operations, as an enumeration and an array. The rows themselves are in the .def files.
#pragma once

#include <cstddef>
#include <cstdint>

#include <fractile/vector/table/choices.hpp>
#include <fractile/vector/table/types.hpp>

namespace fractile::vector {

// The operands that an operation has. Those of one shape have calls of one signature in each API.
enum class Shape : uint8_t {
    Unary,          // dst, a
    UnaryWithAlgo,  // with a Config named after the operation
    MixedUnary,     // "Mixed": dst may have another type than the sources
    Convert,        // dst, a, and a rounding or the scale of SetDeqScale
    Fill,           // dst, a scalar
    Binary,         // dst, a, b
    BinaryWithAlgo, //
    MixedBinary,    //
    Shift,          // b is signed, and as wide as a
    TwoResults,     // a second dst
    Carry,          // a bit for each lane, in and out
    Compare,        // dst is a bit for each lane
    Select,         // a bit for each lane picks a or b
    Ternary,        // dst is read too
    MixedTernary,   //
    ScalarTernary,  // from here on, one of a and b is a scalar
    Scalar,         //
    MixedScalar,    //
    ScalarShift,    //
    ScalarCompare,  //
    Reduce,         // those of across_lanes.def
    Gather,
    Rearrange,
};

constexpr bool IsElementwise(Shape shape) { return shape < Shape::Reduce; }
constexpr bool HasTwoSources(Shape shape) { return shape >= Shape::Binary && IsElementwise(shape); }
constexpr bool ReadsDst(Shape shape) { return shape >= Shape::Ternary && shape <= Shape::ScalarTernary; }
constexpr bool WritesBits(Shape shape) { return shape == Shape::Compare || shape == Shape::ScalarCompare; }

constexpr bool TakesScalar(Shape shape)
{
    return shape == Shape::Fill || (shape >= Shape::ScalarTernary && IsElementwise(shape));
}

// For one repeat or one register: 256 bytes of the wider type.
struct Cycles {
    uint8_t ofNarrow; // elements of at most 16 bits
    uint8_t ofWide;
    uint8_t integerFactor = 1;
};

// The vendor publishes these for what one instruction does. For a sequence, we have added up its likely members.
inline constexpr Cycles kOne = {1, 1};
inline constexpr Cycles kTwo = {2, 2};
inline constexpr Cycles kThree = {3, 3};
inline constexpr Cycles kSlowIntegers = {1, 1, 2};
inline constexpr Cycles kThirtyTwoLanes = {4, 2}; // in a cycle
inline constexpr Cycles kSixteenLanes = {8, 4};
inline constexpr Cycles kEightLanes = {16, 8};

enum class Op : uint8_t {
#define FRACTILE_ROW(op, ...) op,
#include <fractile/vector/table/elementwise.def>
#define FRACTILE_ROW(op, ...) op,
#include <fractile/vector/table/across_lanes.def>
};

// A name is "_" where there is no such call.
struct Calls {
    const char* name;
    const char* cName;
    Cycles cycles;
};

struct Row {
    const char* name;
    Shape shape;
    Calls onTensors;
    Calls onRegisters;
    TypesByColumn types;
};

// One row, and its compile errors, which are written out since a static_assert takes only a literal. The rewriter
// leaves out the entries of the operations that a kernel does not name, so typed calls read these, and only the library
// reads all of kEveryRow.
template <Op op>
struct Entry;

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): a list of types is in parentheses already
#define FRACTILE_ENTRY(op, shape, lane, call, cCall, cycles, on2201, on3510, countsOn3510, registerCall,               \
                       registerCCall, registerCycles, onRegisters)                                                     \
    template <>                                                                                                        \
    struct Entry<Op::op> {                                                                                             \
        static constexpr Row kRow = {                                                                                  \
            #op, Shape::shape, {#call, #cCall, cycles}, {#registerCall, #registerCCall, registerCycles},               \
            {kTypes<void on2201>, kTypes<void on3510>, kTypes<void countsOn3510>, kTypes<void onRegisters>}};          \
                                                                                                                       \
        template <Column column>                                                                                       \
        static constexpr bool Refuse()                                                                                 \
        {                                                                                                              \
            static_assert(column != Column::Tensors2201, #call ": on 2201 the type must be one of " #on2201);          \
            static_assert(column != Column::Repeats3510,                                                               \
                          #call ": with a mask and repeats, the type must be one of " #on3510);                        \
            static_assert(column != Column::Counts3510,                                                                \
                          #call ": on 3510 the type must be one of " #on3510 " or, with a count, " #countsOn3510);     \
            static_assert(column != Column::Registers3510,                                                             \
                          #registerCall ": the registers' type must be one of " #onRegisters);                         \
            return false;                                                                                              \
        }                                                                                                              \
    };
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#define FRACTILE_ROW FRACTILE_ENTRY
#include <fractile/vector/table/elementwise.def>
#define FRACTILE_ROW FRACTILE_ENTRY
#include <fractile/vector/table/across_lanes.def>
#undef FRACTILE_ENTRY

inline constexpr Row kEveryRow[] = {
#define FRACTILE_ROW(op, ...) Entry<Op::op>::kRow,
#include <fractile/vector/table/elementwise.def>
#define FRACTILE_ROW(op, ...) Entry<Op::op>::kRow,
#include <fractile/vector/table/across_lanes.def>
};

inline constexpr size_t kOpCount = sizeof kEveryRow / sizeof(Row);

constexpr const Row& RowOf(Op op) { return kEveryRow[static_cast<size_t>(op)]; }

constexpr bool IsFloatOf16Or32Bits(DataType type) { return type >= DataType::Half && type <= DataType::Float; }

// A chip with registers makes its calls on tensors from those on registers.
constexpr uint32_t CyclesOf(Op op, const Architecture& architecture, DataType dst, DataType src)
{
    const bool onRegisters = architecture.Has(Quirk::VectorRegisters);
    if (op == Op::Cast && IsFloatOf16Or32Bits(dst) && IsFloatOf16Or32Bits(src) && BitsOf(dst) != BitsOf(src)) {
        return 1;
    }
    const Cycles cycles = (onRegisters ? RowOf(op).onRegisters : RowOf(op).onTensors).cycles;
    return (BitsOf(dst) > 16 || BitsOf(src) > 16 ? cycles.ofWide : cycles.ofNarrow) *
           (IsInteger(src) ? cycles.integerFactor : 1);
}

// 2201 compares int32_t for equality alone, and 3510 so compares double with a scalar.
constexpr bool TakesComparison(Op op, const Architecture& architecture, DataType type, AscendC::CMPMODE comparison)
{
    const bool onlyEqual = type == DataType::Double
                               ? op == Op::Compares
                               : type == DataType::Int32 && !architecture.Has(Quirk::VectorRegisters);
    return !onlyEqual || comparison == AscendC::CMPMODE::EQ;
}

} // namespace fractile::vector

// Definitions of FRACTILE_ROW that make an API's calls. For each row that has such a call, they expand
// FRACTILE_CALL_<shape>(operation, name of the call), which the including header defines for every shape.
#define FRACTILE_TENSOR_CALL(op, shape, lane, call, ...) FRACTILE_IF_NAMED(FRACTILE_CALL_##shape, op, call)
#define FRACTILE_REGISTER_CALL(op, shape, lane, call, cCall, cycles, on2201, on3510, countsOn3510, registerCall, ...)  \
    FRACTILE_IF_NAMED(FRACTILE_CALL_##shape, op, registerCall)
#define FRACTILE_REGISTER_C_CALL(op, shape, lane, call, cCall, cycles, on2201, on3510, countsOn3510, registerCall,     \
                                 registerCCall, ...)                                                                   \
    FRACTILE_IF_NAMED(FRACTILE_CALL_##shape, op, registerCCall)

// The name `_` pastes to a macro that puts FRACTILE_NOTHING in the place of `Define`.
#define FRACTILE_IF_NAMED(Define, op, name) FRACTILE_SECOND(FRACTILE_NAMED##name, Define, )(op, name)
#define FRACTILE_NAMED_ , FRACTILE_NOTHING
#define FRACTILE_NOTHING(...)
#define FRACTILE_SECOND(...) FRACTILE_SECOND_OF(__VA_ARGS__)
#define FRACTILE_SECOND_OF(first, second, ...) second
