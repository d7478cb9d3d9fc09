// The classic tensors: an address and an element type, with no layout.
#pragma once

#include <cstdint>

#include <fractile/classic/buffer_address.hpp>
#include <fractile/classic/tensor_notes.hpp>
#include <fractile/classic/tensor_trait.hpp>
#include <fractile/classic/view.hpp>
#include <fractile/tensor/forward.hpp>

namespace fractile::classic {

template <class Element>
struct Pending;

struct PendingBits;

// Both wait for all of the core's pipes. The second gives 0, or -1 if the file cannot be written.
FRACTILE_KEEP_CALL_SITE void PrintBlocks(const View& tensor, uint32_t count);
FRACTILE_KEEP_CALL_SITE int32_t SaveTensor(const View& tensor, const char* path);

} // namespace fractile::classic

namespace AscendC {

template <class Element>
class LocalTensor {
public:
    using PrimType = PrimT<Element>;

    LocalTensor() = default;
    LocalTensor(TPosition position, uint32_t byteAddress, uint32_t elements)
    {
        address_.logicPos = static_cast<uint8_t>(position);
        InitBuffer(byteAddress, elements);
    }
    explicit LocalTensor(const fractile::classic::View& view, const ShapeInfo* shape = nullptr)
        : address_(fractile::classic::PlaceOf(view)), shape_(shape)
    {
    }

    // A TensorTrait tells the position and the size.
    template <class Trait = Element, class Layout = typename Trait::LiteLayoutType>
    explicit LocalTensor(uint32_t byteAddress, const Layout& layout = {})
        : LocalTensor(Trait::tPos, byteAddress, fractile::classic::SizeOfLayout(layout))
    {
    }

    // `dst = a + b` and its kin.
    void operator=(const fractile::classic::Pending<Element>& operation) const { operation.StoreIn(Untyped()); }

    // `bits = a < b` and its kin.
    template <class Bits, std::enable_if_t<std::is_same_v<Bits, fractile::classic::PendingBits>, bool> = true>
    void operator=(const Bits& comparison) const
    {
        comparison.template StoreIn<PrimType>(Untyped());
    }

    LocalTensor operator[](uint32_t offset) const { return LocalTensor(From(offset), shape_); }
    PrimType& operator()(uint32_t index) const { return fractile::classic::ReferToElement<PrimType>(From(index)); }
    PrimType GetValue(uint32_t index) const { return fractile::classic::ReadElement<PrimType>(From(index)); }

    template <class Value = PrimType>
    void SetValue(uint32_t index, const Value& value) const
    {
        fractile::classic::WriteElement(From(index), static_cast<PrimType>(value));
    }

    uint32_t GetSize() const { return static_cast<uint32_t>(Untyped().size); }
    void SetSize(uint32_t elements) { SetBits(uint64_t{elements} * fractile::classic::kElementBits<PrimType>); }
    uint32_t GetLength() const { return static_cast<uint32_t>(address_.dataLen); }
    void SetBufferLen(uint32_t bytes) { SetBits(uint64_t{bytes} * 8); }
    int32_t GetPosition() const { return address_.logicPos; }

    void SetAddr(const TBuffAddr& address) { address_ = address; }

    // `offset` counts the elements of `src`.
    template <class Other>
    void SetAddrWithOffset(const LocalTensor<Other>& src, uint32_t offset)
    {
        address_ = src[offset].address_;
    }

    // Keeps the position.
    void InitBuffer(uint32_t byteAddress, uint32_t elements)
    {
        address_.bufferAddr = byteAddress;
        address_.oddNibble = false;
        address_.owner = 0;
        SetSize(elements);
    }

    void SetShapeInfo(const ShapeInfo& shape) { shape_ = fractile::classic::Interned(shape); }
    ShapeInfo GetShapeInfo() const { return fractile::classic::NotedShape(shape_); }
    void SetUserTag(TTagType tag) { fractile::classic::NoteTag(Untyped(), tag); }
    TTagType GetUserTag() const { return fractile::classic::NotedTag(Untyped()); }

    // As on a device, the offset in the buffer. The intrinsics accept it cast to a pointer.
    uint64_t GetPhyAddr(uint32_t offset = 0) const { return From(offset).address.offset; }

    template <class Other>
    LocalTensor<Other> ReinterpretCast() const
    {
        LocalTensor<Other> cast;
        cast.address_ = address_;
        return cast;
    }

    // The vendor has these in CPU debug builds only. `path` is a C string or a std::string.
    void Print() const { Print(GetSize()); }
    void Print(uint32_t count) const { fractile::classic::PrintBlocks(Untyped(), count); }

    template <class Path>
    int32_t ToFile(const Path& path) const
    {
        return fractile::classic::SaveTensor(Untyped(), &path[0]);
    }

    fractile::classic::View Untyped() const
    {
        return fractile::classic::ViewOfPlace(address_, fractile::classic::kElementBits<PrimType>,
                                              fractile::kDataTypeOf<PrimType>);
    }

    // Null unless SetShapeInfo was called.
    const ShapeInfo* ShapeIfNoted() const { return shape_; }

    TBuffAddr address_;

private:
    fractile::classic::View From(uint32_t element) const { return Untyped().From(element); }

    void SetBits(uint64_t bits)
    {
        address_.dataLen = (bits + 7) / 8;
        address_.oddLength = bits % 8 != 0;
        if (bits != 0) {
            address_.owner = fractile::classic::OwnerOfSizedTensor(Untyped().address, address_.dataLen);
        }
    }

    const ShapeInfo* shape_ = nullptr;
};

template <class Element>
class GlobalTensor {
public:
    using PrimType = PrimT<Element>;

    GlobalTensor() = default;
    explicit GlobalTensor(const fractile::classic::View& view, const ShapeInfo* shape = nullptr)
        : address_(reinterpret_cast<PrimType*>(view.address.offset)), bufferSize_(view.As<PrimType>().size),
          shape_(shape), isSet_(view.position != TPosition::MAX), oddNibble_(view.oddNibble),
          bypass_(view.address.bypass), owner_(view.address.owner)
    {
    }

    void SetGlobalBuffer(PrimType* buffer, uint64_t elements = 0)
    {
        address_ = buffer;
        bufferSize_ = elements;
        isSet_ = true;
        oddNibble_ = false;
        owner_ = 0;
        if (elements != 0) {
            const fractile::classic::View whole = Untyped();
            owner_ = fractile::classic::OwnerOfSizedTensor(whole.address, whole.BytesOf(elements));
        }
    }

    GlobalTensor operator[](uint64_t offset) const { return GlobalTensor(From(offset), shape_); }
    PrimType& operator()(uint64_t index) const { return fractile::classic::ReferToElement<PrimType>(From(index)); }
    PrimType GetValue(uint64_t index) const { return fractile::classic::ReadElement<PrimType>(From(index)); }
    void SetValue(uint64_t index, PrimType value) const { fractile::classic::WriteElement(From(index), value); }

    uint64_t GetSize() const { return bufferSize_; }
    PrimType* GetPhyAddr(uint64_t offset = 0) const { return reinterpret_cast<PrimType*>(From(offset).address.offset); }

    template <class Other>
    GlobalTensor<Other> ReinterpretCast() const
    {
        return GlobalTensor<Other>(Untyped());
    }

    void SetShapeInfo(const ShapeInfo& shape) { shape_ = fractile::classic::Interned(shape); }
    ShapeInfo GetShapeInfo() const { return fractile::classic::NotedShape(shape_); }
    const ShapeInfo* ShapeIfNoted() const { return shape_; }

    // No value depends on the cache, but estimated times do.
    template <CacheRwMode use = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode mode)
    {
        const int others = static_cast<int>(bypass_) & ~static_cast<int>(use);
        const int chosen = mode == CacheMode::CACHE_MODE_DISABLE ? static_cast<int>(use) : 0;
        bypass_ = static_cast<fractile::isa::L2Bypass>(others | chosen);
    }

    fractile::classic::View Untyped() const
    {
        const auto address = reinterpret_cast<uintptr_t>(address_);
        fractile::classic::View view = fractile::classic::ElementsAt<PrimType>(TPosition::GM, address, bufferSize_);
        // What operator[] makes of a tensor without memory is no real address either.
        view.position = isSet_ || address > fractile::detail::kLargestOffset ? TPosition::GM : TPosition::MAX;
        view.oddNibble = oddNibble_;
        view.address.bypass = bypass_;
        view.address.owner = owner_;
        return view;
    }

    PrimType* address_ = nullptr;
    uint64_t bufferSize_ = 0; // in elements

private:
    fractile::classic::View From(uint64_t element) const { return Untyped().From(element); }

    const ShapeInfo* shape_ = nullptr;
    bool isSet_ = false;
    bool oddNibble_ = false;
    fractile::isa::L2Bypass bypass_ = fractile::isa::L2Bypass::None;
    uint32_t owner_ = 0;
};

} // namespace AscendC
