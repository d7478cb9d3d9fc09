// Lowers the C API's elementwise calls on UB, through the classic lowerings.
#include <fractile/c_api/vector.hpp>
#include <fractile/c_api/vector_casts.hpp>

#include "lower/c_api/walks.hpp"

namespace fractile::c_api::on_vector {

using classic::Source;
using classic::View;

void Apply(const char* call, Op op, Pointer dst, Pointer src, const Walk& walk)
{
    if (AcceptsOneSource(call, walk)) {
        classic::Compute({call, op}, InUb(dst), Source::Of(InUb(src)), {}, ExtentOf(walk), StridesOf(walk));
    }
}

void Combine(const char* call, Op op, Pointer dst, Pointer a, Pointer b, const Walk& walk)
{
    if (AcceptsTwoSources(call, walk)) {
        classic::Compute({call, op}, InUb(dst), Source::Of(InUb(a)), Source::Of(InUb(b)), ExtentOf(walk),
                         StridesOf(walk));
    }
}

void CombineWithScalar(const char* call, Op op, Pointer dst, Pointer src, uint64_t scalar, const Walk& walk)
{
    if (AcceptsOneSource(call, walk)) {
        classic::Compute({call, op, {vector::Scalar::Second}}, InUb(dst), Source::Of(InUb(src)), Source::Scalar(scalar),
                         ExtentOf(walk), StridesOf(walk));
    }
}

void Shift(const char* call, Op op, Pointer dst, Pointer src, int64_t places, const Walk& walk)
{
    if (Performs(call, CoreKind::Vector) &&
        InRange(call, op == Op::ShiftLefts ? "distance" : "value", places, 0, BitsOf(src.type))) {
        CombineWithScalar(call, op, dst, src, places, walk);
    }
}

void Duplicate(const char* call, Pointer dst, uint64_t scalar, const Walk& walk)
{
    if (AcceptsOneSource(call, walk)) {
        classic::Compute({call, Op::Duplicate, {vector::Scalar::First}}, InUb(dst), Source::Scalar(scalar), {},
                         ExtentOf(walk), StridesOf(walk));
    }
}

void CopyLanes(const char* call, Pointer dst, Pointer src, const Walk& walk)
{
    if (AcceptsOneSource(call, walk, MaxOfBits(12))) {
        classic::MoveLanes(call, InUb(dst), InUb(src), ExtentOf(walk), StridesOf(walk));
    }
}

void Compare(const char* call, AscendC::CMPMODE comparison, Pointer dst, Pointer a, Pointer b, const Walk& walk)
{
    if (AcceptsTwoSources(call, walk)) {
        const View bits = InUb(dst);
        classic::CompareLanes({call, Op::Compare, {.comparison = comparison}}, &bits, Source::Of(InUb(a)),
                              Source::Of(InUb(b)), ExtentOf(walk), StridesOf(walk));
    }
}

void CompareWithScalar(const char* call, AscendC::CMPMODE comparison, Pointer dst, Pointer src, uint64_t scalar,
                       const Walk& walk)
{
    if (AcceptsOneSource(call, walk)) {
        const View bits = InUb(dst);
        classic::CompareLanes({call, Op::Compares, {.scalar = vector::Scalar::Second, .comparison = comparison}}, &bits,
                              Source::Of(InUb(src)), Source::Scalar(scalar), ExtentOf(walk), StridesOf(walk));
    }
}

// The register holds the bits of one repeat, whatever `repeat` says.
void CompareToRegister(const char* call, AscendC::CMPMODE comparison, Pointer a, Pointer b, const Walk& walk)
{
    if (AcceptsTwoSources(call, walk)) {
        classic::CompareLanes({call, Op::Compare, {.comparison = comparison}}, nullptr, Source::Of(InUb(a)),
                              Source::Of(InUb(b)), classic::Extent::RepeatsUnderCoreMask(1), StridesOf(walk));
    }
}

void SelectByRegister(const char* call, Pointer dst, Pointer a, Pointer b, const Walk& walk)
{
    if (AcceptsTwoSources(call, walk)) {
        classic::SelectLanes({call, Op::Select}, InUb(dst), nullptr, Source::Of(InUb(a)), Source::Of(InUb(b)),
                             AscendC::SELMODE::VSEL_CMPMASK_SPR, ExtentOf(walk), StridesOf(walk));
    }
}

void LoadCompareRegister(const char* call, const void* src) { classic::WriteCompareRegister(call, InUb(src)); }
void StoreCompareRegister(const char* call, const void* dst) { classic::ReadCompareRegister(call, InUb(dst)); }

void Convert(const char* call, vector::RoundMode mode, Pointer dst, Pointer src, const Walk& walk)
{
    if (AcceptsOneSource(call, walk, src.type == DataType::Int4 ? UINT8_MAX : UINT16_MAX)) {
        classic::Convert(call, Op::Cast, InUb(dst), InUb(src), mode, ExtentOf(walk), StridesOf(walk));
    }
}

void Dequantise(const char* call, isa::DeqKind kind, bool toHighHalves, Pointer dst, Pointer src, const Walk& walk)
{
    if (AcceptsOneSource(call, walk, UINT8_MAX)) {
        classic::Dequantise(call, InUb(dst), InUb(src), kind, toHighHalves, ExtentOf(walk), StridesOf(walk));
    }
}

void SetDeqTable(const char* call, uint64_t* table, const float* scales, const int16_t* offsets, const bool* areSigned)
{
    classic::SetScaleTable(call, InUb(table), scales, offsets, areSigned);
}

} // namespace fractile::c_api::on_vector
