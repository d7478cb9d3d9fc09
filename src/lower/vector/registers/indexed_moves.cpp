// Loads and stores whose addresses come from a register of indices.
#include "lower/vector/registers/move_operands.hpp"

namespace fractile::registers {
namespace {

constexpr uint32_t kIndexedCycles = 2;

// The lanes of a gather or scatter, and where in UB each lies.
class IndexedLanes {
public:
    IndexedLanes(VectorFunction& function, const char* call, Source base, const Stored& data, const Stored& indices,
                 const MaskRegister& mask)
        : laneBytes(std::max(data.elementBytes, indices.elementBytes)),
          count((data.high != nullptr ? 2 : 1) * kRegisterBytes / laneBytes), base_(function.OffsetOf(base)),
          elementBytes_(data.elementBytes), indexBytes_(indices.elementBytes), indices_(function, call, indices),
          selection_(function, call, mask, kRegisterBytes / count)
    {
        function.RequireAlignment(call, "base address", base_, kLineBytes);
        function.NoteShortUse(count * indexBytes_);
    }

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
    const check::Mover load = function->MoverOf(call, dst.low->name);
    Image image;
    image.bytes = {};
    function->Cycles().Load(kIndexedCycles, Pairing::Single);
    for (uint32_t lane = 0; lane < lanes.count && function->MovesData(); ++lane) {
        if (!lanes.Has(lane)) {
            continue;
        }
        if (const check::Taint doubt = std::max(lanes.TaintOfIndex(lane), lanes.TaintOfBit(lane))) {
            image.Taint(lane * lanes.laneBytes, lanes.laneBytes, doubt);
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
    function->Cycles().Store(kIndexedCycles);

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
    std::sort(places.begin(), places.begin() + count);

    const check::Mover store = function->MoverOf(call, src.low->name);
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
    const MaskRegister all{.bits = {UINT64_MAX}, .taint = check::kWritten};
    const IndexedLanes lanes(*function, call, base, {&dst, nullptr, 1}, {&indices, nullptr, sizeof(uint32_t)},
                             mask != nullptr ? *mask : all);
    const check::Mover load = function->MoverOf(call, dst.name);
    Image image;
    image.bytes = {};
    function->Cycles().Load(kIndexedCycles, Pairing::Single);
    function->NoteShortUse(kRegisterBlocks * sizeof(uint32_t));
    for (uint32_t block = 0; block < kRegisterBlocks && function->MovesData(); ++block) {
        if (!lanes.Has(block)) {
            continue;
        }
        if (const check::Taint doubt = std::max(lanes.TaintOfIndex(block), lanes.TaintOfBit(block))) {
            image.Taint(block * kLineBytes, kLineBytes, doubt);
        } else {
            function->RequireAlignment(call, "indexed block", lanes.OffsetOf(block), kLineBytes);
            image.Load(*function, load, block * kLineBytes, lanes.OffsetOf(block), kLineBytes);
        }
    }
    image.CopyTo({&dst, nullptr, 1});
}

} // namespace fractile::registers
