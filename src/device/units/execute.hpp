// What each instruction does to memory. The caller has checked that it stays within bounds and is not empty.
#pragma once

#include <fractile/arch/table.hpp>
#include <fractile/isa/cube.hpp>
#include <fractile/isa/moves.hpp>
#include <fractile/isa/vector.hpp>
#include <fractile/runtime/options.hpp>

#include "device/memory/address_map.hpp"

namespace fractile::units {

struct Context {
    const memory::AddressMap& memory;
    const Architecture& architecture;
    isa::Modes modes;
    InstructionSet instructionSet;
};

inline uint8_t* UbOf(const Context& context) { return context.memory.At({Space::UB, 0}); }

void Execute(const Context& context, const isa::Burst& burst);
void Execute(const Context& context, const isa::Widen& widen);
void Execute(const Context& context, const isa::NdToNz& copy);
void Execute(const Context& context, const isa::Load2D& load);
void Execute(const Context& context, const isa::Img2Col& load);
void Execute(const Context& context, const isa::Fill& fill);
void Execute(const Context& context, const isa::Mmad& mmad);
void Execute(const Context& context, const isa::Fixpipe& fixpipe);
void Execute(const Context& context, const isa::Vector& vector);

} // namespace fractile::units
