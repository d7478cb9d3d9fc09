// Mistakes with copy atoms, and with every copy that does not start in L0C.
#include "tensors.hpp"

using namespace Location;

struct Unknown {};

template <class Where, class Tag, class Stride>
auto EveryOther(const Stride& stride)
{
    return MakeTensor(MakeMemPtr<Where, half>(0), MakePatternLayout<Tag, _1>(MakeShape(16, 16), stride));
}

void Atoms()
{
    const auto tile = Matrix<L1, NZLayoutPtn>();
    // error: MakeCopy: the operation must be built in, such as CopyGM2L1, or have a specialisation of CopyTraits
    Copy(MakeCopy(Unknown{}), tile, tile);
    // error: a holder after it must have a TraitType and a static constexpr value
    Copy(MakeCopy(CopyL12L0A{}, CopyL12L0ATrait{}), tile, tile);
    // error: Copy: the first argument must be an atom
    Copy(tile, tile);
    // error: Copy: the first argument must be an atom
    Copy(CopyGM2L1{}, tile, tile);
    // error: with: this atom takes no such parameters
    (void)MakeCopy(CopyGM2L1{}).with(3);
    // error: with: CopyL12L0A takes nothing, or one Img2ColParams
    (void)MakeCopy(CopyL12L0A{}).with(3);
    // error: Copy with CopyGM2L1: after the atom must come two tensors, dst and src
    Copy(MakeCopy(CopyGM2L1{}), tile);
    // error: Copy with CopyGM2L1: after the atom must come two tensors, dst and src
    Copy(MakeCopy(CopyGM2L1{}), tile, tile.Data());
    // error: Copy with CopyGM2L1: after the atom must come two tensors, dst and src
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn>(), Matrix<GM, NDLayoutPtn>(), MakeCoord(0, 0));
    // error: Copy with CopyL12L0B: after the atom must come two tensors, dst and src, and at most an origin (row,
    // column)
    Copy(MakeCopy(CopyL12L0B{}), Matrix<L0B, ZNLayoutPtn>(), Matrix<L1, ZNLayoutPtn>(), 16);
}

void Locations()
{
    // error: Copy with CopyGM2L1: dst, the first tensor, must be in Location::L1
    Copy(MakeCopy(CopyGM2L1{}), Matrix<GM, NDLayoutPtn>(), Matrix<L1, NZLayoutPtn>());
    // error: Copy with CopyGM2L1: src, the second tensor, must be in Location::GM
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn>(), Matrix<UB, NDLayoutPtn>());
    // error: Copy with CopyL12L0A: dst, the first tensor, must be in Location::L0A
    Copy(MakeCopy(CopyL12L0A{}), Matrix<L0B, NZLayoutPtn>(), Matrix<L1, NZLayoutPtn>());
    // error: Copy with CopyL12L0B: src, the second tensor, must be in Location::L1
    Copy(MakeCopy(CopyL12L0B{}), Matrix<L0B, ZNLayoutPtn>(), Matrix<GM, ZNLayoutPtn>());
    // error: Copy with CopyL12L0ScaleA: dst, the first tensor, must be in Location::L0ScaleA
    Copy(MakeCopy(CopyL12L0ScaleA{}), Scales<L0A, ZZLayoutPtn>(), Scales<L1, ZZLayoutPtn>());
    // error: Copy with CopyL12L0ScaleB: dst, the first tensor, must be in Location::L0ScaleB
    Copy(MakeCopy(CopyL12L0ScaleB{}), Scales<L0ScaleA, NNLayoutPtn>(), Scales<L1, NNLayoutPtn>());
    // error: Copy with CopyL12BT: dst, the first tensor, must be in Location::BIAS
    Copy(MakeCopy(CopyL12BT{}), Matrix<FIXBUF, NDLayoutPtn, float>(), Matrix<L1, NDLayoutPtn, float>());
    // error: Copy with CopyL12FB: dst, the first tensor, must be in Location::FIXBUF
    Copy(MakeCopy(CopyL12FB{}), Matrix<BIAS, NDLayoutPtn, uint64_t>(), Matrix<L1, NDLayoutPtn, uint64_t>());
    // error: Copy with CopyL12UB: src, the second tensor, must be in Location::L1
    Copy(MakeCopy(CopyL12UB{}), Matrix<UB, NDLayoutPtn>(), Matrix<GM, NDLayoutPtn>());
    // error: Copy with CopyGM2UB: dst, the first tensor, must be in Location::UB
    Copy(MakeCopy(CopyGM2UB{}), Matrix<L1, NDExtLayoutPtn>(), Matrix<GM, NDExtLayoutPtn>());
    // error: Copy with CopyUB2GM: dst, the first tensor, must be in Location::GM
    Copy(MakeCopy(CopyUB2GM{}), Matrix<UB, NDExtLayoutPtn>(), Matrix<GM, NDExtLayoutPtn>());
    // error: Copy with CopyUB2L1: src, the second tensor, must be in Location::UB
    Copy(MakeCopy(CopyUB2L1{}), Matrix<L1, NZLayoutPtn>(), Matrix<L1, NZLayoutPtn>());
    // error: Copy with CopyUB2UB: src, the second tensor, must be in Location::UB
    Copy(MakeCopy(CopyUB2UB{}), Matrix<UB, NZLayoutPtn>(), Matrix<GM, NZLayoutPtn>());
}

void Patterns()
{
    const auto loose = MakePatternLayout<NDLayoutPtn, LayoutTraitDefault<>>(MakeShape(4, 8), MakeStride(8, 1));
    const auto untagged = MakeLayout(MakeShape(4, 8), MakeStride(8, 1));
    // error: Copy with CopyL12L0A: the patterns of src -> dst must be NZ, ZN or NC1HWC0 -> NZ
    Copy(MakeCopy(CopyL12L0A{}), Matrix<L0A, NZLayoutPtn>(), Matrix<L1, NDLayoutPtn>());
    // error: Copy with CopyL12L0B: the patterns of src -> dst must be ZN or NZ -> ZN
    Copy(MakeCopy(CopyL12L0B{}), Matrix<L0B, NZLayoutPtn>(), Matrix<L1, NZLayoutPtn>());
    // error: Copy with CopyGM2L1: the patterns of src -> dst must be ND, NDExt, DN or DNExt -> NZ or ZN
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, DNLayoutPtn>(), Matrix<GM, DNLayoutPtn>());
    // error: Copy with CopyGM2L1: the patterns of src -> dst must be
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NDLayoutPtn>(), Matrix<GM, NDExtLayoutPtn>());
    // error: Copy with CopyGM2L1: the patterns of src -> dst must be
    Copy(MakeCopy(CopyGM2L1{}), Scales<L1, NNLayoutPtn>(), Scales<GM, ScaleANDLayoutPtn>());
    // error: Copy with CopyL12L0ScaleA: the patterns of src -> dst must be ZZ -> ZZ
    Copy(MakeCopy(CopyL12L0ScaleA{}), Scales<L0ScaleA, NNLayoutPtn>(), Scales<L1, NNLayoutPtn>());
    // error: Copy with CopyL12L0ScaleB: the patterns of src -> dst must be NN -> NN
    Copy(MakeCopy(CopyL12L0ScaleB{}), Scales<L0ScaleB, NNLayoutPtn>(), Scales<L1, ZZLayoutPtn>());
    // error: Copy with CopyL12BT: the patterns of src -> dst must be ND or NDExt -> ND or NDExt
    Copy(MakeCopy(CopyL12BT{}), Matrix<BIAS, NDLayoutPtn, float>(), Matrix<L1, NZLayoutPtn, float>());
    // error: Copy with CopyL12FB: the patterns of src -> dst must be ND -> ND or NDExt -> NDExt
    Copy(MakeCopy(CopyL12FB{}), Matrix<FIXBUF, DNLayoutPtn, uint64_t>(), Matrix<L1, DNLayoutPtn, uint64_t>());
    // error: Copy with CopyGM2UB: the patterns of src -> dst must be twice the same of NDExt, DNExt, NZ and ZN
    Copy(MakeCopy(CopyGM2UB{}), Matrix<UB, NDLayoutPtn>(), Matrix<GM, NDLayoutPtn>());
    // error: Copy with CopyUB2GM: the patterns of src -> dst must be twice the same of NDExt, DNExt and NZ
    Copy(MakeCopy(CopyUB2GM{}), Matrix<GM, ZNLayoutPtn>(), Matrix<UB, ZNLayoutPtn>());
    // error: Copy with CopyUB2L1: the patterns of src -> dst must be twice the same of NDExt, DNExt, NZ and ZN
    Copy(MakeCopy(CopyUB2L1{}), Matrix<L1, NZLayoutPtn>(), Matrix<UB, NDExtLayoutPtn>());
    // error: Copy with CopyL12UB: the patterns of src -> dst must be twice the same of ND, NDExt, DN, DNExt and NZ
    Copy(MakeCopy(CopyL12UB{}), Matrix<UB, ZNLayoutPtn>(), Matrix<L1, ZNLayoutPtn>());
    // error: Copy with CopyUB2UB: the patterns of src -> dst must be twice the same of NDExt, DNExt, NZ and ZN
    Copy(MakeCopy(CopyUB2UB{}), Matrix<UB, DNLayoutPtn>(), Matrix<UB, DNLayoutPtn>());
    // error: Copy with CopyGM2L1: the patterns of src -> dst must be
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn>(), MakeTensor(MakeMemPtr<GM, half>(0), untagged));
    // error: Copy with CopyGM2L1: dst and src must have the nesting, and the static inner extents and strides
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn>(), MakeTensor(MakeMemPtr<GM, half>(0), loose));
    // error: mode 1 of src's matrix, its columns, breaks the run
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn>(), EveryOther<GM, NDLayoutPtn>(MakeStride(64, _2{})));
    // error: mode 0 of src's matrix, its rows, breaks the run
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn>(), EveryOther<GM, DNLayoutPtn>(MakeStride(2, 64)));
    // error: mode 1 of dst's matrix, its columns, breaks the run
    Copy(MakeCopy(CopyGM2L1{}), EveryOther<L1, NDLayoutPtn>(MakeStride(64, _2{})), Matrix<GM, NDLayoutPtn>());
    // error: Copy with CopyGM2L1: dst and src must both be batches, or both be single matrices
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn>(), Batch<GM, NDLayoutPtn>());
    // error: Copy with CopyGM2UB: dst and src must be single matrices
    Copy(MakeCopy(CopyGM2UB{}), Batch<UB, NZLayoutPtn>(), Batch<GM, NZLayoutPtn>());
    // error: Copy with CopyL12FB: dst and src must be single matrices
    Copy(MakeCopy(CopyL12FB{}), Batch<FIXBUF, NDLayoutPtn, uint64_t>(), Batch<L1, NDLayoutPtn, uint64_t>());
}

void Types()
{
    // error: Copy with CopyGM2L1: dst and src must have the same element type
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn, bfloat16_t>(), Matrix<GM, NDLayoutPtn>());
    // error: Copy with CopyGM2L1: the elements of dst must not be const
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn, const half>(), Matrix<GM, NDLayoutPtn>());
    // error: Copy with CopyGM2L1: the element type of src must be
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn, int64_t>(), Matrix<GM, NDLayoutPtn, int64_t>());
    // error: Copy with CopyGM2L1: the element type of src must be
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn, fp4x2_e2m1_t>(), Matrix<GM, DNLayoutPtn, fp4x2_e2m1_t>());
    // error: Copy with CopyGM2L1: the element type of src must be
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, ZNLayoutPtn, fp4x2_e1m2_t>(), Matrix<GM, NDExtLayoutPtn, fp4x2_e1m2_t>());
    // error: Copy with CopyGM2L1: the element type of src must be
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NDLayoutPtn, fp8_e8m0_t>(), Matrix<GM, NDLayoutPtn, fp8_e8m0_t>());
    // error: Copy with CopyGM2L1: the element type of src must be fp8_e8m0_t into ZZ and NN
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, ZZLayoutPtn>(), Matrix<GM, ZZLayoutPtn>());
    // error: Copy with CopyGM2L1: the target lacks the element type of src
    Copy(MakeCopy(CopyGM2L1{}), Matrix<L1, NZLayoutPtn, int4b_t>(), Matrix<GM, NDLayoutPtn, int4b_t>());
    // error: Copy with CopyL12L0A: the element type of src must be
    Copy(MakeCopy(CopyL12L0A{}), Matrix<L0A, NZLayoutPtn, uint64_t>(), Matrix<L1, NZLayoutPtn, uint64_t>());
    // error: Copy with CopyL12L0A: the element type of src must be
    Copy(MakeCopy(CopyL12L0A{}), Matrix<L0A, NZLayoutPtn, fp4x2_e2m1_t>(),
         TensorOf<L1, NC1HWC0LayoutPtn, fp4x2_e2m1_t>(1, 1, 4, 4, 16));
    // error: Copy with CopyL12L0A: dst must be NZ on 3510, and ZZ on 2201
    Copy(MakeCopy(CopyL12L0A{}), Matrix<L0A, ZZLayoutPtn>(), Matrix<L1, NZLayoutPtn>());
    // error: Copy with CopyL12L0B: dst and src must have the same element type
    Copy(MakeCopy(CopyL12L0B{}), Matrix<L0B, ZNLayoutPtn, fp8_e5m2_t>(), Matrix<L1, ZNLayoutPtn, fp8_e4m3fn_t>());
    // error: Copy with CopyL12L0ScaleA: the element type of src must be fp8_e8m0_t
    Copy(MakeCopy(CopyL12L0ScaleA{}), Matrix<L0ScaleA, ZZLayoutPtn, uint8_t, _2>(),
         Matrix<L1, ZZLayoutPtn, uint8_t, _2>());
    // error: Copy with CopyL12BT: the element type of src must be half, bfloat16_t or float for a dst of float, and
    // int32_t for a dst of int32_t
    Copy(MakeCopy(CopyL12BT{}), Matrix<BIAS, NDLayoutPtn>(), Matrix<L1, NDLayoutPtn>());
    // error: Copy with CopyL12BT: the element type of src must be
    Copy(MakeCopy(CopyL12BT{}), Matrix<BIAS, NDLayoutPtn, float>(), Matrix<L1, NDLayoutPtn, int32_t>());
    // error: Copy with CopyL12FB: the element type of src must be uint64_t
    Copy(MakeCopy(CopyL12FB{}), Matrix<FIXBUF, NDLayoutPtn, float>(), Matrix<L1, NDLayoutPtn, float>());
    // error: Copy with CopyGM2UB: the element type of src must be a number type of 4 to 64 bits other than fp8_e8m0_t
    Copy(MakeCopy(CopyGM2UB{}), Matrix<UB, NDExtLayoutPtn, fp8_e8m0_t>(), Matrix<GM, NDExtLayoutPtn, fp8_e8m0_t>());
    // error: Copy with CopyL12UB: dst and src must have the same element type
    Copy(MakeCopy(CopyL12UB{}), Matrix<UB, NDLayoutPtn, float>(), Matrix<L1, NDLayoutPtn>());
}
