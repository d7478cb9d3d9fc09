// printf, traps and assertions in kernels.
#include <fractile/classic/print.hpp>

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "device/cores/core.hpp"
#include "lower/classic/kernel_output.hpp"

// The C library declares it only without NDEBUG.
extern "C" void __assert_fail(const char*, const char*, unsigned, const char*) noexcept __attribute__((noreturn));

namespace fractile::classic {
namespace {

template <class Value>
std::string Formatted(const std::string& conversion, Value value)
{
    std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), ' ');
    std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
    return text;
}

// `prefix` is the percent sign with its flags, width and precision. The argument's own type gives the length.
std::optional<std::string> Converted(const std::string& prefix, char letter, const PrintArgument& argument)
{
    using Kind = PrintArgument::Kind;
    const auto isOneOf = [letter](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    const bool isInteger = argument.kind == Kind::Signed || argument.kind == Kind::Unsigned;
    const bool isPointer = argument.kind == Kind::Text || argument.kind == Kind::Pointer;
    if (isInteger && isOneOf("di")) {
        return Formatted(prefix + (argument.kind == Kind::Signed ? "lld" : "llu"), argument.bits);
    }
    if ((isInteger || isPointer) && isOneOf("uxXo")) {
        return Formatted(prefix + "ll" + letter, argument.bits & ~uint64_t{0} >> (64 - 8 * argument.bytes));
    }
    if (isInteger && letter == 'c') {
        return Formatted(prefix + letter, static_cast<int>(argument.bits));
    }
    if (argument.kind == Kind::Real && isOneOf("fFeEgGaA")) {
        return Formatted(prefix + letter, BitCast<double>(argument.bits));
    }
    if ((argument.kind == Kind::Text && letter == 's') || ((isInteger || isPointer) && letter == 'p')) {
        return Formatted(prefix + letter, reinterpret_cast<const char*>(argument.bits));
    }
    return std::nullopt;
}

const char* AdviceFor(const PrintArgument& argument)
{
    using Kind = PrintArgument::Kind;
    switch (argument.kind) {
    case Kind::Real: return "a floating-point number, which needs %f";
    case Kind::Text: return "a string, which needs %s";
    case Kind::Pointer: return "a pointer, which needs %p";
    case Kind::Other: return "neither a number, a string nor a pointer";
    default: return "an integer, which needs %d, %i, %u or %x";
    }
}

std::string TextOf(const char* format, const PrintArgument* arguments, size_t count)
{
    std::string text;
    size_t used = 0;
    for (const char* next = format; *next != '\0';) {
        if (*next != '%' || next[1] == '%') {
            text += *next;
            next += *next == '%' ? 2 : 1;
            continue;
        }
        const char* start = next;
        next += 1 + std::strspn(next + 1, "-+ #0123456789.");
        const std::string prefix(start, next);
        next += std::strspn(next, "hlzjtL");
        const char letter = *next;
        const std::string conversion(start, letter == '\0' ? next : ++next);
        const auto converted = used < count ? Converted(prefix, letter, arguments[used]) : std::nullopt;
        if (!converted) {
            Warn(FindingKind::Parameter, "printf: argument {}, for {}, is {}", used + 1, conversion,
                 used < count ? AdviceFor(arguments[used]) : "missing");
        }
        text += converted.value_or(conversion);
        ++used;
    }
    return text;
}

} // namespace

int Print(const char* format, const PrintArgument* arguments, size_t count)
{
    return IsSilenced() ? 0 : Emit(TextOf(format, arguments, count));
}

void Trap() { device::Core::Current().Stop(FindingKind::Assertion, "Trap stops the kernel"); }

void FailWith(const Assertion& assertion, const char* format, const PrintArgument* arguments, size_t count)
{
    std::string text = TextOf(format, arguments, count);
    text.erase(text.find_last_not_of('\n') + 1);
    if (!InKernel()) {
        std::fputs(text.empty() ? "" : (text + "\n").c_str(), stderr);
        __assert_fail(assertion.condition, assertion.file, assertion.line, assertion.function);
    }
    device::Core::Current().Stop(FindingKind::Assertion, Say("the assertion '{}' fails{}", assertion.condition,
                                                             text.empty() ? "" : ": " + text));
}

} // namespace fractile::classic
