// What surrounds each computing call of a Matmul object: the cube's modes and, in mixed mode, the hand-over to it.
#pragma once

#include <optional>

#include <fractile/matmul/engine.hpp>

namespace fractile {

struct Hf32Setting {
    bool enabled = false;
    bool tiesAway = false;
};

// In mixed mode a vector core does the cube's work itself, in cube buffers of its own, between two barriers. If the
// product is shared, the first vector core does it for both.
class CubeTurn {
public:
    // `output` is null for a call that stores nothing.
    CubeTurn(const MatmulContext& context, MatmulDriver driver, const std::optional<Hf32Setting>& hf32,
             const MatmulOutput* output);
    CubeTurn(const CubeTurn&) = delete;
    CubeTurn& operator=(const CubeTurn&) = delete;
    ~CubeTurn();

    // False on the core whose partner does the work.
    bool Computes() const { return computes_; }

private:
    void Drain() const;
    void PassOn(bool sends) const;

    const char* call_;
    CoreState& core_;
    isa::Modes modes_;
    bool stoodIn_;
    bool mixed_;
    bool computes_ = true;
    bool sharesOutput_ = false;
};

} // namespace fractile
