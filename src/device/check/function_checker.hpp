// The checks of the vector functions of one core. A function's footprint is known only as it runs, so each load and
// store is followed as it is made, and the bytes of one line are logged together.
#pragma once

#include <array>
#include <mutex>
#include <utility>

#include <fractile/isa/registers.hpp>

#include "device/check/block.hpp"
#include "device/check/extents/overruns.hpp"
#include "device/check/race/scattered_bytes.hpp"
#include "device/check/race/unfenced_stores.hpp"
#include "device/units/issued.hpp"

namespace fractile::check {

class FunctionChecker {
public:
    struct Surroundings {
        Block& block;
        Buffer& ub;
        Order& order;
        report::Drafts& drafts;
        uint32_t core;
        bool sharesBlock;
        bool followsData;
        const Extents& extents;
        OverrunJudge& overruns;
        const memory::AddressMap& addresses;
    };

    explicit FunctionChecker(const Surroundings& surroundings);

    void Begin(const units::Issued& issued);
    void End();

    // The bytes are within UB, and at most two registers long. True if some are tainted, and only then is `taints`
    // valid. A load that `mayRunPast` the end of its row takes no mask.
    [[gnu::always_inline]] bool Load(const RegisterAccess& load, uint32_t offset, uint32_t bytes, bool mayRunPast,
                                     Taint* taints)
    {
        ByteRun& run = Extend(load, Effect::Read, offset, bytes);
        run.lastLoad = mayRunPast ? bytes : 0;
        const bool isTainted = offset + bytes > run.limit ? ReadPast(load, run, offset, bytes, taints)
                                                          : !around_.ub.shadow.IsSurelyWritten(offset, bytes) &&
                                                                ReadTaints(load, offset, bytes, taints);
        if (unfenced_.MayOvertake(offset, offset + bytes)) [[unlikely]] {
            return TaintEarlyBytes(load, offset, bytes, isTainted, taints);
        }
        return isTainted;
    }

    // The loads of a gather at once. False, with nothing done, unless all bytes from its first to its last are sound.
    bool LoadIfSound(const RegisterAccess& load, const Elements& elements);

    // `taints` is null if all the bytes are written.
    [[gnu::always_inline]] void Store(const RegisterAccess& store, uint32_t offset, uint32_t bytes, const Taint* taints)
    {
        ByteRun& run = Extend(store, Effect::Write, offset, bytes);
        unfenced_.Store(store, offset, offset + bytes, run.unfenced,
                        [&](const RegisterAccess& earlier, uint32_t begin, uint32_t end) {
                            ReportEarlyStore(store, earlier, begin, end);
                        });
        if (offset + bytes > run.limit) [[unlikely]] {
            WritePast(run, offset, bytes, taints);
        } else if (taints != nullptr || !around_.ub.shadow.IsSurelyWritten(offset, bytes)) {
            WriteTaints(offset, bytes, taints);
        }
    }

    void Fence(bool loads, bool stores) { unfenced_.Fence(loads, stores); }
    void NoteReversedFence() { unfenced_.NoteReversedFence(); }

    // The function uses only this many bytes of some register; see Log.
    void NoteShortUse(uint32_t bytes) { shortestUse_ = std::min(shortestUse_, bytes); }

    // These are kWritten if no values are followed.
    Taint TaintOfNewRegister(const char* call, const report::Site* site);
    Taint TaintFor(Cause cause);
    void Mark(uint32_t offset, uint32_t bytes, Taint taint);
    Origins& KnownOrigins() const { return around_.block.origins; }

private:
    // The neighbouring bytes that one source line has touched lately. They enter the race log as one access.
    struct ByteRun {
        const report::Site* site = nullptr;
        const char* call = nullptr;
        Effect effect = Effect::Read;
        uint32_t begin = 0;
        uint32_t end = 0;
        uint32_t lastLoad = 0; // the length of the load that ends it, if that may have run past its row
        size_t unfenced = 0;
        const void* name = nullptr;  // of the register
        uint32_t owner = 0;          // of the buffer in which the run began
        uint32_t limit = UINT32_MAX; // the end of that buffer
    };
    struct ScatteredLine {
        ByteRun line;
        ScatteredBytes bytes;
    };
    static constexpr int kSlotBits = 7;
    static constexpr size_t kSlots = 1 << kSlotBits;

    static size_t SlotOf(const report::Site* site)
    {
        return reinterpret_cast<uintptr_t>(site) * report::kHashFactor >> (64 - kSlotBits);
    }
    [[gnu::always_inline]] ByteRun& Extend(const RegisterAccess& access, Effect effect, uint32_t offset, uint32_t bytes)
    {
        ByteRun& run = runs_[SlotOf(access.site)];
        if (run.site != access.site || run.effect != effect || offset < run.begin || offset > run.end) [[unlikely]] {
            return FindAndExtend(access, effect, offset, bytes);
        }
        run.end = std::max(run.end, offset + bytes);
        return run;
    }
    ByteRun& FindAndExtend(const RegisterAccess& access, Effect effect, uint32_t offset, uint32_t bytes);
    ScatteredBytes& ScatteredBy(const ByteRun& line);
    void LogAll();
    void Log(const ByteRun& run);
    bool ReadTaints(const RegisterAccess& load, uint32_t offset, uint32_t bytes, Taint* taints);
    void WriteTaints(uint32_t offset, uint32_t bytes, const Taint* taints);

    void FindBuffer(ByteRun& run);
    Trespasses JudgeOverrun(const ByteRun& run, uint32_t offset, uint32_t bytes);
    bool ReadPast(const RegisterAccess& load, const ByteRun& run, uint32_t offset, uint32_t bytes, Taint* taints);
    void WritePast(const ByteRun& run, uint32_t offset, uint32_t bytes, const Taint* taints);

    bool TaintEarlyBytes(const RegisterAccess& load, uint32_t offset, uint32_t bytes, bool isTainted, Taint* taints);
    Taint TaintOfEarlyLoad(const RegisterAccess& load, const RegisterAccess& store);
    void ReportReversedFence(const RegisterAccess& load, const RegisterAccess& store);
    void ReportEarlyStore(const RegisterAccess& store, const RegisterAccess& earlier, uint32_t begin, uint32_t end);

    Surroundings around_;
    std::unique_lock<std::mutex> lock_;
    units::Tick tick_ = 0;
    uint32_t shortestUse_ = isa::kRegisterBytes;
    std::array<ByteRun, kSlots> runs_;          // a hash table, at most half full
    std::vector<ByteRun*> open_;                // oldest first
    std::vector<ScatteredLine> scatteredLines_; // their memory serves later functions
    size_t openScatteredLines_ = 0;
    UnfencedStores unfenced_;
    std::map<std::pair<const report::Site*, const report::Site*>, bool> areOneLine_;
};

} // namespace fractile::check
