// Registers whose elements a test sets and reads directly, by the manual's pictures of them.
#pragma once

#include <cstring>
#include <random>

#include <fmt/format.h>

#include <fractile/numeric.hpp>
#include <fractile/ops/modes.hpp>
#include <fractile/registers.hpp>

#include "support/device.hpp"
#include "support/vector_formulas.hpp"

namespace fractile::test {

// Its taints need not name anything, as long as no store takes them to UB.
inline constexpr uint8_t kSomeTaint = 1;

// One register, or two with the halves of each element.
class Operand {
public:
    explicit Operand(isa::RegisterType kind) : type(kind), bits_(BitsOf(kind.element) / kind.parts)
    {
        for (isa::Register& part : parts_) {
            std::memset(part.bytes, 0, sizeof part.bytes);
            std::memset(part.taints, 0, sizeof part.taints);
            part.content = isa::Content::Written;
        }
    }

    Operand(isa::RegisterType kind, std::mt19937_64& random) : Operand(kind)
    {
        uint8_t values[2 * isa::kRegisterBytes] = {};
        FillWithEdgeValues(values, kind.element, Count(), random);
        for (uint32_t index = 0; index < Count(); ++index) {
            Set(index, units::ReadElement(values, index, BitsOf(kind.element)));
        }
    }

    operator isa::Register&() { return parts_[0]; }
    operator const isa::Register&() const { return parts_[0]; }

    uint32_t Count() const { return 8 * isa::kRegisterBytes / bits_; }
    uint32_t ByteOf(uint32_t index) const { return index * bits_ / 8; }

    uint64_t operator[](uint32_t index) const
    {
        const uint64_t low = units::ReadElement(parts_[0].bytes, index, bits_);
        return type.parts == 1 ? low : low | units::ReadElement(parts_[1].bytes, index, bits_) << bits_;
    }

    void Set(uint32_t index, uint64_t element)
    {
        for (uint32_t part = 0; part < type.parts; ++part) {
            units::WriteElement(parts_[part].bytes, index, bits_, element >> part * bits_);
        }
    }

    // The element's last byte.
    void Spoil(uint32_t index)
    {
        isa::Register& part = parts_[type.parts - 1];
        part.content = isa::Content::Mixed;
        part.taints[((index + 1) * bits_ - 1) / 8] = kSomeTaint;
    }

    bool IsSpoilt(uint32_t index) const
    {
        const isa::Register& part = parts_[type.parts - 1];
        return part.content != isa::Content::Written && part.taints[((index + 1) * bits_ - 1) / 8] != 0;
    }

    std::vector<uint64_t> Elements() const
    {
        std::vector<uint64_t> elements(Count());
        for (uint32_t index = 0; index < Count(); ++index) {
            elements[index] = (*this)[index];
        }
        return elements;
    }

    std::vector<uint32_t> SpoiltElements() const
    {
        std::vector<uint32_t> indices;
        for (uint32_t index = 0; index < Count(); ++index) {
            if (IsSpoilt(index)) {
                indices.push_back(index);
            }
        }
        return indices;
    }

    isa::RegisterType type;

private:
    uint32_t bits_;
    isa::Register parts_[2];
};

inline bool HasBit(const uint64_t* words, uint32_t bit) { return (words[bit / 64] >> bit % 64 & 1) != 0; }

// All bits, none, the first ones, and random ones, also in the places that select nothing.
inline std::vector<isa::MaskRegister> SomeMasks(std::mt19937_64& random)
{
    const isa::MaskRegister first = {{UINT64_MAX, UINT64_MAX >> random() % 64}, {}, 0};
    return {registers::kEveryLane, {{}, {}, 0}, first, {{random(), random(), random(), random()}, {}, 0}};
}

// Calls visit(dst, src) for each pair of types in the operation's row, in each number of registers that they come in.
template <class Visit>
void ForEachTypeOf(vector::Op op, const Visit& visit)
{
    const auto mostParts = [](DataType type) { return BitsOf(type) == 64 || type == DataType::Complex32 ? 2U : 1U; };
    for (size_t pair = 0; pair < kDataTypeCount * kDataTypeCount; ++pair) {
        const auto dst = static_cast<DataType>(pair / kDataTypeCount);
        const auto src = static_cast<DataType>(pair % kDataTypeCount);
        if (vector::Takes(op, vector::Column::Registers3510, dst, src)) {
            visit(isa::RegisterType{dst}, isa::RegisterType{src});
            if (mostParts(dst) + mostParts(src) > 2) {
                visit(isa::RegisterType{dst, mostParts(dst)}, isa::RegisterType{src, mostParts(src)});
            }
        }
    }
}

template <class Body>
Outcome RunAsFunction(const Body& body)
{
    return Run(KernelKind::Vector, 1, [&] { registers::CallFunction("test", [&] { body(); }); });
}

} // namespace fractile::test
