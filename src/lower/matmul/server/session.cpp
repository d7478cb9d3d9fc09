// Computes tile by tile, or a whole block.
#include "lower/matmul/server/session.hpp"

#include <utility>

#include "lower/matmul/reject.hpp"
#include "lower/matmul/storage.hpp"

namespace fractile {

bool MatmulSession::Run(const MatmulRequest& request, const Tenancy& tenancy, int64_t turns)
{
    if (request.work == MatmulRequest::Work::Nothing) {
        return false;
    }
    tenancy_ = tenancy;
    twin_ = request.twin;
    Adopt(request);

    isa::Modes& modes = CurrentCore().modes;
    const isa::Modes kernels = modes;
    if (request.hf32) {
        modes.hf32 = request.hf32->hf32;
        modes.hf32TiesAway = request.hf32->hf32TiesAway;
    }
    if (request.output.atomic != isa::Atomic::None) {
        modes.atomic = request.output.atomic;
        modes.atomicType = context_.product.c.type;
    }
    const bool result = Perform(request, turns);
    modes = kernels;
    return result;
}

void MatmulSession::Adopt(const MatmulRequest& request)
{
    context_ = WithCallbacksOf(callbacks_, request.context);
    if (request.schedulerSettings) {
        modules_.assignScheduler(*modules_.scheduler, *request.schedulerSettings);
    }
    if (std::exchange(block_, request.block) != block_ || block_ == 0) {
        cursor_ = block_ != 0 ? std::optional(Cursor{}) : std::nullopt;
        ahead_.reset();
        streamed_ = 0;
        pipeline_.Forget();
        if (yielded_) {
            yielded_->others = 0;
        }
    }
    sound_ = pipeline_.Prepare();
}

bool MatmulSession::Perform(const MatmulRequest& request, int64_t turns)
{
    using enum MatmulRequest::Work;
    const bool mayGrow = std::exchange(mayGrow_, false);
    unfetched_ = false;
    if (context_.product.config.isCO1Shared && request.work == SumTile) {
        return SumAndHold(request.accumulate);
    }
    if (context_.product.config.isCO1Shared && (request.work == StoreTile || request.work == FetchTile)) {
        StoreHeld(request.output, request.work == FetchTile);
        return false;
    }
    switch (request.work) {
    case SumInto: return this->SumInto(request.output.address, request.accumulate);
    case SumTile:
        if (!HasTile()) {
            mayGrow_ = mayGrow;
        } else if (!request.accumulate || HasSums()) {
            mayGrow_ = context_.TileCount() == 1;
            return unfetched_ = Yield(request.accumulate);
        }
        yielded_.reset();
        break;
    case StoreTile:
        mayGrow_ = mayGrow;
        if (!yielded_ || (yielded_->first && !pipeline_.HoldsSums() && HasSums())) {
            Reject(context_, "no tile is waiting; call it after an Iterate that returned true, and before End");
        } else if (!yielded_->first || pipeline_.HoldsSums()) {
            StoreYielded(request.output);
        }
        break;
    case Block: StoreAll(request.output, false); break;
    case Batch: ComputeBatch(request); break;
    case Stream: return this->Stream(request, turns);
    case FetchTile: Fetch(request.output); break;
    case SumAhead:
    case Nothing: break;
    }
    return false;
}

bool MatmulSession::HasSums() const
{
    return !pipeline_.LostSums() ||
           Reject(context_, "another product has replaced this one's sums in L0C, which the block's vector cores "
                            "share; finish the tile first, or keep baseM x baseN within half of L0C");
}

bool MatmulSession::IsInBlock(MatmulTile tile, KRange range)
{
    const char* call = context_.call;
    sound_ = InRange(call, "the scheduler's tile row", tile.row, 0, context_.TileRows() - 1) &&
             InRange(call, "the scheduler's tile column", tile.column, 0, context_.TileColumns() - 1) &&
             InRange(call, "the scheduler's first K tile", range.first, 0, context_.KTiles() - 1) &&
             InRange(call, "the scheduler's count of K tiles", range.count, 1, context_.KTiles() - range.first) &&
             InRange(call, "the scheduler's rotation", range.rotation, 0, range.count - 1);
    return sound_;
}

// Empty if there is nothing to store.
std::optional<SummedTile> MatmulSession::SumNext(bool accumulate, bool unitFlag, std::optional<isa::Address> into)
{
    Cursor& cursor = *cursor_;
    const MatmulTile tile = NextTile();
    if (!modules_.scheduler->Includes(context_, tile)) {
        ++cursor.tile;
        return std::nullopt;
    }
    KRange range = modules_.scheduler->KTilesOf(context_, tile);
    if (!IsInBlock(tile, range) ||
        (context_.product.config.isCO1Shared && !accumulate && !HeldSums::HasFreeBuffer(context_))) {
        sound_ = false;
        cursor.tile = context_.TileCount();
        return std::nullopt;
    }
    if (context_.product.config.isPartialOutput) {
        const int64_t slice = cursor.slice;
        cursor.slice = (slice + 1) % range.count;
        range = {range.first + slice, 1};
    }
    cursor.tile += cursor.slice == 0 ? 1 : 0;
    return pipeline_.Sum(tile, range, accumulate, unitFlag, into);
}

// The tiles of one yield lie back to back.
bool MatmulSession::SumInto(isa::Address l0c, bool accumulate)
{
    const int64_t tiles = HasTile() ? modules_.scheduler->TilesPerIterate(context_, NextTile()) : 0;
    for (int64_t tile = 0; tile < tiles && HasTile(); ++tile) {
        SumNext(accumulate, false, Advanced(l0c, tile * context_.TileElements(), context_.SumType()));
    }
    return sound_ && tiles > 0;
}

bool MatmulSession::SumAndHold(bool accumulate)
{
    const bool growsHeldTile = accumulate && !held_.IsEmpty();
    if (!HasTile() || (accumulate && !growsHeldTile && !HasSums())) {
        return false;
    }
    const std::optional<SummedTile> sums = SumNext(accumulate, false);
    if (sound_ && !growsHeldTile) {
        held_.Hold(context_, sums);
    }
    return sound_;
}

// One Iterate<false> may stand for all tiles of the block.
void MatmulSession::StoreHeld(MatmulOutput output, bool mayBeUnsummed)
{
    if (!held_.IsEmpty() || (mayBeUnsummed && SumAndHold(false))) {
        Store(output, held_.TakeOldest());
    } else if (sound_) {
        Reject(context_, "no tile is waiting; with isCO1Shared call it once for each Iterate that returned true");
    }
}

void MatmulSession::End()
{
    held_.Drop();
    pipeline_.DropSums();
}

bool MatmulSession::Yield(bool accumulate)
{
    if (yielded_ && cursor_) {
        cursor_->tile += yielded_->others;
    }
    yielded_.reset();
    if (HasTile()) {
        const int64_t tiles = modules_.scheduler->TilesPerIterate(context_, NextTile());
        yielded_ = {SumNext(accumulate, false), std::max<int64_t>(tiles - 1, 0)};
    }
    return sound_ && yielded_;
}

// A sequential output moves on to the place of the next tile.
void MatmulSession::Store(MatmulOutput& output, const std::optional<SummedTile>& sums)
{
    const auto storeIn = [&](MatmulOutput& place) {
        if (sums && sound_) {
            pipeline_.Store(place, *sums);
        }
        if (place.sequential) {
            place.address = Advanced(place.address, context_.TileElements(), context_.product.c.type);
        }
    };
    storeIn(output);
    if (twin_) {
        storeIn(*twin_);
    }
}

// Returns how many elements a sequential output then spans.
int64_t MatmulSession::StoreYielded(MatmulOutput output)
{
    int64_t elements = 0;
    std::optional<SummedTile> sums = yielded_->first;
    for (int64_t before = 0;; before += context_.TileElements(), --yielded_->others) {
        elements = sums ? before + StoredOutput(context_, output, sums->rows, sums->columns).Elements() : elements;
        Store(output, sums);
        if (yielded_->others == 0 || !HasTile()) {
            return elements;
        }
        yielded_->first.reset();
        sums = SumNext(false, false);
    }
}

void MatmulSession::StoreAll(MatmulOutput output, bool accumulate)
{
    const bool unitFlag = !accumulate && modules_.copyOut->TakesUnitFlag(context_, output);
    yielded_.reset();
    cursor_ = ahead_ ? std::exchange(ahead_, std::nullopt) : cursor_;
    while (HasTile()) {
        Store(output, SumNext(accumulate, unitFlag));
    }
    if (unitFlag && sound_) {
        pipeline_.EndUnitFlags();
    }
}

// Beside another vector core's work, a tile can wait only in a half of L0C of its own.
void MatmulSession::SumAhead()
{
    if (!context_.product.config.isCO1Shared && !ahead_ && HasTile() &&
        (!tenancy_.halfOfL0C || pipeline_.HasOwnHalf())) {
        ahead_ = cursor_;
        Yield(false);
    }
}

void MatmulSession::Fetch(const MatmulOutput& output)
{
    const std::optional<Cursor> ahead = std::exchange(ahead_, std::nullopt);
    if (!ahead || !pipeline_.HoldsSums()) {
        yielded_.reset();
        cursor_ = ahead ? ahead : cursor_;
        if (sound_ && !HasTile()) {
            Reject(context_, "all tiles of the block have been delivered");
        }
        Yield(false);
    }
    if (sound_ && yielded_) {
        StoreYielded(output);
    }
}

void MatmulSession::Deliver(const ResultPart& part) const
{
    for (const uint8_t vectorCore : {0, 1}) {
        if (vectorCore == tenancy_.vectorCore || (context_.SharesProduct() && CurrentCore().vectorCores == 2)) {
            device::Send(context_.call, ChannelOf(tenancy_.object, Topic::Parts, vectorCore), Pipe::FIX, part);
        }
    }
}

// Parts lie back to back, so that the workspace needs no more room than the block.
bool MatmulSession::Stream(const MatmulRequest& request, int64_t turns)
{
    const int64_t end = cursor_->tile + DivideUp(context_.TileCount() - cursor_->tile, turns);
    do {
        MatmulOutput place = request.output;
        place.address = Advanced(place.address, streamed_, context_.product.c.type);
        const int64_t elements = Yield(false) ? StoreYielded(place) : 0;
        streamed_ += elements;
        Deliver({block_, place.address, elements, !HasTile()});
    } while (HasTile() && cursor_->tile < end);
    return HasTile();
}

} // namespace fractile
