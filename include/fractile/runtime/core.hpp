// The core that is running the calling code.
#pragma once

#include <cstddef>
#include <cstdint>

#include <fractile/arch/table.hpp>
#include <fractile/isa/moves.hpp>
#include <fractile/isa/vector_state.hpp>

namespace AscendC {
class TPipe;
} // namespace AscendC

namespace fractile {

struct MatmulState;

// Modes that outlast a block: unless a block sets one, it has the value that the last block on that core left.
enum class LastingMode : uint8_t { Atomic, Hf32, Saturation };

// Two outer loops that repeat each copy between GM and UB, or from GM to L1.
struct CopyLoops {
    isa::Repeat inner;
    isa::Repeat outer;
};

// What a kernel's scalar code can see of its core. It starts afresh with each block.
struct CoreState {
    const Architecture* architecture = nullptr;
    CoreKind kind = CoreKind::Cube;
    int64_t block = 0;
    int64_t blockCount = 0;
    int64_t subBlock = 0;      // which of the block's vector cores
    int64_t subBlockCount = 1; // cores of this kind in the block
    int64_t vectorCores = 0;   // in the block
    uint8_t* buffers[kSpaceCount] = {};
    isa::Modes modes = {};
    uint8_t chosenModes = 0;          // a bit for each LastingMode that this block has set
    uint64_t otherControlBits = 0;    // those of the control register that `modes` does not hold
    uint32_t convolutionPadValue = 0; // the bits of one element
    uint64_t copyPadValue = 0;        // the bits of one element
    bool hasCopyPadValue = false;
    uint64_t quantParameters = 0;     // their offset in the fixpipe buffer
    int32_t loadedSteps[2][128] = {}; // for each fractal of L0A and L0B, of the last operand that started there
    isa::VectorState vector = {};
    uint32_t allocatedMutexes = 0;
    CopyLoops copyLoops[3] = {}; // into GM, UB and L1
    uint64_t quantScalar = 0;    // these two serve DataCopy out of L0C
    isa::Repeat ndMatrices = {0};
    uint8_t storeAtomicType = 0;
    int64_t clockReadings = 0;
    uint8_t scalarCacheModes[2] = {}; // for reads and for writes
    uint8_t* systemWorkspace = nullptr;
    AscendC::TPipe* pipe = nullptr;
    uint32_t handedOut[kSpaceCount] = {}; // the TPipe's buffers fill each memory from 0 up to here
    MatmulState* matmul = nullptr;        // of the Matmul object that has computed since its last End
    uint8_t heldSums = 0; // with isCO1Shared, a bit for each buffer of L0C whose tile is yet to be stored

    void UseCopyPadValue(uint64_t bits)
    {
        copyPadValue = bits;
        hasCopyPadValue = true;
    }

    // What InitSocState and a new TPipe do for the vector calls.
    void ResetVectorState()
    {
        constexpr uint64_t kOneInHalf = 0x3C00;
        vector.counterMode = false;
        vector.ResetMask();
        if (architecture->Has(Quirk::ResetsControl)) {
            vector.deqKind = isa::DeqKind::ToHalf;
            vector.deqScale = kOneInHalf;
        }
    }

    bool HasChosen(LastingMode mode) const { return (chosenModes >> static_cast<int>(mode) & 1) != 0; }

    // Notes that this block sets `mode`, and returns the modes to set it in.
    isa::Modes& Choose(LastingMode mode)
    {
        chosenModes |= 1 << static_cast<int>(mode);
        return modes;
    }
};

namespace detail {

extern __thread CoreState* currentCore __attribute__((tls_model("initial-exec")));

[[noreturn]] void ThrowOutsideKernel();

// An error if the launch has no core of that kind.
void LeaveToOtherCore(const char* call, CoreKind kind);

// Each core's buffers lie in one block of host memory, in which L0A and L0B start at multiples of kL0Alignment.
inline constexpr uint64_t kL0Alignment = uint64_t{1} << 20;
inline constexpr uint64_t kLargestOffset = UINT32_MAX;

} // namespace detail

inline bool InKernel() { return detail::currentCore != nullptr; }

inline CoreState& CurrentCore()
{
    if (!InKernel()) {
        detail::ThrowOutsideKernel();
    }
    return *detail::currentCore;
}

// Whether this core does the work of that kind.
inline bool ActsAs(CoreKind kind) { return CurrentCore().kind == kind; }

// Whether this core carries out a call of that kind. In a mixed kernel it skips those for the other kind, unchecked:
// their operands may be unset. If no core of the launch could carry it out, that is an error.
inline bool Performs(const char* call, CoreKind kind)
{
    if (ActsAs(kind)) {
        return true;
    }
    detail::LeaveToOtherCore(call, kind);
    return false;
}

inline isa::Address AddressOf(Space space, const volatile void* pointer)
{
    const auto host = reinterpret_cast<uintptr_t>(pointer);
    if (space == Space::GM) {
        return {space, host};
    }
    // On a device an on-chip pointer is its offset, so kernels also cast small integers to pointers.
    const auto base = reinterpret_cast<uintptr_t>(CurrentCore().buffers[static_cast<size_t>(space)]);
    return {space, host <= detail::kLargestOffset ? host : host - base};
}

// The address that a kernel means by an integer: an offset, a pointer cast to an integer or, in the scale buffers,
// an L0A or L0B pointer divided by 16.
isa::Address AddressFromInteger(Space space, uint64_t integer);

// Outside a kernel an on-chip pointer is its bare offset, as on a device: fit for layout work, not for access.
inline void* PointerTo(const isa::Address& address)
{
    const bool based = address.space != Space::GM && InKernel();
    const auto base =
        based ? reinterpret_cast<uintptr_t>(CurrentCore().buffers[static_cast<size_t>(address.space)]) : 0;
    return reinterpret_cast<void*>(base + address.offset);
}

// Space for an on-chip array. `declaration` is any address that is unique to the declaration and its instantiation.
// Offsets are given out per launch, upwards from 0, so they are the same on every core and at every execution.
void* ReserveOnChip(Space space, const void* declaration, size_t bytes, const char* name);

enum class ScalarUse : uint8_t { Read, Write, Reference }; // a Reference is a write if its bytes then change

// Announces that scalar code touches these bytes, and returns where it may do so: `pointer`, or scratch memory after
// a finding. `compilerSynchronised` is for classic tensors, whose accessors the vendor's compiler orders on vector
// cores.
void* ScalarAccess(const char* call, Space space, const volatile void* pointer, size_t bytes, ScalarUse use,
                   bool compilerSynchronised = false);

} // namespace fractile
