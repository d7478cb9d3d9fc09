// A vector core fills L1 for a Matmul object. From UB it does so itself; from GM its cube core does, on request.
#pragma once

#include <variant>

#include <fractile/runtime/core.hpp>
#include <fractile/runtime/issue.hpp>

#include "device/cores/service.hpp"

namespace fractile::classic {

using ServedCopy = std::variant<isa::Burst, isa::NdToNz>;

inline bool IsServedCopy(Space dst, Space src)
{
    return dst == Space::L1 && src == Space::GM && device::OpenedService() != 0;
}

template <class Copy>
void IssueOrRequest(const char* call, const Copy& copy)
{
    if (IsServedCopy(copy.dst.space, copy.src.space)) {
        device::Post(call, ServedCopy(copy));
        return;
    }
    if (copy.dst.space == Space::L1) {
        device::AwaitReadsOfL1(call);
    }
    Issue(call, copy);
}

} // namespace fractile::classic
