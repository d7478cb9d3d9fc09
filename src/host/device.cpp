// Devices, and which of them a thread's calls go to.
#include <fractile/runtime/device.hpp>

#include <stdexcept>
#include <utility>

#include "device/report/format.hpp"
#include "device/report/output_file.hpp"
#include "host/host.hpp"

namespace fractile {
namespace {

thread_local host::Host* scopedHost = nullptr;
thread_local int32_t chosenCard = 0;

struct OwnedHost {
    OwnedHost(const Options& options, uint32_t architecture) : host(options, architecture, 1, log) {}

    report::Log log;
    host::Host host;
};

} // namespace

host::Host* host::ScopedHost() { return scopedHost; }

host::Host& host::CurrentHost() { return scopedHost != nullptr ? *scopedHost : ProgramHost(); }

Options& CurrentOptions() { return host::CurrentHost().options; }

detail::Host::Host(const Options& initial, uint32_t onlyArchitecture, int32_t cardCount, report::Log& ownLog)
    : options(initial), architecture(onlyArchitecture), log(ownLog)
{
    for (int32_t card = 0; card < cardCount; ++card) {
        cards.emplace_back(gm, host::Stream{++lastStreamNumber, card});
    }
}

host::Card& detail::Host::CurrentCard() { return cards[chosenCard]; }

void detail::Host::Choose(int32_t card) const { chosenCard = cards[card].number; }

aclError detail::Host::Synchronise(host::Stream& stream)
{
    order.Await(check::StreamOrder::kHost, order.ClockOf(stream.number));
    return std::exchange(stream.error, ACL_SUCCESS);
}

void detail::Host::AddWork(uint64_t stream, const check::GmUse& use)
{
    const memory::Card::InUse inUse(CurrentCard());
    report::Drafts drafts;
    order.Add(stream, use, drafts);
    report::Publish(drafts);
}

void detail::Host::WriteFiles(bool failed)
{
    if (options.reportFile != nullptr) {
        const std::lock_guard lock(profiles.mutex);
        report::WriteFileAtomically(options.reportFile, report::ToJson(log.Copy(), profiles.launches));
    }
    if (options.traceFile != nullptr) {
        // Without the arithmetic, a program that checks its results is bound to fail.
        device::WriteTrace(options, profiles, log.HasErrors() || (failed && !options.timingOnly));
    }
}

struct Device::Scope::Outer {
    std::shared_ptr<host::Host> keptAlive;
    host::Host* host;
    int32_t card;
    report::Log* log;
};

Device::Scope::Scope(Device& device)
    : outer_(new Outer{device.host_, std::exchange(scopedHost, device.host_.get()), std::exchange(chosenCard, 0),
                       report::Redirect(&device.host_->log)})
{
}

Device::Scope::~Scope()
{
    scopedHost = outer_->host;
    chosenCard = outer_->card;
    report::Redirect(outer_->log);
}

Device::Device(uint32_t architecture, const Options& options)
{
    if (const std::string objection = host::ObjectionToArchitecture(architecture); !objection.empty()) {
        throw std::invalid_argument("Device got " + objection);
    }
    if (options.threads < 1 || !IsAvailable(options.instructionSet)) {
        throw std::invalid_argument(fmt::format(
            "Device got {} threads and the instruction set {}; it needs at least 1, and one that this CPU has",
            options.threads, NameOf(options.instructionSet)));
    }
    const auto owned = std::make_shared<OwnedHost>(options, architecture);
    host_ = {owned, &owned->host};
}

Options& Device::Settings() { return host_->options; }

std::vector<Finding> Device::Findings() const { return host_->log.Copy(); }

std::vector<Finding> Device::TakeFindings()
{
    const std::lock_guard lock(host_->log.mutex);
    return std::exchange(host_->log.findings, {});
}

bool Device::HasErrors() const { return host_->log.HasErrors(); }

std::vector<LaunchEstimate> Device::Launches() const
{
    const std::lock_guard lock(host_->profiles.mutex);
    return host_->profiles.launches;
}

void Device::WriteFiles() { host_->WriteFiles(false); }

} // namespace fractile
