// Scalar accesses to GM that other cores can see while the launch runs, so that cores can signal with them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <fractile/runtime/issue.hpp>

namespace fractile::classic {

// Given the value in memory, and `operands`, stores the one that replaces it.
using WordUpdate = void (*)(void* word, const void* operands);

// A word has at most 8 bytes.
FRACTILE_KEEP_CALL_SITE void LoadWord(const char* call, const volatile void* address, void* value, size_t bytes);
FRACTILE_KEEP_CALL_SITE void StoreWord(const char* call, volatile void* address, const void* value, size_t bytes);
FRACTILE_KEEP_CALL_SITE void UpdateWord(const char* call, volatile void* address, void* old, size_t bytes,
                                        WordUpdate update, const void* operands);

// Writes back and forgets the line of the data cache that holds `address`, or with a null one every line.
FRACTILE_KEEP_CALL_SITE void FlushDataCache(const volatile void* address);

// Later instructions start only when the scalar stores so far have arrived.
FRACTILE_KEEP_CALL_SITE void LandScalarStores(const char* call);

template <class Word>
Word LoadUncached(const char* call, const volatile Word* address)
{
    Word value;
    LoadWord(call, address, &value, sizeof value);
    return value;
}

template <class Word>
void StoreUncached(const char* call, volatile Word* address, Word value)
{
    StoreWord(call, address, &value, sizeof value);
}

// The type in which an atomic call adds and subtracts, so that integers wrap.
template <class Word>
using WrappingSum = std::conditional_t<std::is_integral_v<Word>, uint64_t, Word>;

// Replaces the word by change(word), and returns what it was.
template <class Word, class Change>
Word UpdateAtomically(const char* call, Word* address, const Change& change)
{
    const WordUpdate update = [](void* word, const void* operands) {
        Word value;
        __builtin_memcpy(&value, word, sizeof value);
        value = (*static_cast<const Change*>(operands))(value);
        __builtin_memcpy(word, &value, sizeof value);
    };
    Word old;
    UpdateWord(call, address, &old, sizeof old, update, &change);
    return old;
}

} // namespace fractile::classic
