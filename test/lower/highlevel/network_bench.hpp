// Operands in UB for the tests of the softmaxes, norms and quantisers, as numbers in double.
#pragma once

#include <algorithm>
#include <cmath>

#include <fractile/highlevel.hpp>
#include <fractile/highlevel_host.hpp>
#include <fractile/numeric/codec.hpp>

#include "support/classic.hpp"

namespace fractile::test {

using Reals = std::vector<double>;

template <class Element>
struct Operand : AscendC::LocalTensor<Element> {
    Reals values; // as they were stored

    double operator()(size_t index) const { return values.at(index); }
};

// Hands out UB from above what a call without a sharedTmpBuffer overwrites.
class Bench {
public:
    explicit Bench(uint32_t seed = 1) : dice_(seed) {}

    int Between(int least, int most) { return dice_(least, most); }

    template <class Element>
    AscendC::LocalTensor<Element> Room(size_t count)
    {
        const AscendC::LocalTensor<Element> tensor(AscendC::TPosition::VECCALC, next_, count);
        next_ += Up(tensor.GetLength(), 32);
        return tensor;
    }

    template <class Element>
    Operand<Element> Of(Reals values)
    {
        Operand<Element> operand = {Room<Element>(values.size()), {}};
        Write(operand.Untyped(), values);
        operand.values = std::move(values);
        return operand;
    }

    template <class Element>
    Operand<Element> Random(size_t count, double least, double most)
    {
        Reals values(count);
        std::ranges::generate(values, [&] { return least + (most - least) * dice_(0, 9973) / 9973; });
        return Of<Element>(values);
    }

    template <class Element>
    Operand<Element> Filled(size_t count, double value = 77)
    {
        return Of<Element>(Reals(count, value));
    }

    // Calls body(sharedTmpBuffer) and body().
    template <class Body>
    void BothForms(uint32_t scratchBytes, Body body)
    {
        body(Room<uint8_t>(scratchBytes));
        body();
    }

    static Reals Read(const classic::View& tensor)
    {
        const Bytes bytes = Contents(Space::UB, tensor.BytesOf(tensor.size), tensor.address.offset);
        Reals values(tensor.size);
        for (size_t index = 0; index < values.size(); ++index) {
            values[index] = Decode(tensor.type, Peek(bytes, index, tensor.bits));
        }
        return values;
    }

private:
    // Leaves the values as the type holds them.
    static void Write(const classic::View& tensor, Reals& values)
    {
        Bytes bytes(tensor.BytesOf(values.size()));
        for (size_t index = 0; index < values.size(); ++index) {
            const uint64_t whole = std::llround(values[index]) & (~uint64_t{0} >> (64 - tensor.bits));
            Poke(bytes, index, tensor.bits, IsInteger(tensor.type) ? whole : Encode(tensor.type, values[index]));
        }
        Plant(Space::UB, bytes, tensor.address.offset);
        values = Read(tensor);
    }

    Dice dice_;
    uint32_t next_ = 64 * 1024;
};

// Element (row, column) of rows that are `pitch` apart must be expected(row, column), within a bound that is relative
// to its size plus `floor`.
inline void CheckRows(const classic::View& tensor, size_t rows, size_t columns, size_t pitch,
                      const std::function<double(size_t, size_t)>& expected, double floor = 1)
{
    const double bound = tensor.type == DataType::Float ? 4e-6 : tensor.type == DataType::Half ? 5e-4 : 4e-3;
    const Reals got = Bench::Read(tensor);
    std::string wrong;
    for (size_t at = 0; at < rows * columns && wrong.empty(); ++at) {
        const double want = expected(at / columns, at % columns);
        const double value = got.at(at / columns * pitch + at % columns);
        if (!(value == want || (std::isnan(value) && std::isnan(want)) ||
              std::abs(value - want) <= bound * (std::abs(want) + floor))) {
            wrong = std::string(NameOf(tensor.type)) + " element " + std::to_string(at) + " is " +
                    std::to_string(value) + ", not " + std::to_string(want);
        }
    }
    CHECK(wrong == "");
}

// One value for each row, `copies` times.
inline void CheckColumn(const classic::View& tensor, const Reals& expected, size_t copies = 1)
{
    CheckRows(tensor, expected.size(), copies, copies, [&](size_t row, size_t) { return expected[row]; });
}

inline void OnChip(uint32_t chip, const std::function<void(Bench&)>& body, uint32_t seed = 1)
{
    RunCleanOn(chip, KernelKind::Vector, [&] {
        Bench bench(seed);
        body(bench);
    });
}

inline void OnBothChips(const std::function<void(Bench&)>& body, uint32_t trials = 3)
{
    for (uint32_t trial = 0; trial < trials; ++trial) {
        for (const uint32_t chip : kBothArchitectures) {
            OnChip(chip, body, chip + trial);
        }
    }
}

inline void Refused(const std::string& part, const std::function<void(Bench&)>& body, uint32_t chip = 2201)
{
    RequireRefusal(chip, KernelKind::Vector, part, [&] {
        Bench bench;
        body(bench);
    });
}

template <class... Extents>
AscendC::TensorShape ShapeOf(Extents... extents)
{
    return AscendC::TensorShape(std::vector<int64_t>{static_cast<int64_t>(extents)...});
}

} // namespace fractile::test
