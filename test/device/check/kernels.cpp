// Mistakes that kernel authors have reported, each with its corrected twin, and habits of correct kernels.
#include <fractile/basic_api.hpp>
#include <fractile/tensor_api.hpp>

#include "support/instructions.hpp"

using namespace AscendC;
using namespace AscendC::Te;
using fractile::FindingKind;
using fractile::KernelKind;
using fractile::Severity;
using namespace fractile::test;

namespace {

template <class Pattern, class Location, class Element = half>
auto OnChip(int rows, int columns, int byte = 0)
{
    return MakeTensor(MakeMemPtr<Location, Element>(byte), MakeFrameLayout<Pattern, half>(rows, columns));
}

template <class Element>
auto Matrix(Element* data, int rows, int columns)
{
    return MakeTensor(MakeMemPtr(data), MakeFrameLayout<NDExtLayoutPtn>(rows, columns));
}

// The four stages of a product of ones, size x size. Only `rows` rows of A and of C exist in GM.
class Product {
public:
    explicit Product(int size = 16, int rows = 16)
        : size_(size), rows_(rows), ones_(std::vector<half>(size * size, half(1))), result_(2 * size * size)
    {
    }

    void Fetch() const
    {
        Copy(MakeCopy(CopyGM2L1{}), StagedA(), Matrix(ones_.Data(), rows_, size_));
        Copy(MakeCopy(CopyGM2L1{}), StagedB(), Matrix(ones_.Data(), size_, size_));
    }

    void Load() const
    {
        Copy(MakeCopy(CopyL12L0A{}), Left(), StagedA());
        Copy(MakeCopy(CopyL12L0B{}), Right(), StagedB());
    }

    void Prepare() const
    {
        Fetch();
        Order<HardEvent::MTE2_MTE1>();
        Load();
        Order<HardEvent::MTE1_M>();
    }

    static constexpr int kMmadLine = __LINE__ + 5;
    void Multiply(uint8_t unitFlag = 0, int byte = 0) const
    {
        const auto size = static_cast<uint16_t>(size_);
        const auto atom = MakeMmad(MmadOperation{}).with(Te::MmadParams{size, size, size, unitFlag, true});
        Te::Mmad(atom, Sum(byte), Left(), Right());
    }

    static constexpr int kStoreLine = __LINE__ + 4;
    void Store(int tile = 0, uint8_t unitFlag = 0, int byte = 0) const
    {
        const auto atom = MakeCopy(CopyL0C2GM{}).with(Te::FixpipeParams{unitFlag});
        Copy(atom, Matrix(&result_[tile * size_ * size_], rows_, size_), Sum(byte));
    }

    float Result(int tile = 0) const { return result_[tile * size_ * size_]; }

private:
    using Staged = decltype(OnChip<NZLayoutPtn, Location::L1>(0, 0));
    using LeftTile = decltype(OnChip<NZLayoutPtn, Location::L0A>(0, 0));
    using RightTile = decltype(OnChip<ZNLayoutPtn, Location::L0B>(0, 0));
    using SumTile = decltype(OnChip<NZLayoutPtn, Location::L0C, float>(0, 0));

    Staged StagedA() const { return OnChip<NZLayoutPtn, Location::L1>(size_, size_); }
    Staged StagedB() const { return OnChip<NZLayoutPtn, Location::L1>(size_, size_, 65536); }
    LeftTile Left() const { return OnChip<NZLayoutPtn, Location::L0A>(size_, size_); }
    RightTile Right() const { return OnChip<ZNLayoutPtn, Location::L0B>(size_, size_); }
    SumTile Sum(int byte) const { return OnChip<NZLayoutPtn, Location::L0C, float>(size_, size_, byte); }

    int size_;
    int rows_;
    Gm<half> ones_;
    Gm<float> result_;
};

// Runs both twins, and returns what the wrong one draws.
template <class Kernel>
Outcome RunTwins(Kernel kernel)
{
    RunClean(KernelKind::Cube, 1, [&] { kernel(true); });
    return Run(KernelKind::Cube, 1, [&] { kernel(false); });
}

} // namespace

TEST_CASE("a product with no synchronisation has three races, although its numbers come out right")
{
    const Product product;
    const Outcome outcome = Run(KernelKind::Cube, 1, [&] {
        product.Fetch();
        product.Load();
        product.Multiply();
        product.Store();
    });
    CHECK(product.Result() == 16);
    for (const char* event : {"HardEvent::MTE2_MTE1", "HardEvent::MTE1_M>", "HardEvent::M_FIX"}) {
        CHECK(outcome.Has(FindingKind::Race, event));
    }
    RunClean(KernelKind::Cube, 1, [&] {
        product.Prepare();
        product.Multiply();
        Order<HardEvent::M_FIX>();
        product.Store();
    });
}

TEST_CASE("a wait for the copy-out that stands after the next Mmad is a race")
{
    const Product product;
    const Outcome outcome = RunTwins([&](bool right) {
        product.Prepare();
        product.Multiply();
        Order<HardEvent::M_FIX>();
        product.Store(0);
        SetFlag<HardEvent::FIX_M>(0);
        if (!right) {
            product.Multiply();
        }
        WaitFlag<HardEvent::FIX_M>(0);
        if (right) {
            product.Multiply();
        }
        Order<HardEvent::M_FIX>();
        product.Store(1);
    });
    REQUIRE(outcome.findings.size() == 1);
    CHECK(outcome.Has(FindingKind::Race, "HardEvent::FIX_M"));
    CHECK(outcome.findings[0].where.line == Product::kMmadLine);
    CHECK(outcome.findings[0].notes.at(0).where.line == Product::kStoreLine);
}

TEST_CASE("a loop that starts with a wait which nothing has set is a deadlock")
{
    const Product product;
    const int waitLine = __LINE__ + 8;
    const Outcome outcome = RunTwins([&](bool right) {
        product.Fetch();
        Order<HardEvent::MTE2_MTE1>();
        if (right) {
            SetFlag<HardEvent::M_MTE1>(0);
        }
        for (int step = 0; step < 3; ++step) {
            WaitFlag<HardEvent::M_MTE1>(0);
            product.Load();
            Order<HardEvent::MTE1_M>();
            product.Multiply();
            SetFlag<HardEvent::M_MTE1>(0);
        }
        WaitFlag<HardEvent::M_MTE1>(0);
    });
    REQUIRE(outcome.findings.size() == 1);
    CHECK(
        outcome.Has(FindingKind::Deadlock, "on MTE1 of cube core 0 waits for ever for SetFlag<HardEvent::M_MTE1>(0)"));
    CHECK(outcome.findings[0].where.line == waitLine);
}

TEST_CASE("a flag that is set four times and waited for three is still set at exit")
{
    const int setLine = __LINE__ + 3;
    const Outcome outcome = RunTwins([](bool right) {
        for (int step = 0; step < 4; ++step) {
            SetFlag<HardEvent::FIX_M>(1);
            if (right || step < 3) {
                WaitFlag<HardEvent::FIX_M>(1);
            }
        }
    });
    REQUIRE(outcome.findings.size() == 1);
    CHECK(outcome.Has(FindingKind::Flag, "still set at exit"));
    CHECK(outcome.findings[0].where.line == setLine);
}

TEST_CASE("with K = 0 no Mmad runs, and the copy-out stores what nothing wrote")
{
    const Product product;
    const Outcome outcome = RunTwins([&](bool right) {
        product.Prepare();
        for (int k = 0; k < (right ? 16 : 0); k += 16) {
            product.Multiply();
        }
        Order<HardEvent::M_FIX>();
        product.Store();
    });
    REQUIRE(outcome.findings.size() == 1);
    CHECK(outcome.Has(FindingKind::Uninitialised, "L0C"));
    CHECK(outcome.findings[0].where.line == Product::kStoreLine);
}

TEST_CASE("habit: rows that nothing wrote are loaded and multiplied, but not stored")
{
    const Product product(48, 35);
    RunClean(KernelKind::Cube, 1, [&] {
        product.Prepare();
        product.Multiply();
        Order<HardEvent::M_FIX>();
        product.Store();
    });
    CHECK(product.Result() == 48);
}

TEST_CASE("habit: tensors overstate their memory, and null pointers are offset but not used")
{
    const Gm<half> small(std::vector<half>(256, half(3)));
    RunClean(KernelKind::Cube, 1, [&] {
        const auto tile = MakeShape(16, 16);
        const auto absent = Matrix<half>(nullptr, 64, 64).Slice(MakeCoord(16, 16), tile);
        CHECK(absent.Data().Get() != nullptr);
        Copy(MakeCopy(CopyGM2L1{}), OnChip<NZLayoutPtn, Location::L1>(1024, 1024).Slice(MakeCoord(0, 0), tile),
             Matrix(small.Data(), 4096, 16).Slice(MakeCoord(0, 0), tile));
    });
    RunClean(KernelKind::Vector, 1, [&] {
        GlobalTensor<half> global;
        global.SetGlobalBuffer(small.Data(), 1 << 20);
        const LocalTensor<half> local(TPosition::VECIN, 0, 1 << 20);
        DataCopy(local, global, 256);
        CHECK(static_cast<float>(local.GetValue(255)) == 3);
    });
}

TEST_CASE("habit: an L0C tile with the unit flag overlaps its predecessor at another offset")
{
    const Product product(32, 32);
    RunClean(KernelKind::Cube, 1, [&] {
        product.Prepare();
        for (int tile = 0; tile < 2; ++tile) {
            product.Multiply(3, tile * 1024);
            product.Store(tile, 3, tile * 1024);
        }
    });
    CHECK(product.Result(0) == 32);
    CHECK(product.Result(1) == 32);
}

TEST_CASE("habit: queues take all of UB")
{
    const Outcome outcome = Run(KernelKind::Vector, 1, [] {
        TPipe pipe;
        TQue<TPosition::VECIN, 2> queue;
        pipe.InitBuffer(queue, 2, 128 * 1024);
        LocalTensor<float> first = queue.AllocTensor<float>();
        LocalTensor<float> second = queue.AllocTensor<float>();
        Duplicate(second, 1.0F, 32 * 1024);
        queue.FreeTensor(first);
        queue.FreeTensor(second);
    });
    CHECK(outcome.Has(FindingKind::Capacity, "UB", Severity::Warning));
    for (const fractile::Finding& finding : outcome.findings) {
        CHECK(finding.severity == Severity::Warning);
    }
}
