// What a Matmul object refuses: what it cannot do, and what the vendor's manual excludes, so that a device would give
// other numbers. Each function that returns false has reported why.
#pragma once

#include <initializer_list>

#include <fractile/matmul/schedulers.hpp>

namespace fractile {

// A reason to refuse a call, and whether it applies.
struct Objection {
    bool holds;
    const char* text; // with what would work
};

// The text of the first that holds; null if none does.
const char* FirstOf(std::initializer_list<Objection> objections);

// The first option that cannot be obeyed, with what would work; null if there is none.
const char* ObjectionToOptions(const TilingCase& product, bool mixed);

// Checks the options and the tiling rules. `complete` is false if there is no run-time tiling, so that a field which
// the static one leaves open is unknown.
bool IsUsableTiling(const MatmulContext& context, bool mixed, bool complete);

// For an input that has just been bound.
bool MatchesItsMatmulType(const MatmulContext& context, MatmulInput input);

bool IsUsableBias(const MatmulContext& context, const isa::Address& bias);

// When a block begins.
bool HasReadableInputs(const MatmulContext& context);

bool MayIterateByTile(const MatmulContext& context, bool mixed);

bool IsWritable(const MatmulContext& context, const MatmulOutput& output);
bool IsValidBatch(const MatmulContext& context, const BatchCall& batch);
bool IsValidOutputOfBatch(const MatmulContext& context, const BatchCall& batch, const MatmulOutput& output);

} // namespace fractile
