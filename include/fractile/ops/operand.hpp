// A tensor as plain data. Templates end here: the library turns operands into instructions.
#pragma once

#include <fractile/tensor/pointer.hpp>
#include <fractile/tensor/tensor.hpp>

namespace fractile {

// One mode of a layout: `count` groups of `inner` elements, which start `stride` elements apart.
struct Axis {
    int64_t inner = 1;
    int64_t count = 1;
    int64_t stride = 0;

    constexpr int64_t Extent() const { return inner * count; }
};

// An image has its height in `rows`, its width in `columns`, and N in `batches`.
struct Operand {
    const volatile void* data = nullptr;
    Space space = Space::GM;
    DataType type = DataType::Other;
    Pattern pattern = Pattern::None;
    bool batched = false;
    uint32_t elementBits = 0;
    Axis batches = {};
    Axis rows = {};
    Axis columns = {};
    Axis channels = {};
    bool isOfKernel = true; // false where Matmul describes a part of a classic tensor, whose shape the user never gave
    uint32_t owner = 0;     // the number of that classic tensor's buffer, for the check of extents
    isa::L2Bypass bypass = isa::L2Bypass::None;

    isa::Address Start() const { return {space, AddressOf(space, data).offset, 0, bypass, owner}; }
    constexpr int64_t BytesOf(int64_t elements) const { return elements * elementBits / 8; }
};

// What the type of a tensor tells.
struct TensorFacts {
    bool isTensor = false;
    Space space = Space::GM;
    DataType type = DataType::Other;
    uint32_t elementBits = 0;
    Pattern pattern = Pattern::None;
    bool batched = false;
    bool wellFormed = false; // the nesting and the static entries are those of the pattern
};

namespace detail {

template <class Tensor>
constexpr TensorFacts FactsOf()
{
    if constexpr (kIsTensor<Tensor>) {
        using Layout = typename Tensor::layoutType;
        using Element = typename Tensor::valueType;
        constexpr Pattern pattern = kPatternOf<Te::GetLayoutPattern<Layout>>;
        constexpr bool isImage = IsImagePattern(pattern) && kIsFlat<ShapeOf<Layout>> &&
                                 kSameNesting<ShapeOf<Layout>, StrideOf<Layout>> &&
                                 Layout::rank == (pattern == Pattern::NC1HWC0 ? 5 : 4);
        return {true,
                kSpaceOf<Te::GetMemLocation<Tensor>>,
                kDataTypeOf<Element>,
                BitsPerElement<Element>(),
                pattern,
                kIsBatched<Layout>,
                isImage || IsWellFormedMatrix<Layout>()};
    } else {
        return {};
    }
}

template <size_t Mode, class Shape, class Stride>
constexpr Axis AxisOf(const Shape& shape, const Stride& stride)
{
    using storage::At;
    if constexpr (kIsTuple<EntryType<Shape, Mode>>) {
        return {static_cast<int64_t>(At<0>(At<Mode>(shape))), static_cast<int64_t>(At<1>(At<Mode>(shape))),
                static_cast<int64_t>(At<1>(At<Mode>(stride)))};
    } else {
        return {1, static_cast<int64_t>(At<Mode>(shape)), static_cast<int64_t>(At<Mode>(stride))};
    }
}

} // namespace detail

// T may be any type: only a tensor has `isTensor` set.
template <class T>
inline constexpr TensorFacts kFactsOf = detail::FactsOf<T>();

// For a well-formed tensor.
template <class Tensor>
Operand OperandOf(const Tensor& tensor)
{
    using detail::AxisOf, detail::storage::At;
    constexpr TensorFacts facts = kFactsOf<Tensor>;
    const auto shape = tensor.Shape();
    const auto stride = tensor.Stride();
    Operand operand; // g++ would clear an initialised one with a slow string instruction
    operand.data = detail::RawPointer(tensor.Data());
    operand.space = facts.space;
    operand.type = facts.type;
    operand.pattern = facts.pattern;
    operand.batched = facts.batched;
    operand.elementBits = facts.elementBits;
    if constexpr (facts.space == Space::GM) {
        const bool bypasses =
            tensor.Engine().GetCacheMode() == static_cast<uint8_t>(AscendC::CacheMode::CACHE_MODE_DISABLE);
        operand.bypass = bypasses ? isa::L2Bypass::Both : isa::L2Bypass::None;
    }
    if constexpr (IsImagePattern(facts.pattern)) {
        constexpr bool channelsLast = facts.pattern == Pattern::NHWC;
        operand.batches = AxisOf<0>(shape, stride);
        operand.rows = AxisOf<(channelsLast ? 1 : 2)>(shape, stride);
        operand.columns = AxisOf<(channelsLast ? 2 : 3)>(shape, stride);
        operand.channels = AxisOf<(channelsLast ? 3 : 1)>(shape, stride);
        if constexpr (facts.pattern == Pattern::NC1HWC0) {
            operand.channels.inner = static_cast<int64_t>(At<4>(shape));
        }
    } else if constexpr (facts.batched) {
        operand.batches = AxisOf<0>(shape, stride);
        operand.rows = AxisOf<0>(At<1>(shape), At<1>(stride));
        operand.columns = AxisOf<1>(At<1>(shape), At<1>(stride));
    } else {
        operand.rows = AxisOf<0>(shape, stride);
        operand.columns = AxisOf<1>(shape, stride);
    }
    return operand;
}

} // namespace fractile
