// The calls that transpose or interleave tensors in UB.
#pragma once

#include <fractile/vector/memory/typed.hpp>
#include <fractile/vector/memory/untyped_arrangements.hpp>

namespace AscendC {

inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = fractile::isa::kTransposedBlocks;

// Transpose takes NONE, ND2ND_B16, NCHW2NHWC and NHWC2NCHW.
enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE,
    TRANSPOSE_NZ2ND_0213,
    TRANSPOSE_NZ2NZ_0213,
    TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITHOUT_N,
    TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM,
    TRANSPOSE_GRAD_ND_UB_GM,
    TRANSPOSE_ND2ND_B16,
    TRANSPOSE_NCHW2NHWC,
    TRANSPOSE_NHWC2NCHW,
    TRANSPOSE_ND2ND_021,
    TRANSPOSE_ND2ND_102,
    TRANSPOSE_ND2ND_210,
    TRANSPOSE_ND2NZ_WITH_INTLV,
};

struct TransposeParamsExt {
    constexpr TransposeParamsExt() = default;
    constexpr TransposeParamsExt(int64_t n, int64_t c, int64_t h, int64_t w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type)
    {
    }

    int64_t nSize = 0;
    int64_t cSize = 0;
    int64_t hSize = 0;
    int64_t wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

// With one repeat, the strides are added to the addresses before it.
struct TransDataTo5HDParams {
    constexpr TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, int64_t repeats, int64_t dstRepeat, int64_t srcRepeat)
        : dstHighHalf(dstHigh), srcHighHalf(srcHigh), repeatTimes(repeats), dstRepStride(dstRepeat),
          srcRepStride(srcRepeat)
    {
    }

    bool dstHighHalf = false;
    bool srcHighHalf = false;
    int64_t repeatTimes = 1;
    int64_t dstRepStride = 0;
    int64_t srcRepStride = 0;
};

} // namespace AscendC

namespace fractile::classic {

constexpr Images::Change ChangeOf(AscendC::TransposeType type)
{
    switch (type) {
    case AscendC::TransposeType::TRANSPOSE_TYPE_NONE: return Images::Change::None;
    case AscendC::TransposeType::TRANSPOSE_ND2ND_B16: return Images::Change::Square;
    case AscendC::TransposeType::TRANSPOSE_NCHW2NHWC: return Images::Change::ToChannelsLast;
    case AscendC::TransposeType::TRANSPOSE_NHWC2NCHW: return Images::Change::ToChannelsFirst;
    default: return Images::Change::Unsupported;
    }
}

inline namespace FRACTILE_ARCH_NAMESPACE {

template <class Element>
BlockLists BlockListsOf(const AscendC::TransDataTo5HDParams& params)
{
    vector::Require<vector::Op::TransDataTo5HD, vector::Form::Repeats, AscendC::PrimT<Element>>();
    return {sizeof(AscendC::PrimT<Element>),
            params.repeatTimes,
            params.dstRepStride,
            params.srcRepStride,
            params.dstHighHalf,
            params.srcHighHalf};
}

} // namespace FRACTILE_ARCH_NAMESPACE
} // namespace fractile::classic

namespace AscendC {

// Of 16 by 16 elements. dst may be src.
template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src)
{
    fractile::vector::Require<fractile::vector::Op::Transpose, fractile::vector::Form::Count, PrimT<T>>();
    fractile::classic::TransposeSquare("Transpose", dst.Untyped(), src.Untyped());
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               const TransposeParamsExt& params)
{
    fractile::vector::Require<fractile::vector::Op::TransposeWithParams, fractile::vector::Form::Count, PrimT<T>>();
    fractile::classic::TransposeImages("Transpose", dst.Untyped(), src.Untyped(), sharedTmpBuffer.Untyped(),
                                       {fractile::classic::ChangeOf(params.transposeType), params.nSize, params.cSize,
                                        params.hSize, params.wSize, sizeof(PrimT<T>)});
}

// Each repeat reads 16 blocks as the rows of a matrix, and writes its columns to 16 blocks.
template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams& params)
{
    fractile::classic::View dst[NCHW_CONV_ADDR_LIST_SIZE];
    fractile::classic::View src[NCHW_CONV_ADDR_LIST_SIZE];
    for (int block = 0; block < NCHW_CONV_ADDR_LIST_SIZE; ++block) {
        dst[block] = dstList[block].Untyped();
        src[block] = srcList[block].Untyped();
    }
    fractile::classic::TransposeTensorBlocks("TransDataTo5HD", dst, src, fractile::classic::BlockListsOf<T>(params));
}

// The same with the 16 results of GetPhyAddr, in arrays or in tensors.
template <class T>
void TransDataTo5HD(const uint64_t* dstList, const uint64_t* srcList, const TransDataTo5HDParams& params)
{
    fractile::classic::TransposeBlocks("TransDataTo5HD", dstList, srcList, fractile::classic::BlockListsOf<T>(params));
}

template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params)
{
    fractile::classic::TransposeListedBlocks("TransDataTo5HD", dst.Untyped(), src.Untyped(),
                                             fractile::classic::BlockListsOf<T>(params));
}

// dst0 and then dst1 receive src0[0], src1[0], src0[1], src1[1] and so on.
template <class T>
void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                const LocalTensor<T>& src1, int64_t count)
{
    fractile::vector::Require<fractile::vector::Op::Interleave, fractile::vector::Form::Count, PrimT<T>>();
    fractile::classic::InterleaveTensors("Interleave", dst0.Untyped(), dst1.Untyped(), src0.Untyped(), src1.Untyped(),
                                         count);
}

// dst0 receives the even elements of src0 and then of src1, and dst1 the odd ones.
template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
                  const LocalTensor<T>& src1, int64_t count)
{
    fractile::vector::Require<fractile::vector::Op::DeInterleave, fractile::vector::Form::Count, PrimT<T>>();
    fractile::classic::DeinterleaveTensors("DeInterleave", dst0.Untyped(), dst1.Untyped(), src0.Untyped(),
                                           src1.Untyped().AsOptional(), count);
}

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src, int64_t srcCount)
{
    fractile::vector::Require<fractile::vector::Op::DeInterleave, fractile::vector::Form::Count, PrimT<T>>();
    fractile::classic::DeinterleaveTensors("DeInterleave", dst0.Untyped(), dst1.Untyped(), src.Untyped(), nullptr,
                                           srcCount);
}

} // namespace AscendC
