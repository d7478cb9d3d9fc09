// What the modules of a Matmul object share: its types, its tiling and the tensors that are bound to it.
#pragma once

#include <cstddef>
#include <cstdint>

#include <fractile/arch/cube_types.hpp>
#include <fractile/classic/tensors.hpp>
#include <fractile/tiling/tile_size.hpp>

namespace AscendC {

// The third argument of a copy-out callback. A tile lies in L0C as strips of 16 columns.
struct DataCopyOutParams {
    uint16_t cBurstNum = 0; // strips
    uint16_t burstLen = 0;  // of the real rows of one, in 32 bytes
    uint16_t srcStride = 0; // the gap after them, likewise
    uint32_t dstStride = 0; // the pitch of an ND C, in elements; the gap between the strips of an NZ one, in 32 bytes
    uint16_t oriNSize = 0;  // real columns
    bool enUnitFlag = false;
    uint64_t quantScalar = 0;
    uint64_t cbufWorkspaceAddr = 0; // of the tile's quantisation words in L1
};

} // namespace AscendC

namespace fractile {

// The operands that pass through L1 tile by tile.
enum class MatmulInput : uint8_t { A, B, ScaleA, ScaleB };
inline constexpr size_t kMatmulInputCount = 4;

constexpr bool IsScale(MatmulInput input) { return input >= MatmulInput::ScaleA; }
constexpr bool IsLeft(MatmulInput input) { return input == MatmulInput::A || input == MatmulInput::ScaleA; }

// A tensor as the kernel passed it: it starts at this core's block.
struct BoundTensor {
    enum class Kind : uint8_t { None, Tensor, Scalar };

    Kind kind = Kind::None;
    isa::Address address = {};
    bool transposed = false;
    int64_t pitch = 0; // between stored rows, in elements; 0 takes it from the stored shape
    uint64_t bits = 0; // of a scalar

    constexpr bool IsBound() const { return kind != Kind::None; }
};

// Where a call puts C.
struct MatmulOutput {
    isa::Address address = {};
    int64_t pitch = 0; // between rows, in elements; 0 takes it from the stored shape
    isa::Atomic atomic = isa::Atomic::None;
    bool sequential = false; // the tile goes to `address` itself, in rows of its own width
};

// A tile of C, by its indices within this core's block.
struct MatmulTile {
    int64_t row = 0;
    int64_t column = 0;
};

// What the third argument of a copy-out callback really points to. A device passes only the base.
struct CopyOutParameters : AscendC::DataCopyOutParams {
    int32_t row; // of the tile, as indices
    int32_t column;
    int32_t rows; // its real extent
    int32_t columns;
    int64_t pitch; // between rows of C, in elements
};

using CopyInCallback = void (*)(const AscendC::LocalTensor<int8_t>& l1, const void* gm, int row, int column, int rows,
                                int columns, uint64_t info, uint64_t data);
using CopyOutCallback = void (*)(const void* gm, const AscendC::LocalTensor<int8_t>& l0c, const void* parameters,
                                 uint64_t info, uint64_t data);

struct MatmulCallbacks {
    CopyOutCallback copyOut = nullptr;
    CopyInCallback copyA = nullptr;
    CopyInCallback copyB = nullptr;
    uint64_t info = 0;
    uint64_t data = 0;
};

struct MatmulContext {
    // Its tiling has the block of SetTail and the stored shape of SetOrgShape.
    TilingCase product;
    int32_t outputPitch = 0; // the last argument of SetOrgShape; 0 takes N
    BoundTensor inputs[kMatmulInputCount];
    BoundTensor bias;
    BoundTensor quant;   // a scalar, or a word for each column
    BoundTensor indices; // of a sparse B
    MatmulCallbacks callbacks;
    const char* call = "Matmul"; // that the kernel is making, for findings

    constexpr const TCubeTiling& Tiling() const { return product.tiling; }
    constexpr const BoundTensor& Tensor(MatmulInput input) const { return inputs[static_cast<size_t>(input)]; }
    constexpr const OperandType& TypeOf(MatmulInput input) const { return IsLeft(input) ? product.a : product.b; }
    constexpr DataType SumType() const { return AccumulatorOf(product.a.type, product.architecture); }

    constexpr QuantMode_t QuantMode() const
    {
        const QuantKind kind = !quant.IsBound()                          ? QuantKind::None
                               : quant.kind == BoundTensor::Kind::Scalar ? QuantKind::Scalar
                                                                         : QuantKind::Vector;
        return QuantModeFor(SumType(), product.c.type, kind);
    }

    // Whether the two vector cores of a block make their calls for one product.
    constexpr bool SharesProduct() const
    {
        return (product.a.ibShare && product.b.ibShare) || product.HasSplitPolicy();
    }

    // How many consecutive products of a batch add up to one matrix of C: those along G, if C lacks that axis.
    constexpr int64_t ProductsPerSum() const
    {
        const TCubeTiling& t = Tiling();
        const int32_t groups = t.ALayoutInfoG > t.BLayoutInfoG ? t.ALayoutInfoG : t.BLayoutInfoG;
        return product.a.layout != LayoutMode::NORMAL && t.CLayoutInfoG == 1 && groups > 1 ? groups : 1;
    }

    constexpr int64_t TileRows() const { return DivideUp(Tiling().singleCoreM, Tiling().baseM); }
    constexpr int64_t TileColumns() const { return DivideUp(Tiling().singleCoreN, Tiling().baseN); }
    constexpr int64_t TileCount() const { return TileRows() * TileColumns(); }
    constexpr int64_t TileElements() const { return int64_t{Tiling().baseM} * Tiling().baseN; }
    constexpr int64_t KTiles() const { return DivideUp(Tiling().singleCoreK, Tiling().baseK); }

    // The real extents of a tile, which are smaller at the edges of the block.
    constexpr int64_t RowsOf(int64_t row) const { return Clipped(row, 1, Tiling().baseM, Tiling().singleCoreM); }
    constexpr int64_t ColumnsOf(int64_t column) const
    {
        return Clipped(column, 1, Tiling().baseN, Tiling().singleCoreN);
    }
    constexpr int64_t DepthOf(int64_t kTile) const { return Clipped(kTile, 1, Tiling().baseK, Tiling().singleCoreK); }

    // How much of an extent lies in `count` tiles from tile `first` on.
    static constexpr int64_t Clipped(int64_t first, int64_t count, int64_t tile, int64_t extent)
    {
        const int64_t rest = extent - first * tile;
        return rest < count * tile ? rest : count * tile;
    }

    // An input is a width by K matrix, where the width is M for A and N for B.
    constexpr int64_t TileWidth(MatmulInput input) const { return IsLeft(input) ? Tiling().baseM : Tiling().baseN; }
    constexpr int64_t BlockWidth(MatmulInput input) const
    {
        return IsLeft(input) ? Tiling().singleCoreM : Tiling().singleCoreN;
    }

    // The sizes of A's or B's own tiles, also if `input` names the scales of that input.
    constexpr TileSize TileSizeOf(MatmulInput input) const
    {
        OperandType stored = TypeOf(input);
        stored.transposed = Tensor(IsLeft(input) ? MatmulInput::A : MatmulInput::B).transposed;
        return fractile::TileSizeOf(stored, IsLeft(input));
    }

    constexpr CopyInCallback CallbackFor(MatmulInput input) const
    {
        return IsScale(input) ? nullptr : IsLeft(input) ? callbacks.copyA : callbacks.copyB;
    }
};

} // namespace fractile
