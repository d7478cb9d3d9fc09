// C = scale x A x B for square tiles, one to a block. The cube core multiplies, and its two vector cores scale.
#pragma once

#include <kernel_operator.h>

namespace tiles {

template <AscendC::HardEvent Event>
__forceinline__ __aicore__ void Order()
{
    AscendC::SetFlag<Event>(0);
    AscendC::WaitFlag<Event>(0);
}

template <uint16_t Side>
class ScaledProduct {
public:
    struct Arguments {
        GM_ADDR c;
        GM_ADDR a;
        GM_ADDR b;
        float scale;
    };

    __forceinline__ __aicore__ explicit ScaledProduct(const Arguments& arguments) : scale_(arguments.scale)
    {
        const uint32_t first = AscendC::GetBlockIdx() / AscendC::GetTaskRation() * kElements;
        c_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(arguments.c) + first);
        a_.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(arguments.a) + first);
        b_.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(arguments.b) + first);
    }

    template <int32_t Core = g_coreType>
    __forceinline__ __aicore__ void Run();

    template <>
    __forceinline__ __aicore__ void Run<AscendC::AIC>()
    {
        using namespace AscendC;
        const LocalTensor<half> l1(TPosition::A1, 0, 2 * kElements);
        const LocalTensor<half> left(TPosition::A2, 0, kElements);
        const LocalTensor<half> right(TPosition::B2, 0, kElements);
        const LocalTensor<float> sum(TPosition::CO1, 0, kElements);

        DataCopy(l1, a_, Nd2NzParams(1, Side, Side, 0, Side, Side, 1, 0));
        DataCopy(l1[kElements], b_, Nd2NzParams(1, Side, Side, 0, Side, Side, 1, 0));
        Order<HardEvent::MTE2_MTE1>();
        LoadData3DParamsV2<half> whole;
        whole.l1H = 1;
        whole.l1W = whole.mExtension = whole.channelSize = whole.kExtension = Side;
        LoadData(left, l1, whole);
        whole.enTranspose = true;
        LoadData(right, l1[kElements], whole);
        Order<HardEvent::MTE1_M>();
        Mmad(sum, left, right, MmadParams(Side, Side, Side, 0, false, true));
        Order<HardEvent::M_FIX>();
        Fixpipe(c_, sum, FixpipeParamsV220(Side, Side, Side, Side, false));
        CrossCoreSetFlag<2, PIPE_FIX>(kProductIsStored);
    }

    // [vector]
    template <>
    __forceinline__ __aicore__ void Run<AscendC::AIV>()
    {
        using namespace AscendC;
        const LocalTensor<float> rows(TPosition::VECCALC, 0, kElements / 2);
        const GlobalTensor<float> mine = c_[GetSubBlockIdx() * kElements / 2];

        CrossCoreWaitFlag(kProductIsStored);
        DataCopy(rows, mine, kElements / 2);
        Order<HardEvent::MTE2_V>();
        Muls(rows, rows, scale_, kElements / 2);
#ifndef TILES_FORGET_A_FLAG
        Order<HardEvent::V_MTE3>();
#endif
        DataCopy(mine, rows, kElements / 2);
    }
    // [/vector]

private:
    static constexpr uint32_t kElements = Side * Side;
    static constexpr uint16_t kProductIsStored = 0;

    AscendC::GlobalTensor<float> c_;
    AscendC::GlobalTensor<half> a_;
    AscendC::GlobalTensor<half> b_;
    float scale_;
};

// One kernel serves every operation of the library, so it names no kind of core.
template <class Operation>
__global__ __aicore__ void Kernel(typename Operation::Arguments arguments, uint64_t flagBase)
{
    AscendC::SetSyncBaseAddr(flagBase);
    Operation(arguments).Run();
}

} // namespace tiles
