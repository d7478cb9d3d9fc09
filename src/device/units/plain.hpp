// The reference: each instruction's definition as a loop over its elements. The tuned path must give the same bits.
#pragma once

#include "device/units/execute.hpp"

namespace fractile::units::plain {

// These three leave an instruction's outermost repeat, and any split, to the caller.
void NdToNz(uint8_t* dst, const uint8_t* src, const isa::NdToNz& copy);
void Load2D(uint8_t* dst, const uint8_t* src, const isa::Load2D& load);
void Fixpipe(const Context& context, const isa::Fixpipe& copy);

void Img2Col(uint8_t* dst, const uint8_t* src, const isa::Img2Col& load);

} // namespace fractile::units::plain
