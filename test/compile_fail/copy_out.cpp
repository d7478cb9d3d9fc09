// Copies out of L0C that must not compile on 3510.
#include <fractile/ops/modes.hpp>

#include "cube.hpp"

constexpr CopyL0C2GMTrait kHybrid = {RoundMode::HYBRID, false, false};
constexpr CopyL0C2GMTrait kChannelSplit = {RoundMode::DEFAULT, false, true};
constexpr CopyL0C2UBTrait kSplitM = {RoundMode::DEFAULT, false, false, DUAL_DST_SPLIT_M};

void MistakenOperands()
{
    // error: src must be a tensor in Location::L0C
    Copy(kToGm, Sums(), InGm());
    // error: src must have NZLayoutPtn with C0 = 16
    Copy(kToGm, InGm(), Matrix<L0C, NDLayoutPtn, float>());
    // error: src must have NZLayoutPtn with C0 = 16
    Copy(kToGm, InGm(), Matrix<L0C, NZLayoutPtn, float>());
    // error: src must hold float or int32_t
    Copy(kToGm, InGm<half>(), Sums<half>());

    // error: CopyL0C2GM: dst must be a tensor in Location::GM
    Copy(kToGm, Matrix<UB, NDLayoutPtn, float>(), Sums());
    // error: CopyL0C2UB: dst must be a tensor in Location::UB
    Copy(kToUb, InGm(), Sums());
    // error: CopyL0C2L1: dst must be a tensor in Location::L1
    Copy(kToL1, InGm(), Sums());
    // error: CopyL0C2GM: dst must have the pattern ND, NDExt, DN, DNExt, NZ, NC1HWC0, NHWC or NCHW
    Copy(kToGm, InGm<float, ZNLayoutPtn>(), Sums());
    // error: CopyL0C2UB: dst must have the pattern ND, NDExt, DN, DNExt or NZ
    Copy(kToUb, TensorOf<UB, NHWCLayoutPtn, float>(1, 1, 64, 64), Sums());
    // error: CopyL0C2L1: dst must have the pattern NZ
    Copy(kToL1, Matrix<L1, NDLayoutPtn, half>(), Sums());

    // error: the holder's TraitType must be CopyL0C2GMTrait
    Copy(MakeCopy(CopyL0C2GM{}, MmadTraitDefault{}), InGm(), Sums());
    // error: the arguments must be dst, src
    Copy(kToGm, InGm());
    // error: the arguments must be dst, src
    Copy(kToGm.with(FixpipeParams{}), InGm(), Sums(), FixpipeParams{});
}

void MistakenQuant()
{
    // error: quant must be exactly uint64_t
    Copy(kToGm, InGm<half>(), Sums(), 1);
    // error: quant must be exactly uint64_t
    Copy(kToGm, InGm<half>(), Sums(), 0.5F);
    // error: a quant tensor must hold uint64_t in Location::L1
    Copy(kToGm, InGm<half>(), Sums(), InGm<uint64_t>());
    // error: a quant tensor must hold uint64_t in Location::L1
    Copy(kToGm, InGm<half>(), Sums(), Matrix<L1, NDLayoutPtn, float>());
    // error: an NHWC or NCHW dst takes no quant
    Copy(kToGm, InGm<half, NHWCLayoutPtn>(1, 1), Sums(), kScale);
    // error: an NHWC or NCHW dst takes no quant
    Copy(kToGm, InGm<half, NCHWLayoutPtn>(1, 1), Sums(), QuantRows());

    // error: dst and src must both have a batch mode
    Copy(kToGm, InGm<half>(2), Sums(), QuantRows());
    // error: dst and src must both have a batch mode
    Copy(kToGm, InGm<half>(), Sums(2), QuantRows());
    // error: dst and src must both have a batch mode
    Copy(kToGm, InGm<half>(), Sums(), QuantRows(2));
}

void MistakenConversions()
{
    // error: these types need a quant argument
    Copy(kToGm, InGm<half>(), Sums<int32_t>());
    // error: these types need a quant argument
    Copy(kToGm, InGm<int8_t>(), Sums());
    // error: int32_t to int32_t takes no quant argument
    Copy(kToGm, InGm<int32_t>(), Sums<int32_t>(), kScale);
    // error: dst must hold int32_t, half, bfloat16_t, int8_t or uint8_t for an int32_t src
    Copy(kToGm, InGm<float>(), Sums<int32_t>());
    // error: fp8_e4m3fn_t or hifloat8_t for a float src
    Copy(kToGm, InGm<fp8_e5m2_t>(), Sums(), kScale);
    // error: RoundMode::HYBRID is for float to hifloat8_t only
    kToGm.Call<kHybrid>(InGm<half>(), Sums());

    // error: enableChannelSplit needs float in src and dst, and an NZ dst
    kToGm.Call<kChannelSplit>(InGm<half, NZLayoutPtn>(), Sums());
    // error: enableChannelSplit needs float in src and dst, and an NZ dst
    kToGm.Call<kChannelSplit>(InGm(), Sums());
    // error: DUAL_DST_SPLIT_M and DUAL_DST_SPLIT_N need an ND, NDExt or NZ dst
    kToUb.Call<kSplitM>(Matrix<UB, DNLayoutPtn, float>(), Sums());

    // error: the type must be int8_t, int16_t, int32_t, half, bfloat16_t or float
    AscendC::SetAtomicAdd<uint8_t>();
}
