// The elementwise calls on UB without their C++ types: what the classic calls and the C API hand to the library, once
// they have checked the types against the table. `call` names the user's call in findings, and must be a string
// literal.
#pragma once

#include <fractile/classic/buffer_address.hpp>
#include <fractile/vector/memory/extent.hpp>
#include <fractile/vector/table/rows.hpp>

namespace AscendC {

enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

} // namespace AscendC

namespace fractile::classic {

// The elements of a tensor, or a scalar, or nothing. A tensor that the call's Choices name as its scalar gives its
// first element to every lane.
struct Source {
    const View* tensor = nullptr;
    uint64_t scalar = 0; // the bits of one element

    static constexpr Source Of(const View& elements) { return {&elements}; }
    static constexpr Source Scalar(uint64_t bits) { return {nullptr, bits}; }
};

struct Operation {
    const char* call;
    vector::Op op;
    vector::Choices choices = {};
};

// The half of each block that the strides name for 8-bit results.
enum class Halves : uint8_t { Unnamed, Low, High };

// A count form has none.
struct CallStrides {
    Strides dst = {};
    Strides a = {};
    Strides b = {};
    int64_t mostBlock = UINT8_MAX;
    int64_t mostRepeat = UINT8_MAX;
    Halves halves = Halves::Unnamed;
};
inline constexpr CallStrides kNoStrides = {};

// For every row whose shape has only dst, a and b, apart from the conversions. Op::Duplicate takes its scalar as `a`.
FRACTILE_VECTOR_WORK void Compute(const Operation& operation, const View& dst, Source a, Source b, const Extent& extent,
                                  const CallStrides& strides = kNoStrides);

// An Operation with the types of its tensors. At 16 bytes, it is passed in two of the host's registers.
struct TypedOperation {
    const char* call;
    vector::Op op;
    vector::Choices choices;
    DataType dst;
    DataType src;
};

// Shorter ways to Compute with a count, which most calls take: of two tensors, with `a` again for an operation of one;
// and of a tensor and a scalar. They are not for shifts by a scalar, or AddDeqRelu.
FRACTILE_VECTOR_WORK void ComputeOfTensors(TypedOperation operation, const AscendC::TBuffAddr& dst,
                                           const AscendC::TBuffAddr& a, const AscendC::TBuffAddr& b, int64_t count);
FRACTILE_VECTOR_WORK void ComputeWithScalar(TypedOperation operation, const AscendC::TBuffAddr& dst,
                                            const AscendC::TBuffAddr& a, uint64_t scalar, int64_t count);

// Op::Cast or Op::Truncate.
FRACTILE_VECTOR_WORK void Convert(const char* call, vector::Op op, const View& dst, const View& src,
                                  vector::RoundMode mode, const Extent& extent,
                                  const CallStrides& strides = kNoStrides);

// By what SetDeqScale gave, which must be of the kind `wanted` unless that is Unset. Bytes fill half of each block.
FRACTILE_VECTOR_WORK void Dequantise(const char* call, const View& dst, const View& src, isa::DeqKind wanted,
                                     bool toHighHalves, const Extent& extent, const CallStrides& strides = kNoStrides);

FRACTILE_VECTOR_WORK void MultiplyWide(const View& low, const View& high, const View& a, const View& b, int64_t count);

// In counter mode the mask counts the elements of each repeat.
FRACTILE_VECTOR_WORK void MoveLanes(const char* call, const View& dst, const View& src, const Extent& extent,
                                    const CallStrides& strides = kNoStrides);

// The bits go to `dst` with no gaps, whatever its strides; or, if it is null, those of one repeat go to the register.
FRACTILE_VECTOR_WORK void CompareLanes(const Operation& operation, const View* dst, Source a, Source b,
                                       const Extent& extent, const CallStrides& strides = kNoStrides);

// Without `bits`, the compare register holds them, or in VSEL_TENSOR_TENSOR_MODE their address.
FRACTILE_VECTOR_WORK void SelectLanes(const Operation& operation, const View& dst, const View* bits, Source a, Source b,
                                      AscendC::SELMODE mode, const Extent& extent,
                                      const CallStrides& strides = kNoStrides);

// Takes `a`, or the scalar that the compare register holds.
FRACTILE_VECTOR_WORK void SelectOrRegister(const char* call, const View& dst, const View& bits, const View& a,
                                           int64_t repeats, const CallStrides& strides);

FRACTILE_VECTOR_WORK void ReadCompareRegister(const char* call, const View& dst);
FRACTILE_VECTOR_WORK void WriteCompareRegister(const char* call, const View& src);

// The mask's mode is CurrentCore().vector.counterMode.
inline void SetMaskWords(uint64_t high, uint64_t low, bool isCount = false)
{
    isa::VectorState& state = CurrentCore().vector;
    state.mask[0] = low;
    state.mask[1] = high;
    state.maskIsCount = isCount;
}
FRACTILE_KEEP_CALL_SITE void SetMaskLength(const char* call, int64_t length, bool isCount);

inline void SetHalfScale(uint16_t bits)
{
    CurrentCore().vector.deqKind = isa::DeqKind::ToHalf;
    CurrentCore().vector.deqScale = bits;
}
FRACTILE_KEEP_CALL_SITE void SetByteScale(const char* call, float scale, int64_t offset, bool isSigned);

// Scalar code stores the 16 of each in `table`, and V then waits for it.
inline constexpr int32_t kScalesInTable = 16;
FRACTILE_KEEP_CALL_SITE void SetScaleTable(const char* call, const View& table, const float* scales,
                                           const int16_t* offsets, const bool* areSigned);

} // namespace fractile::classic
