// The tables of load and store modes. Every loop has a fixed length and no branch, so that it becomes SIMD code.
#include "device/units/vector/registers/distributions.hpp"

#include <array>
#include <cstring>

#include <fractile/arch/hardware.hpp>
#include <fractile/isa/registers.hpp>

namespace fractile::units {
namespace {

using isa::kRegisterBytes;
using isa::LoadDist;
using isa::StoreDist;

template <class Element>
Element ElementAt(const uint8_t* bytes, size_t index)
{
    Element element;
    std::memcpy(&element, bytes + index * sizeof element, sizeof element);
    return element;
}

template <class Element>
void SetElement(uint8_t* bytes, size_t index, Element element)
{
    std::memcpy(bytes + index * sizeof element, &element, sizeof element);
}

// Extends each element with zeros, or keeps its low part. Times `kFactor`, the zeros become a copy.
template <class To, class From, size_t kCount, To kFactor = 1>
void ResizeElements(uint8_t* __restrict to, const uint8_t* __restrict from)
{
    for (size_t index = 0; index < kCount; ++index) {
        SetElement<To>(to, index, static_cast<To>(ElementAt<From>(from, index)) * kFactor);
    }
}

template <class Element, size_t kCopies>
void RepeatElements(uint8_t* __restrict to, const uint8_t* __restrict from)
{
    for (size_t index = 0; index < kRegisterBytes / sizeof(Element) / kCopies; ++index) {
        const auto element = ElementAt<Element>(from, index);
        for (size_t copy = 0; copy < kCopies; ++copy) {
            SetElement(to, index * kCopies + copy, element);
        }
    }
}

template <class Element>
constexpr LoadMode kBroadcast = {sizeof(Element), sizeof(Element),
                                 RepeatElements<Element, kRegisterBytes / sizeof(Element)>};

template <class Element, size_t kBytes = kRegisterBytes / kLineBytes * sizeof(Element)>
constexpr LoadMode kElementsToBlocks = {kBytes, kBytes, RepeatElements<Element, kLineBytes / sizeof(Element)>};

template <class To, class From, To kFactor = 1, size_t kCount = kRegisterBytes / sizeof(To)>
constexpr LoadMode kResizing = {kCount * sizeof(From), kLineBytes, ResizeElements<To, From, kCount, kFactor>};

constexpr auto kLoadModes = [] {
    using Block = std::array<uint8_t, kLineBytes>;
    std::array<LoadMode, static_cast<size_t>(LoadDist::DIST_UNPACK4_B8) + 1> modes = {};
    const auto row = [&](LoadDist dist, LoadMode mode) { modes[static_cast<size_t>(dist)] = mode; };
    row(LoadDist::DIST_NORM, kResizing<uint8_t, uint8_t>);
    row(LoadDist::DIST_BRC_B8, kBroadcast<uint8_t>);
    row(LoadDist::DIST_BRC_B16, kBroadcast<uint16_t>);
    row(LoadDist::DIST_BRC_B32, kBroadcast<uint32_t>);
    row(LoadDist::DIST_BLK, kBroadcast<Block>);
    row(LoadDist::DIST_E2B_B16, kElementsToBlocks<uint16_t>);
    row(LoadDist::DIST_E2B_B32, kElementsToBlocks<uint32_t>);
    row(LoadDist::DIST_US_B8, kResizing<uint16_t, uint8_t, 0x101>);
    row(LoadDist::DIST_US_B16, kResizing<uint32_t, uint16_t, 0x10001>);
    row(LoadDist::DIST_DS_B8, kResizing<uint8_t, uint16_t>);
    row(LoadDist::DIST_DS_B16, kResizing<uint16_t, uint32_t>);
    row(LoadDist::DIST_UNPACK_B8, kResizing<uint16_t, uint8_t>);
    row(LoadDist::DIST_UNPACK_B16, kResizing<uint32_t, uint16_t>);
    row(LoadDist::DIST_UNPACK_B32, kResizing<uint64_t, uint32_t>);
    row(LoadDist::DIST_UNPACK4_B8, kResizing<uint32_t, uint8_t>);
    return modes;
}();

template <class Kept, class Lane>
constexpr StoreMode kPacking = {sizeof(Lane), sizeof(Kept), false,
                                ResizeElements<Kept, Lane, kRegisterBytes / sizeof(Lane)>};

template <class Element>
void DealOutElements(uint8_t* __restrict even, uint8_t* __restrict odd, const uint8_t* __restrict from)
{
    for (size_t index = 0; index < kRegisterBytes / sizeof(Element); ++index) {
        SetElement(even, index, ElementAt<Element>(from, 2 * index));
        SetElement(odd, index, ElementAt<Element>(from, 2 * index + 1));
    }
}

template <class Element>
void AlternateElements(uint8_t* __restrict to, const uint8_t* __restrict even, const uint8_t* __restrict odd)
{
    for (size_t index = 0; index < kRegisterBytes / sizeof(Element); ++index) {
        SetElement(to, 2 * index, ElementAt<Element>(even, index));
        SetElement(to, 2 * index + 1, ElementAt<Element>(odd, index));
    }
}

} // namespace

const LoadMode& ModeOf(LoadDist dist) { return kLoadModes[static_cast<size_t>(dist)]; }

StoreMode ModeOf(StoreDist dist, uint32_t elementBytes)
{
    switch (dist) {
    case StoreDist::DIST_NORM_B8: return {1, 1, false, nullptr};
    case StoreDist::DIST_NORM_B16: return {2, 2, false, nullptr};
    case StoreDist::DIST_NORM_B32: return {4, 4, false, nullptr};
    case StoreDist::DIST_FIRST_ELEMENT_B8: return {1, 1, true, nullptr};
    case StoreDist::DIST_FIRST_ELEMENT_B16: return {2, 2, true, nullptr};
    case StoreDist::DIST_FIRST_ELEMENT_B32: return {4, 4, true, nullptr};
    case StoreDist::DIST_PACK_B16: return kPacking<uint8_t, uint16_t>;
    case StoreDist::DIST_PACK_B32: return kPacking<uint16_t, uint32_t>;
    case StoreDist::DIST_PACK_B64: return kPacking<uint32_t, uint64_t>;
    case StoreDist::DIST_PACK4_B32: return kPacking<uint8_t, uint32_t>;
    default: return {elementBytes, elementBytes, false, nullptr};
    }
}

void DealOut(uint8_t* even, uint8_t* odd, const uint8_t* from, uint32_t elementBytes)
{
    constexpr std::array byWidth = {DealOutElements<uint8_t>, DealOutElements<uint16_t>, DealOutElements<uint32_t>};
    byWidth[elementBytes / 2](even, odd, from);
}

void Alternate(uint8_t* to, const uint8_t* even, const uint8_t* odd, uint32_t elementBytes)
{
    constexpr std::array byWidth = {AlternateElements<uint8_t>, AlternateElements<uint16_t>,
                                    AlternateElements<uint32_t>};
    byWidth[elementBytes / 2](to, even, odd);
}

} // namespace fractile::units
