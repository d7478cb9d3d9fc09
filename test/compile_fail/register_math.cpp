// Mistakes with the computing calls on registers.
#include <fractile/c_api/registers.hpp>
#include <fractile/numeric.hpp>
#include <fractile/registers.hpp>

using namespace AscendC;
using namespace AscendC::Reg;

template <class Element>
RegTensor<Element>& Of();

constexpr CastTrait kEven = {RegLayout::ZERO, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::CAST_FLOOR};
constexpr CastTrait kThird = {RegLayout::TWO, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
constexpr CastTrait kSilent = {RegLayout::ZERO, SatMode::UNKNOWN, MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
constexpr CastTrait kUnrounded = {RegLayout::ZERO, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::UNKNOWN};
constexpr SqrtSpecificMode kExact = {MaskMergeMode::ZEROING, false, SqrtAlgo::FAST_INVERSE};

void Mistakes(MaskReg& mask, vector_int64_t& wide, vector_int32_t& word)
{
    // error: Exp: the registers' type must be one of (half, float)
    Exp(Of<bfloat16_t>(), Of<bfloat16_t>(), mask);

    // error: Muls: the registers' type must be one of (int16_t,
    Muls(Of<int8_t>(), Of<int8_t>(), 2, mask);

    // error: only Add, Max, Min, Duplicate and Move merge
    Mul<float, MaskMergeMode::MERGING>(Of<float>(), Of<float>(), Of<float>(), mask);

    // error: Move: the mode must be MaskMergeMode::MERGING
    Move<float, MaskMergeMode::ZEROING>(Of<float>(), Of<float>(), mask);

    // error: must be those of its registers
    Add<half>(Of<float>(), Of<float>(), Of<float>(), mask);

    // error: the algorithms of 0 ulp are for float
    Sqrt<half, &kExact>(Of<half>(), Of<half>(), mask);

    // error: the counts must be signed integers as wide as the values
    ShiftLeft(Of<uint32_t>(), Of<uint32_t>(), Of<int16_t>(), mask);

    // error: Cast: a register of int8_t converts only to (int16_t, half, int32_t)
    Cast<float, int8_t, kEven>(Of<float>(), Of<int8_t>(), mask);

    // error: the RegLayout must say which narrow elements take part
    Cast<half, float, kThird>(Of<half>(), Of<float>(), mask);

    // error: the satMode must be SAT or NO_SAT
    Cast<half, float, kSilent>(Of<half>(), Of<float>(), mask);

    // error: these types round, so the roundMode must be
    Cast<half, float, kUnrounded>(Of<half>(), Of<float>(), mask);

    // error: the roundMode must be CAST_RINT
    Cast<fp8_e5m2_t, float, kEven>(Of<fp8_e5m2_t>(), Of<float>(), mask);

    // error: the registers' type must be one of (FromTo<int16_t, int32_t>
    Reduce(Of<int16_t>(), Of<int16_t>(), mask);

    // error: must have RegTraitNumTwo
    Interleave(Of<int64_t>(), Of<int64_t>(), Of<int64_t>(), Of<int64_t>());

    // error: the indices into a register must be unsigned integers as wide as its elements
    Gather(Of<float>(), Of<float>(), Of<uint16_t>());

    // error: the C API computes on real types of at most 32 bits
    asc_add(wide, wide, wide, mask);

    // error: with a carry, the registers must be vector_uint32_t
    asc_add(mask, word, word, word, mask);
}
