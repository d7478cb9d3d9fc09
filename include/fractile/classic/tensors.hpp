// The classic tensors: an address and an element type, with no layout.
#pragma once

#include <cstdint>

#include <fractile/classic/tensor_notes.hpp>
#include <fractile/classic/tensor_trait.hpp>
#include <fractile/classic/view.hpp>
#include <fractile/tensor/forward.hpp>

namespace fractile::classic {

template <class Element>
struct Pending;

struct PendingBits;

} // namespace fractile::classic

namespace AscendC {

template <class Element>
class LocalTensor {
public:
    using PrimType = PrimT<Element>;

    LocalTensor() = default;
    LocalTensor(TPosition position, uint32_t byteAddress, uint32_t elements)
        : view_(fractile::classic::ElementsAt<PrimType>(position, byteAddress, elements))
    {
    }
    explicit LocalTensor(const fractile::classic::View& view, const ShapeInfo* shape = nullptr)
        : view_(view.As<PrimType>()), shape_(shape)
    {
    }

    // A TensorTrait tells the position and the size.
    template <class Trait = Element, class = typename Trait::LiteLayoutType>
    explicit LocalTensor(uint32_t byteAddress)
        : LocalTensor(Trait::tPos, byteAddress, fractile::classic::SizeOfTrait<Trait>())
    {
    }

    // `dst = a + b` and its kin.
    void operator=(const fractile::classic::Pending<Element>& operation) const { operation.StoreIn(view_); }

    // `bits = a < b` and its kin.
    template <class Bits, std::enable_if_t<std::is_same_v<Bits, fractile::classic::PendingBits>, bool> = true>
    void operator=(const Bits& comparison) const
    {
        comparison.template StoreIn<PrimType>(view_);
    }

    LocalTensor operator[](uint32_t offset) const { return LocalTensor(view_.From(offset), shape_); }
    PrimType& operator()(uint32_t index) const
    {
        return fractile::classic::ReferToElement<PrimType>(view_.From(index));
    }
    PrimType GetValue(uint32_t index) const { return fractile::classic::ReadElement<PrimType>(view_.From(index)); }

    template <class Value = PrimType>
    void SetValue(uint32_t index, const Value& value) const
    {
        fractile::classic::WriteElement(view_.From(index), static_cast<PrimType>(value));
    }

    uint32_t GetSize() const { return static_cast<uint32_t>(view_.size); }
    void SetSize(uint32_t elements) { view_.size = elements; }
    uint32_t GetLength() const { return static_cast<uint32_t>(view_.BytesOf(view_.size)); }
    void SetBufferLen(uint32_t bytes) { view_.size = uint64_t{bytes} * 8 / view_.bits; }
    int32_t GetPosition() const { return static_cast<int32_t>(view_.position); }

    // `offset` counts the elements of `src`.
    template <class Other>
    void SetAddrWithOffset(const LocalTensor<Other>& src, uint32_t offset)
    {
        view_ = src.Untyped().From(offset).template As<PrimType>();
    }

    void SetShapeInfo(const ShapeInfo& shape) { shape_ = fractile::classic::Interned(shape); }
    ShapeInfo GetShapeInfo() const { return fractile::classic::NotedShape(shape_); }
    void SetUserTag(TTagType tag) { fractile::classic::NoteTag(view_, tag); }
    TTagType GetUserTag() const { return fractile::classic::NotedTag(view_); }

    // As on a device, the offset in the buffer. The intrinsics accept it cast to a pointer.
    uint64_t GetPhyAddr(uint32_t offset = 0) const { return view_.From(offset).address.offset; }

    template <class Other>
    LocalTensor<Other> ReinterpretCast() const
    {
        return LocalTensor<Other>(view_);
    }

    const fractile::classic::View& Untyped() const { return view_; }

private:
    fractile::classic::View view_ = fractile::classic::ElementsAt<PrimType>(TPosition::MAX, 0, 0);
    const ShapeInfo* shape_ = nullptr;
};

template <class Element>
class GlobalTensor {
public:
    using PrimType = PrimT<Element>;

    GlobalTensor() = default;
    explicit GlobalTensor(const fractile::classic::View& view, const ShapeInfo* shape = nullptr)
        : view_(view.As<PrimType>()), shape_(shape)
    {
    }

    void SetGlobalBuffer(PrimType* buffer, uint64_t elements = 0)
    {
        view_ = fractile::classic::ElementsAt<PrimType>(TPosition::GM, reinterpret_cast<uintptr_t>(buffer), elements);
    }

    GlobalTensor operator[](uint64_t offset) const { return GlobalTensor(view_.From(offset), shape_); }
    PrimType& operator()(uint64_t index) const
    {
        return fractile::classic::ReferToElement<PrimType>(view_.From(index));
    }
    PrimType GetValue(uint64_t index) const { return fractile::classic::ReadElement<PrimType>(view_.From(index)); }
    void SetValue(uint64_t index, PrimType value) const { fractile::classic::WriteElement(view_.From(index), value); }

    uint64_t GetSize() const { return view_.size; }
    PrimType* GetPhyAddr(uint64_t offset = 0) const
    {
        return reinterpret_cast<PrimType*>(view_.From(offset).address.offset);
    }

    template <class Other>
    GlobalTensor<Other> ReinterpretCast() const
    {
        return GlobalTensor<Other>(view_);
    }

    void SetShapeInfo(const ShapeInfo& shape) { shape_ = fractile::classic::Interned(shape); }
    ShapeInfo GetShapeInfo() const { return fractile::classic::NotedShape(shape_); }

    // No value depends on the cache.
    template <CacheRwMode use = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode /*mode*/)
    {
    }

    const fractile::classic::View& Untyped() const { return view_; }

private:
    fractile::classic::View view_ = fractile::classic::ElementsAt<PrimType>(TPosition::MAX, 0, 0);
    const ShapeInfo* shape_ = nullptr;
};

} // namespace AscendC
