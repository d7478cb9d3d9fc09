// Loads and stores whose addresses come from a register of indices.
#include "device/units/vector/arrange/kernels.hpp"
#include "lower/vector/registers/move_operands.hpp"

namespace fractile::registers {
namespace {

constexpr uint32_t kIndexedCycles = 2;

// The lanes of a gather or scatter, and where in UB each lies.
class IndexedLanes {
public:
    IndexedLanes(VectorFunction& function, const char* call, Source base, const Stored& data, const Stored& indices,
                 const MaskRegister& mask)
        : laneBytes(std::max(data.elementBytes, indices.elementBytes)), count(data.Bytes() / laneBytes),
          base_(function.OffsetOf(base)), elementBytes_(data.elementBytes), indexBytes_(indices.elementBytes),
          indices_(function, call, indices), selection_(function, call, mask, kRegisterBytes / count)
    {
        function.NoteShortUse(count * indexBytes_);
    }

    uint64_t Base() const { return base_; }
    bool Has(uint32_t lane) const { return selection_.Has(lane * (kRegisterBytes / count)); }

    // Of the lane's index, or of its bit in the mask.
    check::Taint TaintOfIndex(uint32_t lane) const { return indices_.FirstTaint(lane * indexBytes_, indexBytes_); }
    check::Taint TaintOfBit(uint32_t lane) const { return selection_.TaintAt(lane * (kRegisterBytes / count)); }

    uint64_t OffsetOf(uint32_t lane) const
    {
        uint64_t index = 0;
        std::memcpy(&index, &indices_.bytes[size_t{lane} * indexBytes_], indexBytes_);
        // The product must not wrap into UB.
        return base_ + std::min<uint64_t>(index, UINT32_MAX / 2 / elementBytes_) * elementBytes_;
    }

    // The short path of a gather: all lanes at once, if no index, bit or element is tainted. Otherwise false.
    bool LoadTogether(VectorFunction& function, const check::RegisterAccess& load, const MaskRegister& mask,
                      Image& image) const
    {
        constexpr uint32_t kMostLanes = kRegisterBytes / 2;
        constexpr uint32_t kFarthest = 1 << 24; // past UB, and too near to wrap
        if (indexBytes_ > sizeof(uint32_t) || indices_.isTainted || mask.taint != check::kWritten ||
            base_ > kFarthest) {
            return false;
        }
        const InstructionSet set = function.Context().instructionSet;
        const units::ArrayKernels& kernels = units::ArrayKernelsFor(set);
        units::MaskWords chosen = units::BitsOfLanes(mask.bits, kRegisterBytes / count);
        const auto keepChosen = [&](void* array, uint32_t bytes) {
            static constexpr uint32_t kNothing[kMostLanes] = {};
            const DataType type = isa::UnsignedOf(bytes);
            lanes::Find(set, vector::Op::Select, type, type)(array, array, kNothing, chosen.data(), count, {});
        };

        uint32_t offsets[kMostLanes];
        WidenIndices(set, offsets, indices_.bytes.data(), count, indexBytes_);
        keepChosen(offsets, sizeof *offsets);
        ApplyScalar(set, vector::Op::Mins, offsets, kFarthest, count, sizeof *offsets);
        ApplyScalar(set, vector::Op::Muls, offsets, elementBytes_, count, sizeof *offsets);
        uint32_t some[kMostLanes + 8];
        const bool isAll = SelectsAll(mask, kRegisterBytes / count);
        const uint32_t* used = isAll ? offsets : some;
        const uint64_t usedCount =
            isAll ? count
                  : kernels.compact(reinterpret_cast<uint8_t*>(some), reinterpret_cast<const uint8_t*>(offsets),
                                    reinterpret_cast<const uint8_t*>(chosen.data()), count, sizeof *offsets);
        if (usedCount == 0) {
            return false;
        }
        const units::OffsetSurvey survey = kernels.survey(used, usedCount);
        const auto base = static_cast<uint32_t>(base_);
        const uint8_t* source = function.LoadIfSound(
            load, {base, {used, usedCount}, elementBytes_, base + survey.least, base + survey.most + elementBytes_});
        if (source == nullptr) {
            return false;
        }
        kernels.gather(image.bytes.data(), source, offsets, count, laneBytes);
        if (laneBytes != elementBytes_) {
            ApplyScalar(set, vector::Op::And, image.bytes.data(), (1U << 8 * elementBytes_) - 1, count, laneBytes);
        }
        keepChosen(image.bytes.data(), laneBytes);
        return true;
    }

    const uint32_t laneBytes;
    const uint32_t count;

private:
    uint64_t base_;
    uint32_t elementBytes_;
    uint32_t indexBytes_;
    Image indices_;
    Selection selection_;
};

} // namespace

void GatherElements(const char* call, const Loaded& dst, Source base, const Stored& indices, const MaskRegister& mask)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr) {
        return;
    }
    const IndexedLanes lanes(*function, call, base, {dst.low, dst.high, dst.elementBytes}, indices, mask);
    const check::RegisterAccess load = function->AccessOf(call, dst.low->name);
    function->RequireAlignment(call, "base address", lanes.Base(), std::min<uint32_t>(dst.elementBytes, sizeof(float)));
    if (lanes.Base() % kLineBytes != 0 && !std::exchange(function->hasWarnedOfBase, true)) {
        Warn(FindingKind::Alignment,
             "{} has its base address at UB byte {}; the vendor's manual asks for a multiple of 32 bytes, though its "
             "operators do without, so add the remainder to the indices",
             call, lanes.Base());
    }
    Image image;
    function->Timer().Load(dst.low->name, kIndexedCycles, Pairing::Single);
    if (function->MovesData() && lanes.LoadTogether(*function, load, mask, image)) {
        image.CopyTo(dst);
        return;
    }
    image.bytes = {};
    for (uint32_t lane = 0; lane < lanes.count && function->MovesData(); ++lane) {
        if (!lanes.Has(lane)) {
            continue;
        }
        if (const check::Taint taint = std::max(lanes.TaintOfIndex(lane), lanes.TaintOfBit(lane))) {
            image.Taint(lane * lanes.laneBytes, lanes.laneBytes, taint);
        } else {
            image.Load(*function, load, lane * lanes.laneBytes, lanes.OffsetOf(lane), dst.elementBytes);
        }
    }
    image.CopyTo(dst);
}

void ScatterElements(const char* call, Target base, const Stored& src, const Stored& indices, const MaskRegister& mask)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr) {
        return;
    }
    const IndexedLanes lanes(*function, call, base, src, indices, mask);
    function->RequireAlignment(call, "base address", lanes.Base(), kLineBytes);
    function->Timer().Store(src.low->name, kIndexedCycles);

    // In the order of their addresses, lanes that share one are neighbours.
    std::array<std::pair<uint64_t, uint32_t>, kRegisterBytes / 2> places;
    size_t count = 0;
    for (uint32_t lane = 0; lane < lanes.count && function->MovesData(); ++lane) {
        if (lanes.Has(lane) && lanes.TaintOfIndex(lane) != check::kWritten) {
            Report(
                Severity::Error, FindingKind::Uninitialised,
                Say("{}: the index of lane {} comes from unwritten or unspecified bytes, so on a device the store may "
                    "land anywhere; write that index, or leave the lane out of the mask",
                    call, lane));
        } else if (lanes.Has(lane)) {
            places[count++] = {lanes.OffsetOf(lane), lane};
        }
    }
    if (!std::is_sorted(places.begin(), places.begin() + count)) {
        std::sort(places.begin(), places.begin() + count);
    }

    const check::RegisterAccess store = function->AccessOf(call, src.low->name);
    Image image(*function, call, src);
    for (size_t index = 0; index < count; ++index) {
        const auto [offset, lane] = places[index];
        const uint32_t start = lane * lanes.laneBytes;
        image.Taint(start, src.elementBytes, lanes.TaintOfBit(lane));
        if (index != 0 && places[index - 1].first == offset) {
            const uint32_t rival = places[index - 1].second * lanes.laneBytes;
            const bool differs = std::memcmp(&image.bytes[rival], &image.bytes[start], src.elementBytes) != 0;
            image.Taint(start, src.elementBytes,
                        differs ? function->Mark(Say("{} has one index in several lanes, and a device keeps any one of "
                                                     "their values; give each lane an index of its own",
                                                     call))
                                : image.FirstTaint(rival, src.elementBytes));
        }
        function->Store(store, offset, &image.bytes[start], src.elementBytes, image.TaintsAt(start));
    }
}

// Block b takes the index and the mask bit of 32-bit lane b.
void GatherBlocks(const char* call, Register& dst, Source base, const Register& indices, const MaskRegister* mask)
{
    VectorFunction* function = VectorFunction::Running(call);
    if (function == nullptr) {
        return;
    }
    const IndexedLanes lanes(*function, call, base, {&dst, nullptr, 1}, {&indices, nullptr, sizeof(uint32_t)},
                             mask != nullptr ? *mask : kEveryLane);
    function->RequireAlignment(call, "base address", lanes.Base(), kLineBytes);
    const check::RegisterAccess load = function->AccessOf(call, dst.name);
    Image image;
    image.bytes = {};
    function->Timer().Load(dst.name, kIndexedCycles, Pairing::Single);
    function->NoteShortUse(kRegisterBlocks * sizeof(uint32_t));
    for (uint32_t block = 0; block < kRegisterBlocks && function->MovesData(); ++block) {
        if (!lanes.Has(block)) {
            continue;
        }
        if (const check::Taint taint = std::max(lanes.TaintOfIndex(block), lanes.TaintOfBit(block))) {
            image.Taint(block * kLineBytes, kLineBytes, taint);
        } else {
            function->RequireAlignment(call, "indexed block", lanes.OffsetOf(block), kLineBytes);
            image.Load(*function, load, block * kLineBytes, lanes.OffsetOf(block), kLineBytes);
        }
    }
    image.CopyTo({&dst, nullptr, 1});
}

} // namespace fractile::registers
