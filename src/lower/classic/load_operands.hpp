// What the loads of fractals share.
#pragma once

#include <fractile/classic/window_load.hpp>

#include "lower/classic/operands.hpp"

namespace fractile::classic {

inline constexpr int64_t kFractal = kFractalBytes; // signed, for steps
inline constexpr EnumSet<Space> kL0Inputs = {Space::L0A, Space::L0B};

inline bool IsLoadFromL1(const char* call, const View& dst, const View& src, EnumSet<Space> destinations = kL0Inputs)
{
    return Performs(call, CoreKind::Cube) && IsOperand(call, "src", src, {Space::L1}) &&
           IsOperand(call, "dst", dst, destinations);
}

// For the forms of LoadData that name their positions as template arguments.
inline bool IsLoadBetween(AscendC::TPosition to, AscendC::TPosition from, const View& dst, const View& src)
{
    return IsLoadFromL1("LoadData", dst, src) &&
           ((SpaceOf(to) == dst.Where() && SpaceOf(from) == Space::L1) ||
            Reject("LoadData: the template arguments are {} and {}, but dst and src are in {} and {}; pass those",
                   NameOf(to), NameOf(from), NameOf(dst.position), NameOf(src.position)));
}

// For the 3D loads that have no fields for the image and the pad value, and take those last set on this core.
inline void LoadWindowByRegisters(const char* call, const View& dst, const View& src, const Window& params)
{
    LoadWindow(call, dst, src, params, {false, false}, StripStride::OfRegisterIfSet);
}

} // namespace fractile::classic
