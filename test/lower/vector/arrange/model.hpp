// Compares a call on UB with a plain loop. Afterwards both must have the same bytes, and the same ones must be spoilt,
// which is to say that the checker takes them for unwritten.
#pragma once

#include <algorithm>

#include <fractile/vector/memory/untyped_arrangements.hpp>

#include "lower/vector/memory/lowering.hpp"
#include "support/classic.hpp"

namespace fractile::test::arrange {

using classic::Extent;
using classic::View;
using vector::Form;
using vector::Op;

inline constexpr size_t kModelBytes = 20480;

struct Value {
    uint64_t bits = 0;
    bool isSpoilt = false;
};

// The start of UB. A plain loop reads it as it was before the call.
class Model {
public:
    explicit Model(Bytes contents) : before(std::move(contents)), spoiltBefore(kModelBytes, 1) {}

    Value Get(uint64_t offset, uint32_t bytes)
    {
        reads.emplace_back(offset, bytes);
        return {GetUnspoilt(offset, bytes), std::memchr(&spoiltBefore[offset], 1, bytes) != nullptr};
    }

    // For offsets, and the bits of a pattern. Those are never spoilt.
    uint64_t GetUnspoilt(uint64_t offset, uint32_t bytes)
    {
        needed.emplace_back(offset, bytes);
        return Peek({&before.at(offset), &before.at(offset + bytes)}, 0, 8 * bytes);
    }

    void Put(uint64_t offset, uint32_t bytes, Value value)
    {
        std::memcpy(&after.at(offset), &value.bits, bytes);
        std::memset(&spoiltAfter.at(offset), value.isSpoilt ? 1 : 0, bytes);
    }

    void Move(uint64_t to, uint64_t from, uint32_t bytes) { Put(to, bytes, Get(from, bytes)); }

    // Bytes that the call leaves with no defined value.
    void Ruin(uint64_t offset, uint64_t bytes)
    {
        std::memset(&spoiltAfter.at(offset), 1, bytes);
        ruined.emplace_back(offset, bytes);
    }

    void Plant(uint64_t offset, uint32_t bytes, uint64_t bits) { std::memcpy(&before.at(offset), &bits, bytes); }

    Bytes before, spoiltBefore, after, spoiltAfter;
    std::vector<std::pair<uint64_t, uint64_t>> reads, needed, ruined;
};

// An instruction that puts bytes and their taints into UB, or takes them out.
template <bool kLoads>
struct Transfer {
    static constexpr bool kAlwaysPassesTaints = true;

    uint8_t* bytes;
    uint8_t* spoilt;

    static uint64_t Cycles(const Architecture& /*architecture*/) { return 1; }
    static void Describe(units::Footprint& footprint)
    {
        footprint.Add("model", kLoads ? units::Use::Write : units::Use::Read,
                      units::Range::Of({Space::UB}, kModelBytes));
    }
    void PassTaints(const units::Context& /*context*/, units::Taints& taints) const
    {
        const units::Taint taint = taints.Unspecified();
        units::Taint* ub = taints.ub;
        for (size_t at = 0; at < kModelBytes; ++at) {
            kLoads ? ub[at] = spoilt[at] != 0 ? taint : 0 : spoilt[at] = ub[at] != 0 ? 1 : 0;
        }
    }
    void Execute(const units::Context& context) const
    {
        uint8_t* ub = units::UbOf(context);
        std::memcpy(kLoads ? ub : bytes, kLoads ? bytes : ub, kModelBytes);
    }
};

inline ptrdiff_t FirstDifference(const Bytes& got, const Bytes& expected)
{
    return got == expected ? -1 : std::ranges::mismatch(got, expected).in1 - got.begin();
}

// Runs both twice: with all bytes spoilt that the loop does not read, and then also two elements that it reads.
inline void Compare(Model& model, Dice& dice, const Body& plainLoop, const Body& call)
{
    const auto run = [&] {
        model.after = model.before;
        model.spoiltAfter = model.spoiltBefore;
        plainLoop();
    };
    run();
    for (const auto& [offset, bytes] : model.needed) {
        std::memset(&model.spoiltBefore[offset], 0, bytes);
    }
    for (const int spoiltReads : {0, 2}) {
        for (int count = 0; count < spoiltReads && !model.reads.empty(); ++count) {
            const auto [offset, bytes] = model.reads[dice(0, static_cast<int>(model.reads.size()) - 1)];
            std::memset(&model.spoiltBefore[offset], 1, bytes);
        }
        run();
        Bytes got(kModelBytes);
        Bytes spoilt(kModelBytes);
        classic::IssueShape("Load", Transfer<true>{model.before.data(), model.spoiltBefore.data()});
        call();
        AscendC::SetMaskNorm();
        classic::IssueShape("Unload", Transfer<false>{got.data(), spoilt.data()});
        for (const auto& [offset, bytes] : model.ruined) {
            for (uint64_t at = offset; at < offset + bytes; ++at) {
                got[at] = model.spoiltAfter[at] != 0 ? model.after[at] : got[at];
            }
        }
        CAPTURE(spoiltReads);
        CHECK(FirstDifference(got, model.after) == -1);
        CHECK(FirstDifference(spoilt, model.spoiltAfter) == -1);
    }
}

inline View At(uint64_t offset, DataType type, uint64_t size = 0)
{
    return {{Space::UB, offset}, size, BitsOf(type), type, AscendC::TPosition::VECCALC};
}

inline bool IsOn3510() { return CurrentCore().architecture->version == 3510; }

// Calls trial(type, dice) `times` over on a vector core, for each architecture, instruction set and type of a row.
inline void ForEachType(Op op, Form form, int times, const std::function<void(DataType, Dice&)>& trial)
{
    const ScopedOptions options;
    Dice dice(static_cast<uint32_t>(op));
    for (const uint32_t version : kBothArchitectures) {
        const vector::Types& types = RowOf(op).types[ColumnOf(ArchitectureOf(version), form)];
        for (const InstructionSet set : AvailableInstructionSets()) {
            options->instructionSet = set;
            RunCleanOn(version, KernelKind::Vector, [&] {
                for (size_t index = 0; index < kDataTypeCount * times; ++index) {
                    const auto type = static_cast<DataType>(index / times);
                    if (types.Has(type) || types.Has(DataType::Int32, type) || types.Has(DataType::UInt32, type)) {
                        INFO(std::string(NameOf(type)), " on ", version, ", set ", static_cast<int>(set), ", trial ",
                             index % times);
                        trial(type, dice);
                    }
                }
            });
        }
    }
}

// A random extent in one of its forms, with strides where that form has them.
class Walk {
public:
    Walk(Dice& dice, Form form, DataType type, int mostRepeats = 5, bool takesCounterMode = true)
        : bytes(BitsOf(type) / 8), width(256 / bytes), repeats(dice(1, mostRepeats)), total_(repeats * width),
          style_(form == Form::Count ? Count : static_cast<Style>(dice(Leading, takesCounterMode ? Counter : OfCore))),
          leading_(style_ == Leading && dice(0, 2) != 0 ? dice(1, static_cast<int>(width)) : width)
    {
        if (style_ == Count || style_ == Counter) {
            total_ -= dice(0, static_cast<int>(width) - 1);
        }
        if (style_ == Bits || style_ == OfCore) {
            const Bytes noise = dice.Noise(32);
            for (int word = 0; word < 2; ++word) {
                const uint64_t someBlocks = dice(0, 1) == 0 ? UINT64_MAX : 0x0000FFFF0000FF00;
                bits_[word] = Peek(noise, word, 64) & Peek(noise, 2 + word, 64) & someBlocks;
            }
            bits_[0] |= 1 << 9;
        }
        if (style_ != Count) {
            strides = {dice(0, 2), dice(0, 2) == 0 ? 8 : dice(0, 17)};
        }
    }

    // For a destination: no two lanes share bytes.
    void SeparateLanes()
    {
        strides.block = std::max<int64_t>(strides.block, 1);
        strides.repeat = std::max(strides.repeat, 8 * strides.block);
    }

    bool Has(uint64_t repeat, uint64_t lane) const
    {
        return repeat * width + lane < total_ && lane < leading_ && (bits_[lane / 64 % 2] >> lane % 64 & 1) != 0;
    }
    uint64_t OffsetOf(uint64_t repeat, uint64_t lane) const
    {
        return (repeat * strides.repeat + lane * bytes / 32 * strides.block) * 32 + lane * bytes % 32;
    }
    uint64_t Total() const { return total_; }
    bool IsCounted() const { return style_ == Count || style_ == Counter; }

    void ForEachLane(const std::function<void(uint64_t repeat, uint64_t lane)>& visit) const
    {
        for (uint64_t number = 0; number < total_; ++number) {
            if (Has(number / width, number % width)) {
                visit(number / width, number % width);
            }
        }
    }

    // Sets the core's mask as this form needs it.
    Extent Prepare() const
    {
        switch (style_) {
        case Count: return Extent::Count(total_);
        case Leading: return Extent::Repeats(leading_, repeats);
        case Bits: return Extent::Repeats(&bits_[0], repeats);
        case OfCore: AscendC::SetVectorMask<half>(bits_[1], bits_[0]); return Extent::RepeatsUnderCoreMask(repeats);
        default: AscendC::SetMaskCount(); return Extent::Repeats(total_, 1);
        }
    }

    const uint32_t bytes; // of an element
    const uint64_t width;
    const uint64_t repeats;
    classic::Strides strides = {};

private:
    enum Style { Count, Leading, Bits, OfCore, Counter };

    uint64_t total_;
    Style style_;
    uint64_t leading_;
    uint64_t bits_[2] = {UINT64_MAX, UINT64_MAX};
};

} // namespace fractile::test::arrange
