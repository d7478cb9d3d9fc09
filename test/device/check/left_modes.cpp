// A mode that is left on reaches later calls, and the next kernel. The finding names the line that turned it on.
#include <fractile/runtime/device.hpp>

#include "support/classic.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;

// On a device of its own, which keeps the modes from other tests.
Outcome RunUntidy(const Body& body)
{
    Device device(2201);
    const Device::Scope scope(device);
    detail::StageOn(2201, KernelKind::Vector, body);
    return SubmitAndWait(2);
}

void RequireWarningNaming(int line, const std::string& part, const Outcome& outcome)
{
    INFO(outcome.text);
    CHECK(outcome.findings.size() == 1);
    CHECK(outcome.Has(FindingKind::Parameter, part, Severity::Warning));
    CHECK(outcome.Has(FindingKind::Parameter, "left_modes.cpp:" + std::to_string(line) + ":", Severity::Warning));
}

TEST_CASE("a mode that is on at exit is a warning")
{
    RequireWarningNaming(__LINE__, "atomic mode is still on", RunUntidy([] { SetAtomicMax<half>(); }));
    RequireWarningNaming(__LINE__, "atomic mode is still on", RunUntidy([] { SetCtrlSpr<6, 8>(1); }));
    RequireWarningNaming(__LINE__, "counter mode is still on", RunUntidy([] { SetMaskCount(); }));
    CHECK(RunUntidy([] { SetAtomicMax<half>(), DisableDmaAtomic(), SetMaskCount(), SetMaskNorm(); }).text == "");
    CHECK(RunUntidy([] { SetMaskCount(), Duplicate(At<float>(TPosition::VECCALC), 1.0F, 8); }).text == "");
}

TEST_CASE("a call that a mode was not meant for names the line that turned it on")
{
    const Gm<half> out(16);
    const auto x = At<half>(TPosition::VECCALC);
    const int line = __LINE__;
    const auto turnOn = [](bool atomic) { atomic ? SetAtomicAdd<float>() : SetMaskCount(); };
    RequireWarningNaming(line + 1, "while an atomic mode for float is on", RunOn(2201, KernelKind::Vector, [&] {
                             Plant(Space::UB, Bytes(32));
                             turnOn(true);
                             DataCopy(Bound<half>(out), x, 16);
                         }));
    RequireWarningNaming(line + 1, "repeatTime, 4, is ignored", RunOn(2201, KernelKind::Vector, [&] {
                             turnOn(false);
                             Duplicate(x, half(1), 128, 4, 1, 8);
                         }));
}

} // namespace
} // namespace fractile::test
