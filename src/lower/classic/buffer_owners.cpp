// Tells the checker the extent of each buffer, and of each tensor whose size the kernel gives.
#include "lower/classic/buffer_owners.hpp"

#include <exception>

#include <fractile/numeric/integer.hpp>

#include "device/cores/core.hpp"

namespace fractile::classic {
namespace {

check::Extents* CurrentExtents()
{
    check::CoreChecker* checker = InKernel() ? device::Core::Current().Checker() : nullptr;
    return checker != nullptr ? &checker->extents : nullptr;
}

// For freeing a buffer. Accesses through a reference are checked late, so they are settled while the buffer exists.
check::Extents* ExtentsToChange()
{
    check::Extents* extents = CurrentExtents();
    if (extents != nullptr) {
        device::Core::Current().Checker()->SettleScalarAccesses();
    }
    return extents;
}

} // namespace

uint32_t OwnerOfSizedTensor(const isa::Address& start, uint64_t bytes)
{
    constexpr uint64_t kLongest = uint64_t{1} << 48;
    const check::Extents* extents = CurrentExtents();
    if (extents == nullptr || bytes == 0 || bytes > kLongest || start.offset > UINT64_MAX - kLongest) {
        return 0;
    }
    if (start.owner != 0) {
        const check::Extent* known = extents->Find(start.owner);
        if (known == nullptr || known->IsLaidOut() || known->Holds(start.offset, bytes)) {
            return start.owner;
        }
    }
    // Tensors on the chip start at whole blocks, so the rest of the last one is nobody else's.
    const bool inGm = start.space == Space::GM;
    const uint64_t end = inGm ? start.offset + bytes : RoundUp(start.offset + bytes, kLineBytes);
    return device::Core::Current().AddExtent(
        {inGm ? check::Extent::Kind::Global : check::Extent::Kind::Placed, start.space, start.offset, end});
}

View NewPlainBuffer(AscendC::TPosition position, uint64_t offset, uint64_t bytes, uint8_t number)
{
    View buffer = BytesAt(position, offset, bytes);
    buffer.buffer = number;
    buffer.address.owner =
        device::Core::Current().AddExtent({check::Extent::Kind::Plain, buffer.Where(), offset, offset + bytes});
    return buffer;
}

void NoteAllocatorTensor(Space space, uint64_t offset, uint64_t bytes)
{
    device::Core::Current().AddExtent(
        {check::Extent::Kind::Allocated, space, offset, RoundUp(offset + bytes, kLineBytes)});
}

void NoteQueueBuffer(AscendC::TPosition position, uint64_t offset, uint64_t bytes, uint8_t number)
{
    device::Core::Current().AddExtent(
        {check::Extent::Kind::Queued, SpaceOf(position), offset, offset + bytes, NameOf(position), number});
}

void NoteTaken(AscendC::TPosition position, uint8_t number)
{
    if (check::Extents* extents = CurrentExtents()) {
        // In a mixed kernel the other kind of core may run AllocTensor too, and skip the rest.
        const bool isUser =
            ActsAs(position == AscendC::TPosition::TSCM ? CoreKind::Vector : OwnerOf(SpaceOf(position)));
        extents->Take(number, isUser ? device::Core::Current().Site() : nullptr);
    }
}

void NoteFreed(uint8_t number)
{
    if (check::Extents* extents = ExtentsToChange()) {
        extents->Free(number, device::Core::Current().Site());
    }
}

uint32_t OwnerOfQueueBuffer(uint8_t number)
{
    const check::Extents* extents = CurrentExtents();
    return extents != nullptr ? extents->OwnerOfBuffer(number) : 0;
}

void NoteMemoryTakenBack()
{
    // A kernel that has been stopped has had no chance to free its tensors.
    if (check::Extents* extents = ExtentsToChange();
        extents != nullptr && !device::Core::Current().IsAbandoned() && std::uncaught_exceptions() == 0) {
        extents->EndBuffersOfPipe();
    }
}

} // namespace fractile::classic
