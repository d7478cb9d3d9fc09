// The cores of a launch. They are numbered block by block, each block's cube core first.
#pragma once

#include <algorithm>
#include <cstdint>

#include <fractile/runtime/launch.hpp>

namespace fractile::units {

struct Grid {
    Grid(KernelKind kernelKind, uint32_t blockCount, const Architecture& chip)
        : architecture(chip), kind(kernelKind), blocks(blockCount),
          cubesPerBlock(kind == KernelKind::Vector || kind == KernelKind::MixVectorOnly ? 0 : 1),
          vectorsPerBlock(kind == KernelKind::MixTwoVectors                             ? 2
                          : kind == KernelKind::Cube || kind == KernelKind::MixCubeOnly ? 0
                                                                                        : 1)
    {
    }

    bool IsMixed() const { return kind != KernelKind::Cube && kind != KernelKind::Vector; }
    uint32_t PerBlock(CoreKind core) const { return core == CoreKind::Cube ? cubesPerBlock : vectorsPerBlock; }
    uint32_t CoresPerBlock() const { return cubesPerBlock + vectorsPerBlock; }
    uint32_t Cores() const { return blocks * CoresPerBlock(); }

    // Where the vendor's library starts to keep UB: on 2201, 8 KiB of scratch and 256 bytes for messages.
    uint32_t UnreservedUb() const
    {
        return architecture.usableUbKiB * 1024 - (architecture.Has(Quirk::KeepsBufferEnds) ? 8 * 1024 + 256 : 0);
    }

    // With one kind of core there are no messages, and the few calls that use the scratch mark it.
    uint32_t UsableUb() const { return CoresPerBlock() > 1 ? UnreservedUb() : architecture.usableUbKiB * 1024; }

    // How many blocks the chip can hold. Further blocks run in later rounds.
    uint32_t BlocksAtOnce() const { return architecture.cubeCores * (cubesPerBlock == 0 ? 2 : 1); }
    uint32_t BlocksInFirstRound() const { return std::min(blocks, BlocksAtOnce()); }

    // How many of the chip's cores of a kind the launch uses.
    uint32_t CoresInUse(CoreKind core) const { return BlocksInFirstRound() * PerBlock(core); }

    uint32_t BlockOf(uint32_t core) const { return core / CoresPerBlock(); }
    CoreKind KindOf(uint32_t core) const
    {
        return core % CoresPerBlock() < cubesPerBlock ? CoreKind::Cube : CoreKind::Vector;
    }
    uint32_t SubBlockOf(uint32_t core) const
    {
        return KindOf(core) == CoreKind::Cube ? 0 : core % CoresPerBlock() - cubesPerBlock;
    }
    uint32_t CoreOf(uint32_t block, CoreKind core, uint32_t subBlock) const
    {
        return block * CoresPerBlock() + (core == CoreKind::Cube ? 0 : cubesPerBlock + subBlock);
    }

    // Among the cores of its kind, as GetBlockIdx and findings count.
    uint32_t NumberOf(uint32_t core) const { return BlockOf(core) * PerBlock(KindOf(core)) + SubBlockOf(core); }

    const Architecture& architecture;
    KernelKind kind;
    uint32_t blocks;
    uint32_t cubesPerBlock;
    uint32_t vectorsPerBlock;
};

} // namespace fractile::units
