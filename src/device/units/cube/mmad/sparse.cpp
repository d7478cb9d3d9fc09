// Turns a sparse product into dense ones.
#include "device/units/cube/mmad/sparse.hpp"

#include <vector>

namespace fractile::units::mmad {

void MultiplySparse(Product product, const SparseFactor& right, void (*multiply)(const Product&))
{
    constexpr size_t kPairsInLine = kLineBytes / WeightPair::kRows;
    const size_t columns = RoundUp(product.columns, kFractalLines);
    const size_t pairs = DivideUp(product.depth, WeightPair::kRows);

    // A word is four rows of one column. Two weights of one row may add up to more than a byte holds, so the second of
    // them gets a product of its own.
    std::vector<uint32_t> dense(columns * RoundUp(pairs, kPairsInLine));
    std::vector<uint32_t> clashing;
    for (size_t column = 0; column < columns; ++column) {
        for (size_t index = 0; index < pairs; ++index) {
            const WeightPair pair = right.At(column, index);
            const size_t place = (index / kPairsInLine * columns + column) * kPairsInLine + index % kPairsInLine;
            const auto second = static_cast<uint32_t>(uint64_t{pair.weights[1]} << 8 * pair.RowOf(1));
            dense[place] = uint32_t{pair.weights[0]} << 8 * pair.RowOf(0);
            if (pair.RowOf(0) == pair.RowOf(1) && dense[place] != 0 && second != 0) {
                clashing.resize(dense.size());
                clashing[place] = second;
            } else {
                dense[place] |= second;
            }
        }
    }
    for (const std::vector<uint32_t>* weights : {&dense, &clashing}) {
        if (!weights->empty()) {
            product.b.data = reinterpret_cast<const uint8_t*>(weights->data());
            multiply(product);
            product.start = product.c.ReadOnly();
        }
    }
}

} // namespace fractile::units::mmad
