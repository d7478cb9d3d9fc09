// Formats what kernels print. Each call is written in one piece, so the lines of several cores never mix.
#include <fractile/classic/print.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "device/cores/core.hpp"
#include "device/cores/vector_function.hpp"
#include "lower/classic/operands.hpp"

// The C library declares it only without NDEBUG.
extern "C" void __assert_fail(const char*, const char*, unsigned, const char*) noexcept __attribute__((noreturn));

namespace fractile::classic {
namespace {

using Kind = PrintArgument::Kind;

bool IsSilenced()
{
    const char* setting = std::getenv("ASCENDC_DUMP");
    return setting != nullptr && std::string_view(setting) == "0";
}

int Emit(const std::string& text) { return static_cast<int>(std::fwrite(text.data(), 1, text.size(), stdout)); }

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
    switch (argument.kind) {
    case Kind::Real: return "a floating-point number, which needs %f";
    case Kind::Text: return "a string, which needs %s";
    case Kind::Pointer: return "a pointer, which needs %p";
    case Kind::Other: return "neither a number, a string nor a pointer";
    default: return "an integer, which needs %d, %i, %u or %x";
    }
}

constexpr const char* kDumpNames[kDataTypeCount] = {
    "int4",        "int8",        "uint8",    "int16",   "uint16",        "int32",       "uint32",      "int64",
    "uint64",      "float16",     "bfloat16", "float32", "float8_e4m3fn", "float8_e5m2", "float8_e8m0", "hifloat8",
    "float4_e2m1", "float4_e1m2", "bytes",    "bytes",   "bytes",         "bytes",       "bytes"};

std::string ElementText(const View& tensor, const uint8_t* bytes, uint64_t index)
{
    const uint64_t bit = index * tensor.bits + (tensor.oddNibble ? 4 : 0);
    if (!IsPlainNumber(tensor.type)) {
        return fmt::format("{:02x}", fmt::join(std::span(bytes + bit / 8, tensor.BytesOf(1)), ""));
    }
    uint64_t code = 0;
    std::memcpy(&code, bytes + bit / 8, tensor.BytesOf(1));
    code = tensor.bits == 4 ? code >> bit % 8 & 0xF : code;
    if (!IsInteger(tensor.type)) {
        return fmt::to_string(Decode(tensor.type, code));
    }
    return IsSignedInteger(tensor.type) ? fmt::to_string(DecodeInteger(tensor.type, code)) : fmt::to_string(code);
}

// Looking at unwritten bytes is what a dump is for, so on the chip it is not announced as a scalar read.
const uint8_t* BytesToDump(const View& tensor, uint64_t bytes)
{
    const Space space = tensor.Where();
    void* place = PointerTo(tensor.address);
    if (space == Space::GM) {
        return device::Core::Current().AccessBy(check::ScalarPath::Dump, "DumpTensor", tensor.address.offset, bytes,
                                                ScalarUse::Read) == place
                   ? static_cast<uint8_t*>(place)
                   : nullptr;
    }
    const uint32_t size = CurrentArchitecture().BytesOf(space);
    if (tensor.address.offset + bytes > size) {
        Report(Severity::Error, FindingKind::Capacity,
               Say("DumpTensor: {} needs {} bytes, has {}", NameOf(space), tensor.address.offset + bytes, size));
        return nullptr;
    }
    return static_cast<uint8_t*>(place);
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

// The elements from `next` on, in brackets for each of `extents`.
std::string RowsText(const View& tensor, const uint8_t* bytes, uint64_t count, std::span<const uint32_t> extents,
                     uint64_t& next)
{
    if (extents.empty()) {
        return next++ < count ? ElementText(tensor, bytes, next - 1) : "-";
    }
    std::string text = "[";
    for (uint32_t index = 0; index < extents.front(); ++index) {
        text += index == 0 ? "" : extents.size() == 1 ? ", " : ",\n";
        text += RowsText(tensor, bytes, count, extents.subspan(1), next);
    }
    return text + "]";
}

void EmitDump(const char* place, const View& tensor, const uint8_t* bytes, uint32_t tag, uint32_t count,
              std::span<const uint32_t> extents)
{
    const uint64_t shapeSize = std::accumulate(extents.begin(), extents.end(), uint64_t{1}, std::multiplies());
    const std::string remark =
        fmt::format("shape is [{}], dumpSize is {}, {}.\n", fmt::join(extents, ", "), count,
                    count > shapeSize ? "dumpSize is greater than shapeSize" : "data is not enough");
    uint64_t next = 0;
    Emit(fmt::format("DumpTensor: desc={}, addr={}, data_type={}, position={}, dump_size={}\n{}{}\n", tag,
                     fmt::format(fmt::runtime(tensor.Where() == Space::GM ? "{:#x}" : "{}"), tensor.address.offset),
                     kDumpNames[static_cast<size_t>(tensor.type)], place, count, count != shapeSize ? remark : "",
                     RowsText(tensor, bytes, count, extents, next)));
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

Space SpaceOfPointer(const void* pointer)
{
    for (size_t index = 0; index < kSpaceCount; ++index) {
        const auto space = static_cast<Space>(index);
        if (ActsAs(OwnerOf(space)) && AddressOf(space, pointer).offset < CurrentArchitecture().BytesOf(space)) {
            return space;
        }
    }
    return Space::GM;
}

void DumpRegister(const isa::Register& source, DataType type, uint32_t tag, uint32_t count)
{
    const View like = {.address = {Space::UB, 0}, .bits = IsPlainNumber(type) ? BitsOf(type) : 8, .type = type};
    if (!IsSilenced() && InRange("asc_dump_reg", "dump_size", count, 0, 8 * sizeof source.bytes / like.bits)) {
        EmitDump("REG", like, source.bytes, tag, count, {&count, 1});
    }
}

void Dump(const View& tensor, uint32_t tag, uint32_t count, const AscendC::ShapeInfo* shape)
{
    const Space space = tensor.Where();
    if (IsSilenced() || (space != Space::GM && !ActsAs(OwnerOf(space))) ||
        !IsBound("DumpTensor", "the tensor", tensor)) {
        return;
    }
    if (!device::VectorFunction::IsAnyRunning()) { // one that is has its place in the V pipe already
        Issue("DumpTensor", isa::Barrier{Pipe::S, true});
    }
    const uint8_t* bytes = BytesToDump(tensor, tensor.BytesOf(uint64_t{count} + (tensor.oddNibble ? 1 : 0)));
    if (bytes != nullptr) {
        const bool isShaped = shape != nullptr && shape->shapeDim != 0;
        EmitDump(NameOf(space), tensor, bytes, tag, count,
                 isShaped ? std::span(shape->shape, std::min(shape->shapeDim, AscendC::ShapeInfo::kMostAxes))
                          : std::span<const uint32_t>(&count, 1));
    }
}

} // namespace fractile::classic
