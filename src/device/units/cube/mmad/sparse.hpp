// A product whose B keeps two of every four weights along k.
#pragma once

#include <fractile/numeric/integer.hpp>

#include "device/units/cube/mmad/product.hpp"

namespace fractile::units::mmad {

// The two weights that B keeps of four rows of one column, and the row of each among the four.
struct WeightPair {
    static constexpr uint32_t kRows = 4;

    uint8_t weights[2];
    uint8_t indices[2]; // 0, 1 or 2

    // The first lies in one of the first three rows, and the second in one of the last three.
    constexpr uint32_t RowOf(uint32_t which) const { return indices[which] + which; }
};

class SparseFactor {
public:
    SparseFactor(const memory::AddressMap& memory, const isa::Mmad& mmad)
        : weights_(memory.At(mmad.b)), indices_(memory.At(isa::IndicesOf(mmad.b))),
          lineStep_(size_t{RoundUp(mmad.n, kFractalLines)} * kLineBytes)
    {
    }

    // From the start of B. The pair's indices are half of the byte at a quarter of that.
    size_t OffsetOf(size_t column, size_t pair) const
    {
        return 2 * pair / kLineBytes * lineStep_ + column * kLineBytes + 2 * pair % kLineBytes;
    }

    WeightPair At(size_t column, size_t pair) const
    {
        const size_t offset = OffsetOf(column, pair);
        const uint32_t bits = indices_[offset / isa::kWeightsPerIndexByte] >> pair % 2 * 4;
        return {{weights_[offset], weights_[offset + 1]},
                {static_cast<uint8_t>(bits & 3), static_cast<uint8_t>(bits >> 2 & 3)}};
    }

private:
    const uint8_t* weights_;
    const uint8_t* indices_;
    size_t lineStep_;
};

// Spreads the weights out into a dense B, so that the dense kernels serve.
void MultiplySparse(Product product, const SparseFactor& right, void (*multiply)(const Product&));

} // namespace fractile::units::mmad
