// The types that describe the operands of a Matmul object.
#pragma once

#include <type_traits>

#include <fractile/arch/target.hpp>
#include <fractile/numeric/forward.hpp>
#include <fractile/tiling/case.hpp>

namespace AscendC {

template <TPosition position, CubeFormat storage, class Element, bool transposable = false,
          LayoutMode batchLayout = LayoutMode::NONE, bool shared = false, TPosition origin = TPosition::GM>
struct MatmulType {
    using T = Element;
    static constexpr TPosition pos = position;
    static constexpr CubeFormat format = storage;
    static constexpr bool isTrans = transposable;
    static constexpr LayoutMode layout = batchLayout;
    static constexpr bool ibShare = shared;
    static constexpr TPosition srcPos = origin;
};

template <TPosition position, TPosition positionOfScales, CubeFormat storage, class Element, bool transposable = false,
          TPosition origin = TPosition::GM, CubeFormat storageOfScales = storage,
          bool scalesTransposable = transposable, TPosition originOfScales = origin>
struct MatmulTypeWithScale : MatmulType<position, storage, Element, transposable, LayoutMode::NONE, false, origin> {
    static constexpr TPosition scalePosition = positionOfScales;
    static constexpr CubeFormat scaleFormat = storageOfScales;
    static constexpr bool isScaleTrans = scalesTransposable;
    static constexpr TPosition srcScalePos = originOfScales;
};

// A B that keeps two of every four values along K. SetSparseIndex says which.
template <TPosition position, TPosition positionOfIndices, CubeFormat storage, class Element, bool transposable = false,
          LayoutMode batchLayout = LayoutMode::NONE, bool shared = false>
struct SparseMatmulType : MatmulType<position, storage, Element, transposable, batchLayout, shared> {
    static constexpr TPosition indexPosition = positionOfIndices;
};

inline namespace FRACTILE_ARCH_NAMESPACE {

// The type of the sums of products of `Input`.
template <class Input>
struct GetMmDstType {
private:
    static constexpr fractile::DataType kSum =
        fractile::AccumulatorOf(fractile::kDataTypeOf<Input>, fractile::kTarget.version);

public:
    using Type = std::conditional_t<kSum == fractile::DataType::Float, float,
                                    std::conditional_t<kSum == fractile::DataType::Int32, int32_t, Input>>;
};

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace AscendC

namespace fractile {

template <class Operand, class = void>
inline constexpr bool kHasScales = false;
template <class Operand>
inline constexpr bool kHasScales<Operand, std::void_t<decltype(Operand::scalePosition)>> = true;

template <class Operand, class = void>
inline constexpr bool kIsSparse = false;
template <class Operand>
inline constexpr bool kIsSparse<Operand, std::void_t<decltype(Operand::indexPosition)>> = true;

template <class Operand>
constexpr OperandType DescribeOperand()
{
    OperandType described = {kDataTypeOf<typename Operand::T>,
                             Operand::pos,
                             Operand::format,
                             Operand::isTrans,
                             Operand::layout,
                             Operand::ibShare};
    if constexpr (kHasScales<Operand>) {
        described.scaled = true;
        described.scalePosition = Operand::scalePosition;
        described.scaleFormat = Operand::scaleFormat;
        described.scaleTransposed = Operand::isScaleTrans;
    }
    described.sparse = kIsSparse<Operand>;
    return described;
}

} // namespace fractile
