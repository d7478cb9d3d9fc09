// Tells the checker which buffers are handed out, and when. With checks off these do nothing, and each owner is 0.
#pragma once

#include <fractile/classic/view.hpp>

namespace fractile::classic {

// The memory of a TBuf.
View NewPlainBuffer(AscendC::TPosition position, uint64_t offset, uint64_t bytes, uint8_t number);
void NoteAllocatorTensor(Space space, uint64_t offset, uint64_t bytes);

// `number` is the TPipe's for the buffer.
void NoteQueueBuffer(AscendC::TPosition position, uint64_t offset, uint64_t bytes, uint8_t number);
void NoteTaken(AscendC::TPosition position, uint8_t number);
void NoteFreed(uint8_t number);
uint32_t OwnerOfQueueBuffer(uint8_t number);

void NoteMemoryTakenBack();

} // namespace fractile::classic
