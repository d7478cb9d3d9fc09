// Runs Te::Transform as a vector function, and checks the layouts of its tensors, which the hardware does not see.
#include <fractile/vector/registers/transform.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include <boost/container/static_vector.hpp>

#include <fractile/runtime/vector_function.hpp>
#include <fractile/vector/registers/masks.hpp>

#include "device/cores/core.hpp"
#include "lower/vector/registers/nan_lanes.hpp"

namespace fractile::registers {
namespace {

constexpr const char* kTransformCall = "Transform";

struct Leaf {
    int64_t stride;
    int64_t extent;

    auto operator<=>(const Leaf&) const = default; // NOLINT(modernize-use-nullptr): it is the compiler that writes 0
};
using Leaves = boost::container::static_vector<Leaf, FlatTensor::kMostLeaves>;

Leaves LongLeavesOf(const FlatTensor& tensor)
{
    Leaves leaves;
    for (size_t index = 0; index < tensor.leaves; ++index) {
        if (tensor.extents[index] != 1) {
            leaves.push_back({tensor.strides[index], tensor.extents[index]});
        }
    }
    return leaves;
}

// How many elements follow one another from the start, if the leaves step in this order.
int64_t RunOf(const Leaves& leaves)
{
    int64_t run = 1;
    for (size_t index = 0; index < leaves.size() && leaves[index].stride == run; ++index) {
        run *= leaves[index].extent;
    }
    return run;
}

int64_t RunInAnyOrder(const FlatTensor& tensor)
{
    Leaves leaves = LongLeavesOf(tensor);
    std::ranges::sort(leaves);
    return RunOf(leaves);
}

int64_t RowMajorRun(const FlatTensor& tensor)
{
    Leaves leaves = LongLeavesOf(tensor);
    std::ranges::reverse(leaves);
    return RunOf(leaves);
}

int64_t SizeOf(const FlatTensor& tensor)
{
    return std::accumulate(tensor.extents, tensor.extents + tensor.leaves, int64_t{1}, std::multiplies());
}

// Whether the first `count` elements of `source` are those of a `dst` that has no gaps: each coordinate has one offset
// in both, or one tensor is a plain run of elements, or both are row-major and of one size.
bool PairsUp(const FlatTensor& dst, const FlatTensor& source, int64_t count)
{
    bool sameOffsets = source.leaves == dst.leaves;
    for (size_t index = 0; index < source.leaves; ++index) {
        sameOffsets = sameOffsets && source.extents[index] >= dst.extents[index] &&
                      (dst.extents[index] == 1 || source.strides[index] == dst.strides[index]);
    }
    const bool plain = LongLeavesOf(dst).size() <= 1 || LongLeavesOf(source).size() <= 1;
    return sameOffsets || (plain && RunInAnyOrder(source) >= count) ||
           (SizeOf(source) == count && RowMajorRun(dst) == count && RowMajorRun(source) == count);
}

std::string TextOf(const FlatTensor& tensor)
{
    return fmt::format("({}):({})", fmt::join(std::span(tensor.extents, tensor.leaves), ","),
                       fmt::join(std::span(tensor.strides, tensor.leaves), ","));
}

// The loop that the device runs. It loads only the blocks that it needs, so it touches nothing beside its tensors.
struct TransformLoop {
    RegisterOperation operation;
    uint64_t scalar;
    std::array<const volatile void*, 4> tensors;
    size_t count;
    int64_t dstBytes;
    std::shared_ptr<const FlatTensor> trapped = {}; // dst, if a NanTrap may have to name one of its elements

    // Those that have a place in dst.
    int64_t Lanes() const { return DivideUp(dstBytes - operation.dst.Start(), int64_t{operation.dst.Pitch()}); }

    void operator()() const
    {
        const vector::Shape shape = RowOf(operation.op).shape;
        const size_t results = shape == vector::Shape::TwoResults ? 2 : 1;
        const int64_t dstPitch = operation.dst.Pitch();
        const int64_t srcPitch = operation.src.Pitch();
        Register values[4]; // one for each tensor
        for (int64_t first = 0; first * dstPitch < dstBytes; first += operation.lanes) {
            const int64_t left = Lanes() - first;
            const MaskRegister live =
                FirstLanes(kTransformCall, std::min<int64_t>(left, operation.lanes) * srcPitch, 1);
            for (size_t index = ReadsDst(shape) ? 0 : results; index < count; ++index) {
                const volatile void* source = Advanced(tensors[index], first * srcPitch);
                if (left > operation.lanes && operation.lanes * srcPitch == isa::kRegisterBytes) {
                    Load(kTransformCall, values[index], source, isa::LoadDist::DIST_NORM);
                } else {
                    LoadBlocks(kTransformCall, values[index], source, 1, live, 1);
                }
            }
            trapped ? ComputeWithCoordinates(values, live, first) : ComputeOn(values, live);
            const MaskRegister stored =
                FirstLanes(kTransformCall, std::min(dstBytes - first * dstPitch, operation.lanes * dstPitch), 1);
            for (size_t index = 0; index < results; ++index) {
                Store(kTransformCall, Advanced(const_cast<volatile void*>(tensors[index]), first * dstPitch),
                      values[index], stored, isa::StoreDist::DIST_NORM_B8);
            }
        }
    }

    [[gnu::cold]] void ComputeWithCoordinates(Register (&values)[4], const MaskRegister& live, int64_t first) const
    {
        check::NanTrap& trap = *device::Core::Current().NanTrap();
        trap.elementOfLane = [&](uint32_t lane) {
            return ElementAtOffset(*trapped, (first + lane) * operation.dst.spread + operation.dst.place);
        };
        ComputeOn(values, live);
        trap.elementOfLane = nullptr;
    }

    void ComputeOn(Register (&values)[4], const MaskRegister& live) const
    {
        const vector::Shape shape = RowOf(operation.op).shape;
        if (shape == vector::Shape::TwoResults) {
            MultiplyWide(kTransformCall, operation, values[0], values[1], values[2], values[3], live);
        } else if (shape == vector::Shape::Select) {
            SelectLanes(kTransformCall, operation, values[0], values[1], values[2], live);
        } else if (shape == vector::Shape::ScalarShift) {
            ShiftByScalar(kTransformCall, operation, values[0], values[1], static_cast<int64_t>(scalar), live);
        } else if (TakesScalar(shape)) {
            ComputeWithScalar(kTransformCall, operation, values[0], values[1], &scalar, live);
        } else {
            Compute(kTransformCall, operation, values[0], values[1], values[count - 1], live);
        }
    }
};

void RequirePairing(const TransformLoop& loop, const FlatTensor& dst, const FlatTensor& source, size_t index)
{
    const RegisterOperation& operation = loop.operation;
    const int64_t elements = SizeOf(dst);
    if (operation.dst.spread == operation.src.spread) {
        if (!PairsUp(dst, source, elements)) {
            Reject("Transform: tensor {} has the leaves {} and dst {}, but the device pairs the first {} consecutive "
                   "elements of each; give them one layout, or make one call for each row",
                   index + 1, TextOf(source), TextOf(dst), elements);
        }
        return;
    }
    const int64_t bytes = (loop.Lanes() - 1) * operation.src.Pitch() + operation.src.Start() + operation.src.bytes;
    const int64_t needed = bytes * 8 / BitsOf(operation.srcType);
    if (RowMajorRun(dst) < elements || RowMajorRun(source) < needed) {
        Reject("Transform: tensor {} has the leaves {} and dst {}, but one in {} narrow elements takes part, so the "
               "device reads {} consecutive ones of that tensor; make both row-major and long enough",
               index + 1, TextOf(source), TextOf(dst), operation.dst.spread * operation.src.spread, needed);
    }
}

} // namespace

void TransformTensors(const RegisterOperation& operation, uint64_t scalar, const FlatTensor* tensors, size_t count)
{
    if (!Performs(kTransformCall, CoreKind::Vector)) {
        return;
    }
    const FlatTensor& dst = tensors[0];
    const int64_t elements = SizeOf(dst);
    const auto bytesOf = [&](int64_t some) { return DivideUp(some * BitsOf(operation.dstType), int64_t{8}); };
    TransformLoop loop = {operation, scalar, {}, count, bytesOf(elements)};
    std::ranges::transform(std::span(tensors, count), loop.tensors.begin(), &FlatTensor::data);
    if (device::Core::Current().NanTrap() != nullptr) {
        loop.trapped = std::make_shared<const FlatTensor>(dst);
    }
    CallFunction(kTransformCall, loop);

    if (elements != 0 && RunInAnyOrder(dst) != elements) {
        Reject("Transform: dst has the leaves {}, which leave gaps, but the device covers {} consecutive elements; "
               "make one call for each row",
               TextOf(dst), elements);
        return;
    }
    for (size_t index = 0; index < count; ++index) {
        if (const StrayView* view = FindStrayView(tensors[index].data, SizeOf(tensors[index]) == 0)) {
            const int64_t meant = elements != 0 ? elements : RunInAnyOrder(tensors[count - 1]);
            MarkWrong({Pipe::V, {units::Range::Of(AddressOf(Space::UB, dst.data), bytesOf(meant))}}, view->why,
                      view->site);
        } else if (elements != 0 && index != 0) {
            RequirePairing(loop, dst, tensors[index], index);
        }
    }
}

} // namespace fractile::registers
