// A Matmul object without its template arguments. It is compiled once, in the library, so an instantiation costs
// little.
#pragma once

#include <fractile/classic/pipe.hpp>
#include <fractile/matmul/modules.hpp>

namespace fractile {

// Which cores drive the object. On the others its calls do nothing. With enableMixDualMaster the cube core does what
// the vector cores would ask of it.
enum class MatmulDriver : uint8_t { CubeCore, VectorCores };

struct MatmulState;
class MatmulEngine;

// REGIST_MATMUL_OBJ in a mixed kernel. The cube core serves the objects until the vector cores are done with them.
// False on a core that is then to leave the kernel.
FRACTILE_KEEP_CALL_SITE bool ServeMatmuls(const void* workspace, MatmulEngine* const* objects, size_t count);

// Whether a computing call waits for its work. If it does not, `awaited` says that a Wait call will follow.
struct MatmulCompletion {
    bool synchronous = true;
    bool awaited = false;
};

class MatmulEngine {
public:
    // Each field of the declared tiling that is not kUnsetField overrides the run-time one.
    MatmulEngine(const TilingCase& declared, MatmulDriver driver, const MatmulModules& modules,
                 const MatmulCallbacks& callbacks = {});
    MatmulEngine(const MatmulEngine&) = delete;
    MatmulEngine& operator=(const MatmulEngine&) = delete;
    FRACTILE_KEEP_CALL_SITE ~MatmulEngine();

    // The vendor's calls that take no tensor. Init keeps the pointer, and each new block reads the tiling again.
    FRACTILE_KEEP_CALL_SITE void Init(const TCubeTiling* tiling, AscendC::TPipe* pipe = nullptr);
    FRACTILE_KEEP_CALL_SITE void SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb, int32_t outputPitch = 0);
    void SetOrgShape(int32_t m, int32_t n, int32_t k) { SetOrgShape(m, n, k, k); }
    FRACTILE_KEEP_CALL_SITE void SetTail(int32_t m = -1, int32_t n = -1, int32_t k = -1);
    FRACTILE_KEEP_CALL_SITE void SetSingleShape(int32_t m, int32_t n, int32_t k);
    void DisableBias();
    void ClearBias() { DisableBias(); }
    FRACTILE_KEEP_CALL_SITE void SetQuantScalar(uint64_t word);
    FRACTILE_KEEP_CALL_SITE void SetHF32(bool enable = false, int32_t tiesAway = 0);
    FRACTILE_KEEP_CALL_SITE void SetSubBlockIdx(uint8_t vectorCore);
    uint8_t GetSubBlockIdx() const;
    FRACTILE_KEEP_CALL_SITE void SetBatchNum(int32_t countOfA, int32_t countOfB);
    FRACTILE_KEEP_CALL_SITE void SetUserDefInfo(uint64_t info);
    FRACTILE_KEEP_CALL_SITE void SetSelfDefineData(uint64_t data);
    FRACTILE_KEEP_CALL_SITE void End();
    FRACTILE_KEEP_CALL_SITE void WaitIterateAll();
    FRACTILE_KEEP_CALL_SITE void WaitIterateBatch();
    FRACTILE_KEEP_CALL_SITE void WaitGetTensorC();

    // The calls that take tensors. MatmulObject checks their types, and passes them here without.
    struct OutputTensor {
        classic::View view;
        uint8_t atomic = 0;
        bool sequential = false;
    };

    FRACTILE_KEEP_CALL_SITE void Bind(MatmulInput input, const classic::View& tensor, bool transposed);
    FRACTILE_KEEP_CALL_SITE void BindScalar(MatmulInput input, uint64_t bits);
    FRACTILE_KEEP_CALL_SITE void BindIndices(const classic::View& tensor);
    FRACTILE_KEEP_CALL_SITE void BindBias(const classic::View& tensor);
    FRACTILE_KEEP_CALL_SITE void BindQuantVector(const classic::View& tensor);
    FRACTILE_KEEP_CALL_SITE void BindWorkspace(const classic::View& tensor, int64_t elements);
    FRACTILE_KEEP_CALL_SITE bool ComputeTile(bool partialSum, bool synchronous);
    FRACTILE_KEEP_CALL_SITE bool ComputeTileInto(bool partialSum, const classic::View& l0c);

    // The tile also goes to `ub`, packed, unless that is null.
    FRACTILE_KEEP_CALL_SITE void StoreTile(const OutputTensor& c, bool synchronous = true,
                                           const classic::View* ub = nullptr);
    FRACTILE_KEEP_CALL_SITE classic::View StoreTileInWorkspace(uint8_t atomic);
    FRACTILE_KEEP_CALL_SITE void ComputeBlock(const OutputTensor& c, MatmulCompletion completion = {},
                                              bool computeNothing = false);

    // On a cube core the counts are those of SetBatchNum.
    FRACTILE_KEEP_CALL_SITE void ComputeBatch(const OutputTensor& c, BatchCall batch, bool partialSum,
                                              MatmulCompletion completion = {});
    FRACTILE_KEEP_CALL_SITE void ComputeRounds(int64_t rounds, const BatchCall& batch, bool partialSum, uint8_t atomic,
                                               MatmulCompletion completion);

    // The next round's results in the workspace. They are also copied to `ub` unless that is null.
    FRACTILE_KEEP_CALL_SITE classic::View FetchRound(const classic::View* ub, const BatchCall& batch);

    // A `parameter` error. It is no compile error, since the vendor's compiler takes the call where it never runs.
    FRACTILE_KEEP_CALL_SITE void Refuse(const char* call, const char* why);

protected:
    // Drops this object's state, and from now on uses that of `other`.
    FRACTILE_KEEP_CALL_SITE void ShareWith(const MatmulEngine& other);

private:
    friend bool ServeMatmuls(const void* workspace, MatmulEngine* const* objects, size_t count);

    void DropState();

    MatmulState* state_; // owned by all that share it
};

} // namespace fractile
