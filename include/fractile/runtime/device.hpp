// A virtual device of the caller's own, for test suites and language bindings.
#pragma once

#include <memory>
#include <new>
#include <vector>

#include <fractile/runtime/acl.hpp>
#include <fractile/runtime/findings.hpp>
#include <fractile/runtime/options.hpp>

namespace fractile {
namespace detail {
struct Host;
} // namespace detail

// Owns memory, streams, events, cores, options and findings, and shares none of them with another device. Its findings
// are data: they are not printed, and leave the exit status alone. Several threads may use one device at once.
class Device {
public:
    // While one lives, this thread's launches and host calls go to `device`, which they know as device 0 of 1.
    class Scope {
    public:
        explicit Scope(Device& device);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        struct Outer;

        std::unique_ptr<Outer> outer_;
    };

    // Throws std::invalid_argument unless that architecture runs kernels here, and this CPU can obey the options.
    // Throws too if their suppression file is missing or malformed.
    explicit Device(uint32_t architecture, const Options& options = {});
    Device(Device&&) = default;
    Device& operator=(Device&&) = default;

    // Calls `work` within a Scope, and then waits for every stream. Returns what aclrtSynchronizeDevice does.
    template <class Work>
    aclError Run(Work&& work)
    {
        const Scope scope(*this);
        static_cast<Work&&>(work)();
        return aclrtSynchronizeDevice();
    }

    // GM that lasts until aclrtFree, or as long as the device.
    template <class Element>
    Element* Allocate(size_t count)
    {
        const Scope scope(*this);
        void* memory = nullptr;
        if (count > SIZE_MAX / sizeof(Element) ||
            aclrtMalloc(&memory, count == 0 ? 1 : count * sizeof(Element), ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
            throw std::bad_alloc();
        }
        return static_cast<Element*>(memory);
    }

    // What CurrentOptions returns within a Scope.
    Options& Settings();

    // In order, with one for each line and kind. After TakeFindings the device has none.
    std::vector<Finding> Findings() const;
    std::vector<Finding> TakeFindings();
    bool HasErrors() const;

    // Those that a comment or the suppression file has kept out of Findings.
    std::vector<Finding> SuppressedFindings() const;

    // Each launch that ran to its end while the options asked for an estimate.
    std::vector<LaunchEstimate> Launches() const;

    // Writes the report and the trace that the options name, as a program does at its exit. Throws if it cannot.
    void WriteFiles();

private:
    std::shared_ptr<detail::Host> host_;
};

} // namespace fractile
