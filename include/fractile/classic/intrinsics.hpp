// The raw instructions that kernels call in atoms of their own. They take pointers, or offsets cast to pointers.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/arch/target.hpp>
#include <fractile/classic/load_params.hpp>
#include <fractile/numeric.hpp>
#include <fractile/ops/vector.hpp>
#include <fractile/runtime/core.hpp>
#include <fractile/runtime/issue.hpp>

namespace fractile::classic {

FRACTILE_KEEP_CALL_SITE void LoadScales(const char* call, const isa::Address& dst, const isa::Address& src,
                                        const AscendC::LoadData2DMxParams& window);
FRACTILE_KEEP_CALL_SITE void FillL1(const void* dst, int64_t config, uint64_t value, uint8_t valueBytes);
FRACTILE_KEEP_CALL_SITE void CopyAligned(const void* dst, const void* src, uint32_t bytes, const isa::Repeat& lines,
                                         const isa::Padding& padding);
FRACTILE_KEEP_CALL_SITE void CopyUbToL1(const void* dst, const void* src, uint16_t count, uint16_t length,
                                        uint16_t srcGap, uint16_t dstGap);

template <uint32_t version>
void LoadScalesOn(const char* call, Space space, uint64_t dst, const void* src,
                  const AscendC::LoadData2DMxParams& window)
{
    static_assert(ArchitectureOf(version).BytesOf(Space::ScaleA) != 0,
                  "asc_copy_l12l0a_mx, asc_copy_l12l0b_mx: MX scales exist on 3510 only");
    LoadScales(call, AddressFromInteger(space, dst), AddressOf(Space::L1, src), window);
}

} // namespace fractile::classic

// `dst` is the address of the data tile in L0A or L0B, divided by 16.
template <uint32_t version = FRACTILE_TARGET_ARCH, class Scale>
void asc_copy_l12l0a_mx(uint64_t dst, Scale* src, uint16_t xStart, uint16_t yStart, uint8_t xStep, uint8_t yStep,
                        uint16_t srcStride, uint16_t dstStride)
{
    fractile::classic::LoadScalesOn<version>("asc_copy_l12l0a_mx", fractile::Space::ScaleA, dst, src,
                                             {xStart, yStart, xStep, yStep, srcStride, dstStride});
}

template <uint32_t version = FRACTILE_TARGET_ARCH, class Scale>
void asc_copy_l12l0b_mx(uint64_t dst, Scale* src, uint16_t xStart, uint16_t yStart, uint8_t xStep, uint8_t yStep,
                        uint16_t srcStride, uint16_t dstStride)
{
    fractile::classic::LoadScalesOn<version>("asc_copy_l12l0b_mx", fractile::Space::ScaleB, dst, src,
                                             {xStart, yStart, xStep, yStep, srcStride, dstStride});
}

// `config` has the repeats in bits 0-14, and the 32-byte blocks to fill and then skip in bits 16-30 and 32-46.
// An integer `value` is a 32-bit pattern, and any other number is a half.
template <class Element, class Value>
void create_cbuf_matrix(Element* dst, int64_t config, Value value)
{
    if constexpr (std::is_integral_v<Value>) {
        fractile::classic::FillL1(dst, config, static_cast<uint32_t>(value), sizeof(uint32_t));
    } else {
        using Filler = std::conditional_t<std::is_same_v<Value, bfloat16_t>, bfloat16_t, half>;
        fractile::classic::FillL1(dst, config, Filler(value).bits, sizeof(Filler));
    }
}

// Pitches run from start to start, and pads count elements. They hold the pad register if `constantPad`, and otherwise
// each line's first element.
template <class Element, class CacheHint>
void asc_copy_gm2ub_align(Element* dst, const Element* src, uint16_t count, uint32_t bytes, uint8_t leftPad,
                          uint8_t rightPad, bool constantPad, CacheHint /*hint*/, uint64_t srcPitch, uint32_t dstPitch)
{
    using Filler = fractile::isa::Padding::Filler;
    constexpr uint32_t size = sizeof(Element);
    fractile::classic::CopyAligned(dst, src, bytes, {count, dstPitch, static_cast<int64_t>(srcPitch)},
                                   {leftPad * size, rightPad * size, 0,
                                    constantPad ? Filler::Value : Filler::FirstElement, size,
                                    fractile::CurrentCore().copyPadValue});
}

template <class Element>
void asc_set_copy_pad_val(Element value)
{
    fractile::CurrentCore().copyPadValue = fractile::detail::ScalarBits(value);
    fractile::CurrentCore().hasCopyPadValue = true;
}

// The length and the gaps count 32 bytes.
template <uint32_t version = FRACTILE_TARGET_ARCH, class Dst, class Src>
void asc_copy_ub2l1(Dst* dst, Src* src, uint16_t count, uint16_t length, uint16_t srcGap, uint16_t dstGap)
{
    static_assert(fractile::ArchitectureOf(version).cube.storesToUb,
                  "asc_copy_ub2l1: the path from UB to L1 exists on 3510 only; go through GM");
    fractile::classic::CopyUbToL1(dst, src, count, length, srcGap, dstGap);
}
