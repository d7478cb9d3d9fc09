// Mistakes in the template arguments and the tensors of a Matmul object.
#define ASCENDC_CUBE_ONLY
#include "lib/matmul_intf.h"

using namespace AscendC;

template <class Element, CubeFormat format = CubeFormat::ND, TPosition position = TPosition::GM>
using Of = MatmulType<position, format, Element>;
using Scaled = MatmulTypeWithScale<TPosition::GM, TPosition::GM, CubeFormat::ND, fp8_e4m3fn_t>;

template <const auto& config, template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
using Configured = Matmul<Of<half>, Of<half>, Of<float>, Of<float>, config, MatmulCallBackFunc<>, Policy>;

constexpr MatmulApiStaticTiling TilingOf(uint32_t baseM, uint32_t baseN, uint32_t baseK)
{
    return GetMatmulApiTiling<Of<half>, Of<half>, Of<float>, Of<float>>(
        GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{1024, 1024, 1024, baseM, baseN, baseK}));
}

constexpr MatmulApiStaticTiling WithDepthOfA(int32_t depth)
{
    MatmulApiStaticTiling tiling = TilingOf(128, 128, 64);
    tiling.depthA1 = depth;
    return tiling;
}

constexpr MatmulConfig WithChannelSplit()
{
    MatmulConfig config = CFG_NORM;
    config.isEnableChannelSplit = true;
    return config;
}

constexpr auto kDeepA = TilingOf(512, 16, 128);
constexpr auto kWideC = TilingOf(512, 256, 16);
constexpr auto kNoDepth = WithDepthOfA(0);
constexpr auto kPartLoads = WithDepthOfA(9);
constexpr auto kChannelSplit = WithChannelSplit();

// A rule that is a warning in a kernel does not stop the compiler.
constexpr auto kRagged = TilingOf(24, 16, 16);
void Ragged() { Configured<kRagged> object; }

// error: Matmul: T13: the tiles of A must fit L0A; lower baseM or baseK
void DeepA() { Configured<kDeepA> object; }

// error: Matmul: T15: the tiles of C must fit L0C
void WideC() { Configured<kWideC> object; }

// error: Matmul: T01
void NoDepth() { Configured<kNoDepth> object; }

// error: Matmul: T24
void PartLoads() { Configured<kPartLoads> object; }

// error: Matmul: T46
void ChannelSplit() { Configured<kChannelSplit> object; }

// error: A and B must be both half
void MixedInputs() { Matmul<Of<half>, Of<float>, Of<float>> object; }

// error: C must be float, half or bfloat16_t
void IntegerOutput() { Matmul<Of<half>, Of<half>, Of<int32_t>> object; }

// error: in L1 only NZ
void RowsInL1() { Matmul<Of<half, CubeFormat::ND, TPosition::TSCM>, Of<half>, Of<float>> object; }

// error: inputs with scales need MatmulWithScalePolicy
void ScalesWithoutPolicy() { Matmul<Scaled, Scaled, Of<float>> object; }

// error: NBuffer33MatmulPolicy yields no single tiles; call IterateAll
void Streamed(Configured<CFG_MDL, Impl::Detail::NBuffer33MatmulPolicy>& object) { object.Iterate(); }

constexpr MatmulConfig kTwoMasters = GetMDLConfig(false, false, 0, false, false, false, false, true, true, false, true);
// error: all objects must agree on
void Disagreeing(Configured<CFG_MDL>& one, Configured<kTwoMasters>& other, const TCubeTiling* t)
{
    REGIST_MATMUL_OBJ(nullptr, nullptr, one, t, other, t);
}

// error: SetTensorB: the tensor must have B's element type
void WrongInput(Configured<CFG_NORM>& object) { object.SetTensorB(GlobalTensor<float>()); }

// error: the tensor must have C's element type
void WrongOutput(Configured<CFG_NORM>& object) { object.IterateAll(GlobalTensor<half>()); }
