// The sets of element types that fill the table of vector operations, and which of them applies to a call.
#pragma once

#include <cstddef>
#include <cstdint>

#include <fractile/arch/table.hpp>
#include <fractile/numeric/forward.hpp>

namespace fractile::vector {

// A register of int4x2_t holds what a tensor of int4b_t does.
template <class Element>
inline constexpr DataType kTypeOf = kDataTypeOf<Element>;
template <>
inline constexpr DataType kTypeOf<int4x2_t> = DataType::Int4;

// In a row, an operation whose result has another type than its sources.
template <class Source, class Destination>
struct FromTo;

// A set of (dst, src) pairs. Most are of one type twice, and at most six are not.
class Types {
public:
    constexpr Types() = default;
    constexpr Types(DataType dst, DataType src)
        : same_(dst == src ? 1U << static_cast<int>(src) : 0), mixed_(dst == src ? 0 : CodeOf(dst, src))
    {
    }

    constexpr bool IsEmpty() const { return same_ == 0 && mixed_ == 0; }
    constexpr bool Has(DataType type) const { return (same_ >> static_cast<int>(type) & 1) != 0; }

    constexpr bool Has(DataType dst, DataType src) const
    {
        for (uint64_t rest = mixed_; rest != 0; rest >>= kCodeBits) {
            if (rest % (1 << kCodeBits) == CodeOf(dst, src)) {
                return true;
            }
        }
        return dst == src && Has(src);
    }

    friend constexpr Types operator|(Types types, Types more)
    {
        types.same_ |= more.same_;
        for (uint64_t rest = more.mixed_; rest != 0; rest >>= kCodeBits) {
            if (types.mixed_ >> (kMostMixed - 1) * kCodeBits != 0) {
                __builtin_trap(); // the set is full, so a row with one more pair does not compile
            }
            types.mixed_ = types.mixed_ << kCodeBits | rest % (1 << kCodeBits);
        }
        return types;
    }

private:
    static constexpr int kCodeBits = 10;
    static constexpr int kMostMixed = 64 / kCodeBits;
    static_assert(kDataTypeCount * kDataTypeCount <= 1 << kCodeBits);

    static constexpr uint64_t CodeOf(DataType dst, DataType src)
    {
        return static_cast<size_t>(dst) * kDataTypeCount + static_cast<size_t>(src);
    }

    uint32_t same_ = 0;  // a bit for each DataType
    uint64_t mixed_ = 0; // CodeOf each pair of two types, side by side
};

// kTypes<void(half, float, FromTo<half, float>)> reads a list as a row spells it.
template <class Element>
inline constexpr Types kTypes = {kTypeOf<Element>, kTypeOf<Element>};
template <class Source, class Destination>
inline constexpr Types kTypes<FromTo<Source, Destination>> = {kTypeOf<Destination>, kTypeOf<Source>};
template <class... Members>
inline constexpr Types kTypes<void(Members...)> = (Types() | ... | kTypes<Members>);

// How a call names its elements: the first so many of a tensor, by a mask and repeats, or as a register.
enum class Form : uint8_t { Count, Repeats, Registers };

// The lists of types in a row. The third includes the second.
enum class Column : uint8_t { Tensors2201, Repeats3510, Counts3510, Registers3510, None };
inline constexpr size_t kColumnCount = static_cast<size_t>(Column::None) + 1;

struct ColumnsOfChip {
    uint32_t version;
    Column byForm[3];
};

inline constexpr ColumnsOfChip kColumnsOfChips[] = {
    {2201, {Column::Tensors2201, Column::Tensors2201, Column::None}},
    {3510, {Column::Counts3510, Column::Repeats3510, Column::Registers3510}},
};

constexpr Column ColumnOf(const Architecture& architecture, Form form)
{
    for (const ColumnsOfChip& chip : kColumnsOfChips) {
        if (chip.version == architecture.version) {
            return chip.byForm[static_cast<size_t>(form)];
        }
    }
    return Column::None;
}

// One entry for each Column.
struct TypesByColumn {
    Types columns[kColumnCount];

    constexpr TypesByColumn() : columns{} {}
    constexpr TypesByColumn(Types on2201, Types on3510, Types countsOn3510, Types onRegisters)
        : columns{on2201, on3510, on3510 | countsOn3510, onRegisters, {}}
    {
    }

    constexpr const Types& operator[](Column column) const { return columns[static_cast<size_t>(column)]; }
};

} // namespace fractile::vector
