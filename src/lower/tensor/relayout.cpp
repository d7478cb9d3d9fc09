// Relayout as many small two-dimensional copies, each with constant strides on both sides.
#include <fractile/tensor/relayout.hpp>

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include <fractile/algebra/host/dynamic_operations.hpp>
#include <fractile/algebra/host/predicates.hpp>
#include <fractile/algebra/operations.hpp>

#include "device/units/move/lines.hpp"
#include "device/units/vector/arrange/kernels.hpp"

namespace fractile::detail {
namespace {

// A block this many elements on a side stays in the first-level cache, even when it is transposed.
constexpr int64_t kBlockSide = 32;

// Lines of fractals come from so many rows at a time, and those of a later block are prefetched, since the hardware
// cannot follow the jumps between columns of fractals.
constexpr int64_t kContiguousRows = 16;
constexpr size_t kBlocksAhead = 4;

constexpr size_t kRunsAtOnce = 1024;

// Offsets count elements.
struct Offsets {
    int64_t dst = 0;
    int64_t src = 0;

    Offsets operator+(Offsets other) const { return {dst + other.dst, src + other.src}; }
    Offsets operator-(Offsets other) const { return {dst - other.dst, src - other.src}; }
    Offsets operator*(int64_t times) const { return {dst * times, src * times}; }
    bool operator==(const Offsets&) const = default;
};

constexpr Offsets kNeighbours = {1, 1};

struct Run {
    Offsets start;
    Offsets step;
    int64_t count;
};

// One dimension of both tensors, each side coalesced. Their leaves need not divide one another, nor `extent`, so a run
// ends wherever the first leaf of either does.
struct WalkedAxis {
    static const algebra::Node& FirstLeaf(const DynamicLayout* side) { return *FirstMode(side->Nodes().Root()); }

    Offsets Step() const { return {FirstLeaf(dst).stride, FirstLeaf(src).stride}; }

    Run RunAt(int64_t index, int64_t most) const
    {
        const auto left = [&](const DynamicLayout* side) {
            return FirstLeaf(side).extent - index % FirstLeaf(side).extent;
        };
        return {.start = {(*dst)(index), (*src)(index)},
                .step = Step(),
                .count = std::min({extent - index, left(dst), left(src), most})};
    }

    const DynamicLayout* dst;
    const DynamicLayout* src;
    int64_t extent;
};

class Copier {
public:
    Copier(void* dst, const void* src, uint32_t bits)
        : dst_(static_cast<uint8_t*>(dst)), src_(static_cast<const uint8_t*>(src)), bits_(bits)
    {
    }

    // The first two axes form the blocks.
    void Copy(std::span<const WalkedAxis> axes, Offsets base) const
    {
        if (axes.size() > 2) {
            for (int64_t index = 0; index < axes.back().extent; ++index) {
                Copy(axes.first(axes.size() - 1), base + axes.back().RunAt(index, 1).start);
            }
            return;
        }
        // A band of blocks follows the longer runs, which keeps to a few rows of the side that has no fractals.
        const bool followsSrc = IsTransposition(axes[0].Step(), axes[1].Step()) &&
                                axes[0].RunAt(0, INT64_MAX).count < axes[1].RunAt(0, INT64_MAX).count;
        const WalkedAxis& across = axes[followsSrc ? 1 : 0];
        const WalkedAxis& down = axes[followsSrc ? 0 : 1];
        const bool contiguous = across.Step() == kNeighbours;
        std::vector<Run> runs;
        for (int64_t column = 0; column < across.extent;) {
            for (runs.clear(); column < across.extent && runs.size() < kRunsAtOnce; column += runs.back().count) {
                runs.push_back(across.RunAt(column, contiguous ? across.extent : kBlockSide));
            }
            for (int64_t row = 0; row < down.extent;) {
                const Run rows = down.RunAt(row, contiguous ? kContiguousRows : kBlockSide);
                CopyBand(base + rows.start, rows, runs);
                row += rows.count;
            }
        }
    }

private:
    void CopyBand(Offsets start, const Run& rows, std::span<const Run> runs) const
    {
        for (size_t i = 0; i < runs.size(); ++i) {
            const Run& later = runs[std::min(i + kBlocksAhead, runs.size() - 1)];
            CopyBlock(start + runs[i].start, rows, runs[i], later.start - runs[i].start);
        }
    }

    // `ahead` leads from this block to the one to prefetch.
    void CopyBlock(Offsets start, const Run& rows, const Run& columns, Offsets ahead) const
    {
        const bool contiguous = columns.step == kNeighbours;
        if (contiguous &&
            (bits_ > 4 || ((start.dst | start.src | rows.step.dst | rows.step.src | columns.count) & 1) == 0)) {
            CopyPieces(start, rows, BytesIn(columns.count), ahead);
        } else if (IsTransposition(columns.step, rows.step)) {
            Transpose(start, columns, rows, ahead);
        } else if (IsTransposition(rows.step, columns.step)) {
            Transpose(start, rows, columns, ahead);
        } else {
            CopyElements(start, rows, columns);
        }
    }

    // Whether neighbours in dst lie along one axis, and those in src along the other.
    bool IsTransposition(Offsets alongDst, Offsets alongSrc) const
    {
        return alongDst.dst == 1 && alongSrc.src == 1 && bits_ >= 8 && bits_ <= 32;
    }

    // Half a line from each of C0 rows of src becomes whole lines of dst. What is left over goes element by element.
    void Transpose(Offsets start, const Run& alongDst, const Run& alongSrc, Offsets ahead) const
    {
        const int64_t bytes = BytesIn(1);
        const int64_t inLine = kLineBytes / bytes;
        const int64_t srcRows = alongDst.count & -inLine;
        const int64_t dstRows = alongSrc.count & -(inLine / 2);
        const int64_t srcPitch = alongDst.step.src * bytes;
        const int64_t dstPitch = alongSrc.step.dst * bytes;
        const Offsets later = {ahead.dst * bytes, ahead.src * bytes};
        const int64_t dstStride = std::max(dstPitch, int64_t{units::kCacheLineBytes}); // of the prefetches
        for (int64_t srcRow = 0; srcRow < srcRows; srcRow += inLine) {
            const uint8_t* src = src_ + start.src * bytes + srcRow * srcPitch;
            uint8_t* dst = dst_ + (start.dst + srcRow) * bytes;
            for (int64_t row = 0; row < inLine; ++row) {
                for (int64_t at = 0; at < dstRows * bytes; at += units::kCacheLineBytes) {
                    __builtin_prefetch(src + row * srcPitch + at + later.src, 0, 2);
                }
            }
            for (int64_t at = 0; at < dstRows * dstPitch; at += dstStride) {
                __builtin_prefetch(dst + at + later.dst, 1, 2);
            }
            kernels_.transposeRows(dst, dstPitch, src, srcPitch, dstRows * bytes, bits_);
        }
        CopyElements(start + alongDst.step * srcRows, {{}, alongDst.step, alongDst.count - srcRows}, alongSrc);
        CopyElements(start + alongSrc.step * dstRows, {{}, alongSrc.step, alongSrc.count - dstRows},
                     {{}, alongDst.step, srcRows});
    }

    void CopyElements(Offsets start, const Run& rows, const Run& columns) const
    {
        for (int64_t row = 0; row < rows.count; ++row, start = start + rows.step) {
            if (bits_ == 4) {
                CopyNibbles(start, columns);
            } else {
                CopyPieces(start, columns, BytesIn(1));
            }
        }
    }

    // The size of an element and that of a fractal's line get code of their own, with no call in it.
    void CopyPieces(Offsets start, const Run& run, int64_t bytes, Offsets ahead = {}) const
    {
        switch (bytes) {
        case 1: return CopyPiecesOf(start, run, Std::_1{});
        case 2: return CopyPiecesOf(start, run, Std::_2{});
        case 4: return CopyPiecesOf(start, run, Std::_4{});
        case 8: return CopyPiecesOf(start, run, Std::_8{});
        case kLineBytes: return CopyPiecesOf(start, run, Std::Int<kLineBytes>{}, ahead);
        default: return CopyPiecesOf(start, run, bytes);
        }
    }

    template <class Size>
    void CopyPiecesOf(Offsets start, const Run& run, Size bytes, Offsets ahead = {}) const
    {
        uint8_t* dst = dst_ + BytesIn(start.dst);
        const uint8_t* src = src_ + BytesIn(start.src);
        const Offsets step = {BytesIn(run.step.dst), BytesIn(run.step.src)};
        const Offsets later = {BytesIn(ahead.dst), BytesIn(ahead.src)};
        for (int64_t i = 0, count = run.count; i < count; ++i) {
            if constexpr (std::is_same_v<Size, Std::Int<kLineBytes>>) {
                __builtin_prefetch(dst + i * step.dst + later.dst, 1);
                __builtin_prefetch(src + i * step.src + later.src, 0, 2);
            }
            std::memcpy(dst + i * step.dst, src + i * step.src, bytes);
        }
    }

    // The even element is the low nibble.
    void CopyNibbles(Offsets at, const Run& run) const
    {
        for (int64_t i = 0; i < run.count; ++i, at = at + run.step) {
            const int nibble = src_[at.src >> 1] >> (at.src & 1) * 4 & 0xF;
            const int shift = static_cast<int>(at.dst & 1) * 4;
            uint8_t& byte = dst_[at.dst >> 1];
            byte = static_cast<uint8_t>((byte & ~(0xF << shift)) | nibble << shift);
        }
    }

    int64_t BytesIn(int64_t elements) const { return elements * bits_ >> 3; }

    uint8_t* dst_;
    const uint8_t* src_;
    int64_t bits_;
    const units::ArrayKernels& kernels_ = units::ArrayKernelsFor(BestInstructionSet());
};

DynamicLayout Joined(std::span<const RelayoutAxis> axes)
{
    algebra::Tree tree{};
    const int tuple = tree.Open();
    for (const RelayoutAxis& axis : axes) {
        tree.AddCopy(axis.layout.Nodes().Root());
    }
    tree.Close(tuple);
    return DynamicLayout(tree);
}

int64_t CommonExtent(const RelayoutAxis& dst, const RelayoutAxis& src, int mode)
{
    const int64_t to = dst.layout.Size();
    const int64_t from = src.layout.Size();
    if (to - from >= dst.padding || from - to >= src.padding) {
        Refuse(
            "Relayout: dimension %d has %lld elements in dst and %lld in src; they must be equal, but for the padding "
            "of a fractal",
            mode, Printable(to), Printable(from));
    }
    return std::min(to, from);
}

// First the axis along which dst is densest, then that along which src is, unless it is the same.
void OrderForBlocks(std::vector<WalkedAxis>& axes)
{
    std::erase_if(axes, [](const WalkedAxis& axis) { return axis.extent == 1; });
    std::ranges::stable_sort(axes, {}, [](const WalkedAxis& axis) { return axis.Step().dst; });
    if (axes.size() > 2 && axes.front().Step().src != 1) {
        std::iter_swap(axes.begin() + 1,
                       std::ranges::min_element(axes.begin() + 1, axes.end(), {},
                                                [](const WalkedAxis& axis) { return axis.Step().src; }));
    }
    while (axes.size() < 2) {
        static const DynamicLayout kPoint = Te::MakeLayout(Te::_1{}, Te::_0{});
        axes.push_back({&kPoint, &kPoint, 1});
    }
}

} // namespace

void RelayoutBytes(void* dst, const RelayoutAxis* dstAxes, const void* src, const RelayoutAxis* srcAxes, int rank,
                   uint32_t bits)
{
    std::vector<DynamicLayout> sides;
    std::vector<WalkedAxis> axes;
    sides.reserve(size_t{2} * rank);
    axes.reserve(rank);
    for (int mode = 0; mode < rank; ++mode) {
        axes.push_back({&sides.emplace_back(Te::Coalesce(dstAxes[mode].layout)),
                        &sides.emplace_back(Te::Coalesce(srcAxes[mode].layout)),
                        CommonExtent(dstAxes[mode], srcAxes[mode], mode)});
    }
    OrderForBlocks(axes);

    const DynamicLayout to = Joined({dstAxes, dstAxes + rank});
    const DynamicLayout from = Joined({srcAxes, srcAxes + rank});
    if (!Te::IsInjective(to)) {
        Refuse("Relayout: dst has the layout %s, which gives two coordinates one offset; it must be injective",
               algebra::ShortText(to.Nodes().Root()).Get());
    }

    const auto* source = static_cast<const uint8_t*>(src);
    const auto* target = static_cast<const uint8_t*>(dst);
    const uint8_t* sourceEnd = source + DivideUp(from.Cosize() * bits, 8);
    std::vector<uint8_t> saved;
    if (std::less{}(target, sourceEnd) && std::less{}(source, target + DivideUp(to.Cosize() * bits, 8))) {
        saved.assign(source, sourceEnd);
        source = saved.data();
    }
    Copier(dst, source, bits).Copy(axes, {});
}

} // namespace fractile::detail
