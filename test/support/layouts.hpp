// The text of a tuple or layout, written independently of the library's printer and usable in a static_assert.
#pragma once

#include <string>
#include <string_view>

#include <fractile/layout/layout.hpp>

namespace fractile::test {

class Spelling {
public:
    template <class Value>
    constexpr explicit Spelling(const Value& value)
    {
        Add(value);
    }

    constexpr std::string_view View() const { return {text_, length_}; }

private:
    template <class Value>
    constexpr void Add(const Value& value)
    {
        if constexpr (Te::IsLayoutV<Value>) {
            Add(value.Shape());
            text_[length_++] = ':';
            Add(value.Stride());
        } else if constexpr (Std::is_tuple_v<Value>) {
            text_[length_++] = '(';
            AddEntries(value, detail::IndicesOf<Value>{});
            text_[length_ - 1] = ')';
        } else {
            const auto number = static_cast<size_t>(value);
            if (number >= 10) {
                Add(number / 10);
            }
            text_[length_++] = static_cast<char>('0' + number % 10);
        }
    }

    template <class Tuple, size_t... Indices>
    constexpr void AddEntries(const Tuple& tuple, std::index_sequence<Indices...>)
    {
        ((Add(Std::get<Indices>(tuple)), text_[length_++] = ','), ...);
    }

    char text_[256] = {};
    size_t length_ = 0;
};

template <class Value>
constexpr bool Is(const Value& value, std::string_view text)
{
    return Spelling(value).View() == text;
}

template <class Value>
std::string TextOf(const Value& value)
{
    return std::string(Spelling(value).View());
}

} // namespace fractile::test
