// Which elements a vector call covers, as its arguments say it. Every number is kept wide, so that one which the
// hardware's field cannot hold is reported and does not wrap.
#pragma once

#include <cstdint>
#include <type_traits>

namespace fractile::classic {

// In blocks of 32 bytes.
struct Strides {
    int64_t block = 1;
    int64_t repeat = 8;
};

// The `mask` of a call: how many leading lanes of each repeat take part, or an array with a bit for each lane.
struct MaskArgument {
    template <class Number, std::enable_if_t<std::is_convertible_v<Number, uint64_t>, bool> = true>
    constexpr MaskArgument(const Number& lanes) : leading(static_cast<int64_t>(lanes))
    {
    }
    template <class Word, std::enable_if_t<std::is_same_v<Word, uint64_t>, bool> = true>
    constexpr MaskArgument(const Word* words) : bits(words)
    {
    }

    int64_t leading = 0;
    const uint64_t* bits = nullptr;
};

struct Extent {
    enum class Form : uint8_t { Count, Repeats };

    Form form;
    bool setsMask; // otherwise the core's mask holds, as SetVectorMask left it
    int64_t count; // of elements, or of repeats
    MaskArgument mask;

    static constexpr Extent Count(int64_t elements, bool setsMask = true)
    {
        return {Form::Count, setsMask, elements, 0};
    }
    static constexpr Extent Repeats(MaskArgument mask, int64_t repeats, bool setsMask = true)
    {
        return {Form::Repeats, setsMask, repeats, mask};
    }
    static constexpr Extent RepeatsUnderCoreMask(int64_t repeats) { return Repeats(0, repeats, false); }
};

} // namespace fractile::classic
