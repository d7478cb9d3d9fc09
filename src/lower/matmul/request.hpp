// What passes between a Matmul object, the client, and the cube core that does its work, the server. The two may be
// compiled apart, so it is data alone: the server calls its own modules and callbacks.
#pragma once

#include <memory>
#include <optional>

#include <fractile/matmul/modules.hpp>

#include "device/check/extents/extents.hpp"
#include "device/cores/service.hpp"

namespace fractile {

// Each object has a channel for each thing that its client may wait for.
enum class Topic : uint8_t {
    Done,      // a synchronous call; a bool, which for Iterate says whether there was a tile
    AllDone,   // WaitIterateAll
    BatchDone, // WaitIterateBatch
    Parts,     // a ResultPart
    Loads,     // a LoadOrder, answered with a StagedWindow; nothing after the last
    Start,     // with enableMixDualMaster, the vector core has reached its IterateAll
    Count
};

constexpr device::Channel ChannelOf(uint8_t object, Topic topic, uint8_t vectorCore)
{
    return {static_cast<uint8_t>(object * static_cast<uint8_t>(Topic::Count) + static_cast<uint8_t>(topic)),
            vectorCore};
}

struct MatmulRequest {
    enum class Work : uint8_t {
        Nothing,
        SumTile,   // Iterate
        SumInto,   // Iterate, with C in CO1
        StoreTile, // GetTensorC
        Block,     // IterateAll
        Batch,     // IterateBatch, and the rounds of IterateNBatch
        Stream,    // Iterate<false>, with C for UB: the whole block goes to the workspace, part by part
        SumAhead,  // any other Iterate<false>: a tile waits in L0C...
        FetchTile  // ...until GetTensorC names its place
    };

    Work work = Work::Nothing;
    MatmulOutput output = {};
    bool accumulate = false;
    BatchCall batch = {};
    int64_t rounds = 1;
    bool deliversParts = false; // a ResultPart follows each round

    std::optional<MatmulOutput> secondOutput = {}; // a second place for each tile
    MatmulContext context = {};
    uint64_t block = 0; // names the iteration that is under way; 0 after a call that restarts it
    std::optional<isa::Modes> hf32 = {};

    // Only for a request from a vector core.
    uint8_t object = 0; // its place in REGIST_MATMUL_OBJ
    std::optional<Topic> reply = {};
    bool lendsL1 = false;     // see device::AwaitReadsOfL1
    uint32_t handedOutL1 = 0; // the bytes of L1 that the vector core's TPipe has taken
    std::shared_ptr<const MatmulScheduler> schedulerSettings = {};
    std::vector<check::Extent> extents = {}; // of its tensors

    bool Reads(Space space) const
    {
        bool reads = context.bias.address.space == space || context.quant.address.space == space;
        for (const BoundTensor& input : context.inputs) {
            reads = reads || input.address.space == space;
        }
        return work != Work::Nothing && reads;
    }
};

// Tells the cube core of End. It is a notice and no request, so it takes no time in an estimate.
struct MatmulEnded {
    uint8_t object;
};

// Tells a vector core that the tiles of one Iterate, or one round of IterateNBatch, are in the workspace.
struct ResultPart {
    uint64_t block = 0;
    isa::Address address = {};
    int64_t elements = 0;
    bool last = true;
};

// Only a vector core can send data from its UB, so the server has it make that load.
struct LoadOrder {
    MatmulContext context;
    std::optional<MatmulInput> input; // otherwise the bias of the tile column `window.across`
    isa::Address l1;
    InputWindow window;
};

// Loads a window of `input` or, if that is empty, the bias of the tile column `window.across`.
inline StagedWindow LoadIntoL1(const MatmulModules& modules, const MatmulContext& context,
                               std::optional<MatmulInput> input, isa::Address l1, const InputWindow& window)
{
    return input ? modules.copyIn[static_cast<size_t>(*input)]->Load(context, *input, l1, window)
                 : StagedWindow{modules.bias->Load(context, l1, window.across)};
}

// Each kind of core has its own copy of a callback's code, so a context that changes cores changes its functions.
inline MatmulContext WithCallbacksOf(const MatmulCallbacks& functions, MatmulContext context)
{
    context.callbacks = {functions.copyOut, functions.copyA, functions.copyB, context.callbacks.info,
                         context.callbacks.data};
    return context;
}

} // namespace fractile
