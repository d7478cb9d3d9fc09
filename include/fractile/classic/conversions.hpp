// The same memory as a tensor of the other API. Nothing is copied. The classic types come with kernel_operator.h.
#pragma once

#include <fractile/runtime/issue.hpp>
#include <fractile/tensor/pointer.hpp>
#include <fractile/tensor/tensor.hpp>

namespace fractile::classic {

struct View;

// The elements that a layout spans. With a negative stride some lie before the start, which no classic tensor allows.
struct Reach {
    uint64_t elements = 0;
    bool goesBack = false;
};

template <class LayoutType>
Reach ReachOf(const LayoutType& layout)
{
    if (layout.Size() == 0) {
        return {};
    }
    const auto elements = static_cast<uint64_t>(Te::Cosize(layout));
    const auto last = static_cast<int64_t>(layout.Size()) - 1;
    return {elements, Te::IsLayoutV<LayoutType> && static_cast<uint64_t>(layout(last)) != elements - 1};
}

// From a pointer into `space` on.
FRACTILE_KEEP_CALL_SITE View ViewOfElements(Space space, const volatile void* start, Reach reach, uint32_t bits,
                                            DataType type);

// A `parameter` error unless the tensor lies in `space`, and reaches that far or has no stated size.
FRACTILE_KEEP_CALL_SITE void* StartOfElements(const View& tensor, Space space, Reach reach);

template <template <class> class Classic, class TensorType>
auto AsClassic(const TensorType& tensor)
{
    using Element = typename TensorType::valueType;
    static_assert(Te::IsLayoutV<typename TensorType::layoutType>,
                  "ToLocalTensor, ToGlobalTensor: the layout must be plain, since classic calls know no swizzle");
    return Classic<Element>(ViewOfElements(kSpaceOf<Te::GetMemLocation<TensorType>>, detail::RawPointer(tensor.Data()),
                                           classic::ReachOf(tensor.Layout()), detail::BitsPerElement<Element>(),
                                           kDataTypeOf<Element>));
}

template <class LocationTag, class Classic, class... Parts>
auto WithLayout(const Classic& tensor, const Parts&... layout)
{
    using Element = typename Classic::PrimType;
    if constexpr (sizeof...(Parts) == 0) {
        return classic::WithLayout<LocationTag>(tensor, Te::MakeShape(static_cast<int64_t>(tensor.GetSize())));
    } else {
        const auto whole = Te::MakeTensor(Te::HardwareMemPtr<LocationTag, Element*>(), layout...).Layout();
        void* start = StartOfElements(tensor.Untyped(), kSpaceOf<LocationTag>, classic::ReachOf(whole));
        return Te::MakeTensor(Te::MakeMemPtr<LocationTag>(static_cast<Element*>(start)), whole);
    }
}

} // namespace fractile::classic

namespace AscendC::Te {

// From the tile's first element to its last in memory, with whatever lies between them.
template <class TensorType, fractile::algebra::IfTensor<TensorType> = 0>
FRACTILE_ONLY auto ToLocalTensor(const TensorType& tensor)
{
    constexpr fractile::Space space = fractile::kSpaceOf<GetMemLocation<TensorType>>;
    if constexpr (space != fractile::Space::GM && space <= fractile::Space::FixBuffer) {
        return fractile::classic::AsClassic<AscendC::LocalTensor>(tensor);
    } else {
        static_assert(fractile::detail::kNever<TensorType>,
                      "ToLocalTensor: the tensor must lie in UB, L1, L0A, L0B, L0C, BIAS or FIXBUF; for GM call "
                      "ToGlobalTensor");
        return tensor;
    }
}

template <class TensorType, fractile::algebra::IfTensor<TensorType> = 0>
FRACTILE_ONLY auto ToGlobalTensor(const TensorType& tensor)
{
    if constexpr (Std::is_same_v<GetMemLocation<TensorType>, Location::GM>) {
        return fractile::classic::AsClassic<AscendC::GlobalTensor>(tensor);
    } else {
        static_assert(fractile::detail::kNever<TensorType>,
                      "ToGlobalTensor: the tensor must lie in GM; on the chip call ToLocalTensor");
        return tensor;
    }
}

// After the tensor comes what MakeTensor takes after its pointer, or nothing for one mode of GetSize() elements.
template <class LocationTag = Location::UB, class Element, class... Parts>
FRACTILE_ONLY auto ToTensor(const AscendC::LocalTensor<Element>& tensor, const Parts&... layout)
{
    return fractile::classic::WithLayout<LocationTag>(tensor, layout...);
}

template <class Element, class... Parts>
FRACTILE_ONLY auto ToTensor(const AscendC::GlobalTensor<Element>& tensor, const Parts&... layout)
{
    return fractile::classic::WithLayout<Location::GM>(tensor, layout...);
}

} // namespace AscendC::Te
