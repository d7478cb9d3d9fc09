// How a call of the C API is defined. Each is a template, so that a form which the target lacks is an error only where
// it is used. Numbers are taken as int64_t, so that the library sees one that the vendor's narrower parameter would
// wrap.
#pragma once

#include <cstdint>
#include <type_traits>

#include <fractile/arch/target.hpp>
#include <fractile/layout/type_traits.hpp>
#include <fractile/numeric/forward.hpp>
#include <fractile/runtime/issue.hpp>

namespace fractile::c_api {

enum class Chips : uint8_t { OnBoth, On2201, On3510 };

constexpr bool Offers(uint32_t version, Chips chips)
{
    return chips == Chips::OnBoth || ArchitectureOf(version).Has(Quirk::VectorRegisters) == (chips == Chips::On3510);
}

using Std::is_one_of_v;

// A parameter of type T that plays no part in deducing T.
template <class T>
using Same = std::enable_if_t<true, T>;

// A pointer without its C++ type.
struct Pointer {
    template <class Element>
    Pointer(const Element* pointer) : address(pointer), type(kDataTypeOf<Element>)
    {
    }

    const void* address;
    DataType type;
};

// What L2 should do with the data, as a number or as any of the vendor's enums.
struct CacheHint {
    template <class Mode>
    CacheHint(Mode mode) : value(static_cast<int64_t>(mode))
    {
    }

    int64_t value;
};

// What the lengths and the steps count, and whether a step is a gap or a pitch, depends on the call.
struct Bursts {
    int64_t count;
    int64_t length;
    int64_t srcStep;
    int64_t dstStep;
};

// A `parameter` error for a call that Fractile's device cannot carry out.
FRACTILE_KEEP_CALL_SITE void Refuse(const char* call, const char* why);

} // namespace fractile::c_api

#define FRACTILE_C_LIST(...) __VA_ARGS__
#define FRACTILE_C_TEXT(...) #__VA_ARGS__
#define FRACTILE_C_TEXT_OF(...) FRACTILE_C_TEXT(__VA_ARGS__)
#define FRACTILE_C_LACKS_OnBoth ""
#define FRACTILE_C_LACKS_On2201 ": this form exists on 2201 only; docs/reference/c-api.md lists those of 3510"
#define FRACTILE_C_LACKS_On3510 ": this form exists on 3510 only; docs/reference/c-api.md lists those of 2201"

// The body sees the function's name as `call`, its architecture as `version`, and the lowerings in `c`. `types` are
// further template parameters, each after a comma. `rule` is the error's text if they fail `test`.
#define FRACTILE_C_FUNCTION(Result, name, chips, types, test, rule, parameters, ...)                                   \
    template <uint32_t version = FRACTILE_TARGET_ARCH FRACTILE_C_LIST types>                                           \
    Result name parameters                                                                                             \
    {                                                                                                                  \
        namespace c = fractile::c_api;                                                                                 \
        static_assert(c::Offers(version, c::Chips::chips), #name FRACTILE_C_LACKS_##chips);                            \
        static_assert(test || !c::Offers(version, c::Chips::chips), #name ": " rule);                                  \
        [[maybe_unused]] const char* const call = #name;                                                               \
        __VA_ARGS__;                                                                                                   \
    }

#define FRACTILE_C_GENERIC(...) FRACTILE_C_FUNCTION(void, __VA_ARGS__)

#define FRACTILE_C_VALUE(Result, name, chips, parameters, ...)                                                         \
    FRACTILE_C_FUNCTION(Result, name, chips, (), true, "", parameters, return __VA_ARGS__)

#define FRACTILE_C_CALL(name, chips, parameters, ...)                                                                  \
    FRACTILE_C_GENERIC(name, chips, (), true, "", parameters, __VA_ARGS__)

// For elements of one type T, which must be among `listed`.
#define FRACTILE_C_TYPED(name, chips, listed, parameters, ...)                                                         \
    FRACTILE_C_GENERIC(name, chips, (, class T), (c::is_one_of_v<T, FRACTILE_C_LIST listed>),                          \
                       "the element type must be one of " FRACTILE_C_TEXT_OF(FRACTILE_C_LIST listed), parameters,      \
                       __VA_ARGS__)

// Defines a call with FRACTILE_C_CALL, _TYPED or _GENERIC, and its twin `name_sync`, which then waits for every pipe.
#define FRACTILE_C_WITH_SYNC(define, name, ...)                                                                        \
    FRACTILE_C_##define(name, __VA_ARGS__) FRACTILE_C_##define(name##_sync, __VA_ARGS__; fractile::AwaitAllPipes(call))

// Lists of element types that many calls share.
#define FRACTILE_C_NUMBERS int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, half, bfloat16_t, float
#define FRACTILE_C_BYTE_FLOATS fp8_e4m3fn_t, fp8_e5m2_t, hifloat8_t
