// The Matmul object on a cube core: its calls, its options and its static tilings.
#include <set>

#include "lower/matmul/fixture.hpp"

namespace fractile::test {
namespace {

using Tiles = std::vector<std::pair<int, int>>;

// Fetches each yield packed into a row of its own, and compares it with the tiles that should come.
template <class Object>
void CheckYields(Problem<>& problem, const std::vector<Tiles>& yields)
{
    const Stored<float> packed(static_cast<int64_t>(yields.size()), 3 * 32 * 32);
    size_t count = 0;
    RunClean(KernelKind::Cube, 1, [&] {
        Object object;
        problem.Bind(object);
        for (; object.Iterate(); ++count) {
            object.GetTensorC(packed.Tensor(count * packed.host.columns), 0, true);
        }
        object.End();
    });
    REQUIRE(count == yields.size());
    const Matrix got = packed.Now();
    const Matrix c = problem.Expected();
    for (size_t yield = 0; yield < count; ++yield) {
        int64_t offset = yield * got.columns;
        for (const auto& [row, column] : yields[yield]) {
            const Matrix tile = TileOf(c, row, column);
            CheckEqual(PackedAt(got, std::exchange(offset, offset + 32 * 32), tile.rows, tile.columns), tile);
        }
    }
}

std::vector<Tiles> OneByOne(const Tiles& tiles)
{
    std::vector<Tiles> yields;
    for (const auto& tile : tiles) {
        yields.push_back({tile});
    }
    return yields;
}

constexpr MatmulConfig kOrderN = Edited(CFG_NORM, [](MatmulConfig& c) { c.iterateOrder = IterateOrder::ORDER_N; });
constexpr MatmulConfig kSpecial = GetSpecialMDLConfig();
constexpr MatmulConfig kPartial = Edited(CFG_MDL, [](MatmulConfig& c) { c.isPartialOutput = true; });
constexpr MatmulConfig kOuter = Edited(CFG_NORM, [](MatmulConfig& c) {
    c.scheduleType = ScheduleType::OUTER_PRODUCT;
    c.iterateOrder = IterateOrder::ORDER_M;
});

// The callbacks read A with a pitch of `info`, and put each tile of C `data` elements further on.
void CopyWideA(const LocalTensor<int8_t>& l1, const void* gm, int row, int column, int rows, int columns, uint64_t info,
               uint64_t /*data*/)
{
    GlobalTensor<half> a;
    a.SetGlobalBuffer(static_cast<half*>(const_cast<void*>(gm)));
    AscendC::DataCopy(l1.ReinterpretCast<half>(), a[row * 32 * info + column * 32],
                      AscendC::Nd2NzParams(1, rows, columns, 0, info, RoundUp(rows, 16), 1, 0));
}

void CopyShiftedC(const void* gm, const LocalTensor<int8_t>& l0c, const void* parameters, uint64_t /*info*/,
                  uint64_t data)
{
    const auto& tile = *static_cast<const CopyOutParameters*>(parameters);
    const auto& strips = *static_cast<const AscendC::DataCopyOutParams*>(parameters);
    CHECK(strips.cBurstNum == (tile.column == 0 ? 2 : DivideUp(50 - 32, 16)));
    Issue("CopyShiftedC", isa::Fixpipe{.dst = AddressOf(Space::GM, static_cast<const float*>(gm) + data),
                                       .src = l0c.Untyped().address,
                                       .m = strips.burstLen / 2U,
                                       .n = strips.oriNSize,
                                       .srcStripStep = (strips.burstLen + strips.srcStride) * 32,
                                       .dstPitch = strips.dstStride * 4});
}

constexpr MatmulConfig kShaped =
    GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{10000, 10000, 10000, 32, 48, 16});
constexpr auto kWhollyStatic = AscendC::GetMatmulApiTiling<Halves, Halves, Floats, Floats>(kShaped);
constexpr MatmulConfig kTileOnly = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{0, 0, 0, 32, 32, 16});
constexpr auto kPartlyStatic = AscendC::GetMatmulApiTiling<Halves, Halves, Floats, Floats>(kTileOnly);

// The windows that reach L1, and the buffers that they go to.
struct Loads {
    std::vector<InputWindow> windows;
    std::set<uint64_t> buffers;
};
std::array<Loads, 2> loads;

struct RecordingCopy : CopyCubeIn {
    StagedWindow Load(const MatmulContext& context, MatmulInput input, isa::Address l1,
                      const InputWindow& window) override
    {
        loads[IsLeft(input) ? 0 : 1].windows.push_back(window);
        loads[IsLeft(input) ? 0 : 1].buffers.insert(l1.offset);
        return CopyCubeIn::Load(context, input, l1, window);
    }
};

template <template <const auto&, class...> class Base>
struct Recorded {
    template <const auto& config, class... Types>
    struct Policy : Base<config, Types...> {
        using CopyCubeInA = RecordingCopy;
        using CopyCubeInB = RecordingCopy;
    };
};

// For A and for B: the number of loads, the extent of the first, and the number of buffers.
template <const auto& config, template <const auto&, class...> class Base = AscendC::Impl::Detail::MatmulPolicy>
std::vector<int64_t> LoadsOf(const Problem<>& problem)
{
    loads = {};
    RunClean(KernelKind::Cube, 1, [&] {
        MatmulImpl<Halves, Halves, Floats, Floats, config, NoCallbacks, Recorded<Base>::template Policy> object;
        problem.Bind(object);
        object.IterateAll(problem.c.Tensor());
    });
    CheckEqual(problem.c.Now(), problem.Expected());
    std::vector<int64_t> figures;
    for (const Loads& input : loads) {
        figures.insert(figures.end(), {std::ssize(input.windows), input.windows[0].width, input.windows[0].depth,
                                       std::ssize(input.buffers)});
    }
    return figures;
}

template <LayoutMode layout, class Element, bool transposed = false>
using Batch = MatmulType<TPosition::GM, CubeFormat::ND, Element, transposed, layout>;

// B x N x G matrices of S x D, as the layout stores them.
struct Array {
    LayoutMode layout;
    int32_t b, s, n, g, d;

    int64_t IndexOf(int64_t batch, int64_t head, int64_t group, int64_t row, int64_t column) const
    {
        const int64_t inner = head % n * g + group;
        switch (layout) {
        case LayoutMode::BSNGD: return ((batch % b * s + row) * n * g + inner) * d + column;
        case LayoutMode::SBNGD: return ((row * b + batch % b) * n * g + inner) * d + column;
        default: return ((batch % b * n * g + inner) * s + row) * d + column;
        }
    }

    Matrix MatrixOf(const Matrix& all, int64_t batch, int64_t head, int64_t group) const
    {
        return Generate(s, d, [&](int64_t i, int64_t j) { return all.values[IndexOf(batch, head, group, i, j)]; });
    }
};

template <LayoutMode layout, LayoutMode layoutOfC>
void CheckBroadcast(int32_t batchesOfB, int32_t headsOfB, int32_t groupsOfB, int32_t groupsOfC = 4)
{
    // A call on BSNGD stays within one index of B.
    const int32_t batches = layout == LayoutMode::BSNGD ? 1 : 2;
    const int32_t count = batches * 2 * 4;
    const Array a = {layout, batches, 40, 2, 4, 24};
    const Array b = {layout, std::min(batches, batchesOfB), 36, headsOfB, groupsOfB, 24};
    const Array c = {layoutOfC, batches, 40, 2, groupsOfC, 36};
    const int32_t countOfB = b.b * b.n * b.g;
    const Stored<half> left(Integers(count * a.s, a.d, 3, 1)), right(Integers(countOfB * b.s, b.d, 3, 2));
    const Stored<float> bias(Integers(count, c.d, 50, 3)), result(count * c.s, c.d);
    TCubeTiling t = SmallTiling(40, 36, 24);
    t.isBias = 1;
    std::tie(t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD) =
        std::tie(a.b, a.s, a.n, a.g, a.d);
    std::tie(t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD) =
        std::tie(b.b, b.s, b.n, b.g, b.d);
    std::tie(t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2) =
        std::tie(c.b, c.s, c.n, c.g, c.d);
    RunClean(KernelKind::Cube, 1, [&] {
        MatmulImpl<Batch<layout, half>, Batch<layout, half, true>, Batch<layoutOfC, float>, Floats> object;
        object.Init(&t);
        object.SetTensorA(left.Tensor());
        object.SetTensorB(right.Tensor(), true);
        object.SetBias(bias.Tensor());
        object.SetBatchNum(count, countOfB);
        object.IterateBatch(result.Tensor(), false, 0, false);
    });
    const Matrix got = result.Now();
    const int terms = 4 / groupsOfC;
    for (int index = 0; index < count / terms; ++index) {
        const int batch = index * terms / 8;
        const int head = index * terms / 4 % 2;
        const Matrix row = Part(bias.host, index, 0, 1, c.d);
        Matrix wanted = Generate(c.s, c.d, [&](int64_t, int64_t j) { return row(0, j); });
        for (int group = index * terms % 4; group < index * terms % 4 + terms; ++group) {
            const Matrix term = Product(a.MatrixOf(left.host, batch, head, group),
                                        Transposed(b.MatrixOf(right.host, batch, head, group / (4 / b.g))));
            std::ranges::transform(wanted.values, term.values, wanted.values.begin(), std::plus());
        }
        CheckEqual(c.MatrixOf(got, batch, head, index % groupsOfC), wanted);
    }
}

} // namespace

TEST_CASE("tiles come in the order of the tiling, unless the config has one")
{
    Problem<> problem(70, 90, 40);
    CheckYields<Plain>(problem, OneByOne({{0, 0}, {1, 0}, {2, 0}, {0, 1}, {1, 1}, {2, 1}, {0, 2}, {1, 2}, {2, 2}}));
    problem.tiling.stepM = problem.tiling.stepN = 2;
    CheckYields<Plain>(problem, OneByOne({{0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}}));
    const auto alongN = OneByOne({{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0, 2}, {1, 2}, {2, 0}, {2, 1}, {2, 2}});
    CheckYields<MatmulImpl<Halves, Halves, Floats, Floats, kOrderN>>(problem, alongN);
    problem.tiling.iterateOrder = 1;
    CheckYields<Plain>(problem, alongN);
}

TEST_CASE("L1 is filled as the config, the steps and the depths say, and what it holds is not loaded again")
{
    using Figures = std::vector<int64_t>;
    Problem<> problem(96, 64, 96);
    TCubeTiling& tiling = problem.tiling;
    CHECK(LoadsOf<CFG_NORM>(problem) == Figures{18, 32, 32, 2, 18, 32, 32, 2});
    tiling.stepKa = tiling.stepKb = tiling.depthB1 = 3;
    tiling.depthA1 = 6;
    CHECK(LoadsOf<CFG_NORM>(problem) == Figures{18, 32, 32, 6, 6, 32, 32, 3});
    CHECK(LoadsOf<CFG_MDL>(problem) == Figures{6, 32, 96, 2, 2, 32, 96, 1});
    tiling.stepM = 3;
    tiling.depthA1 = 9;
    CHECK(LoadsOf<CFG_MDL>(problem) == Figures{1, 96, 96, 1, 2, 32, 96, 1});
    CHECK(LoadsOf<CFG_MDL, AscendC::Impl::Detail::NBuffer33MatmulPolicy>(problem) ==
          Figures{9, 32, 32, 9, 2, 32, 96, 1});
}

TEST_CASE("the outer product yields two tiles, and SpecialMDL a whole group")
{
    Problem<> problem(40, 120, 32);
    problem.tiling.isBias = 1;
    problem.tiling.stepN = problem.tiling.depthB1 = 3;
    CheckYields<MatmulImpl<Halves, Halves, Floats, Floats, kOuter>>(
        problem, {{{0, 0}, {0, 1}}, {{0, 2}}, {{1, 0}, {1, 1}}, {{1, 2}}, {{0, 3}}, {{1, 3}}});
    CheckYields<MatmulImpl<Halves, Halves, Floats, Floats, kSpecial>>(
        problem, {{{0, 0}, {0, 1}, {0, 2}}, {{1, 0}, {1, 1}, {1, 2}}, {{0, 3}}, {{1, 3}}});
}

TEST_CASE("Iterate stops at the tiles that a triangle leaves out, and GetTensorC leaves them untouched")
{
    Problem<> problem(70, 90, 40);
    const Stored<float> c(Generate(70, 90, [](int64_t, int64_t) { return 7; }));
    int count = 0;
    RunClean(KernelKind::Cube, 1, [&] {
        MatmulImpl<Halves, Halves, Floats, Floats, CFG_NORM, NoCallbacks, AscendC::Impl::Detail::TrianLowerMatmulPolicy>
            object;
        problem.Bind(object);
        for (; object.Iterate(); ++count) {
            object.GetTensorC(c.Tensor());
        }
    });
    CHECK(count == 9);
    const Matrix full = problem.Expected();
    CheckEqual(c.Now(), Generate(70, 90, [&](int64_t i, int64_t j) { return i / 32 >= j / 32 ? full(i, j) : 7; }));
}

TEST_CASE("partial sums add onto the accumulator, without the bias")
{
    Problem<> problem(20, 30, 100);
    problem.tiling.isBias = 1;
    RunClean(KernelKind::Cube, 1, [&] {
        Plain object;
        problem.Bind(object);
        object.SetTail(-1, -1, 60);
        object.Iterate();
        object.SetTail(-1, -1, 40);
        object.SetTensorA(problem.a.Tensor(60));
        object.SetTensorB(problem.b.Tensor(60 * 30));
        object.Iterate(true);
        object.GetTensorC(problem.c.Tensor());
    });
    CheckEqual(problem.c.Now(), problem.Expected());
}

TEST_CASE("isPartialOutput yields each slice of K")
{
    Problem<> problem(40, 30, 70);
    const Stored<float> slices(6, 32 * 32);
    RunClean(KernelKind::Cube, 1, [&] {
        MatmulImpl<Halves, Halves, Floats, Floats, kPartial> object;
        problem.Bind(object);
        for (int index = 0; object.Iterate(); ++index) {
            object.GetTensorC(slices.Tensor(index * 32 * 32), 0, true);
            object.GetTensorC(problem.c.Tensor(), 1);
        }
    });
    CheckEqual(problem.c.Now(), problem.Expected());
    CheckEqual(PackedAt(slices.Now(), 5 * 32 * 32, 8, 30),
               Product(Part(problem.a.host, 32, 64, 8, 6), Part(problem.b.host, 64, 0, 6, 30)));
}

TEST_CASE("atomics combine with what GM holds, and end with the call")
{
    const Problem<> problem(40, 50, 20);
    const Matrix before = Integers(40, 50, 20, 9);
    const Matrix sums = problem.Expected();
    for (const uint8_t atomic : {1, 2, 3}) {
        const Stored<float> c(before), plain(before);
        RunClean(KernelKind::Cube, 1, [&] {
            Plain object;
            problem.Bind(object);
            object.IterateAll(c.Tensor(), atomic);
            problem.Bind(object);
            object.IterateAll(plain.Tensor());
        });
        CheckEqual(plain.Now(), sums);
        CheckEqual(c.Now(), Generate(40, 50, [&](int64_t i, int64_t j) {
                       return atomic == 1   ? before(i, j) + sums(i, j)
                              : atomic == 2 ? std::max(before(i, j), sums(i, j))
                                            : std::min(before(i, j), sums(i, j));
                   }));
    }
}

TEST_CASE("shapes, the bias and the tiling may change between blocks, also between two objects")
{
    Problem<> problem(70, 50, 90);
    problem.tiling = SmallTiling(16, 16, 16);
    problem.tiling.isBias = 1;
    const Stored<float> wide(70, 64), unbiased(70, 50);
    RunClean(KernelKind::Cube, 1, [&] {
        Plain first;
        MatmulImpl<Halves, Halves, Floats, Floats, CFG_MDL> second;
        problem.Bind(first);
        first.SetOrgShape(70, 50, 90, 90, 64);
        first.SetSingleShape(70, 50, 90);
        first.Iterate();
        first.GetTensorC(wide.Tensor());
        first.IterateAll(wide.Tensor());

        problem.tiling.baseM = 48;
        first.ClearBias();
        first.SetOrgShape(70, 50, 90);
        first.SetTensorA(problem.a.Tensor());
        while (first.Iterate()) {
            first.GetTensorC(unbiased.Tensor());
        }
        first.End();

        problem.Bind(second);
        second.SetOrgShape(70, 50, 90);
        second.SetTail(70, 50, 90);
        second.IterateAll(problem.c.Tensor());
        second.End();
    });
    CheckEqual(Part(wide.Now(), 0, 0, 70, 50), problem.Expected());
    CheckEqual(Part(wide.Now(), 0, 50, 70, 14), Matrix{70, 14});
    CheckEqual(unbiased.Now(), Product(problem.a.host, problem.b.host));
    CheckEqual(problem.c.Now(), problem.Expected());
}

TEST_CASE("the last core may shorten its own copy of the tiling")
{
    const Problem<> problem(80, 32, 32);
    RunClean(KernelKind::Cube, 2, [&] {
        const int64_t top = AscendC::GetBlockIdx() * 64;
        TCubeTiling own = problem.tiling;
        own.usedCoreNum = 2;
        own.singleCoreM = top == 0 ? 64 : 16;
        Plain object;
        object.Init(&own);
        object.SetTensorA(problem.a.Tensor(top * 32));
        object.SetTensorB(problem.b.Tensor());
        object.IterateAll(problem.c.Tensor(top * 32));
    });
    CheckEqual(problem.c.Now(), problem.Expected());
}

TEST_CASE("a static tiling overrides the run-time one, or replaces it")
{
    Problem<> problem(40, 60, 50);
    problem.tiling.isBias = 1;
    problem.tiling.baseM = problem.tiling.baseN = 16;
    CheckYields<MatmulImpl<Halves, Halves, Floats, Floats, kPartlyStatic>>(problem,
                                                                           OneByOne({{0, 0}, {1, 0}, {0, 1}, {1, 1}}));
    RunClean(KernelKind::Cube, 1, [&] {
        MatmulImpl<Halves, Halves, Floats, Floats, kWhollyStatic> object;
        object.SetOrgShape(40, 60, 50);
        object.SetTail(40, 60, 50);
        object.SetTensorA(problem.a.Tensor());
        object.SetTensorB(problem.b.Tensor());
        object.SetBias(problem.bias.Tensor());
        object.IterateAll(problem.c.Tensor());
    });
    CheckEqual(problem.c.Now(), problem.Expected());
}

TEST_CASE("A may be a vector, and either input one value")
{
    const Problem<> problem(1, 70, 90);
    const Stored<float> ofScalar(1, 70), total(1, 1);
    RunClean(KernelKind::Cube, 1, [&] {
        MatmulImpl<MatmulType<TPosition::GM, CubeFormat::VECTOR, half>, Halves, Floats> object;
        problem.Bind(object);
        object.IterateAll(problem.c.Tensor());
        object.SetTensorA(half(2));
        object.IterateAll(ofScalar.Tensor());
        object.SetTail(1, 1);
        object.SetTensorA(problem.a.Tensor());
        object.SetTensorB(half(1));
        object.IterateAll(total.Tensor());
    });
    CheckEqual(total.Now(), Product(problem.a.host, Generate(90, 1, [](int64_t, int64_t) { return 1; })));
    CheckEqual(problem.c.Now(), problem.Expected());
    CheckEqual(ofScalar.Now(), Product(Generate(1, 90, [](int64_t, int64_t) { return 2; }), problem.b.host));
}

TEST_CASE("a scalar quantises every column")
{
    using Bytes = MatmulType<TPosition::GM, CubeFormat::ND, int8_t>;
    const Problem<int8_t, half> problem(40, 50, 70);
    RunClean(KernelKind::Cube, 1, [&] {
        MatmulImpl<Bytes, Bytes, Halves, MatmulType<TPosition::GM, CubeFormat::ND, int32_t>> object;
        problem.Bind(object);
        object.SetQuantScalar(CodeOf(DataType::Float, 0.5F));
        object.IterateAll(problem.c.Tensor());
    });
    const Matrix sums = problem.Expected();
    CheckEqual(problem.c.Now(), Generate(40, 50, [&](int64_t i, int64_t j) { return sums(i, j) / 2; }));
}

TEST_CASE("HF32 rounds float inputs, with ties to even or away")
{
    const float half = std::ldexp(1.0F, -static_cast<int>(kTarget.hf32MantissaBits) - 1);
    const Stored<float> a(Matrix{1, 1, {1 + half}}), b(Matrix{1, 1, {1}}), c(1, 3);
    const TCubeTiling tiling = SmallTiling(1, 1, 1);
    RunClean(KernelKind::Cube, 1, [&] {
        MatmulImpl<Floats, Floats, Floats> object;
        object.Init(&tiling);
        object.SetTensorB(b.Tensor());
        for (int mode = 0; mode < 3; ++mode) {
            object.SetHF32(mode < 2, mode % 2);
            object.SetTensorA(a.Tensor());
            object.IterateAll(c.Tensor(mode));
        }
    });
    CheckEqual(c.Now(), Matrix{1, 3, {1, 1 + 2 * half, 1 + half}});
}

TEST_CASE("callbacks replace the copies")
{
    const Problem<> problem(40, 50, 70);
    const Stored<half> wideA(Generate(40, 80, [&](int64_t i, int64_t p) { return p < 70 ? problem.a.host(i, p) : 9; }));
    const Stored<float> c(41, 50);
    RunClean(KernelKind::Cube, 1, [&] {
        MatmulImpl<Halves, Halves, Floats, Floats, CFG_MDL, AscendC::MatmulCallBackFunc<CopyShiftedC, CopyWideA>>
            object;
        problem.Bind(object);
        object.SetTensorA(wideA.Tensor());
        object.SetUserDefInfo(80);
        object.SetSelfDefineData(50);
        object.IterateAll(c.Tensor());
    });
    CheckEqual(Part(c.Now(), 1, 0, 40, 50), problem.Expected());
}

TEST_CASE("each batch layout broadcasts a shorter axis, and sums over G if C lacks it")
{
    using enum LayoutMode;
    for (const auto& [b, n, g] : {std::array{2, 2, 4}, {1, 2, 4}, {2, 1, 4}, {2, 2, 2}, {2, 2, 1}}) {
        CheckBroadcast<BSNGD, BNGS1S2>(b, n, g);
        CheckBroadcast<SBNGD, SBNGD>(b, n, g);
        CheckBroadcast<BNGS1S2, BSNGD>(b, n, g);
    }
    CheckBroadcast<BSNGD, BNGS1S2>(2, 2, 4, 1);
    CheckBroadcast<SBNGD, SBNGD>(2, 2, 2, 1);
    CheckBroadcast<BNGS1S2, BSNGD>(2, 2, 1, 1);
    CheckBroadcast<NORMAL, NORMAL>(2, 2, 1);
    CheckBroadcast<NORMAL, NORMAL>(1, 1, 1);
}

} // namespace fractile::test
