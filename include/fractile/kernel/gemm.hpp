// Gemm(c, a, b): c += a x b, with m, n and k from the tensors.
#pragma once

#include <fractile/kernel/stages.hpp>

namespace fractile::kernel {
inline namespace FRACTILE_ARCH_NAMESPACE {

template <class Left, class Right>
struct Factors {
    Left left;
    Right right;
};

namespace detail {

// An extent that two operands share. They must agree, except that a plain tensor of fractals, which counts its padding,
// may be larger than an operand that knows its size.
template <class First, class Second>
FRACTILE_AICORE int64_t CommonExtent(CallName what, int64_t first, int64_t second)
{
    const bool padded = kKnowsItsSize<First> != kKnowsItsSize<Second> && (first < second) == kKnowsItsSize<First>;
    if (first != second && !padded) {
        Refuse("%s are %lld and %lld; they must be equal", what, Printable(first), Printable(second));
    }
    return Smaller(first, second);
}

template <class A, class B>
class DepthWalk {
public:
    FRACTILE_AICORE DepthWalk(const Matrix<A>& a, const Matrix<B>& b, const Steps& steps) : a_(a), b_(b), steps_(steps)
    {
    }

    FRACTILE_AICORE DepthWalk begin() const { return *this; }
    FRACTILE_AICORE End end() const { return {}; }
    FRACTILE_AICORE bool operator!=(End end) const { return steps_ != end; }
    FRACTILE_AICORE void operator++() { ++steps_; }
    FRACTILE_AICORE auto operator*() const
    {
        return Factors<decltype(a_(_, _)), decltype(b_(_, _))>{a_(_, *steps_), b_(*steps_, _)};
    }

private:
    Matrix<A> a_;
    Matrix<B> b_;
    Steps steps_;
};

} // namespace detail

// A range of Factors: `depth` columns of a with as many rows of b. Their products add up to a x b.
template <class A, class B>
FRACTILE_AICORE auto StepsOfK(const A& a, const B& b, int64_t depth)
{
    const auto left = kernel::AsMatrix(a);
    const auto right = kernel::AsMatrix(b);
    const int64_t k =
        detail::CommonExtent<A, B>("StepsOfK: the columns of a and the rows of b", left.Columns(), right.Rows());
    return detail::DepthWalk<detail::PlainTensorOf<A>, detail::PlainTensorOf<B>>(left, right, Steps(k, depth));
}

namespace detail {

struct NoBias {};

template <class T>
inline constexpr bool kIsRing = false;
template <class Where, uint32_t Count, class... Tiles>
inline constexpr bool kIsRing<Stages<Where, Count, Tiles...>> = true;

// 0 for a ring that does not hold two factors of one depth.
template <class Ring>
inline constexpr int64_t kDepthOf = 0;
template <class Where, uint32_t Count, class Left, class Right>
inline constexpr int64_t kDepthOf<Stages<Where, Count, Left, Right>> =
    Left::kColumns == Right::kRows ? Right::kRows : 0;

template <class Holder, class C, class A, class B, class Bias>
FRACTILE_AICORE void Multiply(const C& c, const Matrix<A>& a, const Matrix<B>& b, [[maybe_unused]] const Bias& bias)
{
    constexpr bool hasBias = !std::is_same_v<Bias, NoBias>;
    const int64_t m = a.Rows();
    const int64_t n = b.Columns();
    if (m == 0 || n == 0 || a.Columns() == 0) {
        return; // the hardware would not even clear C
    }
    bool starts = false;
    if constexpr (kDerivesFrom<Accumulator, C>) {
        starts = c.Start();
    }
    // The vendor's manual: a product of fewer than 10 fractals may overtake the one whose sums it adds to.
    if (!starts && (m / 16) * (n / 16) < 10) {
        AscendC::PipeBarrier<PIPE_M>();
    }
    const auto atom =
        Te::MakeMmad(Te::MmadOperation{}, Holder{}).with(Te::MmadParams(m, n, a.Columns(), 0, starts && !hasBias));
    if constexpr (hasBias) {
        if (starts) {
            Te::Mmad(atom, c.Tensor(), a.Tensor(), b.Tensor(), bias.Tensor());
            return;
        }
    }
    Te::Mmad(atom, c.Tensor(), a.Tensor(), b.Tensor());
}

template <class Holder, class C, class A, class B, class Bias, class Ring, class... Rings>
FRACTILE_AICORE void Multiply(const C& c, const Matrix<A>& a, const Matrix<B>& b, const Bias& bias, Ring& ring,
                              Rings&... rings)
{
    static_assert(kDepthOf<Ring> != 0, "Gemm: each ring must have two tiles, of m x k and k x n, with the same k");
    if constexpr (kDepthOf<Ring> != 0) {
        for (const Span step : Steps(a.Columns(), kDepthOf<Ring>)) {
            const auto slot = ring.Load(a(_, step), b(step, _));
            detail::Multiply<Holder>(c, slot.template get<0>(), slot.template get<1>(), bias, rings...);
        }
    }
}

template <class Holder, class C, class A, class B, class Bias, class... Rings>
FRACTILE_AICORE void Gemm(const C& c, const A& a, const B& b, const Bias& bias, Rings&... rings)
{
    const Extents sum = detail::ExtentsOf(c);
    const Extents left = detail::ExtentsOf(a);
    const Extents right = detail::ExtentsOf(b);
    const int64_t m = CommonExtent<C, A>("Gemm: the rows of c and of a", sum.rows, left.rows);
    const int64_t n = CommonExtent<C, B>("Gemm: the columns of c and of b", sum.columns, right.columns);
    const int64_t k = CommonExtent<A, B>("Gemm: the columns of a and the rows of b", left.columns, right.rows);
    if constexpr (!std::is_same_v<Bias, NoBias>) {
        static_assert(kDerivesFrom<Accumulator, C>,
                      "Gemm: a bias is where an empty sum starts, so c must be an Accumulator: a slot of L0C, "
                      "or MakeAccumulator(tensor)");
        CommonExtent<C, Bias>("Gemm: the columns of c and of the bias", sum.columns, detail::ExtentsOf(bias).columns);
    }
    detail::Multiply<Holder>(c, Matrix<PlainTensorOf<A>>(a.Tensor(), m, k), Matrix<PlainTensorOf<B>>(b.Tensor(), k, n),
                             bias, rings...);
}

} // namespace detail

// c += a x b, where an empty Accumulator counts as zero. With no ring, a and b are in L0A and L0B. Otherwise they pass
// through each ring in turn, in steps as deep as its tiles. `Holder` is that of the Mmad atom.
template <class Holder = Te::MmadTraitDefault, class C, class A, class B, class... Rings,
          std::enable_if_t<(detail::kIsRing<Rings> && ...), int> = 0>
FRACTILE_AICORE void Gemm(const C& c, const A& a, const B& b, Rings&... rings)
{
    detail::Gemm<Holder>(c, a, b, detail::NoBias{}, rings...);
}

// The same, but an empty Accumulator counts as `bias` in every row. One that is under way ignores it.
template <class Holder = Te::MmadTraitDefault, class C, class A, class B, class Bias, class... Rings,
          std::enable_if_t<detail::kIsTensor<Bias>, int> = 0>
FRACTILE_AICORE void Gemm(const C& c, const A& a, const B& b, const Bias& bias, Rings&... rings)
{
    detail::Gemm<Holder>(c, a, b, bias, rings...);
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::kernel
