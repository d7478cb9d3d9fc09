// The error function and the gamma function's kin.
#include "lower/highlevel/maths/formulas.hpp"

namespace fractile::highlevel::maths {

Array ErfOf(const Sources& in)
{
    const Array x = in.Real();
    const Array size = Min(Abs(x), 4);
    const Array excess = Polynomial(size * size, {0.12837917, -0.37612626, 0.11283579, -0.026853347, 0.005187162,
                                                  -0.0007997853, 7.806903e-05}); // erf / size - 1, up to 1
    const Array lnOfRest = Polynomial(size - 1, {-1.8496056, -2.638963, -0.8431662, -0.041304354, 0.009560485,
                                                 -0.0015927516, 0.00012930865}); // from 1 to 4
    return Where(size < 1, MulAdd(excess, size, size), 1 - Exp(lnOfRest)) | SignBitOf(x);
}

Array ErfcOf(const Sources& in)
{
    const Array x = in.Real();
    const Array size = Min(Abs(x), 11);
    const Array shifted = size + 2;
    const Array scaled = Polynomial((size - 2) / shifted,
                                    {1.0215827, -0.68716085, 0.2794714, -0.036436796, -0.021502344, 0.0064384476,
                                     0.003042607, -0.0007305534, -0.0005296825, -4.5503137e-05}); // sizes up to 10.1
    // Rounding the square would cost up to 6 bits of e^-(size^2).
    const Array high = HighPart(size);
    const Array rest = scaled / shifted * Exp((high - size) * (high + size)) * Exp(-high * high);
    return Where(x < 0, 2 - rest, rest);
}

// Small sizes step to within 1/2 of 2 by gamma(x + 1) = x gamma(x), and the others take Stirling's series. Below zero,
// gamma(-size) gamma(size) is -pi / (size sin(pi size)).
Array LgammaOf(const Sources& in)
{
    const Array x = in.Real();
    const Array size = Abs(x);
    const Array whole = Rounded(size, Rounding::NearestEven);
    const Array offset = size - whole;
    const Array nearTwo = offset * Polynomial(offset, {0.42278433, 0.322467, -0.067352705, 0.020582918, -0.0073713297,
                                                       0.0028661033, -0.001300765, 0.0006025481}); // within 1/2
    const Array ln = Apply(Op::Ln, size, kWithSubnormals);
    const Array lnOfStep = Ln(offset + Where(whole < 2, NumberLike(x, 1), 2));
    const Array stepped = Where(whole < 1, nearTwo - lnOfStep - ln,
                                Where(whole < 2, nearTwo - ln, Where(whole < 3, nearTwo, nearTwo + lnOfStep)));

    const Array inverse = 1 / size;
    const Array series = MulAdd(Polynomial(inverse * inverse, {0.083331816, -0.00270164}), inverse, // from 3.5 on
                                0.41893853320467274);                                               // ln(2 pi / e) / 2
    const Array positive = Where(whole < 4, stepped, MulAdd(size - 0.5, ln - 1, series));

    const Array distance = Abs(offset);
    const Array sine = Where(distance < 0x1p-13, distance, SineNearZero(distance * kPi) * (1 / kPi));
    const Array reflected = Where(distance > 0, -(Apply(Op::Ln, sine, kWithSubnormals) + (ln + positive)), kInfinity);
    return Where(x < 0, reflected, positive);
}

// digamma(x + 1) is digamma(x) + 1 / x, and digamma(-size) is digamma(size + 1) + pi cot(pi size).
Array DigammaOf(const Sources& in)
{
    constexpr double kRootHigh = 0x1.762d86p+0;
    constexpr double kRootLow = 1.2438150e-08;
    const Array x = in.Real();
    const Array size = Abs(x);
    const Array isSmall = size < 1;
    const Array y = Where(isSmall, size + 1, size);
    const Array inverse = 1 / y;
    const Array near = (y - kRootHigh - kRootLow) / y *
                       Polynomial(y - 2, {1.570615, 0.26382932, -0.042738322, 0.009902169, -0.0026612848, 0.00075491006,
                                          -0.00022331737, 9.300567e-05, -3.255045e-05});           // y from 1 to 3
    const Array series = Polynomial(inverse * inverse, {0.083332606, -0.008291668, 0.0032649261}); // from 3 on
    const Array atY = Where(y < 3, near, Ln(y) - MulAdd(series, inverse, 0.5) * inverse);

    const Array isNegative = x < 0;
    const Array stepped = Where(isSmall ^ isNegative, atY - 1 / x, atY);
    const Array offset = size - Rounded(size, Rounding::NearestEven);
    const Array cotangent = SineNearZero((0.5 - Abs(offset)) * kPi) / SineNearZero(offset * kPi);
    return Where(isNegative, Where(Equal(offset, 0), kNotANumber, MulAdd(cotangent, kPi, stepped)), stepped);
}

} // namespace fractile::highlevel::maths
