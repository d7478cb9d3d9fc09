// What the classic API lacks on 2201. Each message names the architecture that has it.
// flags: -D__NPU_ARCH__=2201
#include <fractile/basic_api.hpp>

#include "classic_tensors.hpp"

using namespace AscendC;

static_assert(std::is_same_v<decltype(+Nd2NzParams().srcDValue), decltype(+uint16_t{})>);
static_assert(TOTAL_L0C_SIZE == 128 << 10 && TOTAL_UB_SIZE == 192 << 10 && ASC_L1_SIZE == (512 << 10) - 256);

void Mistakes(fp8_e8m0_t* scales)
{
    Mmad(Local<int32_t>(), Local<int4b_t>(), Local<int4b_t>(), MmadParams());

    // error: Mmad: a product of int4b_t takes no bias
    Mmad(Local<int32_t>(), Local<int4b_t>(), Local<int4b_t>(), Local<int32_t>(), MmadParams());

    // error: fm and filter must both hold
    Mmad(Local<float>(), Local<hifloat8_t>(), Local<hifloat8_t>(), MmadParams());

    // error: MmadMx: fm and filter must both hold fp8 or both fp4, and it exists on 3510 only
    MmadMx(Local<float>(), Local<fp8_e5m2_t>(), Local<fp8_e5m2_t>(), MmadParams());

    // error: Fixpipe: FixpipeParamsArch3510, isToUB and CFG_COLUMN_MAJOR exist on 3510 only
    Fixpipe(Global<float>(), Local<float>(), FixpipeParamsArch3510<>());

    // error: and on 3510 bfloat16_t
    Fixpipe(Global<bfloat16_t>(), Local<int32_t>(), FixpipeParamsV220());

    // error: DataCopy: enableSmallC0 exists on 3510 only
    DataCopy<half, true>(Local<half>(), Global<half>(), Nd2NzParams());

    // error: Conv2D: neither 2201 nor 3510 has this call
    Conv2D(Local<float>(), Local<half>(), Local<half>());

    // error: DataCopy with Dn2NzParams exists on 3510 only
    DataCopy(Local<half>(), Global<half>(), Dn2NzParams());

    // error: LoadData with LoadData2DParamsV2 exists on 3510 only
    LoadData(Local<half>(), Local<half>(), LoadData2DParamsV2());

    // error: LoadDataWithTranspose with LoadData2dTransposeParamsV2 exists on 3510 only
    LoadDataWithTranspose(Local<half>(), Local<half>(), LoadData2dTransposeParamsV2());

    // error: AtomicAdd and its kin exist on 3510 only
    AtomicAdd(Global<float>().GetPhyAddr(), 1.0F);

    // error: SetLoopModePara, and DataCopy with NdDmaParams, exist on 3510 only
    SetLoopModePara({}, DataCopyMVType::OUT_TO_UB);

    // error: asc_copy_l12l0a_mx: this form exists on 3510 only
    asc_copy_l12l0a_mx(0, scales, 0, 0, 1, 1, 1, 1);

    // error: asc_copy_ub2l1: this form exists on 3510 only
    asc_copy_ub2l1(scales, scales, 1, 1, 0, 0);
}
