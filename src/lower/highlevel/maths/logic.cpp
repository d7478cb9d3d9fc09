// The tests of floats, and the logical and bitwise calls.
#include "lower/highlevel/maths/formulas.hpp"

namespace fractile::highlevel::maths {
namespace {

// NaN is true, which CMPMODE::NE would not give on every chip.
Array IsFalse(const Array& x) { return Equal(x, 0); }

// A scalar is repeated before it becomes a mask, since repeating bits is slow.
std::pair<Array, Array> WhereEachIsFalse(const Sources& in)
{
    const Dims& extents = in.Extents();
    return {IsFalse(in[0].BroadcastTo(extents)), IsFalse(in[1].BroadcastTo(extents))};
}

} // namespace

Array IsNanOf(const Sources& in) { return ~Equal(in[0], in[0]); }
Array IsInfOf(const Sources& in) { return Equal(Abs(in[0]), kInfinity); }
Array IsFiniteOf(const Sources& in) { return Abs(in.Real()) < kInfinity; }

Array LogicalNotOf(const Sources& in) { return IsFalse(in[0]); }

Array LogicalAndOf(const Sources& in)
{
    const auto [left, right] = WhereEachIsFalse(in);
    return ~(left | right);
}

Array LogicalOrOf(const Sources& in)
{
    const auto [left, right] = WhereEachIsFalse(in);
    return ~(left & right);
}

Array LogicalXorOf(const Sources& in) { return IsFalse(in[0]) ^ IsFalse(in[1]); }
Array LogicalAndsOf(const Sources& in) { return LogicalAndOf(in); }
Array LogicalOrsOf(const Sources& in) { return LogicalOrOf(in); }
Array WhereOf(const Sources& in) { return Where(IsFalse(in[2]), in[1], in[0]); }

Array BitwiseNotOf(const Sources& in) { return ~in[0]; }
Array BitwiseAndOf(const Sources& in) { return in[0] & in[1]; }
Array BitwiseOrOf(const Sources& in) { return in[0] | in[1]; }
Array BitwiseXorOf(const Sources& in) { return in[0] ^ in[1]; }
Array XorOf(const Sources& in) { return BitwiseXorOf(in); }

} // namespace fractile::highlevel::maths
