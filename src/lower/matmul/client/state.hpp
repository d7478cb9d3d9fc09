// What a Matmul object remembers between its calls.
#pragma once

#include "lower/matmul/reject.hpp"
#include "lower/matmul/server/pipeline.hpp"
#include "lower/matmul/server/turn.hpp"

namespace fractile {

// The tiles that one Iterate yields. The first is summed at once, and each of the others when its turn to be stored
// comes, so that they need no more of L0C than one does.
struct YieldedTiles {
    std::optional<SummedTile> first; // empty if the scheduler leaves it out
    int64_t others = 0;
};

struct MatmulCursor {
    int64_t tile = 0;      // the index of the next one to sum
    int64_t slice = 0;     // with isPartialOutput, its next tile along K
    int64_t announced = 0; // calls of Iterate<false> so far
};

struct MatmulState {
    MatmulState(const TilingCase& declaredProduct, MatmulDriver driverOfObject, const MatmulModules& policyModules,
                const MatmulCallbacks& callbacks);

    // Starts one of the kernel's calls. False on a core that does not drive the object.
    bool Enter(const char* call);

    // Reads the tiling again, and checks it if it has changed. False, after a finding, if it is unusable.
    bool ReadTiling();

    // Makes the next computing call start at the first tile.
    void Restart();

    // An error unless the config allows this call, whose code a device's compiler otherwise leaves out.
    bool Allows(bool allowed, const char* option) const;

    bool IsMixed() const { return driver == MatmulDriver::VectorCores; }

    const TilingCase declared;
    const MatmulDriver driver;
    const MatmulModules modules;
    MatmulContext context;
    MatmulPipeline pipeline;

    bool initialised = false;
    const TCubeTiling* runTimeTiling = nullptr;
    std::optional<TCubeTiling> checked; // the last tiling that was checked
    bool usable = false;                // what that check found
    TCubeTiling shapes;                 // of SetTail and SetOrgShape; kUnsetField where they leave a field alone

    std::optional<Hf32Setting> hf32;
    uint8_t vectorCore = 0; // whose UB a cube core writes
    int64_t countOfA = 1;
    int64_t countOfB = 1;
    std::optional<isa::Address> workspace;
    int64_t rounds = 0; // that IterateNBatch has put there
    int64_t fetchedRounds = 0;

    std::optional<MatmulCursor> cursor; // empty until the block begins
    std::optional<YieldedTiles> yielded;
};

} // namespace fractile
