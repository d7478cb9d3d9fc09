// Computes tile by tile, or a whole block.
#include "lower/matmul/server/session.hpp"

#include <utility>

#include "lower/matmul/reject.hpp"
#include "lower/matmul/storage.hpp"

namespace fractile {

bool MatmulSession::Run(const MatmulRequest& request, const Requester& requester, int64_t turns)
{
    if (request.work == MatmulRequest::Work::Nothing) {
        return false;
    }
    requester_ = requester;
    secondOutput_ = request.secondOutput;
    TakeContextOf(request);

    isa::Modes& modes = CurrentCore().modes;
    const isa::Modes modesOfKernel = modes;
    if (request.hf32) {
        modes.hf32 = request.hf32->hf32;
        modes.hf32TiesAway = request.hf32->hf32TiesAway;
    }
    if (request.output.atomic != isa::Atomic::None) {
        modes.atomic = request.output.atomic;
        modes.atomicType = context_.product.c.type;
    }
    const bool result = Perform(request, turns);
    modes = modesOfKernel;
    return result;
}

void MatmulSession::TakeContextOf(const MatmulRequest& request)
{
    context_ = WithCallbacksOf(callbacks_, request.context);
    if (request.schedulerSettings) {
        modules_.assignScheduler(*modules_.scheduler, *request.schedulerSettings);
    }
    if (std::exchange(block_, request.block) != block_ || block_ == 0) {
        cursor_ = block_ != 0 ? std::optional(Cursor{}) : std::nullopt;
        ahead_.reset();
        streamed_ = 0;
        pipeline_.ForgetTiles();
        if (yielded_) {
            yielded_->others = 0;
        }
    }
    noError_ = pipeline_.Prepare();
}

bool MatmulSession::Perform(const MatmulRequest& request, int64_t turns)
{
    using enum MatmulRequest::Work;
    const bool mayAccumulate = std::exchange(mayAccumulate_, false);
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
            mayAccumulate_ = mayAccumulate;
        } else if (!request.accumulate || SumsAreIntact()) {
            mayAccumulate_ = context_.TileCount() == 1;
            return unfetched_ = SumNextYield(request.accumulate);
        }
        yielded_.reset();
        break;
    case StoreTile:
        mayAccumulate_ = mayAccumulate;
        if (yielded_ && (!yielded_->first || pipeline_.HoldsSums())) {
            StoreYielded(request.output);
        } else if (!yielded_ || SumsAreIntact()) {
            Reject(context_, "no tile is waiting; call it after an Iterate that returned true, and before End");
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

// If they are not, that is an error.
bool MatmulSession::SumsAreIntact() const
{
    return !pipeline_.LostSums() ||
           Reject(context_, "another product has replaced this one's sums in L0C, which the block's vector cores "
                            "share; finish the tile first, or keep baseM x baseN within half of L0C");
}

bool MatmulSession::IsInBlock(MatmulTile tile, KRange range)
{
    const char* call = context_.call;
    noError_ = InRange(call, "the scheduler's tile row", tile.row, 0, context_.TileRows() - 1) &&
               InRange(call, "the scheduler's tile column", tile.column, 0, context_.TileColumns() - 1) &&
               InRange(call, "the scheduler's first K tile", range.first, 0, context_.KTiles() - 1) &&
               InRange(call, "the scheduler's count of K tiles", range.count, 1, context_.KTiles() - range.first) &&
               InRange(call, "the scheduler's rotation", range.rotation, 0, range.count - 1);
    return noError_;
}

// Sums the tile at the cursor, and moves on. Empty if the scheduler leaves it out, and after an error.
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
        noError_ = false;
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

// Iterate with the kernel's own L0C. The tiles of one call lie back to back.
bool MatmulSession::SumInto(isa::Address l0c, bool accumulate)
{
    const int64_t tiles = HasTile() ? modules_.scheduler->TilesPerIterate(context_, NextTile()) : 0;
    for (int64_t tile = 0; tile < tiles && HasTile(); ++tile) {
        SumNext(accumulate, false, Advanced(l0c, tile * context_.TileElements(), context_.SumType()));
    }
    return noError_ && tiles > 0;
}

// Iterate with isCO1Shared.
bool MatmulSession::SumAndHold(bool accumulate)
{
    const bool growsHeldTile = accumulate && !held_.IsEmpty();
    if (!HasTile() || (accumulate && !growsHeldTile && !SumsAreIntact())) {
        return false;
    }
    const std::optional<SummedTile> sums = SumNext(accumulate, false);
    if (noError_ && !growsHeldTile) {
        held_.Hold(context_, sums);
    }
    return noError_;
}

// GetTensorC with isCO1Shared. After Iterate<false>, which stands for the whole block, the tile may not be summed yet.
void MatmulSession::StoreHeld(MatmulOutput output, bool mayBeUnsummed)
{
    if (!held_.IsEmpty() || (mayBeUnsummed && SumAndHold(false))) {
        Store(output, held_.TakeOldest());
    } else if (noError_) {
        Reject(context_, "no tile is waiting; with isCO1Shared call it once for each Iterate that returned true");
    }
}

void MatmulSession::End()
{
    held_.Drop();
    pipeline_.DropSums();
}

// Does the work of one Iterate. It skips any tiles of the last one that were never stored.
bool MatmulSession::SumNextYield(bool accumulate)
{
    if (yielded_ && cursor_) {
        cursor_->tile += yielded_->others;
    }
    yielded_.reset();
    if (HasTile()) {
        const int64_t tiles = modules_.scheduler->TilesPerIterate(context_, NextTile());
        yielded_ = {SumNext(accumulate, false), std::max<int64_t>(tiles - 1, 0)};
    }
    return noError_ && yielded_;
}

// A sequential output moves on to the place of the next tile.
void MatmulSession::Store(MatmulOutput& output, const std::optional<SummedTile>& sums)
{
    const auto storeIn = [&](MatmulOutput& place) {
        if (sums && noError_) {
            pipeline_.Store(place, *sums);
        }
        if (place.sequential) {
            place.address = Advanced(place.address, context_.TileElements(), context_.product.c.type);
        }
    };
    storeIn(output);
    if (secondOutput_) {
        storeIn(*secondOutput_);
    }
}

// Stores the tiles of the last Iterate, summing all but the first as it goes. Returns how many elements a sequential
// output then spans.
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
    if (unitFlag && noError_) {
        pipeline_.EndUnitFlags();
    }
}

// The other vector core may be served next, so the tile is summed early only if it has its own half of L0C to wait in.
void MatmulSession::SumAhead()
{
    if (!context_.product.config.isCO1Shared && !ahead_ && HasTile() &&
        (!requester_.halfOfL0C || pipeline_.HasOwnHalf())) {
        ahead_ = cursor_;
        SumNextYield(false);
    }
}

// GetTensorC after Iterate<false>. If the sums that SumAhead made are gone, the tile is summed again.
void MatmulSession::Fetch(const MatmulOutput& output)
{
    const std::optional<Cursor> ahead = std::exchange(ahead_, std::nullopt);
    if (!ahead || !pipeline_.HoldsSums()) {
        yielded_.reset();
        cursor_ = ahead ? ahead : cursor_;
        if (noError_ && !HasTile()) {
            Reject(context_, "all tiles of the block have been delivered");
        }
        SumNextYield(false);
    }
    if (noError_ && yielded_) {
        StoreYielded(output);
    }
}

void MatmulSession::Deliver(const ResultPart& part) const
{
    for (const uint8_t vectorCore : {0, 1}) {
        if (vectorCore == requester_.vectorCore || (context_.SharesProduct() && CurrentCore().vectorCores == 2)) {
            device::Send(context_.call, ChannelOf(requester_.object, Topic::Parts, vectorCore), Pipe::FIX, part);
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
        const int64_t elements = SumNextYield(false) ? StoreYielded(place) : 0;
        streamed_ += elements;
        Deliver({block_, place.address, elements, !HasTile()});
    } while (HasTile() && cursor_->tile < end);
    return HasTile();
}

} // namespace fractile
