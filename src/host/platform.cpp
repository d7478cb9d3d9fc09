// The platform query.
#include <strings.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include <fmt/format.h>

#include <fractile/arch/speeds.hpp>
#include <fractile/runtime/dialect_support.hpp>
#include <fractile/runtime/platform.hpp>

#include "host/host.hpp"
#include "host/platform.hpp"

namespace platform_ascendc {

uint64_t PlatformAscendC::WholeBytesOf(CoreMemType memory) const
{
    using fractile::Space;
    uint64_t bytes = 0;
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
    default: return 0;
    }
    return describedBytes_[static_cast<int>(memory)].value_or(bytes);
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memory, uint64_t& bytes) const
{
    const bool keepsEnd = isNamed_ && architecture_->Has(fractile::Quirk::KeepsBufferEnds) &&
                          (memory == CoreMemType::UB || memory == CoreMemType::L1);
    bytes = WholeBytesOf(memory);
    bytes -= std::min<uint64_t>(bytes, (keepsEnd ? 256 : 0) + (memory == CoreMemType::UB ? reservedBytes_ : 0));
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& memory, uint64_t& bytesPerCycle) const
{
    bytesPerCycle = 0;
    if ((memory != CoreMemType::L2 && memory != CoreMemType::HBM) || !architecture_->RunsKernels()) {
        fractile::report::PublishFromHost(fractile::Severity::Warning, fractile::FindingKind::Parameter,
                                          "GetCoreMemBw gives 0; it knows only L2 and HBM, of chips that run kernels");
        return;
    }
    const fractile::PublishedSpeeds& speeds = fractile::SpeedsOf(*architecture_).published;
    const double ofChip = memory == CoreMemType::L2 ? speeds.l2BytesPerMicrosecond : speeds.gmBytesPerMicrosecond;
    bytesPerCycle = static_cast<uint64_t>(ofChip / speeds.cyclesPerMicrosecond / architecture_->cubeCores);
}

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) const
{
    const uint32_t slicesOfBlock = cubeCores == 0 ? 1 : std::max(vectorCores / cubeCores, 1U);
    return slices / slicesOfBlock + (slices % slicesOfBlock != 0 ? 1 : 0);
}

namespace {

struct Chip {
    const char* prefix; // that all names of this chip start with
    const char* part;   // the whole name that aclrtGetSocName gives
    SocVersion version;
    PlatformAscendC platform;
};

constexpr PlatformAscendC PlatformOf(uint32_t version) { return PlatformAscendC(fractile::ArchitectureOf(version)); }

// A longer name stands before one that it starts with.
constinit Chip chips[] = {
    {"Ascend950", "Ascend950PR_9589", SocVersion::ASCEND950, PlatformOf(3510)},
    {"Ascend910_95", "Ascend910_9589", SocVersion::ASCEND950, PlatformOf(3510)},
    {"Ascend910B", "Ascend910B1", SocVersion::ASCEND910B, PlatformOf(2201)},
    {"Ascend910_93", "Ascend910_9391", SocVersion::ASCEND910B, PlatformOf(2201)},
    {"Ascend910", "Ascend910A", SocVersion::ASCEND910, PlatformOf(1001)},
    {"Ascend310P", "Ascend310P3", SocVersion::ASCEND310P, PlatformOf(2002)},
    {"Ascend310B", "Ascend310B1", SocVersion::ASCEND310B, PlatformOf(3002)},
};

const Chip* ChipOf(const fractile::Architecture& architecture)
{
    const Chip* found = std::ranges::find(chips, architecture.version,
                                          [](const Chip& chip) { return chip.platform.Architecture().version; });
    return found != std::end(chips) ? found : nullptr;
}

// Of the program's kernels: 0 while it has none, and the default if they differ.
constinit std::atomic<uint32_t> kernelsArchitecture = 0;

} // namespace

SocVersion PlatformAscendC::GetSocVersion() const
{
    const Chip* chip = ChipOf(*architecture_);
    return chip != nullptr && isNamed_ ? chip->version : SocVersion::RESERVED_VERSION;
}

} // namespace platform_ascendc

bool fractile::detail::NoteKernelFor(uint32_t architecture)
{
    if (uint32_t known = 0;
        !platform_ascendc::kernelsArchitecture.compare_exchange_strong(known, architecture) && known != architecture) {
        platform_ascendc::kernelsArchitecture = kDefaultArchitecture;
    }
    return true;
}

bool fractile::host::HasKernels() { return platform_ascendc::kernelsArchitecture != 0; }

const fractile::Architecture& fractile::host::CurrentChip()
{
    const uint32_t version =
        ScopedHost() != nullptr ? ScopedHost()->architecture : platform_ascendc::kernelsArchitecture.load();
    return ArchitectureOf(version != 0 ? version : kDefaultArchitecture);
}

platform_ascendc::PlatformAscendC* fractile::host::PlatformNamed(const char* chip)
{
    for (auto& known : platform_ascendc::chips) {
        if (strncasecmp(chip, known.prefix, std::strlen(known.prefix)) == 0) {
            return &known.platform;
        }
    }
    return nullptr;
}

const char* aclrtGetSocName()
{
    const auto* chip = platform_ascendc::ChipOf(fractile::host::CurrentChip());
    return chip != nullptr ? chip->part : nullptr;
}

platform_ascendc::PlatformAscendC* fractile::detail::FindPlatform(const char* chip, uint32_t target)
{
    using platform_ascendc::PlatformAscendC;
    if (chip == nullptr) {
        target = host::ScopedHost() != nullptr || target == kDefaultArchitecture ? host::CurrentChip().version : target;
        static auto& platforms =
            *new std::vector<PlatformAscendC>(std::begin(kArchitectures), std::end(kArchitectures));
        for (PlatformAscendC& platform : platforms) {
            if (platform.Architecture().version == target) {
                return &platform;
            }
        }
        return nullptr;
    }
    if (PlatformAscendC* named = host::PlatformNamed(chip)) {
        return named;
    }
    report::PublishFromHost(
        Severity::Error, FindingKind::Parameter,
        report::Say("GetInstance got the chip \"{}\"; pass none, or a name such as Ascend950PR_9589 or Ascend910B1",
                    chip));
    return nullptr;
}
