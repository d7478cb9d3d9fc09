// Tensors of one API over the memory of the other's.
#include <fractile/classic/conversions.hpp>

#include "lower/classic/operands.hpp"

namespace fractile::classic {
namespace {

bool GoesForward(const char* call, Reach reach)
{
    return !reach.goesBack ||
           Reject("{}: the layout has a negative stride, and a classic tensor has no elements before its start; give "
                  "strides from 0 up",
                  call);
}

} // namespace

View ViewOfElements(Space space, const volatile void* start, Reach reach, uint32_t bits, DataType type)
{
    GoesForward(space == Space::GM ? "ToGlobalTensor" : "ToLocalTensor", reach);
    const uint64_t offset = AddressOf(InKernel() ? space : Space::GM, start).offset;
    return {{space, offset}, reach.elements, bits, type, UsualPositionOf(space)};
}

void* StartOfElements(const View& tensor, Space space, Reach reach)
{
    const char* call = "ToTensor";
    // In a mixed kernel the tensors of the other kind of core may be unset.
    const bool isOwn = space == Space::GM || !InKernel() || ActsAs(OwnerOf(space));
    if (isOwn && IsBound(call, "the tensor", tensor) && GoesForward(call, reach)) {
        if (tensor.Where() != space) {
            Reject("{0}: the tensor lies in {1}, not in {2}; call {0}<Location::{1}>", call, NameOf(tensor.Where()),
                   NameOf(space));
        } else if (tensor.oddNibble) {
            Reject("{}: the tensor starts in the middle of a byte; start it at an even element", call);
        } else if (tensor.size != 0 && reach.elements > tensor.size) {
            Reject("{}: the layout spans {} elements, and the tensor has {}; give a smaller layout", call,
                   reach.elements, tensor.size);
        }
    }
    return PointerTo({space, tensor.address.offset});
}

} // namespace fractile::classic
