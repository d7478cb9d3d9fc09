// The host's floating-point mode stays on the host.
#include <array>
#include <cfenv>

#include <fractile/numeric.hpp>

#include "support/instructions.hpp"

namespace fractile::test {
namespace {

// Rounds upwards, and flushes subnormal operands and results.
class OddMode {
public:
    OddMode()
    {
        std::fegetenv(&saved_);
        std::fesetround(FE_UPWARD);
        std::fenv_t odd;
        std::fegetenv(&odd);
#ifdef __aarch64__
        odd.__fpcr |= 1U << 24;
#else
        odd.__mxcsr |= 0x8040;
#endif
        std::fesetenv(&odd);
    }
    OddMode(const OddMode&) = delete;
    OddMode& operator=(const OddMode&) = delete;
    ~OddMode() { std::fesetenv(&saved_); }

private:
    std::fenv_t saved_;
};

uint32_t SumOfBits(uint32_t first, uint32_t second)
{
    const volatile auto left = BitCast<float>(first);
    const volatile auto right = BitCast<float>(second);
    return BitCast<uint32_t>(left + right);
}

constexpr uint32_t kOne = 0x3F800000;
constexpr uint32_t kTiny = 0x30000000; // far below half a step of 1

TEST_CASE("every core rounds to nearest and keeps subnormals, and the host gets its mode back")
{
    const ScopedOptions options;
    options->threads = 3;
    const OddMode mode;
    std::array<std::array<uint32_t, 2>, 8> sums = {};
    RunClean(KernelKind::MixVectorOnly, sums.size(), [&] {
        AscendC::SyncAll(); // so that each core has a thread of its own
        sums[AscendC::GetBlockIdx()] = {SumOfBits(1, 2), SumOfBits(kOne, kTiny)};
    });
    for (const auto& [subnormal, rounded] : sums) {
        CHECK(subnormal == 3);
        CHECK(rounded == kOne);
    }
    CHECK_THROWS(Run(KernelKind::Vector, 1, [] { throw std::runtime_error("from a kernel"); }));
    CHECK(SumOfBits(1, 2) == 0);
    CHECK(SumOfBits(kOne, kTiny) == kOne + 1);
}

TEST_CASE("conversions on the host ignore its mode")
{
    const OddMode mode;
    for (const uint32_t code : {0x0000, 0x8000, 0x0001, 0x8041, 0x007F, 0x0080}) {
        const volatile auto value = BitCast<float>(code << 16 | 1);
        CHECK(bfloat16_t(float{value}).bits == code);
        CHECK(BitCast<uint32_t>(float{bfloat16_t::FromBits(code)}) == code << 16);
    }
}

} // namespace
} // namespace fractile::test
