// What the computing calls of a Matmul object share. Each that returns false, or nothing, has reported why.
#pragma once

#include "lower/matmul/client/state.hpp"

namespace fractile::matmul_calls {

bool EnterMode(MatmulState& state, const char* call, IterateMode mode);

// Starts the block unless it is under way.
bool Begin(MatmulState& state);

std::optional<MatmulOutput> OutputOf(const MatmulState& state, const MatmulEngine::OutputTensor& c,
                                     bool mayBeInL1 = false);
bool MayAccumulate(const MatmulContext& context, int64_t products);
bool MayReturnEarly(const MatmulState& state, const MatmulOutput& output, MatmulCompletion completion);
bool HasWorkspace(const MatmulState& state, int64_t elements);
classic::View ViewOfResults(const MatmulState& state, const isa::Address& address, int64_t elements);

// `promise` is the call that would signal its end.
void Await(MatmulState& state, const char* call, Topic topic, const char* promise);

// Skips what the kernel left unfetched of earlier blocks.
std::optional<ResultPart> AwaitPart(const MatmulState& state);

// On MTE2, as on a device. A `synchronous` copy is ordered with all else that the core does.
void BringToUb(const char* call, const classic::View& ub, const classic::View& results, bool synchronous);

} // namespace fractile::matmul_calls
