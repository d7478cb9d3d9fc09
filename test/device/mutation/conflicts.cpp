#include "device/mutation/conflicts.hpp"

#include <map>

#include "device/mutation/bytes.hpp"

namespace fractile::mutation {
namespace {

// Each byte names the last use of it, and each use the one before. Bytes with the same past share their uses.
class ByteHistories {
public:
    ByteHistories(const units::Grid& grid, Conflicts& conflicts) : grid_(grid), conflicts_(conflicts) {}

    void Add(const Step& step)
    {
        std::set<uint32_t> rivals;
        std::map<std::pair<uint32_t, Effect>, uint32_t> successors;
        ForEachTouch(step.action, [&](isa::Address start, uint64_t count, bool writes) {
            const Effect effect{writes, writes && start.space == Space::GM ? step.modes.atomic : isa::Atomic::None};
            std::vector<uint32_t>& bytes = memories_[{OwnerOf(start, step), start.space}];
            bytes.resize(std::max(bytes.size(), start.offset + count));
            for (uint64_t offset = start.offset; offset < start.offset + count;) {
                const uint32_t past = bytes[offset];
                const auto [successor, isNew] = successors.try_emplace({past, effect}, uses_.size());
                if (isNew) {
                    uses_.push_back({past, step.number, effect});
                    FindRivals(uses_.back(), rivals);
                }
                for (; offset < start.offset + count && bytes[offset] == past; ++offset) {
                    bytes[offset] = successor->second;
                }
            }
        });
        conflicts_.rivals[step.number].assign(rivals.begin(), rivals.end());
    }

private:
    using Effect = std::pair<bool, isa::Atomic>; // whether it writes, and how

    struct Use {
        uint32_t before;
        uint32_t step;
        Effect effect;
    };

    void FindRivals(const Use& use, std::set<uint32_t>& rivals)
    {
        for (uint32_t past = use.before; past != 0; past = uses_[past].before) {
            const Use& other = uses_[past];
            const bool commutes =
                other.effect == use.effect && (!use.effect.first || use.effect.second != isa::Atomic::None);
            if (other.step != use.step && !commutes) {
                rivals.insert(other.step);
                if (!use.effect.first) {
                    conflicts_.sources[use.step].insert(other.step);
                }
            }
        }
    }

    uint32_t OwnerOf(const isa::Address& address, const Step& step) const
    {
        const uint32_t block = grid_.BlockOf(step.core);
        if (address.space == Space::GM || address.space == Space::Mailbox) {
            return address.space == Space::GM ? 0 : block;
        }
        const CoreKind owner = address.space == Space::UB ? CoreKind::Vector : CoreKind::Cube;
        const bool own = owner == grid_.KindOf(step.core) || grid_.PerBlock(owner) == 0;
        return own ? step.core : grid_.CoreOf(block, owner, address.vectorCore);
    }

    const units::Grid& grid_;
    Conflicts& conflicts_;
    std::map<std::pair<uint32_t, Space>, std::vector<uint32_t>> memories_;
    std::vector<Use> uses_{1}; // 0 is a byte that nothing has touched
};

std::set<uint64_t> L0cBlocksOf(Action action)
{
    // The padding rows of a partial fractal count as drained with it.
    if (auto* copy = std::get_if<isa::Fixpipe>(&action)) {
        copy->m = (copy->m + 15) / 16 * 16;
    }
    std::set<uint64_t> blocks;
    const bool isMmad = std::holds_alternative<isa::Mmad>(action);
    ForEachTouch(action, [&](isa::Address start, uint64_t count, bool writes) {
        for (uint64_t byte = 0; byte < count && start.space == Space::L0C && writes == isMmad; byte += 512) {
            blocks.insert((start.offset + byte) / 512);
        }
    });
    return blocks;
}

} // namespace

Conflicts FindConflicts(Program& program)
{
    const units::Grid grid = program.Grid();
    Conflicts conflicts;
    ByteHistories histories(grid, conflicts);
    for (std::vector<Step>& steps : program.cores) {
        for (Step& step : steps) {
            if (!step.TouchesBytes()) {
                continue;
            }
            step.number = conflicts.rivals.size();
            conflicts.rivals.emplace_back();
            conflicts.sources.emplace_back();
            conflicts.l0cBlocks.push_back(UnitFlagOf(step.action) != nullptr ? L0cBlocksOf(step.action)
                                                                             : std::set<uint64_t>{});
            if (PipeOf(step, grid.KindOf(step.core))) {
                histories.Add(step);
            }
        }
    }
    return conflicts;
}

} // namespace fractile::mutation
