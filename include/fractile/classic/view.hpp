// A classic tensor without its C++ type: what the typed calls hand to the library.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/classic/position.hpp>
#include <fractile/numeric/forward.hpp>
#include <fractile/runtime/core.hpp>
#include <fractile/runtime/issue.hpp>

namespace fractile::classic {

template <class Element>
inline constexpr uint32_t kElementBits = BitsOf(kDataTypeOf<Element>) == 4 ? 4 : 8 * sizeof(Element);

inline constexpr uint8_t kNoBuffer = 0xFF;

struct View {
    isa::Address address = {};
    uint64_t size = 0; // in elements; it may overstate the buffer, so only accesses are checked
    uint32_t bits = 0; // of one element
    DataType type = DataType::Other;
    AscendC::TPosition position = AscendC::TPosition::MAX; // MAX until the tensor is given memory
    bool oddNibble = false;                                // it starts in the high half of its first byte
    uint8_t buffer = kNoBuffer;                            // the TPipe's number for the queue buffer that it lies in

    constexpr Space Where() const { return address.space; }
    constexpr uint64_t BytesOf(uint64_t elements) const { return (elements * bits + 7) / 8; }

    // For an optional argument. A tensor's Untyped() is a temporary, so the pointer lasts only for that call.
    constexpr const View* AsOptional() const { return this; }

    constexpr View From(uint64_t element) const
    {
        View rest = *this;
        const auto nibbles = static_cast<int64_t>(element * (bits / 4) + (oddNibble ? 1 : 0));
        rest.address = address + (nibbles >> 1);
        rest.oddNibble = (nibbles & 1) != 0;
        rest.size = element < size ? size - element : 0;
        return rest;
    }

    template <class Element>
    constexpr View As() const
    {
        View cast = *this;
        cast.bits = kElementBits<Element>;
        cast.type = kDataTypeOf<Element>;
        cast.size = size * bits / cast.bits;
        return cast;
    }
};

constexpr View BytesAt(AscendC::TPosition position, uint64_t offset, uint64_t bytes)
{
    return {{SpaceOf(position), offset}, bytes, 8, DataType::UInt8, position};
}

template <class Element>
constexpr View ElementsAt(AscendC::TPosition position, uint64_t offset, uint64_t size)
{
    return {{SpaceOf(position), offset}, size, kElementBits<Element>, kDataTypeOf<Element>, position};
}

// The isa::Address::owner for a tensor to which the kernel gives `bytes` from `start` on. A tensor that lies in a
// buffer keeps that buffer's.
FRACTILE_KEEP_CALL_SITE uint32_t OwnerOfSizedTensor(const isa::Address& start, uint64_t bytes);

// Where scalar code may touch the first element of `view`.
FRACTILE_KEEP_CALL_SITE void* TouchElement(const char* call, const View& view, ScalarUse use);

template <class Element>
Element ReadElement(const View& view)
{
    const void* place = TouchElement("GetValue", view, ScalarUse::Read);
    std::remove_cv_t<Element> value;
    __builtin_memcpy(static_cast<void*>(&value), place, sizeof value);
    if constexpr (kElementBits<Element> == 4) {
        value.bits = view.oddNibble ? value.bits >> 4 : value.bits & 0xF;
    }
    return value;
}

template <class Element>
void WriteElement(const View& view, const Element& value)
{
    void* place = TouchElement("SetValue", view, ScalarUse::Write);
    if constexpr (kElementBits<Element> == 4) {
        uint8_t& pair = *static_cast<uint8_t*>(place);
        pair = view.oddNibble ? (pair & 0x0F) | value.bits << 4 : (pair & 0xF0) | (value.bits & 0xF);
    } else {
        __builtin_memcpy(place, &value, sizeof value);
    }
}

template <class Element>
Element& ReferToElement(const View& view)
{
    static_assert(kElementBits<Element> != 4, "operator(): a 4-bit element has no address; use GetValue or SetValue");
    return *static_cast<Element*>(TouchElement("operator()", view, ScalarUse::Reference));
}

} // namespace fractile::classic
