// Runs cube operations in a real kernel, on buffers whose bytes the test gives and gets back.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <random>

#include <fractile/tensor_api.hpp>

#include "support/instructions.hpp"

namespace fractile::test {

using Image = std::vector<uint8_t>;

inline Image Noise(size_t bytes, uint32_t seed)
{
    Image image(bytes);
    uint32_t state = seed;
    for (size_t at = 0; at + sizeof state <= bytes; at += sizeof state) {
        state = state * 1664525 + 1013904223;
        std::memcpy(image.data() + at, &state, sizeof state);
    }
    return image;
}

template <class Value>
void Store(Image& image, int64_t index, Value value)
{
    std::memcpy(&image.at((index + 1) * sizeof value - 1) + 1 - sizeof value, &value, sizeof value);
}

template <class Value>
Value Load(const Image& image, int64_t index)
{
    Value value;
    std::memcpy(&value, &image.at((index + 1) * sizeof value - 1) + 1 - sizeof value, sizeof value);
    return value;
}

// The first bytes of each memory. UB is that of vector core 0.
struct Memories {
    std::map<Space, Image> images;
    Image secondUb;

    Image& operator[](Space space) { return images[space]; }
};

// A tensor that starts `offset` bytes into a memory. In GM the offset is an address.
template <class Where, class Element, class PatternTag, class C0 = Element, class... Extents>
auto TensorAt(uint64_t offset, Extents... extents)
{
    return Te::MakeTensor(Te::MakeMemPtr<Where, Element>(offset),
                          Te::MakeFrameLayout<PatternTag, C0>(static_cast<int64_t>(extents)...));
}

template <class Element, class... Extents>
auto AccumulatorAt(uint64_t offset, Extents... extents)
{
    return TensorAt<Te::Location::L0C, Element, Te::NZLayoutPtn, Te::_16>(offset, extents...);
}

template <const auto& kTrait>
struct HolderOf {
    using TraitType = std::remove_cvref_t<decltype(kTrait)>;
    static constexpr const TraitType value = kTrait;
};

// It gets the address of the image of GM.
using CubeBody = std::function<void(uint64_t gm)>;

inline namespace FRACTILE_ARCH_NAMESPACE {

// `body` runs on the cube core and on both vector cores, where it must do nothing.
inline Outcome RunOn(Memories& memories, const CubeBody& body)
{
    struct Mirror {
        Space space;
        int64_t subBlock;
        Image& image;
        std::unique_ptr<Gm<uint8_t>> gm = std::make_unique<Gm<uint8_t>>(image);
    };
    std::vector<Mirror> mirrors;
    uint64_t gm = 0;
    for (auto& [space, image] : memories.images) {
        mirrors.push_back({space, 0, image});
        gm = space == Space::GM ? InGm(mirrors.back().gm->Data()).offset : gm;
    }
    if (!memories.secondUb.empty()) {
        mirrors.push_back({Space::UB, 1, memories.secondUb});
    }
    const auto exchange = [&](bool inwards) {
        for (const Mirror& mirror : mirrors) {
            const bool owned = (mirror.space == Space::UB) == (CurrentCore().kind == CoreKind::Vector) &&
                               mirror.subBlock == CurrentCore().subBlock;
            if (owned && mirror.space != Space::GM) {
                const isa::Address outside = InGm(mirror.gm->Data());
                const isa::Address inside = {mirror.space, 0};
                Move(inwards ? inside : outside, inwards ? outside : inside, mirror.image.size());
            }
        }
    };
    Outcome outcome = Run(KernelKind::MixTwoVectors, 1, [&] {
        exchange(true);
        AscendC::SyncAll<false>();
        body(gm);
        AscendC::SyncAll<false>();
        exchange(false);
    });
    for (const Mirror& mirror : mirrors) {
        std::memcpy(mirror.image.data(), mirror.gm->Data(), mirror.image.size());
    }
    return outcome;
}

// On each instruction set, `body` must turn `before` into `expected`, every byte of it, and draw no finding.
inline void ExpectChange(const Memories& before, const Memories& expected, const CubeBody& body)
{
    const auto firstDifference = [](const Image& got, const Image& wanted) {
        return got == wanted ? -1 : std::ranges::mismatch(got, wanted).in1 - got.begin();
    };
    const ScopedOptions options;
    for (const InstructionSet set : AvailableInstructionSets()) {
        options->instructionSet = set;
        Memories after = before;
        REQUIRE(RunOn(after, body).text == "");
        for (const auto& entry : expected.images) {
            INFO(std::string(NameOf(set)), ", ", std::string(NameOf(entry.first)));
            REQUIRE(firstDifference(after[entry.first], entry.second) == -1);
        }
        REQUIRE(firstDifference(after.secondUb, expected.secondUb) == -1);
    }
}

// The one finding that `body` draws from buffers that are all written.
inline Finding FindingOf(const CubeBody& body)
{
    Memories memories;
    for (const Space space : {Space::GM, Space::L1, Space::L0A, Space::L0B, Space::L0C}) {
        memories[space] = Image(65536);
    }
    for (const Space space : {Space::Bias, Space::ScaleA, Space::ScaleB}) {
        memories[space] = Image(kTarget.BytesOf(space));
    }
    const Outcome outcome = RunOn(memories, body);
    INFO(outcome.text);
    REQUIRE(outcome.findings.size() == 1);
    return outcome.findings.front();
}

inline std::string ParameterError(const CubeBody& body)
{
    const Finding finding = FindingOf(body);
    CHECK(finding.kind == FindingKind::Parameter);
    CHECK(finding.severity == Severity::Error);
    return finding.text;
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::test
