// The host's view of the chip: core counts and buffer sizes.
#pragma once

#include <cstdint>

#include <fractile/arch/target.hpp>

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, RESERVED_VERSION = 99999 };

class PlatformAscendC {
public:
    constexpr explicit PlatformAscendC(const fractile::Architecture& architecture) : architecture_(&architecture) {}

    constexpr const fractile::Architecture& Architecture() const { return *architecture_; }

    uint32_t GetCoreNumAic() const { return architecture_->cubeCores; }
    uint32_t GetCoreNumAiv() const { return 2 * architecture_->cubeCores; }
    uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
    uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }
    void GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const;
    SocVersion GetSocVersion() const;

private:
    const fractile::Architecture* architecture_;
};

} // namespace platform_ascendc

namespace fractile::detail {

// `chip` is a name such as "Ascend910B1", or null for `target`. An unknown name gives a message and null.
platform_ascendc::PlatformAscendC* FindPlatform(const char* chip, uint32_t target);

} // namespace fractile::detail

namespace platform_ascendc {
inline namespace FRACTILE_ARCH_NAMESPACE {

struct PlatformAscendCManager {
    static PlatformAscendC* GetInstance(const char* chip = nullptr)
    {
        return fractile::detail::FindPlatform(chip, fractile::kTarget.version);
    }
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace platform_ascendc
