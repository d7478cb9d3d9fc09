// The classic API's names for memories, and the buffer that each stands for.
#pragma once

#include <cstddef>
#include <cstdint>

#include <fractile/arch/table.hpp>

namespace AscendC {

// clang-format off
enum class TPosition : uint8_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM,
    C2PIPE2GM, C2PIPE2LOCAL, MAX
};
// clang-format on
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

} // namespace AscendC

namespace fractile {

constexpr Space SpaceOf(AscendC::Hardware hardware) { return static_cast<Space>(hardware); }
static_assert(SpaceOf(AscendC::Hardware::FIXBUF) == Space::FixBuffer, "the two enums share their order");

constexpr Space SpaceOf(AscendC::TPosition position, uint32_t architecture = kDefaultArchitecture)
{
    using AscendC::TPosition;
    const auto inUb = [architecture] { return ArchitectureOf(architecture).Has(Quirk::ResultsInUb); };
    switch (position) {
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::SPM:
    case TPosition::TSCM: return Space::L1;
    case TPosition::A2: return Space::L0A;
    case TPosition::B2: return Space::L0B;
    case TPosition::C1: return inUb() ? Space::UB : Space::L1;
    case TPosition::C2: return inUb() ? Space::L0C : Space::Bias;
    case TPosition::CO1: return Space::L0C;
    case TPosition::CO2: return inUb() ? Space::UB : Space::GM;
    case TPosition::VECIN:
    case TPosition::VECOUT:
    case TPosition::VECCALC: return Space::UB;
    case TPosition::C2PIPE2GM:
    case TPosition::C2PIPE2LOCAL: return Space::FixBuffer;
    default: return Space::GM;
    }
}

// The position for a tensor of which only the memory is known. MAX for a memory that has none.
constexpr AscendC::TPosition UsualPositionOf(Space space)
{
    using AscendC::TPosition;
    constexpr TPosition positions[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                       TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
    return space <= Space::FixBuffer ? positions[static_cast<size_t>(space)] : TPosition::MAX;
}

constexpr const char* NameOf(AscendC::TPosition position)
{
    constexpr const char* names[] = {"GM",  "A1",   "A2",        "B1",           "B2",     "C1",
                                     "C2",  "CO1",  "CO2",       "VECIN",        "VECOUT", "VECCALC",
                                     "SPM", "TSCM", "C2PIPE2GM", "C2PIPE2LOCAL", "MAX"};
    return names[static_cast<size_t>(position < AscendC::TPosition::MAX ? position : AscendC::TPosition::MAX)];
}

} // namespace fractile
