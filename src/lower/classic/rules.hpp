// Rules L01 to L24 of the classic API, as functions of architecture and type, so that they hold for all ten.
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

// L08 to L11, which hold for both forms of the 3D load on every architecture.
BrokenRules CheckImage(const isa::Img2Col& load);

// L08 to L24, in the vendor's order.
BrokenRules CheckWindow(uint32_t architecture, DataType type, const isa::Img2Col& load, const char* call = "LoadData");

// A finding about `field`, and false, unless this architecture has the copy's mode for its two types.
bool HasModeFor(const char* call, const char* field, const isa::Fixpipe& copy);

// Makes one finding of them all, since a line shows one of each kind. False if there is any.
bool Obeys(const char* call, FindingKind kind, const BrokenRules& broken);

} // namespace fractile::classic
