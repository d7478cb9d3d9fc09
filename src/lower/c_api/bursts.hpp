// The bursts that the C API's moves of both kinds of core are made of.
#pragma once

#include <optional>

#include <fractile/c_api/atom_moves.hpp>

#include "lower/c_api/fields.hpp"
#include "lower/classic/blocks.hpp"

namespace fractile::c_api {

// One run of `size` bytes, which must be a multiple of 32.
void IssueBytes(const char* call, const isa::Address& dst, const isa::Address& src, int64_t size);

// The fields of a move whose steps are gaps.
bool FitGaps(const char* call, const Bursts& bursts);

// For bursts that have passed FitGaps.
inline AscendC::DataCopyParams AsBlocks(const Bursts& bursts)
{
    return AscendC::DataCopyParams(bursts.count, bursts.length, bursts.srcStep, bursts.dstStep);
}

// The source's gap counts 32 bytes. The length and the destination's gap count `unit` bytes.
void IssueGapped(const char* call, const isa::Address& dst, const isa::Address& src, const Bursts& bursts,
                 int64_t unit = kLineBytes);

// On chip, bursts are packed or else start at multiples of 32 bytes.
bool IsPitchOnChip(const char* call, const char* name, const Bursts& bursts, int64_t pitch, int64_t length);

// What surrounds the bursts of a fetch.
struct Filler {
    Pads pads;
    int64_t elementBytes;
    std::optional<uint64_t> value; // of a constant pad
    const char* setter;            // of that value; null if no call decides it

    int64_t Around(int64_t bytes) const { return (pads.left + pads.right) * elementBytes + bytes; }
};

// From GM, with pitches in bytes. Each burst, or the last of packed ones, is filled up to a multiple of 32 bytes.
void IssuePadded(const char* call, const isa::Address& dst, const void* src, const Bursts& bursts, const Filler& filler,
                 CacheHint hint = 0);

} // namespace fractile::c_api
