// Typed copies for architecture 2201, linked into one program with those for 3510.
#define __NPU_ARCH__ 2201

#include "copy_trial.hpp"

namespace fractile::test {

static_assert(CURRENT_ARCH_VERSION == ArchVersion::V2201);
static_assert(IsScalarQuantMode<DEQF16>::value && !IsScalarQuantMode<QF322F16_PRE>::value);

using EachWidthOn2201 = Types<int4b_t, int8_t, half, float>;

std::vector<TypedCopy> FetchesOn2201()
{
    return Copies<CopyGM2L1, Location::GM, Location::L1>()
        .Add<NDExtLayoutPtn, NZLayoutPtn>(EachWidthOn2201{})
        .Add<DNExtLayoutPtn, ZNLayoutPtn>(Types<int4b_t>{})
        .List();
}

std::vector<TypedCopy> LoadsOn2201()
{
    std::vector<TypedCopy> loads = Copies<CopyL12L0A, Location::L1, Location::L0A>()
                                       .Add<NZLayoutPtn, ZZLayoutPtn>(EachWidthOn2201{})
                                       .Add<ZNLayoutPtn, ZZLayoutPtn>(EachWidthOn2201{})
                                       .Add<NZLayoutPtn, ZZLayoutPtn, true>(Types<half>{})
                                       .Add<ZNLayoutPtn, ZZLayoutPtn, true>(Types<float>{})
                                       .List();
    loads.push_back(
        Copies<CopyL12L0B, Location::L1, Location::L0B>().Add<NZLayoutPtn, ZNLayoutPtn>(Types<int4b_t>{}).List()[0]);
    return loads;
}

} // namespace fractile::test
