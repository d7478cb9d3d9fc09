// What the calls that work across lanes leave besides their destination: a result in a register, or used scratch space.
#pragma once

#include <fractile/vector/memory/untyped_arrangements.hpp>

#include "device/units/vector/arrange/common.hpp"
#include "lower/vector/memory/lowering.hpp"

namespace fractile::classic {

// Notes that the next instruction writes this register, and returns it. If the result will be of no use, `fault` says
// why, as the end of "the last <call> ...", and the return is null.
isa::ResultRegister* ClaimResultRegister(const char* call, isa::ResultRegister::Kind kind, DataType type,
                                         const char* fault = nullptr);

// A finding, and false, unless the tensor is in UB and has so many bytes.
bool IsScratchFor(const char* call, const View& scratch, uint64_t bytes);

// After the call's own instruction, whose operands the scratch space must leave alone.
void UseScratchApartFrom(const char* call, const units::UsedScratch& scratch, const units::AnyShape& shape);

} // namespace fractile::classic
