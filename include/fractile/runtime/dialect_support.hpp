// What the dialect's macros expand to, and what rewritten source calls.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/runtime/core.hpp>
#include <fractile/runtime/launch.hpp>

namespace AscendC {

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;

} // namespace AscendC

enum KernelMetaType : uint8_t {
    KERNEL_TYPE_AIC_ONLY = static_cast<uint8_t>(fractile::KernelKind::Cube),
    KERNEL_TYPE_AIV_ONLY = static_cast<uint8_t>(fractile::KernelKind::Vector),
    KERNEL_TYPE_MIX_AIC_1_0 = static_cast<uint8_t>(fractile::KernelKind::MixCubeOnly),
    KERNEL_TYPE_MIX_AIV_1_0 = static_cast<uint8_t>(fractile::KernelKind::MixVectorOnly),
    KERNEL_TYPE_MIX_AIC_1_1 = static_cast<uint8_t>(fractile::KernelKind::MixOneVector),
    KERNEL_TYPE_MIX_AIC_1_2 = static_cast<uint8_t>(fractile::KernelKind::MixTwoVectors),
};

namespace fractile::detail {

struct CurrentCoreType {
    operator int32_t() const
    {
        if (!InKernel()) {
            return AscendC::MIX;
        }
        return currentCore->kind == CoreKind::Cube ? AscendC::AIC : AscendC::AIV;
    }
};

constexpr KernelKind KindOfTask(KernelMetaType type) { return static_cast<KernelKind>(type); }

template <int Cubes, int Vectors>
constexpr KernelKind KindOfMix()
{
    static_assert((Cubes == 1 && Vectors >= 0 && Vectors <= 2) || (Cubes == 0 && Vectors == 1),
                  "__mix__ takes the cube and vector cores of a block: (1, 2), (1, 1), (1, 0) or (0, 1)");
    if (Cubes == 0) {
        return KernelKind::MixVectorOnly;
    }
    return Vectors == 0 ? KernelKind::MixCubeOnly : Vectors == 1 ? KernelKind::MixOneVector : KernelKind::MixTwoVectors;
}

// kernel<<<config>>>(arguments) becomes Chevrons(config).Submit((kernel(arguments), 0)): one expression, in which
// the configuration is evaluated before the kernel is staged.
struct Chevrons : LaunchConfig {
    using LaunchConfig::LaunchConfig;

    void Submit(int /*staged*/) const { fractile::Submit(*this); }
};

// Initialises the reference that an on-chip array becomes. `Site` is the type of a lambda written at the declaration.
template <class Reference, class Site>
Reference OnChipArray(Space space, const char* name, Site /*site*/)
{
    using Array = std::remove_reference_t<Reference>;
    static char declaration;
    return *static_cast<Array*>(ReserveOnChip(space, &declaration, sizeof(Array), name));
}

} // namespace fractile::detail

inline constexpr fractile::detail::CurrentCoreType g_coreType{};
