// Unwritten bytes in moves, and the `uninitialised` finding.
#include "device/check/unwritten/flow.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <fractile/numeric/integer.hpp>

namespace fractile::check {
namespace {

bool IsOnChip(const units::Access& access) { return access.range.start.space != Space::GM; }

// The bytes that hold element `index`.
std::pair<uint64_t, uint64_t> BytesOfElement(DataType type, uint64_t index)
{
    return {index * BitsOf(type) / 8, DivideUp(BitsOf(type), 8U)};
}

} // namespace

void Flow::Follow(const units::Instruction& instruction, const units::Footprint& footprint)
{
    if (const auto* mmad = std::get_if<isa::Mmad>(&instruction)) {
        FollowProduct(*mmad, footprint);
        return;
    }
    const auto* shape = std::get_if<units::AnyShape>(&instruction);
    bool tainted = shape != nullptr && shape->AlwaysPassesTaints();
    for (const units::Access& access : footprint) {
        if (access.use != units::Use::Write && IsOnChip(access)) {
            tainted = ShadowAt(access.range.start).Inspect(access.range) || tainted;
        } else if (access.use == units::Use::Read) {
            tainted = gm_.Inspect(access.range) || tainted;
        }
    }
    if (tainted) {
        std::visit(
            [&]<class Data>(const Data& data) {
                if constexpr (units::DataInstruction<Data> && !std::same_as<Data, isa::Fill>) {
                    PassOn(data, footprint);
                }
            },
            instruction);
        gm_.CommitDerivedStores();
    } else {
        MarkDestinationsWritten(footprint);
    }
}

void Flow::MarkDestinationsWritten(const units::Footprint& footprint)
{
    for (const units::Access& access : footprint) {
        if (access.use == units::Use::Write && IsOnChip(access)) {
            ShadowAt(access.range.start).MarkWritten(access.range);
        }
    }
}

// A move does to the taints what it does to the data.
template <class Move>
void Flow::PassOn(Move move, const units::Footprint& footprint)
{
    if (move.dst.space == Space::GM) {
        const units::Range& stored = footprint.begin()->range;
        if constexpr (std::same_as<Move, isa::Burst>) {
            StoreToGm(move, stored);
        } else {
            ReportFirstTaint(stored, "stores to GM");
        }
        return;
    }
    if constexpr (std::same_as<Move, isa::Burst>) {
        move.padding.value = 0;
    } else if constexpr (std::same_as<Move, isa::Img2Col>) {
        move.padValue = 0;
    }
    memory::AddressMap taints;
    for (const units::Access& access : footprint) {
        const isa::Address& start = access.range.start;
        if (!IsOnChip(access)) {
            taints.Place(Space::GM, gm_.TaintsOf(access.range, call_, site_, block_.origins));
            continue;
        }
        Shadow& shadow = ShadowAt(start);
        shadow.BeginChange(access.range);
        taints.bases[static_cast<size_t>(start.space)][start.vectorCore] = shadow.Taints();
    }
    units::Execute({taints, context_.architecture, {}, context_.instructionSet}, move);
    for (const units::Access& access : footprint) {
        if (!IsOnChip(access)) {
            continue;
        }
        Shadow& shadow = ShadowAt(access.range.start);
        shadow.EndChange(access.range);
        if (access.use == units::Use::Write && move.src.space != Space::GM) {
            shadow.NameFirstReader(access.range, OwnTaint(move.src.space));
        }
    }
}

void Flow::StoreToGm(const isa::Burst& burst, const units::Range& source)
{
    if (WarnOfLoneValue(source)) {
        return;
    }
    Shadow& shadow = ShadowAt(source.start);
    shadow.PrepareToRead(source);
    bool reported = false;
    for (int64_t batch = 0; batch < static_cast<int64_t>(burst.batches.count); ++batch) {
        for (int64_t line = 0; line < static_cast<int64_t>(burst.lines.count); ++line) {
            const isa::Address from = burst.src + (batch * burst.batches.srcStep + line * burst.lines.srcStep);
            const isa::Address to = burst.dst + (batch * burst.batches.dstStep + line * burst.lines.dstStep);
            const Taint* first = shadow.Taints() + from.offset;
            for (const Taint *run = first, *end = nullptr; run != first + burst.bytes; run = end) {
                end = std::find_if(run, first + burst.bytes, [&](Taint taint) { return taint != *run; });
                if (const Cause* read = block_.origins.ReadOfGm(*run)) {
                    gm_.NoteDerivedStore(to.offset + (run - first), end - run, *read, call_, site_);
                } else if (*run != kWritten && !std::exchange(reported, true)) {
                    Report(from + (run - first), Read(from + (run - first), 1), "stores to GM");
                }
            }
        }
    }
}

void Flow::PassOn(const isa::Widen& widen, const units::Footprint& footprint)
{
    MarkDestinationsWritten(footprint);
    for (uint64_t line = 0; line < widen.lines.count; ++line) {
        for (uint64_t index = 0; index < widen.elements; ++index) {
            const auto [offset, bytes] = BytesOfElement(widen.srcType, index);
            if (const Taint taint =
                    Read(widen.src + static_cast<int64_t>(line * widen.lines.srcStep + offset), bytes)) {
                ShadowAt(widen.dst).Set(widen.dst.offset + line * widen.lines.dstStep + index * sizeof(float),
                                        sizeof(float), taint);
            }
        }
    }
}

void Flow::ScalarRead(const units::Range& range)
{
    if (!ShadowAt(range.start).Inspect(range)) {
        return;
    }
    // The bytes of a computed number all have one taint. So a word whose first byte is written and a later one is not
    // holds the bits of a comparison, of which the last come from padding.
    const Taint taint = ShadowAt(range.start).TaintOf(range.start.offset, range.bytes);
    if (range.bytes <= sizeof(uint64_t) && ShadowAt(range.start).TaintOf(range.start.offset, 1) == kWritten &&
        taint != kNeverWritten && block_.origins.CauseOf(taint) == nullptr) {
        drafts_.Add({Severity::Warning, FindingKind::Uninitialised, site_,
                     report::Say("{} reads a word whose upper bits come from unwritten bytes, at {} byte {}", call_,
                                 NameOf(range.start.space), range.start.offset)});
    } else {
        ReportFirstTaint(range, "reads");
    }
}

Taint Flow::Read(const isa::Address& address, uint64_t bytes)
{
    const Taint taint = ShadowAt(address).TaintOf(address.offset, bytes);
    return taint == kNeverWritten ? OwnTaint(address.space) : taint;
}

// DataCopy moves no less than a block, so a sum, or a maximum and its index, leaves with whatever lies behind it.
bool Flow::WarnOfLoneValue(const units::Range& range)
{
    constexpr uint64_t kLargestValue = 8;
    if (range.start.space != Space::UB || range.span != kLineBytes || range.bytes != kLineBytes) {
        return false;
    }
    const Shadow& shadow = ShadowAt(range.start);
    uint64_t written = 0;
    for (uint64_t byte = 0; byte < kLineBytes; ++byte) {
        const Taint taint = shadow.TaintOf(range.start.offset + byte, 1);
        if (taint == kWritten && byte == written && byte < kLargestValue) {
            ++written;
        } else if (taint != kNeverWritten || written == 0) {
            return false;
        }
    }
    drafts_.Add({Severity::Warning, FindingKind::Uninitialised, site_,
                 report::Say("{} stores to GM a block of which only the first {} bytes are written; DataCopyPad can "
                             "store those alone",
                             call_, written)});
    return true;
}

void Flow::ReportFirstTaint(const units::Range& range, const char* result)
{
    const Shadow& shadow = ShadowAt(range.start);
    bool reported = false;
    range.ForEachRun([&](uint64_t offset) {
        if (reported || shadow.TaintOf(offset, range.bytes) == kWritten) {
            return;
        }
        while (shadow.TaintOf(offset, 1) == kWritten) {
            ++offset;
        }
        const isa::Address address{range.start.space, offset, range.start.vectorCore};
        Report(address, Read(address, 1), result);
        reported = true;
    });
}

void Flow::Report(const isa::Address& address, Taint taint, const char* result)
{
    if (const Cause* cause = block_.origins.CauseOf(taint)) {
        const std::string use = fmt::format("{} {} a value that {} that, at {} byte {}", call_, result,
                                            cause->severity == Severity::Error ? "is wrong because of" : "depends on",
                                            NameOf(address.space), address.offset);
        report::Draft draft = cause->ToDraft();
        draft.notes.push_back({site_, use});
        (cause->isUnwrittenGm ? gm_.drafts : drafts_).Add(std::move(draft));
        return;
    }
    const Origin* origin = block_.origins.Find(taint);
    const bool direct = origin != nullptr && origin->site == site_ && origin->space == address.space;
    report::Draft draft{Severity::Error, FindingKind::Uninitialised, site_,
                        report::Say("{} {} a value {}, at {} byte {}", call_, result,
                                    direct ? "that nothing has written" : "that comes from unwritten bytes",
                                    NameOf(address.space), address.offset)};
    if (origin != nullptr && origin->padding && origin->space == Space::UB) {
        draft.notes.push_back({origin->site, fmt::format("this {} leaves those bytes unspecified", origin->call)});
    } else if (origin != nullptr && origin->padding) {
        draft.notes.push_back(
            {origin->site,
             fmt::format("it lies in a row past the m of this {}, which leaves those unspecified", origin->call)});
    } else if (origin != nullptr && !direct) {
        draft.notes.push_back({origin->site, fmt::format("they were first read here, by {} from {}", origin->call,
                                                         origin->isRegister ? "a register" : NameOf(origin->space))});
    }
    drafts_.Add(std::move(draft));
}

} // namespace fractile::check
