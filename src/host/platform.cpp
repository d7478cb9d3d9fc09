// The platform query.
#include <strings.h>

#include <cstring>

#include <fmt/format.h>

#include <fractile/runtime/platform.hpp>

#include "host/host.hpp"

namespace platform_ascendc {

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const
{
    using fractile::Space;
    switch (memory) {
    case CoreMemType::L0_A: bytes = architecture_->BytesOf(Space::L0A); break;
    case CoreMemType::L0_B: bytes = architecture_->BytesOf(Space::L0B); break;
    case CoreMemType::L0_C: bytes = architecture_->BytesOf(Space::L0C); break;
    case CoreMemType::L1: bytes = architecture_->BytesOf(Space::L1); break;
    case CoreMemType::L2: bytes = uint64_t{architecture_->l2MiB} << 20; break;
    case CoreMemType::UB: bytes = uint64_t{architecture_->usableUbKiB} << 10; break;
    case CoreMemType::HBM: bytes = fractile::memory::LargestAllocation(); break;
    case CoreMemType::FB: bytes = architecture_->BytesOf(Space::FixBuffer); break;
    case CoreMemType::BT: bytes = architecture_->BytesOf(Space::Bias); break;
    case CoreMemType::RESERVED: bytes = 0; break;
    }
}

namespace {

struct Chip {
    const char* prefix; // of its name, which goes on to say the part
    SocVersion version;
    PlatformAscendC platform;
};

constexpr PlatformAscendC PlatformOf(uint32_t version) { return PlatformAscendC(fractile::ArchitectureOf(version)); }

// A longer name stands before one that it starts with.
constinit Chip chips[] = {
    {"Ascend950", SocVersion::ASCEND950, PlatformOf(3510)},
    {"Ascend910B", SocVersion::ASCEND910B, PlatformOf(2201)},
    {"Ascend910_93", SocVersion::ASCEND910B, PlatformOf(2201)},
    {"Ascend910", SocVersion::ASCEND910, PlatformOf(1001)},
    {"Ascend310P", SocVersion::ASCEND310P, PlatformOf(2002)},
    {"Ascend310B", SocVersion::ASCEND310B, PlatformOf(3002)},
};

} // namespace

SocVersion PlatformAscendC::GetSocVersion() const
{
    for (const Chip& chip : chips) {
        if (chip.platform.Architecture().version == architecture_->version) {
            return chip.version;
        }
    }
    return SocVersion::RESERVED_VERSION;
}

} // namespace platform_ascendc

platform_ascendc::PlatformAscendC* fractile::detail::FindPlatform(const char* chip, uint32_t target)
{
    using platform_ascendc::PlatformAscendC;
    if (chip == nullptr) {
        target = host::ScopedHost() != nullptr ? host::ScopedHost()->architecture : target;
        static auto& platforms =
            *new std::vector<PlatformAscendC>(std::begin(kArchitectures), std::end(kArchitectures));
        for (PlatformAscendC& platform : platforms) {
            if (platform.Architecture().version == target) {
                return &platform;
            }
        }
        return nullptr;
    }
    for (auto& known : platform_ascendc::chips) {
        if (strncasecmp(chip, known.prefix, std::strlen(known.prefix)) == 0) {
            return &known.platform;
        }
    }
    report::PublishFromHost(
        Severity::Error, FindingKind::Parameter,
        report::Say("GetInstance got the chip \"{}\"; pass none, or a name such as Ascend950PR_9589 or Ascend910B1",
                    chip));
    return nullptr;
}
