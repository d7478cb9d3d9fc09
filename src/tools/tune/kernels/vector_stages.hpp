// The vector cores' side of the mixed kernels: padding before the product, and epilogues after it.
#pragma once

#include <fractile/highlevel/broadcast.hpp>

#include "tools/tune/kernels/launch.hpp"
#include "tools/tune/kernels/matrices.hpp"

namespace fractile::tune {
inline namespace FRACTILE_ARCH_NAMESPACE {

// UB is cut into slots, and one instruction works on at most a slot of 32-bit values.
inline constexpr int64_t kSlotElements = 4096;
inline constexpr uint32_t kSlotBytes = kSlotElements * sizeof(float);

// Each of the first four is two slots, one for each stage.
enum Slot : uint32_t {
    kSums = 0,
    kResults = 2,
    kColumnScales = 4,
    kRowScales = 6,
    kValues = 8,
    kFactors,
    kScales,
    kScratch
};

constexpr uint32_t OffsetOf(Slot slot, int32_t stage = 0) { return (slot + stage) * kSlotBytes; }

template <class Element>
AscendC::LocalTensor<Element> Local(Slot slot, int32_t stage = 0)
{
    return {AscendC::TPosition::VECCALC, OffsetOf(slot, stage), kSlotElements};
}

// On 2201 one vector instruction does not wait for the one before it.
inline void VectorBarrier() { AscendC::PipeBarrier<PIPE_V>(); }

// All vector cores together copy `source` into the panels of `padded`, in which every tile is one aligned run.
inline void Pad(const Matrix<half>& padded, const Matrix<half>& source)
{
    const Rectangle whole = {0, 0, source.rows, source.panelWidth};
    const int64_t width = padded.panelWidth;
    const int64_t height = 2 * kSlotElements / width;
    const int64_t across = DivideUp(whole.columns, width);
    const int64_t cores = AscendC::GetBlockNum() * AscendC::GetSubBlockNum();
    Ring<HardEvent::MTE3_MTE2> ring(2);
    for (int64_t task = AscendC::GetBlockIdx(); task < DivideUp(whole.rows, height) * across; task += cores) {
        const Rectangle part = whole.Part(task / across * height, task % across * width, height, width);
        const int32_t stage = ring.Acquire();
        const auto staged = InUb<half>(OffsetOf(kSums, stage), part.rows, part.columns, width);
        Te::Copy(Te::MakeCopy(Te::CopyGM2UB{}), staged, source[part]);
        HandOver<HardEvent::MTE2_MTE3>(stage);
        Te::Copy(Te::MakeCopy(Te::CopyUB2GM{}), padded[part], staged);
        ring.Release(stage);
    }
}

// An epilogue turns the slot kSums into floats in kValues. Both hold `rows` rows, `pitch` elements apart.
struct Gelu {
    using Sum = half;

    static void Fetch(const GemmArguments& /*arguments*/, const Rectangle& /*part*/, int32_t /*stage*/) {}

    static void Apply(int32_t stage, uint32_t rows, uint32_t pitch)
    {
        const auto count = static_cast<int32_t>(rows * pitch);
        const auto x = Local<float>(kValues);
        const auto factor = Local<float>(kFactors);
        AscendC::Cast(x, Local<Sum>(kSums, stage), AscendC::RoundMode::CAST_NONE, count);
        VectorBarrier();
        AscendC::Mul(factor, x, x, count);
        VectorBarrier();
        AscendC::Muls(factor, factor, static_cast<float>(-kGeluScale * kGeluCubic), count);
        VectorBarrier();
        AscendC::Adds(factor, factor, static_cast<float>(-kGeluScale), count);
        VectorBarrier();
        AscendC::Mul(factor, factor, x, count);
        VectorBarrier();
        AscendC::Exp(factor, factor, count);
        VectorBarrier();
        AscendC::Adds(factor, factor, 1.0F, count);
        VectorBarrier();
        AscendC::Div(x, x, factor, count);
    }
};

struct Dequantise {
    using Sum = int32_t;

    static void Fetch(const GemmArguments& arguments, const Rectangle& part, int32_t stage)
    {
        const auto fetch = [&](Slot slot, void* scales, int64_t first, int64_t count) {
            Te::Copy(Te::MakeCopy(Te::CopyGM2UB{}), InUb<half>(OffsetOf(slot, stage), 1, count, kSlotElements),
                     Matrix<half>(scales, 1, first + count)[{0, first, 1, count}]);
        };
        fetch(kColumnScales, arguments.columnScales, part.column, part.columns);
        fetch(kRowScales, arguments.rowScales, part.row, part.rows);
    }

    static void Apply(int32_t stage, uint32_t rows, uint32_t pitch)
    {
        AscendC::Cast(Local<float>(kValues), Local<Sum>(kSums, stage), AscendC::RoundMode::CAST_RINT, rows * pitch);
        Scale<0>(Local<half>(kColumnScales, stage), {1, pitch}, {rows, pitch});
        Scale<1>(Local<half>(kRowScales, stage), {rows, 1}, {rows, pitch});
    }

private:
    using Shape = std::array<uint32_t, 2>;

    template <int32_t axis>
    static void Scale(const AscendC::LocalTensor<half>& scales, const Shape& ofScales, const Shape& ofValues)
    {
        AscendC::Cast(Local<float>(kScales), scales, AscendC::RoundMode::CAST_NONE, ofScales[0] * ofScales[1]);
        VectorBarrier();
        AscendC::Broadcast<float, 2, axis>(Local<float>(kFactors), Local<float>(kScales), ofValues.data(),
                                           ofScales.data(), Local<uint8_t>(kScratch));
        VectorBarrier();
        AscendC::Mul(Local<float>(kValues), Local<float>(kValues), Local<float>(kFactors),
                     static_cast<int32_t>(ofValues[0] * ofValues[1]));
    }
};

// Loads, arithmetic and stores of successive rows overlap.
template <class Epilogue>
class EpiloguePipeline {
public:
    using Sum = typename Epilogue::Sum;

    // `sums` holds the block `ofC`. Each of the two vector cores takes half of its rows.
    void Finish(const GemmArguments& arguments, const Matrix<Sum>& sums, const Rectangle& ofC)
    {
        const Matrix<half> c(arguments.c, arguments.m, arguments.n);
        const int64_t share = DivideUp(ofC.rows, 2);
        const Rectangle own = ofC.Part(AscendC::GetSubBlockIdx() * share, 0, share, ofC.columns);
        const int64_t pitch = RoundUp(ofC.columns, kFractalLines);
        const int64_t height = kSlotElements / pitch;
        for (int64_t done = 0; done < own.rows; done += height) {
            const Rectangle part = own.Part(done, 0, height, own.columns);
            const int32_t stage = inputs_.Acquire();
            Te::Copy(Te::MakeCopy(Te::CopyGM2UB{}), InUb<Sum>(OffsetOf(kSums, stage), part.rows, pitch, pitch),
                     sums[{part.row - ofC.row, 0, part.rows, pitch}]);
            Epilogue::Fetch(arguments, part, stage);
            HandOver<HardEvent::MTE2_V>(stage);

            Epilogue::Apply(stage, part.rows, pitch);
            inputs_.Release(stage);
            outputs_.Acquire();
            VectorBarrier();
            AscendC::Cast(Local<half>(kResults, stage), Local<float>(kValues), AscendC::RoundMode::CAST_RINT,
                          part.rows * pitch);
            VectorBarrier();

            HandOver<HardEvent::V_MTE3>(stage);
            Te::Copy(Te::MakeCopy(Te::CopyUB2GM{}), c[part],
                     InUb<half>(OffsetOf(kResults, stage), part.rows, part.columns, pitch));
            outputs_.Release(stage);
        }
    }

private:
    Ring<HardEvent::V_MTE2> inputs_{2};
    Ring<HardEvent::MTE3_V> outputs_{2};
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::tune
