// Copies from GM to L1, against plain loops.
#include "copy_trial.hpp"

namespace fractile::test {
namespace {

using Fetches = Copies<CopyGM2L1, Location::GM, Location::L1>;

// The axis that a fractal cuts into pieces of C0 is filled up with zeros. For scales it is the other one.
void TestConversion(Trial& trial)
{
    const bool scales = trial.src.type == DataType::Fp8E8M0;
    const int depthAxis = trial.dst.pattern == Pattern::NZ || trial.dst.pattern == Pattern::ZZ ? 1 : 0;
    int64_t shape[2] = {};
    shape[depthAxis] = trial.Pick(1, scales ? 12 : 3 * trial.src.C0(), trial.src.Bits() == 4 || scales ? 2 : 1);
    shape[1 - depthAxis] = trial.Pick(1, 50);
    trial.Put(trial.src, shape[0], shape[1]);
    trial.Put(trial.dst, shape[0] + 2 * trial.Pick(0, 9), shape[1] + 2 * trial.Pick(0, 9));

    const int filledAxis = scales ? 1 - depthAxis : depthAxis;
    int64_t filled[2] = {shape[0], shape[1]};
    filled[filledAxis] = RoundUp(shape[filledAxis], trial.dst.Unit(filledAxis));
    for (int64_t batch = 0; batch < trial.batches; ++batch) {
        for (int64_t index = 0; index < filled[0] * filled[1]; ++index) {
            trial.Expect(trial.dst.At(batch, index / filled[1], index % filled[1]), 0);
        }
    }
    trial.ExpectCopied(shape[0], shape[1]);
    trial.Verify();
}

TEST_CASE("rows and columns become fractals")
{
    ForEachTrial(Fetches()
                     .Add<NDExtLayoutPtn, NZLayoutPtn>(Standard{}, FourBit{})
                     .Add<DNExtLayoutPtn, NZLayoutPtn>(Standard{})
                     .Add<DNExtLayoutPtn, ZNLayoutPtn>(Standard{}, FourBit{})
                     .Add<NDExtLayoutPtn, ZNLayoutPtn>(Standard{})
                     .Add<NDLayoutPtn, NZLayoutPtn>(EachWidth{}, FourBit{})
                     .Add<DNLayoutPtn, NZLayoutPtn>(EachWidth{})
                     .Add<DNLayoutPtn, ZNLayoutPtn>(EachWidth{}, FourBit{})
                     .Add<NDLayoutPtn, ZNLayoutPtn>(EachWidth{})
                     .Add<NDLayoutPtn, NZLayoutPtn, true>(Types<half, fp4x2_e2m1_t>{})
                     .Add<DNExtLayoutPtn, NZLayoutPtn, true>(Types<half>{})
                     .Add<DNExtLayoutPtn, ZNLayoutPtn, true>(Types<half>{})
                     .Add<NDLayoutPtn, ZNLayoutPtn, true>(Types<half>{})
                     .List(),
                 TestConversion);
    ForEachTrial(FetchesOn2201(), TestConversion);
}

TEST_CASE("scales become fractals, in pairs")
{
    ForEachTrial(Fetches()
                     .Add<ScaleANDLayoutPtn, ZZLayoutPtn>(Scale{})
                     .Add<ScaleADNLayoutPtn, ZZLayoutPtn>(Scale{})
                     .Add<ScaleBNDLayoutPtn, NNLayoutPtn>(Scale{})
                     .Add<ScaleBDNLayoutPtn, NNLayoutPtn>(Scale{})
                     .Add<ScaleANDLayoutPtn, ZZLayoutPtn, true>(Scale{})
                     .Add<ScaleADNLayoutPtn, ZZLayoutPtn, true>(Scale{})
                     .Add<ScaleBNDLayoutPtn, NNLayoutPtn, true>(Scale{})
                     .Add<ScaleBDNLayoutPtn, NNLayoutPtn, true>(Scale{})
                     .List(),
                 TestConversion);
}

TEST_CASE("fractals move with their padding")
{
    const auto copies = Fetches()
                            .Add<NZLayoutPtn, NZLayoutPtn>(Standard{}, FourBit{}, Wide{})
                            .Add<ZNLayoutPtn, ZNLayoutPtn>(Standard{}, FourBit{}, Wide{})
                            .Add<ZZLayoutPtn, ZZLayoutPtn>(Scale{})
                            .Add<NNLayoutPtn, NNLayoutPtn>(Scale{})
                            .Add<ZZLayoutPtn, ZZLayoutPtn, true>(Scale{})
                            .Add<NNLayoutPtn, NNLayoutPtn, true>(Scale{})
                            .List();
    ForEachTrial(copies, [](Trial& trial) {
        const int64_t rows = trial.Pick(1, 70, 2);
        const int64_t columns = trial.Pick(1, 70, 2);
        trial.Put(trial.src, rows, columns);
        trial.Put(trial.dst, rows, columns);
        trial.ExpectCopied(trial.src.Padded(0), trial.src.Padded(1));
        trial.Verify();
    });
}

TEST_CASE("a batch of NZ or ZN follows on from strip to strip, whatever its batch strides")
{
    const auto copies = Fetches()
                            .Add<NZLayoutPtn, NZLayoutPtn, true>(Types<half>{})
                            .Add<ZNLayoutPtn, ZNLayoutPtn, true>(Types<half>{})
                            .List();
    ForEachTrial(copies, [](Trial& trial) {
        const int axis = trial.src.pattern == Pattern::NZ ? 1 : 0;
        const bool gaps = trial.Pick(0, 1) == 1;
        trial.PutDense(trial.src, trial.Pick(1, 40), trial.Pick(1, 40));
        trial.dst.place = trial.src.place;
        trial.ExpectCopied(trial.src.Padded(0), trial.src.Padded(1));
        trial.dst.place.frame[axis] += gaps ? 16 : 0;
        trial.Verify();
    });
}

TEST_CASE("rows stay rows, and are filled up to 32 bytes: each of them, or the last if they are packed")
{
    const auto copies = Fetches()
                            .Add<NDExtLayoutPtn, NDExtLayoutPtn>(Standard{}, FourBit{}, Wide{})
                            .Add<NDLayoutPtn, NDLayoutPtn>(EachWidth{}, FourBit{}, Wide{})
                            .List();
    ForEachTrial(copies, [](Trial& trial) {
        const int64_t c0 = trial.src.C0();
        const int64_t rows = trial.Pick(1, 9);
        const int64_t columns = trial.Pick(2, 3 * c0, trial.src.Bits() == 4 ? 2 : 1);
        const bool packed = trial.Pick(0, 1) == 1;
        trial.Put(trial.src, rows, columns);
        if (packed) {
            trial.PutDense(trial.dst, rows, columns);
        } else {
            trial.Put(trial.dst, rows, columns, c0);
        }
        trial.ExpectFilledLines(packed ? 1 : rows, packed ? rows * columns : columns, 0);
        trial.ExpectCopied(rows, columns);
        trial.Verify();
    });
}

TEST_CASE("each matrix of a batch of rows is one run")
{
    ForEachTrial(Fetches().Add<NDLayoutPtn, NDLayoutPtn, true>(EachWidth{}).List(), [](Trial& trial) {
        const int64_t rows = trial.Pick(1, 5);
        const int64_t columns = trial.Pick(1, 40);
        trial.PutDense(trial.src, rows, columns);
        trial.PutDense(trial.dst, rows, columns);
        trial.src.place.frame[0] += trial.Pick(0, 2);
        trial.ExpectFilledLines(1, trial.batches * rows * columns, 0);
        trial.ExpectCopied(rows, columns);
        trial.Verify();
    });
}

struct Image {
    int64_t channels;
    int64_t height;
    int64_t width;
    int64_t skipped; // columns of the source before the slice
};

template <class Element>
void FetchImage(void* to, void* from, Pattern pattern, const Image& image)
{
    const auto [channels, height, width, skipped] = image;
    const int64_t c0 = C0_ELEMENT<Element>;
    const int64_t c1 = DivideUp(channels, c0);
    const auto gm = MakeMemPtr(static_cast<Element*>(from));
    const auto dst = MakeTensor(MakeMemPtr<Location::L1>(static_cast<Element*>(to)),
                                MakeFrameLayout<NC1HWC0LayoutPtn>(1, c1, height, width, c0));
    const auto fetch = MakeCopy(CopyGM2L1{});
    if (pattern == Pattern::NHWC) {
        const auto src = MakeTensor(gm, MakeFrameLayout<NHWCLayoutPtn>(1, height, skipped + width, channels));
        Copy(fetch, dst, src(0, 0, skipped, 0));
    } else if (pattern == Pattern::NCHW) {
        const auto src = MakeTensor(gm, MakeFrameLayout<NCHWLayoutPtn>(1, channels, height, skipped + width));
        Copy(fetch, dst, src(0, 0, 0, skipped));
    } else {
        const auto src = MakeTensor(gm, MakeFrameLayout<NC1HWC0LayoutPtn>(1, c1 + 1, height, skipped + width, c0));
        Copy(fetch, dst, src(0, 0, 0, skipped, 0));
    }
}

TEST_CASE_TEMPLATE("images are grouped by C0 channels", Element, int8_t, half, float)
{
    constexpr int64_t c0 = C0_ELEMENT<Element>;
    for (const Pattern pattern : {Pattern::NHWC, Pattern::NCHW, Pattern::NC1HWC0}) {
        for (const Image& image : {Image{3, 5, 7, 0}, Image{2 * c0, 4, 9, 2}, Image{c0 + 5, 6, 1, 3}}) {
            Buffers buffers(Space::L1, Space::GM, 8 * sizeof(Element));
            const int64_t pixels = image.height * image.width;
            const int64_t srcPixels = image.height * (image.skipped + image.width);
            for (int64_t index = 0; index < RoundUp(image.channels, c0) * pixels; ++index) {
                const int64_t c = index / (pixels * c0) * c0 + index % c0;
                const int64_t pixel = index / c0 % pixels;
                const int64_t srcPixel = pixel + (pixel / image.width + 1) * image.skipped;
                const int64_t offset = pattern == Pattern::NHWC   ? srcPixel * image.channels + c
                                       : pattern == Pattern::NCHW ? c * srcPixels + srcPixel
                                                                  : (c / c0 * srcPixels + srcPixel) * c0 + c % c0;
                buffers.Expect(index, c < image.channels || pattern == Pattern::NC1HWC0 ? buffers.Source(offset) : 0);
            }
            buffers.Verify(3510, [&](void* to, void* from) { FetchImage<Element>(to, from, pattern, image); });
        }
    }
}

} // namespace
} // namespace fractile::test
