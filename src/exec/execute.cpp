// Runs each instruction's outermost repeat.
#include "exec/execute.hpp"

#include "exec/moves/lines.hpp"
#include "exec/plain.hpp"
#include "exec/vector/rules.hpp"

namespace fractile::exec {

void Execute(const Context& context, const isa::NdToNz& copy)
{
    for (uint64_t matrix = 0; matrix < copy.matrices.count; ++matrix) {
        plain::NdToNz(context.memory.At(copy.dst + Stride(matrix, copy.matrices.dstStep)),
                      context.memory.At(copy.src + Stride(matrix, copy.matrices.srcStep)), copy);
    }
}

void Execute(const Context& context, const isa::Load2D& load)
{
    for (uint64_t repeat = 0; repeat < load.repeats.count; ++repeat) {
        plain::Load2D(context.memory.At(load.dst + Stride(repeat, load.repeats.dstStep)),
                      context.memory.At(load.src + Stride(repeat, load.repeats.srcStep)), load);
    }
}

void Execute(const Context& context, const isa::Img2Col& load)
{
    plain::Img2Col(context.memory.At(load.dst), context.memory.At(load.src), load);
}

void Execute(const Context& context, const isa::Fixpipe& fixpipe)
{
    if (fixpipe.split != isa::Fixpipe::Split::None) {
        Execute(context, fixpipe.Half(0));
        Execute(context, fixpipe.Half(1));
        return;
    }
    isa::Fixpipe matrix = fixpipe;
    for (uint64_t batch = 0; batch < fixpipe.batches.count; ++batch) {
        matrix.dst = fixpipe.dst + Stride(batch, fixpipe.batches.dstStep);
        matrix.src = fixpipe.src + Stride(batch, fixpipe.batches.srcStep);
        plain::Fixpipe(context, matrix);
    }
}

void Execute(const Context& context, const isa::Vector& vector) { plain::Vector(context, WithOperandTypes(vector)); }

} // namespace fractile::exec
