// Mmad and the copies out of L0C on 2201, in the same program as those on 3510.
#define __NPU_ARCH__ 2201

#include "lower/tensor/copy_out_support.hpp"
#include "lower/tensor/mmad_support.hpp"

namespace fractile::test {
namespace {

using namespace AscendC::Te;
using Location::GM, Location::L1;

TEST_CASE("2201 multiplies its own types, with A in ZZ")
{
    CheckProducts<int4b_t>();
    CheckProducts<int8_t>();
    CheckProducts<half>();
    CheckProducts<bfloat16_t>();
    CheckProducts<float>();
}

TEST_CASE("On 2201 too, one row of A lies as its layout says, unless the trait asks for a plain vector")
{
    CheckProduct<half>({1, 37, 70, Init::Zero});
    CheckProduct<int8_t>({1, 64, 64, Init::Accumulate});
    CheckProduct<half, half, kGemv>({1, 37, 70, Init::Zero, true});
}

TEST_CASE("On 2201 HF32 keeps 11 bits of mantissa")
{
    CHECK(ProductOf(1 + 0x1p-11F + 0x1p-14F, 2, [] { AscendC::SetHF32Mode(true); }) == 2 + 0x1p-10F);
}

TEST_CASE("2201 copies out to GM and L1, through a smaller fixpipe buffer")
{
    CheckCopyOut<GM, NDExtLayoutPtn, bfloat16_t, float>(Ragged(1));
    CheckCopyOut<GM, NDLayoutPtn, half, int32_t, Quant::Vector>({{19, 700}});
    CheckCopyOut<L1, NZLayoutPtn, int8_t, float, Quant::Scalar>(Ragged(2));
}

} // namespace
} // namespace fractile::test
