// Tuples, layouts and tilers as text, without static marks. Whoever has a stream has included <ostream> already.
#pragma once

#include <iosfwd>

#include <fractile/algebra/engine/conditions.hpp>
#include <fractile/algebra/operand.hpp>

namespace fractile::algebra {

constexpr const char* NameOf(LayoutOp operation)
{
    constexpr const char* kNames[] = {
        "Flatten",       "Coalesce",      "Filter",         "RightInverse",      "LeftInverse",     "Complement",
        "Composition",   "LogicalDivide", "ZippedDivide",   "TiledDivide",       "FlatDivide",      "LogicalProduct",
        "ZippedProduct", "TiledProduct",  "BlockedProduct", "RakedProduct",      "FlatProduct",     "Coalesce",
        "Filter",        "TileToShape",   "Upcast",         "Downcast",          "MaxCommonLayout", "DomainDistribute",
        "FilterZeros",   "Nullspace",     "MakeLayoutLike", "MakeOrderedLayout", "MaxAlignment",    "Idx2Crd",
        "Idx2Crd"};
    static_assert(sizeof kNames / sizeof *kNames == static_cast<size_t>(LayoutOp::Offset2Crd) + 1);
    return kNames[static_cast<int>(operation)];
}

// A tuple with a layout in it is written as a by-mode tiler.
template <class T>
inline constexpr bool kHoldsLayout = detail::LayoutParts<T>::isLayout;
template <class... Ts>
inline constexpr bool kHoldsLayout<Std::tuple<Ts...>> = (kHoldsLayout<Ts> || ...);

template <class T>
inline constexpr bool kIsPrintable = kIsTiler<T> || detail::kIsMark<T>;
template <class... Ts>
inline constexpr bool kIsPrintable<Std::tuple<Ts...>> = sizeof...(Ts) != 0 && (kIsPrintable<Ts> && ...);

template <class Sink>
void WriteNumbers(Sink& sink, const Node* node, Number Node::*number)
{
    if (node->kind == Kind::Leaf) {
        sink << static_cast<long long>(node->*number);
        return;
    }
    for (const Node* mode = node + 1; mode != Next(node); mode = Next(mode)) {
        sink << (mode == node + 1 ? "(" : ",");
        WriteNumbers(sink, mode, number);
    }
    sink << ")";
}

template <class Sink>
void Write(Sink& sink, const Node* node)
{
    if (node->kind != Kind::ByMode) {
        WriteNumbers(sink, node, &Node::extent);
        sink << ":";
        WriteNumbers(sink, node, &Node::stride);
        return;
    }
    for (const Node* entry = node + 1; entry != Next(node); entry = Next(entry)) {
        sink << (entry == node + 1 ? "[" : ",");
        Write(sink, entry);
    }
    sink << "]";
}

// The extents alone, which is how a tree holds a coordinate.
struct Extents {
    const Node* node;
};

template <class Sink>
void Write(Sink& sink, const Extents& extents)
{
    WriteNumbers(sink, extents.node, &Node::extent);
}

template <class Sink, int Axis, class Integer>
void Write(Sink& sink, const Along<Axis, Integer>& stride)
{
    sink << static_cast<long long>(stride.step);
    sink << "@";
    sink << static_cast<long long>(Axis - 1);
}

template <size_t First = 0, class Sink, class T>
void Write(Sink& sink, [[maybe_unused]] const T& value)
{
    if constexpr (detail::LayoutParts<T>::isLayout) {
        algebra::Write(sink, value.Shape());
        sink << ":";
        algebra::Write(sink, value.Stride());
    } else if constexpr (detail::kIsMark<T>) {
        sink << "_";
    } else if constexpr (!detail::kIsTuple<T>) {
        sink << static_cast<std::conditional_t<std::is_signed_v<T>, long long, unsigned long long>>(value);
    } else if constexpr (First == detail::kRankOf<T>) {
        sink << (kHoldsLayout<T> ? "]" : ")");
    } else {
        sink << (First != 0 ? "," : kHoldsLayout<T> ? "[" : "(");
        algebra::Write(sink, detail::At<First>(value));
        algebra::Write<First + 1>(sink, value);
    }
}

// Text for a message. What does not fit ends in "...".
class ShortText {
public:
    template <class T>
    explicit ShortText(const T& value)
    {
        algebra::Write(*this, value);
    }

    const char* Get() const { return text_; }

    void operator<<(const char* text) { Append("%s", text); }
    void operator<<(long long number) { Append("%lld", number); }
    void operator<<(unsigned long long number) { Append("%llu", number); }

private:
    template <class T>
    void Append(const char* format, T value)
    {
        if (length_ < kRoom) {
            length_ += std::snprintf(text_ + length_, kRoom + 1 - length_, format, value);
        } else {
            std::snprintf(text_ + kRoom, sizeof "...", "...");
        }
    }

    static constexpr int kRoom = 400;
    char text_[kRoom + sizeof "..."] = {};
    int length_ = 0;
};

// `b` is empty for a unary operation.
[[noreturn]] inline void RefuseCall(const char* call, const char* a, const char* b, const Fault& fault)
{
    struct Wording {
        const char* first;
        const char* second;
        const char* rule;
    };
#define FRACTILE_WORDING(name, first, second, rule) {#first, #second, rule},
    static constexpr Wording kWordings[] = {FRACTILE_ALGEBRA_CONDITIONS(FRACTILE_WORDING)};
#undef FRACTILE_WORDING
    const Wording& wording = kWordings[static_cast<int>(fault.condition) - 1];
    detail::Refuse("%s(%s%s%s): %s (%s = %lld, %s = %lld)%s", call, a, *b != 0 ? ", " : "", b, wording.rule,
                   wording.first, detail::Printable(fault.first), wording.second, detail::Printable(fault.second),
                   fault.unmerged ? FRACTILE_ALGEBRA_UNMERGED : "");
}

template <class A, class B>
[[noreturn, gnu::cold, gnu::noinline]] void RefuseTyped(LayoutOp operation, A a, B b, Fault fault)
{
    if constexpr (std::is_same_v<B, Nothing>) {
        RefuseCall(NameOf(operation), ShortText(a).Get(), "", fault);
    } else if constexpr (kIsIndex<B>) {
        const ShortText index(b.value);
        RefuseCall(NameOf(operation), index.Get(),
                   (operation == LayoutOp::Idx2Crd ? ShortText(a.Shape()) : ShortText(a)).Get(), fault);
    } else {
        RefuseCall(NameOf(operation), ShortText(a).Get(), ShortText(b).Get(), fault);
    }
}

} // namespace fractile::algebra

namespace AscendC::Std {

template <class Traits, class... Ts, enable_if_t<fractile::algebra::kIsPrintable<tuple<Ts...>>, int> = 0>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, const tuple<Ts...>& entries)
{
    fractile::algebra::Write(stream, entries);
    return stream;
}

} // namespace AscendC::Std

namespace AscendC::Te {

template <class Traits, class ShapeType, class StrideType, class Info>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const Layout<ShapeType, StrideType, Info>& layout)
{
    fractile::algebra::Write(stream, layout);
    return stream;
}

} // namespace AscendC::Te
