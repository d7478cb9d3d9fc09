// How layout code refuses run-time values, in every build mode and with nothing to link.
#pragma once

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

// Set by the virtual device, which turns a complaint made inside a kernel into a finding at the user's line.
inline void (*layoutComplaintHandler)(const char* text, bool refused) = nullptr;

[[noreturn, gnu::cold, gnu::noinline, gnu::format(printf, 1, 2)]] inline void Refuse(const char* format, ...)
{
    std::va_list arguments;
    va_start(arguments, format);
    LayoutError error(format, arguments);
    va_end(arguments);
    if (layoutComplaintHandler != nullptr) {
        layoutComplaintHandler(error.what(), true);
    }
    throw LayoutError(error);
}

// For input that is doubtful but has an answer. It is a warning in a kernel, and silent elsewhere.
[[gnu::cold, gnu::noinline, gnu::format(printf, 1, 2)]] inline void Doubt(const char* format, ...)
{
    if (layoutComplaintHandler != nullptr) {
        std::va_list arguments;
        va_start(arguments, format);
        layoutComplaintHandler(LayoutError(format, arguments).what(), false);
        va_end(arguments);
    }
}

} // namespace detail
} // namespace fractile
