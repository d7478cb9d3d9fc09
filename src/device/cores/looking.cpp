// What the printing of a tensor needs of its core. Neither the checker nor the timing model sees it as an access.
#include "device/cores/core.hpp"

namespace fractile::device {

bool Core::LetPipesCatchUp()
{
    if (pipes_.IsInFunction()) {
        return true; // it has its place in the V pipe already
    }
    if (checker_) {
        checker_->SettleScalarAccesses();
    }
    for (size_t pipe = 0; pipe < kPipeCount; ++pipe) {
        pipes_.AwaitIdleWhileOthersRun(static_cast<Pipe>(pipe));
    }
    return pipes_.QueuedCount() == 0;
}

bool Core::IsSound(const isa::Address& address, uint64_t bytes)
{
    return !checker_ || checker_->IsSound(address, bytes, addresses_, pipes_.IsInFunction());
}

} // namespace fractile::device
