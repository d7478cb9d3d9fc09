// The short path of a plain vector instruction, which is one call of a lane function.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#include "device/units/execute.hpp"
#include "device/units/vector/lanes/lanes.hpp"

namespace fractile::units {

// Finding a lane function and its mode costs as much as running it on a repeat, so a core remembers the last few.
class StraightLoops {
public:
    // What picks a lane function and its mode, but for the core's modes.
    struct Key {
        vector::Op op;
        vector::Choices choices;
        DataType dst;
        DataType src;
    };

    // A Key as one word. It is put together by shifts, since a load of a word that was just stored byte by byte stalls.
    [[gnu::always_inline]] static uint64_t KeyOf(const isa::Vector& vector)
    {
        const auto at = [](auto field, size_t offset) { return static_cast<uint64_t>(field) << 8 * offset; };
        using vector::Choices;
        const Choices& choices = vector.choices;
        const uint64_t chosen = at(choices.scalar, offsetof(Choices, scalar)) |
                                at(choices.rounding, offsetof(Choices, rounding)) |
                                at(choices.comparison, offsetof(Choices, comparison)) |
                                at(choices.keepsSubnormals, offsetof(Choices, keepsSubnormals)) |
                                at(choices.saturates, offsetof(Choices, saturates));
        return at(vector.op, offsetof(Key, op)) | at(chosen, offsetof(Key, choices)) |
               at(vector.dst.type, offsetof(Key, dst)) | at(vector.a.type, offsetof(Key, src));
    }

    // `context` must be the same each time, but for its modes, which are not read.
    [[gnu::always_inline]] void Run(const Context& context, uint64_t key, const isa::Vector& vector,
                                    const isa::Modes& modes)
    {
        Known& known = known_[key % known_.size()];
        if (known.key != key || !AreSame(known.modes, modes)) [[unlikely]] {
            Learn(known, context, key, modes);
        }
        uint64_t held = vector.scalar;
        void* scalar = &held;
        uint8_t* ub = UbOf(context);
        uint8_t* dst = ub + vector.dst.offset;
        known.loop(dst, vector.WalksA() ? ub + vector.a.offset : scalar,
                   vector.choices.scalar != vector::Scalar::Second ? ub + vector.b.offset : scalar,
                   known.readsDst ? dst : scalar, vector.lanes.count, known.mode);
    }

private:
    struct Known {
        uint64_t key = UINT64_MAX;
        lanes::Loop loop = nullptr;
        lanes::Mode mode;
        isa::Modes modes;
        bool readsDst = false;
    };

    // As a word and the rest, which is how they are copied; memcmp of an odd length is a call.
    [[gnu::always_inline]] static bool AreSame(const isa::Modes& first, const isa::Modes& second)
    {
        constexpr size_t kWord = sizeof(uint64_t);
        const auto* left = reinterpret_cast<const char*>(&first);
        const auto* right = reinterpret_cast<const char*>(&second);
        return std::memcmp(left, right, kWord) == 0 &&
               std::memcmp(left + kWord, right + kWord, sizeof first - kWord) == 0;
    }

    [[gnu::noinline]] static void Learn(Known& known, const Context& context, uint64_t key, const isa::Modes& modes)
    {
        const auto [op, choices, dst, src] = std::bit_cast<Key>(key);
        known = {key, lanes::Find(context.instructionSet, op, dst, src),
                 lanes::ModeOf(choices, modes, context.architecture), modes, ReadsDst(RowOf(op).shape)};
    }

    std::array<Known, 32> known_;
};

} // namespace fractile::units
