// Where the tests of the reductions, sorts, rearrangements and filters keep their operands.
#pragma once

#include <numeric>

#include <fractile/highlevel.hpp>
#include <fractile/highlevel_host.hpp>

#include "support/classic.hpp"

namespace fractile::test::shaping {

enum Slot : uint32_t { kSrc = 0, kSecond = 32768, kDst = 65536, kIndices = 98304, kFlags = 126976, kTmp = 131072 };

template <class Element = float>
AscendC::LocalTensor<Element> In(uint32_t slot)
{
    return At<Element>(AscendC::TPosition::VECCALC, slot);
}

// What a host call reports.
struct Sizes {
    uint32_t most = 1;
    uint32_t least = 2;

    AscendC::LocalTensor<uint8_t> Least() const
    {
        CHECK(least <= most);
        return {AscendC::TPosition::VECCALC, kTmp, least};
    }
};

inline platform_ascendc::PlatformAscendC PlatformOf(uint32_t architecture)
{
    return platform_ascendc::PlatformAscendC(ArchitectureOf(architecture));
}

inline AscendC::TensorShape ShapeOf(const std::vector<int64_t>& extents) { return AscendC::TensorShape(extents); }

inline void OnChip(uint32_t architecture, const Body& body) { RunCleanOn(architecture, KernelKind::Vector, body); }

inline void OnBothChips(const std::function<void(uint32_t)>& body)
{
    for (const uint32_t architecture : kBothArchitectures) {
        OnChip(architecture, [&] { body(architecture); });
    }
}

inline void Refused(uint32_t architecture, const char* part, const Body& body)
{
    RequireRefusal(architecture, KernelKind::Vector, part, body);
}

// Fills a slot with `first` and the numbers after it.
template <class Element>
std::vector<Element> PlantRamp(size_t count, uint32_t slot = kSrc, int first = 1)
{
    std::vector<Element> values(count);
    for (size_t index = 0; index < count; ++index) {
        values[index] = static_cast<Element>(first + static_cast<int64_t>(index));
    }
    return Plant(Space::UB, values, slot);
}

template <class Element>
std::vector<double> NumbersIn(uint32_t slot, size_t count)
{
    std::vector<double> numbers;
    for (const Element& element : Contents<Element>(Space::UB, count, slot)) {
        numbers.push_back(static_cast<double>(static_cast<float>(element)));
    }
    return numbers;
}

// Whether `call` leaves the block at this byte with no defined value.
inline bool Spoils(uint32_t architecture, uint32_t offset, const Body& call)
{
    const Gm<float> gm(8);
    const Outcome outcome = RunOn(architecture, KernelKind::Vector, [&] {
        for (const Slot slot : {kSrc, kSecond, kDst, kTmp}) {
            Plant(Space::UB, std::vector<float>(2048, 1.0F), slot);
        }
        call();
        AscendC::PipeBarrier<PIPE_ALL>();
        AscendC::DataCopy(Bound<float>(gm), In(offset), 8);
    });
    const bool spoils = outcome.Has(FindingKind::Uninitialised);
    CHECK_MESSAGE(outcome.findings.size() == (spoils ? 1 : 0), outcome.text);
    return spoils;
}

} // namespace fractile::test::shaping
