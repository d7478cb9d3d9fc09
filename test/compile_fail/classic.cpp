// Mistakes with the classic API, the vector calls and Transform, on 3510.
#include <fractile/basic_api.hpp>
#include <fractile/vector/registers/transform.hpp>

#include "classic_tensors.hpp"

using namespace AscendC;

template <class Element, class Location = Te::Location::UB>
auto Row()
{
    return Te::MakeTensor(Te::MakeMemPtr<Location, Element>(0), MakeLayout(MakeShape(1, 8), MakeStride(8, 1)));
}

void Memory()
{
    // error: TQue, TQueBind: the depth cannot be negative
    TQueBind<TPosition::GM, TPosition::GM, 1>();

    // error: a queue of depth 0 stores nothing
    TQue<TPosition::VECIN, 0>().DeQue<half>();

    // error: these need a queue of depth 0
    [](LocalTensor<half> tensor) { TQue<TPosition::VECIN, 1>().DeQue(tensor); }({});

    // error: InitSpmBuffer: 2201 and 3510 cannot keep the SPM buffer in L1
    TPipe().InitSpmBuffer(32);

    // error: LocalMemAllocator::Alloc: the position must lie in the allocator's on-chip memory
    LocalMemAllocator<Hardware::L1>().Alloc<TPosition::A2, half>(16);

    // error: operator(): a 4-bit element has no address
    Local<int4b_t>()(0);
}

void Moves()
{
    // error: DataCopy: both tensors must have one element type
    DataCopy(Local<half>(), Local<float>(), 16);

    // error: DataCopy to NZ: both tensors must have one element type, of at most 32 bits
    DataCopy(Local<int64_t>(), Global<int64_t>(), Nd2NzParams());

    // error: LoadData: both tensors must have one element type
    LoadData(Local<half>(), Local<int16_t>(), LoadData2DParamsV2());

    // error: LoadData with LoadData3DParamsV1: the tensors must hold int8_t, uint8_t or half
    LoadData(Local<float>(), Local<float>(), LoadData3DParamsV1<float>());

    // error: the elements must have at most 32 bits
    SetLoadDataPaddingValue(int64_t{1});

    // error: Fill, InitConstValue: the elements must have 16 or 32 bits
    Fill(Local<int8_t>(), {1, 1, 0, 0});
}

void Cube()
{
    // error: Mmad: fm and filter must both hold
    Mmad(Local<float>(), Local<half>(), Local<float>(), MmadParams());

    // error: on 2201 also int4b_t
    Mmad(Local<int32_t>(), Local<int4b_t>(), Local<int4b_t>(), MmadParams());

    // error: MmadMx: fm and filter must both hold fp8 or both fp4
    MmadMx(Local<float>(), Local<half>(), Local<half>(), MmadParams());

    // error: Mmad: dst and bias must hold int32_t for a product of integers, and float for any other
    Mmad(Local<float>(), Local<half>(), Local<half>(), Local<half>(), MmadParams());

    // error: Fixpipe: int32_t becomes int32_t, half
    Fixpipe(Global<float>(), Local<int32_t>(), FixpipeParamsV220());

    // error: Fixpipe: CFG_COLUMN_MAJOR needs FixpipeParamsArch3510
    Fixpipe<float, float, CFG_COLUMN_MAJOR>(Global<float>(), Local<float>(), FixpipeParamsV220());

    // error: SetFixPipeConfig: a ReLU slope for each column is not supported
    SetFixPipeConfig<uint64_t, true>(Local<uint64_t>());
}

void Vector()
{
    // error: Transform: the first template argument must be an operation of Te::Inst
    Te::Transform<int>(Row<float>(), Row<float>());

    // error: Transform: the arguments must be tensors in UB
    Te::Transform<Te::Inst::Add>(Row<float>(), Row<float>());

    // error: Transform: the arguments must be tensors in UB
    Te::Transform<Te::Inst::Abs>(Row<float>(), Row<float, Te::Location::L1>());

    // error: MulsCast: the registers' type must be one of (FromTo<float, half>)
    Te::Transform<Te::Inst::MulsOdd>(Row<float>(), Row<float>(), 2.0F);

    // error: Transform: the tensors must have one element type
    Te::Transform<Te::Inst::Abs>(Row<half>(), Row<float>());
}

void ModesAndBarriers()
{
    // error: SetAtomicAdd, SetAtomicMax, SetAtomicMin: the type must be
    SetAtomicAdd<int64_t>();

    // error: PipeBarrier: the pipe cannot be PIPE_S
    PipeBarrier<PIPE_S>();

    // error: CrossCoreSetFlag: the pipe may be PIPE_S in mode 4 only
    CrossCoreSetFlag<2, PIPE_S>(0);
}

void ScalarCalls(float* real)
{
    // error: Cast of a scalar: float becomes half with CAST_ODD
    Cast<float, half, RoundMode::CAST_RINT>(1.0F);

    // error: AtomicCas, AtomicExch: the type must be uint32_t or uint64_t
    AtomicExch(real, 1.0F);

    // error: WriteGmByPassDCache: the type must be an integer
    WriteGmByPassDCache(real, 1.0F);

    // error: CheckLocalMemoryIA is not supported
    CheckLocalMemoryIA({});
}
