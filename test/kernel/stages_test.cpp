// The ranges, the life of a slot, and what the layer refuses as it runs.
#include "kernel/support.hpp"

namespace fractile::test {
namespace {

using namespace kernel;
using Cells = TileOf<float, 8, 16>;

static_assert(std::is_same_v<OperandPattern<L0A, Te::NZLayoutPtn, 2201>, Te::ZZLayoutPtn>);
static_assert(std::is_same_v<OperandPattern<L0A, Te::ZNLayoutPtn, 3510>, Te::NZLayoutPtn>);
static_assert(std::is_same_v<OperandPattern<L0B>, Te::ZNLayoutPtn> &&
              std::is_same_v<OperandPattern<L1>, Te::NZLayoutPtn>);
static_assert(std::is_same_v<OperandPattern<L1, Te::DNExtLayoutPtn>, Te::ZNLayoutPtn>);
static_assert(Plan<Stages<CubeToVector, 3, Cells, Cells>, Stages<UB, 1, Cells>,
                   Stages<VectorToCube, 1, Cells>>::kWorkspaceBytes == 7 * 8 * 16 * sizeof(float));

TEST_CASE("the longest step ends at the end of its span, and does not overflow")
{
    Steps steps(Span{5, 7}, INT64_MAX);
    CHECK((*steps).size == 7);
    ++steps;
    CHECK((*steps).start == 12);
    CHECK((*steps).size == 0);
}

TEST_CASE("steps and parts cover an axis once, in order")
{
    for (int64_t extent = 0; extent < 40; ++extent) {
        for (const int64_t cut : {1, 3, 16, 50}) {
            int64_t next = 5;
            for (const Span step : Steps(Span{5, extent}, cut)) {
                REQUIRE((step.start == next && step.size == std::min(cut, 5 + extent - next)));
                next = step.End();
            }
            REQUIRE(next == 5 + extent);
            next = 0;
            for (int64_t index = 0; index < cut; ++index) {
                const Span part = Part(extent, cut, index, 4);
                REQUIRE((part.start == next && (part.size % 4 == 0 || part.End() == extent)));
                next = part.End();
            }
            REQUIRE(next == extent);
        }
    }
}

TEST_CASE("a tile may be as large as an int64_t can say")
{
    std::vector<int64_t> sizes;
    for (const auto [rows, columns] : MyTiles(MakeShape(9, 4), MakeShape(INT64_MAX, 3), RowOrder{}, {0, 1})) {
        sizes.insert(sizes.end(), {rows.size, columns.size});
    }
    CHECK(sizes == std::vector<int64_t>{9, 3, 9, 1});
}

template <class Order>
void CheckGroupedCover(Order order)
{
    std::mt19937 engine(7);
    for (int trial = 0; trial < 200; ++trial) {
        const int64_t groups = engine() % 6;
        const int64_t workers = 1 + engine() % 7;
        int64_t heights[5], ends[5], widths[5], tiles = 0;
        std::vector<int> owed(5 * 50 * 10);
        const auto at = [&](int64_t group, int64_t row, int64_t column) -> int& {
            return owed.at((group * 50 + row) * 10 + column);
        };
        for (int64_t group = 0, row = 0; group < groups; ++group) {
            heights[group] = engine() % 10;
            widths[group] = engine() % 10;
            tiles += (heights[group] + 3) / 4 * ((widths[group] + 2) / 3);
            for (int64_t cell = 0; cell < heights[group] * widths[group]; ++cell) {
                at(group, row + cell / widths[group], cell % widths[group]) = 2;
            }
            ends[group] = row += heights[group];
        }
        const auto visit = [&](const auto& rows, Worker worker) {
            int64_t mine = 0;
            for (const auto place : MyGroupedTiles(groups, rows, Apart(widths), MakeShape(4, 3), order, worker)) {
                for (int64_t cell = 0; cell < place.rows.size * place.columns.size; ++cell) {
                    --at(place.group, place.rows.start + cell % place.rows.size,
                         place.columns.start + cell / place.rows.size);
                }
                ++mine;
            }
            REQUIRE(mine == (tiles + workers - 1 - worker.index) / workers);
        };
        for (int64_t worker = 0; worker < workers; ++worker) {
            visit(Stacked(heights), {worker, workers});
            visit(EndingAt(ends), {worker, workers});
        }
        REQUIRE(owed == std::vector<int>(owed.size()));
    }
}

TEST_CASE("the workers share the tiles of groups evenly, and cover each element once")
{
    CheckGroupedCover(RowOrder{});
    CheckGroupedCover(ColumnOrder{});
    CheckGroupedCover(SwizzledOrder{2, 1});
}

TEST_CASE("a vector pipeline that fetches ahead, with each core as a worker")
{
    constexpr int64_t kRows = 45, kColumns = 37;
    const Gm<float> x(Numbers<float>(kRows * kColumns, 1));
    const Gm<float> y(kRows * kColumns);
    const Gm<float> z(kRows * kColumns);
    RunClean(KernelKind::MixTwoVectors, 2, [&] {
        auto [in, out] = Plan<Stages<UB, 3, Cells>, Stages<UbOut, 2, Cells, Cells>>();
        if ASCEND_IS_AIC {
            return;
        }
        const auto source = RowMajor(x.Data(), kRows, kColumns);
        const auto tiles = MyTiles(source, MakeShape(8, 16), RowOrder{}, ThisCore());
        auto ahead = tiles.begin();
        for (int count = 0; count < 2 && ahead != tiles.end(); ++count, ++ahead) {
            in.Fill(source((*ahead).rows, (*ahead).columns));
        }
        for (const auto [rows, columns] : tiles) {
            if (ahead != tiles.end()) {
                in.Fill(source((*ahead).rows, (*ahead).columns));
                ++ahead;
            }
            {
                const auto terms = in.Consume();
                const auto [square, next] = out.Produce(rows, columns);
                AscendC::Mul(square.Flat(), terms.Flat(), terms.Flat(), terms.FlatSize());
                AscendC::Adds(next.Flat(), terms.Flat(), 1.0F, terms.FlatSize());
            }
            const auto [square, next] = out.Consume();
            Copy(RowMajor(y.Data(), kRows, kColumns)(rows, columns), square);
            Copy(RowMajor(z.Data(), kRows, kColumns)(rows, columns), next);
        }
    });
    for (int64_t cell = 0; cell < kRows * kColumns; ++cell) {
        REQUIRE((y[cell] == x[cell] * x[cell] && z[cell] == x[cell] + 1));
    }
}

TEST_CASE("a ring with no tile guards the kernel's own buffers, and one that has ended gives its place up")
{
    const Gm<float> x(Numbers<float>(5 * 64, 1));
    const Gm<float> y(5 * 64);
    RunClean(KernelKind::Vector, 1, [&] {
        for (int round = 0; round < 2; ++round) {
            Stages<Link<UB, PIPE_MTE2, PIPE_MTE3>, 2> turns;
            for (int row = 0; row < 5; ++row) {
                const auto slot = turns.Produce();
                const auto buffer = Te::MakeTensor(Te::MakeMemPtr<UB, float>(slot.Index() * 256),
                                                   Te::MakeFrameLayout<Te::NDExtLayoutPtn>(1, 64));
                Copy(buffer, RowMajor(x.Data(), 5, 64)(row, _));
                slot.HandOver();
                Copy(RowMajor(y.Data(), 5, 64)(row, _), buffer);
            }
            AscendC::PipeBarrier<PIPE_ALL>();
        }
    });
    CHECK(y.Values() == x.Values());
}

// It must be the only finding.
void CheckRefusal(KernelKind kind, const std::string& text, const std::function<void()>& body)
{
    const Outcome outcome = Run(kind, 1, body);
    CAPTURE(outcome.text);
    CHECK(outcome.Has(FindingKind::Parameter, text));
    CHECK(outcome.findings.size() == 1);
}

TEST_CASE("mistakes are refused with their figures")
{
    const Gm<float> memory(64 * 64);
    const auto x = RowMajor(memory.Data(), 64, 64);
    constexpr KernelKind kVector = KernelKind::Vector;
    CheckRefusal(kVector, "tile 0 of the slot is given 9 x 16, but its TileOf is 8 x 16", [&] {
        Stages<UB, 2, Cells> in;
        const auto slot = in.Load(x(Span{0, 9}, Span{0, 16}));
    });
    CheckRefusal(kVector, "a live ring already owns UB bytes 0..511; declare both rings in one Plan", [] {
        const Stages<UbIn, 2, Cells> in;
        const Stages<UbOut, 1, Cells> out;
    });
    CheckRefusal(KernelKind::Cube, "a live ring already owns this link's ids 0..1", [] {
        const Stages<L0A, 2, TileOf<half, 16, 16>> left;
        const Stages<L0B, 3, TileOf<half, 16, 16>> right;
    });
    CheckRefusal(kVector, "Copy: dst is 8 x 15 and src is 8 x 16", [&] {
        Stages<UbOut, 1, Cells> out;
        out.Produce().Store(x(Span{0, 8}, Span{49, 16}));
    });
    CheckRefusal(kVector, "an earlier slot of the ring is still waiting", [&] {
        Stages<UB, 2, Cells> in;
        in.Fill(x(0, Span{0, 16}));
        const auto slot = in.Load(x(1, Span{0, 16}));
    });
    CheckRefusal(kVector, "the slot is not its producer's", [&] {
        Stages<UB, 2, Cells> in;
        in.Load(x(0, Span{0, 16})).HandOver();
    });
    CheckRefusal(kVector, "src is a slot that its producer still holds", [&] {
        Stages<UbOut, 1, Cells> out;
        Copy(x(Span{0, 8}, Span{0, 16}), out.Produce());
    });
    CheckRefusal(KernelKind::Cube, "an accumulator that no Gemm has started", [&] {
        Stages<L0C, 1, TileOf<float, 64, 64>> sums;
        sums.Produce().Store(x);
    });
    CheckRefusal(kVector, "a matrix of 64 rows is asked for 1 from 65 on", [&] { x(Span{65, 1}, _); });
    CheckRefusal(kVector, "a matrix of 64 columns is asked for number 64", [&] { x(_, 64); });
    CheckRefusal(kVector, "the columns of a and the rows of b are 64 and 1", [&] { StepsOfK(x, x(0, _), 16); });
    CheckRefusal(kVector, "Steps cuts an extent of 64 by 0", [&] { static_cast<void>(Steps(64, 0)); });
    CheckRefusal(kVector, "Part got the index 3 of 3 parts", [&] { Part(64, 3, 3); });
    CheckRefusal(kVector, "MyGroupedTiles cuts an extent of -3 by 8", [&] {
        const int ends[] = {0, -3};
        MyGroupedTiles(2, EndingAt(ends), 8, MakeShape(8, 8));
    });
    CheckRefusal(KernelKind::MixCubeOnly, "a cube core consumes a slot", [&] {
        Stages<CubeToVector, 1, Cells> sums(memory.Data());
        const auto slot = sums.Consume();
    });
}

} // namespace
} // namespace fractile::test
