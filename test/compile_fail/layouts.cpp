// Mistakes with integers, tuples, layouts, pointers and tensors.
#include "tensors.hpp"

namespace Std = AscendC::Std;

void Integers()
{
    // error: Int - Int: static integers are unsigned
    (void)(_2{} - _3{});
    // error: Int / Int: the divisor must not be 0
    (void)(_2{} / _0{});
    // error: Int % Int: the divisor must not be 0
    (void)(_2{} % _0{});
    // error: Int * Int: the product must fit in 64 bits
    (void)(Int<SIZE_MAX>{} * _2{});
    // error: Std::abs: the argument must be a signed integer or a float
    Std::abs(1U);
    // error: Std::sqrt: the argument must be a float or an int64_t
    Std::sqrt(4);
}

void Tuples(const Shape<int, int>& pair)
{
    // error: tuple: the vendor's library assigns only the first entry
    MakeShape(1L, 2L) = pair;
    // error: MakeShape: a static extent must be at least 1
    MakeShape(_0{});
    // error: MakeShape: the arguments must be one or more integers
    MakeShape(1.5, 2);
    // error: MakeStride: the arguments must be one or more integers
    MakeStride();
    // error: Get: each index of the path must name an entry of a tuple
    Get<0, 1>(MakeShape(1, 2));
    // error: Std::get: the index must be less than the tuple's size
    Std::get<2>(pair);
}

void Layouts()
{
    const auto layout = MakeLayout(MakeShape(4, 8));
    // error: MakeLayout: shape and stride must be tuples of integers, nested exactly alike
    MakeLayout(4, MakeStride(1));
    // error: MakeLayout: shape and stride must be tuples of integers, nested exactly alike
    MakeLayout(MakeShape(4, 8), MakeStride(1));
    // error: MakeLayout: shape and stride must be tuples of integers, nested exactly alike
    MakeLayout(MakeShape(MakeShape(2, 2), 8), MakeStride(1, MakeStride(2, 4)));
    // error: MakeLayout: with no stride, shape must be a flat tuple or two flat tuples of equal length
    MakeLayout(MakeShape(MakeShape(2, 2), 8));
    // error: Layout: each index in a list of modes must be less than the layout's rank
    GetShape<2>(layout);
    // error: Get: each index of the path must name a mode of the layout
    Get<0, 0>(layout);
    // error: Select: each index must be less than the layout's rank
    Select<0, 2>(layout);
    // error: Crd2Idx: coord must be an integer, or a tuple with one coordinate for each mode
    layout(MakeCoord(1, 2, 3));
    // error: Crd2Idx: stride must be nested exactly like shape
    Crd2Idx(1, MakeShape(4, 8), MakeStride(1));
    // error: Squeeze: each index must name a mode of the layout that is not nested
    Squeeze<2>(layout);
    // error: Squeeze: each index must name a mode of the layout that is not nested
    Squeeze<0>(MakeFrameLayout<NDExtLayoutPtn>(1, 8));
    // error: Squeeze: marks must be nested exactly like the shape
    Squeeze(layout, MakeCoord(_));
}

void Frames()
{
    // error: MakeFrameLayout: the first template argument must be a pattern
    MakeFrameLayout<half>(16, 16);
    // error: MakeFrameLayout: the second template argument must be a number, an Int, an element type or a trait
    MakeFrameLayout<NZLayoutPtn, NDLayoutPtn>(16, 16);
    // error: MakeFrameLayout: each argument must be an integer or an Int
    MakeFrameLayout<NZLayoutPtn>(MakeShape(16, 16));
    // error: MakeFrameLayout: a matrix pattern takes (rows, columns) or (batches, rows, columns)
    MakeFrameLayout<NZLayoutPtn>(16);
    // error: MakeFrameLayout: NCHW and NHWC take four extents, and NC1HWC0 takes five
    MakeFrameLayout<NC1HWC0LayoutPtn>(1, 2, 3, 4);
    // error: NN, ScaleAND, ScaleADN and ScaleBND need C0 = 2
    MakeFrameLayout<NNLayoutPtn, fp8_e8m0_t>(4, 16);
    // error: NN, ScaleAND, ScaleADN and ScaleBND need C0 = 2
    FrameLayoutFormat<ScaleANDLayoutPtn>{}(16, 4);
    // error: NN, ScaleAND, ScaleADN and ScaleBND need C0 = 2
    MakeFrameLayout<ScaleADNLayoutPtn, 4>(16, 4);
    // error: NN, ScaleAND, ScaleADN and ScaleBND need C0 = 2
    MakeFrameLayout<ScaleBNDLayoutPtn, _1>(4, 16);
    // error: MakeFrameLayout: scales come in pairs
    MakeFrameLayout<NNLayoutPtn>(_3{}, 16);
    // error: MakeFrameLayout: C0 must be at least 1
    MakeFrameLayout<NZLayoutPtn, 0>(16, 16);
}

void Queries()
{
    const auto nd = MakeFrameLayout<NDLayoutPtn>(4, 8);
    const auto image = MakeFrameLayout<NCHWLayoutPtn>(1, 2, 3, 4);
    // error: GetElement: the level must be 0 or 1 of a nested mode; leave it out for ND and DN
    GetElement<AttrInfo::Shape, AttrInfo::Row, 1>(nd);
    // error: GetElement: the first tag must be AttrInfo::Shape or Stride
    GetElement<AttrInfo::Row, AttrInfo::Shape>(nd);
    // error: GetTotalRowShape, GetTotalColumnShape: layout must be a matrix
    GetTotalRowShape(image);
    // error: GetTotalRowShape, GetTotalColumnShape: layout must be a matrix
    GetTotalColumnShape(image);
    // error: GetTotalRowShape, GetTotalColumnShape: layout must be a matrix
    GetTotalRowShape(MakeFrameLayout<NDLayoutPtn>(2, 4, 8));
    // error: C0_ELEMENT: the vendor's library takes a const 4-bit type for an 8-bit one
    (void)C0_ELEMENT<const fp4x2_e2m1_t>;
    // error: RemoveBatchDim: layout must be a batch of matrices
    RemoveBatchDim(nd);
    // error: CheckLayoutPattern: each tensor must have a matrix pattern
    CheckLayoutPattern<decltype(MakeTensor(MakeMemPtr<Location::L1, half>(0), image))>();
    // error: CheckLayoutPattern: each tensor must have a matrix pattern
    CheckLayoutPattern<decltype(Squeeze(Matrix<Location::L1, NDExtLayoutPtn>(),
                                        MakeCoord(MakeCoord(_1{}, _), MakeCoord(_1{}, _))))>();
}

void Tensors()
{
    half memory[4];
    const auto nz = Matrix<Location::L1, NZLayoutPtn>();
    // error: MakeMemPtr: with an offset, the location must be
    MakeMemPtr<Location::SSBUF, half>(0);
    // error: MakeMemPtr: an offset needs an element type
    MakeMemPtr<Location::L1>(0);
    // error: MakeMemPtr: the first template argument must be a Location
    MakeMemPtr<half>(memory);
    // error: MakeTensor: the first argument must come from MakeMemPtr
    MakeTensor(0, nz.Layout());
    // error: MakeTensor: after the pointer must come a layout, a shape, or a shape and a stride
    MakeTensor(nz.Data(), 16, 16);
    // error: tensor(coord): coord must be nested exactly like the shape
    nz(16, 16);
    // error: Slice: coord and shape must both be nested like
    nz.Slice(MakeCoord(0, 0, 0), MakeShape(1, 16, 16));
    // error: Slice: coord and shape must both be nested like
    nz.Slice(MakeCoord(0, 0), nz.Layout());
    // error: MakeSingleBatchSubTensor: tensor must be a batch of matrices
    MakeSingleBatchSubTensor(nz, 0);
}

// error: the second argument names no architecture
static_assert(!IsVectorQuantMode<VDEQF16, 2210>::value);
// error: the second argument names no architecture
static_assert(!IsScalarQuantMode<DEQF16, 950>::value);
// error: the second argument names no architecture
static_assert(!IsDirectQuantMode<F322F16, 351>::value);
