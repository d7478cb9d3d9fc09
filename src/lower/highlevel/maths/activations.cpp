// The elementwise activations, by the vendor's formulas. A gated one is src0 times the activation of src1.
#include "lower/highlevel/maths/formulas.hpp"

namespace fractile::highlevel::maths {
namespace {

Array OverOnePlusExp(Operand numerator, const Array& exponent)
{
    return Apply(Op::Div, numerator, Exp(exponent) + 1, kWithSubnormals);
}

Array Swished(const Array& x, const Array& beta) { return OverOnePlusExp(x, x * -beta); }

// x (1 + tanh(u)) / 2 is x / (1 + e^-2u), and u is sqrt(2 / pi) (x + 0.044715 x^3).
Array TanhGelu(const Array& x)
{
    constexpr double kSlope = -2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    return OverOnePlusExp(x, Polynomial(x * x, {kSlope, kSlope * 0.044715}) * x);
}

} // namespace

Array SigmoidOf(const Sources& in) { return OverOnePlusExp(1, -in.Real()); }

Array SiluOf(const Sources& in)
{
    const Array x = in.Real();
    return OverOnePlusExp(x, -x);
}

Array SwishOf(const Sources& in) { return Swished(in.Real(0), in.Real(1)); }
Array GeluOf(const Sources& in) { return TanhGelu(in.Real()); }

Array FasterGeluOf(const Sources& in)
{
    const Array x = in.Real();
    return OverOnePlusExp(x, x * -1.702);
}

// A parabola stands for the tail of the normal distribution.
Array FasterGeluV2Of(const Sources& in)
{
    const Array x = in.Real();
    const Array toEnd = Min(Abs(x) * 0.7071, 1.769) - 1.769;
    const Array tail = toEnd * toEnd * 0.1444;
    return x * Where(x < -1e-12, tail, 1 - tail);
}

Array SwiGLUOf(const Sources& in) { return in.Real(0) * Swished(in.Real(1), in[2]); }
Array GeGLUOf(const Sources& in) { return in.Real(0) * TanhGelu(in.Real(1)); }
Array ReGluOf(const Sources& in) { return in.Real(0) * Apply(Op::Relu, in.Real(1)); }

} // namespace fractile::highlevel::maths
