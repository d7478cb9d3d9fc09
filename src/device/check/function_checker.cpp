// Logs what a vector function has touched, and carries taints between UB and its registers.
#include "device/check/function_checker.hpp"

#include <cstring>

#include <fractile/numeric/integer.hpp>

namespace fractile::check {
namespace {

units::Range InUb(uint64_t offset, uint64_t bytes) { return units::Range::Of({Space::UB, offset}, bytes); }

} // namespace

FunctionChecker::FunctionChecker(const Surroundings& surroundings)
    : around_(surroundings), lock_(surroundings.block.mutex, std::defer_lock),
      unfenced_(memory::CoreMemory::BytesOf(Space::UB))
{
}

void FunctionChecker::Begin(const units::Issued& issued)
{
    if (around_.sharesBlock) {
        lock_.lock();
    }
    tick_ = issued.tick;
    shortestUse_ = isa::kRegisterBytes;
}

void FunctionChecker::End()
{
    LogAll();
    unfenced_.Clear();
    if (lock_.owns_lock()) {
        lock_.unlock();
    }
}

FunctionChecker::ByteRun& FunctionChecker::FindAndExtend(const RegisterAccess& access, Effect effect, uint32_t offset,
                                                         uint32_t bytes)
{
    if (open_.size() == kSlots / 2) {
        LogAll();
    }
    size_t slot = SlotOf(access.site);
    while (runs_[slot].site != nullptr && (runs_[slot].site != access.site || runs_[slot].effect != effect)) {
        slot = (slot + 1) % kSlots;
    }
    ByteRun& run = runs_[slot];
    if (run.site == nullptr) {
        open_.push_back(&run);
    } else if (offset >= run.begin && offset <= run.end) {
        run.end = std::max(run.end, offset + bytes);
        return run;
    } else if (run.end - run.begin <= sizeof(uint64_t) && run.lastLoad == 0) {
        ScatteredBy(run).Add(run.begin, run.end);
    } else {
        Log(run);
    }
    run = {access.site, access.call, effect, offset, offset + bytes, 0, run.unfenced, access.name};
    FindBuffer(run);
    return run;
}

ScatteredBytes& FunctionChecker::ScatteredBy(const ByteRun& line)
{
    for (ScatteredLine& open : std::span(scatteredLines_).first(openScatteredLines_)) {
        if (open.line.site == line.site && open.line.effect == line.effect) {
            return open.bytes;
        }
    }
    if (openScatteredLines_ == scatteredLines_.size()) {
        scatteredLines_.push_back({{}, ScatteredBytes(memory::CoreMemory::BytesOf(Space::UB))});
    }
    scatteredLines_[openScatteredLines_].line = line;
    return scatteredLines_[openScatteredLines_++].bytes;
}

bool FunctionChecker::LoadIfSound(const RegisterAccess& load, const Elements& elements)
{
    if (!around_.ub.shadow.IsSurelyWritten(elements.begin, elements.end - elements.begin) ||
        unfenced_.MayOvertake(elements.begin, elements.end)) {
        return false;
    }
    ScatteredBy({load.site, load.call, Effect::Read}).Add(elements);
    return true;
}

void FunctionChecker::LogAll()
{
    for (ByteRun* run : open_) {
        Log(*run);
        run->site = nullptr;
    }
    open_.clear();
    for (ScatteredLine& open : std::span(scatteredLines_).first(std::exchange(openScatteredLines_, 0))) {
        open.bytes.Drain([&](uint32_t begin, uint32_t end) {
            Log({open.line.site, open.line.call, open.line.effect, begin, end});
        });
    }
}

// A load takes no mask, so the last one of a row runs past it, perhaps into a buffer that another pipe is filling. That
// is harmless. So that load counts only as far as the shortest use of any register in this function reaches.
void FunctionChecker::Log(const ByteRun& run)
{
    const uint32_t unused = run.lastLoad - DivideUp(run.lastLoad * std::max(shortestUse_, 1U), isa::kRegisterBytes);
    const uint32_t bytes = run.end - run.begin - unused;
    const units::Issued issued{run.call, run.site, Pipe::V, {}, tick_};
    History& history = around_.ub.history;
    if (!history.Renew({around_.core, Pipe::V}, issued, run.effect, run.begin, bytes, around_.order)) {
        history.Add({InUb(run.begin, bytes), tick_, run.site, run.call, around_.core, Pipe::V, run.effect},
                    around_.order, around_.block.races);
    }
}

bool FunctionChecker::ReadTaints(const RegisterAccess& load, uint32_t offset, uint32_t bytes, Taint* taints)
{
    if (!around_.followsData || !around_.ub.shadow.Inspect(offset, bytes, taints)) {
        return false;
    }
    if (const auto* first = static_cast<const Taint*>(std::memchr(taints, kNeverWritten, bytes))) {
        const uint32_t skipped = (first - taints) / kLineBytes * kLineBytes;
        ReplaceNeverWritten(taints + skipped, bytes - skipped,
                            around_.block.origins.TaintFor({load.site, load.call, Space::UB}));
    }
    return true;
}

void FunctionChecker::WriteTaints(uint32_t offset, uint32_t bytes, const Taint* taints)
{
    Shadow& shadow = around_.ub.shadow;
    const units::Range range = InUb(offset, bytes);
    if (taints == nullptr || (taints[0] == kWritten && std::memcmp(taints, taints + 1, bytes - 1) == 0)) {
        shadow.MarkWritten(range);
        return;
    }
    shadow.BeginChange(range);
    std::memcpy(shadow.Taints() + offset, taints, bytes);
    shadow.EndChange(range);
}

void FunctionChecker::FindBuffer(ByteRun& run)
{
    // One line has several sites where its loop is unrolled, or its last turn has a mask.
    for (const ByteRun* earlier : open_) {
        if (earlier->end == run.begin && earlier->end >= earlier->limit && earlier->name == run.name &&
            earlier->effect == run.effect) {
            const auto [known, isNew] = areOneLine_.try_emplace({earlier->site, run.site});
            known->second = isNew ? report::AreOneLine(earlier->site, run.site) : known->second;
            if (known->second) {
                run.owner = earlier->owner;
                run.limit = earlier->limit;
                return;
            }
        }
    }
    const Extent* buffer = around_.extents.At({Space::UB, run.begin}, tick_);
    run.owner = buffer != nullptr ? buffer->owner : 0;
    run.limit = buffer != nullptr ? buffer->end : UINT32_MAX;
}

// A load or store of a register gets a pointer, which names no buffer. So it is held to the buffer in which its source
// line began this run of neighbouring bytes.
Trespasses FunctionChecker::JudgeOverrun(const ByteRun& run, uint32_t offset, uint32_t bytes)
{
    const bool reads = run.effect == Effect::Read;
    const units::Access access{units::Range::Of({Space::UB, offset}, bytes),
                               reads ? units::Use::Read : units::Use::Write, reads ? "source" : "destination"};
    Trespasses trespasses;
    if (const Extent* own = around_.extents.Find(run.owner); own != nullptr && around_.followsData) {
        around_.overruns.Judge({.call = run.call, .site = run.site, .access = access, .tick = tick_, .isLate = true},
                               *own, trespasses);
    }
    return trespasses;
}

bool FunctionChecker::ReadPast(const RegisterAccess& load, const ByteRun& run, uint32_t offset, uint32_t bytes,
                               Taint* taints)
{
    Trespasses trespasses = JudgeOverrun(run, offset, bytes);
    trespasses.Begin(around_.block, around_.addresses);
    const bool isTainted = ReadTaints(load, offset, bytes, taints);
    trespasses.End(around_.block, around_.addresses, {});
    return isTainted;
}

void FunctionChecker::WritePast(const ByteRun& run, uint32_t offset, uint32_t bytes, const Taint* taints)
{
    Trespasses trespasses = JudgeOverrun(run, offset, bytes);
    trespasses.Begin(around_.block, around_.addresses);
    WriteTaints(offset, bytes, taints);
    trespasses.End(around_.block, around_.addresses, {});
}

Taint FunctionChecker::TaintOfNewRegister(const char* call, const report::Site* site)
{
    Origin origin{site, call, Space::UB};
    origin.isRegister = true;
    return around_.followsData ? around_.block.origins.TaintFor(origin) : kWritten;
}

Taint FunctionChecker::TaintFor(Cause cause)
{
    return around_.followsData ? around_.block.origins.TaintFor(std::make_shared<const Cause>(std::move(cause)))
                               : kWritten;
}

void FunctionChecker::Mark(uint32_t offset, uint32_t bytes, Taint taint)
{
    if (taint != kWritten) {
        around_.ub.shadow.Set(offset, bytes, taint);
    }
}

bool FunctionChecker::TaintEarlyBytes(const RegisterAccess& load, uint32_t offset, uint32_t bytes, bool isTainted,
                                      Taint* taints)
{
    unfenced_.Load(load, offset, offset + bytes,
                   [&](const RegisterAccess& store, uint32_t begin, uint32_t end, bool reversed) {
                       if (reversed) {
                           ReportReversedFence(load, store);
                           return;
                       }
                       if (!std::exchange(isTainted, true)) {
                           std::fill_n(taints, bytes, kWritten);
                       }
                       std::fill(taints + (begin - offset), taints + (end - offset), TaintOfEarlyLoad(load, store));
                   });
    return isTainted;
}

// The lanes may lie past the row and never be used, so this is no error yet.
Taint FunctionChecker::TaintOfEarlyLoad(const RegisterAccess& load, const RegisterAccess& store)
{
    return TaintFor(
        {.site = load.site,
         .message = report::Say("{} reads UB while {} of the same vector function may still be writing it from another "
                                "register",
                                load.call, store.call),
         .kind = FindingKind::Race,
         .notes = {{store.site, "written here"},
                   {load.site, "put LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD> between them, which the C API "
                               "calls asc_mem_bar(VST_VLD)"}}});
}

// By the manual that barrier does not order them, but the vendor's own examples count on it.
void FunctionChecker::ReportReversedFence(const RegisterAccess& load, const RegisterAccess& store)
{
    around_.drafts.Add(
        {Severity::Warning,
         FindingKind::Race,
         load.site,
         report::Say("{} reads what {} of the same vector function has written, and the barrier between "
                     "them only holds stores back",
                     load.call, store.call),
         {{store.site, "written here"},
          {load.site, "exchange its sides: LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>, which the "
                      "C API calls asc_mem_bar(VST_VLD)"}}});
}

// The manual asks for a barrier, but the vendor's own examples clear bytes and then overwrite them without one.
void FunctionChecker::ReportEarlyStore(const RegisterAccess& store, const RegisterAccess& earlier, uint32_t begin,
                                       uint32_t end)
{
    around_.drafts.Add({Severity::Warning,
                        FindingKind::Race,
                        store.site,
                        report::Say("{} writes UB bytes {}..{} while {} of the same vector function may still be "
                                    "writing them from another register",
                                    store.call, begin, end - 1, earlier.call),
                        {{earlier.site, "written here"},
                         {store.site, "put LocalMemBar<MemType::VEC_STORE, MemType::VEC_STORE> between them, which the "
                                      "C API calls asc_mem_bar(VST_VST)"}}});
}

} // namespace fractile::check
