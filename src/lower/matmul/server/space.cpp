// How much of each memory a Matmul object takes, and how it leaves that to the next user.
#include <utility>

#include <fractile/tiling/exact.hpp>

#include "lower/matmul/reject.hpp"
#include "lower/matmul/server/held_sums.hpp"
#include "lower/matmul/server/pipeline.hpp"

namespace fractile {
namespace {

constexpr uint8_t kMutexesOfSmallBuffers = 2;
constexpr uint8_t kMutexesOfSums = 8; // L0C in the smallest parts that isCO1Shared allows

static_assert(isa::kFirstLibraryMutex + kMatmulInputCount * CubeInBuffer::kMostLoads + 5 * kMutexesOfSmallBuffers +
                  kMutexesOfSums <=
              UINT8_MAX);

bool NeedsL1(const BoundTensor& tensor) { return tensor.IsBound() && tensor.address.space != Space::L1; }

// Two buffers are the two halves of the memory, as the scales of an MX product need.
SlotPlan Halves(Space space, int64_t tileBytes, bool wantsTwo)
{
    const int64_t room = CurrentCore().architecture->BytesOf(space);
    return {0, room / 2, wantsTwo ? BuffersThatFit(tileBytes, room) : 1};
}

} // namespace

LoadPlan MatmulPipeline::LoadsOf(MatmulInput input) const
{
    LoadPlan plan = modules_.inBuffer[static_cast<size_t>(input)]->Plan(context_, input);
    for (int64_t* count : {&plan.tilesAcross, &plan.tilesAlongK, &plan.loads}) {
        *count = std::clamp<int64_t>(*count, 1, INT32_MAX);
    }

    // A copy from UB must start at a whole line, which the scales of a later tile along K do not.
    if (IsScale(input) && context_.Tensor(input).address.space == Space::UB) {
        plan.tilesAlongK = context_.KTiles();
        plan.loads = std::min<int64_t>(plan.loads, 2);
    }

    // A callback copies one tile, and a tile that would start within a fractal needs a load of its own.
    const TileSize size = context_.TileSizeOf(input);
    const bool byCallback = context_.CallbackFor(input) != nullptr;
    const auto separate = [&](int64_t& tiles, bool wholeFractals) {
        if (byCallback || !wholeFractals) {
            plan.loads = std::min(plan.loads * std::exchange(tiles, 1), CubeInBuffer::kMostLoads);
        }
    };
    separate(plan.tilesAcross, context_.TileWidth(input) % size.WidthUnit() == 0);
    separate(plan.tilesAlongK, context_.Tiling().baseK % size.DepthUnit() == 0);
    plan.loads = std::min(plan.loads, CubeInBuffer::kMostLoads);
    return plan;
}

SlotPlan MatmulPipeline::PlanL0(MatmulInput input) const
{
    const TCubeTiling& tiling = context_.Tiling();
    const int64_t bytes = context_.TileSizeOf(input).Bytes(context_.TileWidth(input), tiling.baseK);
    return IsLeft(input) ? Halves(Space::L0A, bytes, tiling.dbL0A == 2) : Halves(Space::L0B, bytes, tiling.dbL0B == 2);
}

std::optional<MatmulPipeline::Plan> MatmulPipeline::MakePlan() const
{
    const TCubeTiling& tiling = context_.Tiling();
    const CoreState& core = CurrentCore();
    const int64_t room = core.architecture->BytesOf(Space::L1);

    // L1 is taken from the top down, as the TPipe hands it out from 0 up.
    WideInteger taken = 0;
    const auto take = [&](WideInteger bytes, int64_t count) {
        taken += bytes * count;
        return SlotPlan{static_cast<uint64_t>(room - taken), static_cast<int64_t>(bytes), count};
    };
    Plan plan;
    for (size_t index = 0; index < kMatmulInputCount; ++index) {
        if (const auto input = static_cast<MatmulInput>(index); NeedsL1(context_.Tensor(input))) {
            const LoadPlan loads = LoadsOf(input);
            const TileSize size = context_.TileSizeOf(input);
            const int64_t width = context_.TileWidth(input);
            const WideInteger tile =
                IsScale(input) ? size.ScaleBytes(width, tiling.baseK) : size.Bytes(width, tiling.baseK);
            plan.inputs[index] = {take(tile * loads.tilesAcross * loads.tilesAlongK, loads.loads), loads.tilesAcross,
                                  loads.tilesAlongK};
        }
    }
    plan.biasInL1 = take(BiasBytes(context_.product), NeedsL1(context_.bias) ? 1 : 0);
    const bool hasWords = context_.quant.kind == BoundTensor::Kind::Tensor && NeedsL1(context_.quant);
    plan.quantWords = take(QuantBytes(context_.product), hasWords ? 1 : 0);

    const int64_t handedOut = std::max(core.handedOut[static_cast<size_t>(Space::L1)], requester_.handedOutL1);
    if (taken + handedOut > room) {
        Report(
            Severity::Error, FindingKind::Capacity,
            report::Say("{}: L1 needs {} bytes, has {} (the TPipe has handed out {}; the rest is for {} tiles of A, {} "
                        "of B, and any scales, bias and quantisation words); lower depthA1 or depthB1",
                        context_.call, taken + handedOut, room, handedOut, tiling.depthA1, tiling.depthB1));
        return std::nullopt;
    }

    const int64_t rowOfSums = RoundUp(int64_t{tiling.baseN}, kFractalLines) * kBytesOfSum;
    plan.l0a = PlanL0(MatmulInput::A);
    plan.l0b = PlanL0(MatmulInput::B);
    plan.biasTable = Halves(Space::Bias, rowOfSums, true);
    if (const MatmulConfig& config = context_.product.config; config.isCO1Shared) {
        plan.sums = {0, config.sharedCO1BufferSize, HeldSums::BuffersOf(context_)};
        return plan;
    }
    plan.sums = Halves(Space::L0C, RoundUp(int64_t{tiling.baseM}, kFractalLines) * rowOfSums,
                       requester_.halfOfL0C || modules_.outBuffer->Buffers(context_) > 1);
    plan.ownHalf = requester_.halfOfL0C && plan.sums.count == 2;
    if (plan.ownHalf) {
        plan.sums = {static_cast<uint64_t>(requester_.vectorCore * plan.sums.bytes), plan.sums.bytes, 1};
    }
    return plan;
}

void MatmulPipeline::Arrange(const Plan& plan)
{
    uint8_t mutex = isa::kFirstLibraryMutex;
    const auto arrange = [&](Slots& slots, Space space, const SlotPlan& slotPlan, int64_t mutexes) {
        slots.Arrange(space, slotPlan, mutex);
        mutex += mutexes;
    };
    for (size_t input = 0; input < kMatmulInputCount; ++input) {
        arrange(l1_[input], Space::L1, plan.inputs[input].l1, CubeInBuffer::kMostLoads);
    }
    arrange(biasInL1_, Space::L1, plan.biasInL1, kMutexesOfSmallBuffers);
    arrange(quantWords_, Space::L1, plan.quantWords, kMutexesOfSmallBuffers);
    arrange(l0a_, Space::L0A, plan.l0a, kMutexesOfSmallBuffers);
    arrange(l0b_, Space::L0B, plan.l0b, kMutexesOfSmallBuffers);
    arrange(biasTable_, Space::Bias, plan.biasTable, kMutexesOfSmallBuffers);
    arrange(sums_, Space::L0C, plan.sums, kMutexesOfSums);
    plan_ = plan;
}

// The buffers are about to be laid out anew, after which their mutexes guard other bytes. So each pipe that writes a
// buffer waits for the pipe that read it. In any other order the waits would form a chain, such as FIX to MTE2, which
// would hide a race of the kernel's own.
void MatmulPipeline::OrderAllPipes() const
{
    if (!plan_) {
        return;
    }
    OrderPipes(context_.call, Pipe::MTE1, Pipe::MTE2);
    OrderPipes(context_.call, Pipe::M, Pipe::MTE1);
    OrderPipes(context_.call, Pipe::FIX, Pipe::M);
    if (plan_->quantWords.count != 0) {
        OrderPipes(context_.call, Pipe::FIX, Pipe::MTE2);
    }
}

bool MatmulPipeline::Prepare()
{
    const std::optional<Plan> plan = MakePlan();
    if (plan && plan != plan_) {
        OrderAllPipes();
        Arrange(*plan);
    }
    return plan.has_value();
}

void MatmulPipeline::HandOverBuffers()
{
    OrderAllPipes();
    ForgetTiles();
}

void MatmulPipeline::Release()
{
    OrderAllPipes();
    plan_.reset();
    DropSums();
}

void MatmulPipeline::DropSums()
{
    ForgetTiles();
    lastSums_ = HoldsSums() ? LastSums::GivenUp : lastSums_;
}

void MatmulPipeline::NoteSumsOverwrittenBy(const MatmulPipeline& other)
{
    const bool apart = HasOwnHalf() && other.HasOwnHalf() && plan_->sums != other.plan_->sums;
    if (&other != this && other.HoldsSums() && !apart && lastSums_ != LastSums::None) {
        lastSums_ = LastSums::Overwritten;
    }
}

void MatmulPipeline::ForgetTiles()
{
    for (Slots& slots : l1_) {
        slots.ClearTags();
    }
    for (Slots* slots : {&l0a_, &l0b_, &biasTable_}) {
        slots->ClearTags();
    }
}

} // namespace fractile
