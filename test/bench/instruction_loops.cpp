// Loops of small calls, for callgrind to count. Each prints its label, its number of calls and its limit, and runs
// once to warm up and once within Counted.
#include <functional>

#include <fmt/format.h>

#include <fractile/runtime/options.hpp>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "tensor_api/tensor.h"

using namespace AscendC;
using fractile::KernelKind;

extern "C" [[gnu::noinline]] void Counted(const std::function<void()>& loop)
{
    loop();
    asm volatile(""); // keeps the frame
}

namespace {

constexpr int kRounds = 2000;
constexpr int kCount = 64;
constexpr int kRows = 32;

void* gm = nullptr;

// `prepare` runs on the core, and returns the body of the loop, which makes `calls` calls.
template <class Prepare>
void Count(const char* label, KernelKind kind, int calls, int mostChecked, int mostUnchecked, Prepare prepare)
{
    for (const bool check : {true, false}) {
        fmt::print("{} {} {}, checks {}\n", calls * kRounds, check ? mostChecked : mostUnchecked, label,
                   check ? "on" : "off");
        fractile::CurrentOptions().check = check;
        fractile::Launch(kind, 1, [=] {
            if (kind == KernelKind::MixOneVector && fractile::CurrentCore().kind == fractile::CoreKind::Cube) {
                return;
            }
            const std::function<void()> loop = [round = prepare()] {
                for (int index = 0; index < kRounds; ++index) {
                    round(index);
                }
            };
            loop();
            Counted(loop);
        });
        aclrtSynchronizeDevice();
    }
}

template <HardEvent event>
void Order()
{
    SetFlag<event>(0);
    WaitFlag<event>(0);
}

template <class Element>
GlobalTensor<Element> InGm()
{
    GlobalTensor<Element> tensor;
    tensor.SetGlobalBuffer(static_cast<Element*>(gm));
    return tensor;
}

// The `index`th array of `count` elements in UB, fetched from GM.
template <class Element = float>
LocalTensor<Element> Fetched(uint32_t index, uint32_t count = kCount)
{
    const LocalTensor<Element> tensor(TPosition::VECCALC, index * count * sizeof(Element), count);
    DataCopy(tensor, InGm<Element>(), count);
    Order<HardEvent::MTE2_V>();
    return tensor;
}

// The same with rows of which only 56 elements are written.
LocalTensor<float> Padded(uint32_t index)
{
    const LocalTensor<float> tensor(TPosition::VECCALC, index * sizeof(float) * kRows * kCount, kRows * kCount);
    DataCopy(tensor, InGm<float>(), DataCopyParams(kRows, 7, 0, 1));
    Order<HardEvent::MTE2_V>();
    return tensor;
}

template <class Element>
auto Adding()
{
    return [x = Fetched<Element>(0), y = Fetched<Element>(1), z = Fetched<Element>(2)](int) { Add(z, x, y, kCount); };
}

void CountVectorCalls()
{
    Count("Add of 64 floats", KernelKind::Vector, 1, 800, 300, Adding<float>);
    Count("the same in a mixed kernel", KernelKind::MixOneVector, 1, 0, 0, Adding<float>);
    Count("the same at changing addresses", KernelKind::Vector, 1, 0, 0, [] {
        return [x = Fetched(0, 128 * kCount), y = Fetched(1, 128 * kCount)](int index) {
            Add(x[index % 128 * kCount], x[index % 64 * kCount + 64 * kCount], y[index % 128 * kCount], kCount);
        };
    });
    Count("Add of 64 halves", KernelKind::Vector, 1, 0, 0, Adding<half>);
    Count("Add of 50 floats under a mask", KernelKind::Vector, 1, 0, 0,
          [] { return [x = Fetched(0), y = Fetched(1), z = Fetched(2)](int) { Add(z, x, y, 50, 1, {}); }; });
    Count("the same for each of 32 padded rows", KernelKind::Vector, kRows, 0, 0,
          [] { return [x = Padded(0), y = Padded(1)](int) { Add(x, x, y, 50, kRows, {}); }; });
    Count("the same with their unwritten padding", KernelKind::Vector, kRows, 0, 0,
          [] { return [x = Padded(0), y = Padded(1)](int) { Add(x, x, y, int64_t{kRows} * kCount); }; });
    Count("the same under a mask of every other lane", KernelKind::Vector, kRows, 0, 0, [] {
        return [x = Fetched(0, kRows * kCount), y = Fetched(1, kRows * kCount)](int) {
            const uint64_t even[] = {0x5555555555555555, 0};
            Add(x, x, y, even, kRows, {});
        };
    });
    Count("Sub of one block from each of 32 rows", KernelKind::Vector, kRows, 0, 0, [] {
        return [x = Fetched(0, kRows * kCount), y = Fetched(1, kRows * kCount)](int) {
            Sub(x, x, y, kCount, kRows, {1, 1, 0, 8, 8, 1});
        };
    });
    Count("mean of 2 copies, Muls and 6 flags", KernelKind::Vector, 9, 0, 0, [] {
        const std::array buffers = {Fetched(0), Fetched(1)};
        PipeBarrier<PIPE_ALL>();
        return [buffers](int index) {
            const LocalTensor<float>& x = buffers[index % 2];
            DataCopy(x, InGm<float>()[index * kCount], kCount);
            Order<HardEvent::MTE2_V>();
            Muls(x, x, 2.0F, kCount);
            Order<HardEvent::V_MTE3>();
            DataCopy(InGm<float>()[(kRounds + index) * kCount], x, kCount);
            Order<HardEvent::MTE3_MTE2>();
        };
    });
}

void CountCubeCalls()
{
    Count("mean of 2 loads, a small Mmad, 4 flags", KernelKind::Cube, 7, 0, 0, [] {
        const LocalTensor<half> staged(TPosition::A1, 0, 1024);
        DataCopy(staged, InGm<half>(), 1024);
        Order<HardEvent::MTE2_MTE1>();
        return [staged](int index) {
            const LocalTensor<half> a(TPosition::A2, index % 2 * 512, 256);
            const LocalTensor<half> b(TPosition::B2, index % 2 * 512, 256);
            const LoadData2DParams oneFractal{0, 1, 1, 0, 0, false, 0};
            LoadData(a, staged[index % 4 * 256], oneFractal);
            LoadData(b, staged, oneFractal);
            Order<HardEvent::MTE1_M>();
            Mmad(LocalTensor<float>(TPosition::CO1, 0, 256), a, b, MmadParams{16, 16, 16, 0, false, index == 0});
            Order<HardEvent::M_MTE1>();
        };
    });
}

template <class Where, class Pattern, class... Extents>
auto Halves(Extents... extents)
{
    const uint64_t start = std::is_same_v<Where, Te::Location::GM> ? reinterpret_cast<uintptr_t>(gm) : 0;
    return Te::MakeTensor(Te::MakeMemPtr<Where, half>(start), Te::MakeFrameLayout<Pattern, half>(extents...));
}

template <class Operation, class Dst, class Src>
auto Copying(const Dst& dst, const Src& src)
{
    return [dst, src](int) {
        Te::Copy(Te::MakeCopy(Operation{}), dst, src);
        PipeBarrier<PIPE_MTE2>();
    };
}

void CountTensorCopies()
{
    using namespace Te;
    using namespace Te::Location;
    using ND = NDExtLayoutPtn;
    using NZ = NZLayoutPtn;
    Count("Te::Copy of 4 x 16 to UB, and a barrier", KernelKind::Vector, 1, 0, 0,
          [] { return Copying<CopyGM2UB>(Halves<UB, ND>(4, 16), Halves<GM, ND>(4, 16)); });
    Count("the same of 16 x 16 from ND to NZ", KernelKind::Cube, 1, 0, 0,
          [] { return Copying<CopyGM2L1>(Halves<L1, NZ>(16, 16), Halves<GM, ND>(16, 16)); });
    Count("the same of two fractals as a batch", KernelKind::Cube, 1, 0, 0,
          [] { return Copying<CopyGM2L1>(Halves<L1, NZ>(2, 16, 16), Halves<GM, NZ>(2, 16, 16)); });
}

void CountSynchronisation()
{
    Count("SetFlag or WaitFlag", KernelKind::Vector, 2, 150, 150,
          [] { return [](int) { Order<HardEvent::MTE2_V>(); }; });
    Count("the same to and from scalar code", KernelKind::Vector, 4, 0, 0, [] {
        return [](int) {
            Order<HardEvent::V_S>();
            Order<HardEvent::S_V>();
        };
    });
    Count("Mutex::Lock or Unlock", KernelKind::Vector, 4, 0, 0, [] {
        return [](int) {
            Mutex::Lock<PIPE_MTE2>(0);
            Mutex::Unlock<PIPE_MTE2>(0);
            Mutex::Lock<PIPE_V>(0);
            Mutex::Unlock<PIPE_V>(0);
        };
    });
    Count("PipeBarrier<PIPE_V>", KernelKind::Vector, 1, 0, 0, [] { return [](int) { PipeBarrier<PIPE_V>(); }; });
}

} // namespace

int main()
{
    fractile::CurrentOptions().threads = 1;
    aclrtMalloc(&gm, 2 * kRounds * kCount * sizeof(float), ACL_MEM_MALLOC_HUGE_FIRST);
    CountVectorCalls();
    CountCubeCalls();
    CountTensorCopies();
    CountSynchronisation();
}
