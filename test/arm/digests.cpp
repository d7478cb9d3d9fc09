// Prints a digest of each arithmetic instruction's result on awkward operands, for `run` to compare between machines.
#include <bit>

#include <fmt/format.h>

#include <fractile/arch/cube_types.hpp>
#include <fractile/numeric/codec.hpp>

#include <fractile/vector/table/require.hpp>

#include "device/units/scratch.hpp"

namespace fractile::test {
namespace {

constexpr uint64_t kMemory = 128 << 10;
constexpr uint64_t kSecond = 32 << 10;
constexpr uint64_t kResult = 64 << 10;

// Checks that every instruction set of this machine agrees with the reference.
template <class Instruction>
void PrintDigest(const std::string& name, Scratch& scratch, const Instruction& instruction)
{
    INFO(name);
    const Bytes result = scratch.After(instruction);
    scratch.Expect(instruction, result);
    uint64_t digest = 0;
    for (uint64_t word = kResult / 8; word < kMemory / 8; ++word) {
        digest = (std::rotl(digest, 5) ^ Peek(result, 0, word, 64)) * 0x9E3779B97F4A7C15;
    }
    fmt::print("digest {:016x} {}\n", digest, name);
}

// One in `rarity` floats is awkward; the others are ordinary and inexact. Integers keep their random bits.
void FillOperands(Scratch& scratch, DataType type, uint32_t rarity)
{
    for (uint64_t i = 0; i < kResult * 8 / BitsOf(type); ++i) {
        uint64_t bits = scratch.random();
        if (!IsInteger(type)) {
            const float ordinary = static_cast<float>(static_cast<int32_t>(bits)) * 0x1p-29F;
            const bool awkward = (bits >> 32) % rarity == 0;
            bits = Encode(type, awkward ? BitCast<float>(AwkwardFloat(scratch.random)) : ordinary);
        }
        Poke(scratch.before, 0, i, BitsOf(type), bits);
    }
}

TEST_CASE("Mmad gives one result on every instruction set")
{
    using enum DataType;
    constexpr uint64_t kScaleBytes = 512;
    Scratch scratch(kMemory);
    for (const DataType type : {Half, BFloat16, Float, Fp8E4M3, Fp8E5M2, HiFloat8, Fp4E2M1, Fp4E1M2, Int8, Int4}) {
        FillOperands(scratch, type, 200);
        const isa::Mmad mmad = {.c = {Space::L0C, kResult},
                                .a = {Space::L0A, kSecond / 2},
                                .b = {Space::L0B, kSecond},
                                .aType = type,
                                .bType = type,
                                .m = 37,
                                .n = 48,
                                .k = 64,
                                .start = isa::Mmad::Start::Zero,
                                .scaled = CanMultiply(ArchitectureOf(kDefaultArchitecture), type, type, true)};
        for (uint64_t i = 0; i < kScaleBytes; ++i) {
            scratch.before[mmad.ScalesOfA().offset + i] = scratch.Between(120, 134);
            scratch.before[mmad.ScalesOfB().offset + i] = scratch.Between(120, 134);
        }
        PrintDigest(fmt::format("Mmad of {}", NameOf(type)), scratch, mmad);
    }
}

TEST_CASE("Each copy out of L0C gives one result on every instruction set")
{
    Scratch scratch(kMemory);
    for (const Conversion& conversion : kConversions) {
        FillOperands(scratch, conversion.src, 2);
        const isa::Fixpipe copy = {.dst = {Space::GM, kResult},
                                   .src = {Space::L0C, 0},
                                   .dstType = conversion.dst,
                                   .srcType = conversion.src,
                                   .m = 64,
                                   .n = 61,
                                   .srcStripStep = 4096,
                                   .dstPitch = 256,
                                   .mode = conversion.mode,
                                   .scalar = BitCast<uint32_t>(0.3F),
                                   .parameters = {Space::FixBuffer, kSecond}};
        PrintDigest(fmt::format("copy out of {} in mode {}", NameOf(conversion.src), int{conversion.mode}), scratch,
                    copy);
    }
}

TEST_CASE("Float vector operations give one result on every instruction set")
{
    Scratch scratch(kMemory);
    for (const DataType type : {DataType::Float, DataType::Half, DataType::BFloat16}) {
        FillOperands(scratch, type, 2);
        for (size_t row = 0; row < vector::kOpCount; ++row) {
            const auto op = static_cast<vector::Op>(row);
            for (const DataType result : {DataType::Float, DataType::Half, DataType::BFloat16, DataType::Int8,
                                          DataType::Int32, DataType::Fp8E4M3}) {
                const vector::Shape shape = RowOf(op).shape;
                if (IsElementwise(shape) && !WritesBits(shape) && shape != vector::Shape::Select &&
                    Takes(op, vector::Column::Counts3510, result, type)) {
                    using isa::VectorOperand;
                    PrintDigest(fmt::format("{} of {} to {}", RowOf(op).name, NameOf(type), NameOf(result)), scratch,
                                isa::Vector{.op = op,
                                            .dst = VectorOperand::Dense(kResult, result),
                                            .a = VectorOperand::Dense(0, type),
                                            .b = VectorOperand::Dense(kSecond, type),
                                            .lanes = {4001}});
                }
            }
        }
    }
}

} // namespace
} // namespace fractile::test
