// What the rewriter makes of `p[i]`, `*p` and `p->m` in device code, so that the checker sees them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <fractile/runtime/core.hpp>
#include <fractile/runtime/issue.hpp>

namespace fractile::detail {

// What the expression around an access does with the bytes. It may bind a Reference, and then do anything.
enum class RawUse : uint8_t { Read, Write, Update, Reference };

// A hint is the Space that the pointer's declaration names, or one of these.
inline constexpr int kAnyMemory = -1;
inline constexpr int kAnyMemoryIfPointer = -2; // an array is left alone
inline constexpr int kAnyMemoryOrOffset = -3;  // likewise; a template argument may hide that it is an offset in UB

// Announces an access to `element`, which was reached from `base`. Returns where to make it: `element`, or scratch
// memory after a finding.
FRACTILE_KEEP_CALL_SITE void* AnnounceRaw(const volatile void* base, const volatile void* element, size_t bytes,
                                          RawUse use, int hint);

// Called as the program starts, if a source declares a table `__gm__`.
bool NoteGmTables();

// The size of an access to a T. It is 0 for an array, an incomplete type, or a class that is not trivially copyable.
template <class T, class = void>
inline constexpr size_t kRawBytes = 0;
template <class T>
inline constexpr size_t kRawBytes<T, decltype(void(sizeof(T)))> =
    !std::is_array_v<T> && __is_trivially_copyable(T) ? sizeof(T) : 0;

template <RawUse kUse, int kHint, class T>
constexpr T& Announced(const volatile void* base, T& element)
{
    // A reference to a struct says nothing of which members are used.
    if constexpr (kRawBytes<T> != 0 && (kUse != RawUse::Reference || kRawBytes<T> <= sizeof(uint64_t))) {
        if (!__builtin_is_constant_evaluated() && InKernel()) {
            return *static_cast<T*>(AnnounceRaw(base, __builtin_addressof(element), sizeof(T), kUse, kHint));
        }
    }
    return element;
}

template <RawUse kUse, int kHint, class T>
struct RawPointerInUse {
    template <class Index>
    constexpr T& operator[](Index index) const
    {
        return Announced<kUse, kHint>(pointer, pointer[index]);
    }
    constexpr T& operator*() const { return Announced<kUse, kHint>(pointer, *pointer); }

    T* pointer;
};

// `p[i]` becomes `Through<...>(p)[i]`, and `*p` becomes `*Through<...>(p)`. What is no pointer passes unchanged.
template <RawUse kUse, int kHint, class Operand>
constexpr decltype(auto) Through(Operand&& operand)
{
    using Plain = std::remove_reference_t<Operand>;
    if constexpr (__is_class(Plain) || __is_union(Plain) || (kHint < kAnyMemory && std::is_array_v<Plain>)) {
        return static_cast<Operand&&>(operand);
    } else if constexpr (std::is_convertible_v<Operand, const volatile void*>) {
        return RawPointerInUse<kUse, kHint, std::remove_reference_t<decltype(*operand)>>{operand};
    } else {
        return static_cast<Operand&&>(operand);
    }
}

// `p->m` becomes `AtMember<...>(p->m)`.
template <RawUse kUse, int kHint, class Member>
constexpr Member&& AtMember(Member&& member)
{
    return static_cast<Member&&>(Announced<kUse, kHint>(__builtin_addressof(member), member));
}

inline void* AnnouncedBlock(const void* start, size_t bytes, RawUse use)
{
    return InKernel() && bytes != 0 ? AnnounceRaw(start, start, bytes, use, kAnyMemory) : const_cast<void*>(start);
}

// These stand for memcpy, memmove and memset.
inline void* CopyRaw(void* dst, const void* src, size_t bytes)
{
    const void* from = AnnouncedBlock(src, bytes, RawUse::Read);
    __builtin_memmove(AnnouncedBlock(dst, bytes, RawUse::Write), from, bytes);
    return dst;
}

inline void* SetRaw(void* dst, int value, size_t bytes)
{
    __builtin_memset(AnnouncedBlock(dst, bytes, RawUse::Write), value, bytes);
    return dst;
}

} // namespace fractile::detail
