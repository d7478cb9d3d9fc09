// The control register, and the modes that it stands for.
#include <fractile/ops/modes.hpp>

#include "support/device.hpp"

namespace fractile::test {
namespace {

using namespace AscendC;

constexpr int64_t Bit(int index) { return int64_t{1} << index; }

TEST_CASE("A core starts with control bits 48 and 60, and a reset leaves only 60")
{
    std::vector<int64_t> seen;
    RunClean(KernelKind::Vector, 1, [&] {
        const auto look = [&] { seen.push_back(GetCtrlSpr<0, 63>()); };
        look();
        SetCtrlSpr<48, 60>(0b0'1000'0010'0101);
        look();
        InitSocState();
        look();
        ResetCtrlSpr<48, 48>();
        look();
    });
    CHECK(seen == std::vector{Bit(48) | Bit(60), Bit(48) | Bit(50) | Bit(53) | Bit(59), Bit(48) | Bit(60), Bit(60)});
}

TEST_CASE("The saturation flags are control bits, and all say true for saturating")
{
    isa::Modes modes;
    int64_t bits = 0;
    bool flags = false;
    RunClean(KernelKind::Vector, 1, [&] {
        SetSaturationFlag<SaturationMode::FLOAT>(true);
        SetSaturationFlag<SaturationMode::INT>(true);
        SetSaturationFlag<SaturationMode::CAST>(false);
        SetSaturationStrategy<OverrideStrategy::USE_API>();
        flags = GetSaturationFlag<SaturationMode::FLOAT>() && GetSaturationFlag<SaturationMode::INT>() &&
                !GetSaturationFlag<SaturationMode::CAST>() && GetSaturationStrategy() == OverrideStrategy::USE_API;
        bits = GetCtrlSpr<0, 63>();
        modes = CurrentCore().modes;
    });
    CHECK(flags);
    CHECK(bits == (Bit(53) | Bit(59)));
    CHECK((modes.saturate && modes.clampIntegers && !modes.clampCasts && modes.castsChoose));
}

TEST_CASE("Control bits 6 to 10 are the atomic mode")
{
    int64_t bits = 0;
    isa::Modes modes;
    RunClean(KernelKind::Vector, 1, [&] {
        SetAtomicMax<int32_t>();
        bits = GetCtrlSpr<6, 10>();
        DisableDmaAtomic();
        SetCtrlSpr<9, 10>(2);
        SetCtrlSpr<6, 8>(2);
        modes = CurrentCore().modes;
    });
    CHECK(bits == 0b01'100);
    CHECK((modes.atomic == isa::Atomic::Min && modes.atomicType == DataType::Half));
}

TEST_CASE("Control bits that mean nothing, or that cannot be obeyed, are refused")
{
    CHECK(Run(KernelKind::Vector, 1, [] { SetCtrlSpr<6, 8>(7); }).Has(FindingKind::Parameter, "must be 0 to 6"));
    CHECK(Run(KernelKind::Cube, 1, [] { SetCtrlSpr<45, 45>(1); }).Has(FindingKind::Parameter, "hifloat8_t"));
    CHECK(Run(KernelKind::Vector, 1, [] { SetCtrlSpr<48, 48>(2); }).Has(FindingKind::Parameter, "SetCtrlSpr"));
}

} // namespace
} // namespace fractile::test
