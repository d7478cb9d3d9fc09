// Devices, and which of them a thread's calls go to.
#include <fractile/runtime/device.hpp>

#include <stdexcept>
#include <utility>

#include "host/host.hpp"

namespace fractile {
namespace {

thread_local host::Host* scopedHost = nullptr;

struct OwnedHost {
    OwnedHost(const Options& options, uint32_t architecture) : host(options, architecture, 1, log)
    {
        log.UseOptions(host.options);
    }

    report::Log log;
    host::Host host;
};

} // namespace

host::Host* host::ScopedHost() { return scopedHost; }

host::Host& host::CurrentHost() { return scopedHost != nullptr ? *scopedHost : ProgramHost(); }

Options& CurrentOptions() { return host::CurrentHost().options; }

struct Device::Scope::Outer {
    std::shared_ptr<host::Host> keptAlive;
    host::Host* host;
    host::ThreadSelection selection;
    report::Log* log;
};

Device::Scope::Scope(Device& device)
    : outer_(new Outer{device.host_, std::exchange(scopedHost, device.host_.get()),
                       std::exchange(host::SelectionOfThread(), {}), report::Redirect(&device.host_->log)})
{
}

Device::Scope::~Scope()
{
    scopedHost = outer_->host;
    host::SelectionOfThread() = outer_->selection;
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
    return std::exchange(host_->log.findings, {}).All();
}

bool Device::HasErrors() const { return host_->log.HasErrors(); }

std::vector<Finding> Device::SuppressedFindings() const { return host_->log.CopySuppressed(); }

std::vector<LaunchEstimate> Device::Launches() const
{
    const std::lock_guard lock(host_->profiles.mutex);
    return host_->profiles.launches;
}

void Device::WriteFiles() { host_->WriteFiles(false); }

} // namespace fractile
