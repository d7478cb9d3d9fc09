// The full bit of each 512-byte block of L0C, by which Mmad and the copy-out wait for each other.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "device/pipes/signal.hpp"
#include "device/units/footprint.hpp"

namespace fractile::device {

class UnitFlags {
public:
    static constexpr uint32_t kBlockBytes = 512;

    // What one flagged instruction asks of the bits.
    struct Use {
        bool fills; // an Mmad, not a copy-out
        bool handsOver;
        std::vector<uint16_t> blocks;
        std::vector<uint16_t> padding; // the rest of a copy-out's partial fractals
    };

    // `footprint` lies within L0C.
    static Use UseOf(const isa::Mmad& mmad, const units::Footprint& footprint);
    static Use UseOf(const isa::Fixpipe& copy, const units::Footprint& footprint);

    // What empties every block that an instruction before this one has filled.
    Use DrainOfAllBefore(uint32_t instruction) const;

    // The first block that the instruction must still wait for.
    std::optional<uint32_t> AwaitedBlock(const Use& use) const;

    // Calls acquire(signal) for the hand-overs that the instruction has waited for.
    template <class Acquire>
    void AcquireAll(const Use& use, Acquire&& acquire) const
    {
        const Signal* previous = nullptr;
        for (const uint16_t index : use.blocks) {
            const Signal* signal =
                index < blocks_.size() ? (use.fills ? blocks_[index].drained : blocks_[index].filled).get() : nullptr;
            if (signal != nullptr && signal != previous) {
                acquire(*signal);
                previous = signal;
            }
        }
    }

    void HandOver(const Use& use, const Signal& signal);

    template <class Visit>
    void ForEachSignal(Visit&& visit) const
    {
        const Signal* previous = nullptr;
        for (const auto member : {&Block::filled, &Block::drained}) {
            for (const Block& block : blocks_) {
                if (const Signal* signal = (block.*member).get(); signal != nullptr && signal != previous) {
                    visit(*signal);
                    previous = signal;
                }
            }
        }
    }

    // Its index, and the Mmad that filled it.
    std::optional<std::pair<size_t, const Signal*>> FirstFullBlock() const;

private:
    // Padding counts as drained for the next Mmad, yet a later copy of the same result may still read it.
    enum class State : uint8_t { Empty, Full, Padding };

    struct Block {
        State state = State::Empty;
        std::shared_ptr<const Signal> filled;
        std::shared_ptr<const Signal> drained;
    };

    std::vector<Block> blocks_;
};

} // namespace fractile::device
