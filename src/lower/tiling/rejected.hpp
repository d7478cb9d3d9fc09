// How the vendor's host classes refuse a call.
#pragma once

#include <cstdint>
#include <string>

#include <fmt/format.h>

#include "device/report/output_file.hpp"

namespace fractile {

// Says why on standard error, and returns their code for failure.
inline int32_t RejectedOnHost(const char* call, const std::string& why)
{
    report::Print(fmt::format("fractile: {}: {}\n", call, why));
    return -1;
}

} // namespace fractile
