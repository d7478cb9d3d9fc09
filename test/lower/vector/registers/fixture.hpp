// Runs a vector function on a UB that starts with known bytes.
#pragma once

#include <algorithm>

#include "support/classic.hpp"

namespace fractile::test {

inline constexpr uint32_t kInput = 0;
inline constexpr uint32_t kOutput = 4096;
inline constexpr uint32_t kUnwritten = 8192;

template <class Element = uint8_t>
Element* Ub(uint64_t offset)
{
    return static_cast<Element*>(PointerTo({Space::UB, offset}));
}

inline const Bytes& StartOfUb()
{
    static const Bytes kBytes = Dice(13).Noise(kUnwritten);
    return kBytes;
}

// Scalar code reads these bytes, so they are a result.
inline void UseAsResult(uint64_t offset, size_t bytes)
{
    AscendC::PipeBarrier<PIPE_ALL>();
    ScalarAccess("the test", Space::UB, Ub(offset), bytes, ScalarUse::Read);
}

// Everything that was planted is a result afterwards.
inline Outcome RunFunction(const Body& function, Bytes* after = nullptr)
{
    return RunOn(3510, KernelKind::Vector, [&] {
        Plant(Space::UB, StartOfUb());
        registers::CallFunction("the function", function);
        UseAsResult(0, kUnwritten);
        if (after != nullptr) {
            *after = Contents(Space::UB, kUnwritten);
        }
    });
}

// The function draws no finding, and changes UB as `expect` does.
inline void RequireEffect(const Body& function, const std::function<void(Bytes&)>& expect)
{
    Bytes after;
    Bytes expected = StartOfUb();
    REQUIRE(RunFunction(function, &after).text == "");
    expect(expected);
    const auto firstDifference = std::ranges::mismatch(after, expected).in1 - after.begin();
    CHECK(firstDifference == std::ssize(expected));
}

// The function draws just this finding if it is faulty, and none if it is not.
inline void RequireFault(FindingKind kind, const std::string& part, const std::function<void(bool isFaulty)>& function,
                         Severity severity = Severity::Error)
{
    const Outcome outcome = RunFunction([&] { function(true); });
    INFO("wanted: ", part, "\ngot: ", outcome.text);
    CHECK((outcome.findings.size() == 1 && outcome.Has(kind, part, severity)));
    CHECK(RunFunction([&] { function(false); }).text == "");
}

} // namespace fractile::test
