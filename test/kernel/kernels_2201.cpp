// The kernels for architecture 2201, linked into one program with those for 3510.
#define __NPU_ARCH__ 2201

#include "kernel/kernels.hpp"

namespace fractile::test {
namespace {

TEST_CASE("the cube core hands its sums to the vector cores through GM")
{
    CheckHandOverToVectorCores<CubeToVector>(KernelKind::MixTwoVectors);
    CheckHandOverToVectorCores<CubeToVector>(KernelKind::MixOneVector);
}

TEST_CASE("Gemm and the operand patterns serve beside hand-written flags and addresses")
{
    using AscendC::HardEvent;
    const Problem<half> p({20, 40, 50});
    RunClean(KernelKind::Cube, 1, [&] {
        auto [own, l1] = Plan<Reserved<L1, 100, 1>, Stages<L1, 1, TileOf<half, 32, 64>, TileOf<half, 64, 48>>>();
        const auto [l1A, l1B] = l1.Load(p.A(), p.B());
        CHECK(l1A.Data() == Te::MakeMemPtr<L1, half>(own.FirstByte() + 128));
        const auto l0A = Te::MakeFrameTensor<OperandPattern<L0A>, half>(Te::MakeMemPtr<L0A, half>(0), p.m, p.k);
        const auto l0B =
            Te::MakeTensor(Te::MakeMemPtr<L0B, half>(0), Te::MakeFrameLayout<OperandPattern<L0B>>(p.k, p.n));
        const auto sum =
            MakeAccumulator(Te::MakeFrameTensor<OperandPattern<L0C>>(Te::MakeMemPtr<L0C, float>(0), p.m, p.n));
        Copy(l0A, l1A);
        Te::Copy(Te::MakeCopy(Te::CopyL12L0B{}), l0B, l1B.Tensor());
        AscendC::SetFlag<HardEvent::MTE1_M>(0);
        AscendC::WaitFlag<HardEvent::MTE1_M>(0);
        Gemm(sum, l0A, l0B);
        Gemm(sum.Tensor(), l0A, l0B); // a plain tensor is added to
        AscendC::SetFlag<HardEvent::M_FIX>(0);
        AscendC::WaitFlag<HardEvent::M_FIX>(0);
        Copy(p.C(), sum);
    });
    CHECK(p.c.Values() == p.Expected(2));
}

} // namespace
} // namespace fractile::test
