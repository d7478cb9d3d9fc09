// With isCO1Shared, L0C is a pool of equal buffers that all objects of a cube core draw on. A tile keeps its buffer
// from Iterate to GetTensorC, and each object's tiles leave in the order in which they came.
#pragma once

#include <optional>
#include <vector>

#include <fractile/matmul/modules.hpp>
#include <fractile/runtime/core.hpp>

#include "lower/matmul/reject.hpp"

namespace fractile {

class HeldSums {
public:
    static constexpr uint32_t kSmallestBuffer = 32 << 10;

    static int64_t BuffersOf(const MatmulContext& context)
    {
        return CurrentCore().architecture->BytesOf(Space::L0C) / context.product.config.sharedCO1BufferSize;
    }

    static bool IsTaken(const MatmulContext& context, const isa::Address& buffer)
    {
        return context.product.config.isCO1Shared && (CurrentCore().heldSums & MaskOf(context, buffer)) != 0;
    }

    // If it has none, that is an error.
    static bool HasFreeBuffer(const MatmulContext& context)
    {
        const uint64_t bytes = context.product.config.sharedCO1BufferSize;
        for (int64_t buffer = 0; buffer < BuffersOf(context); ++buffer) {
            if (!IsTaken(context, {Space::L0C, buffer * bytes})) {
                return true;
            }
        }
        return Reject(context,
                      "all {} buffers that isCO1Shared makes of L0C hold tiles, counting every object of both vector "
                      "cores; call GetTensorC first, or lower sharedCO1BufferSize",
                      BuffersOf(context));
    }

    bool IsEmpty() const { return tiles_.empty(); }

    // An empty tile is one that the scheduler leaves out.
    void Hold(const MatmulContext& context, const std::optional<SummedTile>& sums)
    {
        tiles_.push_back({sums, sums ? MaskOf(context, sums->address) : uint8_t{0}});
        CurrentCore().heldSums |= tiles_.back().bits;
    }

    std::optional<SummedTile> TakeOldest()
    {
        const Tile oldest = tiles_.front();
        tiles_.erase(tiles_.begin());
        CurrentCore().heldSums &= ~oldest.bits;
        return oldest.sums;
    }

    void Drop()
    {
        while (!IsEmpty()) {
            TakeOldest();
        }
    }

private:
    struct Tile {
        std::optional<SummedTile> sums;
        uint8_t bits;
    };

    // The buffer's bits in CoreState::heldSums, which has one for each kSmallestBuffer of L0C.
    static uint8_t MaskOf(const MatmulContext& context, const isa::Address& buffer)
    {
        const uint32_t parts = context.product.config.sharedCO1BufferSize / kSmallestBuffer;
        return static_cast<uint8_t>(((1U << parts) - 1) << buffer.offset / kSmallestBuffer);
    }

    std::vector<Tile> tiles_;
};

} // namespace fractile
