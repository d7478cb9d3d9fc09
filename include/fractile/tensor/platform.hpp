// What views need to know about pointers and tensors, here and on the card.
#pragma once

#include <fractile/layout/slice.hpp>

#if FRACTILE_ON_CARD

namespace fractile::detail {

template <class T>
inline constexpr bool kIsFourBit = Te::IsB4Type<Te::GetAttributeElementType<T*>>;

template <class T>
FRACTILE_AICORE constexpr uint32_t BitsPerElement()
{
    return kIsFourBit<T> ? 4 : 8 * sizeof(T);
}

template <class T>
inline constexpr bool kIsMemPtr = Te::IsHardwareMemPtrV<T>;

template <class Engine, class Layout>
using VendorTensor = decltype(Te::MakeTensor(*static_cast<const typename Engine::iterator*>(nullptr),
                                             *static_cast<const Layout*>(nullptr)));

template <class Pointer>
FRACTILE_AICORE uint64_t BitsOfAddress(const Pointer& pointer)
{
    return reinterpret_cast<uint64_t>(pointer.Get());
}

// A cast would have to spell the address space. An address on chip is its offset in the buffer.
template <class T, class Engine>
FRACTILE_AICORE auto EngineAs(const Engine& engine)
{
    auto pointer = Te::MakeMemPtr<Te::GetMemLocation<Engine>, T>(detail::BitsOfAddress(engine.Begin()));
    Te::ViewEngine<decltype(pointer)> result(pointer);
    result.SetCacheMode(static_cast<Te::CacheMode>(engine.GetCacheMode()));
    return result;
}

template <class Pointer>
FRACTILE_AICORE void ReportSlice(const Pointer&, const SliceFault&)
{
}

} // namespace fractile::detail

#else

#include <fractile/tensor/engine.hpp>

namespace fractile::detail {

template <class Engine, class Layout>
using VendorTensor = std::conditional_t<std::is_same_v<Te::GetMemLocation<Engine>, Te::Location::GM>,
                                        AscendC::GlobalTensor<AscendC::TensorAttribute<Engine, Layout>>,
                                        AscendC::LocalTensor<AscendC::TensorAttribute<Engine, Layout>>>;

template <class Pointer>
uint64_t BitsOfAddress(const Pointer& pointer)
{
    return reinterpret_cast<uintptr_t>(detail::RawPointer(pointer));
}

// What was const stays so.
template <class T, class Engine>
auto EngineAs(const Engine& engine)
{
    using Element = std::conditional_t<std::is_const_v<typename Engine::elementType>, const T, T>;
    using Pointer = std::conditional_t<kIsMemPtr<typename Engine::iterator>,
                                       Te::HardwareMemPtr<Te::GetMemLocation<Engine>, Element*>, HostPointer<Element>>;
    return Te::ViewEngine<Pointer>(reinterpret_cast<Element*>(detail::RawPointer(engine.Begin())),
                                   engine.GetCacheMode());
}

[[gnu::cold, gnu::noinline]] inline void ReportSlice(const volatile void* start, SliceFault::Kind kind,
                                                     long long wanted, long long origin, long long limit)
{
    if (kind == SliceFault::PastEnd) {
        ReportStrayView(start, true, false,
                        "Slice asks for %lld elements from %lld on, along an extent of %lld, which the vendor's "
                        "library does not cut off; the origin must not lie past the end, nor the count be negative",
                        wanted, origin, limit);
    } else {
        ReportStrayView(start, false, true,
                        "Slice multiplies the origin %lld by the stride %lld, which wraps in the vendor's library, "
                        "since both have 32 bits; make one an int64_t",
                        origin, limit);
    }
}

template <class Pointer>
[[gnu::always_inline]] inline void ReportSlice([[maybe_unused]] const Pointer& start, const SliceFault& fault)
{
    const volatile void* address = nullptr;
    if constexpr (kIsMemPtr<Pointer>) {
        address = detail::RawPointer(start);
    }
    ReportSlice(address, fault.kind, fault.wanted, fault.origin, fault.limit);
}

} // namespace fractile::detail

#endif
