// The `flag` findings of ids that both a queue and the kernel use.
#include "device/cores/core.hpp"
#include "device/report/spelling.hpp"

namespace fractile::device {
namespace {

// The manual's rule holds for every chip, but one with mutexes appears to build its queues on those.
Severity SeverityOfSharedId(const Architecture& architecture)
{
    return architecture.Has(Quirk::Mutexes) ? Severity::Warning : Severity::Error;
}

constexpr const char* kHowToChooseId =
    "beside queues, take an id from AllocEventID, or from FetchEventID with no call of a queue before its wait";

} // namespace

void Core::TakeIdForQueue(const char* call, const isa::Flag& flag, uint8_t reserved, bool isFreed)
{
    const std::optional<isa::Flag> taken = queueIds.Take(flag, reserved, isFreed);
    const Synchroniser::FlagState* own = taken && checker_ ? pipes_.KnownStateOf(*taken) : nullptr;
    if (own != nullptr && own->balance.sets > 0 && !IsAbandoned()) {
        drafts_.Add(
            {SeverityOfSharedId(*architecture),
             FindingKind::Flag,
             Site(),
             report::Say("{} takes the lowest free id, and so does {} while the kernel has that flag set; {}", call,
                         report::FlagCall(false, true, NameOf(flag.from), NameOf(flag.to), taken->id), kHowToChooseId),
             {{own->balance.lastSet, "set here, and not yet waited for"}}});
    }
}

void Core::ReportIdOfQueue(const char* call, isa::Flag flag)
{
    if (checker_ && pipes_.Takes(flag.from) && pipes_.Takes(flag.to)) {
        Report(SeverityOfSharedId(*architecture), FindingKind::Flag,
               report::Say("{} sets a flag that a queue has set, and holds from {}; {}",
                           report::FlagCall(report::IsOfCApi(call), true, NameOf(flag.from), NameOf(flag.to), flag.id),
                           queueIds.IsOfFreedBuffer(flag) ? "FreeTensor to the next AllocTensor of that buffer"
                                                          : "EnQue to DeQue",
                           kHowToChooseId));
    }
}

void Core::CheckMutexOfQueue(const char* call, uint8_t id)
{
    if ((allocatedMutexes >> id & 1) == 0) {
        Warn(FindingKind::Flag,
             "{} has id {}, which on a device one of the queues' {} buffers may have too; beside queues, take an id "
             "from AllocMutexID",
             call, id, queueIds.buffers);
    }
}

} // namespace fractile::device
