// Runs an Mmad, with the tuned kernels built once for each instruction set.
#include "exec/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/mmad/mmad.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if FRACTILE_SIMD_TARGET
#include "exec/mmad/blocks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace fractile::exec::mmad::HWY_NAMESPACE {

void MultiplyTuned(const Product& product)
{
#if HWY_TARGET == HWY_AVX3
    MultiplyInTiles<4, Vnni>(product);
#elif HWY_TARGET == HWY_AVX2
    MultiplyInTiles<1, Vnni>(product);
#else
    MultiplyInTiles<1, void>(product);
#endif
}

} // namespace fractile::exec::mmad::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
#include "exec/mmad/reference.hpp"

namespace fractile::exec {

void Execute(const Context& context, const isa::Mmad& mmad)
{
    using namespace mmad;
    FRACTILE_SIMD_PICK(context.instructionSet, MultiplyPlainly, MultiplyTuned)(Prepare(context, mmad));
}

} // namespace fractile::exec
#endif
