// One typed copy between two buffers of random bytes, and the plain loop that says what it must leave there.
#pragma once

#include <functional>
#include <random>

#include <fractile/ops/sync.hpp>
#include <fractile/tensor_api.hpp>

#include "support/device.hpp"

namespace fractile::test {

using namespace AscendC::Te;

// A slice of a frame, or of a batch of frames. Index 0 is for rows, and 1 for columns.
struct Place {
    int64_t frame[2] = {};
    int64_t origin[2] = {};
    int64_t shape[2] = {};
    int64_t batches = 1;
};

// One operand of a copy, as run-time values.
struct Side {
    Space space;
    Pattern pattern;
    DataType type;
    Place place = {};

    int64_t Bits() const { return BitsOf(type); }
    int64_t C0() const { return type == DataType::Fp8E8M0 ? 2 : 256 / Bits(); }

    // What the pattern pads an axis to.
    int64_t Unit(int axis) const
    {
        switch (pattern) {
        case Pattern::NZ:
        case Pattern::ZZ: return axis == 0 ? 16 : C0();
        case Pattern::ZN:
        case Pattern::NN: return axis == 0 ? C0() : 16;
        default: return 1;
        }
    }

    int64_t Padded(int axis) const { return RoundUp(place.shape[axis], Unit(axis)); }

    // The element offset of (row, column) of the slice. It may lie outside the slice, and even outside the frame.
    int64_t At(int64_t batch, int64_t row, int64_t column) const
    {
        const int64_t r = place.origin[0] + row;
        const int64_t k = place.origin[1] + column;
        const int64_t c = C0();
        const int64_t rows = RoundUp(place.frame[0], Unit(0));
        const int64_t columns = RoundUp(place.frame[1], Unit(1));
        const int64_t start = batch * rows * columns;
        switch (pattern) {
        case Pattern::NZ: return start + k / c * c * rows + r * c + k % c;
        case Pattern::ZN: return start + r / c * c * columns + k * c + r % c;
        case Pattern::ZZ: return start + r / 16 * 16 * columns + k / c * 16 * c + r % 16 * c + k % c;
        case Pattern::NN: return start + k / 16 * 16 * rows + r / 2 * 32 + k % 16 * 2 + r % 2;
        case Pattern::ScaleADN: return start + k / 2 * 2 * rows + 2 * r + k % 2;
        case Pattern::ScaleBND: return start + r / 2 * 2 * columns + 2 * k + r % 2;
        case Pattern::DN:
        case Pattern::DNExt:
        case Pattern::ScaleBDN: return start + k * rows + r;
        default: return start + r * columns + k;
        }
    }
};

struct TypedCopy {
    Side dst;
    Side src;
    bool batched;
    uint32_t architecture;
    void (*run)(void* dst, const Place& to, void* src, const Place& from);
};

template <class Element>
using C0For = std::conditional_t<std::is_same_v<Element, fp8_e8m0_t>, _2, Int<C0_ELEMENT<Element>>>;

template <class Where, class Tag, class Element, bool Batched>
auto TensorAt(void* memory, const Place& place)
{
    const auto pointer = MakeMemPtr<Where>(static_cast<Element*>(memory));
    const auto origin = MakeCoord(place.origin[0], place.origin[1]);
    const auto shape = MakeShape(place.shape[0], place.shape[1]);
    if constexpr (Batched) {
        return MakeTensor(pointer, MakeFrameLayout<Tag, C0For<Element>>(place.batches, place.frame[0], place.frame[1]))
            .Slice(MakeCoord(0, origin), MakeShape(place.batches, shape));
    } else {
        return MakeTensor(pointer, MakeFrameLayout<Tag, C0For<Element>>(place.frame[0], place.frame[1]))
            .Slice(origin, shape);
    }
}

template <class... Elements>
struct Types {
};

using Standard = Types<int8_t, uint8_t, hifloat8_t, fp8_e4m3fn_t, fp8_e5m2_t, int16_t, uint16_t, half, bfloat16_t,
                       int32_t, uint32_t, float>;
using FourBit = Types<fp4x2_e2m1_t, fp4x2_e1m2_t>;
using Wide = Types<int64_t, uint64_t>;
using Scale = Types<fp8_e8m0_t>;
using EachWidth = Types<int8_t, half, float>;

// The copies that one operation makes between two locations.
template <class Op, class From, class To>
class Copies {
public:
    template <class SrcTag, class DstTag, bool Batched = false, class... Lists>
    Copies& Add(Lists... lists)
    {
        (AddEach<SrcTag, DstTag, Batched>(lists), ...);
        return *this;
    }

    template <class SrcTag, class DstTag, bool Batched, class SrcElement, class DstElement>
    Copies& AddOne()
    {
        list_.push_back({{kSpaceOf<To>, kPatternOf<DstTag>, kDataTypeOf<DstElement>},
                         {kSpaceOf<From>, kPatternOf<SrcTag>, kDataTypeOf<SrcElement>},
                         Batched,
                         FRACTILE_TARGET_ARCH,
                         [](void* dst, const Place& to, void* src, const Place& from) {
                             Copy(MakeCopy(Op{}), TensorAt<To, DstTag, DstElement, Batched>(dst, to),
                                  TensorAt<From, SrcTag, SrcElement, Batched>(src, from));
                         }});
        return *this;
    }

    std::vector<TypedCopy> List() const { return list_; }

private:
    template <class SrcTag, class DstTag, bool Batched, class... Elements>
    void AddEach(Types<Elements...> /*types*/)
    {
        (AddOne<SrcTag, DstTag, Batched, Elements, Elements>(), ...);
    }

    std::vector<TypedCopy> list_;
};

// The copies of architecture 2201, which are compiled in a file of their own.
std::vector<TypedCopy> FetchesOn2201();
std::vector<TypedCopy> LoadsOn2201();

using Bytes = std::vector<uint8_t>;

// Two buffers of random bytes. A test first says what the copy should write, and then runs it.
class Buffers {
public:
    Buffers(Space dst, Space src, int64_t bits);

    // Offsets count elements.
    uint64_t Source(int64_t offset) const;
    void Expect(int64_t offset, uint64_t element, int64_t bits = 0);

    // On each instruction set the whole destination must be as expected. There must be no finding.
    void Verify(uint32_t architecture, const std::function<void(void* dst, void* src)>& copy) const;

private:
    Space dstSpace_;
    Space srcSpace_;
    int64_t bits_;
    Bytes expected_;
};

// A typed copy at seeded, ragged sizes.
class Trial : public Buffers {
public:
    Trial(const TypedCopy& copy, std::mt19937& random);

    int64_t Pick(int64_t least, int64_t most, int64_t multiple = 1);

    // Gives `side` this shape, somewhere in a frame that may be larger. `pitchMultiple` counts elements.
    void Put(Side& side, int64_t rows, int64_t columns, int64_t pitchMultiple = 1);
    void PutDense(Side& side, int64_t rows, int64_t columns) const;

    // dst(r, c) = src(r, c) over this extent of each matrix, in ascending order along `outerAxis`.
    void ExpectCopied(int64_t rows, int64_t columns, int outerAxis = 0);

    // Zeros in the first lines of dst, from the end of their `length` elements to a multiple of 32 bytes.
    void ExpectFilledLines(int64_t lines, int64_t length, int lineAxis);

    void Verify() const;

    Side dst;
    Side src;
    int64_t batches;

private:
    const TypedCopy& copy_;
    std::mt19937& random_;
};

// Calls `test` a few times for each copy.
void ForEachTrial(const std::vector<TypedCopy>& copies, const std::function<void(Trial&)>& test);

} // namespace fractile::test
