// A touch is one access, as the race checker remembers it.
#pragma once

#include <bit>
#include <tuple>

#include "device/check/clock.hpp"
#include "device/report/site.hpp"
#include "device/units/footprint.hpp"

namespace fractile::check {

// A Rewrite stores the values that are there already, and a Clear fills GM with zeros.
enum class Effect : uint8_t { Read, Write, Rewrite, Fill, Clear, AtomicAdd, AtomicMax, AtomicMin };

constexpr bool IsFill(Effect effect) { return effect == Effect::Fill || effect == Effect::Clear; }

// Whether the bytes get new values that do not depend on their old ones.
constexpr bool Overwrites(Effect effect) { return effect == Effect::Write || IsFill(effect); }

// Two clearings commute, and so do atomic stores of one kind.
constexpr bool Conflict(Effect first, Effect second)
{
    const auto changes = [](Effect effect) { return effect != Effect::Read && effect != Effect::Rewrite; };
    return first != second ? changes(first) || changes(second) : first == Effect::Write || first == Effect::Fill;
}

// Who makes an access, as far as that decides what it is ordered with.
struct Accessor {
    uint32_t core = 0;
    Pipe pipe = Pipe::S;
    bool compilerSynchronised = false;
    uint16_t unused = 0; // so that two compare as one word

    bool operator==(const Accessor& other) const
    {
        return std::bit_cast<uint64_t>(*this) == std::bit_cast<uint64_t>(other);
    }
};

struct Touch {
    units::Range range;
    Tick tick = 0;
    const report::Site* site = nullptr;
    const char* call = "";
    uint32_t core = 0;
    Pipe pipe = Pipe::S;
    Effect effect = Effect::Read;
    bool compilerSynchronised = false;
    RemoteTicks remote = {}; // kept for GM, whose cores are compared when the launch ends

    bool Writes() const { return effect != Effect::Read; }
    Accessor Who() const { return {core, pipe, compilerSynchronised}; }
};

// No finding would tell such accesses apart, but for their bytes and their time.
inline auto SourceOf(const Touch& touch) { return std::tuple(touch.site, touch.effect, touch.remote.get()); }
inline bool SameSource(const Touch& first, const Touch& second) { return SourceOf(first) == SourceOf(second); }

inline bool SameBytes(const units::Range& first, const units::Range& second)
{
    return first.start.offset == second.start.offset && first.bytes == second.bytes && first.span == second.span &&
           (first.span == first.bytes || first.loops == second.loops);
}

// Orders ranges of one shape by their start.
inline auto KeyOf(const units::Range& range)
{
    const auto& loops = range.loops;
    return std::tie(loops[0].step, loops[0].count, loops[1].step, loops[1].count, loops[2].step, loops[2].count,
                    range.start.offset, range.bytes);
}

} // namespace fractile::check
