// The life of a host's contexts and streams, and what follows when the host waits for them.
#include "host/host.hpp"

#include <atomic>
#include <utility>

#include "device/report/format.hpp"
#include "device/report/output_file.hpp"

namespace fractile {

using check::StreamOrder;

// Above every address, so that no pointer is taken for a handle.
void* host::NewHandle()
{
    static std::atomic<uintptr_t> last = uintptr_t{1} << 60;
    return reinterpret_cast<void*>(++last);
}

host::ThreadSelection& host::SelectionOfThread()
{
    thread_local ThreadSelection selection;
    return selection;
}

detail::Host::Host(const Options& initial, uint32_t onlyArchitecture, int32_t cardCount, report::Log& ownLog)
    : options(initial), architecture(onlyArchitecture), log(ownLog)
{
    for (int32_t card = 0; card < cardCount; ++card) {
        cards.emplace_back(gm, card).primary = &CreateContext(card);
    }
}

host::Context* detail::Host::CurrentContext()
{
    const host::ThreadSelection& selection = host::SelectionOfThread();
    if (host::Context* chosen = contexts.Find(selection.context)) {
        return chosen;
    }
    const std::optional<int32_t> card =
        selection.card && cards[*selection.card].isActive ? selection.card : defaultCard;
    return card ? cards[*card].primary : nullptr;
}

host::Context& detail::Host::CreateContext(int32_t card)
{
    host::Context& context = contexts.Create({.card = card});
    context.defaultStream = &streams.Create({.context = &context});
    return context;
}

void detail::Host::Destroy(host::Stream& stream)
{
    Synchronise(stream);
    order.Forget(stream.Number());
    streams.erase(stream.handle);
}

void detail::Host::DestroyStreams(host::Context& context)
{
    for (auto next = streams.begin(); next != streams.end();) {
        host::Stream& stream = (next++)->second;
        if (stream.context == &context && &stream != context.defaultStream) {
            Destroy(stream);
        }
    }
}

void detail::Host::AddWork(int32_t card, host::Stream* stream, const check::GmUse& use)
{
    const memory::Card::InUse inUse(cards[card]);
    report::Drafts drafts;
    order.Add(stream != nullptr ? stream->Number() : StreamOrder::kHost, use, drafts);
    report::Publish(drafts);
    if (stream != nullptr) {
        ++stream->submitted;
    }
}

void detail::Host::Await(const check::StreamClock& clock)
{
    order.Await(StreamOrder::kHost, clock);
    pinnedCopies.Complete(clock);
    meetings.Forget(clock);
    for (const auto& [number, count] : clock) {
        host::Stream* stream = streams.Find(reinterpret_cast<void*>(number));
        if (stream == nullptr) {
            continue;
        }
        stream->awaited = std::max(stream->awaited, count);
        if (stream->awaited == stream->submitted) {
            for (void* memory : std::exchange(stream->argumentMemory, {})) {
                gm.Free(memory, memory::Owner::Device);
            }
        }
    }
}

aclError detail::Host::Synchronise(host::Stream& stream)
{
    Await(order.ClockOf(stream.Number()));
    return std::max(std::exchange(stream.error, ACL_SUCCESS), stream.context->failure);
}

aclError detail::Host::SynchroniseCard(int32_t card)
{
    aclError error = ACL_SUCCESS;
    for (auto& [handle, stream] : streams) {
        error = stream.context->card == card ? std::max(error, Synchronise(stream)) : error;
    }
    return error;
}

void detail::Host::WriteFiles(bool failed)
{
    if (options.reportFile != nullptr) {
        const std::lock_guard lock(profiles.mutex);
        report::WriteFileAtomically(
            options.reportFile,
            report::ToReport(options.reportFile, log.Copy(), log.CopySuppressed().size(), profiles.launches));
    }
    if (options.traceFile != nullptr) {
        // Without the arithmetic, a program that checks its results is bound to fail.
        device::WriteTrace(options, profiles, log.HasErrors() || (failed && !options.timingOnly));
    }
}

} // namespace fractile
