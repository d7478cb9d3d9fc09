// How layout code refuses run-time values, in every build mode and with nothing to link.
#pragma once

#include <fractile/layout/portable.hpp>

#if FRACTILE_ON_CARD

namespace fractile::detail {

// The card has no use for a message, and keeps its text in an address space of its own.
struct CallName {
    template <class Text>
    FRACTILE_AICORE constexpr CallName(const Text&)
    {
    }
};

template <class... Message>
FRACTILE_AICORE void Refuse(const Message&...)
{
    AscendC::Trap();
}

} // namespace fractile::detail

#else

#include <cstdarg>
#include <cstdio>
#include <exception>

namespace fractile {

class LayoutError : public std::exception {
public:
    LayoutError(const char* format, std::va_list arguments) { std::vsnprintf(text_, sizeof text_, format, arguments); }
    const char* what() const noexcept override { return text_; }

private:
    char text_[2048] = {};
};

namespace detail {

using CallName = const char*;

// The virtual device defines these, and turns a complaint made inside a kernel into a finding at the user's line. The
// second returns whether it was made inside one. Without the device they are null. Inline variables would not do: each
// library that an interpreter loads, or that hides its symbols, has its own copies of those.
[[gnu::weak]] void OnRefusal(const char* text);
[[gnu::weak]] bool OnStrayView(const volatile void* start, bool isEmpty, const char* format, const char* text);

[[noreturn, gnu::cold, gnu::noinline, gnu::format(printf, 1, 2)]] inline void Refuse(const char* format, ...)
{
    std::va_list arguments;
    va_start(arguments, format);
    LayoutError error(format, arguments);
    va_end(arguments);
    if (&OnRefusal != nullptr) {
        OnRefusal(error.what());
    }
    throw LayoutError(error);
}

// A stray view is one that, on a device, would not be the part of its tensor that was asked for, such as a slice from
// past the end. Kernels make those for idle cores, so there only their use is a mistake. Host code is refused at once,
// unless the view is `rightOnHost`.
[[gnu::cold, gnu::noinline, gnu::format(printf, 4, 5)]] inline void
ReportStrayView(const volatile void* start, bool isEmpty, bool rightOnHost, const char* format, ...)
{
    std::va_list arguments;
    va_start(arguments, format);
    LayoutError error(format, arguments);
    va_end(arguments);
    if ((&OnStrayView == nullptr || !OnStrayView(start, isEmpty, format, error.what())) && !rightOnHost) {
        throw LayoutError(error);
    }
}

} // namespace detail
} // namespace fractile

#endif
