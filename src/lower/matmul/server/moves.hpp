// The tile operations of a Matmul object. Each describes its matrices as layouts and hands them to the Tensor API's
// copy.
#pragma once

#include "lower/matmul/storage.hpp"

namespace fractile {

// From GM or UB to L1.
void StageMatrix(const char* call, const StagedWindow& dst, const StoredMatrix& src, const StoredWindow& part);
void StageScalar(const char* call, const StagedWindow& dst, DataType type, uint64_t bits, const StoredWindow& part);
void StageRow(const char* call, isa::Address dst, isa::Address src, int64_t elements, DataType type);

// The indices of a sparse B lie like its values, at a quarter of the size.
void StageIndices(const MatmulContext& context, const StagedWindow& dst, const InputWindow& window);

// An MX product takes K in multiples of 64.
void PadDepthWithZeros(const MatmulContext& context, MatmulInput input, const StagedWindow& staged,
                       const InputWindow& window);

// From L1 to the cube's own buffers. The scales of a tile go where the hardware looks for them, given its `l0`.
void LoadTile(const MatmulContext& context, MatmulInput input, isa::Address l0, const StagedWindow& src,
              const InputWindow& tile);
void LoadScales(const MatmulContext& context, isa::Address l0, const StagedWindow& src, const InputWindow& tile);
void LoadIndices(const MatmulContext& context, isa::Address l0, const StagedWindow& src, const InputWindow& tile);
void LoadBias(const MatmulContext& context, isa::Address dst, isa::Address src, int64_t columns);

} // namespace fractile
