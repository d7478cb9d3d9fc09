// What a Matmul object refuses: what it cannot do, and what the vendor's manual excludes, so that a device would give
// other numbers. Each function that returns false has reported why.
#pragma once

#include <initializer_list>

#include <fractile/matmul/schedulers.hpp>

namespace fractile {

struct Objection {
    bool holds;
    const char* text; // with what would work
};

// The text of the first that holds; null if none does.
const char* FirstOf(std::initializer_list<Objection> objections);

// The first option that cannot be obeyed, with what would work; null if there is none.
const char* ObjectionToOptions(const TilingCase& product, bool mixed);

// `complete` is false for a static tiling alone, whose open fields are not known.
bool KeepsRules(const MatmulContext& context, bool mixed, bool complete);

// For an input that has just been bound.
bool SuitsItsType(const MatmulContext& context, MatmulInput input);

bool SuitsBias(const MatmulContext& context, const isa::Address& bias);

// When a block begins.
bool HasReadableInputs(const MatmulContext& context);

// Whether Iterate may be called.
bool YieldsTiles(const MatmulContext& context, bool mixed);

bool IsWritable(const MatmulContext& context, const MatmulOutput& output);
bool IsBatch(const MatmulContext& context, const BatchCall& batch);
bool TakesBatch(const MatmulContext& context, const BatchCall& batch, const MatmulOutput& output);

} // namespace fractile
