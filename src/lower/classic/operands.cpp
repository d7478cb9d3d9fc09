// Checks of classic tensors, and scalar access to their elements.
#include "lower/classic/operands.hpp"

#include <vector>

#include <fractile/classic/pipe.hpp>
#include <fractile/numeric/integer.hpp>

#include "device/cores/core.hpp"

namespace fractile::classic {

bool IsBound(const char* call, const char* name, const View& tensor)
{
    return tensor.position != AscendC::TPosition::MAX ||
           Reject("{}: {} has no memory; give it some with SetGlobalBuffer, a queue, a TBuf or an address", call, name);
}

bool RejectWrapped(const char* call, const char* field, int64_t value, int bits)
{
    const int64_t most = MaxOfBits(bits);
    return Reject("{}: {} is {}; it must be in 0..{}, since its field has {} bits, and a device would take {}", call,
                  field, value, most, bits, value & most);
}

bool CanHoldScales(const char* call, const char* name, const View& tensor)
{
    const bool isAligned = tensor.Where() != Space::FixBuffer || tensor.address.offset % kFixBufferUnit == 0;
    if (!isAligned) {
        Report(Severity::Error, FindingKind::Alignment,
               Say("{}: {} starts at byte {} of the fixpipe buffer, but must start at a multiple of {}", call, name,
                   tensor.address.offset, kFixBufferUnit));
    }
    return isAligned;
}

void RejectOperand(const char* call, const char* name, const View& tensor, EnumSet<Space> spaces)
{
    if (!IsBound(call, name, tensor)) {
        return;
    }
    if (!spaces.Has(tensor.Where())) {
        Reject("{}: {} is in {} (position {}), but must be in {}", call, name, NameOf(tensor.Where()),
               NameOf(tensor.position), NamesOf(spaces, kSpaceCount, " or "));
    } else {
        Report(Severity::Error, FindingKind::Alignment,
               Say("{}: {} starts in the middle of a byte; offset a tensor of {} by an even number of elements", call,
                   name, NameOf(tensor.type)));
    }
}

uint32_t FirstFreeByte(Space space, uint32_t next)
{
    const uint32_t arraysEnd = space == Space::UB ? device::Core::Current().arrays.ends[static_cast<size_t>(space)] : 0;
    return next < arraysEnd ? static_cast<uint32_t>(RoundUp(arraysEnd, kLineBytes)) : next;
}

bool AvoidsArrays(const char* call, Space space, uint64_t offset, uint64_t bytes)
{
    const device::OnChipArrays& arrays = device::Core::Current().arrays;
    const bool meets = bytes != 0 && (offset < arrays.ends[static_cast<size_t>(space)] ||
                                      (space == Space::UB && offset + bytes > arrays.lateStart));
    if (meets) {
        Report(Severity::Error, FindingKind::Capacity,
               Say("{}: bytes {}..{} of {} hold an array of this kernel; {}", call, offset, offset + bytes - 1,
                   NameOf(space), device::OnChipArrays::RemedyForClash(space)));
    }
    return !meets;
}

bool Fits(const char* call, AscendC::TPosition position, uint64_t offset, uint64_t bytes)
{
    const Space space = SpaceOf(position);
    if (space == Space::GM || (!ActsAs(OwnerOf(space)) && position != AscendC::TPosition::TSCM)) {
        return true;
    }
    const Architecture& architecture = CurrentArchitecture();
    const uint64_t end = offset + bytes;
    const uint32_t size = std::max(architecture.BytesOf(space),
                                   space == Space::FixBuffer ? architecture.cube.fixBufferPoolKiB * 1024 : 0);
    const uint32_t usable = architecture.usableUbKiB * 1024;
    if (end > size) {
        Report(Severity::Error, FindingKind::Capacity,
               Say("{}: {} needs {} bytes, has {} ({} for {}, after {} already handed out)", call, NameOf(space), end,
                   size, bytes, NameOf(position), offset));
    } else if (space == Space::UB && end > usable) {
        Warn(FindingKind::Capacity,
             "{}: the buffers end at byte {} of UB, but the vendor's library keeps what lies past {}", call, end,
             usable);
    }
    return end <= size && AvoidsArrays(call, space, offset, bytes);
}

void* TouchElement(const char* call, const View& view, ScalarUse use)
{
    if (!IsBound(call, "the tensor", view)) {
        static thread_local std::vector<std::max_align_t> nowhere(4096 / sizeof(std::max_align_t));
        return nowhere.data();
    }
    if (!InKernel()) {
        return ScalarAccess(call, view.Where(), PointerTo(view.address), view.BytesOf(1), use, true);
    }
    isa::Address address = AddressOf(view.Where(), PointerTo(view.address));
    address.owner = view.address.owner;
    return device::Core::Current().Access(call, address, view.BytesOf(1), use, true);
}

} // namespace fractile::classic
