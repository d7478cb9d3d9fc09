// Work never vanishes: a call that no core of the launch can carry out is an error.
#include <functional>

#include "kernel_operator.h"
#include "support/instructions.hpp"
#include "tensor_api/tensor.h"

using namespace AscendC;
using namespace fractile;
using namespace fractile::test;

namespace {

template <class Place, class Pattern, class Element = half>
auto Tile()
{
    return Te::MakeTensor(Te::MakeMemPtr<Place, Element>(0), Te::MakeFrameLayout<Pattern, Element>(16, 16));
}

void CheckNeeds(CoreKind needed, const std::string& call, const std::function<void()>& body)
{
    const bool cube = needed == CoreKind::Cube;
    for (const KernelKind kind :
         {cube ? KernelKind::Vector : KernelKind::Cube, cube ? KernelKind::MixVectorOnly : KernelKind::MixCubeOnly}) {
        const Outcome outcome = Run(kind, 1, body);
        INFO(outcome.text);
        CHECK(outcome.Has(FindingKind::Parameter, call + " needs a " + NameOf(needed) + " core"));
    }
    RunClean(KernelKind::MixOneVector, 1, [&] {
        if (CurrentCore().kind != needed) {
            body();
        }
    });
}

} // namespace

TEST_CASE("cube calls need a cube core, and a vector core beside one skips them")
{
    const Gm<half> memory(256);
    GlobalTensor<half> gm;
    gm.SetGlobalBuffer(memory.Data());
    const LocalTensor<half> l1(TPosition::A1, 0, 256), left(TPosition::A2, 0, 256), right(TPosition::B2, 0, 256);
    const LocalTensor<float> sum(TPosition::CO1, 0, 256);
    CheckNeeds(CoreKind::Cube, "DataCopy", [&] { DataCopy(l1, gm, 256); });
    CheckNeeds(CoreKind::Cube, "LoadData", [&] { LoadData(left, l1, LoadData2DParams{0, 1, 1, 0, 0, false, 0}); });
    CheckNeeds(CoreKind::Cube, "Mmad", [&] { Mmad(sum, left, right, MmadParams{16, 16, 16, 0, false, true}); });
    CheckNeeds(CoreKind::Cube, "Fixpipe", [&] { Fixpipe(gm, sum, FixpipeParamsV220{16, 16, 16, 16, false}); });
    CheckNeeds(CoreKind::Cube, "create_cbuf_matrix",
               [] { create_cbuf_matrix(static_cast<half*>(nullptr), 0x10001, 0); });
    CheckNeeds(CoreKind::Cube, "Copy", [] {
        Te::Copy(Te::MakeCopy(Te::CopyL12L0A{}), Tile<Te::Location::L0A, Te::NZLayoutPtn>(),
                 Tile<Te::Location::L1, Te::NZLayoutPtn>());
    });
    CheckNeeds(CoreKind::Cube, "the array 'staged' in L1", [] { ReserveOnChip(Space::L1, "", 32, "staged"); });
}

TEST_CASE("vector calls need a vector core, and a cube core beside one skips them")
{
    const Gm<half> memory(256);
    GlobalTensor<half> gm;
    gm.SetGlobalBuffer(memory.Data());
    const LocalTensor<half> ub(TPosition::VECCALC, 0, 256);
    CheckNeeds(CoreKind::Vector, "DataCopy", [&] { DataCopy(ub, gm, 256); });
    CheckNeeds(CoreKind::Vector, "Add", [&] { Add(ub, ub, ub, 256); });
    CheckNeeds(CoreKind::Vector, "InitOutput", [&] { InitOutput(gm, 256, half(1)); });
    CheckNeeds(CoreKind::Vector, "SetValue in UB", [&] { ub.SetValue(0, half(1)); });
    CheckNeeds(CoreKind::Vector, "Transform", [] {
        const auto tile = Tile<Te::Location::UB, Te::NDExtLayoutPtn>();
        Te::Transform<Te::Inst::Add>(tile, tile, tile);
    });
    CheckNeeds(CoreKind::Vector, "SyncAll", [] {
        if (CurrentCore().kind == CoreKind::Cube) {
            SyncAll();
        }
    });
}

TEST_CASE("clearing GM in a cube kernel only warns while it would change nothing")
{
    const Gm<float> memory(256);
    GlobalTensor<float> gm;
    gm.SetGlobalBuffer(memory.Data());
    const auto clearAndStore = [&] {
        Fill(gm, 256, 0);
        gm.SetValue(GetBlockIdx() * 16, 1);
    };
    const Outcome first = Run(KernelKind::Cube, 4, clearAndStore);
    CHECK(first.Has(FindingKind::Parameter, "Fill does nothing", Severity::Warning));
    CHECK(!first.Has(FindingKind::Parameter));
    CHECK(Run(KernelKind::Cube, 4, clearAndStore).Has(FindingKind::Parameter, "Fill needs a vector core"));
}
