// Which blocks of UB must take turns, by the rules in UbBanks. Blocks are numbered from the start of UB.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include <fractile/arch/table.hpp>
#include <fractile/isa/lanes.hpp>
#include <fractile/numeric/integer.hpp>

namespace fractile::timing {

class BankRules {
public:
    explicit BankRules(const UbBanks& banks) : banks_(banks) {}

    int64_t Groups() const { return banks_.groups; }
    int64_t GroupOf(int64_t block) const { return static_cast<uint32_t>(block) % banks_.groups; }

    // As the vendor numbers them: bank b belongs to group b % groups.
    int64_t BankOf(int64_t block) const
    {
        const auto byte = static_cast<uint32_t>(block * kLineBytes);
        return GroupOf(block) + byte / banks_.bytesBeforeNextBank % banks_.banksInGroup * Groups();
    }

    int64_t CyclesToWrite(std::span<const int64_t> blocks) const { return MostSharing(blocks, &BankRules::GroupOf); }

    int64_t CyclesToRead(std::span<const int64_t> blocks) const
    {
        return std::max(MostSharing(blocks, &BankRules::BankOf),
                        DivideUp(MostSharing(blocks, &BankRules::GroupOf), int64_t{banks_.readsOfGroup}));
    }

    // A bit for each bank.
    uint64_t BanksOf(std::span<const int64_t> blocks) const
    {
        uint64_t banks = 0;
        for (const int64_t block : blocks) {
            banks |= uint64_t{1} << BankOf(block);
        }
        return banks;
    }

private:
    static constexpr size_t kMostBanks = 64;

    int64_t MostSharing(std::span<const int64_t> blocks, int64_t (BankRules::*part)(int64_t) const) const
    {
        std::array<uint8_t, kMostBanks> counts = {};
        uint8_t most = 0;
        for (const int64_t block : blocks) {
            most = std::max(most, ++counts[(this->*part)(block)]);
        }
        return most;
    }

    UbBanks banks_;
};

// What the operands of one repeat touch.
class BlockList {
public:
    // With a stride of 0, the one block is read once.
    void Add(int64_t first, int64_t stride, uint32_t count)
    {
        for (uint32_t block = 0; block < (stride == 0 ? 1 : std::min(count, isa::kRepeatBlocks)); ++block) {
            blocks_[size_++] = first + block * stride;
        }
    }

    const int64_t* begin() const { return blocks_.data(); }
    const int64_t* end() const { return begin() + size_; }

private:
    static constexpr size_t kMostOperands = 3;

    std::array<int64_t, kMostOperands * isa::kRepeatBlocks> blocks_;
    size_t size_ = 0;
};

// Those of a whole register, from block 0 on.
inline BlockList BlocksOfRegister(int64_t stride)
{
    BlockList blocks;
    blocks.Add(0, stride, isa::kRepeatBlocks);
    return blocks;
}

// Two loads of registers share a cycle of UB. A store could share one with a load, but the vendor's examples find that
// the two cannot be kept in different banks, so it has the cycle to itself.
inline double UbCyclesOfLoad(int64_t turns) { return turns == 1 ? 0.5 : static_cast<double>(turns); }

} // namespace fractile::timing
