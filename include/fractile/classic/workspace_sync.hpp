// Vector cores that wait for one another through a workspace in GM. Each call first drains its core's pipes.
#pragma once

#include <cstdint>

#include <fractile/classic/tensors.hpp>

namespace fractile::classic {

enum class Side : uint8_t { Signals, Waits };

FRACTILE_VECTOR_WORK void MeetAtSlot(Side side, const View& gm, const View& ub, int64_t core, int64_t event,
                                     bool vectorCoresOnly);
FRACTILE_VECTOR_WORK void MeetAll(const View& gm, const View& ub, int64_t usedCores);
FRACTILE_VECTOR_WORK void MeetGroup(Side side, const void* workspace, int64_t arrivers, int64_t waiters, int64_t index);

enum class Turn : uint8_t { Prepare, Await, PassOn };

FRACTILE_VECTOR_WORK void TakeTurns(Turn step, const View& gm, const View& ub);

inline constexpr uint32_t kGroupSlotBytes = 512;

} // namespace fractile::classic

namespace AscendC {

// One IBWait takes one IBSet that has the same arguments.
template <bool vectorCoresOnly = true>
void IBSet(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t core, int32_t event)
{
    fractile::classic::MeetAtSlot(fractile::classic::Side::Signals, gm.Untyped(), ub.Untyped(), core, event,
                                  vectorCoresOnly);
}

template <bool vectorCoresOnly = true>
void IBWait(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t core, int32_t event)
{
    fractile::classic::MeetAtSlot(fractile::classic::Side::Waits, gm.Untyped(), ub.Untyped(), core, event,
                                  vectorCoresOnly);
}

// Among the first `usedCores` vector cores, or with 0 among all.
template <bool vectorCoresOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub, int32_t usedCores = 0)
{
    static_assert(vectorCoresOnly, "SyncAll with a workspace is for vector cores only; SyncAll<false>() takes none");
    fractile::classic::MeetAll(gm.Untyped(), ub.Untyped(), usedCores);
}

// What lies between WaitPreBlock and NotifyNextBlock runs on one core after the other, round after round.
inline void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub)
{
    fractile::classic::TakeTurns(fractile::classic::Turn::Prepare, gm.Untyped(), ub.Untyped());
}

inline void WaitPreBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub)
{
    fractile::classic::TakeTurns(fractile::classic::Turn::Await, gm.Untyped(), ub.Untyped());
}

inline void NotifyNextBlock(const GlobalTensor<int32_t>& gm, const LocalTensor<int32_t>& ub)
{
    fractile::classic::TakeTurns(fractile::classic::Turn::PassOn, gm.Untyped(), ub.Untyped());
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

// Each core of one group waits until all of another have arrived.
template <PipeMode mode>
class GroupBarrier {
    static_assert(mode == PipeMode::MTE3_MODE, "GroupBarrier: the mode must be PipeMode::MTE3_MODE");

public:
    GroupBarrier(uint8_t* workspace, uint32_t arrivers, uint32_t waiters)
        : workspace_(workspace), arrivers_(arrivers), waiters_(waiters)
    {
    }

    void Arrive(uint32_t index) const
    {
        fractile::classic::MeetGroup(fractile::classic::Side::Signals, workspace_, arrivers_, waiters_, index);
    }

    void Wait(uint32_t index) const
    {
        fractile::classic::MeetGroup(fractile::classic::Side::Waits, workspace_, arrivers_, waiters_, index);
    }

    uint64_t GetWorkspaceLen() const
    {
        return uint64_t{arrivers_ > waiters_ ? arrivers_ : waiters_} * fractile::classic::kGroupSlotBytes;
    }

private:
    uint8_t* workspace_;
    uint32_t arrivers_;
    uint32_t waiters_;
};

} // namespace AscendC
