// The cube core's side of every kernel: multiplies one tile of C after another, with tile sizes as run-time values.
#pragma once

#include "tools/tune/kernels/matrices.hpp"
#include "tools/tune/operations.hpp"

namespace fractile::tune {
inline namespace FRACTILE_ARCH_NAMESPACE {

// L1 and L0B have two stages, and L0A has the kernel's number of them.
template <class Input, class PatternOfA, class PatternOfB>
class TilePipeline {
public:
    using MatrixA = Matrix<Input, PatternOfA>;
    using MatrixB = Matrix<Input, PatternOfB>;

    TilePipeline(const Kernel& kernel, const Tile& tile)
        : m_(tile.m), n_(tile.n), l1K_(tile.l1K), l0K_(tile.l0K), l0a_(static_cast<int32_t>(kernel.l0aStages), 2)
    {
    }

    // c = a[ofA] x b[ofB]
    template <class TensorC>
    void Multiply(const TensorC& c, const MatrixA& a, const Rectangle& ofA, const MatrixB& b, const Rectangle& ofB)
    {
        const int64_t k = ofA.columns;
        const auto fetch = [&](int64_t start) {
            const int32_t stage = l1_.Acquire();
            Te::Copy(Te::MakeCopy(Te::CopyGM2L1{}), StagedA(stage), a[ofA.Part(0, start, m_, l1K_)]);
            Te::Copy(Te::MakeCopy(Te::CopyGM2L1{}), StagedB(stage), b[ofB.Part(start, 0, l1K_, n_)]);
            SetFlag<HardEvent::MTE2_MTE1>(stage);
            return stage;
        };

        // Whole fractals keep 2201 from taking a single row for a vector. The copy out drops the surplus.
        const int64_t m = RoundUp(ofA.rows, kFractalLines);
        const int64_t n = ofB.columns;
        int32_t nextStage = fetch(0);
        for (int64_t start = 0; start < k; start += l1K_) {
            const int32_t stage = nextStage;
            if (start + l1K_ < k) {
                nextStage = fetch(start + l1K_);
            }
            WaitFlag<HardEvent::MTE2_MTE1>(stage);
            for (int64_t done = 0; done < l1K_ && start + done < k; done += l0K_) {
                const int64_t depth = std::min({l0K_, l1K_ - done, k - start - done});
                Accumulate(stage, done,
                           {static_cast<uint16_t>(m), static_cast<uint16_t>(n), static_cast<uint16_t>(depth),
                            start + done + depth == k ? kHandOver : kKeep, start + done == 0});
            }
            l1_.Release(stage);
        }
        Te::Copy(Te::MakeCopy(Te::CopyL0C2GM{}).with(Te::FixpipeParams(kHandOver)), c, Sums(m, n));
    }

private:
    using Sum = std::conditional_t<std::is_integral_v<Input>, int32_t, float>;
    using LeftPattern = std::conditional_t<kTarget.l0aFormat == LeftFormat::ZZ, Te::ZZLayoutPtn, Te::NZLayoutPtn>;

    // The format that a matrix reaches L1 in without being transposed.
    template <class Pattern>
    using Fractals = std::conditional_t<std::is_same_v<Pattern, RowMajor>, Te::NZLayoutPtn, Te::ZNLayoutPtn>;

    static constexpr int64_t kUnit = std::max<int64_t>(kFractalLines, kLineBytes / sizeof(Input));
    static constexpr auto kKeep = static_cast<uint8_t>(isa::UnitFlag::Keep);
    static constexpr auto kHandOver = static_cast<uint8_t>(isa::UnitFlag::HandOver);

    template <class Location, class Pattern>
    static auto Inputs(int64_t firstElement, int64_t rows, int64_t columns)
    {
        return Te::MakeTensor(Te::MakeMemPtr<Location, Input>(firstElement * sizeof(Input)),
                              Te::MakeFrameLayout<Pattern, Input>(rows, columns));
    }

    static auto Sums(int64_t m, int64_t n)
    {
        return Te::MakeTensor(Te::MakeMemPtr<Te::Location::L0C, Sum>(0), Te::MakeFrameLayout<Te::NZLayoutPtn>(m, n));
    }

    auto StagedA(int32_t stage) const
    {
        return Inputs<Te::Location::L1, Fractals<PatternOfA>>(stage * m_ * l1K_, m_, l1K_);
    }

    auto StagedB(int32_t stage) const
    {
        return Inputs<Te::Location::L1, Fractals<PatternOfB>>((2 * m_ + stage * n_) * l1K_, l1K_, n_);
    }

    void Accumulate(int32_t l1Stage, int64_t start, const Te::MmadParams& step)
    {
        const int64_t m = step.m;
        const int64_t n = step.n;
        const int64_t depth = RoundUp(int64_t{step.k}, kUnit);

        const int32_t stageOfA = l0a_.Acquire();
        const auto left = Inputs<Te::Location::L0A, LeftPattern>(stageOfA * m_ * l0K_, m, depth);
        Te::Copy(Te::MakeCopy(Te::CopyL12L0A{}), left, PartOf(StagedA(l1Stage), {0, start, RoundUp(m, kUnit), depth}));

        const int32_t stageOfB = l0b_.Acquire();
        const auto right = Inputs<Te::Location::L0B, Te::ZNLayoutPtn>(stageOfB * n_ * l0K_, depth, n);
        Te::Copy(Te::MakeCopy(Te::CopyL12L0B{}), right, PartOf(StagedB(l1Stage), {start, 0, depth, n}));

        HandOver<HardEvent::MTE1_M>(stageOfB);
        Te::Mmad(Te::MakeMmad(Te::MmadOperation{}).with(step), Sums(m, n), left, right);
        if (m / kFractalLines * (n / kFractalLines) < kFewestUnorderedFractals) {
            AscendC::PipeBarrier<PIPE_M>();
        }
        l0a_.Release(stageOfA);
        l0b_.Release(stageOfB);
    }

    // The vendor advises a barrier between Mmads on a smaller tile.
    static constexpr int64_t kFewestUnorderedFractals = 10;

    int64_t m_;
    int64_t n_;
    int64_t l1K_;
    int64_t l0K_;
    Ring<HardEvent::MTE1_MTE2> l1_{2};
    Ring<HardEvent::M_MTE1> l0b_{2};
    Ring<HardEvent::M_MTE1> l0a_;
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::tune
