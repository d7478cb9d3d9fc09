// What the calls that work across lanes leave besides their destination: a result in a register, or used scratch space.
#pragma once

#include <fractile/vector/memory/untyped_arrangements.hpp>

#include "device/units/vector/arrange/common.hpp"
#include "lower/vector/memory/lowering.hpp"

namespace fractile::classic {

// For the instruction that is issued next. `fault` completes "the last <call> ...", if its result is of no use.
isa::ResultRegister* Claim(const char* call, isa::ResultRegister::Kind kind, DataType type,
                           const char* fault = nullptr);

// A finding, and false, unless the tensor is in UB and has so many bytes.
bool IsScratchFor(const char* call, const View& scratch, uint64_t bytes);

// After the call's own instruction, whose operands the scratch space must leave alone.
void UseScratchApartFrom(const char* call, const units::UsedScratch& scratch, const units::AnyShape& shape);

// A finding, and false, unless the tensor is in UB. One that does not start at a block draws a finding too.
bool IsAlignedBase(const char* call, const char* name, const View& tensor);

} // namespace fractile::classic
