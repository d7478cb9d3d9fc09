// The entry point that libFuzzer calls. Each target defines Fuzz, which must neither crash nor hang on any input.
#pragma once

#include <cstdint>
#include <string_view>

void Fuzz(std::string_view input);

extern "C" [[gnu::used]] inline int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size)
{
    Fuzz({reinterpret_cast<const char*>(data), size});
    return 0;
}

inline void Require(bool law)
{
    if (!law) {
        __builtin_trap();
    }
}
