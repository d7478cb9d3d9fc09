// Taints of lanes that lie side by side. Padded rows make this as common as the arithmetic, so it runs on whole
// vectors.
#pragma once

#include <fractile/isa/vector.hpp>

#include "device/units/vector/shapes/taints.hpp"

namespace fractile::units {

// A result is tainted in all its bytes if any byte of that lane of a source is.
struct LaneTaints {
    uint32_t dstBits;
    uint32_t srcBits;
    bool walksA;
    bool walksB;
    bool readsDst = false;
    bool byBytes = false; // each byte stands for itself, and the widths are equal
    Taint ofScalar = 0;

    void Pass(Taint* dst, const Taint* a, const Taint* b, uint64_t count) const;
};

// 0 unless the scalar is a tainted element of UB.
Taint TaintOfScalar(const Taints& taints, const isa::Vector& vector);

} // namespace fractile::units
