// Lets any CPU test the Mmad kernels that only some can run.
#include "device/units/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "device/units/mmad_wide.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_NEON
#include "device/units/cube/mmad/blocks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::units::mmad::HWY_NAMESPACE {

struct PlainDot {
    using Vector = IntegerArithmetic::Vector;

    static bool IsAvailable() { return true; }

    static HWY_NOINLINE Vector Add(Vector sum, Vector unsignedBytes, Vector signedBytes)
    {
        auto sums = BitCast<std::array<uint32_t, sizeof(Vector) / 4>>(sum);
        const auto a = BitCast<std::array<uint8_t, sizeof(Vector)>>(unsignedBytes);
        const auto b = BitCast<std::array<int8_t, sizeof(Vector)>>(signedBytes);
        for (size_t i = 0; i < sizeof(Vector); ++i) {
            sums[i / 4] += a[i] * b[i];
        }
        return hn::BitCast(IntegerArithmetic::Tag(), hn::LoadU(hn::ScalableTag<uint32_t>(), sums.data()));
    }
};

void MultiplyInWideTiles(const Product& product, bool byteDots)
{
    (byteDots ? MultiplyInTiles<kWidestPanel, PlainDot> : MultiplyInTiles<kWidestPanel, void>)(product);
}

} // namespace fractile::units::mmad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
#include "device/units/mmad_wide.hpp"

void fractile::test::ExecuteInWideTiles(const units::Context& context, const isa::Mmad& mmad, bool byteDots)
{
    using namespace units::mmad;
    const auto multiply = units::Pick<void (*)(const Product&, bool), nullptr, HWY_CHOOSE_AVX2(MultiplyInWideTiles),
                                      nullptr, HWY_CHOOSE_NEON(MultiplyInWideTiles)>(context.instructionSet);
    multiply(Prepare(context, mmad), byteDots);
}
#endif
