// The element type of a classic tensor may be wrapped in a TensorTrait, which changes nothing that it does.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/classic/position.hpp>
#include <fractile/numeric/forward.hpp>

namespace fractile::classic {

struct NoLayout {};

template <class Layout>
constexpr uint32_t SizeOfLayout(const Layout& layout)
{
    static_assert(!std::is_same_v<Layout, NoLayout>,
                  "this TensorTrait has no layout to size a tensor by; give the position and the size as arguments");
    return static_cast<uint32_t>(layout.Size());
}

} // namespace fractile::classic

namespace AscendC {

template <class Element, TPosition position = TPosition::GM, class Layout = fractile::classic::NoLayout>
struct TensorTrait {
    using LiteType = Element;
    using LiteLayoutType = Layout;
    static constexpr TPosition tPos = position;

    constexpr TensorTrait(const Layout& layout = {}) : layout_(layout) {}

    constexpr Layout& GetLayout() { return layout_; }
    constexpr const Layout& GetLayout() const { return layout_; }
    constexpr void SetLayout(const Layout& layout) { layout_ = layout; }
    constexpr auto GetShape() const { return layout_.Shape(); }
    constexpr auto GetStride() const { return layout_.Stride(); }

private:
    Layout layout_;
};

template <class Element, TPosition position, class Layout>
constexpr TensorTrait<Element, position, Layout> MakeTensorTrait(const Layout& layout)
{
    return {layout};
}

template <class Type>
struct is_tensorTrait : std::false_type {
    using Element = Type;
};
template <class Type, TPosition position, class Layout>
struct is_tensorTrait<TensorTrait<Type, position, Layout>> : std::true_type {
    using Element = Type;
};

// The elements themselves. A scalar argument of this type takes no part in deduction, so a literal 0 or 0.5f fits any
// tensor.
template <class Element>
using PrimT = typename is_tensorTrait<Element>::Element;

} // namespace AscendC

template <class Element, AscendC::TPosition position, class Layout>
inline constexpr fractile::DataType fractile::detail::kPlainDataType<AscendC::TensorTrait<Element, position, Layout>> =
    kDataTypeOf<Element>;
