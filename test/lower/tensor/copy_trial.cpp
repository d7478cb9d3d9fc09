#include "copy_trial.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace fractile::test {
namespace {

constexpr size_t kLargestBuffer = size_t{192} * 1024;

size_t BytesIn(Space space)
{
    const size_t capacity = ArchitectureOf(kDefaultArchitecture).BytesOf(space);
    return space == Space::GM ? kLargestBuffer : std::min(kLargestBuffer, capacity);
}

// The source starts at its first byte, and the destination at its second.
const Bytes& Noise()
{
    static const Bytes noise = [] {
        Bytes bytes(kLargestBuffer + 1);
        std::ranges::generate(bytes, std::mt19937(1));
        return bytes;
    }();
    return noise;
}

} // namespace

Buffers::Buffers(Space dst, Space src, int64_t bits)
    : dstSpace_(dst), srcSpace_(src), bits_(bits), expected_(&Noise()[1], &Noise()[1] + BytesIn(dst))
{
    // Within UB, each side gets a half.
    expected_.resize(dst == src ? expected_.size() / 2 : expected_.size());
}

uint64_t Buffers::Source(int64_t offset) const
{
    uint64_t element = 0;
    std::memcpy(&element, &Noise().at(offset * bits_ / 8), DivideUp(bits_, 8));
    return bits_ == 4 ? element >> offset % 2 * 4 & 15 : element;
}

void Buffers::Expect(int64_t offset, uint64_t element, int64_t bits)
{
    bits = bits == 0 ? bits_ : bits;
    uint8_t& first = expected_.at(offset * bits / 8);
    if (bits == 4) {
        first = offset % 2 == 0 ? (first & 0xF0) | element : (first & 0x0F) | element << 4;
    } else {
        std::memcpy(&first, &element, bits / 8);
    }
}

void Buffers::Verify(uint32_t architecture, const std::function<void(void*, void*)>& copy) const
{
    const ScopedOptions options;
    options->check = false; // the buffers are filled behind the checker's back
    static const Gm<uint8_t> gm(kLargestBuffer);
    const size_t size = expected_.size();
    Bytes actual(size);
    auto body = [&] {
        const auto startOf = [](Space space) {
            return space == Space::GM ? gm.Data() : static_cast<uint8_t*>(PointerTo({space, 0}));
        };
        uint8_t* src = startOf(srcSpace_);
        uint8_t* dst = startOf(dstSpace_) + (dstSpace_ == srcSpace_ ? size : 0);
        std::memcpy(src, Noise().data(), BytesIn(srcSpace_));
        std::memcpy(dst, &Noise()[1], size);
        copy(dst, src);
        AscendC::PipeBarrier<PIPE_ALL>();
        std::memcpy(actual.data(), dst, size);
    };
    using Body = decltype(body);
    const KernelKind kind = IssuerOf(dstSpace_, srcSpace_) == CoreKind::Cube ? KernelKind::Cube : KernelKind::Vector;
    for (const InstructionSet set : AvailableInstructionSets()) {
        CAPTURE(std::string(NameOf(set)));
        options->instructionSet = set;
        detail::StageErased({kind, architecture, &body,
                             [](const void* staged) { (*static_cast<const Body*>(staged))(); },
                             [](void* /*staged*/) {}});
        const Outcome outcome = SubmitAndWait(1);
        REQUIRE(outcome.text == "");
        if (actual != expected_) {
            FAIL("the first wrong byte is ", std::ranges::mismatch(actual, expected_).in1 - actual.begin());
        }
    }
}

Trial::Trial(const TypedCopy& copy, std::mt19937& random)
    : Buffers(copy.dst.space, copy.src.space, copy.src.Bits()), dst(copy.dst), src(copy.src),
      batches(copy.batched ? 2 + random() % 2 : 1), copy_(copy), random_(random)
{
}

int64_t Trial::Pick(int64_t least, int64_t most, int64_t multiple)
{
    return RoundUp(least + static_cast<int64_t>(random_() % (most - least + 1)), multiple);
}

void Trial::Put(Side& side, int64_t rows, int64_t columns, int64_t pitchMultiple)
{
    PutDense(side, rows, columns);
    const int64_t pairs = side.Bits() == 4 || side.type == DataType::Fp8E8M0 ? 2 : 1;
    const int contiguous = side.pattern == Pattern::DN || side.pattern == Pattern::DNExt ? 0 : 1;
    for (const int axis : {0, 1}) {
        const int64_t unit = std::max({side.Unit(axis), pairs, axis == contiguous ? pitchMultiple : 1});
        side.place.origin[axis] = Pick(0, 1) * unit;
        side.place.frame[axis] = RoundUp(side.place.origin[axis] + side.place.shape[axis] + Pick(0, 3), unit);
    }
}

void Trial::PutDense(Side& side, int64_t rows, int64_t columns) const
{
    side.place = {{rows, columns}, {0, 0}, {rows, columns}, batches};
}

void Trial::ExpectCopied(int64_t rows, int64_t columns, int outerAxis)
{
    for (int64_t batch = 0; batch < batches; ++batch) {
        for (int64_t index = 0; index < rows * columns; ++index) {
            const int64_t row = outerAxis == 0 ? index / columns : index % rows;
            const int64_t column = outerAxis == 0 ? index % columns : index / rows;
            Expect(dst.At(batch, row, column), Source(src.At(batch, row, column)));
        }
    }
}

void Trial::ExpectFilledLines(int64_t lines, int64_t length, int lineAxis)
{
    for (int64_t line = 0; line < lines; ++line) {
        for (int64_t index = length; index < RoundUp(length, dst.C0()); ++index) {
            Expect(lineAxis == 0 ? dst.At(0, line, index) : dst.At(0, index, line), 0);
        }
    }
}

void Trial::Verify() const
{
    const auto describe = [](const Side& side) {
        const Place& place = side.place;
        return fmt::format("{} of {}, pattern {}: {} x ({}) at ({}) of ({})", NameOf(side.space), NameOf(side.type),
                           static_cast<int>(side.pattern), place.batches, fmt::join(place.shape, ","),
                           fmt::join(place.origin, ","), fmt::join(place.frame, ","));
    };
    INFO(describe(src), " -> ", describe(dst), " on ", copy_.architecture);
    Buffers::Verify(copy_.architecture, [&](void* to, void* from) { copy_.run(to, dst.place, from, src.place); });
}

void ForEachTrial(const std::vector<TypedCopy>& copies, const std::function<void(Trial&)>& test)
{
    REQUIRE(!copies.empty());
    std::mt19937 random(2);
    for (const TypedCopy& copy : copies) {
        for (int round = 0; round < 6; ++round) {
            Trial trial(copy, random);
            test(trial);
        }
    }
}

} // namespace fractile::test
