// Plans that do not fit give their figures, and other misuse of the kernel-writing layer says what would work.
// flags: -D__NPU_ARCH__=2201
#include <fractile/kernel.hpp>

using namespace fractile::kernel;
using Halves = TileOf<half, 128, 128>;
using Sums = TileOf<float, 16, 16>;

void Mistakes(half* memory)
{
    const auto x = RowMajor(memory, 128, 128);

    // error: more bytes than L0C has
    // error: 262144
    // error: 131072
    Stages<L0C, 1, TileOf<float, 256, 256>> tooLarge;
    // error: more bytes than L0B has
    // error: 98304
    // error: 65536
    Stages<L0, 3, TileOf<half, 16, 128>, Halves> tooMany;
    // error: more bytes than UB has
    // error: 196608
    // error: 196352
    Plan<Stages<UbIn, 3, Halves>, Stages<UbOut, 2, Halves>, Reserved<UB, 32768>> together;
    // error: more ids than there are
    // error: 7
    Plan<Stages<L1, 4, Halves>, Stages<L1, 3, Halves>> ids;
    // error: more ids than there are
    // error: 12
    Plan<Stages<CubeToVector, 6, Sums>, Stages<VectorToCube, 6, Sums>> crossCoreIds(memory);
    // error: a tile is whole fractals
    Stages<L1, 1, TileOf<half, 20, 16>> ragged;
    // error: a slot of L0 has two tiles
    Stages<L0, 1, Halves> single;
    // error: needs a workspace
    Stages<CubeToVector, 1, Sums> homeless;
    // error: name it CubeToVector or VectorToCube
    Link<GM, PIPE_MTE3, PIPE_V> nowhere;

    Stages<L1, 1, Halves> l1;
    Stages<L0C, 1, Sums> l0C;
    Stages<CubeToVector, 2, Halves> across(memory);
    // error: pass one matrix for each tile
    (void)l1.Load(x, x);
    // error: the ring knows the sizes
    (void)l1.Consume(x);
    // error: the two ends of this ring are on different cores
    across.Produce().HandOver();
    // error: no copy joins these memories
    Copy(x, x);
    // error: each ring must have two tiles
    Gemm(l0C.Produce(), x, x, l1);
}
