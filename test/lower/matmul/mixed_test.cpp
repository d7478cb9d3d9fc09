// The Matmul object in a kernel with vector cores: results in UB, on-chip inputs and shared products.
#include <atomic>

#include "lower/matmul/fixture.hpp"

namespace fractile::test {
namespace {

namespace policies = AscendC::Impl::Detail;

constexpr bool kSplits = kTarget.cube.storesToUb;
constexpr KernelKind kMixed = KernelKind::MixTwoVectors;

// Sends packed rows from UB to a row of `out`.
void Send(const Stored<float>& out, int64_t row, int64_t elements, int64_t offset = 0)
{
    AscendC::DataCopyPad(out.Tensor(row * out.host.columns + offset), Ub()[offset],
                         AscendC::DataCopyExtParams(1, elements * sizeof(float), 0, 0, 0));
}

// Each vector core keeps the first `elements(core, tile)` values of what it gets of each tile.
template <class Object, class Count>
Matrix HalvesOfTiles(const Problem<>& problem, int64_t tiles, Count elements)
{
    const Stored<float> out(2 * tiles, 32 * 32);
    RunClean(kMixed, 1, [&] {
        Object object;
        REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), object);
        problem.Bind(object);
        for (int64_t tile = 0; object.Iterate(); ++tile) {
            object.GetTensorC(Ub(), 0, true);
            Send(out, 2 * tile + AscendC::GetSubBlockIdx(), elements(AscendC::GetSubBlockIdx(), tile));
        }
        object.End();
    });
    return out.Now();
}

template <template <const auto&, class...> class Policy>
void CheckRowHalves()
{
    const Problem<> problem(32 * 20 + 7, 24, 40);
    const auto rowsOf = [](int64_t core, int64_t tile) { return tile < 20 ? 16 : 4 - core; };
    const Matrix got = HalvesOfTiles<MatmulClient<Shared, Shared, FloatsInUb, Floats, CFG_NORM, NoCallbacks, Policy>>(
        problem, 21, [&](int64_t core, int64_t tile) { return rowsOf(core, tile) * 24; });
    const Matrix c = problem.Expected();
    for (int64_t half = 0; half < 42; ++half) {
        const int64_t rows = rowsOf(half % 2, half / 2);
        CheckEqual(PackedAt(got, half * got.columns, rows, 24),
                   Part(c, half / 2 * 32 + half % 2 * rowsOf(0, half / 2), 0, rows, 24));
    }
}

constexpr MatmulConfig kRounds =
    GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulBatchParams{true, BatchMode::BATCH_LESS_THAN_L1, false});

} // namespace

TEST_CASE("the cube core gets no further than REGIST_MATMUL_OBJ, and each vector core has a product of its own")
{
    const Problem<> problem(80, 50, 70);
    const TCubeTiling half = SmallTiling(40, 50, 70);
    std::atomic<int> arrived = 0;
    RunClean(kMixed, 2, [&] {
        AscendC::TPipe pipe;
        AscendC::Matmul<Halves, Halves, FloatsInUb> object, unused;
        REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &half, unused, &half);
        ++arrived;
        if (const int64_t core = AscendC::GetBlockIdx(); core == 1 || core == 2) {
            object.SetTensorA(problem.a.Tensor(core / 2 * 40 * 70));
            object.SetTensorB(problem.b.Tensor());
            object.IterateAll<false>(problem.c.Tensor(core / 2 * 40 * 50), 0, false, true);
            object.WaitIterateAll();
            object.End();
        }
    });
    CHECK(arrived == 4);
    CheckEqual(problem.c.Now(), problem.Expected());
}

TEST_CASE("IterateAll fills UB in place, or tile after tile")
{
    const Problem<> problem(40, 56, 70);
    const Stored<float> out(2, 4 * 32 * 32);
    RunClean(kMixed, 1, [&] {
        MatmulClient<Halves, Halves, FloatsInUb> object;
        REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), object);
        problem.Bind(object);
        const bool sequential = AscendC::GetSubBlockIdx() == 1;
        object.IterateAll(Ub(), 0, sequential);
        Send(out, sequential, sequential ? 8 * 24 : 40 * 56, sequential ? 3 * 32 * 32 : 0);
    });
    CheckEqual(PackedAt(out.Now(), 0, 40, 56), problem.Expected());
    CheckEqual(PackedAt(out.Now(), 7 * 32 * 32, 8, 24), TileOf(problem.Expected(), 1, 1));
}

TEST_CASE("one GetTensorC puts a tile at its place in GM, and packed in UB")
{
    const Problem<> problem(64, 64, 40);
    for (const bool synchronous : {true, false}) {
        const Stored<float> c(64, 64), out(4, 32 * 32), workspace(64, 64);
        RunServed<MatmulClient<Halves, Halves, Floats>>(KernelKind::MixOneVector, problem, [&](auto& object) {
            object.SetWorkspace(workspace.Tensor());
            for (int tile = 0; synchronous ? object.Iterate() : object.template Iterate<false>(); ++tile) {
                object.GetTensorC(c.Tensor(), Ub());
                Send(out, tile, 32 * 32);
            }
        });
        CheckEqual(c.Now(), problem.Expected());
        for (int tile = 0; tile < 4; ++tile) {
            CheckEqual(PackedAt(out.Now(), tile * 32 * 32, 32, 32), TileOf(problem.Expected(), tile % 2, tile / 2));
        }
    }
}

TEST_CASE("one asynchronous Iterate starts the block, and each GetTensorC delivers a tile")
{
    const Problem<> problem(64, 56, 70);
    const Stored<float> out(4, 32 * 32), workspace(2, 64 * 56);
    const int64_t starts[] = {0, 32 * 32, 64 * 32, 64 * 32 + 32 * 24};
    RunClean(kMixed, 1, [&] {
        MatmulClient<Halves, Halves, FloatsInUb> object;
        REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), object);
        problem.Bind(object);
        object.SetWorkspace(workspace.Tensor(AscendC::GetSubBlockIdx() * 64 * 56));
        if (AscendC::GetSubBlockIdx() == 0) {
            object.Iterate<false>();
            object.SetTensorA(problem.a.Tensor(70)); // for the next block
            for (int tile = 0; tile < 4; ++tile) {
                object.GetTensorC(Ub());
                Send(out, tile, tile < 2 ? 32 * 32 : 32 * 24);
            }
            return;
        }
        for (int tile = 0; object.Iterate<false>(); ++tile) {
            CHECK(object.GetTensorC<false>().GetPhyAddr() == workspace.Tensor(64 * 56 + starts[tile]).GetPhyAddr());
        }
    });
    for (int tile = 0; tile < 4; ++tile) {
        const Matrix wanted = TileOf(problem.Expected(), tile % 2, tile / 2);
        CheckEqual(PackedAt(out.Now(), tile * 32 * 32, 32, wanted.columns), wanted);
        CheckEqual(PackedAt(workspace.Now(), 64 * 56 + starts[tile], 32, wanted.columns), wanted);
    }
}

TEST_CASE("inputs and the bias may be in UB or in L1, with the shape of the block")
{
    Problem<> problem(48, 80, 48);
    problem.tiling.isBias = 1;
    problem.tiling.Ka = problem.tiling.Kb = 96; // the chip holds the block alone
    const Stored<half> fractals(problem.b.host, CubeFormat::NZ);
    RunClean(KernelKind::MixOneVector, 1, [&] {
        AscendC::TPipe pipe;
        MatmulClient<MatmulType<TPosition::VECOUT, CubeFormat::ND, half>,
                     MatmulType<TPosition::TSCM, CubeFormat::NZ, half>, Floats,
                     MatmulType<TPosition::VECOUT, CubeFormat::ND, float>>
            object;
        REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &problem.tiling);
        AscendC::TSCM<TPosition::GM> l1;
        pipe.InitBuffer(l1, 1, 48 * 80 * sizeof(half));
        const LocalTensor<half> a = Ub(1024).ReinterpretCast<half>();
        const LocalTensor<half> b = l1.AllocTensor<half>();
        AscendC::DataCopy(a, problem.a.Tensor(), 48 * 48);
        AscendC::DataCopy(b, fractals.Tensor(), 48 * 80);
        AscendC::DataCopy(Ub(), problem.bias.Tensor(), 80);
        object.SetTensorA(a);
        object.SetTensorB(b);
        object.SetBias(Ub());
        object.IterateAll(problem.c.Tensor());
        l1.FreeTensor(b);
    });
    CheckEqual(problem.c.Now(), problem.Expected());
}

#ifndef __NPU_ARCH__
TEST_CASE("scales may be in UB, whose rows are padded, or in L1")
{
    using Fp8 = fp8_e4m3fn_t;
    using Left = AscendC::MatmulTypeWithScale<TPosition::GM, TPosition::VECOUT, CubeFormat::ND, Fp8>;
    using Right = AscendC::MatmulTypeWithScale<TPosition::GM, TPosition::TSCM, CubeFormat::ND, Fp8, false,
                                               TPosition::GM, CubeFormat::NZ>;
    Problem<Fp8> problem(40, 48, 128);
    problem.tiling.baseK = 64;
    const Matrix ofA = Integers(40, 32, 1, 4);
    const Matrix ofB = Integers(48, 4, 1, 5);
    const Stored<uint8_t> rows(Generate(40, 32, [&](int64_t i, int64_t s) { return 127 + ofA(i, s); }));
    const Stored<uint8_t> fractals(Generate(6, 32, [&](int64_t line, int64_t byte) {
        return 127 + ofB(line / 2 * 16 + byte / 2, line % 2 * 2 + byte % 2);
    }));
    RunClean(KernelKind::MixOneVector, 1, [&] {
        AscendC::TPipe pipe;
        MatmulClient<Left, Right, Floats, Floats, CFG_NORM, NoCallbacks, policies::MatmulWithScalePolicy> object;
        REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object);
        AscendC::TSCM<TPosition::GM> l1;
        pipe.InitBuffer(l1, 1, 6 * 32);
        const LocalTensor<uint8_t> inL1 = l1.AllocTensor<uint8_t>();
        AscendC::DataCopy(inL1, fractals.Tensor(), 6 * 32);
        AscendC::DataCopy(Ub().ReinterpretCast<uint8_t>(), rows.Tensor(), 40 * 32);
        problem.Bind(object);
        object.SetTensorScaleA(Ub().ReinterpretCast<fp8_e8m0_t>());
        object.SetTensorScaleB(inL1.ReinterpretCast<fp8_e8m0_t>());
        object.IterateAll(problem.c.Tensor());
        l1.FreeTensor(inL1);
    });
    const Matrix a =
        Generate(40, 128, [&](int64_t i, int64_t p) { return problem.a.host(i, p) * std::exp2(ofA(i, p / 32)); });
    const Matrix b =
        Generate(128, 48, [&](int64_t p, int64_t j) { return problem.b.host(p, j) * std::exp2(ofB(j, p / 32)); });
    CheckEqual(problem.c.Now(), Product(a, b));
}
#endif

TEST_CASE("a sequential ND_ALIGN tile has rows of whole lines, also if it is split and converted" *
          doctest::skip(!kSplits))
{
    using AlignedHalves = MatmulType<TPosition::VECIN, CubeFormat::ND_ALIGN, half>;
    const Problem<> problem(20, 21, 40);
    const Stored<half> out(2 * 10, 32);
    RunClean(kMixed, 1, [&] {
        MatmulClient<Shared, Shared, AlignedHalves, Floats, CFG_NORM, NoCallbacks, policies::SplitMMatmulPolicy> object;
        REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), object);
        problem.Bind(object);
        const LocalTensor<half> tile = Ub().ReinterpretCast<half>();
        if (object.Iterate()) {
            object.GetTensorC(tile, 0, true);
            AscendC::DataCopyPad(out.Tensor(AscendC::GetSubBlockIdx() * 10 * 32), tile,
                                 AscendC::DataCopyExtParams(10, 21 * sizeof(half), 0, 11 * sizeof(half), 0));
        }
    });
    CheckEqual(Part(out.Now(), 0, 0, 20, 21), problem.Expected());
}

TEST_CASE("a shared product is computed once, and both vector cores may read it")
{
    const Problem<> problem(40, 56, 70);
    const Stored<float> copies(2, 40 * 56);
    RunClean(kMixed, 1, [&] {
        MatmulClient<Shared, Shared, Floats> object;
        REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), object);
        problem.Bind(object);
        object.IterateAll(problem.c.Tensor(), 1);
        AscendC::DataCopy(Ub(), problem.c.Tensor(), 40 * 56);
        AscendC::PipeBarrier<PIPE_ALL>();
        Send(copies, AscendC::GetSubBlockIdx(), 40 * 56);
    });
    CheckEqual(PackedAt(copies.Now(), 0, 40, 56), problem.Expected());
    CheckEqual(PackedAt(copies.Now(), 40 * 56, 40, 56), problem.Expected());
}

TEST_CASE("SplitM, and the default policy with two shared inputs, halve the rows of each tile" *
          doctest::skip(!kSplits))
{
    CheckRowHalves<policies::SplitMMatmulPolicy>();
    CheckRowHalves<policies::MatmulPolicy>();
}

TEST_CASE("SplitM in place puts each row of tiles at half its row" * doctest::skip(!kSplits))
{
    const Problem<> problem(64, 56, 40);
    const Stored<float> out(2, 32 * 56);
    RunClean(kMixed, 1, [&] {
        MatmulClient<Shared, Shared, FloatsInUb, Floats, CFG_NORM, NoCallbacks, policies::SplitMMatmulPolicy> object;
        REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), object);
        problem.Bind(object);
        object.IterateAll(Ub());
        Send(out, object.GetSubBlockIdx(), 32 * 56);
    });
    const Matrix c = problem.Expected();
    CheckEqual(PackedAt(out.Now(), 0, 64, 56),
               Generate(64, 56, [&](int64_t i, int64_t j) { return c(i % 32 / 16 * 32 + i / 32 * 16 + i % 16, j); }));
}

TEST_CASE("a shared product needs no workspace for Iterate<false>" * doctest::skip(!kSplits))
{
    const Problem<> problem(32, 32, 40);
    const Stored<float> out(2, 16 * 32);
    const Outcome outcome =
        RunServed<MatmulClient<Shared, Shared, FloatsInUb, Floats>>(kMixed, problem, [&](auto& object) {
            object.template Iterate<false>();
            object.AsyncGetTensorC(Ub());
            Send(out, AscendC::GetSubBlockIdxImpl(), 16 * 32);
        });
    CHECK(outcome.text == "");
    CheckEqual(PackedAt(out.Now(), 0, 32, 32), problem.Expected());
}

TEST_CASE("SplitN halves the columns" * doctest::skip(!kSplits))
{
    const Problem<> problem(32, 32, 32);
    const Matrix got = HalvesOfTiles<
        MatmulClient<Shared, Shared, FloatsInUb, Floats, CFG_NORM, NoCallbacks, policies::SplitNMatmulPolicy>>(
        problem, 1, [](int64_t, int64_t) { return 32 * 16; });
    CheckEqual(PackedAt(got, 0, 32, 16), Part(problem.Expected(), 0, 0, 32, 16));
    CheckEqual(PackedAt(got, got.columns, 32, 16), Part(problem.Expected(), 0, 16, 32, 16));
}

TEST_CASE("a cube core writes the UB that SetSubBlockIdx names" * doctest::skip(!kTarget.cube.storesToUb))
{
    const Problem<> problem(40, 56, 70);
    RunClean(kMixed, 1, [&] {
        AscendC::MatmulImpl<Halves, Halves, FloatsInUb> object;
        problem.Bind(object);
        object.SetSubBlockIdx(1);
        object.IterateAll(Ub());
        if (CurrentCore().kind == CoreKind::Cube) {
            AscendC::CrossCoreSetFlag<2, PIPE_FIX>(3);
        } else if (AscendC::GetSubBlockIdx() == 1) {
            AscendC::CrossCoreWaitFlag(3);
            Send(problem.c, 0, 40 * 56);
        }
    });
    CheckEqual(problem.c.Now(), problem.Expected());
}

TEST_CASE("IterateBatch and the rounds of IterateNBatch share one bias if the config says so")
{
    using Inputs = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
    using Outputs = MatmulType<TPosition::VECIN, CubeFormat::ND, float, false, LayoutMode::NORMAL>;
    const Stored<half> a(Integers(6 * 20, 50, 3, 1)), b(Integers(3 * 50, 40, 3, 2));
    const Stored<float> bias(Integers(1, 40, 50, 3)), workspace(6, 20 * 40), fetched(3, 2 * 20 * 40),
        atOnce(6, 20 * 40);
    TCubeTiling tiling = SmallTiling(20, 40, 50);
    tiling.isBias = 1;
    RunClean(KernelKind::MixOneVector, 1, [&] {
        MatmulClient<Inputs, Inputs, Outputs, Floats, kRounds> object;
        REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), object);
        object.Init(&tiling);
        object.SetTensorA(a.Tensor());
        object.SetTensorB(b.Tensor());
        object.SetBias(bias.Tensor());
        object.IterateBatch(atOnce.Tensor(), 6, 3, false);
        object.SetWorkspace(workspace.Tensor().GetPhyAddr(), 6 * 20 * 40);
        object.IterateNBatch<false>(3, 2, 1, false);
        for (int round = 0; round < 3; ++round) {
            round == 0 ? object.GetBatchC<false>(Ub(), 2, 1) : object.GetBatchTensorC<false>(Ub(), 2, 1);
            Send(fetched, round, 2 * 20 * 40);
        }
    });
    for (int product = 0; product < 6; ++product) {
        const Matrix wanted =
            Product(Part(a.host, product * 20, 0, 20, 50), Part(b.host, product / 2 * 50, 0, 50, 40), &bias.host);
        CheckEqual(PackedAt(fetched.Now(), product * 20 * 40, 20, 40), wanted);
        CheckEqual(PackedAt(atOnce.Now(), product * 20 * 40, 20, 40), wanted);
    }
}

TEST_CASE("the cube core holds a product to the extents of the vector core's tensors")
{
    const Problem<> problem(32, 32, 32);
    const auto run = [&](uint32_t tileBytes, uint64_t elementsOfB) {
        using Object = MatmulClient<Halves, Halves, FloatsInUb, Floats>;
        return RunServed<Object>(KernelKind::MixOneVector, problem, [&](Object& object) {
            AscendC::LocalMemAllocator<> allocator;
            const auto tile = allocator.Alloc<float>(tileBytes / sizeof(float));
            const auto next = allocator.Alloc<float>(64);
            GlobalTensor<half> b;
            b.SetGlobalBuffer(problem.b.Tensor().GetPhyAddr(), elementsOfB);
            AscendC::Duplicate(next, 1.0F, 64);
            object.SetTensorB(b);
            object.IterateAll(tile);
            AscendC::DataCopy(problem.c.Tensor(), tile, 64);
            AscendC::DataCopy(problem.c.Tensor(64), next, 64);
        });
    };
    CHECK(run(4096, 1024).text == "");
    CHECK(run(2048, 1024).Has(FindingKind::Extent, "and into the LocalTensor at bytes 2048..2303"));
    CHECK(run(4096, 512).Has(FindingKind::Extent, "past its GlobalTensor at bytes 0..1023", Severity::Warning));
}

} // namespace fractile::test
