// What a computing call does with its registers, as plain data that is known at compile time.
#pragma once

#include <cstdint>

#include <fractile/arch/table.hpp>
#include <fractile/isa/operands.hpp>
#include <fractile/isa/registers.hpp>
#include <fractile/vector/table/rows.hpp>

namespace fractile::isa {

struct RegisterType {
    DataType element;
    uint32_t parts = 1; // with two registers, the first has the low half of each element, or its real part
};

// Where the lanes of a call lie in one of its operands. A lane is one element, or two where a 4-bit type takes part.
struct Spacing {
    uint8_t bytes; // of a lane
    uint8_t parts;
    uint8_t spread = 1; // lane i is the operand's `spread * i + place`, if the other operand's lanes are wider
    uint8_t place = 0;

    constexpr uint32_t Capacity() const { return kRegisterBytes * parts / bytes; }

    // In bytes of the first register, and so in bits of a mask.
    constexpr uint32_t Pitch() const { return bytes / parts * spread; }
    constexpr uint32_t Start() const { return bytes / parts * place; }
};

// In place of a RegLayout: the narrower operand's lanes lie side by side at its start.
inline constexpr int kPacked = -1;

struct RegisterOperation {
    vector::Op op;
    DataType dstType;
    DataType srcType;
    vector::Choices choices;
    Spacing dst;
    Spacing src; // the mask selects by it
    uint16_t lanes;
    uint16_t elements;
    uint8_t cycles;
    bool merges;          // unselected lanes keep their value, instead of becoming zero
    uint64_t directLanes; // the bits that select every lane, if the bytes can be computed where they lie; else 0
};

// The bits of a mask word that select lanes which are `pitch` bytes apart.
constexpr uint64_t FirstBytesOf(uint32_t pitch) { return UINT64_MAX / ((uint64_t{1} << pitch) - 1); }

// `place` says which of the narrower operand's lanes take part, as a RegLayout does, or is kPacked.
constexpr RegisterOperation OperationOn(const Architecture& architecture, vector::Op op, RegisterType dst,
                                        RegisterType src, int place = 0, bool merges = false,
                                        vector::Choices choices = {})
{
    const uint32_t together = BitsOf(dst.element) == 4 || BitsOf(src.element) == 4 ? 2 : 1;
    const auto spacingOf = [together](RegisterType type) {
        return Spacing{static_cast<uint8_t>(BitsOf(type.element) * together / 8), static_cast<uint8_t>(type.parts)};
    };
    RegisterOperation operation = {op, dst.element, src.element, choices, spacingOf(dst), spacingOf(src), 0,
                                   0,  0,           merges,      0};

    const bool narrows = operation.dst.Capacity() > operation.src.Capacity();
    Spacing& narrower = narrows ? operation.dst : operation.src;
    operation.lanes = static_cast<uint16_t>((narrows ? operation.src : operation.dst).Capacity());
    operation.elements = static_cast<uint16_t>(operation.lanes * together);
    if (place != kPacked && narrower.Capacity() != operation.lanes) {
        narrower.spread = static_cast<uint8_t>(narrower.Capacity() / operation.lanes);
        narrower.place = static_cast<uint8_t>(place);
    }

    const vector::Shape shape = vector::RowOf(op).shape;
    if (vector::TakesScalar(shape)) {
        operation.choices.scalar = shape == vector::Shape::Fill ? vector::Scalar::First : vector::Scalar::Second;
    }
    const uint32_t parts = dst.parts > src.parts ? dst.parts : src.parts;
    operation.cycles = static_cast<uint8_t>(parts * vector::CyclesOf(op, architecture, dst.element, src.element));
    if (parts == 1 && operation.dst.bytes == operation.src.bytes && shape != vector::Shape::Shift) {
        operation.directLanes = FirstBytesOf(operation.src.bytes);
    }
    return operation;
}

} // namespace fractile::isa
