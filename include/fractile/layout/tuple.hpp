// Std::tuple. A tuple of static values, however nested, is an empty type.
#pragma once

#include <fractile/layout/type_traits.hpp>

namespace AscendC::Std {
template <class... Ts>
class tuple;
} // namespace AscendC::Std

// A namespace of their own keeps argument-dependent lookup from a tuple out of fractile::detail.
namespace fractile::detail::storage {

template <class T>
constexpr bool IsStateless()
{
    if constexpr (__is_empty(T)) {
        return __is_trivially_constructible(T);
    } else {
        return false;
    }
}

// The standard's traits cost more to compile than a tuple does. A nested tuple is not even instantiated.
template <class T>
inline constexpr bool kIsStateless = IsStateless<T>();
template <size_t Value>
inline constexpr bool kIsStateless<Std::Int<Value>> = true;
template <class... Ts>
inline constexpr bool kIsStateless<Std::tuple<Ts...>> = (kIsStateless<Ts> && ...);

template <size_t Index, class T, bool Stateless = kIsStateless<T>>
struct Entry {
    constexpr Entry() = default;
    template <class Value>
    constexpr Entry(int, Value&& initial) : value(static_cast<Value&&>(initial))
    {
    }

    T value{};
};

// Two empty members of one type would need two addresses, so none is kept.
template <size_t Index, class T>
struct Entry<Index, T, true> {
    constexpr Entry() = default;
    template <class Value>
    constexpr Entry(int, Value&&)
    {
    }

    static inline T value{};
};

template <size_t Index, class T>
struct Entry<Index, T&, false> {
    constexpr Entry(int, T& referred) : value(referred) {}
    constexpr Entry(const Entry&) = default;
    constexpr Entry& operator=(const Entry& other) // NOLINT(bugprone-unhandled-self-assignment)
    {
        value = other.value;
        return *this;
    }

    T& value;
};

template <size_t Index, class T, bool Stateless>
constexpr T& At(Entry<Index, T, Stateless>& entry)
{
    return entry.value;
}

template <size_t Index, class T, bool Stateless>
constexpr const T& At(const Entry<Index, T, Stateless>& entry)
{
    return entry.value;
}

template <class Indices, class... Ts>
struct Entries;

// Each member of this class and of a tuple is compiled again for every tuple, so what can be is kept outside.
template <size_t... Indices, class... Ts>
struct Entries<std::index_sequence<Indices...>, Ts...> : Entry<Indices, Ts>... {
    constexpr Entries() = default;
    template <class... Values>
    constexpr explicit Entries(int, Values&&... values) : Entry<Indices, Ts>(0, static_cast<Values&&>(values))...
    {
    }
};

template <class Result, size_t... Indices, class... Ts>
constexpr Result Converted([[maybe_unused]] const Entries<std::index_sequence<Indices...>, Ts...>& other)
{
    return Result(0, storage::At<Indices>(other)...);
}

template <size_t... Indices, class... Ts, class Other>
constexpr void AssignEach([[maybe_unused]] Entries<std::index_sequence<Indices...>, Ts...>& entries,
                          [[maybe_unused]] const Other& other)
{
    constexpr bool holdsValue[] = {false, !std::is_empty_v<Ts>..., false};
    static_assert((std::is_reference_v<Ts> && ...) || (int{!std::is_empty_v<Ts>} + ... + 0) == int{holdsValue[1]},
                  "tuple: the vendor's library assigns only the first entry from a tuple of other types; convert "
                  "it first, as in a = decltype(a)(b)");
    ((void)(storage::At<Indices>(entries) = storage::At<Indices>(other)), ...);
}

// Whether a tuple can be made of these values, or assigned from them. A tuple of its own type is no entry.
template <bool Assigns, class... Values, class... Ts>
constexpr bool Accepts(const Std::tuple<Ts...>*)
{
    if constexpr (sizeof...(Values) != sizeof...(Ts) ||
                  (std::is_same_v<Std::remove_cvref_t<Values>, Std::tuple<Ts...>> && ...)) {
        return false;
    } else if constexpr (Assigns) {
        return (std::is_assignable_v<Ts&, Values> && ...);
    } else {
        return (std::is_convertible_v<Values, Ts> && ...);
    }
}

// The condition is a class and not a call. g++ gives all such calls one hash, so each new tuple would search them all.
template <bool Assigns, class Tuple, class... Values>
struct IfAccepts : std::enable_if<storage::Accepts<Assigns, Values...>(static_cast<const Tuple*>(nullptr)), int> {
};

// Finds a type by its index without instantiating the types, since a tuple is also used as a bare list.
template <size_t Index, class T>
struct Numbered {
    using type = T;
};
template <class Indices, class... Ts>
struct NumberedList;
template <size_t... Indices, class... Ts>
struct NumberedList<std::index_sequence<Indices...>, Ts...> : Numbered<Indices, Ts>... {
};
template <size_t Index, class T>
Numbered<Index, T> Find(const Numbered<Index, T>*);

} // namespace fractile::detail::storage

namespace AscendC::Std {

template <class... Ts>
class tuple : public fractile::detail::storage::Entries<std::index_sequence_for<Ts...>, Ts...> {
    using Entries = fractile::detail::storage::Entries<std::index_sequence_for<Ts...>, Ts...>;

public:
    constexpr tuple() = default;

    template <bool HasEntries = sizeof...(Ts) != 0, enable_if_t<HasEntries, int> = 0>
    constexpr tuple(const Ts&... values) : Entries(0, static_cast<const Ts&>(values)...)
    {
    }

    // Braces may hold other types, as in shape = {m, n, k}.
    template <class... Values, typename fractile::detail::storage::IfAccepts<false, tuple, Values...>::type = 0>
    constexpr tuple(Values&&... values) : Entries(0, static_cast<Values&&>(values)...)
    {
    }

    template <class... Others, typename fractile::detail::storage::IfAccepts<false, tuple, const Others&...>::type = 0>
    constexpr tuple(const tuple<Others...>& other) : Entries(fractile::detail::storage::Converted<Entries>(other))
    {
    }

    template <class... Others, typename fractile::detail::storage::IfAccepts<true, tuple, const Others&...>::type = 0>
    constexpr tuple& operator=(const tuple<Others...>& other)
    {
        fractile::detail::storage::AssignEach(*this, other);
        return *this;
    }
};

template <class... Ts>
tuple(Ts...) -> tuple<Ts...>;

template <class T>
struct is_tuple : false_type {
};
template <class... Ts>
struct is_tuple<tuple<Ts...>> : true_type {
};
template <class T>
struct is_tuple<const T> : is_tuple<T> {
};
template <class T>
struct is_tuple<T&> : is_tuple<T> {
};
template <class T>
inline constexpr bool is_tuple_v = is_tuple<T>::value;

template <class Tuple>
struct tuple_size;
template <class... Ts>
struct tuple_size<tuple<Ts...>> : integral_constant<size_t, sizeof...(Ts)> {
};
template <class Tuple>
struct tuple_size<const Tuple> : tuple_size<Tuple> {
};
template <class Tuple>
inline constexpr size_t tuple_size_v = tuple_size<Tuple>::value;

template <size_t Index, class Tuple>
struct tuple_element;
template <size_t Index, class... Ts>
struct tuple_element<Index, tuple<Ts...>> {
    static_assert(Index < sizeof...(Ts), "Std::tuple_element: the index must be less than the tuple's size");
    using type = typename decltype(fractile::detail::storage::Find<(Index < sizeof...(Ts) ? Index : 0)>(
        static_cast<fractile::detail::storage::NumberedList<std::index_sequence_for<Ts...>, Ts...>*>(nullptr)))::type;
};
template <size_t Index, class Tuple>
struct tuple_element<Index, const Tuple> {
    using type = const typename tuple_element<Index, Tuple>::type;
};
template <size_t Index, class Tuple>
using tuple_element_t = typename tuple_element<Index, Tuple>::type;

template <size_t Index, class... Ts>
constexpr auto& get(const tuple<Ts...>& entries)
{
    static_assert(Index < sizeof...(Ts), "Std::get: the index must be less than the tuple's size");
    return fractile::detail::storage::At<(Index < sizeof...(Ts) ? Index : 0)>(entries);
}

template <size_t Index, class... Ts>
constexpr auto& get(tuple<Ts...>& entries)
{
    static_assert(Index < sizeof...(Ts), "Std::get: the index must be less than the tuple's size");
    return fractile::detail::storage::At<(Index < sizeof...(Ts) ? Index : 0)>(entries);
}

template <size_t Index, class... Ts>
constexpr auto&& get(tuple<Ts...>&& entries)
{
    using Element = tuple_element_t<(Index < sizeof...(Ts) ? Index : 0), tuple<Ts...>>;
    return static_cast<Element&&>(Std::get<Index>(entries));
}

template <class... Ts>
constexpr tuple<decay_t<Ts>...> make_tuple(Ts&&... values)
{
    return tuple<decay_t<Ts>...>(static_cast<Ts&&>(values)...);
}

template <class... Ts>
constexpr tuple<Ts&...> tie(Ts&... variables)
{
    return tuple<Ts&...>(variables...);
}

template <class... Ts>
constexpr tuple<Ts&&...> forward_as_tuple(Ts&&... values)
{
    return tuple<Ts&&...>(static_cast<Ts&&>(values)...);
}

} // namespace AscendC::Std

// For structured bindings.
template <class... Ts>
struct std::tuple_size<AscendC::Std::tuple<Ts...>> : std::integral_constant<size_t, sizeof...(Ts)> {
};

template <size_t Index, class... Ts>
struct std::tuple_element<Index, AscendC::Std::tuple<Ts...>>
    : AscendC::Std::tuple_element<Index, AscendC::Std::tuple<Ts...>> {
};
