// The loop along K, and the locks that order its loads, products and stores.
#include "lower/matmul/server/pipeline.hpp"

#include <fractile/ops/cube.hpp>

#include "device/cores/service.hpp"
#include "lower/matmul/server/held_sums.hpp"
#include "lower/matmul/server/moves.hpp"

namespace fractile {
namespace {

// A buffer that the kernel owns has no mutex, and needs no lock.
std::optional<BufferLock> LockIf(const char* call, Pipe pipe, std::optional<uint8_t> mutex)
{
    return mutex ? std::optional<BufferLock>(std::in_place, call, pipe, *mutex) : std::nullopt;
}

InputWindow WindowOf(const MatmulContext& context, MatmulInput input, SlotTag first, SlotTag tiles)
{
    const TCubeTiling& tiling = context.Tiling();
    const int64_t width = context.TileWidth(input);
    return {first.across * width, first.alongK * tiling.baseK,
            MatmulContext::Clipped(first.across, tiles.across, width, context.BlockWidth(input)),
            MatmulContext::Clipped(first.alongK, tiles.alongK, tiling.baseK, tiling.singleCoreK)};
}

StagedWindow PartOf(const StoredMatrix& inL1, const StoredWindow& part)
{
    return {inL1.At(part.row, part.column), inL1.PitchBytes()};
}

// The values of a sparse B fill the first half of their buffer. The indices of any part of them lie in the second.
StagedWindow IndicesFor(const StagedWindow& values, const Slot& slot, const SlotPlan& plan)
{
    const auto within = static_cast<int64_t>(values.address.offset - slot.address.offset);
    return {slot.address + (plan.bytes / 2 + within / isa::kWeightsPerIndexByte),
            values.stripStep / isa::kWeightsPerIndexByte};
}

} // namespace

// The caller has locked the buffer for MTE2, also if the data is in UB and a vector core makes the load.
StagedWindow MatmulPipeline::Load(std::optional<MatmulInput> input, isa::Address l1, const InputWindow& window)
{
    if ((input ? context_.Tensor(*input) : context_.bias).address.space != Space::UB) {
        return LoadIntoL1(modules_, context_, input, l1, window);
    }
    const device::Channel loads = ChannelOf(requester_.object, Topic::Loads, requester_.vectorCore);
    device::Send(context_.call, loads, Pipe::MTE2, LoadOrder{WithCallbacksOf({}, context_), input, l1, window});
    const std::any staged = device::Receive(context_.call, loads);
    return staged.has_value() ? std::any_cast<StagedWindow>(staged) : StagedWindow{l1};
}

MatmulPipeline::StagedTile MatmulPipeline::FindOrLoadInL1(MatmulInput input, int64_t across, int64_t kTile)
{
    const auto tileAt = [&](SlotTag place) {
        return StoredWindowOf(context_, input, WindowOf(context_, input, place, {1, 1}));
    };
    const BoundTensor& tensor = context_.Tensor(input);
    if (tensor.address.space == Space::L1) {
        return {PartOf(StoredInput(context_, input), tileAt({across, kTile})), std::nullopt};
    }

    const auto index = static_cast<size_t>(input);
    const InputPlan& plan = plan_->inputs[index];
    const SlotTag within = {across % plan.tilesAcross, kTile % plan.tilesAlongK};
    const SlotTag first = {across - within.across, kTile - within.alongK};
    Slot* slot = l1_[index].Find(first);
    if (slot == nullptr) {
        slot = &l1_[index].Take(first);
        const InputWindow window = WindowOf(context_, input, first, {plan.tilesAcross, plan.tilesAlongK});
        {
            const BufferLock load(context_.call, Pipe::MTE2, slot->mutex);
            slot->staged = Load(input, slot->address, window);
            if (context_.TypeOf(input).sparse) {
                StageIndices(context_, IndicesFor(slot->staged, *slot, plan.l1), window);
            }
        }
        if (context_.product.Scaled() && !IsScale(input) && window.depth % TilingCase::kScaleLineElements != 0) {
            const BufferLock padding(context_.call, Pipe::MTE2, slot->mutex);
            PadDepthWithZeros(context_, input, slot->staged, window);
        }
    }
    const StagedWindow values = PartOf(StagedMatrix(context_, input, slot->staged), tileAt(within));
    return {values, slot->mutex, IndicesFor(values, *slot, plan.l1)};
}

const Slot& MatmulPipeline::LoadIntoL0(MatmulInput input, int64_t across, int64_t kTile)
{
    Slots& l0 = IsLeft(input) ? l0a_ : l0b_;
    const SlotTag place = {across, kTile};

    // Only the outer product keeps a tile in L0 for its neighbour.
    if (const Slot* kept = context_.product.OuterProduct() ? l0.Find(place) : nullptr) {
        return *kept;
    }
    const Slot& slot = l0.Take(place);
    const InputWindow tile = WindowOf(context_, input, place, {1, 1});
    const BufferLock target(context_.call, Pipe::MTE1, slot.mutex);
    {
        const StagedTile data = FindOrLoadInL1(input, across, kTile);
        const auto source = LockIf(context_.call, Pipe::MTE1, data.mutex);
        LoadTile(context_, input, slot.address, data.window, tile);
        if (context_.TypeOf(input).sparse) {
            LoadIndices(context_, slot.address, data.indices, tile);
        }
    }
    if (context_.product.Scaled()) {
        const StagedTile scales =
            FindOrLoadInL1(IsLeft(input) ? MatmulInput::ScaleA : MatmulInput::ScaleB, across, kTile);
        const auto source = LockIf(context_.call, Pipe::MTE1, scales.mutex);
        LoadScales(context_, slot.address, scales.window, tile);
    }
    return slot;
}

// With one buffer in L1 for each input, the vendor's object takes and frees the two together: its published times in
// MTE2 and MTE1 then add up to the kernel's. Locking both, before and after the loads into L0, gives the same order.
void MatmulPipeline::JoinSingleBuffers(MatmulTile tile, int64_t kTile)
{
    const auto isSingle = [&](MatmulInput input) { return plan_->inputs[static_cast<size_t>(input)].l1.count == 1; };
    if (isSingle(MatmulInput::A) && isSingle(MatmulInput::B) && !context_.product.OuterProduct()) {
        const auto a = LockIf(context_.call, Pipe::MTE1, FindOrLoadInL1(MatmulInput::A, tile.row, kTile).mutex);
        const auto b = LockIf(context_.call, Pipe::MTE1, FindOrLoadInL1(MatmulInput::B, tile.column, kTile).mutex);
    }
}

const Slot& MatmulPipeline::LoadBiasTable(int64_t column)
{
    if (const Slot* kept = biasTable_.Find({column})) {
        return *kept;
    }
    const bool inL1 = context_.bias.address.space == Space::L1;
    const Slot* row = inL1 ? nullptr : &biasInL1_.Take();
    const std::optional<uint8_t> mutex = inL1 ? std::nullopt : std::optional(row->mutex);
    isa::Address staged = inL1 ? context_.bias.address : row->address;
    {
        const auto load = LockIf(context_.call, Pipe::MTE2, mutex);
        staged = Load(std::nullopt, staged, {column}).address;
    }
    const Slot& slot = biasTable_.Take(SlotTag{column});
    const BufferLock target(context_.call, Pipe::MTE1, slot.mutex);
    const auto source = LockIf(context_.call, Pipe::MTE1, mutex);
    LoadBias(context_, slot.address, staged, context_.ColumnsOf(column));
    return slot;
}

isa::Mmad MatmulPipeline::ProductOf(const SummedTile& sums, const Slot& a, const Slot& b, int64_t kTile) const
{
    const TilingCase& product = context_.product;
    const int64_t depth = context_.DepthOf(kTile);
    // Some architectures read an A of one row as a vector, so a second row goes along and is never stored.
    const auto m = static_cast<uint32_t>(std::max<int64_t>(sums.rows, 2));
    return {.c = sums.address,
            .a = a.address,
            .b = b.address,
            .aType = product.a.type,
            .bType = product.b.type,
            .m = m,
            .n = static_cast<uint32_t>(sums.columns),
            .k = static_cast<uint32_t>(product.Scaled() ? RoundUp(depth, TilingCase::kScaleLineElements) : depth),
            .left = ops::LeftFormatFor(m, true),
            .scaled = product.Scaled(),
            .sparse = product.b.sparse};
}

const Slot& MatmulPipeline::TakeSums()
{
    const Slot* slot = &sums_.Take();
    while (HeldSums::IsTaken(context_, slot->address)) {
        slot = &sums_.Take();
    }
    return *slot;
}

SummedTile MatmulPipeline::Sum(MatmulTile tile, KRange range, bool accumulate, bool unitFlag,
                               std::optional<isa::Address> into)
{
    const char* call = context_.call;
    const Slot& c = accumulate || into ? sums_.Newest() : TakeSums();
    const SummedTile sums = {tile, context_.RowsOf(tile.row), context_.ColumnsOf(tile.column), into.value_or(c.address),
                             unitFlag ? isa::UnitFlag::HandOver : isa::UnitFlag::Off};
    const Slot* bias = context_.bias.IsBound() && !accumulate ? &LoadBiasTable(tile.column) : nullptr;

    const BufferLock result(call, Pipe::M, c.mutex);
    for (int64_t step = 0; step < range.count; ++step) {
        const int64_t kTile = range.first + (range.rotation + step) % range.count;
        if (!context_.product.staticTiling) {
            // A device reads a run-time tiling in each step. The count is fitted to published scalar times.
            constexpr uint32_t kFieldsReadInStep = 8;
            device::CountScalarAccesses(kFieldsReadInStep);
        }
        JoinSingleBuffers(tile, kTile);
        const Slot& a = LoadIntoL0(MatmulInput::A, tile.row, kTile);
        const Slot& b = LoadIntoL0(MatmulInput::B, tile.column, kTile);
        JoinSingleBuffers(tile, kTile);
        isa::Mmad mmad = ProductOf(sums, a, b, kTile);
        std::optional<BufferLock> biasRow;
        if (step == 0 && bias != nullptr) {
            biasRow.emplace(call, Pipe::M, bias->mutex);
            mmad.start = isa::Mmad::Start::BiasRow;
            mmad.bias = bias->address;
        } else if (step == 0 && !accumulate) {
            mmad.start = isa::Mmad::Start::Zero;
        }
        if (unitFlag) {
            mmad.unitFlag = step + 1 == range.count ? isa::UnitFlag::HandOver : isa::UnitFlag::Keep;
        }
        const BufferLock left(call, Pipe::M, a.mutex);
        const BufferLock right(call, Pipe::M, b.mutex);
        ops::IssueMmad(call, mmad);
    }
    lastSums_ = LastSums::Held;
    return sums;
}

void MatmulPipeline::Store(const MatmulOutput& output, SummedTile sums)
{
    const char* call = context_.call;
    const BoundTensor& quant = context_.quant;
    std::optional<uint8_t> words;
    if (quant.kind == BoundTensor::Kind::Tensor) {
        sums.quantWords = Advanced(quant.address, sums.tile.column * context_.Tiling().baseN, DataType::UInt64);
    }
    if (plan_->quantWords.count != 0) {
        const Slot& slot = quantWords_.Take();
        const BufferLock load(call, Pipe::MTE2, slot.mutex);
        StageRow(call, slot.address, sums.quantWords, sums.columns, DataType::UInt64);
        sums.quantWords = slot.address;
        words = slot.mutex;
    }
    const auto parameters = LockIf(call, Pipe::FIX, words);
    const Slot& buffer = context_.product.config.isCO1Shared ? sums_.At(sums.address) : sums_.Newest();
    const bool locked = sums.unitFlag == isa::UnitFlag::Off;
    const auto source = LockIf(call, Pipe::FIX, locked ? std::optional(buffer.mutex) : std::nullopt);
    const auto store = [&] { modules_.copyOut->Store(context_, output, sums); };
    if (requester_.storeWatch == nullptr || output.address.space != Space::GM) {
        return store();
    }
    const StoredWindow part = WindowOfTile(context_, output, sums);
    requester_.storeWatch->Watch(StoredOutput(context_, output, sums.rows, sums.columns).RangeOf(part),
                                 output.atomic != isa::Atomic::None, store);
}

void MatmulPipeline::EndUnitFlags()
{
    for (const Slot& slot : sums_) {
        const BufferLock stores(context_.call, Pipe::FIX, slot.mutex);
    }
}

} // namespace fractile
