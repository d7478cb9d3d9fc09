// Stands in for the vendor's header of this name. It has the signatures that the vendor publishes, the least behaviour
// that a test needs, and nothing that only Fractile offers. So the algebra must stand on these names alone.
#ifndef INCLUDE_TENSOR_API_TENSOR_H
#define INCLUDE_TENSOR_API_TENSOR_H

#include "layout.h"

namespace AscendC::Te {

enum class CacheMode : uint8_t { CACHE_MODE_NORMAL = 0, CACHE_MODE_DISABLE = 4 };

namespace Location {
struct GM {};
} // namespace Location

template <class T>
inline constexpr bool IsB4Type = false;
template <class Pointer>
using GetAttributeElementType = std::remove_pointer_t<Pointer>;
template <class T>
using GetMemLocation = Location::GM;

template <class Place, class Pointer>
struct HardwareMemPtr {
    using valueType = std::remove_pointer_t<Pointer>;
    __aicore__ Pointer Get() const { return raw; }
    __aicore__ valueType& operator[](int64_t index) const { return raw[index]; }
    Pointer raw;
};

template <class T>
inline constexpr bool IsHardwareMemPtrV = false;
template <class Place, class Pointer>
inline constexpr bool IsHardwareMemPtrV<HardwareMemPtr<Place, Pointer>> = true;

template <class Place, class T>
__aicore__ inline auto MakeMemPtr(uint64_t address)
{
    return HardwareMemPtr<Place, T*>{reinterpret_cast<T*>(address)}; // NOLINT(performance-no-int-to-ptr)
}

template <class Iterator>
class ViewEngine {
public:
    using iterator = Iterator;
    using valueType = typename Iterator::valueType;
    using elementType = valueType;
    using reference = valueType&;

    __aicore__ ViewEngine(Iterator begin = {}) : begin_(begin) {}
    __aicore__ const Iterator& Begin() const { return begin_; }
    __aicore__ void SetCacheMode(CacheMode mode) { mode_ = mode; }
    __aicore__ uint8_t GetCacheMode() const { return static_cast<uint8_t>(mode_); }

    __aicore__ ViewEngine operator+(int64_t elements) const
    {
        ViewEngine moved = *this;
        moved.begin_.raw += elements;
        return moved;
    }

private:
    Iterator begin_;
    CacheMode mode_ = CacheMode::CACHE_MODE_NORMAL;
};

template <class EngineType, class LayoutType>
class StandInTensor {
public:
    using engineType = EngineType;
    using iterator = typename EngineType::iterator;
    using layoutType = LayoutType;
    using valueType = typename EngineType::valueType;

    __aicore__ StandInTensor(const EngineType& engine, const LayoutType& layout) : engine_(engine), layout_(layout) {}
    __aicore__ const StandInTensor& Tensor() const { return *this; }
    __aicore__ const EngineType& Engine() const { return engine_; }
    __aicore__ const LayoutType& Layout() const { return layout_; }
    __aicore__ auto Data() const { return engine_.Begin(); }
    __aicore__ auto Shape() const { return layout_.Shape(); }
    __aicore__ void SetL2CacheHint(CacheMode mode) { engine_.SetCacheMode(mode); }

    template <class Coord>
    __aicore__ valueType& operator[](const Coord& coord) const
    {
        return Data()[layout_(coord)];
    }

    // Only the start moves.
    template <class Coord, class Info>
    __aicore__ StandInTensor Slice(const Coord& coord, const Info&) const
    {
        return {engine_ + layout_(coord), layout_};
    }

private:
    EngineType engine_;
    LayoutType layout_;
};

template <class Iterator, class... Args>
__aicore__ inline constexpr auto MakeTensor(const Iterator& iter, const Args&... args)
{
    static_assert((IsLayoutV<Args> && ...));
    return StandInTensor<ViewEngine<Iterator>, Args...>(iter, args...);
}

} // namespace AscendC::Te

#endif
