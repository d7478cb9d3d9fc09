// The short path of a plain vector instruction, which is one call of a lane function.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "device/units/execute.hpp"
#include "device/units/vector/lanes/lanes.hpp"

namespace fractile::units {

// Finding a lane function and its mode costs as much as running it on a repeat, so a core remembers the last few.
class StraightLoops {
public:
    // `context` must be the same each time, but for its modes, which are not read.
    [[gnu::always_inline]] void Run(const Context& context, const isa::Vector& vector, const isa::Modes& modes)
    {
        const auto key = std::bit_cast<uint64_t>(Key{vector.op, vector.choices, vector.dst.type, vector.a.type});
        Known& known = known_[static_cast<size_t>(vector.op) % known_.size()];
        if (known.key != key || !AreSame(known.modes, modes)) [[unlikely]] {
            Learn(known, context, key, modes);
        }
        uint64_t held = vector.scalar;
        void* scalar = &held;
        uint8_t* ub = context.memory.At({Space::UB, 0});
        uint8_t* dst = ub + vector.dst.offset;
        known.loop(dst, vector.WalksA() ? ub + vector.a.offset : scalar,
                   vector.choices.scalar != vector::Scalar::Second ? ub + vector.b.offset : scalar,
                   ReadsDst(vector.Shape()) ? dst : scalar, vector.lanes.count, known.mode);
    }

private:
    struct Key {
        vector::Op op;
        vector::Choices choices;
        DataType dst;
        DataType src;
    };

    struct Known {
        uint64_t key = UINT64_MAX;
        lanes::Loop loop = nullptr;
        lanes::Mode mode;
        isa::Modes modes;
    };

    // As two words that overlap, since memcmp of an odd length is a call.
    [[gnu::always_inline]] static bool AreSame(const isa::Modes& first, const isa::Modes& second)
    {
        constexpr size_t kWord = sizeof(uint64_t);
        static_assert(sizeof first >= kWord && sizeof first <= 2 * kWord);
        const auto wordOf = [](const isa::Modes& modes, size_t offset) {
            uint64_t word = 0;
            std::memcpy(&word, reinterpret_cast<const char*>(&modes) + offset, kWord);
            return word;
        };
        return wordOf(first, 0) == wordOf(second, 0) &&
               wordOf(first, sizeof first - kWord) == wordOf(second, sizeof first - kWord);
    }

    [[gnu::noinline]] static void Learn(Known& known, const Context& context, uint64_t key, const isa::Modes& modes)
    {
        const auto [op, choices, dst, src] = std::bit_cast<Key>(key);
        known = {key, lanes::Find(context.instructionSet, op, dst, src),
                 lanes::ModeOf(choices, modes, context.architecture), modes};
    }

    std::array<Known, 32> known_;
};

} // namespace fractile::units
