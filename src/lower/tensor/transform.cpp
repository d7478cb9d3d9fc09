// Holds Te::Transform to the layouts of its tensors, which the hardware does not see.
#include <fractile/ops/transform.hpp>

#include <algorithm>
#include <span>

#include <boost/container/static_vector.hpp>

#include "device/cores/mistakes.hpp"
#include "device/units/vector/shapes/extra_operands.hpp"

namespace fractile::ops {
namespace {

struct Leaf {
    int64_t stride;
    int64_t extent;

    auto operator<=>(const Leaf&) const = default;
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

// Whether the first `count` elements of `source` are those of a `dst` that has no gaps: each coordinate has one offset
// in both, or one tensor is a plain run of elements, or both are row-major and of one size.
bool PairsUp(const FlatTensor& dst, const FlatTensor& source, int64_t count)
{
    bool sameOffsets = source.leaves == dst.leaves;
    int64_t size = 1;
    for (size_t index = 0; index < source.leaves; ++index) {
        size *= source.extents[index];
        sameOffsets = sameOffsets && source.extents[index] >= dst.extents[index] &&
                      (dst.extents[index] == 1 || source.strides[index] == dst.strides[index]);
    }
    const bool plain = LongLeavesOf(dst).size() <= 1 || LongLeavesOf(source).size() <= 1;
    return sameOffsets || (plain && RunInAnyOrder(source) >= count) ||
           (size == count && RowMajorRun(dst) == count && RowMajorRun(source) == count);
}

std::string TextOf(const FlatTensor& tensor)
{
    return fmt::format("({}):({})", fmt::join(std::span(tensor.extents, tensor.leaves), ","),
                       fmt::join(std::span(tensor.strides, tensor.leaves), ","));
}

} // namespace

void TransformTensors(const isa::Vector& vector, const FlatTensor* tensors, size_t count)
{
    if (!Performs("Transform", CoreKind::Vector)) {
        return;
    }
    const auto elements = static_cast<int64_t>(vector.lanes.count);
    if (lanes::Find(InstructionSet::Reference, vector.op, vector.dst.type, vector.a.type) == nullptr) {
        Reject("Transform: {} does not go from {} to {}", RowOf(vector.op).name, NameOf(vector.a.type),
               NameOf(vector.dst.type));
        return;
    }
    if (vector.op == vector::Op::Mull) {
        Issue("Transform",
              units::AnyShape(units::WideProduct{vector, isa::VectorOperand::Dense(vector.scalar, vector.dst.type)}));
    } else {
        Issue("Transform", vector);
    }
    if (elements != 0 && RunInAnyOrder(tensors[0]) != elements) {
        Reject("Transform: dst has the leaves {}, which leave gaps, but the device covers {} consecutive elements; "
               "make one call for each row",
               TextOf(tensors[0]), elements);
        return;
    }
    for (size_t index = 0; index < count; ++index) {
        const FlatTensor& tensor = tensors[index];
        if (const StrayView* view = FindStrayView(
                tensor.data, std::ranges::count(tensor.extents, tensor.extents + tensor.leaves, 0) != 0)) {
            isa::Vector reach = vector;
            reach.lanes.count = std::max(elements, RunInAnyOrder(tensors[count - 1]));
            MarkWrong(WrittenBy(elements != 0 ? vector : reach), view->why, view->site);
        } else if (elements != 0 && !PairsUp(tensors[0], tensor, elements)) {
            Reject("Transform: tensor {} has the leaves {} and dst {}, but the device pairs the first {} consecutive "
                   "elements of each; give them one layout, or make one call for each row",
                   index + 1, TextOf(tensor), TextOf(tensors[0]), elements);
        }
    }
}

} // namespace fractile::ops
