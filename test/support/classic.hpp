// Runs one core of either architecture, with direct access to its buffers for comparing whole memories.
#pragma once

#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include <fractile/basic_api.hpp>

#include "support/device.hpp"

namespace fractile::test {

using Bytes = std::vector<uint8_t>;
using Body = std::function<void()>;

inline constexpr uint32_t kBothArchitectures[] = {2201, 3510};

// The classic calls take their architecture from the core, so one translation unit can test both.
inline Outcome RunOn(uint32_t architecture, KernelKind kind, const Body& body, int64_t blocks = 1,
                     detail::KernelTraits traits = {})
{
    detail::StageErased({kind, architecture, new Body(body),
                         [](const void* staged) {
                             (*static_cast<const Body*>(staged))();
                             ResetModes();
                         },
                         [](void* staged) { delete static_cast<Body*>(staged); }, traits});
    return SubmitAndWait(blocks);
}

// Runs `body` on one core of a mixed kernel.
inline void RunCleanInMix(uint32_t architecture, CoreKind core, const Body& body)
{
    REQUIRE(RunOn(architecture, KernelKind::MixOneVector, [&] { ActsAs(core) ? body() : void(); }).text == "");
}

inline void RunCleanOn(uint32_t architecture, KernelKind kind, const Body& body, int64_t blocks = 1)
{
    REQUIRE(RunOn(architecture, kind, body, blocks).text == "");
}

// The body must draw exactly one finding, of this kind and with this in its text.
inline void RequireFinding(uint32_t architecture, KernelKind core, FindingKind kind, const std::string& part,
                           const Body& body, Severity severity = Severity::Error)
{
    const Outcome outcome = RunOn(architecture, core, body);
    INFO("wanted: ", part, "\ngot: ", outcome.text);
    CHECK((outcome.findings.size() == 1 && outcome.Has(kind, part, severity)));
}

inline void RequireRefusal(uint32_t architecture, KernelKind core, const std::string& part, const Body& body)
{
    RequireFinding(architecture, core, FindingKind::Parameter, part, body);
}

// `body(false)` must draw that one finding, and its corrected twin `body(true)` none.
inline void RequireMended(uint32_t architecture, KernelKind core, FindingKind kind, const std::string& part,
                          const std::function<void(bool fixed)>& body, Severity severity = Severity::Error)
{
    const Body faulty = [&] { body(false); };
    RequireFinding(architecture, core, kind, part, faulty, severity);
    INFO("the corrected twin of: ", part);
    RunCleanOn(architecture, core, [&] { body(true); });
}

inline void RequireMended(uint32_t architecture, KernelKind core, const std::string& part,
                          const std::function<void(bool fixed)>& body)
{
    RequireMended(architecture, core, FindingKind::Parameter, part, body);
}

class Dice {
public:
    explicit Dice(uint32_t seed) : engine_(seed) {}

    int operator()(int least, int most) { return least + static_cast<int>(engine_() % (most - least + 1)); }

    Bytes Noise(size_t count)
    {
        Bytes bytes(count);
        for (size_t done = 0; done < count; done += sizeof(uint64_t)) {
            const uint64_t word = engine_();
            std::memcpy(&bytes[done], &word, std::min(sizeof word, count - done));
        }
        return bytes;
    }

    template <class Element>
    std::vector<Element> Numbers(size_t count, int least, int most)
    {
        std::vector<Element> values(count);
        for (Element& value : values) {
            value = static_cast<Element>((*this)(least, most));
        }
        return values;
    }

private:
    std::mt19937_64 engine_;
};

// Stores `values` from `offset` on in one of this core's buffers, where they count as written, and returns them.
template <class Element>
std::vector<Element> Plant(Space space, std::vector<Element> values, uint64_t offset = 0)
{
    const size_t bytes = values.size() * sizeof(Element);
    AscendC::PipeBarrier<PIPE_ALL>();
    std::memcpy(ScalarAccess("Plant", space, PointerTo({space, offset}), bytes, ScalarUse::Write), values.data(),
                bytes);
    AscendC::PipeBarrier<PIPE_ALL>();
    return values;
}

template <class Element = uint8_t>
std::vector<Element> Contents(Space space, size_t count, uint64_t offset = 0)
{
    AscendC::PipeBarrier<PIPE_ALL>();
    const auto* first = static_cast<const Element*>(PointerTo({space, offset}));
    return {first, first + count};
}

template <class Element>
AscendC::LocalTensor<Element> At(AscendC::TPosition position, uint32_t offset = 0)
{
    return {position, offset, 0};
}

template <class Element, class Stored>
AscendC::GlobalTensor<Element> Bound(const Gm<Stored>& memory)
{
    AscendC::GlobalTensor<Element> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<Element*>(memory.Data()));
    return tensor;
}

// Element `index` of an array of `bits`-wide ones.
inline uint64_t Peek(const Bytes& bytes, size_t index, uint32_t bits)
{
    if (bits == 4) {
        return bytes.at(index / 2) >> (index % 2 * 4) & 0xF;
    }
    uint64_t value = 0;
    std::memcpy(&value, &bytes.at(index * bits / 8), bits / 8);
    return value;
}

inline void Poke(Bytes& bytes, size_t index, uint32_t bits, uint64_t value)
{
    if (bits == 4) {
        uint8_t& pair = bytes.at(index / 2);
        pair = index % 2 == 0 ? (pair & 0xF0) | value : (pair & 0x0F) | value << 4;
    } else {
        std::memcpy(&bytes.at(index * bits / 8), &value, bits / 8);
    }
}

// Offsets of (row, column) in the dense fractal formats, in elements.
inline size_t Up(size_t value, size_t multiple) { return (value + multiple - 1) / multiple * multiple; }
inline size_t Nz(size_t row, size_t column, size_t rows, size_t c0)
{
    return column / c0 * Up(rows, 16) * c0 + row * c0 + column % c0;
}
inline size_t Zz(size_t row, size_t column, size_t columns, size_t c0)
{
    return row / 16 * Up(columns, c0) * 16 + column / c0 * 16 * c0 + row % 16 * c0 + column % c0;
}

} // namespace fractile::test
