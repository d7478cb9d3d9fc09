// One-line instructions, for tests of the device and the checker that care only about bytes and pipes.
#pragma once

#include <fractile/isa/vector.hpp>
#include <fractile/ops/indices.hpp>
#include <fractile/ops/modes.hpp>
#include <fractile/ops/sync.hpp>

#include "support/device.hpp"

namespace fractile::test {

inline isa::Address InGm(const void* pointer) { return AddressOf(Space::GM, pointer); }
constexpr isa::Address InUb(uint64_t offset, uint8_t vectorCore = 0) { return {Space::UB, offset, vectorCore}; }
constexpr isa::Address InL1(uint64_t offset) { return {Space::L1, offset}; }

inline void Move(isa::Address dst, isa::Address src, uint64_t bytes, isa::Repeat lines = {})
{
    Issue("Copy", isa::Burst{dst, src, bytes, lines});
}

inline void Clear(isa::Address dst, uint64_t bytes) { Issue("Fill", isa::Fill{dst, bytes}); }

inline void AddFloats(uint64_t dst, uint64_t a, uint64_t b, uint64_t count)
{
    Issue("Add", isa::Vector{.op = vector::Op::Add, .dst = {dst}, .a = {a}, .b = {b}, .lanes = {count}});
}

// Halves at the start of L0A and L0B.
inline void Multiply(uint64_t c, uint32_t m, uint32_t n, uint32_t k, isa::UnitFlag flag = isa::UnitFlag::Off,
                     isa::Mmad::Start start = isa::Mmad::Start::Zero)
{
    Issue("Mmad", isa::Mmad{.c = {Space::L0C, c},
                            .a = {Space::L0A, 0},
                            .b = {Space::L0B, 0},
                            .m = m,
                            .n = n,
                            .k = k,
                            .start = start,
                            .unitFlag = flag});
}

// To dense row-major floats.
inline isa::Fixpipe CopyOutOf(isa::Address dst, uint64_t c, uint32_t m, uint32_t n,
                              isa::UnitFlag flag = isa::UnitFlag::Off)
{
    return {.dst = dst,
            .src = {Space::L0C, c},
            .m = m,
            .n = n,
            .srcStripStep = RoundUp(m, 16U) * 64,
            .dstPitch = n * 4,
            .unitFlag = flag};
}

inline void CopyOut(isa::Address dst, uint64_t c, uint32_t m, uint32_t n, isa::UnitFlag flag = isa::UnitFlag::Off)
{
    Issue("Copy", CopyOutOf(dst, c, m, n, flag));
}

template <AscendC::HardEvent event>
void Order(int32_t id = 0)
{
    AscendC::SetFlag<event>(id);
    AscendC::WaitFlag<event>(id);
}

// Fills the first `bytes` of L0A and L0B, and orders that before the next Mmad.
inline void PrepareOperands(uint64_t bytes = 4096)
{
    Clear({Space::L0A, 0}, bytes);
    Clear({Space::L0B, 0}, bytes);
    Order<AscendC::HardEvent::MTE1_M>();
}

template <class Value = int32_t>
Value& Element(isa::Address address, ScalarUse use = ScalarUse::Reference, bool compilerSynchronised = false)
{
    return *static_cast<Value*>(
        ScalarAccess("Element", address.space, PointerTo(address), sizeof(Value), use, compilerSynchronised));
}

} // namespace fractile::test
