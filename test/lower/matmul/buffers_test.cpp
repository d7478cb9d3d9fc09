// Options that change who owns the cube core and its buffers, and a sparse B.
#include "lower/matmul/fixture.hpp"

namespace fractile::test {
namespace {

using enum KernelKind;

constexpr MatmulConfig kTwoMasters = Edited(CFG_NORM, [](MatmulConfig& c) { c.enableMixDualMaster = true; });

} // namespace

TEST_CASE("with two masters the cube core runs the kernel itself, between what its vector cores do")
{
    const Problem<> problem(64, 48, 40);
    const TCubeTiling tiling = SmallTiling(32, 48, 40);
    const Stored<half> staged(64, 40);
    const Stored<float> copied(64, 48);
    RunClean(MixTwoVectors, 2, [&] {
        MatmulClient<Shared, Shared, Floats, Floats, kTwoMasters> object;
        REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), object, &tiling);

        // A cube core has 32 rows, and a vector core 16.
        const bool isVector = CurrentCore().kind == CoreKind::Vector;
        const int64_t top = AscendC::GetBlockIdx() * (isVector ? 16 : 32);
        const auto copy = [&]<class Element>(const Stored<Element>& to, const Stored<Element>& from) {
            const int64_t width = from.host.columns;
            if (isVector) {
                const LocalTensor<Element> ub(TPosition::VECIN, 0, 16 * width);
                AscendC::DataCopy(ub, from.Tensor(top * width), 16 * width);
                AscendC::PipeBarrier<PIPE_ALL>();
                AscendC::DataCopy(to.Tensor(top * width), ub, 16 * width);
            }
        };
        copy(staged, problem.a);
        object.SetTensorA(staged.Tensor(top * 40));
        object.SetTensorB(problem.b.Tensor());
        if (CurrentCore().block == 0) {
            object.IterateAll(problem.c.Tensor(top * 48));
        } else {
            object.IterateAll<false>(problem.c.Tensor(top * 48), 0, false, true);
            object.WaitIterateAll();
        }
        copy(copied, problem.c);
        object.End();
    });
    CheckEqual(copied.Now(), problem.Expected());

    using Unshared = MatmulClient<Halves, Halves, Floats, Floats, kTwoMasters>;
    CHECK(RunServed<Unshared>(MixTwoVectors, problem, [](Unshared&) {}).Has(FindingKind::Parameter, "to be ibShare"));
    CHECK(RunServed<Unshared>(MixOneVector, problem, [](Unshared& object) {
              object.SetUserDefInfo(1);
          }).Has(FindingKind::Parameter, "enableMixDualMaster promises"));
}

TEST_CASE("a C in L1 is the A of the next product")
{
    using InL1 = MatmulType<TPosition::TSCM, CubeFormat::NZ, half>;
    const Problem<> first(48, 64, 16), second(48, 40, 64);
    RunClean(MixOneVector, 1, [&] {
        AscendC::TPipe pipe;
        MatmulClient<Halves, Halves, InL1, Floats> into;
        MatmulClient<InL1, Halves, Floats> from;
        REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), into, &first.tiling, from, &second.tiling);
        AscendC::TSCM<TPosition::GM> l1;
        pipe.InitBuffer(l1, 1, 48 * 64 * sizeof(half));
        const LocalTensor<half> middle = l1.AllocTensor<half>();
        first.Bind(into);
        into.IterateAll(middle);
        into.End();
        from.SetTensorA(middle);
        from.SetTensorB(second.b.Tensor());
        from.IterateAll(second.c.Tensor());
        from.End();
        l1.FreeTensor(middle);
    });
    CheckEqual(second.c.Now(), Product(first.Expected(), second.b.host));
}

#ifndef __NPU_ARCH__
namespace {

constexpr MatmulConfig kPooled = Edited(CFG_NORM, [](MatmulConfig& c) { c.isCO1Shared = true; });

// Two objects leave their tiles in L0C, in turn, and fetch them afterwards.
template <class Object>
Outcome PoolTiles(KernelKind kind, const Problem<>& one, const Problem<>& other)
{
    return Run(kind, 1, [&] {
        Object first, second;
        REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), first, &one.tiling, second, &other.tiling);
        for (int round = 0; round < 2; ++round) {
            one.Bind(first);
            other.Bind(second);
            int tiles = 0;
            for (; first.Iterate() && second.template Iterate<false>(); ++tiles) {
            }
            for (; tiles > 0; --tiles) {
                second.template GetTensorC<false>(other.c.Tensor());
                first.GetTensorC(one.c.Tensor());
            }
        }
    });
}

} // namespace

TEST_CASE("with isCO1Shared the tiles of all objects wait in L0C, as many as it has buffers")
{
    const auto check = [](auto pool, KernelKind kind) {
        const Problem<> one(50, 30, 70), other(20, 60, 40), tooMany(90, 30, 40);
        CHECK(pool(kind, one, other).text == "");
        CheckEqual(one.c.Now(), one.Expected());
        CheckEqual(other.c.Now(), other.Expected());
        CHECK(pool(kind, tooMany, other).Has(FindingKind::Parameter, "all 4 buffers that isCO1Shared makes"));
    };
    check(PoolTiles<MatmulImpl<Halves, Halves, Floats, Floats, kPooled>>, Cube);
    check(PoolTiles<MatmulClient<Halves, Halves, Floats, Floats, kPooled>>, MixOneVector);
}
#else
namespace {

constexpr MatmulConfig kLongRows = GetNormalConfig(true);

template <CubeFormat format>
void CheckSparse(int32_t m, int32_t n, int32_t k, int32_t baseK, int32_t stepK)
{
    Problem<int8_t, int32_t> problem(m, n, k);
    TCubeTiling& tiling = problem.tiling;
    tiling.isBias = 1;
    tiling.baseK = baseK;
    tiling.stepKa = tiling.stepKb = stepK;
    tiling.stepN = stepK * baseK >= k ? 2 : 1;
    tiling.depthA1 = 2 * stepK;
    tiling.depthB1 = tiling.stepN * stepK;

    // Four indices fill a byte from its low bits, and the bytes are NZ in strips of 8.
    const Matrix kept = Integers(n, k / 2, 9, 4);
    Matrix whole = {k, n};
    Matrix indices = {DivideUp(k, 64), RoundUp(n, 16) * 8};
    std::mt19937 random(5);
    for (int64_t column = 0; column < n; ++column) {
        for (int64_t pair = 0; pair < k / 4; ++pair) {
            const uint32_t first = random() % 3;
            const uint32_t second = first + random() % (3 - first);
            whole(4 * pair + first, column) = kept(column, 2 * pair);
            whole(4 * pair + second + 1, column) = kept(column, 2 * pair + 1);
            indices(pair / 16, column * 8 + pair % 16 / 2) += static_cast<float>((first | second << 2) << pair % 2 * 4);
        }
    }
    const Stored<int8_t> values(kept, format);
    const Stored<uint8_t> places(indices);
    RunClean(Cube, 1, [&] {
        MatmulImpl<MatmulType<TPosition::GM, CubeFormat::ND, int8_t>,
                   AscendC::SparseMatmulType<TPosition::GM, TPosition::GM, format, int8_t, true>,
                   MatmulType<TPosition::GM, CubeFormat::ND, int32_t>,
                   MatmulType<TPosition::GM, CubeFormat::ND, int32_t>, CFG_MDL>
            object;
        object.Init(&tiling);
        object.SetTensorA(problem.a.Tensor());
        object.SetTensorB(values.Tensor(), true);
        object.SetSparseIndex(places.Tensor());
        object.SetBias(problem.bias.Tensor());
        object.IterateAll(problem.c.Tensor());
    });
    CheckEqual(problem.c.Now(), Product(problem.a.host, whole, &problem.bias.host));
}

} // namespace

TEST_CASE("a sparse B is the dense one that its indices spread out")
{
    CheckSparse<CubeFormat::ND>(32, 32, 64, 64, 1);
    CheckSparse<CubeFormat::ND>(1, 7, 20, 64, 1);
    CheckSparse<CubeFormat::ND>(40, 75, 328, 64, 2);
    CheckSparse<CubeFormat::ND>(40, 75, 328, 128, 3);
    CheckSparse<CubeFormat::NZ>(40, 80, 384, 128, 1);
}

TEST_CASE("with C in CO1 each tile goes to the kernel's own L0C, where partial sums add up")
{
    Problem<> problem(16, 64, 80);
    problem.tiling.isBias = 1;
    RunClean(Cube, 1, [&] {
        AscendC::TPipe pipe;
        MatmulImpl<Halves, Halves, MatmulType<TPosition::CO1, CubeFormat::NZ, float>, Floats> object;
        AscendC::TQue<TPosition::CO1, AscendC::Impl::QUEUE_DEPTH> queue;
        pipe.InitBuffer(queue, 1, 16 * 64 * sizeof(float));
        LocalTensor<float> sums = queue.AllocTensor<float>();
        problem.Bind(object);
        object.SetTail(-1, -1, 48);
        CHECK((object.Iterate(false, sums) && object.Iterate(false, sums[16 * 32]) && !object.Iterate(false, sums)));
        object.SetTail(-1, 32, 32);
        for (const int column : {0, 32}) {
            object.SetTensorA(problem.a.Tensor(48));
            object.SetTensorB(problem.b.Tensor(48 * 64 + column));
            object.Iterate(true, sums[16 * column]);
        }
        queue.EnQue(sums);
        sums = queue.DeQue<float>();
        AscendC::Fixpipe<float, float, AscendC::CFG_ROW_MAJOR>(problem.c.Tensor(), sums,
                                                               AscendC::FixpipeParamsV220(64, 16, 16, 64, false));
        queue.FreeTensor(sums);
    });
    CheckEqual(problem.c.Now(), problem.Expected());
}

TEST_CASE("rows that SetOrgShape puts more than 65535 apart need intrinsicsCheck")
{
    const Problem<> problem(2, 16, 16);
    const Stored<half> wide(Generate(2, 70000, [&](int64_t i, int64_t p) { return problem.a.host(i, p % 16); }));
    const auto multiply = [&](auto& object) {
        problem.Bind(object);
        object.SetOrgShape(2, 16, 70000, 16);
        object.SetTensorA(wide.Tensor());
        object.IterateAll(problem.c.Tensor());
    };
    CHECK(Run(Cube, 1, [&] {
              MatmulImpl<Halves, Halves, Floats> object;
              multiply(object);
          }).Has(FindingKind::Parameter, "lie 70000 elements apart"));
    RunClean(Cube, 1, [&] {
        MatmulImpl<Halves, Halves, Floats, Floats, kLongRows> object;
        multiply(object);
    });
    CheckEqual(problem.c.Now(), problem.Expected());
}
#endif

} // namespace fractile::test
