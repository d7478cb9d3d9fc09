// What the computing calls of a Matmul object share. Each that returns false, or nothing, has reported why.
#pragma once

#include "lower/matmul/client/state.hpp"

namespace fractile::matmul_calls {

// MatmulState::Enter, for a call that needs `mode` in the config's iterateMode.
bool EnterMode(MatmulState& state, const char* call, IterateMode mode);

// Starts the block unless it is under way.
bool BeginBlock(MatmulState& state);

std::optional<MatmulOutput> OutputOf(const MatmulState& state, const MatmulEngine::OutputTensor& c,
                                     bool mayBeInL1 = false);
bool MayAccumulate(const MatmulContext& context, int64_t products);
bool MayReturnEarly(const MatmulState& state, const MatmulOutput& output, MatmulCompletion completion);
bool HasWorkspace(const MatmulState& state, int64_t elements);
classic::View ViewOfResults(const MatmulState& state, const isa::Address& address, int64_t elements);

// Waits for one pending reply. If there is none, the error advises `signallingCall`.
void AwaitReply(MatmulState& state, const char* call, Topic topic, const char* signallingCall);

// Waits for the next part of the awaited block. It skips those of earlier blocks that the kernel never fetched.
std::optional<ResultPart> AwaitPart(const MatmulState& state);

// On MTE2, as on a device. A `synchronous` copy is ordered with all else that the core does.
void BringToUb(const char* call, const classic::View& ub, const classic::View& results, bool synchronous);

} // namespace fractile::matmul_calls
