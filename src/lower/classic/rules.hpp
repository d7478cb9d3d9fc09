// Rules L01 to L24 of the classic API, as functions of the architecture and the type. So they also cover the
// architectures that run no kernels.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <fractile/isa/cube.hpp>
#include <fractile/isa/moves.hpp>
#include <fractile/runtime/report.hpp>

namespace fractile::classic {

struct BrokenRule {
    std::string id;
    std::string text; // the parameter, its value and what would work
};
using BrokenRules = std::vector<BrokenRule>;

// L01 to L04, which hold on every architecture.
BrokenRules CheckMmadAddresses(const isa::Mmad& mmad, DataType dstType, const char* call = "Mmad");

// L05 to L07.
BrokenRules CheckLoad2DType(uint32_t architecture, DataType type);

// L08 to L24, in the vendor's order.
BrokenRules CheckWindow(uint32_t architecture, DataType type, const isa::Img2Col& load, const char* call = "LoadData");

// False if any rule is broken. All go into one finding, since a source line shows only one finding of each kind.
bool Obeys(const char* call, FindingKind kind, const BrokenRules& broken);

} // namespace fractile::classic
