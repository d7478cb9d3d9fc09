// The checks of one core. The device tells it what is issued, what runs and what waits for what.
#pragma once

#include <deque>
#include <map>

#include <fractile/runtime/core.hpp>

#include "device/check/block.hpp"
#include "device/check/cache/cached_lines.hpp"
#include "device/check/extents/overruns.hpp"
#include "device/check/function_checker.hpp"
#include "device/check/race/between_cores.hpp"
#include "device/check/race/cleared_bytes.hpp"
#include "device/check/race/fill_staging.hpp"
#include "device/check/race/held_references.hpp"
#include "device/check/race/scalar_walks.hpp"
#include "device/check/race/vector_calls.hpp"
#include "device/check/rules/counter_depth.hpp"
#include "device/check/rules/pairing.hpp"
#include "device/check/unwritten/gm_flow.hpp"
#include "device/check/unwritten/repeated_sums.hpp"
#include "device/memory/global_memory.hpp"
#include "device/units/execute.hpp"

namespace fractile::check {

class CoreChecker {
public:
    // Without `followsData` the instructions move nothing, so there are no values to follow.
    CoreChecker(const units::Grid& grid, uint32_t core, Block& block, bool followsData, report::Drafts& drafts);

    // Before the instruction changes any memory.
    template <units::DataInstruction Data, class Description>
    [[gnu::always_inline]] void CheckInstruction(const units::Issued& issued, const Data& data,
                                                 const Description& description, const units::Context& context)
    {
        const std::unique_lock lock = LockBlock();
        const Effect store = StoreOf(data, description, context.memory);
        const Accessor who{core_, issued.pipe};

        if (vectorCalls_.AppliesTo(issued, order)) [[unlikely]] {
            vectorCalls_.Add(issued, ShapeOf(data), units::WholeFootprint(description), order, block_.races);
        }
        if (fillStaging.IsInUse()) [[unlikely]] {
            fillStaging.Compare(issued, units::WholeFootprint(description), DuplicatesZero(data), order);
        }

        const bool trespasses = !trespasses_.empty() && BeginTrespasses(issued.tick, context.memory);

        // Most accesses repeat an earlier one of their call, on bytes that are written already.
        uint32_t notRepeats = 0;
        uint32_t bit = 1;
        units::AllAccesses(
            description, [&](const units::Access& access) __attribute__((always_inline)) {
                const units::Range& range = access.range;
                Buffer* buffer = buffers_[static_cast<size_t>(range.start.space)][range.start.vectorCore];
                const Effect effect = access.use == units::Use::Read ? Effect::Read : store;
                if (buffer == nullptr || range.span != range.bytes ||
                    !buffer->shadow.IsSurelyWritten(range.start.offset, range.bytes) ||
                    !buffer->history.Renew(who, issued, effect, range.start.offset, range.bytes, order)) [[unlikely]] {
                    notRepeats |= bit;
                }
                bit = NextBit(bit);
                return true;
            });
        CheckRepeatedSums(issued, data, description);
        bool makesTaints = false;
        if constexpr (std::same_as<Data, isa::Mmad>) {
            makesTaints = data.m % kFractalLines != 0 || data.sparse;
            if (smallProduct_ || data.needsBarrier) [[unlikely]] {
                CheckProductBarrier(issued, data, description);
            }
        } else if constexpr (std::same_as<Data, units::AnyShape>) {
            makesTaints = data.AlwaysPassesTaints();
        } else if constexpr (std::same_as<Data, isa::Burst> || std::same_as<Data, isa::NdToNz>) {
            if (hasTwin_ && data.dst.space == Space::L1) {
                DigestInL1(issued.site, units::WholeFootprint(description), context.memory);
            }
        }
        if (notRepeats != 0 || makesTaints) {
            const units::Footprint& footprint = units::WholeFootprint(description);
            if (!Record(issued, store, footprint, notRepeats, context.memory) || makesTaints) {
                Follow(issued, data, footprint, context);
            }
        }
        if (trespasses) [[unlikely]] {
            EndTrespasses(issued.tick, units::WholeFootprint(description), context.memory);
        }
    }

    // The short path of Order::Enter and CheckInstruction: true if each access stays in its buffer and repeats an
    // earlier one of its call, on written bytes. Otherwise the caller must call those two with the same tick; what has
    // been done here does no harm.
    [[gnu::always_inline]] bool CheckIfRepeat(const units::Issued& issued, const isa::Vector& vector)
    {
        Buffer* const ub = buffers_[static_cast<size_t>(Space::UB)][0];
        if (ub == nullptr || vector.op == vector::Op::Duplicate || !IsSettled() ||
            vectorCalls_.AppliesTo(issued, order) || fillStaging.IsInUse() || !trespasses_.empty() ||
            !extents.Contain(vector)) {
            return false;
        }
        order.Enter(Pipe::V, issued.tick, false);
        const std::unique_lock lock = LockBlock();
        const Accessor who{core_, Pipe::V};
        return units::AllAccesses(
            vector, [&](const units::Access& access) __attribute__((always_inline)) {
                const units::Range& range = access.range;
                const Effect effect = access.use == units::Use::Read ? Effect::Read : Effect::Write;
                return ub->shadow.IsSurelyWritten(range.start.offset, range.bytes) &&
                       ub->history.Renew(who, issued, effect, range.start.offset, range.bytes, order);
            });
    }

    // In the order of issue, since scalar code goes on while a copy queues.
    void NoteIssuedCopy(Party by, Pipe pipe, const units::Footprint& footprint);

    // The line of the data cache that holds `address`, or with 0 every line.
    void FlushDataCache(uint64_t address);

    // Before the instruction of that tick runs, for an access that may leave its buffer. Returns the marks that
    // are due after it.
    std::vector<Mark> JudgeOverrun(const Overrun& overrun);

    // Whether no instruction has touched these bytes of this core's buffer.
    bool IsUntouched(const units::Range& range, const memory::AddressMap& addresses)
    {
        const std::unique_lock lock = LockBlock();
        return BufferAt(addresses, range.start).shadow.IsUntouched(range);
    }

    // Whether the kernel has put a right value in these bytes on the chip. A vector function holds the lock already.
    bool IsSound(const isa::Address& address, uint64_t bytes, const memory::AddressMap& addresses, bool inFunction)
    {
        const std::unique_lock lock = inFunction ? std::unique_lock<std::mutex>() : LockBlock();
        return BufferAt(addresses, address).shadow.IsSound(address.offset, bytes);
    }

    void ApplyMark(const Mark& mark, const memory::AddressMap& addresses);

    FunctionChecker::Surroundings SurroundingsOfFunctions(const memory::AddressMap& addresses)
    {
        const std::unique_lock lock = LockBlock();
        return {block_,       BufferAt(addresses, {Space::UB, 0}),
                order,        drafts_,
                core_,        sharesBlock_,
                followsData_, extents,
                overruns_,    addresses};
    }

    // `context.memory` must outlive the core.
    void ScalarAccess(const char* call, const report::Site* site, const units::Range& range, ScalarUse use,
                      bool compilerSynchronised, const units::Context& context, uint64_t valueBytes = sizeof(uint64_t));

    // An access through a reference is unsettled until it is known whether its bytes have changed, and so whether it
    // was a read or a write. These must be settled before anything else changes memory.
    bool IsSettled() const { return unsettled_.empty() && walks.IsEmpty(); }
    void SettleScalarAccesses()
    {
        if (!IsSettled()) {
            SettleAll();
        }
    }

    void SettleWalks();

    // Reports this core's own races in GM, and hands over what it did there.
    void Finish(GmUse& use);

    report::Drafts& UnwrittenDrafts() { return unwritten_; }

    Order order;
    Pairing pairing;
    FillStaging fillStaging;
    CounterDepth counterDepth;
    Extents extents;
    ScalarWalks walks;
    GmFlow gmFlow;
    CachedLines cachedLines;
    ScalarPath scalarPath = ScalarPath::Cached; // of the scalar accesses from now on
    bool rewrites = false;                      // while set, a store counts as a Rewrite

private:
    struct Unsettled {
        Touch touch;
        ScalarUse use;
        units::Context context;
        std::string before; // the bytes of a reference
        ScalarPath path;
        uint64_t valueBytes; // of each value in the range
    };

    struct GmHistory {
        memory::Allocation allocation;
        History history;
        std::map<const report::Site*, uint64_t> digests;
        GmMarks marks = {};
    };

    // The effect of the instruction's writes.
    template <class Data>
    [[gnu::always_inline]] Effect StoreOf(const Data& data, const auto& description,
                                          const memory::AddressMap& addresses)
    {
        if constexpr (std::same_as<Data, isa::Fill>) {
            return data.dst.space == Space::GM && data.value == 0 ? Effect::Clear : Effect::Fill;
        } else if constexpr (std::same_as<Data, isa::Vector>) {
            if (data.op == vector::Op::Duplicate && data.scalar == 0 && data.IsPlain() && followsData_) [[unlikely]] {
                return cleared_.Fill(units::WholeFootprint(description).begin()->range, addresses);
            }
        } else if constexpr (std::same_as<Data, isa::Burst>) {
            if (data.dst.space == Space::GM && !cleared_.IsEmpty()) {
                return cleared_.StoreToGm(units::WholeFootprint(description).begin()->range, addresses);
            }
        }
        return Effect::Write;
    }

    template <class Data>
    [[gnu::always_inline]] void CheckRepeatedSums(const units::Issued& issued, const Data& data, const auto& footprint)
    {
        if constexpr (std::same_as<Data, isa::Mmad>) {
            repeatedSums_.NoteWrite((footprint.end() - 1)->range);
        } else if constexpr (std::same_as<Data, isa::Fixpipe>) {
            repeatedSums_.CopyOut(issued, data, footprint.begin()->range, order.ClockOf(issued.pipe).local, drafts_);
        }
    }

    static const units::AnyShape* ShapeOf(const units::AnyShape& shape) { return &shape; }
    static const units::AnyShape* ShapeOf(const auto& /*other*/) { return nullptr; }

    static constexpr Tick kScalarTrespass = 0; // no instruction has this tick

    // Each access has a bit, and the last bit stands for all the rest.
    static constexpr uint32_t NextBit(uint32_t bit) { return bit * 2 | (bit & 1U << 31); }

    std::unique_lock<std::mutex> LockBlock()
    {
        return sharesBlock_ ? std::unique_lock(block_.mutex) : std::unique_lock<std::mutex>();
    }
    Buffer& BufferAt(const memory::AddressMap& addresses, const isa::Address& address)
    {
        Buffer*& buffer = buffers_[static_cast<size_t>(address.space)][address.vectorCore];
        if (buffer == nullptr) {
            buffer = &block_.BufferAt(addresses, address);
        }
        return *buffer;
    }

    // Logs the accesses with a bit in `chosen`. True if that is all: their bytes on chip are written, and no digest is
    // due.
    bool Record(const units::Issued& issued, Effect store, const units::Footprint& footprint, uint32_t chosen,
                const memory::AddressMap& addresses);
    // The rest: updates the digests, and passes the taints of the sources on to the results.
    void Follow(const units::Issued& issued, const units::Instruction& instruction, const units::Footprint& footprint,
                const units::Context& context);
    void Record(Touch& touch, const memory::AddressMap& addresses);
    GmHistory& RecordInGm(Touch& touch);
    bool NeedsDigest(const GmHistory& gm) const;
    void CheckProductBarrier(const units::Issued& issued, const isa::Mmad& mmad, const units::Footprint& footprint);
    void Digest(const units::Range& store, const report::Site* site, uint64_t values);
    void DigestInL1(const report::Site* site, const units::Footprint& footprint, const memory::AddressMap& addresses);
    GmHistory& HistoryOf(uint64_t address);

    bool BeginTrespasses(Tick tick, const memory::AddressMap& addresses);
    void EndTrespasses(Tick tick, const units::Footprint& footprint, const memory::AddressMap& addresses);
    bool BeginScalarTrespass(const Touch& touch, const units::Access& element, const memory::AddressMap& addresses);

    void Settle(Unsettled& access);
    void FollowScalarInGm(const Touch& touch, ScalarUse use, ScalarPath path, uint64_t valueBytes);
    void SettleAll();

    uint32_t core_;
    Block& block_;
    std::array<std::array<Buffer*, 2>, kSpaceCount> buffers_ = {}; // by space and vector core
    bool sharesBlock_;                                             // with other cores, so the block needs its lock
    bool hasTwin_;                                                 // it is a vector core, and its block has another
    bool hasPeers_;                                                // it is a vector core, and there are other blocks
    bool followsData_;
    VectorCalls vectorCalls_;
    std::optional<Touch> smallProduct_; // the C of the last Mmad, if the next must not read it without a barrier
    report::Drafts& drafts_;
    report::Drafts unwritten_;
    OverrunJudge overruns_;
    std::map<Tick, Trespasses> trespasses_; // of instructions that have yet to run
    RaceReports gmRaces_;
    ClearedBytes cleared_;
    RepeatedSums repeatedSums_;
    std::map<uint64_t, GmHistory> gm_;
    std::optional<units::Context> scalarContext_; // for walks
    std::deque<Unsettled> unsettled_;
    HeldReferences held_; // not empty only while `unsettled_` is not
};

} // namespace fractile::check
