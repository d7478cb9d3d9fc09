// Keeps the host's floating-point mode from the device.
#pragma once

#include <cfenv>

namespace fractile::device {

// While one lives, this thread rounds to nearest even, keeps subnormals and traps nothing. Then the host's mode and
// exception flags are as they were.
class DeviceFloatMode {
public:
    DeviceFloatMode()
    {
        std::fegetenv(&host_);
        std::fesetenv(FE_DFL_ENV);
#ifdef __aarch64__
        asm volatile("msr fpcr, xzr"); // the C library leaves the bits for half values and NaN payloads alone
#endif
    }
    DeviceFloatMode(const DeviceFloatMode&) = delete;
    DeviceFloatMode& operator=(const DeviceFloatMode&) = delete;
    ~DeviceFloatMode() { std::fesetenv(&host_); }

private:
    std::fenv_t host_;
};

} // namespace fractile::device
