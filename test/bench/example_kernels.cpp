// Compiles the examples' kernels as plain C++, and gives them operands.
#include "bench/example_kernels.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include <fractile/dialect.hpp>

#include "host.hpp"
#include "matmul_kernel.hpp"
#include "matmul_mx_kernel.hpp"

namespace fractile::bench {
namespace {

using example::Buffer;
using example::kScaleGroup;

// Values in GM, with the scales that MX needs. Small whole numbers keep every sum exact.
template <class T>
class Operand {
public:
    Operand(int64_t count, bool scaled, uint32_t seed)
        : numbers_(example::Random<int8_t>(count, -4, 4, seed)),
          exponents_(example::Random<int8_t>(DivideUp(count, kScaleGroup), 0, scaled ? 1 : 0, seed + 1)),
          values_(example::Packed<T>(example::Converted<float>(numbers_))), scales_(ScalesOf(exponents_))
    {
    }

    T* Values() const { return values_.Data(); }
    fp8_e8m0_t* Scales() const { return scales_.Data(); }
    int64_t operator[](int64_t index) const { return numbers_[index] * (1 << exponents_[index / kScaleGroup]); }

private:
    static std::vector<fp8_e8m0_t> ScalesOf(const std::vector<int8_t>& exponents)
    {
        std::vector<fp8_e8m0_t> scales;
        std::ranges::transform(exponents, std::back_inserter(scales),
                               [](int exponent) { return fp8_e8m0_t(1 << exponent); });
        return scales;
    }

    std::vector<int8_t> numbers_;
    std::vector<int8_t> exponents_;
    Buffer<T> values_;
    Buffer<fp8_e8m0_t> scales_;
};

template <class T, bool kScaled>
class Problem {
public:
    Problem(const GemmShape& shape, const KernelPlan& plan)
        : shape_(shape), tiling_(TilingOf(shape, plan)), blocks_(std::min(plan.mostBlocks, tiling_.Tiles())),
          a_(shape.batches * shape.m * shape.k, kScaled, 1), b_(shape.batches * shape.k * shape.n, kScaled, 3),
          c_(shape.batches * shape.m * shape.n)
    {
    }

    void Run() const
    {
        Launch(KernelKind::Cube, {blocks_, nullptr, TheDevice().Stream()}, [this] {
            for (int64_t batch = 0; batch < shape_.batches; ++batch) {
                Multiply(c_.Data() + batch * shape_.m * shape_.n, a_.Values() + batch * shape_.m * shape_.k,
                         b_.Values() + batch * shape_.k * shape_.n);
            }
        });
        TheDevice().Synchronize();
    }

    // Freivalds' test: C x = A (B x) for a random x, in exact arithmetic.
    bool IsRight() const
    {
        const auto [m, n, k, columnMajorB, batches] = shape_;
        const std::vector<int64_t> x = example::Random<int64_t>(n, 1, 1000, 5);
        const std::vector<Sum> c = c_.Download();
        for (int64_t batch = 0; batch < batches; ++batch) {
            std::vector<int64_t> bx(k);
            for (int64_t index = 0; index < k * n; ++index) {
                const int64_t p = columnMajorB ? index % k : index / n;
                const int64_t j = columnMajorB ? index / k : index % n;
                bx[p] += b_[batch * k * n + index] * x[j];
            }
            for (int64_t row = batch * m; row < (batch + 1) * m; ++row) {
                int64_t abx = 0;
                for (int64_t p = 0; p < k; ++p) {
                    abx += a_[row * k + p] * bx[p];
                }
                if (std::inner_product(x.begin(), x.end(), &c[row * n], 0.0, std::plus(), std::multiplies<double>()) !=
                    static_cast<double>(abx)) {
                    return false;
                }
            }
        }
        return true;
    }

    int64_t GmBytes() const
    {
        const auto [m, n, k, columnMajorB, batches] = shape_;
        return batches * ((m + n) * k * kBits / 8 + m * n * sizeof(Sum));
    }

private:
    using Sum = example::SumOf<T>;

    static constexpr int64_t kBits = AscendC::Te::IsB4Type<T> ? 4 : 8 * sizeof(T);
    static constexpr int64_t kStep = 128 * 8 / kBits;

    static example::Tiling TilingOf(const GemmShape& shape, const KernelPlan& plan)
    {
        if (const int64_t side = plan.tileSide; side != 0) {
            return {shape.m, shape.n, shape.k, side, side, side, side};
        }
        return {shape.m, shape.n, shape.k, 256, 256, 2 * kStep, kStep};
    }

    void Multiply(Sum* c, T* a, T* b) const
    {
        if constexpr (kScaled) {
            example::ScaledMatmul<T>(c, a, b, a_.Scales(), b_.Scales(), tiling_);
        } else if (tiling_.fetchK == tiling_.stepK) {
            MultiplyInCubes(c, a, b);
        } else if (shape_.columnMajorB) {
            MultiplyIn<256, 2 * kStep, kStep, AscendC::Te::DNExtLayoutPtn>(c, a, b);
        } else {
            MultiplyIn<256, 2 * kStep, kStep>(c, a, b);
        }
    }

    // Tile sizes are compile-time values, so only those that a benchmark asks for are built.
    void MultiplyInCubes(Sum* c, T* a, T* b) const
    {
        constexpr bool kIsHalf = std::is_same_v<T, half>;
        if constexpr (kIsHalf || std::is_same_v<T, int8_t>) {
            if (tiling_.tileM == 64 && !shape_.columnMajorB) {
                return MultiplyIn<64, 64, 64>(c, a, b);
            }
        }
        if constexpr (kIsHalf) {
            if ((tiling_.tileM == 16 || tiling_.tileM == 128) && !shape_.columnMajorB) {
                return tiling_.tileM == 16 ? MultiplyIn<16, 16, 16>(c, a, b) : MultiplyIn<128, 128, 128>(c, a, b);
            }
        }
        Verify(false, "a tile size that example_kernels.cpp does not build");
    }

    template <int64_t kSide, int64_t kFetch, int64_t kDepth, class PatternOfB = AscendC::Te::NDExtLayoutPtn>
    void MultiplyIn(Sum* c, T* a, T* b) const
    {
        example::TileMatmul<T, kSide, kSide, kFetch, kDepth, PatternOfB>(c, a, b, shape_.m, shape_.n, shape_.k);
    }

    GemmShape shape_;
    example::Tiling tiling_;
    int64_t blocks_;
    Operand<T> a_;
    Operand<T> b_;
    Buffer<Sum> c_;
};

template <class T, bool kScaled = false>
ExampleKernel Prepare(const Input& input, GemmShape shape, const KernelPlan& plan)
{
    shape.columnMajorB = shape.columnMajorB || kScaled;
    TheDevice();
    const auto problem = std::make_shared<const Problem<T, kScaled>>(shape, plan);
    return {[problem] { problem->Run(); }, [problem, input] { Verify(problem->IsRight(), input.name); },
            problem->GmBytes()};
}

} // namespace

ExampleKernel PrepareKernel(const Input& input, const GemmShape& shape, const KernelPlan& plan)
{
    switch (input.type) {
    case DataType::BFloat16: return Prepare<bfloat16_t>(input, shape, plan);
    case DataType::Float: return Prepare<float>(input, shape, plan);
    case DataType::Int8: return Prepare<int8_t>(input, shape, plan);
    case DataType::Fp4E2M1: return Prepare<fp4x2_e2m1_t, true>(input, shape, plan);
    case DataType::Fp8E4M3:
        return input.scaled ? Prepare<fp8_e4m3fn_t, true>(input, shape, plan)
                            : Prepare<fp8_e4m3fn_t>(input, shape, plan);
    default: return Prepare<half>(input, shape, plan);
    }
}

Task VerifiedKernel(const Input& input, const GemmShape& shape, const KernelPlan& plan)
{
    const ExampleKernel kernel = PrepareKernel(input, shape, plan);
    kernel.run();
    kernel.verify();
    return kernel.run;
}

} // namespace fractile::bench
