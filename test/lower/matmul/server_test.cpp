// The cube core serves its vector cores: waits that are real, the order of service, and work that overlaps.
#include "device/timing/estimate.hpp"
#include "host/record.hpp"
#include "lower/matmul/fixture.hpp"

namespace fractile::test {
namespace {

using AscendC::GetSubBlockIdx;
using enum KernelKind;

using ToGm = MatmulClient<Halves, Halves, Floats>;
using ToUb = MatmulClient<Halves, Halves, FloatsInUb, Floats>;

void CheckRace(const Outcome& outcome, const char* advice)
{
    INFO(outcome.text);
    CHECK(outcome.Has(FindingKind::Race, advice));
    CHECK(outcome.text.find("CrossCore") == std::string::npos);
    CHECK(outcome.findings.at(0).where.file.ends_with("server_test.cpp"));
}

std::array<std::string, 3> orderOfService; // of each block: the `columns` of each product

struct FirstColumnsScheduler : MatmulScheduler {
    int64_t columns = 0;

    bool Includes(const MatmulContext& /*context*/, MatmulTile tile) const override
    {
        orderOfService.at(CurrentCore().block) += tile.column == 0 ? std::to_string(columns) : "";
        return CurrentCore().kind == CoreKind::Cube && tile.column < columns;
    }
};

template <const auto& config, class... Types>
struct FirstColumnsPolicy : AscendC::Impl::Detail::MatmulPolicy<config, Types...> {
    using Scheduler = FirstColumnsScheduler;
};

using Scheduled = MatmulClient<Halves, Halves, Floats, Floats, CFG_NORM, NoCallbacks, FirstColumnsPolicy>;

// Each vector core multiplies 1024 x 512 by 512 x 256 if `multiplies`, and passes `rounds` times over each tile.
timing::Estimate EstimateOfFused(KernelKind kind, bool multiplies, int rounds)
{
    constexpr int32_t kTile = 128 * 128;
    TCubeTiling tiling = SmallTiling(1024, 256, 512);
    tiling.baseM = tiling.baseN = tiling.baseK = 128;
    const auto tensorAt = []<class Element>(Element* start) {
        GlobalTensor<Element> tensor;
        tensor.SetGlobalBuffer(start);
        return tensor;
    };
    return timing::EstimateOf(timing::Record([&] {
        const Gm<half> a(1024 * 512), b(512 * 256);
        const Gm<float> workspace(2 * 1024 * 256);
        Launch(kind, 1, [&] {
            AscendC::TPipe pipe;
            ToUb object;
            REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &tiling);
            AscendC::TQue<TPosition::VECIN, 1> tiles;
            pipe.InitBuffer(tiles, 2, kTile * sizeof(float));
            object.SetTensorA(tensorAt(a.Data()));
            object.SetTensorB(tensorAt(b.Data()));
            object.SetWorkspace(tensorAt(workspace.Data() + GetSubBlockIdx() * 1024 * 256));
            if (multiplies) {
                object.Iterate<false>();
            }
            for (int index = 0; index < 16; ++index) {
                LocalTensor<float> tile = tiles.AllocTensor<float>();
                if (multiplies) {
                    object.GetTensorC<false>(tile);
                }
                tiles.EnQue(tile);
                tile = tiles.DeQue<float>();
                for (int round = 0; round < rounds; ++round) {
                    AscendC::Relu(tile, tile, kTile);
                }
                tiles.FreeTensor(tile);
            }
            object.End();
        });
    }));
}

} // namespace

TEST_CASE("an asynchronous product and an equally long epilogue overlap")
{
    const auto longest = [](const timing::Estimate& estimate) {
        return std::max(estimate.cube.longest, estimate.vector.longest);
    };
    for (const KernelKind kind : {MixOneVector, MixTwoVectors}) {
        const double empty = longest(EstimateOfFused(kind, false, 0));
        const double product = longest(EstimateOfFused(kind, true, 0)) - empty;
        const double round = (longest(EstimateOfFused(kind, false, 8)) - empty) / 8;
        const int rounds = static_cast<int>(std::lround(product / round));
        const double epilogue = longest(EstimateOfFused(kind, false, rounds)) - empty;
        const timing::Estimate fused = EstimateOfFused(kind, true, rounds);
        INFO(product, " us and ", epilogue, " us give ", longest(fused) - empty, " us");
        CHECK(epilogue == doctest::Approx(product).epsilon(0.1));
        CHECK(longest(fused) - empty <= 0.7 * (product + epilogue));
        CHECK(longest(fused) - empty >= std::max(product, epilogue));
        CHECK(fused.cube.Of(Pipe::M) > 0);
    }
}

TEST_CASE("reading an asynchronous result without its wait is a race that names the wait")
{
    const Problem<> problem(32, 32, 32);
    const auto all = [&](bool promises, bool waits) {
        return RunServed<ToGm>(MixOneVector, problem, [&](ToGm& object) {
            object.IterateAll<false>(problem.c.Tensor(), 0, false, promises);
            if (waits) {
                object.WaitIterateAll();
            }
            AscendC::DataCopy(Ub(), problem.c.Tensor(), 32 * 32);
        });
    };
    CHECK(all(true, true).text == "");
    CheckEqual(problem.c.Now(), problem.Expected());
    CheckRace(all(true, false), "call WaitIterateAll");
    CHECK(all(false, true).Has(FindingKind::Deadlock, "with waitIterateAll true"));

    using Batched = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
    const auto batch = [&](bool waits) {
        return RunServed<MatmulClient<Batched, Batched, Floats>>(MixOneVector, problem, [&](auto& object) {
            object.template IterateBatch<false, true>(problem.c.Tensor(), 1, 1, false);
            if (waits) {
                object.WaitIterateBatch();
            }
            AscendC::DataCopy(Ub(), problem.c.Tensor(), 32 * 32);
        });
    };
    CHECK(batch(true).text == "");
    CheckRace(batch(false), "call WaitIterateBatch");

    const auto tiles = [&](const std::function<void(ToUb&)>& use) {
        return RunServed<ToUb>(MixOneVector, problem, [&](ToUb& object) {
            object.SetWorkspace(problem.c.Tensor());
            object.Iterate<false>();
            use(object);
        });
    };
    CheckRace(tiles([&](ToUb&) { AscendC::DataCopy(Ub(), problem.c.Tensor(), 32 * 32); }), "call GetTensorC");
    CheckRace(tiles([](ToUb& object) { object.GetTensorC<false>(Ub()), AscendC::Relu(Ub(), Ub(), 64); }),
              "call WaitGetTensorC");
    CHECK(tiles([](ToUb& object) {
              object.GetTensorC<false>(Ub());
              object.WaitGetTensorC();
              AscendC::Relu(Ub(), Ub(), 64);
          }).text == "");
    CHECK(tiles([](ToUb& object) {
              object.GetTensorC(Ub());
              object.GetTensorC(Ub());
          }).Has(FindingKind::Parameter, "all tiles of the block have been delivered"));
}

TEST_CASE("one product that feeds the next needs the wait too")
{
    const Problem<half, half> problem(32, 32, 32);
    const Stored<half> second(32, 32);
    CheckRace(RunServed<MatmulClient<Halves, Halves, Halves, Floats>>(MixOneVector, problem,
                                                                      [&](auto& object) {
                                                                          object.template IterateAll<false>(
                                                                              problem.c.Tensor());
                                                                          object.SetTensorA(problem.c.Tensor());
                                                                          object.IterateAll(second.Tensor());
                                                                      }),
              "call WaitIterateAll");
}

TEST_CASE("both vector cores may store one product in one place, but two products only in order")
{
    const Problem<> problem(40, 48, 64);
    const Stored<half> other(Integers(40, 64, 3, 7));
    const auto both = [&](bool differ, bool ordered) {
        return RunServed<ToGm>(MixTwoVectors, problem, [&](ToGm& object) {
            const bool first = GetSubBlockIdx() == 0;
            if (ordered && first) {
                AscendC::SyncAll();
            }
            object.SetTensorA(differ && !first ? other.Tensor() : problem.a.Tensor());
            object.IterateAll(problem.c.Tensor());
            if (ordered && !first) {
                AscendC::SyncAll();
            }
        });
    };
    CHECK(both(false, false).text == "");
    CheckEqual(problem.c.Now(), problem.Expected());
    CheckRace(both(true, false), "give each vector core its own part of C");
    CHECK(both(true, true).text == "");
    CheckEqual(problem.c.Now(), problem.Expected());
}

TEST_CASE("a vector core may read its result while the other's request stores the same values, also tile by tile")
{
    const Problem<> problem(40, 48, 64);
    const Stored<half> other(Integers(40, 64, 3, 7));
    const auto both = [&](bool differ) {
        return RunServed<ToGm>(MixTwoVectors, problem, [&](ToGm& object) {
            object.SetTensorA(differ && GetSubBlockIdx() == 1 ? other.Tensor() : problem.a.Tensor());
            while (object.Iterate()) {
                object.GetTensorC(problem.c.Tensor());
            }
            AscendC::DataCopy(Ub(), problem.c.Tensor(), differ ? 0 : 40 * 48);
        });
    };
    CHECK(both(false).text == "");
    CheckRace(both(true), "give each vector core its own part of C");
}

TEST_CASE("each vector core's sums wait in L0C while the other is served, if there is room for both")
{
    const auto run = [](Problem<>& problem, const Stored<float>& c) {
        return RunServed<ToGm>(MixTwoVectors, problem, [&](ToGm& object) {
            const int64_t core = GetSubBlockIdx();
            for (int pass = 0; pass <= core + 1; ++pass) {
                object.SetTensorA(problem.a.Tensor());
                object.Iterate(pass != 0);
                if (pass == 0) {
                    AscendC::SyncAll();
                }
            }
            object.GetTensorC(c.Tensor(core * problem.c.host.values.size()));
        });
    };
    Problem<> small(32, 32, 40);
    const Stored<float> c(64, 32);
    CHECK(run(small, c).text == "");
    const Matrix once = small.Expected();
    CheckEqual(c.Now(), Generate(64, 32, [&](int64_t i, int64_t j) { return once(i % 32, j) * (i < 32 ? 2 : 3); }));

    Problem<> large(static_cast<int32_t>(kTarget.BytesOf(Space::L0C) / 4 / 256), 256, 32);
    large.tiling.baseM = large.tiling.M;
    large.tiling.baseN = 256;
    large.tiling.dbL0C = 1;
    CHECK(run(large, Stored<float>(2 * large.tiling.M, 256)).Has(FindingKind::Parameter, "within half of L0C"));
}

TEST_CASE("after Iterate<false> a C in GM gets each tile at its place")
{
    const Problem<> problem(72, 40, 50);
    const Stored<float> c(2 * 72, 40), workspace(72, 40);
    const Outcome outcome = RunServed<ToGm>(MixTwoVectors, problem, [&](ToGm& object) {
        object.SetWorkspace(workspace.Tensor());
        while (object.Iterate<false>()) {
            object.GetTensorC<false>(c.Tensor(GetSubBlockIdx() * 72 * 40));
        }
    });
    CHECK(outcome.text == "");
    CheckEqual(Part(c.Now(), 0, 0, 72, 40), problem.Expected());
    CheckEqual(Part(c.Now(), 72, 0, 72, 40), problem.Expected());
}

TEST_CASE("the cube core runs a policy's scheduler, with each vector core's settings at the time of the call")
{
    const Problem<> problem(32, 96, 32);
    const Stored<float> c(64, 96);
    const Outcome outcome = RunServed<Scheduled>(MixTwoVectors, problem, [&](Scheduled& object) {
        object.GetScheduler().columns = GetSubBlockIdx() + 1;
        object.IterateAll<false>(c.Tensor(GetSubBlockIdx() * 32 * 96));
        object.GetScheduler().columns = 3;
    });
    CHECK(outcome.text == "");
    const Matrix full = problem.Expected();
    CheckEqual(c.Now(), Generate(64, 96, [&](int64_t i, int64_t j) { return j / 32 <= i / 32 ? full(i % 32, j) : 0; }));
}

TEST_CASE("an assigned client has the original's scheduler, also after the original has ended")
{
    const Problem<> problem(32, 96, 32);
    const Stored<float> c(32, 96);
    RunClean(MixOneVector, 1, [&] {
        Scheduled handle;
        {
            Scheduled original;
            REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), original);
            original.GetScheduler().columns = 1;
            handle = original;
        }
        ++handle.GetScheduler().columns;
        problem.Bind(handle);
        handle.IterateAll(c.Tensor());
    });
    const Matrix full = problem.Expected();
    CheckEqual(c.Now(), Generate(32, 96, [&](int64_t i, int64_t j) { return j < 64 ? full(i, j) : 0; }));
}

TEST_CASE("a vector core may refill its TSCM buffer while an asynchronous product still reads it")
{
    const Problem<> problem(32, 32, 32);
    const Matrix lefts = Integers(4 * 32, 32, 3, 8);
    const Stored<half> a(Generate(4 * 64, 16, [&](int64_t line, int64_t j) {
        return lefts(line / 64 * 32 + line % 32, line / 32 % 2 * 16 + j);
    }));
    using Object = MatmulClient<MatmulType<TPosition::TSCM, CubeFormat::NZ, half>, Halves, Floats>;
    for (const bool throughUb : {false, true}) {
        const Stored<float> c(4 * 32, 32);
        RunClean(MixTwoVectors, 1, [&] {
            AscendC::TPipe pipe;
            Object object;
            REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), object, &problem.tiling);
            AscendC::TSCM<TPosition::GM> queue;
            pipe.InitBuffer(queue, 1, 32 * 32 * sizeof(half));
            object.SetTensorB(problem.b.Tensor());
            for (int64_t index = GetSubBlockIdx(); index < 4; index += 2) {
                const LocalTensor<half> l1 = queue.AllocTensor<half>();
                if (throughUb) {
                    AscendC::DataCopy(Ub().ReinterpretCast<half>(), a.Tensor(index * 32 * 32), 32 * 32);
                    AscendC::PipeBarrier<PIPE_ALL>();
                    AscendC::DataCopy(l1, Ub().ReinterpretCast<half>(), 32 * 32);
                } else {
                    AscendC::DataCopy(l1, a.Tensor(index * 32 * 32), 32 * 32);
                }
                object.SetTensorA(l1);
                object.IterateAll<false>(c.Tensor(index * 32 * 32));
                queue.FreeTensor(l1);
            }
        });
        CheckEqual(c.Now(), Product(lefts, problem.b.host));
    }
}

TEST_CASE("what a mixed kernel cannot do on a device is refused")
{
    const Problem<> problem(64, 64, 64);
    const auto check = [&](const char* part, const std::function<void(ToUb&)>& body) {
        const Outcome outcome = RunServed<ToUb>(MixOneVector, problem, body);
        INFO(outcome.text);
        CHECK(outcome.Has(FindingKind::Parameter, part));
        CHECK(outcome.findings.size() == 1);
    };
    check("call SetWorkspace first", [](ToUb& object) { object.Iterate<false>(); });
    check("gave room for 100", [&](ToUb& object) {
        object.SetWorkspace(problem.c.Tensor().GetPhyAddr(), 100);
        object.Iterate<false>();
    });
    check("stores to GM alone", [](ToUb& object) { object.IterateAll<false>(Ub()); });
    check("no atomics of float in UB", [](ToUb& object) { object.IterateAll(Ub(), 1); });
    check("fakeMsg", [&](ToUb& object) { object.IterateAll(problem.c.Tensor(), 0, false, false, true); });
    check("SetHF32: a device obeys it only with ASCENDC_CUBE_ONLY", [](ToUb& object) { object.SetHF32(true); });
    check("SetBatchNum", [](ToUb& object) { object.SetBatchNum(2, 2); });
    check("no cube core serves this object", [&](ToUb&) {
        ToUb stray;
        problem.Bind(stray);
        stray.IterateAll(problem.c.Tensor());
    });

    CHECK(RunServed<ToUb>(Vector, problem, [](ToUb&) {}).Has(FindingKind::Parameter, "needs a cube core"));
    CHECK(RunServed<ToUb>(MixOneVector, problem, [](ToUb&) {
              AscendC::CrossCoreSetFlag<2, PIPE_MTE3>(1);
          }).Has(FindingKind::Flag, "take an id from 2 on", Severity::Warning));
    const Gm<float> workspace(kSystemWorkspaceBytes / sizeof(float) + 1);
    CHECK(Run(MixOneVector, 1, [&] {
              ToUb object;
              REGIST_MATMUL_OBJ(nullptr, workspace.Data(), object, &problem.tiling);
              object.SetWorkspace(workspace.Data() + 4, 0);
          }).Has(FindingKind::Parameter, "byte 16 of the system workspace"));
}

TEST_CASE("the vector cores take turns whatever the threads do, also if one waits for the other")
{
    const Problem<> problem(32, 32, 32);
    const Stored<float> c(6 * 32, 32);
    for (const uint32_t threads : {1, 2, 9, 9, 9}) {
        const ScopedOptions options;
        options->threads = threads;
        orderOfService = {};
        RunClean(MixTwoVectors, 3, [&] {
            Scheduled object;
            REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), object);
            object.GetScheduler().columns = GetSubBlockIdx();
            for (const int64_t products : {3 - 2 * GetSubBlockIdx(), 1 + 2 * GetSubBlockIdx()}) {
                for (int64_t product = 0; product < products; ++product) {
                    problem.Bind(object);
                    object.IterateAll(c.Tensor(AscendC::GetBlockIdx() * 32 * 32));
                }
                AscendC::SyncAll();
            }
        });
        CHECK(std::ranges::count(orderOfService, "01001011") == 3);
    }
}

} // namespace fractile::test
