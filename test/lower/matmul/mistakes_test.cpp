// What a kernel that misuses the Matmul object is told.
#include "lower/matmul/fixture.hpp"

namespace fractile::test {
namespace {

template <class Object = Plain, class Body>
Outcome WithObject(const Problem<>& problem, Body body)
{
    return Run(KernelKind::Cube, 1, [&] {
        Object object;
        problem.Bind(object);
        body(object);
    });
}

Outcome WithTiling(void (*edit)(TCubeTiling&))
{
    Problem<> problem(64, 64, 64);
    edit(problem.tiling);
    return WithObject(problem, [&](Plain& object) { object.IterateAll(problem.c.Tensor()); });
}

void CheckOnly(const Outcome& outcome, const std::string& part, FindingKind kind = FindingKind::Parameter,
               Severity severity = Severity::Error)
{
    INFO(outcome.text);
    CHECK(outcome.Has(kind, part, severity));
    CHECK(outcome.findings.size() == 1);
}

struct StrayScheduler : MatmulScheduler {
    KRange KTilesOf(const MatmulContext& context, MatmulTile /*tile*/) const override { return {1, context.KTiles()}; }
};

template <const auto& config, class... Types>
struct StrayPolicy : AscendC::Impl::Detail::MatmulPolicy<config, Types...> {
    using Scheduler = StrayScheduler;
};

constexpr MatmulConfig kNoEnd = Edited(CFG_NORM, [](MatmulConfig& config) { config.enableEnd = false; });

// An object whose template arguments are run-time values, so that each case costs no instantiation.
Outcome WithProduct(const Problem<>& problem, void (*edit)(TilingCase&), const std::function<void(MatmulEngine&)>& body)
{
    TilingCase product = DescribeProduct<Halves, Halves, Floats, Floats>(kTarget.version, CFG_NORM);
    edit(product);
    detail::StageOn(product.architecture, KernelKind::Cube, [&] {
        PolicyModules<AscendC::Impl::Detail::MatmulPolicy<CFG_NORM, void, Halves, Halves, Floats, Floats>> modules;
        MatmulEngine engine(product, MatmulDriver::CubeCore, modules.List());
        engine.Init(&problem.tiling);
        engine.Bind(MatmulInput::A, problem.a.Tensor().Untyped(), false);
        engine.Bind(MatmulInput::B, problem.b.Tensor().Untyped(), false);
        body(engine);
    });
    return SubmitAndWait(1);
}

} // namespace

TEST_CASE("Init reports every broken rule with its numbers and a change")
{
    const Outcome outcome = WithTiling([](TCubeTiling& tiling) { tiling.baseM = tiling.baseK = 512; });
    CheckOnly(
        outcome,
        "T13: the tiles of A must fit L0A: the size in bytes is 1048576, but must be at most 65536; set baseM to 32");
    CheckOnly(outcome, "T60");
    CHECK(outcome.findings[0].where.file.ends_with("fixture.hpp"));
}

TEST_CASE("a rule that working programs break is a warning, and the product is right")
{
    Problem<> problem(70, 70, 70);
    problem.tiling.dbL0B = 0;
    problem.tiling.baseM = 24;
    const Outcome outcome = WithObject(problem, [&](Plain& object) { object.IterateAll(problem.c.Tensor()); });
    CheckOnly(outcome, "T57", FindingKind::Parameter, Severity::Warning);
    CheckEqual(problem.c.Now(), problem.Expected());
}

TEST_CASE("L1 overflows only by what is really used")
{
    Problem<> problem(64, 64, 64);
    TCubeTiling& tiling = problem.tiling;
    tiling.isBias = 1;
    tiling.stepKa = tiling.stepKb = 64;
    tiling.depthA1 = tiling.depthB1 = 128;
    using Mdl = MatmulImpl<Halves, Halves, Floats, Floats, CFG_MDL>;
    const Outcome unset = WithObject<Mdl>(problem, [&](Mdl& object) {
        object.DisableBias();
        object.IterateAll(problem.c.Tensor());
    });
    CHECK(unset.text == "");
    CHECK(WithObject<Mdl>(problem, [&](Mdl& object) {
              object.IterateAll(problem.c.Tensor());
          }).Has(FindingKind::Capacity, "L1 needs 524416 bytes, has 524288"));
}

TEST_CASE("zero, negative and huge fields end in a finding or in the right product")
{
    for (const NamedTilingField& named : kTilingFields) {
        for (const int32_t value : {0, -1, INT32_MIN, INT32_MAX}) {
            // The product would be right to take this long.
            if (value == INT32_MAX && std::string_view(named.name).starts_with("singleCore")) {
                continue;
            }
            Problem<> problem(40, 40, 40);
            problem.tiling.*named.field = value;
            const Outcome outcome = WithObject(problem, [&](Plain& object) { object.IterateAll(problem.c.Tensor()); });
            INFO(named.name, " = ", value);
            if (outcome.findings.empty()) {
                CheckEqual(problem.c.Now(), problem.Expected());
            }
        }
    }
    CHECK(WithTiling([](TCubeTiling& tiling) {
              tiling.M = tiling.singleCoreM = tiling.N = tiling.singleCoreN = INT32_MAX;
          }).Has(FindingKind::Parameter, "is too large"));
}

TEST_CASE("a call that comes too early says what is missing")
{
    const Problem<> problem(64, 64, 64);
    const auto c = [&] { return problem.c.Tensor(); };
    CheckOnly(Run(KernelKind::Cube, 1, [&] { Plain().IterateAll(c()); }), "the object has no tiling");
    CheckOnly(Run(KernelKind::Cube, 1, [&] { Plain().Init(nullptr); }), "the config does not fix M");
    CheckOnly(Run(KernelKind::Cube, 1,
                  [&] {
                      Plain object;
                      object.Init(&problem.tiling);
                      object.SetTensorA(problem.a.Tensor());
                      object.IterateAll(c());
                  }),
              "B is not set; call SetTensorB first");
    CheckOnly(WithObject(problem, [&](Plain& object) { object.GetTensorC(c()); }), "no tile is waiting");
    CheckOnly(WithObject(problem, [&](Plain& object) { object.Iterate(), object.End(), object.GetTensorC(c()); }),
              "and before End");

    using Bytes = MatmulType<TPosition::GM, CubeFormat::ND, int8_t>;
    const Stored<int8_t> bytes(64, 64);
    CheckOnly(WithObject<MatmulImpl<Halves, Halves, Bytes, Floats>>(
                  problem, [&](auto& object) { object.IterateAll(bytes.Tensor()); }),
              "call SetQuantScalar or SetQuantVector first");
}

TEST_CASE("an argument that the types or the tiling do not allow is named")
{
    const Problem<> problem(64, 64, 64);
    const auto check = [&](auto body, const char* part) { CheckOnly(WithObject(problem, body), part); };
    check([&](Plain& object) { object.SetTensorA(LocalTensor<half>(TPosition::A1, 0, 4096)); }, "the position GM");
    check([&](Plain& object) { object.SetQuantScalar(1), object.IterateAll(problem.c.Tensor()); },
          "a product of half into float has no use for a quantisation parameter");
    check([&](Plain& object) { object.SetBias(problem.bias.Tensor()); }, "the tiling has isBias 0");
    check([&](Plain& object) { object.SetTail(-2); }, "SetTail: m is -2");
    check([&](Plain& object) { object.Iterate(true); }, "with enPartialSum the call must compute one tile");
    check([&](Plain& object) { object.IterateAll(problem.c.Tensor(), 4); }, "enAtomic is 4");
    check([&](Plain& object) { object.IterateAll(problem.c.Tensor(), 0, true); }, "enSequentialWrite is true");
    check([&](Plain& object) { object.IterateAll(LocalTensor<float>(TPosition::VECIN, 0, 4096)); }, "C is in UB");
    check([&](Plain& object) { object.SetAntiQuantScalar(half(0), half(1)); }, "only 2002 multiplies a half A");
    check([&](Plain& object) { object.GetOffsetC(); }, "the call is reserved");
    check([&](Plain& object) { object.SetSparseIndex({}); }, "B is dense");
    check([&](Plain& object) { object.Iterate(false, LocalTensor<float>(TPosition::CO1, 0, 1024)); }, "give it CO1");
    check([&](Plain& object) { object.Iterate(), object.GetTensorC(problem.c.Tensor(), LocalTensor<float>()); },
          "only a mixed kernel");
    check([&](Plain& object) { object.IterateBatch(problem.c.Tensor(), false, 0, false); },
          "LayoutMode other than NONE");
}

TEST_CASE("an option that would be ignored here, or on a device, is refused")
{
    const Problem<> problem(64, 64, 48);
    const auto check = [&](const char* part, void (*edit)(TilingCase&)) {
        CheckOnly(WithProduct(problem, edit,
                              [&](MatmulEngine& engine) { engine.ComputeBlock({problem.c.Tensor().Untyped()}); }),
                  part);
    };
    check("intraBlockPartSum", [](TilingCase& p) { p.config.intraBlockPartSum = true; });
    check("isCO1Shared needs 3510", [](TilingCase& p) { p.architecture = 2201, p.config.isCO1Shared = true; });
    check("32, 64 or 128 KiB",
          [](TilingCase& p) { p.config.isCO1Shared = true, p.config.sharedCO1BufferSize = 96 << 10; });
    check("a sparse B needs 2201", [](TilingCase& p) { p.b.sparse = true; });
    check("C in CO1 needs 2201", [](TilingCase& p) { p.c.position = TPosition::CO1; });
    check("make it NZ", [](TilingCase& p) { p.architecture = 2201, p.c.position = TPosition::CO1; });
    check("the split policies need 3510", [](TilingCase& p) { p.architecture = 2201, p.policy = PolicyKind::SplitM; });
    check("the IBShare config is for a mixed kernel", [](TilingCase& p) { p.config = CFG_IBSHARE_NORM; });
    check("a BasicBlock config needs a matrix A",
          [](TilingCase& p) { p.config = MM_CFG_BB, p.a.format = CubeFormat::VECTOR; });
    check("decompMode", [](TilingCase& p) { p.config.decompMode = DecompressionMode::DECOMP_4bitTo8bit; });
    check("bmmOutMode", [](TilingCase& p) { p.config.bmmOutMode = MULTI_BATCH; });
    check("isPartialOutput needs MDL", [](TilingCase& p) { p.config.isPartialOutput = true; });
    check("enableRelu needs 3510", [](TilingCase& p) { p.architecture = 2201, p.config.enableRelu = true; });
    check("COLUMN_MAJOR needs", [](TilingCase& p) { p.architecture = 2201, p.c.format = CubeFormat::COLUMN_MAJOR; });
    check("iterateMode promises", [](TilingCase& p) { p.config.iterateMode = ITERATE_MODE_NORMAL; });
    check("whole 32 x 32 x 32 tiles", [](TilingCase& p) { p.config = GetBasicConfig(32, 32, 32); });
    check("T68", [](TilingCase& p) { p.config = CFG_MDL, p.tiling.stepM = 2; });
}

TEST_CASE("a tiling that an option needs otherwise only on a device draws a warning")
{
    const Problem<> problem(64, 64, 96);
    const auto check = [&](const char* part, void (*edit)(TilingCase&)) {
        CheckOnly(WithProduct(problem, edit, [](MatmulEngine&) {}), part, FindingKind::Parameter, Severity::Warning);
    };
    check("stepKb is 1 of 3 tiles", [](TilingCase& p) { p.config = GetMDLConfig(false, false, 2); });
    check("OUTER_PRODUCT needs ORDER_M", [](TilingCase& p) { p.config.scheduleType = ScheduleType::OUTER_PRODUCT; });
}

TEST_CASE("isTrans must agree with the call, except that a 16-bit input only warns")
{
    const Problem<> problem(32, 32, 32);
    CheckOnly(WithObject(problem, [&](Plain& object) { object.SetTensorA(problem.a.Tensor(), true); }), "isTrans false",
              FindingKind::Parameter, Severity::Warning);
    CheckOnly(WithProduct(
                  problem, [](TilingCase& p) { p.a.type = p.b.type = DataType::Float, p.b.transposed = true; },
                  [](MatmulEngine&) {}),
              "the second argument is false, but the MatmulType has isTrans true");
}

TEST_CASE("a batch that a device would compute otherwise is refused")
{
    const Problem<> problem(64, 64, 64);
    const auto check = [&](const char* part, int32_t count, const BatchCall& batch, void (*edit)(TilingCase&)) {
        CheckOnly(WithProduct(problem, edit,
                              [&](MatmulEngine& engine) {
                                  engine.SetBatchNum(count, count);
                                  engine.ComputeBatch({problem.c.Tensor().Untyped()}, batch, false);
                              }),
                  part);
    };
    const auto normal = [](TilingCase& p) { p.a.layout = p.b.layout = p.c.layout = LayoutMode::NORMAL; };
    check("keeps 540672 bytes of A and B in L1", 33, {}, normal);
    check("matrixStrideC is reserved", 1, {.strideOfC = 5000}, normal);
    check("for a BSNGD or SBNGD C pass false", 1, {.sequential = true},
          [](TilingCase& p) { p.a.layout = p.b.layout = p.c.layout = LayoutMode::BSNGD; });
    check("it sums 2 products each, but the call has 1", 1, {}, [](TilingCase& p) {
        p.a.layout = p.b.layout = p.c.layout = LayoutMode::BNGS1S2;
        p.tiling.ALayoutInfoG = p.tiling.BLayoutInfoG = 2;
        p.tiling.CLayoutInfoG = 1;
    });
    check("each batch take the same share", 2, {}, [](TilingCase& p) {
        p.a.layout = p.b.layout = p.c.layout = LayoutMode::BNGS1S2;
        p.tiling.ALayoutInfoG = 2;
    });
    check("in BSNGD it must divide N x G, which is 1", 2, {},
          [](TilingCase& p) { p.a.layout = p.b.layout = p.c.layout = LayoutMode::BSNGD; });
    check("lie 65536 elements apart", 1, {}, [](TilingCase& p) {
        p.architecture = 2201;
        p.a.layout = p.b.layout = p.c.layout = LayoutMode::SBNGD;
        p.tiling.ALayoutInfoB = 1024;
        p.tiling.ALayoutInfoD = 64;
    });
    check("for a C in GM pass false", 1, {.sequential = true}, normal);
    CheckOnly(
        WithProduct(problem, normal,
                    [&](MatmulEngine& engine) { engine.ComputeBatch({problem.c.Tensor().Untyped()}, {}, false); }),
        "come from SetBatchNum");
}

TEST_CASE("a tile of an NZ input must start at a whole fractal")
{
    using Bytes = MatmulType<TPosition::GM, CubeFormat::NZ, int8_t>;
    using Sums = MatmulType<TPosition::GM, CubeFormat::ND, int32_t>;
    Problem<int8_t, int32_t> problem(96, 96, 96);
    problem.tiling.baseK = 48;
    const Outcome outcome = Run(KernelKind::Cube, 1, [&] {
        MatmulImpl<Bytes, Bytes, Sums> object;
        problem.Bind(object);
        object.IterateAll(problem.c.Tensor());
    });
    CheckOnly(outcome, "the tiles of A are 48 stored columns wide; as NZ or in UB they must be a multiple of 32");
}

TEST_CASE("the checker sees the object's own accesses")
{
    const Problem<> problem(64, 64, 64);
    CheckOnly(WithObject(problem, [&](Plain& object) { object.IterateAll(problem.c.Tensor(1)); }),
              "IterateAll writes GM", FindingKind::Bounds);

    // The second product reads on MTE2 what the first may still be storing on FIX.
    const Problem<half, half> first(32, 32, 32);
    const auto chained = [&](bool synchronise) {
        return Run(KernelKind::Cube, 1, [&] {
            MatmulImpl<Halves, Halves, Halves, Floats> object;
            first.Bind(object);
            object.IterateAll(first.c.Tensor());
            object.End();
            if (synchronise) {
                AscendC::SetFlag<AscendC::HardEvent::FIX_MTE2>(0);
                AscendC::WaitFlag<AscendC::HardEvent::FIX_MTE2>(0);
            }
            object.SetTensorA(first.c.Tensor());
            object.Iterate();
        });
    };
    CheckOnly(chained(false), "FIX_MTE2", FindingKind::Race);
    CHECK(chained(true).text == "");
}

TEST_CASE("a missing End is an error, and one that the config leaves out a warning")
{
    const Problem<> problem(64, 64, 64);
    CheckOnly(
        WithObject<MatmulImpl<Halves, Halves, Floats, Floats, kNoEnd>>(problem, [](auto& object) { object.End(); }),
        "enableEnd", FindingKind::Parameter, Severity::Warning);
    const Outcome switched = WithObject(problem, [&](Plain& object) {
        object.Iterate();
        Plain other;
        problem.Bind(other);
        other.IterateAll(problem.c.Tensor());
    });
    CheckOnly(switched, "call its End first");
}

TEST_CASE("mixed mode needs vector cores, and both of them for a product that they share in UB")
{
    const Problem<> problem(64, 64, 64);
    CheckOnly(Run(KernelKind::Cube, 1,
                  [&] {
                      AscendC::Matmul<Halves, Halves, Floats> object;
                      REGIST_MATMUL_OBJ(nullptr, GetSysWorkSpacePtr(), object, &problem.tiling);
                  }),
              "define ASCENDC_CUBE_ONLY");

    const auto alone = [&](auto& object) {
        if (AscendC::GetSubBlockIdx() == 0) {
            object.IterateAll(LocalTensor<float>(TPosition::VECIN, 0, 4096));
        }
    };
    CheckOnly(RunServed<AscendC::Matmul<Shared, Shared, Floats>>(KernelKind::MixTwoVectors, problem, alone),
              "the block's other vector core", FindingKind::Deadlock);
}

TEST_CASE("a user's scheduler that leaves the block is stopped")
{
    const Problem<> problem(64, 64, 64);
    using Stray = MatmulImpl<Halves, Halves, Floats, Floats, CFG_NORM, NoCallbacks, StrayPolicy>;
    CheckOnly(WithObject<Stray>(problem, [&](Stray& object) { object.IterateAll(problem.c.Tensor()); }),
              "the scheduler's count of K tiles is 2; it must be in 1..1");
}

} // namespace fractile::test
