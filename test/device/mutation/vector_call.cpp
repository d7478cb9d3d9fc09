#include "device/mutation/vector_call.hpp"

#include <fractile/basic_api.hpp>

namespace fractile::mutation {
namespace {

using Name = VectorCall::Name;
using Form = VectorCall::Form;
using Visit = std::function<void(uint64_t, uint64_t, bool)>;

template <class Element>
AscendC::LocalTensor<Element> TensorOf(const VectorCall::Operand& operand)
{
    return {AscendC::TPosition::VECCALC, operand.offset, 0};
}

template <class Element>
void MakeOf(const VectorCall& call, classic::MaskArgument mask)
{
    using namespace AscendC;
    const auto dst = TensorOf<Element>(call.dst);
    const auto a = TensorOf<Element>(call.a);
    const auto b = TensorOf<Element>(call.b);
    const UnaryRepeatParams unary(call.dst.blockStride, call.a.blockStride, call.dst.repeatStride, call.a.repeatStride);
    const BinaryRepeatParams binary(call.dst.blockStride, call.a.blockStride, call.b.blockStride, call.dst.repeatStride,
                                    call.a.repeatStride, call.b.repeatStride);
    const bool counts = call.form == Form::Count;
    const int64_t count = mask.leading;
    const Element two(2.0F);
    const auto cast = [&](const auto& to, const auto& from) {
        counts ? Cast(to, from, RoundMode::CAST_NONE, count)
               : Cast(to, from, RoundMode::CAST_NONE, mask, call.repeats, unary);
    };
    switch (call.name) {
    case Name::Add: return counts ? Add(dst, a, b, count) : Add(dst, a, b, mask, call.repeats, binary);
    case Name::Muls: return counts ? Muls(dst, a, two, count) : Muls(dst, a, two, mask, call.repeats, unary);
    case Name::Axpy: return counts ? Axpy(dst, a, two, count) : Axpy(dst, a, two, mask, call.repeats, unary);
    case Name::Duplicate:
        return counts ? Duplicate(dst, two, count)
                      : Duplicate(dst, two, mask, call.repeats, call.dst.blockStride, call.dst.repeatStride);
    case Name::CastToFloat: return cast(TensorOf<float>(call.dst), TensorOf<half>(call.a));
    case Name::CastToHalf: return cast(TensorOf<half>(call.dst), TensorOf<float>(call.a));
    case Name::SumOfRepeats:
        return ReduceRepeat<ReduceType::SUM>(dst, a, mask, call.repeats, call.dst.repeatStride, call.a.blockStride,
                                             call.a.repeatStride);
    case Name::Brcb: return Brcb(dst, a, call.repeats, {call.dst.blockStride, call.dst.repeatStride});
    }
}

// A repeat has 256 bytes of the widest operand. Each operand's lanes fill blocks of 32 bytes, which its strides count.
void ForEachLane(const VectorCall& call, const VectorCall::Operand& operand, uint64_t size, uint64_t widest,
                 bool writes, const Visit& visit)
{
    const uint64_t width = 256 / widest;
    const bool hasTotal = call.form == Form::Count || call.form == Form::Counter;
    for (uint64_t element = 0; element < (hasTotal ? call.mask[0] : call.repeats * width); ++element) {
        const uint64_t lane = element % width;
        const uint64_t block = element / width * operand.repeatStride + lane * size / 32 * operand.blockStride;
        if (call.form == Form::Count) {
            visit(operand.offset + element * size, size, writes);
        } else if (hasTotal ||
                   (call.form == Form::Leading ? lane < call.mask[0] : (call.mask[lane / 64] >> lane % 64 & 1) != 0)) {
            visit(operand.offset + block * 32 + lane * size % 32, size, writes);
        }
    }
}

} // namespace

void Make(const VectorCall& call)
{
    if (call.form == Form::Counter) {
        AscendC::SetMaskCount();
    }
    const auto mask =
        call.form == Form::Bits ? classic::MaskArgument(&call.mask[0]) : classic::MaskArgument(call.mask[0]);
    call.ofHalves ? MakeOf<half>(call, mask) : MakeOf<float>(call, mask);
    AscendC::SetMaskNorm();
}

void ForEachElement(const VectorCall& call, const Visit& visit)
{
    const uint64_t size = call.ofHalves ? 2 : 4;
    const auto lanes = [&](const VectorCall::Operand& operand, bool writes) {
        ForEachLane(call, operand, size, size, writes, visit);
    };
    switch (call.name) {
    case Name::Add:
    case Name::Axpy: lanes(call.name == Name::Add ? call.b : call.dst, false); [[fallthrough]];
    case Name::Muls: lanes(call.a, false); [[fallthrough]];
    case Name::Duplicate: lanes(call.dst, true); break;
    case Name::CastToFloat:
    case Name::CastToHalf:
        ForEachLane(call, call.a, call.name == Name::CastToFloat ? 2 : 4, 4, false, visit);
        ForEachLane(call, call.dst, call.name == Name::CastToFloat ? 4 : 2, 4, true, visit);
        break;
    case Name::SumOfRepeats:
        lanes(call.a, false);
        for (int64_t repeat = 0; repeat < call.repeats; ++repeat) {
            visit(call.dst.offset + repeat * call.dst.repeatStride * size, size, true);
        }
        break;
    case Name::Brcb:
        visit(call.a.offset, call.repeats * 8 * size, false);
        for (int64_t block = 0; block < call.repeats * 8; ++block) {
            visit(call.dst.offset + (block / 8 * call.dst.repeatStride + block % 8 * call.dst.blockStride) * 32, 32,
                  true);
        }
        break;
    }
}

} // namespace fractile::mutation
